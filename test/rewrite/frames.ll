; An owner that checks the stack keeps its signature, and takes no buffer before the check.
; RUN: %opt -passes=unheap -S %s -o %t
; RUN: llvm-extract --func=owner -S %t | FileCheck %s --check-prefix=OWNER
; RUN: llvm-extract --rfunc='^owner.unheap.heap' -S %t | FileCheck %s --check-prefix=REFUSED
; RUN: llvm-extract --rfunc='^owner.unheap.frame' -S %t | FileCheck %s --check-prefix=GRANTED
;
; A second run finds nothing left to do.
; RUN: %opt -passes=unheap -pass-remarks=unheap -disable-output %t 2>&1 | count 0

; The check writes to the thread's state.
; OWNER-NOT: Function Attrs: {{.*}}memory(
; OWNER: define signext i8 @owner(ptr %out, i8 signext %letter, i64 %size)
; OWNER-NOT: alloca

; REFUSED: define
; REFUSED-NOT: alloca
; REFUSED: call ptr @malloc(

; GRANTED: Function Attrs: noinline
; GRANTED-NEXT: define
; GRANTED: alloca

target triple = "x86_64-unknown-linux-gnu"

declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @puts(ptr)
declare void @unknown()

define signext i8 @owner(ptr %out, i8 signext %letter, i64 %size) memory(read, argmem: write) {
  %p = call ptr @malloc(i64 %size)
  store i8 %letter, ptr %p
  call i32 @puts(ptr %p)
  call void @unknown()
  call void @free(ptr %p)
  ret i8 %letter
}

define void @unchecked(i64 %size) {
  %p = call ptr @malloc(i64 %size)
  store i8 0, ptr %p
  call i32 @puts(ptr %p)
  call void @free(ptr %p)
  ret void
}
