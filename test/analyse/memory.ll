; Stores and copies, in one function and through callees.
; RUN: %verdicts

define void @held_by_local_block() { ; want: stack
  %holder = call ptr @malloc(i64 8)
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %holder
  ret void
}

define void @holder_escapes_later() { ; want: heap
  %holder = call ptr @malloc(i64 8)
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %holder
  store ptr %holder, ptr @sink
  ret void
}

define ptr @holder_returned() { ; want: Returned
  %holder = call ptr @malloc(i64 8)
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %holder
  ret ptr %holder
}

define void @stored_in_unknown_memory() { ; want: StoredInUnknownMemory
  %p = call ptr @malloc(i64 8)
  %cell = call ptr @somewhere()
  store ptr %p, ptr %cell
  ret void
}

define void @stored_through_escaped_cell() { ; want: heap
  %cell = alloca ptr
  call void @opaque(ptr %cell)
  %target = load ptr, ptr %cell
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %target
  ret void
}

define void @stored_behind_parameter(ptr %outer) { ; want: StoredInParameter
  %inner = load ptr, ptr %outer
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %inner
  ret void
}

; Halves of an address that has escaped add up to it again.
define void @stored_through_pieces(i32 %low, i32 %high) { ; want: heap
  %cell = alloca ptr
  store i32 %low, ptr %cell
  %upper = getelementptr i8, ptr %cell, i64 4
  store i32 %high, ptr %upper
  %target = load ptr, ptr %cell
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %target
  ret void
}

define void @copy_stops_short() { ; want: stack
  %from = alloca [2 x ptr]
  %p = call ptr @malloc(i64 8)
  %second = getelementptr ptr, ptr %from, i64 1
  store ptr %p, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr @sink, ptr %from, i64 8, i1 false)
  ret void
}

define void @copied_to_global(i64 %n) { ; want: StoredInGlobal
  %from = alloca [2 x ptr]
  %p = call ptr @malloc(i64 8)
  %second = getelementptr ptr, ptr %from, i64 1
  store ptr %p, ptr %second
  call void @llvm.memmove.p0.p0.i64(ptr @sink, ptr %from, i64 %n, i1 false)
  ret void
}

define void @copy_keeps_fields_apart() { ; want: stack
  %from = alloca [2 x ptr]
  %to = alloca [2 x ptr]
  %p = call ptr @malloc(i64 8)
  %second = getelementptr ptr, ptr %from, i64 1
  store ptr %p, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 16, i1 false)
  call void @keep_content(ptr %to)
  ret void
}

define void @copy_moves_field() { ; want: StoredInGlobal
  %from = alloca [2 x ptr]
  %to = alloca [2 x ptr]
  %p = call ptr @malloc(i64 8)
  %second = getelementptr ptr, ptr %from, i64 1
  store ptr %p, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 16, i1 false)
  %copy = getelementptr ptr, ptr %to, i64 1
  call void @keep_content(ptr %copy)
  ret void
}

define void @stored_through_copy_of_global() { ; want: heap
  %cell = alloca ptr
  call void @llvm.memcpy.p0.p0.i64(ptr %cell, ptr @sink, i64 8, i1 false)
  %target = load ptr, ptr %cell
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %target
  ret void
}

define internal void @copy_twice(ptr %to, ptr %from) {
  %between = alloca ptr
  call void @llvm.memcpy.p0.p0.i64(ptr %between, ptr %from, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %between, i64 8, i1 false)
  ret void
}

define void @callee_copies_locally() { ; want: stack
  %from = alloca ptr
  %to = alloca ptr
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %from
  call void @copy_twice(ptr %to, ptr %from)
  ret void
}

define void @callee_copies_out() { ; want: heap
  %from = alloca ptr
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %from
  call void @copy_twice(ptr @sink, ptr %from)
  ret void
}

define internal void @load_from_copy(ptr %from) {
  %copy = alloca ptr
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %from, i64 8, i1 false)
  call void @keep_content(ptr %copy)
  ret void
}

define void @callee_reads_its_copy() { ; want: heap
  %from = alloca ptr
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %from
  call void @load_from_copy(ptr %from)
  ret void
}

define internal void @publish_copy(ptr %from) {
  %copy = call ptr @malloc(i64 8)
  %cell = alloca ptr
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %from, i64 8, i1 false)
  store ptr %copy, ptr %cell
  call void @keep_content(ptr %cell)
  ret void
}

define void @callee_publishes_its_copy() { ; want: heap
  %from = alloca ptr
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %from
  call void @publish_copy(ptr %from)
  ret void
}

