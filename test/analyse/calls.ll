; Direct calls, indirect calls and cycles of calls.
; RUN: %verdicts

declare void @promises(ptr nocapture) nofree nounwind willreturn

define weak void @weak_look(ptr %p) {
  ret void
}

define linkonce_odr void @inline_look(ptr %p) {
  ret void
}

define internal void @variadic(ptr %named, ...) {
  ret void
}

define internal void @apply(ptr %function, ptr %p) {
  call void %function(ptr %p)
  ret void
}

define internal ptr @identity(ptr %p) {
  ret ptr %p
}

define internal ptr @map(ptr %function, ptr %p) {
  %result = call ptr %function(ptr %p)
  ret ptr %result
}

define void @no_body() { ; want: NoBody
  %p = call ptr @malloc(i64 8)
  call void @promises(ptr %p)
  ret void
}

define void @weak_body() { ; want: Replaceable
  %p = call ptr @malloc(i64 8)
  call void @weak_look(ptr %p)
  ret void
}

define void @inline_body() { ; want: stack
  %p = call ptr @malloc(i64 8)
  call void @inline_look(ptr %p)
  ret void
}

define void @named_argument() { ; want: stack
  %p = call ptr @malloc(i64 8)
  call void (ptr, ...) @variadic(ptr %p, i32 1)
  ret void
}

define void @variadic_argument() { ; want: Variadic
  %p = call ptr @malloc(i64 8)
  call void (ptr, ...) @variadic(ptr null, ptr %p)
  ret void
}

define void @stored_through_va_list(i32 %count, ...) { ; want: heap
  %list = alloca [3 x ptr]
  call void @llvm.va_start.p0(ptr %list)
  %area = load ptr, ptr %list
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %area
  ret void
}

; Each call is judged by itself.
define void @result_dropped(ptr %other) { ; want: stack
  %p = call ptr @malloc(i64 8)
  call ptr @identity(ptr %p)
  %q = call ptr @identity(ptr %other)
  store ptr %q, ptr @sink
  ret void
}

define void @result_kept() { ; want: StoredInGlobal
  %p = call ptr @malloc(i64 8)
  %q = call ptr @identity(ptr %p)
  store ptr %q, ptr @sink
  ret void
}

define void @harmless_targets(i1 %which) { ; want: stack
  %p = call ptr @malloc(i64 8)
  %function = select i1 %which, ptr @look, ptr @inline_look
  call void %function(ptr %p)
  ret void
}

define void @one_target_keeps(i1 %which) { ; want: StoredInGlobal
  %p = call ptr @malloc(i64 8)
  %function = select i1 %which, ptr @look, ptr @keep
  call void %function(ptr %p)
  ret void
}

define void @one_target_unknown(i1 %which) { ; want: IndirectCall
  %p = call ptr @malloc(i64 8)
  %other = call ptr @somewhere()
  %function = select i1 %which, ptr @look, ptr %other
  call void %function(ptr %p)
  ret void
}

define void @target_of_wrong_type(i1 %which) { ; want: IndirectCall
  %p = call ptr @malloc(i64 8)
  %function = select i1 %which, ptr @look, ptr @write_two
  call void %function(ptr %p)
  ret void
}

define internal void @write_two(ptr %p, ptr %q) {
  store ptr %p, ptr @sink
  ret void
}

define void @target_from_caller(ptr %function) { ; want: Callback
  %p = call ptr @malloc(i64 8)
  call void %function(ptr %p)
  ret void
}

define void @callback_looks() { ; want: stack
  %p = call ptr @malloc(i64 8)
  call void @apply(ptr @look, ptr %p)
  ret void
}

define void @callback_keeps() { ; want: StoredInGlobal
  %p = call ptr @malloc(i64 8)
  call void @apply(ptr @keep, ptr %p)
  ret void
}

define void @callbacks_result_kept() { ; want: StoredInGlobal
  %p = call ptr @malloc(i64 8)
  %q = call ptr @map(ptr @identity, ptr %p)
  store ptr %q, ptr @sink
  ret void
}

define internal void @keep_mapped(ptr %function, ptr %p) {
  %result = call ptr %function(ptr %p)
  store ptr %result, ptr @sink
  ret void
}

define void @callbacks_result_kept_by_callee() { ; want: heap
  %p = call ptr @malloc(i64 8)
  call void @keep_mapped(ptr @identity, ptr %p)
  ret void
}

define internal void @put(ptr %cell, ptr %p) {
  store ptr %p, ptr %cell
  ret void
}

define internal void @keep_what_callback_writes(ptr %function, ptr %p) {
  %cell = alloca ptr
  call void %function(ptr %cell, ptr %p)
  call void @keep_content(ptr %cell)
  ret void
}

define void @callback_writes_it() { ; want: heap
  %p = call ptr @malloc(i64 8)
  call void @keep_what_callback_writes(ptr @put, ptr %p)
  ret void
}

define internal void @ping(ptr %first, ptr %second, i1 %stop) {
  br i1 %stop, label %done, label %again
again:
  call void @pong(ptr %first, ptr %second)
  ret void
done:
  store ptr %first, ptr @sink
  ret void
}

define internal void @pong(ptr %first, ptr %second) {
  call void @ping(ptr %second, ptr %first, i1 true)
  ret void
}

define void @kept_after_a_round_of_recursion() { ; want: heap
  %p = call ptr @malloc(i64 8)
  call void @ping(ptr null, ptr %p, i1 false)
  ret void
}

define internal void @descend(ptr %p, i1 %stop) {
  br i1 %stop, label %done, label %again
again:
  call void @descend(ptr %p, i1 true)
  br label %done
done:
  call void @look(ptr %p)
  ret void
}

define void @lent_to_recursion() { ; want: stack
  %p = call ptr @malloc(i64 8)
  call void @descend(ptr %p, i1 false)
  ret void
}

declare void @takes_copy(ptr byval([2 x ptr]))

define void @only_its_copy_is_passed() { ; want: stack
  %p = call ptr @calloc(i64 2, i64 8)
  call void @takes_copy(ptr byval([2 x ptr]) %p)
  ret void
}

define void @held_in_a_passed_copy() { ; want: heap
  %pair = alloca [2 x ptr]
  %second = getelementptr ptr, ptr %pair, i64 1
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %second
  call void @takes_copy(ptr byval([2 x ptr]) %pair)
  ret void
}

define dso_local void @ignores_copy(ptr byval([2 x ptr]) %copy) {
  ret void
}

define void @copied_by_a_jump(ptr byval([2 x ptr]) %unused) { ; want: MustTail
  %p = call ptr @calloc(i64 2, i64 8)
  musttail call void @ignores_copy(ptr byval([2 x ptr]) %p)
  ret void
}
