/* Annotations for unheap. Under another compiler, or without the plugin, they do nothing.
 *
 *   UNHEAP_MODEL("g_free(block): free(block)");
 *     At file scope, describes functions that have no body here. See docs/models.md.
 *   UNHEAP_OFF void parse(void) { ... }
 *     Leaves the function as it is.
 *   UNHEAP_NO_HEAP void handle(void) { ... }
 *     Fails the build if one of the function's allocations stays on the heap.
 */
#ifndef UNHEAP_H
#define UNHEAP_H

#ifdef __clang__

#define UNHEAP_OFF __attribute__((annotate("unheap.off")))
#define UNHEAP_NO_HEAP __attribute__((annotate("unheap.no_heap")))

/* Clang keeps annotations only on definitions, and LLVM emits nothing from this section. Other
 * object formats reject its name, and pay one byte for each model. */
#ifdef __ELF__
#define UNHEAP_SECTION_ section("llvm.metadata"),
#else
#define UNHEAP_SECTION_
#endif
#define UNHEAP_PASTE_(a, b) a##b
#define UNHEAP_NAME_(number) UNHEAP_PASTE_(unheap_model_, number)
#define UNHEAP_MODEL(text)                                                                         \
  __extension__ static const char UNHEAP_NAME_(__COUNTER__)                                        \
      __attribute__((used, nodebug, UNHEAP_SECTION_ annotate("unheap.model:" text))) = 0

#else

#define UNHEAP_OFF
#define UNHEAP_NO_HEAP
#define UNHEAP_MODEL(text) struct unheap_model

#endif

#endif
