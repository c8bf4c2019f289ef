// A method is only given the objects that lead to it.
// RUN: %verify
#include <stdlib.h>

#define NOINLINE __attribute__((noinline))

typedef struct Object Object;

typedef struct {
  int (*size)(void *);
  int (*visit)(void *);
} Class;

struct Object {
  char *block;
  const Class *class;
  int (*hook)(void *);
};

char *sink;

static int look(void *self) { return !((Object *)self)->block; }
static int keep(void *self) { return !(sink = ((Object *)self)->block); }
static int keep_by_hook(void *hook) {
  return keep((char *)hook - __builtin_offsetof(Object, hook));
}

static const Class looker = {keep, look}, keeper = {look, keep};

NOINLINE int visit(Object *object) { return object->class->visit(object); }
NOINLINE int call_hook(Object *object) { return object->hook(&object->hook); }
NOINLINE int visit_other(Object *object, Object *other) { return object->class->visit(other); }
NOINLINE void convert(Object *object) { object->class = &keeper; }

int two_classes(int which) {
  Object a = {malloc(1), &looker}; // expected-remark {{does not escape}}
  Object b = {malloc(1), &keeper}; // expected-remark {{stored in global 'sink'}}
  return visit(which ? &a : &b);
}

int member_as_argument(int which) {
  Object a = {malloc(1), NULL, look};         // expected-remark {{does not escape}}
  Object b = {malloc(1), NULL, keep_by_hook}; // expected-remark {{stored in global 'sink'}}
  return call_hook(which ? &a : &b);
}

int method_of_another_object(void) {
  Object a = {malloc(1), &looker}; // expected-remark {{stored in global 'sink'}}
  Object b = {NULL, &keeper};
  return visit_other(&b, &a);
}

int class_that_changes(int converts) {
  Object a = {malloc(1), &looker}; // expected-remark {{stored in global 'sink'}}
  if (converts)
    convert(&a);
  return visit(&a);
}

NOINLINE static Object *make(int keeps) {
  Object *object;
  if (keeps) {
    object = malloc(2 * sizeof *object);    // expected-remark {{does not escape}}
    *object = (Object){malloc(1), &keeper}; // expected-remark {{stored in global 'sink'}}
    object[1].block = NULL;
  } else {
    object = calloc(1, sizeof *object); // expected-remark {{does not escape}}
    object->class = &looker;
    object->block = calloc(1, 1); // expected-remark {{does not escape}}
  }
  return object;
}

int classes_from_one_factory(int keeps) { return visit(make(keeps)); }

static int refill(void *self) {
  // expected-remark@+2 {{stored through parameter}}
  // expected-remark@+1 {{escapes to heap in escapes_once_bound}}
  return !(((Object *)self)->block = malloc(1));
}

static int publish(void *object) { return !(sink = object); }

static const Class refiller = {look, refill};

NOINLINE int apply(int (*function)(void *), void *object) { return function(object); }

// A constant function would let clang 19 specialize `apply`.
int escapes_once_bound(int which) {
  Object object = {NULL, &refiller};
  return visit(&object) + apply(which ? publish : look, &object);
}
