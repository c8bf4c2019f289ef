// A variadic function that only prints its arguments is as good as printf.
// RUN: %verify
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define NOINLINE __attribute__((noinline))
#define DEFINE(name, ...)                                                                          \
  void name(const char *other, const char *format, ...) {                                          \
    (void)other;                                                                                   \
    va_list list, copy;                                                                            \
    va_start(list, format);                                                                        \
    va_copy(copy, list);                                                                           \
    __VA_ARGS__;                                                                                   \
    va_end(copy);                                                                                  \
    va_end(list);                                                                                  \
  }

char *sink;

void unknown(const char *format, va_list list);
NOINLINE void log_list(const char *format, va_list list) { vfprintf(stderr, format, list); }
__attribute__((weak)) void weak(const char *format, va_list list) {
  vfprintf(stderr, format, list);
}

DEFINE(measure_and_log, vsnprintf(NULL, 0, format, copy), log_list(format, list))
DEFINE(with_two_formats, vprintf(other, copy), vprintf(format, list))
DEFINE(with_its_own_format, vprintf("%p", list))
DEFINE(keeping_one, sink = va_arg(list, char *), vprintf(format, copy))
DEFINE(keeping_from_copy, sink = va_arg(copy, char *), vprintf(format, list))
DEFINE(by_unknown, unknown(format, copy), vprintf(format, list))
DEFINE(by_weak, weak(format, list))

void calls(const char *format) {
  measure_and_log("", "%d %s", 1, (char *)calloc(1, 1)); // expected-remark {{does not escape}}
  measure_and_log("%s", "%p", calloc(1, 1));             // expected-remark {{used as a number}}
  measure_and_log("%s", format, calloc(1, 1));           // expected-remark {{variadic argument}}
  with_two_formats("%s", "%p", calloc(1, 1));            // expected-remark {{variadic argument}}
  with_its_own_format("%s", "%s", calloc(1, 1));         // expected-remark {{variadic argument}}
  keeping_one("%s", "%s", calloc(1, 1));                 // expected-remark {{variadic argument}}
  keeping_from_copy("%s", "%s", calloc(1, 1));           // expected-remark {{variadic argument}}
  by_unknown("%s", "%s", calloc(1, 1));                  // expected-remark {{variadic argument}}
  by_weak("%s", "%s", calloc(1, 1));                     // expected-remark {{variadic argument}}
}
