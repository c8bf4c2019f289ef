; Each kind of effect that a model can state.
; RUN: %verdicts

@as_string = constant [8 x i8] c"%d %.*s\00"
@as_pointer = constant [8 x i8] c"%% %-9p\00"
@reordered = constant [10 x i8] c"%2$s %1$p\00"

declare i32 @printf(ptr, ...)
declare i32 @sscanf(ptr, ptr, ...)
declare ptr @strchr(ptr, i32)
declare i64 @strtol(ptr, ptr, i32)
declare ptr @strsep(ptr, ptr)
declare ptr @mempcpy(ptr, ptr, i64)
declare i64 @fwrite(ptr, i64, i64, ptr)
declare i64 @fread(ptr, i64, i64, ptr)
declare i32 @putenv(ptr)
declare i32 @puts(ptr)
declare ptr @getenv(ptr)
declare i64 @malloc_usable_size(ptr)
declare void @qsort(ptr, i64, i64, ptr)
declare i32 @posix_memalign(ptr, i64, i64)
declare ptr @_Znwm(i64)
declare void @_ZdlPv(ptr)
declare i64 @lseek(i32, i64, i32)

define void @printed_as_string() { ; want: stack
  %p = call ptr @calloc(i64 1, i64 8)
  call i32 (ptr, ...) @printf(ptr @as_string, i32 1, i32 2, ptr %p)
  ret void
}

define void @printed_as_pointer() { ; want: UsedAsNumber
  %p = call ptr @malloc(i64 8)
  call i32 (ptr, ...) @printf(ptr @as_pointer, ptr %p)
  ret void
}

define void @printed_out_of_order(ptr %text) { ; want: heap
  %p = call ptr @malloc(i64 8)
  call i32 (ptr, ...) @printf(ptr @reordered, ptr %p, ptr %text)
  ret void
}

define void @printed_by_unknown_format(ptr %format) { ; want: Variadic
  %p = call ptr @malloc(i64 8)
  call i32 (ptr, ...) @printf(ptr %format, ptr %p)
  ret void
}

define void @scanned_into(ptr %text, ptr %format) { ; want: stack
  %p = call ptr @malloc(i64 8)
  call i32 (ptr, ptr, ...) @sscanf(ptr %text, ptr %format, ptr %p)
  ret void
}

define void @stored_through_scanned_pointer(ptr %text, ptr %format) { ; want: heap
  %cell = alloca ptr
  call i32 (ptr, ptr, ...) @sscanf(ptr %text, ptr %format, ptr %cell)
  %target = load ptr, ptr %cell
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %target
  ret void
}

define void @searched() { ; want: stack
  %p = call ptr @calloc(i64 1, i64 8)
  %found = call ptr @strchr(ptr %p, i32 0)
  call i64 @strtol(ptr %found, ptr null, i32 10)
  ret void
}

define ptr @search_result_returned() { ; want: Returned
  %p = call ptr @calloc(i64 1, i64 8)
  %found = call ptr @strchr(ptr %p, i32 0)
  ret ptr %found
}

define void @end_pointer_kept() { ; want: StoredInGlobal
  %p = call ptr @calloc(i64 1, i64 8)
  call i64 @strtol(ptr %p, ptr @sink, i32 10)
  ret void
}

define ptr @token_returned(ptr %separators) { ; want: Returned
  %rest = alloca ptr
  %p = call ptr @calloc(i64 1, i64 8)
  store ptr %p, ptr %rest
  %token = call ptr @strsep(ptr %rest, ptr %separators)
  ret ptr %token
}

define void @copied_out() { ; want: StoredInGlobal
  %cell = alloca ptr
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %cell
  call ptr @mempcpy(ptr @sink, ptr %cell, i64 8)
  ret void
}

define void @contents_written(ptr %file) { ; want: stack
  %p = call ptr @calloc(i64 1, i64 8)
  call i64 @fwrite(ptr %p, i64 8, i64 1, ptr %file)
  ret void
}

define void @address_written(ptr %file) { ; want: ReadAsBytes
  %cell = alloca ptr
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %cell
  call i64 @fwrite(ptr %cell, i64 8, i64 1, ptr %file)
  ret void
}

define void @stored_through_pointer_from_file(ptr %file) { ; want: heap
  %cell = alloca ptr
  call i64 @fread(ptr %cell, i64 8, i64 1, ptr %file)
  %target = load ptr, ptr %cell
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %target
  ret void
}

define void @stored_in_librarys_memory(ptr %name) { ; want: heap
  %target = call ptr @getenv(ptr %name)
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %target
  ret void
}

define void @kept() { ; want: Kept
  %p = call ptr @calloc(i64 1, i64 8)
  call i32 @putenv(ptr %p)
  ret void
}

define internal i64 @measure(ptr %p) {
  %size = call i64 @malloc_usable_size(ptr %p)
  ret i64 %size
}

define void @measured_in_callee() { ; want: heap
  %p = call ptr @malloc(i64 8)
  call i64 @measure(ptr %p)
  ret void
}

