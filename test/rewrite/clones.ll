; A clone is private, and promises nothing that was only true of the heap. Its original stays as it
; was for other callers, or goes if it has none.
; RUN: %opt -passes=unheap -S %s -o %t
; RUN: FileCheck %s --input-file %t --implicit-check-not='@private_drop('
; RUN: FileCheck %s --input-file %t --check-prefix=CLONES
; RUN: not grep -E '@.*\.unheap.*(nocapture|captures|noalias)' %t
; RUN: llvm-extract --rfunc='^(make|drop)\.unheap' -S %t | FileCheck %s --check-prefix=ATTRIBUTES
; RUN: %opt -passes='unheap<clone-budget=0>' -pass-remarks-missed=unheap -S %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=BUDGET --implicit-check-not=.unheap

; BUDGET: the clones would be too large
; CLONES-DAG: define internal {{.*}} @make.unheap{{.*}}(i64 %size, ptr {{.*}})
; CLONES-DAG: define internal {{.*}} @drop.unheap{{.*}}(ptr %p, ptr {{.*}})
; ATTRIBUTES-NOT: Function Attrs: {{.*(memory\(inaccessible|allocsize)}}
; ATTRIBUTES: define {{.*}} @make.unheap

target triple = "x86_64-unknown-linux-gnu"

$drop = comdat any

declare ptr @malloc(i64)
declare void @free(ptr)

; CHECK: define noalias ptr @make(i64 %size)
; CHECK-NEXT: call ptr @malloc(i64 %size)
define noalias ptr @make(i64 %size) noinline memory(inaccessiblemem: readwrite) allocsize(0) {
  %p = call ptr @malloc(i64 %size)
  ret ptr %p
}

; CHECK: define weak_odr void @drop(ptr {{.*}} %p) comdat
; CHECK-NEXT: call void @free(ptr %p)
define weak_odr void @drop(ptr noalias nocapture %p) comdat {
  call void @free(ptr %p)
  ret void
}

define internal void @private_drop(ptr %p) {
  call void @free(ptr %p)
  ret void
}

; CHECK: define void @owner(i64 %size)
define void @owner(i64 %size) {
  %p = call noalias ptr @make(i64 %size)
  %q = call noalias ptr @make(i64 %size)
  call void @drop(ptr nocapture %p)
  call void @private_drop(ptr %q)
  ret void
}
