// What a function without a body does with addresses. docs/models.md describes the text format.
//
// A model is an unordered set of effects on variables: the parameters, then the result, then its
// own temporaries. Whatever it does not mention does not happen, so a function that only reads or
// writes text and numbers through its parameters has no effects at all.
#ifndef UNHEAP_MODELS_MODEL_H
#define UNHEAP_MODELS_MODEL_H

#include "support/pool.h"

#include <llvm-c/Types.h>

enum {
  MODEL_NONE = -1,    // no variable
  MODEL_UNKNOWN = -2, // a pointer to memory that anyone may reach
};

// A variable, moved by `offset` bytes and then, if it `roams`, by any multiple of `stride`.
typedef struct {
  int variable;
  int64_t offset;
  bool roams;
  int stride; // the parameter that gives it, or MODEL_NONE for one byte
} ModelPointer;

typedef enum {
  EFFECT_ASSIGN, // the variable `to` may be `from`
  EFFECT_LOAD,   // the variable `to` may be the pointer stored at `from`
  EFFECT_STORE,  // the pointer `from` may be stored at `to`
  EFFECT_COPY,   // `size` bytes are copied from `from` to `to`, addresses among them
  EFFECT_READ,   // `size` raw bytes at `from` may be seen by anyone, as with fwrite
  EFFECT_WRITE,  // `size` raw bytes at `to` may now spell any address, as with fread
  EFFECT_ESCAPE, // `from` is kept, or given to unknown code
  EFFECT_PIN,    // `from` must be a real heap block, but is not kept
  EFFECT_CALL,   // the function `from` is called with `arguments` before this one returns
  EFFECT_PRINTF, // the parameter `from` is a printf format for the `...` or va_list after it
  EFFECT_SCANF,  // the parameter `from` is a scanf format for the variadic arguments
  EFFECT_HEAD,   // `from` is the count behind the links of a node that holds no element
} EffectKind;

typedef struct {
  EffectKind kind;
  ModelPointer to, from;
  int size;      // the parameter that gives it, or MODEL_NONE
  int64_t bytes; // the size, where it is a number; if neither is given, the rest of the object
  Vec(ModelPointer) arguments;
} Effect;

typedef enum {
  ROLE_NONE,
  ROLE_ALLOCATE,   // a block of `size` bytes, times `count`
  ROLE_DUPLICATE,  // a copy of the string `pointer`, of at most `size` characters
  ROLE_REALLOCATE, // `pointer` resized to `size` bytes, times `count`; as realloc for NULL
  ROLE_FREE,       // releases `pointer`, and ignores NULL
} AllocatorRole;

// A role is the function's whole behaviour, so a call may be replaced. Numbers name parameters.
typedef struct {
  AllocatorRole role;
  int pointer, size, count, alignment;
  int out; // the block is stored here and the result is 0, as with posix_memalign
  bool zeroed;
  bool needs_builtin; // only calls marked `builtin` may be replaced, as with operator new
  bool rejects_null;  // unlike free and realloc, it must be given a real block, as in Rust
  const char *family; // the "alloc-family" of one that is known by its attributes, else NULL
} Allocator;

typedef struct {
  const char *name;
  int parameter_count; // also the number of the variable that is the result
  int variable_count;
  bool variadic;       // without a format effect, the variadic arguments escape
  bool sets_result;    // otherwise a pointer result is MODEL_UNKNOWN
  bool reenters;       // may run the program's own code, other than through EFFECT_CALL
  bool switches_stack; // lets the program run code on a stack of its own making
  bool is_users;       // not from the built-in tables
  Allocator allocator;
  Vec(Effect) effects;
} Model;

typedef struct Models Models;

// Gathers the built-in tables, then these files, then the module's annotations; later ones win.
// On a mistake, returns NULL and a message that names the file and the line.
Models *models_load(Pool *pool, LLVMModuleRef module, const char *const *files, size_t file_count,
                    const char **error);

// The model of a declaration, by its name or else by its `allockind`. NULL if it has none, or if
// its type does not fit the model. A result that the model sets is a pointer, or a struct with one.
const Model *model_of(Models *models, LLVMValueRef function);

#endif
