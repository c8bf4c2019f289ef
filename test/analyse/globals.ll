; A global's contents are known only if no one else can change them.
; RUN: %verdicts

@constant_table = constant [2 x ptr] [ptr @look, ptr @keep]
@replaceable_table = weak constant ptr @look
@exported_hook = global ptr @look
@private_hook = internal global ptr @look
@reassigned_hook = internal global ptr @look
@set_hook = internal global ptr @look
@exposed_hook = internal global ptr @look
@published_hook = internal global ptr @look
@overwritten_hook = internal global ptr @look
@sectioned_hook = internal global ptr @look, section "hooks"
@openly_set_hook = internal global ptr @look
@indirectly_set_hook = internal global ptr @look
@cache = internal global ptr @number

define void @change_hooks(ptr %from) {
  store ptr @keep, ptr @reassigned_hook
  call void @set(ptr @look)
  call void @set_openly(ptr @look)
  call void @opaque(ptr @exposed_hook)
  store ptr @published_hook, ptr @sink
  call void @llvm.memcpy.p0.p0.i64(ptr @overwritten_hook, ptr %from, i64 8, i1 false)
  call void @opaque(ptr @set_indirectly)
  ret void
}

define internal void @set(ptr %hook) {
  store ptr %hook, ptr @set_hook
  ret void
}

define void @set_openly(ptr %hook) {
  store ptr %hook, ptr @openly_set_hook
  ret void
}

define internal void @set_indirectly(ptr %hook) {
  store ptr %hook, ptr @indirectly_set_hook
  ret void
}

define void @stored_in_table() { ; want: StoredInGlobal
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr @cache
  ret void
}

define void @harmless_entry() { ; want: stack
  %p = call ptr @malloc(i64 8)
  %hook = load ptr, ptr @constant_table
  call void %hook(ptr %p)
  ret void
}

define void @keeping_entry() { ; want: StoredInGlobal
  %p = call ptr @malloc(i64 8)
  %hook = load ptr, ptr getelementptr (ptr, ptr @constant_table, i64 1)
  call void %hook(ptr %p)
  ret void
}

define void @replaceable() { ; want: IndirectCall
  %p = call ptr @malloc(i64 8)
  %hook = load ptr, ptr @replaceable_table
  call void %hook(ptr %p)
  ret void
}

define void @call_exported() { ; want: IndirectCall
  %p = call ptr @malloc(i64 8)
  %hook = load ptr, ptr @exported_hook
  call void %hook(ptr %p)
  ret void
}

define void @call_private() { ; want: stack
  %p = call ptr @malloc(i64 8)
  %hook = load ptr, ptr @private_hook
  call void %hook(ptr %p)
  ret void
}

define void @call_reassigned() { ; want: StoredInGlobal
  %p = call ptr @malloc(i64 8)
  %hook = load ptr, ptr @reassigned_hook
  call void %hook(ptr %p)
  ret void
}

define void @call_set() { ; want: stack
  %p = call ptr @malloc(i64 8)
  %hook = load ptr, ptr @set_hook
  call void %hook(ptr %p)
  ret void
}

define void @call_exposed() { ; want: IndirectCall
  %p = call ptr @malloc(i64 8)
  %hook = load ptr, ptr @exposed_hook
  call void %hook(ptr %p)
  ret void
}

define void @call_published() { ; want: IndirectCall
  %p = call ptr @malloc(i64 8)
  %hook = load ptr, ptr @published_hook
  call void %hook(ptr %p)
  ret void
}

define void @call_overwritten() { ; want: IndirectCall
  %p = call ptr @malloc(i64 8)
  %hook = load ptr, ptr @overwritten_hook
  call void %hook(ptr %p)
  ret void
}

define void @call_sectioned() { ; want: IndirectCall
  %p = call ptr @malloc(i64 8)
  %hook = load ptr, ptr @sectioned_hook
  call void %hook(ptr %p)
  ret void
}

define void @call_openly_set() { ; want: IndirectCall
  %p = call ptr @malloc(i64 8)
  %hook = load ptr, ptr @openly_set_hook
  call void %hook(ptr %p)
  ret void
}

define void @call_indirectly_set() { ; want: IndirectCall
  %p = call ptr @malloc(i64 8)
  %hook = load ptr, ptr @indirectly_set_hook
  call void %hook(ptr %p)
  ret void
}

; Another module may give an exported alias another address, which no comparison would match.
@exported_alias = alias void (ptr), ptr @look
@local_alias = internal alias void (ptr), ptr @look

define void @call_exported_alias(i1 %which) { ; want: IndirectCall
  %p = call ptr @malloc(i64 8)
  %hook = select i1 %which, ptr @exported_alias, ptr @look
  call void %hook(ptr %p)
  ret void
}

define void @call_local_alias(i1 %which) { ; want: stack
  %p = call ptr @malloc(i64 8)
  %hook = select i1 %which, ptr @local_alias, ptr @look
  call void %hook(ptr %p)
  ret void
}

; Another unit's copy of this function would give that unit's @look.
define linkonce_odr ptr @inline_getter() {
  ret ptr @look
}

define void @call_what_inline_function_gives() { ; want: IndirectCall
  %p = call ptr @malloc(i64 8)
  %hook = call ptr @inline_getter()
  call void %hook(ptr %p)
  ret void
}
