// Blocks that are made, grown or freed in callees, by direct and by indirect calls.
// RUN: %compare %s --max-left 0
// RUN: %compare %s -O1 --max-left 0
// RUN: %compare %s -O3 -g --max-left 0
#include "Inputs/cases.h"

NOINLINE static void *xmalloc(size_t size) { return filled(malloc(size), size, 1); }

NOINLINE static void drop(void *block) {
  expect(holds(block, SIZE, 1));
  free(block);
}

CASE returned(void) { drop(xmalloc(hidden(SIZE))); }

NOINLINE static void hand_back(void **out) { *out = xmalloc(SIZE); }

CASE out_parameter(void) {
  void *block;
  hand_back(&block);
  drop(block);
}

typedef struct {
  char *data;
  size_t size;
} Slice;

typedef struct {
  Slice first, second;
} Pair;

NOINLINE static Slice make_slice(void) { return (Slice){xmalloc(SIZE), hidden(SIZE)}; }
NOINLINE static Pair make_pair(void) { return (Pair){make_slice(), make_slice()}; }

NOINLINE static void drop_pair(Pair pair) {
  drop(pair.first.data);
  drop(pair.second.data);
}

CASE in_structures(void) { drop_pair(make_pair()); }

NOINLINE static void append(Slice *slice, int value) {
  slice->data = realloc(slice->data, slice->size + 20);
  filled(slice->data + slice->size, 20, value);
  slice->size += 20;
}

CASE grown(void) {
  Slice a = {0}, b = {0};
  for (size_t i = hidden(20); i--;) {
    append(&a, 1);
    append(&b, 2);
  }
  expect(holds(a.data, a.size, 1) && holds(b.data, b.size, 2));
  free(a.data);
  free(b.data);
}

NOINLINE static void *make_variadic(int value, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, value);
  size_t size = __builtin_va_arg(list, size_t);
  __builtin_va_end(list);
  return filled(malloc(size), size, value);
}

CASE variadic(void) { drop(make_variadic(1, (size_t)SIZE)); }

typedef struct Tree {
  struct Tree *left, *right;
  long value;
} Tree;

NOINLINE static Tree *build(long depth) {
  if (!depth)
    return NULL;
  Tree *tree = malloc(sizeof *tree);
  *tree = (Tree){build(depth - 1), build(depth - 1), depth};
  return tree;
}

static long destroy(Tree *tree);

NOINLINE static long destroy_children(Tree *tree) {
  return destroy(tree->left) + destroy(tree->right);
}

NOINLINE static long destroy(Tree *tree) {
  if (!tree)
    return 0;
  long sum = destroy_children(tree) + tree->value;
  free(tree);
  return sum;
}

CASE recursive(void) { expect(destroy(build((long)hidden(4))) == 26); }

static void destroy_with(Tree *tree, void (*release)(void *));

NOINLINE static void destroy_children_with(Tree *tree, void (*release)(void *)) {
  destroy_with(tree->left, release);
  destroy_with(tree->right, release);
}

NOINLINE static void destroy_with(Tree *tree, void (*release)(void *)) {
  if (!tree)
    return;
  destroy_children_with(tree, release);
  release(tree);
}

NOINLINE static void drop_quietly(void *block) { free(block); }

CASE recursive_with_callback(void) {
  destroy_with(build((long)hidden(3)), free);
  destroy_with(build((long)hidden(3)), drop_quietly);
}

CASE owner_and_callee(void *given) {
  drop(xmalloc(SIZE));
  drop(given);
}

CASE two_owners(void) { owner_and_callee(xmalloc(SIZE)); }

// Far more than an arena holds, unless it reuses blocks.
CASE churn(void) {
  void *previous = xmalloc(SIZE);
  for (size_t i = hidden(1000); i--;) {
    void *next = xmalloc(SIZE);
    drop(previous);
    previous = next;
  }
  drop(previous);
}

NOINLINE static void apply(void (*function)(void *), void *block) { function(block); }

CASE callbacks(void) {
  apply(drop, xmalloc(SIZE));
  apply(drop_quietly, xmalloc(SIZE));
  apply(free, xmalloc(SIZE));
}

static void (*const droppers[])(void *) = {drop, drop_quietly, free};

CASE table(void) {
  for (size_t i = 0; i < 3; i++)
    droppers[hidden(i)](xmalloc(SIZE));
}

typedef struct {
  void *(*allocate)(size_t);
  void (*release)(void *);
} Hooks;

NOINLINE static void *allocate_by(const Hooks *hooks) { return hooks->allocate(SIZE); }
NOINLINE static void release_by(const Hooks *hooks, void *block) { hooks->release(block); }

CASE hooks_in_object(void) {
  Hooks hooks = hidden(1) ? (Hooks){xmalloc, drop} : (Hooks){malloc, free};
  release_by(&hooks, allocate_by(&hooks));
}

static Hooks global_hooks = {malloc, free};

CASE hooks_in_global(void) { global_hooks.release(filled(global_hooks.allocate(SIZE), SIZE, 1)); }

static int compare(const void *a, const void *b) { return *(const char *)a - *(const char *)b; }

CASE sorted(void) {
  char *block = xmalloc(SIZE);
  qsort(block, SIZE, 1, compare);
  drop(block);
}

int main(void) {
  for (int round = 0; round < 2; round++) {
    returned();
    out_parameter();
    in_structures();
    grown();
    variadic();
    recursive();
    recursive_with_callback();
    two_owners();
    churn();
    callbacks();
    table();
    hooks_in_object();
    hooks_in_global();
    sorted();
    if (hidden(1))
      global_hooks.release = drop;
  }
}
