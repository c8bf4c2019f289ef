// Frees after an owner's last allocation are skipped. Here they must not be, or not always.
// RUN: %compare %s
// RUN: %compare %s -O1
// RUN: %compare %s -O3 -g
// RUN: %clang -O2 -fpass-plugin=%plugin %s -o %t && env DEMOTED=1 %t
#include "Inputs/cases.h"

#include <malloc.h>

typedef struct Node {
  struct Node *next;
  char *text;
} Node;

NOINLINE static Node *make_list(size_t length) {
  Node *list = NULL;
  while (length--) {
    Node *node = malloc(sizeof *node);
    expect(node);
    *node = (Node){list, new_block(1)};
    list = node;
  }
  return list;
}

static inline void drop_nodes(Node *list) {
  while (list) {
    Node *next = list->next;
    free(list->text);
    free(list);
    list = next;
  }
}

NOINLINE static void drop_list(Node *list) { drop_nodes(list); }

CASE spilled(size_t length) { drop_list(make_list(length)); }
CASE spilled_in_a_loop(size_t length) { drop_nodes(make_list(length)); }

NOINLINE static void *resized(void *block, size_t size) { return realloc(block, size); }
NOINLINE static void *aligned(size_t size) { return aligned_alloc(hidden(64), size); }
NOINLINE static void drop(void *block) { free(block); }

CASE spilled_by_size(size_t size) { drop(filled(resized(NULL, size), size, 1)); }
CASE spilled_by_growth(size_t size) { drop(filled(resized(new_block(1), size), size, 1)); }
CASE spilled_by_alignment(size_t size) { drop(filled(aligned(size), size, 1)); }

// Past the bound on the stack, the arena is the empty one.
CASE refused(size_t depth) {
  static void (*volatile again)(size_t) = refused;
  Node *list = make_list(hidden(2));
  if (depth)
    again(depth - 1);
  drop_list(list);
}

CASE callers_block(char *text) {
  Node *list = make_list(hidden(2));
  free(list->text);
  list->text = text;
  drop_list(list);
}

static char *volatile shelf;

CASE block_from_a_global(void) {
  Node *list = make_list(hidden(2));
  free(list->text);
  list->text = shelf;
  drop_list(list);
}

NOINLINE static void drop_with_shelf(Node *list) {
  drop_list(list);
  free(*(char **)&shelf);
}

CASE callee_frees_more(void) { drop_with_shelf(make_list(hidden(2))); }

static size_t dropped;

NOINLINE static void count_and_drop(Node *list) {
  dropped++;
  drop_list(list);
}

NOINLINE static void drop_counting(Node *list) {
  drop_list(list->next);
  list->next = NULL;
  count_and_drop(list);
}

NOINLINE static void drop_both(Node *first, Node *second) {
  drop_list(first);
  drop_counting(second);
}

CASE callee_does_more(void) { drop_both(make_list(hidden(2)), make_list(hidden(2))); }

NOINLINE static void count(void) { dropped++; }

NOINLINE static void drop_and_call(Node *list, void (*done)(void)) {
  drop_list(list);
  done();
}

NOINLINE static void do_nothing(void) { hidden(0); }

CASE callee_calls_back(void) {
  drop_and_call(make_list(hidden(2)), hidden(1) ? count : do_nothing);
}

NOINLINE static size_t drop_and_measure(Node *list) {
  size_t length = 0;
  for (Node *next; list; list = next, length++) {
    next = list->next;
    free(list->text);
    free(list);
  }
  return length;
}

CASE result_is_used(void) { expect(drop_and_measure(make_list(hidden(3))) == 3); }

CASE loop_computes(void) {
  size_t length = 0;
  for (Node *list = make_list(hidden(3)), *next; list; list = next, length++) {
    next = list->next;
    free(list->text);
    free(list);
  }
  expect(length == 3);
}

CASE loop_does_more(void) {
  for (Node *list = make_list(hidden(3)), *next; list; list = next) {
    next = list->next;
    count();
    free(list->text);
    free(list);
  }
}

CASE loop_ends_early(void) {
  Node *list = make_list(hidden(3));
  list->next->next->text[0] = 2;
  for (Node *next; list; list = next) {
    next = list->next;
    char letter = list->text[0];
    free(list->text);
    free(list);
    if (letter == 2) {
      count();
      return;
    }
  }
}

typedef struct {
  Node *list;
  size_t length;
} Stack;

NOINLINE static void fill(Stack *stack) { *stack = (Stack){make_list(hidden(2)), 2}; }

NOINLINE static void clear(Stack *stack) {
  drop_list(stack->list);
  stack->length = 0;
}

NOINLINE static void clear_by_callee(Stack *stack) { clear(stack); }
NOINLINE static const size_t *length_of(const Stack *stack) { return &stack->length; }
NOINLINE static void expect_empty(const Stack *stack) { expect(!stack->length); }

NOINLINE static size_t write_is_loaded(void) {
  Stack stack;
  fill(&stack);
  clear_by_callee(&stack);
  return stack.length;
}

NOINLINE static size_t write_is_loaded_by_another_name(void) {
  Stack stack;
  fill(&stack);
  const size_t *length = length_of(&stack);
  clear(&stack);
  return *length;
}

CASE write_is_read_by_a_callee(void) {
  Stack stack;
  fill(&stack);
  clear(&stack);
  expect_empty(&stack);
}

NOINLINE static void drop_and_report(Node *list, size_t *report) {
  drop_list(list);
  *report = 0;
}

CASE write_is_the_callers(size_t *report) { drop_and_report(make_list(hidden(2)), report); }

// The head is freed only if it is alone.
NOINLINE static void drop_tail(Node *list) {
  Node *tail = list->next;
  list->next = NULL;
  drop_list(tail);
  if (!tail)
    free(list);
}

NOINLINE static int written_block_lives_on(void) {
  Node *list = make_list(hidden(3));
  drop_tail(list);
  int is_alone = !list->next;
  drop_list(list);
  return is_alone;
}

// The heap stays as it is only if the first list's room is used again.
CASE room_is_needed_again(size_t length) {
  size_t used = mallinfo2().uordblks;
  drop_list(make_list(length));
  Node *list = make_list(length);
  if (getenv("DEMOTED"))
    expect(mallinfo2().uordblks == used);
  drop_list(list);
}

int main(void) {
  room_is_needed_again(hidden(40));
  for (size_t length = 1; length < 200; length += 9) {
    spilled(length);
    spilled_in_a_loop(length);
    spilled_by_size(length * 64);
    spilled_by_growth(length * 64);
    spilled_by_alignment(length * 640);
  }
  refused(hidden(100));
  callers_block(shelf = new_block(1));
  shelf = new_block(1);
  block_from_a_global();
  shelf = new_block(1);
  callee_frees_more();
  callee_does_more();
  callee_calls_back();
  result_is_used();
  loop_computes();
  loop_does_more();
  loop_ends_early();
  expect(dropped == 6);
  expect(write_is_loaded() == 0 && write_is_loaded_by_another_name() == 0);
  write_is_read_by_a_callee();
  size_t report = 1;
  write_is_the_callers(&report);
  expect(report == 0 && written_block_lives_on());
}
