// What the pass needs from LLVM and the C API lacks. No decision is made behind this header.
#ifndef UNHEAP_SHIM_SHIM_H
#define UNHEAP_SHIM_SHIM_H

#include <llvm-c/Types.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// One run of the pass in its host: the analysis managers, and the place in the pipeline.
typedef struct Host Host;

// Reports exhaustion through the host's handler, and so never returns NULL.
void *shim_malloc(size_t bytes);
uint64_t shim_hash(const void *bytes, size_t count);
// Fails the compilation with "unheap: MESSAGE".
void shim_error(LLVMModuleRef module, const char *message);

// Queries

bool shim_is_interposable(LLVMValueRef global);
bool shim_is_dso_local(LLVMValueRef global);
bool shim_has_definitive_initializer(LLVMValueRef variable);
bool shim_is_address_taken(LLVMValueRef function);
bool shim_is_block_address_taken(LLVMBasicBlockRef block);
// CallBase::isNoBuiltin, or the caller's "no-builtins" or "no-builtin-NAME" attribute without
// `builtin` on the call. `callee` is the function that the call reaches, perhaps indirectly.
bool shim_is_nobuiltin(LLVMValueRef call, LLVMValueRef callee);
// Signed bounds of an integer of at most 64 bits, from its known bits and its constant range.
void shim_integer_bounds(LLVMModuleRef module, LLVMValueRef integer, int64_t *low, int64_t *high);
// The bytes that a value takes in an array, or when stored; UINT64_MAX if that is not a constant.
uint64_t shim_fixed_size(LLVMModuleRef module, LLVMTypeRef type, bool with_padding);
unsigned shim_alloca_address_space(LLVMModuleRef module);
bool shim_tags_may_alias(LLVMMetadataRef tbaa_tag, LLVMMetadataRef other);
// Whether a getelementptr carries `nuw`.
bool shim_gep_is_unsigned(LLVMValueRef gep);
// The type of a variable, or of the member that a getelementptr selects; else NULL.
LLVMTypeRef shim_pointee_type(LLVMValueRef pointer);
// Operand `index` of a metadata node, or NULL past its end; and that operand as a number or text.
LLVMMetadataRef shim_node_operand(LLVMMetadataRef node, unsigned index);
bool shim_metadata_number(LLVMMetadataRef metadata, int64_t *number);
const char *shim_metadata_text(LLVMMetadataRef metadata);
// An instruction's attachment of this kind, or NULL.
LLVMMetadataRef shim_attachment(LLVMValueRef instruction, unsigned kind);

// The unsigned bounds that an integer has where `user` is, given the branches that lead there.
void shim_bounds_at(Host *host, LLVMValueRef integer, LLVMValueRef user, uint64_t *low,
                    uint64_t *high);
// The nearest block that dominates both; with `other` NULL, the nearest other than `block` itself.
// The entry block, if there is none.
LLVMBasicBlockRef shim_dominator(Host *host, LLVMBasicBlockRef block, LLVMBasicBlockRef other);
// How often a block is expected to run in one call of its function.
double shim_frequency(Host *host, LLVMBasicBlockRef block);
// Whether this edge is the only way out of the innermost loop around `from`.
bool shim_is_only_loop_exit(Host *host, LLVMBasicBlockRef from, LLVMBasicBlockRef to);
// The header of the outermost loop around a block, if the language says that this loop ends or has
// side effects; else NULL.
LLVMBasicBlockRef shim_progressing_loop(Host *host, LLVMBasicBlockRef block);
// The verdict of LLVM's own cost model on a direct call.
bool shim_is_worth_inlining(Host *host, LLVMValueRef call);
// Whether the value is known to point to memory.
bool shim_is_object(LLVMModuleRef module, LLVMValueRef value);
// A hash of a function's blocks and opcodes.
uint64_t shim_shape_of(LLVMValueRef function);
bool shim_has_side_effects(LLVMValueRef instruction);

// Edits

