// The optimizer passes a constant itself where the source passed a copy. The callee still has a
// copy. RUN: %compare %s
#include "../programs/Inputs/cases.h"

typedef struct {
  char *block;
  void (*use)(char *);
  size_t room;
} Options;

char *kept;

static void drop(char *block) { (void)block; }
static void keep(char *block) { kept = block; }

static const Options defaults = {NULL, drop, SIZE};
static const Options *current;

NOINLINE void install(const Options *options) { kept = options->block; }
NOINLINE void release(const Options *options) { free(options->block); }

NOINLINE void fill_and_install(Options options) {
  options.block = new_block(1);
  install(&options);
}

NOINLINE void fill_and_release(Options options) {
  options.block = new_block(2);
  release(&options);
}

NOINLINE void use_current(void) { current->use(new_block(3)); }

CASE change_and_use(Options options) {
  options.use = keep;
  current = &options;
  use_current();
  current = NULL;
}

typedef struct {
  Options options;
  void (*finish)(Options);
} Job;

static void release_copy(Options options) { free(options.block); }

NOINLINE void finish(const Job *job) { job->finish(job->options); }

CASE copy_for_a_method(void) { finish(&(Job){{new_block(4), drop, SIZE}, release_copy}); }

CASE installed(void) { fill_and_install(defaults); }
CASE released(void) { fill_and_release(defaults); }

int main(void) {
  installed();
  expect_alive(kept, 1);
  released();
  copy_for_a_method();
  change_and_use(defaults);
  expect_alive(kept, 3);
}