define internal i32 @compare(ptr %a, ptr %b) {
  %first = load i32, ptr %a
  ret i32 %first
}

define internal i32 @compare_and_keep(ptr %a, ptr %b) {
  store ptr %a, ptr @sink
  ret i32 0
}

define internal i32 @compare_and_free(ptr %a, ptr %b) {
  %p = load ptr, ptr %a
  call void @free(ptr %p)
  ret i32 0
}

define void @sorted() { ; want: stack
  %p = call ptr @calloc(i64 2, i64 4)
  call void @qsort(ptr %p, i64 2, i64 4, ptr @compare)
  ret void
}

define void @kept_by_comparison() { ; want: StoredInGlobal
  %p = call ptr @calloc(i64 2, i64 4)
  call void @qsort(ptr %p, i64 2, i64 4, ptr @compare_and_keep)
  ret void
}

; qsort cannot be made to call a clone.
define void @freed_by_comparison() { ; want: NeedsHeap
  %array = alloca [2 x ptr]
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %array
  call void @qsort(ptr %array, i64 2, i64 8, ptr @compare_and_free)
  ret void
}

define internal void @sort_and_free(ptr %array) {
  call void @qsort(ptr %array, i64 2, i64 8, ptr @compare_and_free)
  ret void
}

define void @freed_by_comparison_in_callee() { ; want: NeedsHeap
  %array = alloca [2 x ptr]
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %array
  call void @sort_and_free(ptr %array)
  ret void
}

define internal i32 @compare_and_make(ptr %a, ptr %b) {
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %a
  ret i32 0
}

define void @made_by_comparison() { ; want: NeedsHeap
  %array = alloca [2 x ptr]
  call void @qsort(ptr %array, i64 2, i64 8, ptr @compare_and_make)
  ret void
}

define void @passed_as_number() { ; want: UsedAsNumber
  %p = call ptr @malloc(i64 8)
  %a = ptrtoint ptr %p to i64
  call i64 @lseek(i32 0, i64 %a, i32 0)
  ret void
}

define void @handed_to_local() { ; want: stack
  %cell = alloca ptr
  call i32 @posix_memalign(ptr %cell, i64 64, i64 8)
  ret void
}

define void @handed_to_global() { ; want: StoredInGlobal
  call i32 @posix_memalign(ptr @sink, i64 64, i64 8)
  ret void
}

define void @new_expression() { ; want: stack
  call ptr @_Znwm(i64 8) builtin
  ret void
}

define void @direct_operator_new() { ; want: NoBuiltin
  call ptr @_Znwm(i64 8)
  ret void
}

define void @kept_in_direct_operator_new() { ; want: NoBuiltin stack
  %holder = call noalias ptr @_Znwm(i64 8)
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %holder
  call void @_ZdlPv(ptr %holder)
  ret void
}

define void @kept_in_operator_new_that_may_alias() { ; want: NoBuiltin StoredInUnknownMemory
  %holder = call ptr @_Znwm(i64 8)
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %holder
  ret void
}

define void @direct_operator_delete() { ; want: NoBuiltin
  %p = call ptr @_Znwm(i64 8) builtin
  call void @_ZdlPv(ptr %p)
  ret void
}

define void @kept_in_no_builtin_malloc() { ; want: NoBuiltin StoredInUnknownMemory
  %holder = call noalias ptr @malloc(i64 8) nobuiltin
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %holder
  ret void
}

define void @no_builtin_malloc() { ; want: NoBuiltin
  call ptr @malloc(i64 8) nobuiltin
  ret void
}

define void @no_builtin_free() { ; want: heap
  %p = call ptr @malloc(i64 8)
  call void @free(ptr %p) nobuiltin
  ret void
}

define void @no_builtin_puts() { ; want: NoBody
  %p = call ptr @calloc(i64 1, i64 8)
  call i32 @puts(ptr %p) nobuiltin
  ret void
}

define void @used_as_aligned() { ; want: Overaligned
  %p = call ptr @malloc(i64 64)
  store i64 0, ptr %p, align 32
  ret void
}

define void @too_large() { ; want: TooLarge
  call ptr @malloc(i64 1048576)
  ret void
}

define void @count_tested_later(i32 %given) { ; want: TooLarge
  %count = zext i32 %given to i64
  %size = shl i64 %count, 3
  %few = icmp ult i64 %count, 1000
  br i1 %few, label %done, label %many
many:
  call ptr @malloc(i64 %size)
  br label %done
done:
  ret void
}

define void @size_may_wrap(i64 %count) { ; want: stack
  %size = shl i64 %count, 3
  %few = icmp ult i64 %count, 1000
  br i1 %few, label %done, label %many
many:
  call ptr @malloc(i64 %size)
  br label %done
done:
  ret void
}

define void @product_overflows() { ; want: TooLarge
  call ptr @calloc(i64 4611686018427387905, i64 4)
  ret void
}
