; An allocator that only its attributes describe. Its realloc cannot be given null.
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
