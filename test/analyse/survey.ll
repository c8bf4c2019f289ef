; Functions that are left alone, and callees that cannot be cloned.
; RUN: %verdicts

declare i32 @_setjmp(ptr) returns_twice
declare void @barrier() noduplicate

define void @ordinary() { ; want: Slot
  call ptr @malloc(i64 8)
  ret void
}

define void @not_optimized() noinline optnone { ; want: NotOptimized
  call ptr @malloc(i64 8)
  ret void
}

define void @sanitized() sanitize_address { ; want: Sanitized
  call ptr @malloc(i64 8)
  ret void
}

define void @thread_sanitized() sanitize_thread { ; want: Sanitized
  call ptr @malloc(i64 8)
  ret void
}

define void @coroutine() presplitcoroutine { ; want: Coroutine
  call ptr @malloc(i64 8)
  ret void
}

define ghccc void @unknown_convention() { ; want: CallingConvention
  call ptr @malloc(i64 8)
  ret void
}

define void @nested(ptr nest %chain) { ; want: CallingConvention
  call ptr @malloc(i64 8)
  ret void
}

define void @returns_twice(ptr %state) { ; want: ReturnsTwice
  call i32 @_setjmp(ptr %state)
  call ptr @malloc(i64 8)
  ret void
}

define void @builtin_setjmp(ptr %state) { ; want: ReturnsTwice
  call i32 @llvm.eh.sjlj.setjmp(ptr %state)
  call ptr @malloc(i64 8)
  ret void
}

; It goes on running after its caller has returned.
define internal void @suspends(ptr %p) presplitcoroutine {
  ret void
}

define void @lent_to_coroutine() { ; want: heap
  %p = call ptr @malloc(i64 8)
  call void @suspends(ptr %p)
  ret void
}

define internal void @drop(ptr %p) {
  call void @free(ptr %p)
  ret void
}

define internal void @drop_at_label(ptr %p) {
  indirectbr ptr blockaddress(@drop_at_label, %label), [label %label]
label:
  call void @free(ptr %p)
  ret void
}

define internal void @drop_and_jump(ptr %p) {
  call void @free(ptr %p)
  musttail call void @look(ptr null)
  ret void
}

define internal void @drop_once(ptr %p) {
  call void @barrier()
  call void @free(ptr %p)
  ret void
}

define internal void @drop_sanitized(ptr %p) sanitize_address {
  call void @free(ptr %p)
  ret void
}

define void @freed_in_callee() { ; want: Arena
  %p = call ptr @malloc(i64 8)
  call void @drop(ptr %p)
  ret void
}

define void @freed_beside_computed_goto() { ; want: NotClonable
  %p = call ptr @malloc(i64 8)
  call void @drop_at_label(ptr %p)
  ret void
}

define void @freed_beside_musttail() { ; want: NotClonable
  %p = call ptr @malloc(i64 8)
  call void @drop_and_jump(ptr %p)
  ret void
}

define void @freed_beside_noduplicate() { ; want: NotClonable
  %p = call ptr @malloc(i64 8)
  call void @drop_once(ptr %p)
  ret void
}

define void @freed_under_sanitizer() { ; want: Sanitized
  %p = call ptr @malloc(i64 8)
  call void @drop_sanitized(ptr %p)
  ret void
}
