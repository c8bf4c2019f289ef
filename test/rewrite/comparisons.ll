; strcmp becomes memcmp only where the block is certain to be as long as the constant.
; RUN: %opt -passes=unheap -S %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

@word = constant [5 x i8] c"port\00"

declare ptr @strdup(ptr)
declare ptr @malloc(i64)
declare ptr @aligned_alloc(i64, i64)
declare ptr @strcpy(ptr, ptr)
declare i32 @strcmp(ptr, ptr)

; CHECK-LABEL: define i1 @slot_or_longer(
; CHECK: call i32 @{{memcmp|bcmp}}({{.*}}, i64 5)
define i1 @slot_or_longer(ptr %text) {
  %p = call ptr @strdup(ptr %text)
  %order = call i32 @strcmp(ptr %p, ptr @word)
  %same = icmp eq i32 %order, 0
  ret i1 %same
}

; CHECK-LABEL: define i32 @value_is_used(
; CHECK: call i32 @strcmp(
define i32 @value_is_used(ptr %text) {
  %p = call ptr @strdup(ptr %text)
  %order = call i32 @strcmp(ptr %p, ptr @word)
  ret i32 %order
}

; CHECK-LABEL: define i1 @refused_for_its_alignment(
; CHECK: call i32 @strcmp(
define i1 @refused_for_its_alignment(ptr %text, i64 %alignment, i64 %size) {
  %p = call ptr @aligned_alloc(i64 %alignment, i64 %size)
  call ptr @strcpy(ptr %p, ptr %text)
  %order = call i32 @strcmp(ptr %p, ptr @word)
  %same = icmp eq i32 %order, 0
  ret i1 %same
}
