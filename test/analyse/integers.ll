; Arithmetic on addresses: what is still a pointer, what is a harmless number, and what reveals one.
; RUN: %verdicts

define i1 @compared(i64 %other) { ; want: stack
  %p = call ptr @malloc(i64 8)
  %a = ptrtoint ptr %p to i64
  %scaled = mul i64 %a, 3
  %same = icmp eq i64 %scaled, %other
  ret i1 %same
}

define i64 @hashed() { ; want: UsedAsNumber
  %p = call ptr @malloc(i64 8)
  %a = ptrtoint ptr %p to i64
  %hash = mul i64 %a, 31
  ret i64 %hash
}

define i32 @narrowed() { ; want: UsedAsNumber
  %p = call ptr @malloc(i64 8)
  %a = ptrtoint ptr %p to i32
  ret i32 %a
}

define i64 @alignment_by_mask() { ; want: stack
  %p = call ptr @malloc(i64 8)
  %a = ptrtoint ptr %p to i64
  %low = and i64 %a, 15
  ret i64 %low
}

define i64 @wide_mask() { ; want: UsedAsNumber
  %p = call ptr @malloc(i64 8)
  %a = ptrtoint ptr %p to i64
  %low = and i64 %a, 4294967295
  ret i64 %low
}

define i8 @alignment_by_truncation() { ; want: stack
  %p = call ptr @malloc(i64 8)
  %a = ptrtoint ptr %p to i64
  %low = trunc i64 %a to i8
  ret i8 %low
}

define i32 @wide_truncation() { ; want: UsedAsNumber
  %p = call ptr @malloc(i64 8)
  %a = ptrtoint ptr %p to i64
  %low = trunc i64 %a to i32
  ret i32 %low
}

define i64 @shifted_within_page() { ; want: stack
  %p = call ptr @malloc(i64 8)
  %a = ptrtoint ptr %p to i64
  %cell = lshr i64 %a, 4
  %digit = and i64 %cell, 15
  ret i64 %digit
}

define i64 @shifted_past_page() { ; want: UsedAsNumber
  %p = call ptr @malloc(i64 8)
  %a = ptrtoint ptr %p to i64
  %page = lshr i64 %a, 16
  %digit = and i64 %page, 15
  ret i64 %digit
}

define void @rounded_up() { ; want: stack
  %p = call ptr @malloc(i64 128)
  %a = ptrtoint ptr %p to i64
  %past = add i64 %a, 63
  %round = and i64 %past, -64
  %q = inttoptr i64 %round to ptr
  call void @look(ptr %q)
  ret void
}

define void @tagged_and_kept() { ; want: StoredInGlobal
  %p = call ptr @malloc(i64 8)
  %a = ptrtoint ptr %p to i64
  %tagged = or i64 %a, 1
  store i64 %tagged, ptr @number
  ret void
}

; The sum may well be the address of another object.
define void @moved_far(i64 %distance) { ; want: UsedAsNumber
  %p = call ptr @malloc(i64 8)
  %a = ptrtoint ptr %p to i64
  %far = add i64 %a, %distance
  %q = inttoptr i64 %far to ptr
  call void @look(ptr %q)
  ret void
}

define void @scrambled() { ; want: UsedAsNumber
  %p = call ptr @malloc(i64 8)
  %a = ptrtoint ptr %p to i64
  %far = xor i64 %a, 1048576
  %q = inttoptr i64 %far to ptr
  call void @look(ptr %q)
  ret void
}

define i64 @length(i64 %n) { ; want: stack
  %p = call ptr @malloc(i64 64)
  %end = getelementptr i8, ptr %p, i64 %n
  %a = ptrtoint ptr %end to i64
  %b = ptrtoint ptr %p to i64
  %length = sub i64 %a, %b
  ret i64 %length
}

define i64 @distance_from_global() { ; want: PointerDifference
  %p = call ptr @malloc(i64 8)
  %a = ptrtoint ptr %p to i64
  %distance = sub i64 %a, ptrtoint (ptr @sink to i64)
  ret i64 %distance
}

define i64 @distance_between_locals() { ; want: stack
  %p = call dereferenceable(8) ptr @malloc(i64 8)
  %q = call dereferenceable(8) ptr @malloc(i64 8)
  %a = ptrtoint ptr %p to i64
  %b = ptrtoint ptr %q to i64
  %distance = sub i64 %a, %b
  ret i64 %distance
}

define i64 @distance_that_may_be_from_a_sentinel(i1 %is_set) { ; want: PointerDifference
  %local = alloca i64
  %p = call dereferenceable(8) ptr @malloc(i64 8)
  %base = select i1 %is_set, ptr %local, ptr inttoptr (i64 1 to ptr)
  %a = ptrtoint ptr %p to i64
  %b = ptrtoint ptr %base to i64
  %distance = sub i64 %a, %b
  ret i64 %distance
}

define i64 @distance_that_may_be_from_null() { ; want: PointerDifference
  %p = call ptr @malloc(i64 8)
  %q = call ptr @malloc(i64 8)
  %a = ptrtoint ptr %p to i64
  %b = ptrtoint ptr %q to i64
  %distance = sub i64 %a, %b
  ret i64 %distance
}

