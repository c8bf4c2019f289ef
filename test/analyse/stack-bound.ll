; Under SafeStack a function cannot check the stack. So there a block is demoted just when the plan
; holds that it needs no check.
; RUN: %verdicts

declare i32 @puts(ptr)
declare void @qsort(ptr, i64, i64, ptr)
declare void @__cxa_end_catch()
declare void @__cxa_rethrow()
declare void @__cxa_bad_cast()
declare ptr @__cxa_begin_catch(ptr)
declare i32 @__gxx_personality_v0(...)

define dso_local void @calls_known_code(ptr %text) safestack { ; want: stack
  %p = call ptr @malloc(i64 8)
  call void @look(ptr %p)
  call i32 @puts(ptr %text)
  ret void
}

define dso_local void @calls_unknown_code() safestack { ; want: StackBound
  call ptr @malloc(i64 8)
  call void @opaque(ptr null)
  ret void
}

define internal void @middle() {
  call void @__cxa_end_catch()
  ret void
}

define dso_local void @calls_unknown_code_further_down() safestack { ; want: StackBound
  call ptr @malloc(i64 8)
  call void @middle()
  ret void
}

define dso_local void @calls_back(ptr %array, ptr %compare) safestack { ; want: StackBound
  call ptr @malloc(i64 8)
  call void @qsort(ptr %array, i64 2, i64 8, ptr %compare)
  ret void
}

define dso_local void @destroys_an_exception() safestack { ; want: StackBound
  call ptr @malloc(i64 8)
  call void @__cxa_end_catch()
  ret void
}

define dso_local void @rethrows() safestack personality ptr @__gxx_personality_v0 { ; want: stack
  call ptr @malloc(i64 8)
  invoke void @__cxa_rethrow() to label %never unwind label %pad
never:
  unreachable
pad:
  %flying = landingpad { ptr, i32 } cleanup
  call void @__cxa_end_catch()
  resume { ptr, i32 } %flying
}

define dso_local void @throws_another(i1 %same) safestack personality ptr @__gxx_personality_v0 { ; want: StackBound
  call ptr @malloc(i64 8)
  br i1 %same, label %again, label %another
again:
  invoke void @__cxa_rethrow() to label %never unwind label %pad
another:
  invoke void @__cxa_bad_cast() to label %never unwind label %pad
never:
  unreachable
pad:
  %flying = landingpad { ptr, i32 } cleanup
  call void @__cxa_end_catch()
  resume { ptr, i32 } %flying
}

define dso_local void @catches_it_again() safestack personality ptr @__gxx_personality_v0 { ; want: StackBound
  call ptr @malloc(i64 8)
  invoke void @__cxa_rethrow() to label %never unwind label %pad
never:
  unreachable
pad:
  %flying = landingpad { ptr, i32 } catch ptr null
  call void @__cxa_end_catch()
  %header = extractvalue { ptr, i32 } %flying, 0
  call ptr @__cxa_begin_catch(ptr %header)
  call void @__cxa_end_catch()
  ret void
}

define dso_local void @recursive() safestack { ; want: StackBound
  call ptr @malloc(i64 8)
  call void @recursive()
  ret void
}

define linkonce_odr dso_local void @inline_function() {
  ret void
}

; Another unit's copy of the callee may hold buffers.
define dso_local void @calls_inline_function() safestack { ; want: StackBound
  call ptr @malloc(i64 8)
  call void @inline_function()
  ret void
}

define internal void @above_inline_function() {
  call void @inline_function()
  ret void
}

define dso_local void @calls_inline_function_further_down() safestack { ; want: StackBound
  call ptr @malloc(i64 8)
  call void @above_inline_function()
  ret void
}

define dso_local void @takes_a_page() { ; want: Slot
  call ptr @malloc(i64 4096)
  ret void
}

define dso_local void @above_a_full_chain() safestack { ; want: StackBound
  call ptr @malloc(i64 8)
  call void @takes_a_page()
  ret void
}

define dso_local void @nothing() {
  ret void
}

define dso_local void @known_targets(i1 %which) safestack { ; want: stack
  call ptr @malloc(i64 8)
  %target = select i1 %which, ptr @nothing, ptr @nothing
  call void %target()
  ret void
}

define dso_local void @a_target_fills_the_chain(i1 %which) safestack { ; want: StackBound
  call ptr @malloc(i64 8)
  %target = select i1 %which, ptr @nothing, ptr @takes_a_page
  call void %target()
  ret void
}

define dso_local void @a_target_runs_other_code(i1 %which) safestack { ; want: StackBound
  call ptr @malloc(i64 8)
  %target = select i1 %which, ptr @nothing, ptr @__cxa_end_catch
  call void %target()
  ret void
}

define dso_local void @below_an_earlier_runs_page() safestack { ; want: StackBound
  call ptr @malloc(i64 8)
  ret void
}

define dso_local void @from_an_earlier_run() "unheap-unchecked-bytes"="4096" {
  call void @below_an_earlier_runs_page()
  ret void
}

define dso_local void @checked() { ; want: stack
  call ptr @malloc(i64 8)
  call void @opaque(ptr null)
  ret void
}

define dso_local void @by_value(ptr byval([64 x i8]) %copy) { ; want: StackBound
  call ptr @malloc(i64 8)
  call void @opaque(ptr null)
  ret void
}

define dso_local void @variadic(...) { ; want: StackBound
  call ptr @malloc(i64 8)
  call void @opaque(ptr null)
  ret void
}

; It cannot be entered again, so its frame may grow after the check.
define dso_local void @variadic_with_known_callees(...) { ; want: stack
  call ptr @malloc(i64 8)
  call void @inline_function()
  ret void
}

; The check needs the C library.
define dso_local void @freestanding() "no-builtins" { ; want: StackBound
  call ptr @malloc(i64 8) builtin
  call void @opaque(ptr null)
  ret void
}

; What ends the program starts a chain of its own. What may throw, or is unknown, does not.
declare void @exit(i32) noreturn nounwind
declare void @serve_for_ever() noreturn nounwind

define linkonce_odr dso_local void @inline_terminate() noreturn nounwind {
  unreachable
}

define linkonce_odr dso_local void @inline_throw() noreturn {
  unreachable
}

define dso_local void @calls_exit() safestack { ; want: stack
  call ptr @malloc(i64 8)
  call void @exit(i32 0)
  unreachable
}

define dso_local void @calls_unknown_code_for_good() safestack { ; want: StackBound
  call ptr @malloc(i64 8)
  call void @serve_for_ever()
  unreachable
}

define dso_local void @calls_inline_terminate() safestack { ; want: stack
  call ptr @malloc(i64 8)
  call void @inline_terminate()
  unreachable
}

define dso_local void @calls_inline_throw() safestack { ; want: StackBound
  call ptr @malloc(i64 8)
  call void @inline_throw()
  unreachable
}
