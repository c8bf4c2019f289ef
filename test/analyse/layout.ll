; Which loads can see a stored address, by offset and by type.
; RUN: %verdicts

define void @other_field() { ; want: stack
  %pair = alloca { ptr, ptr }
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %pair
  %second = getelementptr { ptr, ptr }, ptr %pair, i64 0, i32 1
  call void @keep_content(ptr %second)
  ret void
}

define void @same_field() { ; want: StoredInGlobal
  %pair = alloca { ptr, ptr }
  %p = call ptr @malloc(i64 8)
  %by_bytes = getelementptr i8, ptr %pair, i64 8
  store ptr %p, ptr %by_bytes
  %second = getelementptr { ptr, ptr }, ptr %pair, i64 0, i32 1
  call void @keep_content(ptr %second)
  ret void
}

define i8 @byte_after_pointer() { ; want: stack
  %pair = alloca [16 x i8]
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %pair
  %at = getelementptr i8, ptr %pair, i64 8
  %byte = load i8, ptr %at
  ret i8 %byte
}

define i8 @last_byte_of_pointer() { ; want: ReadAsBytes
  %pair = alloca [16 x i8]
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %pair
  %at = getelementptr i8, ptr %pair, i64 7
  %byte = load i8, ptr %at
  ret i8 %byte
}

define i1 @byte_only_compared() { ; want: stack
  %cell = alloca ptr
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %cell
  %byte = load i8, ptr %cell
  %zero = icmp eq i8 %byte, 0
  ret i1 %zero
}

; An address may have a zero byte anywhere, so only a loop that goes on past one can copy it.
define void @scanned_as_string(ptr %to, i1 %again) { ; want: stack
entry:
  %cell = alloca [2 x ptr]
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %cell
  br label %loop
loop:
  %at = phi ptr [ %cell, %entry ], [ %next, %latch ]
  %byte = load i8, ptr %at
  store volatile i8 %byte, ptr %to
  %is_zero = icmp eq i8 %byte, 0
  br i1 %is_zero, label %done, label %latch
latch:
  %next = getelementptr i8, ptr %at, i64 1
  br label %loop
done:
  ret void
}

define void @scanned_past_zeros(ptr %to, i1 %again) { ; want: ReadAsBytes
entry:
  %cell = alloca [2 x ptr]
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %cell
  br label %loop
loop:
  %at = phi ptr [ %cell, %entry ], [ %next, %latch ]
  %byte = load i8, ptr %at
  store volatile i8 %byte, ptr %to
  %is_zero = icmp eq i8 %byte, 0
  br i1 %is_zero, label %zero, label %latch
latch:
  %next = getelementptr i8, ptr %at, i64 1
  br i1 %again, label %loop, label %done
zero:
  br label %latch
done:
  ret void
}

define double @read_as_double() { ; want: ReadAsBytes
  %cell = alloca ptr
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %cell
  %bits = load double, ptr %cell
  ret double %bits
}

; Each of the next functions stores at offset 8 of an array, and reads at a computed offset.
define internal void @fill(ptr %array, ptr %p) {
  %at = getelementptr i8, ptr %array, i64 8
  store ptr %p, ptr %at
  ret void
}

define void @stride_misses(i64 %i) { ; want: stack
  %array = alloca [64 x ptr]
  %p = call ptr @malloc(i64 8)
  call void @fill(ptr %array, ptr %p)
  %offset = shl i64 %i, 4
  %at = getelementptr inbounds i8, ptr %array, i64 %offset
  call void @keep_content(ptr %at)
  ret void
}

define void @stride_hits(i64 %i) { ; want: heap
  %array = alloca [64 x ptr]
  %p = call ptr @malloc(i64 8)
  call void @fill(ptr %array, ptr %p)
  %offset = shl i64 %i, 3
  %at = getelementptr inbounds i8, ptr %array, i64 %offset
  call void @keep_content(ptr %at)
  ret void
}

define void @mask_misses(i64 %i) { ; want: stack
  %array = alloca [64 x ptr]
  %p = call ptr @malloc(i64 8)
  call void @fill(ptr %array, ptr %p)
  %offset = and i64 %i, 48
  %at = getelementptr inbounds i8, ptr %array, i64 %offset
  call void @keep_content(ptr %at)
  ret void
}

define void @mask_hits(i64 %i) { ; want: heap
  %array = alloca [64 x ptr]
  %p = call ptr @malloc(i64 8)
  call void @fill(ptr %array, ptr %p)
  %offset = and i64 %i, 56
  %at = getelementptr inbounds i8, ptr %array, i64 %offset
  call void @keep_content(ptr %at)
  ret void
}

