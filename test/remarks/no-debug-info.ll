; Without places, equal remarks are about different things, and each is given.
; RUN: %opt -passes=unheap -pass-remarks-missed=unheap -pass-remarks-analysis=unheap \
; RUN:   -disable-output %s 2>&1 | FileCheck %s

@sink = global ptr null

declare ptr @malloc(i64)

; CHECK-COUNT-2: malloc(size) escapes to heap: stored in global 'sink'{{$}}
; CHECK-DAG: leaking param: named{{$}}
; CHECK-DAG: #3 does not escape
define void @twice(i64 %size, ptr %named, ptr %0) {
  %first = call ptr @malloc(i64 %size)
  store ptr %first, ptr @sink
  %second = call ptr @malloc(i64 %size)
  store ptr %second, ptr @sink
  store ptr %named, ptr @sink
  ret void
}
