; A copy from a string literal brings no address with it. One from another global may.
; RUN: %python %S/../analyse/Inputs/verdicts.py %s %opt

@literal = private constant [17 x i8] c"sixteen letters.\00"
@variable = global [17 x i8] c"sixteen letters.\00"
@replaceable = weak constant [17 x i8] c"sixteen letters.\00"
@table = private constant [2 x ptr] [ptr @sink, ptr null]


; Stores `%p` through a pointer that the copy may have overwritten.
define internal void @copy_then_store(ptr %from, i64 %length, ptr %p) {
  %inner = alloca ptr
  %cell = alloca [2 x ptr]
  store ptr %inner, ptr %cell
  call void @llvm.memcpy.p0.p0.i64(ptr %cell, ptr %from, i64 %length, i1 false)
  %holder = load ptr, ptr %cell
  store ptr %p, ptr %holder
  ret void
}

define void @from_literal(i64 %length) { ; want: stack
  %p = call ptr @malloc(i64 8)
  call void @copy_then_store(ptr @literal, i64 %length, ptr %p)
  ret void
}

define void @from_variable(i64 %length) { ; want: heap
  %p = call ptr @malloc(i64 8)
  call void @copy_then_store(ptr @variable, i64 %length, ptr %p)
  ret void
}

define void @from_replaceable(i64 %length) { ; want: heap
  %p = call ptr @malloc(i64 8)
  call void @copy_then_store(ptr @replaceable, i64 %length, ptr %p)
  ret void
}

define void @from_table(i64 %length) { ; want: heap
  %p = call ptr @malloc(i64 8)
  call void @copy_then_store(ptr @table, i64 %length, ptr %p)
  ret void
}
