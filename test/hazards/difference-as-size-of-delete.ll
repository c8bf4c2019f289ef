; The size that sized delete is told goes nowhere. Any other call may rebuild an address from it.
; RUN: %python %S/../analyse/Inputs/verdicts.py %s %opt

declare ptr @_Znwm(i64)
declare void @_ZdlPvm(ptr, i64)
declare void @note_size(i64)

define void @size_of_delete(ptr %end) { ; want: stack
  %p = call ptr @_Znwm(i64 8) builtin
  %from = ptrtoint ptr %p to i64
  %to = ptrtoint ptr %end to i64
  %size = sub i64 %to, %from
  call void @_ZdlPvm(ptr %p, i64 %size) builtin
  ret void
}

define void @also_passed_elsewhere(ptr %end) { ; want: heap
  %p = call ptr @_Znwm(i64 8) builtin
  %from = ptrtoint ptr %p to i64
  %to = ptrtoint ptr %end to i64
  %size = sub i64 %to, %from
  call void @note_size(i64 %size)
  call void @_ZdlPvm(ptr %p, i64 %size) builtin
  ret void
}

define void @size_of_a_delete_that_may_be_replaced(ptr %end) { ; want: heap
  %p = call ptr @_Znwm(i64 8) builtin
  %from = ptrtoint ptr %p to i64
  %to = ptrtoint ptr %end to i64
  %size = sub i64 %to, %from
  call void @_ZdlPvm(ptr null, i64 %size) nobuiltin
  ret void
}
