; An address is followed through every instruction that can carry one.
; RUN: %verdicts

define void @stays(i1 %which, ptr %other) { ; want: stack
entry:
  %p = call ptr @malloc(i64 8)
  br i1 %which, label %side, label %join
side:
  br label %join
join:
  %phi = phi ptr [ %other, %entry ], [ %p, %side ]
  %chosen = select i1 %which, ptr %other, ptr %phi
  %frozen = freeze ptr %chosen
  %vector = insertelement <2 x ptr> poison, ptr %frozen, i32 1
  %element = extractelement <2 x ptr> %vector, i32 1
  %masked = call ptr @llvm.ptrmask.p0.i64(ptr %element, i64 -2)
  %same = call ptr @llvm.launder.invariant.group.p0(ptr %masked)
  call void @llvm.memset.p0.i64(ptr %same, i8 0, i64 8, i1 false)
  ret void
}

define void @leaves(i1 %which, ptr %other) { ; want: StoredInGlobal
entry:
  %p = call ptr @malloc(i64 8)
  br i1 %which, label %side, label %join
side:
  br label %join
join:
  %phi = phi ptr [ %other, %entry ], [ %p, %side ]
  %chosen = select i1 %which, ptr %other, ptr %phi
  %frozen = freeze ptr %chosen
  %vector = insertelement <2 x ptr> poison, ptr %frozen, i32 1
  %element = extractelement <2 x ptr> %vector, i32 1
  %masked = call ptr @llvm.ptrmask.p0.i64(ptr %element, i64 -2)
  %same = call ptr @llvm.launder.invariant.group.p0(ptr %masked)
  store ptr %same, ptr @sink
  ret void
}

define void @other_half_of_pair(ptr %other) { ; want: stack
  %p = call ptr @malloc(i64 8)
  %half = insertvalue { ptr, ptr } poison, ptr %p, 0
  %pair = insertvalue { ptr, ptr } %half, ptr %other, 1
  %second = extractvalue { ptr, ptr } %pair, 1
  store ptr %second, ptr @sink
  ret void
}

define { ptr, ptr } @returned_in_pair(ptr %other) { ; want: Returned
  %p = call ptr @malloc(i64 8)
  %half = insertvalue { ptr, ptr } poison, ptr %p, 1
  %pair = insertvalue { ptr, ptr } %half, ptr %other, 0
  ret { ptr, ptr } %pair
}

define void @exchanged_locally() { ; want: stack
  %cell = alloca ptr
  %p = call ptr @malloc(i64 8)
  atomicrmw xchg ptr %cell, ptr %p seq_cst
  cmpxchg ptr %cell, ptr null, ptr %p seq_cst seq_cst
  ret void
}

define void @exchanged_into_global() { ; want: StoredInGlobal
  %p = call ptr @malloc(i64 8)
  atomicrmw xchg ptr @sink, ptr %p seq_cst
  ret void
}

define void @compared_into_global() { ; want: StoredInGlobal
  %p = call ptr @malloc(i64 8)
  cmpxchg ptr @sink, ptr null, ptr %p seq_cst seq_cst
  ret void
}

define void @added_to_global() { ; want: heap
  %p = call ptr @malloc(i64 8)
  %a = ptrtoint ptr %p to i64
  atomicrmw add ptr @number, i64 %a seq_cst
  ret void
}

define i64 @fetched_by_addition() { ; want: heap
  %cell = alloca ptr
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %cell
  %old = atomicrmw add ptr %cell, i64 0 seq_cst
  ret i64 %old
}

define void @other_address_space() { ; want: Unsupported
  %p = call ptr @malloc(i64 8)
  %q = addrspacecast ptr %p to ptr addrspace(1)
  store ptr addrspace(1) %q, ptr @sink
  ret void
}

define void @unknown_intrinsic(<2 x i1> %mask) { ; want: heap
  %p = call ptr @malloc(i64 8)
  %vector = insertelement <2 x ptr> poison, ptr %p, i32 0
  call void @llvm.masked.compressstore.v2p0(<2 x ptr> %vector, ptr @sink, <2 x i1> %mask)
  ret void
}

define void @assembly() { ; want: InlineAssembly
  %p = call ptr @malloc(i64 8)
  call void asm sideeffect "", "r"(ptr %p)
  ret void
}

define void @operand_bundle(ptr %other) { ; want: Unsupported
  %p = call ptr @malloc(i64 8)
  call void @look(ptr %other) [ "state"(ptr %p) ]
  ret void
}

define void @musttail_argument(ptr %unused) { ; want: MustTail
  %p = call ptr @malloc(i64 8)
  musttail call void @look(ptr %p)
  ret void
}

define void @call_of_wrong_type() { ; want: Unsupported
  %p = call ptr @malloc(i64 8)
  call void @look(ptr %p, i32 1)
  ret void
}
