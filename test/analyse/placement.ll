; A slot is only for a block that is alive once at a time, and freed where it was made.
; RUN: %verdicts

define void @constant_size() { ; want: Slot
  %p = call ptr @malloc(i64 24)
  call void @free(ptr %p)
  ret void
}

define void @run_time_size(i64 %n) { ; want: GuardedSlot
  %p = call ptr @malloc(i64 %n)
  call void @free(ptr %p)
  ret void
}

define void @freed_each_round(i1 %again) { ; want: Slot
entry:
  br label %loop
loop:
  %p = call ptr @malloc(i64 24)
  %failed = icmp eq ptr %p, null
  br i1 %failed, label %next, label %use
use:
  call void @free(ptr %p)
  br label %next
next:
  br i1 %again, label %loop, label %done
done:
  ret void
}

define void @freed_some_rounds(i1 %again, i1 %skip) { ; want: Arena
entry:
  br label %loop
loop:
  %p = call ptr @malloc(i64 24)
  br i1 %skip, label %next, label %use
use:
  call void @free(ptr %p)
  br label %next
next:
  br i1 %again, label %loop, label %done
done:
  ret void
}

define void @freed_only_if_null(i1 %again) { ; want: Arena
entry:
  br label %loop
loop:
  %p = call ptr @malloc(i64 24)
  %granted = icmp ne ptr %p, null
  br i1 %granted, label %next, label %use
use:
  call void @free(ptr %p)
  br label %next
next:
  br i1 %again, label %loop, label %done
done:
  ret void
}

define void @freed_a_round_late(i1 %again) { ; want: Arena
entry:
  br label %loop
loop:
  %previous = phi ptr [ null, %entry ], [ %p, %loop ]
  %p = call ptr @malloc(i64 24)
  call void @free(ptr %previous)
  br i1 %again, label %loop, label %done
done:
  ret void
}

define void @only_looked_at_each_round(i1 %again) { ; want: Arena
entry:
  br label %loop
loop:
  %p = call ptr @calloc(i64 1, i64 24)
  call i32 @puts(ptr %p)
  br i1 %again, label %loop, label %done
done:
  ret void
}

define void @irreducible_loop(i1 %which, i1 %again) { ; want: Arena
entry:
  br i1 %which, label %left, label %right
left:
  %p = call ptr @malloc(i64 24)
  br label %right
right:
  br i1 %again, label %left, label %done
done:
  ret void
}

define void @grown() { ; want: Arena
  %p = call ptr @malloc(i64 24)
  %q = call ptr @realloc(ptr %p, i64 48)
  call void @free(ptr %q)
  ret void
}

define internal ptr @make() {
  %p = call ptr @malloc(i64 24)
  ret ptr %p
}

define void @made_in_callee() { ; want: stack
  %p = call ptr @make()
  call void @free(ptr %p)
  ret void
}

define void @same_maker_but_kept() { ; want: StoredInGlobal
  %p = call ptr @make()
  store ptr %p, ptr @sink
  ret void
}

define void @on_the_way_out(i1 %fails) { ; want: Cold
  br i1 %fails, label %fail, label %done
fail:
  call ptr @malloc(i64 24)
  call void @abort()
  unreachable
done:
  ret void
}

declare void @_ZNSt13runtime_errorC2EPKc(ptr, ptr)

define internal void @make_error(ptr %error) {
  call void @_ZNSt13runtime_errorC2EPKc(ptr %error, ptr null)
  ret void
}

define void @words_an_error(i1 %fails, ptr %error) { ; want: Cold
  br i1 %fails, label %fail, label %done
fail:
  call ptr @malloc(i64 24)
  call void @make_error(ptr %error)
  br label %done
done:
  ret void
}

define internal void @check(i1 %fails, ptr %error) {
  br i1 %fails, label %fail, label %done
fail:
  call void @make_error(ptr %error)
  br label %done
done:
  ret void
}

define void @may_find_an_error(i1 %works, i1 %fails, ptr %error) { ; want: stack
  br i1 %works, label %work, label %done
work:
  call ptr @malloc(i64 24)
  call void @check(i1 %fails, ptr %error)
  br label %done
done:
  ret void
}

declare void @abort()
declare i32 @puts(ptr)
declare i32 @posix_memalign(ptr, i64, i64)

; The call's result is a status, so a test of it says nothing about a free.
define void @handed_out_each_round() { ; want: Arena
entry:
  %cell = alloca ptr
  br label %loop
loop:
  %status = call i32 @posix_memalign(ptr %cell, i64 64, i64 24)
  %granted = icmp eq i32 %status, 0
  br i1 %granted, label %loop, label %done
done:
  ret void
}
