; What only frees blocks of the arena runs only if the arena has spilled, unless it might not end.
; RUN: %opt -passes=unheap -S %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

declare ptr @malloc(i64)
declare void @free(ptr)

define dso_local ptr @prepend(ptr %list) noinline {
  %node = call ptr @malloc(i64 8)
  store ptr %list, ptr %node
  ret ptr %node
}

define dso_local void @drop(ptr %list) noinline {
entry:
  br label %loop
loop:
  %node = phi ptr [ %list, %entry ], [ %next, %loop ]
  %next = load ptr, ptr %node
  call void @free(ptr %node)
  %last = icmp eq ptr %next, null
  br i1 %last, label %done, label %loop
done:
  ret void
}

define dso_local void @drop_and_wait(ptr %list) noinline {
entry:
  %next = load ptr, ptr %list
  call void @free(ptr %list)
  %last = icmp eq ptr %next, null
  br label %loop
loop:
  br i1 %last, label %loop, label %done
done:
  ret void
}

define dso_local void @has_no_clone(ptr %p) noinline {
  call void @free(ptr %p) noduplicate
  ret void
}

define dso_local void @drop_both(ptr %p, ptr %pinned) noinline {
  call void @free(ptr %p)
  call void @has_no_clone(ptr %pinned)
  ret void
}

; CHECK-LABEL: define void @also_frees_the_heap(
; CHECK-NOT: br i1
; CHECK: call void @drop_both.unheap
define void @also_frees_the_heap() {
  %p = call ptr @prepend(ptr null)
  %pinned = call ptr @prepend(ptr null)
  call void @drop_both(ptr %p, ptr %pinned)
  ret void
}

; CHECK-LABEL: define void @call(
; CHECK: br i1
; CHECK: call void @drop.unheap
define void @call() {
  %list = call ptr @prepend(ptr null)
  call void @drop(ptr %list)
  ret void
}

; CHECK-LABEL: define void @endless_call(
; CHECK-NOT: br i1
; CHECK: call void @drop_and_wait.unheap
define void @endless_call() {
  %list = call ptr @prepend(ptr null)
  call void @drop_and_wait(ptr %list)
  ret void
}

; CHECK-LABEL: define void @loop(
; CHECK: br i1
; CHECK: phi ptr
define void @loop() mustprogress {
entry:
  %tail = call ptr @prepend(ptr null)
  %list = call ptr @prepend(ptr %tail)
  br label %loop
loop:
  %node = phi ptr [ %list, %entry ], [ %next, %loop ]
  %next = load ptr, ptr %node
  call void @free(ptr %node)
  %last = icmp eq ptr %next, null
  br i1 %last, label %done, label %loop
done:
  ret void
}

; CHECK-LABEL: define void @endless_loop(
; CHECK-NOT: br i1
; CHECK: phi ptr
define void @endless_loop() {
entry:
  %tail = call ptr @prepend(ptr null)
  %list = call ptr @prepend(ptr %tail)
  br label %loop
loop:
  %node = phi ptr [ %list, %entry ], [ %tail, %loop ]
  %next = load ptr, ptr %node
  call void @free(ptr %next)
  %last = icmp ne ptr %next, null
  br i1 %last, label %done, label %loop
done:
  ret void
}

; CHECK-LABEL: define i32 @two_ways_out(
; CHECK-NOT: br i1
; CHECK: phi ptr
define i32 @two_ways_out(i1 %stop) mustprogress {
entry:
  %tail = call ptr @prepend(ptr null)
  %list = call ptr @prepend(ptr %tail)
  br label %loop
loop:
  %node = phi ptr [ %list, %entry ], [ %next, %latch ]
  %next = load ptr, ptr %node
  br i1 %stop, label %stopped, label %latch
latch:
  call void @free(ptr %node)
  %last = icmp eq ptr %next, null
  br i1 %last, label %done, label %loop
stopped:
  ret i32 1
done:
  ret i32 0
}

define dso_local void @drop_and_note(ptr %p, ptr %note) noinline {
  store i8 0, ptr %p
  call void @free(ptr %p)
  store i8 0, ptr %note
  ret void
}

; CHECK-LABEL: define void @writes_are_dead(
; CHECK: br i1
; CHECK: call void @drop_and_note.unheap
define void @writes_are_dead() {
  %note = alloca i8
  %p = call ptr @prepend(ptr null)
  call void @drop_and_note(ptr %p, ptr %note)
  ret void
}

define dso_local void @drop_and_signal(ptr %p, ptr %note) noinline {
  call void @free(ptr %p)
  store volatile i8 0, ptr %note
  ret void
}

; CHECK-LABEL: define void @write_is_volatile(
; CHECK-NOT: br i1
; CHECK: call void @drop_and_signal.unheap
define void @write_is_volatile() {
  %note = alloca i8
  %p = call ptr @prepend(ptr null)
  call void @drop_and_signal(ptr %p, ptr %note)
  ret void
}

; It frees the last node alone, but writes to each.
define dso_local void @mark_all(ptr %list) noinline mustprogress {
entry:
  br label %loop
loop:
  %node = phi ptr [ %list, %entry ], [ %next, %loop ]
  %next = load ptr, ptr %node
  store ptr null, ptr %node
  %last = icmp eq ptr %next, null
  br i1 %last, label %done, label %loop
done:
  call void @free(ptr %node)
  ret void
}

; CHECK-LABEL: define void @written_node_is_another(
; CHECK-NOT: br i1
; CHECK: call void @mark_all.unheap
define void @written_node_is_another() {
  %tail = call ptr @prepend(ptr null)
  %list = call ptr @prepend(ptr %tail)
  call void @mark_all(ptr %list)
  ret void
}

define dso_local void @swap_notes(ptr %p, ptr %first, ptr %second) noinline {
entry:
  store i8 0, ptr %first
  %done = icmp eq ptr %p, null
  br i1 %done, label %exit, label %again
again:
  call void @free(ptr %p)
  call void @swap_notes(ptr null, ptr %second, ptr %first)
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: define void @recursion_writes_elsewhere(
; CHECK: call ptr @prepend.unheap
; CHECK-NEXT: call void @swap_notes.unheap
define void @recursion_writes_elsewhere(ptr %callers) {
  %note = alloca i8
  %p = call ptr @prepend(ptr null)
  call void @swap_notes(ptr %p, ptr %note, ptr %callers)
  ret void
}
