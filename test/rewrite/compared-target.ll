; A clone is chosen by its original's address, so `--icf=safe` must not fold that with another.
; RUN: %opt -passes=unheap -S %s | FileCheck %s
; CHECK: define internal void @drop(ptr %p) {
target triple = "x86_64-pc-linux-gnu"

declare ptr @malloc(i64)
declare void @free(ptr)

define internal void @drop(ptr %p) unnamed_addr {
  call void @free(ptr %p)
  ret void
}

define internal void @spare(ptr %p) unnamed_addr {
  ret void
}

define void @owner(i1 %drops) {
  %p = call ptr @malloc(i64 8)
  %target = select i1 %drops, ptr @drop, ptr @spare
  call void %target(ptr %p)
  ret void
}
