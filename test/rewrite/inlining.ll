; A clone is inlined where LLVM would inline it, unless the stack would grow.
; RUN: %opt -passes=unheap -S %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @puts(ptr)
declare void @unknown()

define ptr @make() "min-legal-vector-width"="512" {
  %p = call ptr @malloc(i64 8)
  ret ptr %p
}

define ptr @make_with_local() {
  %local = alloca [4096 x i8]
  call i32 @puts(ptr %local)
  %p = call ptr @malloc(i64 8)
  ret ptr %p
}

define ptr @make_and_call_out() noinline {
  %p = call ptr @make()
  call void @unknown()
  ret ptr %p
}

; CHECK-LABEL: define void @forbids_it(
; CHECK: call ptr @make.unheap
define void @forbids_it() {
  %p = call ptr @make() noinline
  call i32 @puts(ptr %p)
  ret void
}

; CHECK-LABEL: define void @owner(
; CHECK-SAME: [[OWNER:#[0-9]+]]
; CHECK-NOT: @make.unheap
; CHECK: call ptr @make_with_local.unheap
define void @owner() "min-legal-vector-width"="0" {
  %p = call ptr @make()
  %q = call ptr @make_with_local()
  call i32 @puts(ptr %p)
  call i32 @puts(ptr %q)
  ret void
}

; CHECK-LABEL: define internal ptr @make_and_call_out.unheap(
; CHECK-NEXT: call ptr @make.unheap
define void @owner_that_may_recurse() {
  %p = call ptr @make_and_call_out()
  call i32 @puts(ptr %p)
  ret void
}

; CHECK: attributes [[OWNER]] = {{.*}}"min-legal-vector-width"="512"