// Puts a new, empty block on an edge of a branch, and returns it.
LLVMBasicBlockRef shim_split_edge(LLVMValueRef branch, unsigned edge);
// Makes a call with no uses run only if `condition` holds, which is unlikely.
void shim_guard_call(LLVMValueRef call, LLVMValueRef condition);
// Erases this instruction and the rest of its block, which is left with no terminator.
void shim_cut_block(LLVMValueRef instruction);

// Copies a function as an internal one, outside any comdat, with a subprogram of its own. If
// `extra` is not NULL, a parameter of that type follows the fixed ones. Each of `values`,
// instructions of the original, is replaced by its counterpart in the copy.
LLVMValueRef shim_clone_function(LLVMValueRef function, const char *name, LLVMTypeRef extra,
                                 LLVMValueRef *values, size_t count);
// Removes the blocks and the personality. Linkage, comdat, attributes and subprogram stay.
void shim_delete_body(LLVMValueRef function);
// Replaces a call or invoke by one of `callee`, with `extra` after the fixed arguments. Keeps the
// name, debug location, tail kind, operand bundles and the attributes of the result and the old
// arguments; drops function attributes and other metadata. Takes the callee's calling convention.
LLVMValueRef shim_redirect_call(LLVMValueRef call, LLVMValueRef callee, LLVMValueRef *extra,
                                size_t count);
// Turns an indirect call into `callee == target ? target(...) : callee(...)`, and returns the new
// direct call. `call` remains as the indirect one. The types of the call and the target are equal.
LLVMValueRef shim_promote_call(LLVMValueRef call, LLVMValueRef target);
// Erases a call that has no uses. An invoke becomes a branch to its normal destination.
void shim_erase_call(LLVMValueRef call);
// The first instruction that runs after a call has returned. Splits an invoke's edge to get one.
LLVMValueRef shim_point_after(LLVMValueRef call);
void shim_add_constructor(LLVMValueRef function, int priority);
// The program's own code brings its needs along, such as wide vectors or a stack protector.
void shim_inline_call(LLVMValueRef call, bool merges_attributes);
// Adds a global to llvm.used.
void shim_keep_global(LLVMValueRef global);
// Runs function passes, given in the syntax of `opt -passes`, with the host's target information.
// Drops what the host has cached about the function first.
void shim_run_passes(Host *host, LLVMValueRef function, const char *passes);
// Gives the module's declarations the bodies that this bitcode has for them, and whatever those
// need. Reads lazily, and ignores the bitcode's triple, data layout and module flags.
void shim_link_needed(LLVMModuleRef module, const void *bitcode, size_t bytes);

// Remarks

typedef enum { REMARK_PASSED, REMARK_MISSED, REMARK_ANALYSIS } RemarkKind;

typedef struct {
  const char *key, *text;
  LLVMMetadataRef location; // what the text links to, or NULL
} RemarkArgument;

// Whether the host prints any of our remarks, or keeps them in a record.
bool shim_remarks_enabled(LLVMModuleRef module);
// The message is the arguments' texts, joined. `location` may be NULL.
void shim_remark(LLVMValueRef function, RemarkKind kind, const char *name, LLVMMetadataRef location,
                 const RemarkArgument *arguments, size_t count);
// A symbol as its source spells it, without parameter or result types. The caller frees it.
char *shim_demangle(const char *symbol);

// A debug record: `variable` is `value`, or lives at it.
typedef struct {
  LLVMValueRef value;
  LLVMMetadataRef variable, location;
  bool is_address;
  bool is_whole; // otherwise the value is a part of the variable, or only leads to it
} DebugRecord;

void shim_visit_debug_records(LLVMValueRef function, void (*visit)(void *, const DebugRecord *),
                              void *context);
bool shim_is_parameter_variable(LLVMMetadataRef node);
// What is left of a pointer without its constant offsets, which are added up in `offset`.
LLVMValueRef shim_strip_offset(LLVMModuleRef module, LLVMValueRef pointer, int64_t *offset);

#ifdef __cplusplus
}
#endif

#endif
