; Allocators that only their attributes describe. Their reallocs cannot be given null.
; RUN: %compare %s -Wno-override-module %S/Inputs/family.c --max-left 50

declare noalias ptr @family_new(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="f"
declare noalias ptr @family_resize(ptr allocptr, i64) allockind("realloc") allocsize(1) "alloc-family"="f"
declare void @family_delete(ptr allocptr) allockind("free") "alloc-family"="f"
declare i32 @strcmp(ptr, ptr)

@text = constant [3 x i8] c"hi\00"

define i32 @grow_to(i64 %size) noinline {
  %small = call ptr @family_new(i64 8)
  store volatile [3 x i8] c"hi\00", ptr %small
  %grown = call ptr @family_resize(ptr %small, i64 %size)
  %order = call i32 @strcmp(ptr %grown, ptr @text)
  call void @family_delete(ptr %grown)
  ret i32 %order
}

declare noalias ptr @wide_new(i64, i64 allocalign) allockind("alloc,uninitialized,aligned") allocsize(0) "alloc-family"="w"
declare noalias ptr @wide_resize(ptr allocptr, i64 allocalign, i64) allockind("realloc,aligned") allocsize(2) "alloc-family"="w"
declare void @wide_delete(ptr allocptr) allockind("free") "alloc-family"="w"

define internal i64 @misalignment(ptr %block) noinline {
  store volatile i8 0, ptr %block
  %address = ptrtoint ptr %block to i64
  %low = and i64 %address, 255
  ret i64 %low
}

; The neighbour is in the way, so the block must move.
define i64 @misalignment_after_growing() noinline {
  %small = call ptr @wide_new(i64 16, i64 256)
  %neighbour = call ptr @wide_new(i64 16, i64 256)
  %grown = call ptr @wide_resize(ptr %small, i64 256, i64 528)
  %moved = call ptr @wide_resize(ptr %neighbour, i64 256, i64 1000)
  %first = call i64 @misalignment(ptr %grown)
  %second = call i64 @misalignment(ptr %moved)
  call void @wide_delete(ptr %grown)
  call void @wide_delete(ptr %moved)
  %either = or i64 %first, %second
  ret i64 %either
}
