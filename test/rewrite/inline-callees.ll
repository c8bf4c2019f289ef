; The linker may replace an inline function by a copy with buffers, but not a clone of it. So an
; owner needs no check if it reaches such functions only as clones.
; RUN: %opt -passes=unheap -S %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @puts(ptr)

define linkonce_odr ptr @make() noinline {
  %p = call ptr @malloc(i64 8)
  ret ptr %p
}

define linkonce_odr void @drop(ptr %p) noinline {
  call void @free(ptr %p)
  ret void
}

define linkonce_odr ptr @make_and_drop(ptr %other) noinline {
  call void @drop(ptr %other)
  %p = call ptr @malloc(i64 8)
  ret ptr %p
}

define linkonce_odr ptr @make_with_buffers() noinline "unheap-unchecked-bytes"="4096" {
  %p = call ptr @malloc(i64 8)
  ret ptr %p
}

; CHECK-LABEL: define void @only_clones(
; CHECK-NEXT: alloca [4096 x i8]
define void @only_clones() {
  %p = call ptr @make()
  call i32 @puts(ptr %p)
  call void @drop(ptr %p)
  ret void
}

; CHECK-LABEL: define void @also_the_original(
; CHECK: @__unheap_thread
define void @also_the_original(ptr %other) {
  %p = call ptr @make()
  call i32 @puts(ptr %p)
  call void @drop(ptr %p)
  call void @drop(ptr %other)
  ret void
}

; CHECK-LABEL: define void @original_in_a_clone(
; CHECK: @__unheap_thread
define void @original_in_a_clone(ptr %other) {
  %p = call ptr @make_and_drop(ptr %other)
  call i32 @puts(ptr %p)
  ret void
}

; CHECK-LABEL: define void @clone_with_buffers(
; CHECK: @__unheap_thread
; CHECK: @make_with_buffers.unheap
define void @clone_with_buffers() {
  %p = call ptr @make_with_buffers()
  call i32 @puts(ptr %p)
  ret void
}
