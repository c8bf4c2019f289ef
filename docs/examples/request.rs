//! A Box, a Vec and a String that never leave their functions.
//! One that may grow, as by `push`, stays on the heap: that path ends in precompiled library code.
//!
//! Stable rustc loads no plugins, so its bitcode goes through the clang of the same LLVM:
//!
//!     rustc -O -Ccodegen-units=1 --crate-type=staticlib --emit=llvm-bc,link request.rs
//!     clang-22 -O2 -fpass-plugin=build/lib/libunheap.so -Rpass=unheap request.bc librequest.a

trait Shape {
    fn area(&self) -> u64;
}

struct Square(u64);
struct Rectangle(u64, u64);

impl Shape for Square {
    fn area(&self) -> u64 {
        self.0 * self.0
    }
}

impl Shape for Rectangle {
    fn area(&self) -> u64 {
        self.0 * self.1
    }
}

#[inline(never)]
fn shape(id: u64) -> Box<dyn Shape> {
    if id % 2 == 0 {
        Box::new(Square(id))
    } else {
        Box::new(Rectangle(id, 3))
    }
}

#[inline(never)]
fn digits(number: u64) -> Vec<u8> {
    let mut digits = vec![0; number.ilog10() as usize + 1];
    let mut rest = number;
    for digit in &mut digits {
        *digit = (rest % 10) as u8;
        rest /= 10;
    }
    digits
}

#[inline(never)]
fn shout(name: &str) -> String {
    name.to_ascii_uppercase()
}

#[inline(never)]
fn sum(bytes: &[u8]) -> u64 {
    bytes.iter().copied().map(u64::from).sum()
}

#[inline(never)]
fn handle(id: u64) -> u64 {
    let name = if id % 2 == 0 { "square" } else { "rectangle" };
    sum(&digits(shape(id).area())) + sum(shout(name).as_bytes())
}

#[no_mangle]
pub extern "C" fn main() -> i32 {
    println!("{}", (1..=1000).map(handle).sum::<u64>());
    0
}
