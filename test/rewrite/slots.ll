; What a slot promises that no run can be relied on to show.
; RUN: %opt -passes=unheap -S %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

declare ptr @malloc(i64)
declare ptr @aligned_alloc(i64, i64)
declare void @free(ptr)
declare i32 @puts(ptr)

; CHECK-LABEL: define {{.*}} @dissolves(
; CHECK-NOT: {{alloca|call}}
; CHECK: ret i32 %number
define i32 @dissolves(i32 %number) {
  %p = call ptr @malloc(i64 4)
  store i32 %number, ptr %p
  %copy = load i32, ptr %p
  call void @free(ptr %p)
  ret i32 %copy
}

; `tail` says that the callee touches nothing in this frame. Inlining would move the slot to a
; caller that may be recursive.
; CHECK: Function Attrs: noinline
; CHECK-NEXT: define {{.*}} @lent(
; CHECK: alloca {{.*}} align 16
; CHECK-NOT: {{tail call|@malloc|@free}}
; CHECK: ret void
define void @lent() alwaysinline {
  %p = tail call ptr @malloc(i64 1)
  store i8 0, ptr %p
  tail call i32 @puts(ptr %p)
  tail call void @free(ptr %p)
  ret void
}

; CHECK-LABEL: define {{.*}} @aligned(
; CHECK: alloca {{.*}} align 256
define void @aligned() {
  %p = call ptr @aligned_alloc(i64 256, i64 256)
  store i8 0, ptr %p
  call i32 @puts(ptr %p)
  ret void
}

; Each round may use the slot as another type, and no opaque call stands between the rounds.
; CHECK-LABEL: define {{.*}} @reused(
; CHECK: alloca
; CHECK: loop:
; CHECK: call void @llvm.lifetime.start
; CHECK-NOT: @llvm.lifetime.end
; CHECK: ret void
define void @reused() {
entry:
  br label %loop
loop:
  %p = call ptr @malloc(i64 8)
  store i8 0, ptr %p
  %status = call i32 @puts(ptr %p)
  call void @free(ptr %p)
  %again = icmp eq i32 %status, 0
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define {{.*}} @guarded(
; CHECK-DAG: alloca
; CHECK-DAG: call ptr @malloc(i64 %size)
; CHECK-DAG: call void @free(
; CHECK: {{^}}}
define void @guarded(i64 %size) {
  %p = call ptr @malloc(i64 %size)
  store i8 0, ptr %p
  call i32 @puts(ptr %p)
  call void @free(ptr %p)
  ret void
}
