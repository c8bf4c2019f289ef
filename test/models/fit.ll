; Which declarations get a model.
; RUN: %build_show && %t.show %s | FileCheck --match-full-lines %s

; RUN: sed 's/e-p:64:64/e-p:32:32/; s/x86_64-unknown-linux-gnu/i386-unknown-freebsd/' %s > %t.ll
; RUN: %t.show %t.ll | FileCheck --check-prefix=OTHER %s
target datalayout = "e-p:64:64"
target triple = "x86_64-unknown-linux-gnu"

; CHECK: _ZNSt8__detail15_List_node_base9_M_unhookEv/1; {{.*}}
; OTHER: _ZNSt8__detail15_List_node_base9_M_unhookEv has no model
declare void @_ZNSt8__detail15_List_node_base9_M_unhookEv(ptr)
; CHECK: qsort_r/5; {{.*}}
; OTHER: qsort_r has no model
declare void @qsort_r(ptr, i64, i64, ptr, ptr)
; CHECK: _Znwj/1 allocate size=%0 needs_builtin
; OTHER: _Znwj/1 allocate
declare ptr @_Znwj(i32)

; Other functions with a library's name.
; CHECK: getline has no model
declare i32 @getline(ptr, i32)
; CHECK: puts has no model
declare i32 @puts(ptr, ...)
; CHECK: log has no model
declare void @log(ptr)
; CHECK: write has no model
declare i64 @write(ptr, ptr, i64)
; CHECK: unlink has no model
declare void @unlink(ptr)
; CHECK: rmdir/1
declare i32 @rmdir(ptr)
; CHECK: memcpy has no model
declare ptr @memcpy(ptr, ptr, ptr)
; CHECK: malloc has no model
declare i64 @malloc(i64)
; CHECK: free has no model
declare i32 @free(ptr)
; CHECK: strlen has no model
define i64 @strlen(ptr %s) {
  ret i64 0
}
; CHECK: atoi/1
define available_externally i32 @atoi(ptr %s) {
  ret i32 0
}

; Results through which the analysis would lose an address.
; CHECK: _ZSt8to_charsPcS_d/3 sets_result; {{.*}}
declare { ptr, i32 } @_ZSt8to_charsPcS_d(ptr, ptr, double)
; CHECK: _ZSt8to_charsPcS_f has no model
declare [2 x i64] @_ZSt8to_charsPcS_f(ptr, ptr, float)
; CHECK: _ZNSt6localeC1Ev has no model
declare ptr @_ZNSt6localeC1Ev(ptr returned)

; Allocators known by their attributes.
; CHECK: rust_alloc/2 allocate size=%0 alignment=%1 family=rust
declare ptr @rust_alloc(i64, i64 allocalign) allockind("alloc,uninitialized,aligned") allocsize(0) #0
; CHECK: zeroed/2 allocate size=%0 count=%1 zeroed family=rust
declare ptr @zeroed(i64, i64) allockind("alloc,zeroed") allocsize(0, 1) #0
; CHECK: rust_realloc/4 reallocate pointer=%0 size=%3 alignment=%2 rejects_null family=rust
declare ptr @rust_realloc(ptr allocptr, i64, i64 allocalign, i64) allockind("realloc,aligned") allocsize(3) #0
; CHECK: rust_dealloc/3 free pointer=%0 rejects_null family=rust
declare void @rust_dealloc(ptr allocptr, i64, i64) allockind("free") #0
; CHECK: unsized has no model
declare ptr @unsized(i64) allockind("alloc") #0
; CHECK: from_pool has no model
declare ptr @from_pool(ptr, i64) allockind("alloc") allocsize(1) #0
; CHECK: somehow_aligned has no model
declare ptr @somehow_aligned(i64) allockind("alloc,aligned") allocsize(0) #0
; CHECK: page has no model
declare align 4096 ptr @page(i64) allockind("alloc") allocsize(0) #0
; CHECK: valloc/1
declare ptr @valloc(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"

attributes #0 = { "alloc-family"="rust" }