; Multiples of 48 wrap around to any multiple of 16.
define void @narrow_product_wraps(i8 %i) { ; want: heap
  %array = alloca [64 x ptr]
  %p = call ptr @malloc(i64 8)
  %third = getelementptr i8, ptr %array, i64 16
  store ptr %p, ptr %third
  %product = mul i8 %i, 48
  %offset = zext i8 %product to i64
  %at = getelementptr inbounds i8, ptr %array, i64 %offset
  call void @keep_content(ptr %at)
  ret void
}

define void @signed_product_wraps(i8 %i) { ; want: heap
  %array = alloca [64 x ptr]
  %p = call ptr @malloc(i64 8)
  call void @fill(ptr %array, ptr %p)
  %product = mul i8 %i, 3
  %index = sext i8 %product to i64
  %at = getelementptr inbounds ptr, ptr %array, i64 %index
  call void @keep_content(ptr %at)
  ret void
}

; -48 is 208 without its sign.
define void @negative_product_widened(i8 %i) { ; want: heap
  %array = alloca [64 x ptr]
  %p = call ptr @malloc(i64 8)
  %far = getelementptr i8, ptr %array, i64 208
  store ptr %p, ptr %far
  %product = mul nsw i8 %i, 48
  %offset = zext i8 %product to i64
  %at = getelementptr inbounds i8, ptr %array, i64 %offset
  call void @keep_content(ptr %at)
  ret void
}

define void @counter_reaches_it(i64 %n) { ; want: heap
entry:
  %array = alloca [64 x ptr]
  %p = call ptr @malloc(i64 8)
  call void @fill(ptr %array, ptr %p)
  br label %loop
loop:
  %offset = phi i64 [ 16, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %array, i64 %offset
  call void @keep_content(ptr %at)
  %next = add i64 %offset, -8
  %again = icmp ne i64 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

define void @cursor_reaches_it(ptr %end) { ; want: heap
entry:
  %array = alloca [64 x ptr]
  %p = call ptr @malloc(i64 8)
  %last = getelementptr i8, ptr %array, i64 504
  store ptr %p, ptr %last
  br label %loop
loop:
  %at = phi ptr [ %array, %entry ], [ %next, %loop ]
  call void @keep_content(ptr %at)
  %next = getelementptr i8, ptr %at, i64 8
  %again = icmp ne ptr %next, %end
  br i1 %again, label %loop, label %done
done:
  ret void
}

define void @variable_length_array(i64 %n) { ; want: heap
  %array = alloca ptr, i64 %n
  %p = call ptr @malloc(i64 8)
  call void @fill(ptr %array, ptr %p)
  call void @opaque(ptr %array)
  ret void
}

define i64 @typed_as_number_where_the_offset_is_lost(i64 %offset) { ; want: stack
  %cells = alloca [4 x ptr]
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %cells, !tbaa !{!3, !3, i64 0}
  %cell = getelementptr i8, ptr %cells, i64 %offset
  %bits = load i64, ptr %cell, !tbaa !{!2, !2, i64 0}
  ret i64 %bits
}

define i64 @typed_as_number() { ; want: ReadAsBytes
  %cell = alloca ptr
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %cell, !tbaa !{!3, !3, i64 0}
  %bits = load i64, ptr %cell, !tbaa !{!2, !2, i64 0}
  ret i64 %bits
}

define i64 @typed_as_char() { ; want: heap
  %cell = alloca ptr
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %cell, !tbaa !{!3, !3, i64 0}
  %bits = load i64, ptr %cell, !tbaa !{!1, !1, i64 0}
  ret i64 %bits
}

define i64 @stored_without_type() { ; want: heap
  %cell = alloca ptr
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %cell
  %bits = load i64, ptr %cell, !tbaa !{!2, !2, i64 0}
  ret i64 %bits
}

define i64 @typed_by_another_language() { ; want: heap
  %cell = alloca ptr
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %cell, !tbaa !{!3, !3, i64 0}
  %bits = load i64, ptr %cell, !tbaa !{!5, !5, i64 0}
  ret i64 %bits
}

define void @stored_as_number() { ; want: UsedAsNumber
  %p = call ptr @malloc(i64 8)
  %a = ptrtoint ptr %p to i64
  store i64 %a, ptr @number, !tbaa !{!2, !2, i64 0}
  ret void
}

!0 = !{!"Simple C/C++ TBAA"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"long", !1, i64 0}
!3 = !{!"any pointer", !1, i64 0}
!4 = !{!"another language"}
!5 = !{!"word", !4, i64 0}
