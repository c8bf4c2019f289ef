// One kind of node has a single inline item just where another kind has an array.
// RUN: %compare %s
#include "../programs/Inputs/cases.h"

#include <stddef.h>

typedef struct Node {
  int kind;
} Node;

typedef struct List {
  Node node;
  char **items;
  char *only;
} List;

typedef struct Tuple {
  Node node;
  long count;
  char *items[4];
} Tuple;

enum { LIST = 1, TUPLE };

char *kept;

NOINLINE void start(List *list) {
  list->node.kind = LIST;
  list->items = &list->only;
}

NOINLINE char *child(Node *node, unsigned index) {
  char **items = ((Tuple *)node)->items;
  if (node->kind == LIST) {
    puts("list");
    items = ((List *)node)->items;
  }
  return items[index];
}

CASE of_the_other_kind(void) {
  Tuple tuple = {{TUPLE}, 2, {NULL, new_block(1)}};
  kept = child(&tuple.node, hidden(1));
}

NOINLINE void promote(void *node, char *second) {
  Tuple tuple = {{TUPLE}, 2, {NULL, second}};
  memcpy(node, &tuple, sizeof tuple);
}

NOINLINE char *promoted_child(List *list, char *second, unsigned index) {
  char **items = list->items;
  if (!items) {
    promote(list, second);
    items = ((Tuple *)list)->items;
  }
  return items[index];
}

CASE after_a_change_of_kind(void) {
  union {
    List list;
    Tuple tuple;
  } node = {.list = {{LIST}}};
  kept = promoted_child(&node.list, new_block(2), hidden(1));
}

typedef struct Named {
  List list;
  char *name;
} Named;

NOINLINE char *item_or_name(char **items, unsigned index) {
  if (items[index])
    return items[index];
  return ((Named *)((char *)items - offsetof(Named, list.only)))->name;
}

CASE a_subscript_and_a_constant_step(void) {
  Named named = {.name = new_block(3)};
  start(&named.list);
  kept = item_or_name(named.list.items, hidden(0));
}

NOINLINE char *item_or_next(char **items, int is_next) { return items[is_next != 0]; }

CASE a_choice_of_two_steps(void) {
  Named named = {.name = new_block(4)};
  start(&named.list);
  kept = item_or_next(named.list.items, (int)hidden(1));
}

int main(void) {
  of_the_other_kind();
  expect_alive(kept, 1);
  after_a_change_of_kind();
  expect_alive(kept, 2);
  a_subscript_and_a_constant_step();
  expect_alive(kept, 3);
  a_choice_of_two_steps();
  expect_alive(kept, 4);
}
