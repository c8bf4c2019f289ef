#include "models/annotations.h"

#include "support/map.h"
#include "support/text.h"

#include <string.h>

// The fields of an element of llvm.global.annotations.
enum { FIELD_TARGET, FIELD_TEXT, FIELD_FILE, FIELD_LINE, FIELD_COUNT };

typedef struct {
  LLVMValueRef target;
  const char *text, *file;
  int line;
} Annotation;

typedef Vec(Annotation) AnnotationList;

static AnnotationList list_annotations(Pool *pool, LLVMModuleRef module) {
  AnnotationList list = {};
  LLVMValueRef global = LLVMGetNamedGlobal(module, "llvm.global.annotations");
  LLVMValueRef array = global ? LLVMIsAConstantArray(LLVMGetInitializer(global)) : nullptr;
  for (int i = 0; array && i < LLVMGetNumOperands(array); i++) {
    LLVMValueRef fields = LLVMIsAConstantStruct(LLVMGetOperand(array, (unsigned)i));
    if (!fields || LLVMGetNumOperands(fields) < FIELD_COUNT)
      continue;
    size_t length;
    int64_t line;
    const char *text = ir_constant_string(LLVMGetOperand(fields, FIELD_TEXT), &length);
    const char *file = ir_constant_string(LLVMGetOperand(fields, FIELD_FILE), &length);
    if (text && file && ir_constant(LLVMGetOperand(fields, FIELD_LINE), &line))
      push(pool, list, (Annotation){LLVMGetOperand(fields, FIELD_TARGET), text, file, (int)line});
  }
  return list;
}

Annotations annotations_of(Pool *pool, LLVMModuleRef module) {
  Annotations annotations = {};
  Map seen = {}; // linking repeats an inline function's annotation for each unit that has it
  AnnotationList list = list_annotations(pool, module);
  each (annotation, list) {
    bool off = strcmp(annotation->text, "unheap.off") == 0;
    if (!LLVMIsAFunction(annotation->target) ||
        (!off && strcmp(annotation->text, "unheap.no_heap") != 0))
      continue;
    Values *functions = off ? &annotations.off : &annotations.no_heap;
    if (!map_at(pool, &seen, key_of(annotation->target), off)->number++)
      push(pool, *functions, annotation->target);
  }
  return annotations;
}

Passages annotated_models(Pool *pool, LLVMModuleRef module) {
  static const char prefix[] = "unheap.model:";
  Passages models = {};
  AnnotationList list = list_annotations(pool, module);
  each (annotation, list) {
    if (!starts_with(annotation->text, prefix))
      continue;
    const char *text = annotation->text + strlen(prefix);
    const char *file = pool_printf(pool, "%s", annotation->file);
    push(pool, models, passage_of(pool, file, annotation->line, text, strlen(text)));
  }
  return models;
}