define i64 @distance_from_kept() { ; want: heap
  %p = call ptr @malloc(i64 8)
  %q = call ptr @malloc(i64 8)
  %a = ptrtoint ptr %p to i64
  %b = ptrtoint ptr %q to i64
  %distance = sub i64 %a, %b
  call void @keep(ptr %q)
  ret i64 %distance
}

define i64 @distance_to_kept() { ; want: heap
  %p = call ptr @malloc(i64 8)
  %q = call ptr @malloc(i64 8)
  %a = ptrtoint ptr %p to i64
  %b = ptrtoint ptr %q to i64
  %distance = sub i64 %a, %b
  call void @keep(ptr %p)
  ret i64 %distance
}

define i1 @distance_only_compared() { ; want: stack
  %p = call ptr @malloc(i64 8)
  %q = call ptr @somewhere()
  %a = ptrtoint ptr %p to i64
  %b = ptrtoint ptr %q to i64
  %distance = sub i64 %a, %b
  %near = icmp ult i64 %distance, 32
  ret i1 %near
}

; A table look-up spells the distance out, a digit at a time.
define i8 @distance_as_digits(ptr %digits) { ; want: heap
  %p = call ptr @malloc(i64 8)
  %q = call ptr @somewhere()
  %a = ptrtoint ptr %p to i64
  %b = ptrtoint ptr %q to i64
  %distance = sub i64 %a, %b
  %high = lshr i64 %distance, 20
  %at = getelementptr i8, ptr %digits, i64 %high
  %digit = load i8, ptr %at
  ret i8 %digit
}

define ptr @address_as_index(ptr %base) { ; want: UsedAsNumber
  %p = call ptr @malloc(i64 8)
  %a = ptrtoint ptr %p to i64
  %q = getelementptr i8, ptr %base, i64 %a
  ret ptr %q
}

define void @offset_from_null() { ; want: heap
  %cell = alloca ptr
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %cell
  %a = load i64, ptr %cell
  %q = getelementptr i8, ptr null, i64 %a
  call void @keep(ptr %q)
  ret void
}

define internal i64 @compress(ptr %p, ptr %base) {
  %a = ptrtoint ptr %p to i64
  %b = ptrtoint ptr %base to i64
  %distance = sub i64 %a, %b
  ret i64 %distance
}

define i64 @distance_from_null() { ; want: heap
  %p = call ptr @malloc(i64 8)
  %handle = call i64 @compress(ptr %p, ptr null)
  ret i64 %handle
}

define i8 @low_byte_of_word() { ; want: stack
  %cell = alloca ptr
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %cell
  %word = load i64, ptr %cell, align 8
  %low = trunc i64 %word to i8
  ret i8 %low
}

define i8 @low_byte_of_word_at_any_offset(i64 %offset) { ; want: heap
  %cells = alloca [2 x ptr]
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %cells
  %at = getelementptr i8, ptr %cells, i64 %offset
  %word = load i64, ptr %at, align 1
  %low = trunc i64 %word to i8
  ret i8 %low
}

define i8 @two_differences_as_an_offset(ptr %base, ptr %first, ptr %last) { ; want: stack
  %p = call ptr @malloc(i64 8)
  %end = getelementptr i8, ptr %p, i64 8
  %a = ptrtoint ptr %end to i64
  %b = ptrtoint ptr %p to i64
  %c = ptrtoint ptr %last to i64
  %d = ptrtoint ptr %first to i64
  %ends = add i64 %c, %a
  %starts = add i64 %d, %b
  %length = sub i64 %ends, %starts
  %at = getelementptr i8, ptr %base, i64 %length
  %byte = load i8, ptr %at
  ret i8 %byte
}

define i64 @two_differences_that_are_kept() { ; want: heap
  %local = alloca i8
  %p = call ptr @malloc(i64 8)
  %other = call ptr @somewhere()
  %a = ptrtoint ptr %local to i64
  %b = ptrtoint ptr %p to i64
  %c = ptrtoint ptr %other to i64
  %added = add i64 %a, %b
  %subtracted = add i64 %a, %c
  %distance = sub i64 %added, %subtracted
  ret i64 %distance
}

define i64 @more_added_than_subtracted() { ; want: UsedAsNumber
  %p = call ptr @malloc(i64 8)
  %a = ptrtoint ptr %p to i64
  %twice = add i64 %a, %a
  %once = sub i64 %twice, %a
  ret i64 %once
}

define i64 @address_deep_in_a_sum(i64 %n) { ; want: UsedAsNumber
  %p = call ptr @malloc(i64 8)
  %a = ptrtoint ptr %p to i64
  %s1 = add i64 %a, %n
  %s2 = add i64 %s1, %n
  %s3 = add i64 %s2, %n
  %s4 = add i64 %s3, %n
  %twice = add i64 %s4, %a
  %once = sub i64 %twice, %a
  ret i64 %once
}

define void @end_of_an_empty_array(ptr %first, ptr %last) { ; want: stack
  %a = ptrtoint ptr %last to i64
  %b = ptrtoint ptr %first to i64
  %length = sub i64 %a, %b
  %end = getelementptr inbounds i8, ptr null, i64 %length
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %end
  ret void
}

define void @difference_cast_to_a_pointer(ptr %first, ptr %last) { ; want: heap
  %a = ptrtoint ptr %last to i64
  %b = ptrtoint ptr %first to i64
  %length = sub i64 %a, %b
  %end = getelementptr i8, ptr null, i64 %length
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %end
  ret void
}
