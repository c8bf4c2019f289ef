@sink = global ptr null
@number = global i64 0

declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare void @opaque(ptr)
declare ptr @somewhere()

define internal void @keep(ptr %p) {
  store ptr %p, ptr @sink
  ret void
}

define internal void @look(ptr %p) {
  store i8 1, ptr %p
  ret void
}

; Lets out whatever pointer lies at %cell.
define internal void @keep_content(ptr %cell) {
  %p = load ptr, ptr %cell
  store ptr %p, ptr @sink
  ret void
}
