; The worked example of the manual, on GLib's prototypes.
; RUN: %build_show && %t.show %s %lib/../docs/examples/glib.model | FileCheck %s

; CHECK: g_malloc/1 is_users allocate size=%0{{$}}
declare ptr @g_malloc(i64)
; CHECK: g_try_malloc0_n/2 is_users allocate size=%1 count=%0 zeroed
declare ptr @g_try_malloc0_n(i64, i64)
; CHECK: g_realloc/2 is_users reallocate pointer=%0 size=%1
declare ptr @g_realloc(ptr, i64)
; CHECK: g_free/1 is_users free pointer=%0
declare void @g_free(ptr)