define internal void @write_then_read(ptr %to, ptr %from, ptr %p) {
  store ptr %p, ptr %to
  call void @keep_content(ptr %from)
  ret void
}

define void @arguments_differ() { ; want: stack
  %a = alloca ptr
  %b = alloca ptr
  %p = call ptr @malloc(i64 8)
  call void @write_then_read(ptr %a, ptr %b, ptr %p)
  ret void
}

define void @arguments_alias() { ; want: heap
  %a = alloca ptr
  %p = call ptr @malloc(i64 8)
  call void @write_then_read(ptr %a, ptr %a, ptr %p)
  ret void
}

; Once %box hangs off %to, a store through %from may fill it.
define internal void @fill_through_alias(ptr %to, ptr %from, ptr %p) {
  %box = alloca ptr
  store ptr %box, ptr %to
  %alias = load ptr, ptr %from
  store ptr %p, ptr %alias
  call void @keep_content(ptr %box)
  ret void
}

define void @callees_box_is_aliased() { ; want: heap
  %a = alloca ptr
  %p = call ptr @malloc(i64 8)
  call void @fill_through_alias(ptr %a, ptr %a, ptr %p)
  ret void
}

define internal void @fill_through_deeper_alias(ptr %to, ptr %from, ptr %p) {
  %outer = alloca ptr
  %inner = alloca ptr
  store ptr %inner, ptr %outer
  store ptr %outer, ptr %to
  %outer_alias = load ptr, ptr %from
  %inner_alias = load ptr, ptr %outer_alias
  store ptr %p, ptr %inner_alias
  call void @keep_content(ptr %inner)
  ret void
}

define void @callees_inner_box_is_aliased() { ; want: heap
  %a = alloca ptr
  %p = call ptr @malloc(i64 8)
  call void @fill_through_deeper_alias(ptr %a, ptr %a, ptr %p)
  ret void
}

define internal ptr @find() {
  %found = call ptr @somewhere()
  ret ptr %found
}

define void @stored_in_what_a_callee_found() { ; want: heap
  %cell = call ptr @find()
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %cell
  ret void
}

; The summary joins both reads into one, which starts before the caller's object.
define internal double @read_with_previous(ptr %item, i1 %is_first) {
  %this = load double, ptr %item
  br i1 %is_first, label %first, label %later
first:
  ret double %this
later:
  %before = getelementptr i8, ptr %item, i64 -8
  %previous = load double, ptr %before
  ret double %previous
}

define double @read_starts_before_object() { ; want: heap
  %cell = alloca ptr
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %cell
  %bits = call double @read_with_previous(ptr %cell, i1 true)
  ret double %bits
}

define void @stored_through_filled_bytes(i8 %byte, i64 %n) { ; want: heap
  %cell = alloca ptr
  call void @llvm.memset.p0.i64(ptr %cell, i8 %byte, i64 %n, i1 false)
  %target = load ptr, ptr %cell
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %target
  ret void
}

define void @contents_survive_realloc() { ; want: stack StoredInGlobal
  %old = call ptr @malloc(i64 8)
  %p = call ptr @calloc(i64 1, i64 8)
  store ptr %p, ptr %old
  %new = call ptr @realloc(ptr %old, i64 64)
  call void @keep_content(ptr %new)
  ret void
}

define internal void @copy_by_way_of_any_offset(ptr %to, ptr %from, i64 %i) {
  %between = alloca [32 x i8]
  %offset = and i64 %i, 15
  %at = getelementptr inbounds i8, ptr %between, i64 %offset
  call void @llvm.memcpy.p0.p0.i64(ptr %at, ptr %from, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %between, i64 16, i1 false)
  ret void
}

define void @copy_lands_anywhere_inside(i64 %i) { ; want: StoredInGlobal
  %from = alloca ptr
  %to = alloca [4 x ptr]
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %from
  call void @copy_by_way_of_any_offset(ptr %to, ptr %from, i64 %i)
  %second = getelementptr ptr, ptr %to, i64 1
  call void @keep_content(ptr %second)
  ret void
}

define void @copy_lands_nowhere_outside(i64 %i) { ; want: stack
  %from = alloca ptr
  %to = alloca [4 x ptr]
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %from
  call void @copy_by_way_of_any_offset(ptr %to, ptr %from, i64 %i)
  %third = getelementptr ptr, ptr %to, i64 2
  call void @keep_content(ptr %third)
  ret void
}
