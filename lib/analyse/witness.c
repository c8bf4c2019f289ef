// The same bytes may be one type on one path and another on the next, or change their type in a
// call. A typed access is a witness of what is there, until the program next runs other code.
#include "analyse/layout.h"
#include "shim/shim.h"

enum { MOST_BLOCKS = 32, LONGEST_SEARCH = 400 };

void add_witness(Context *context, LLVMValueRef access, const void *fact) {
  map_at(context->analysis->pool, &context->witnesses, key_of(access), key_of(fact))->number = true;
}

typedef struct {
  const Context *context;
  const void *fact;
  LLVMValueRef base;
  LLVMBasicBlockRef blocks[MOST_BLOCKS]; // that are searched from their ends
  int count, steps;
} Search;

static bool is_given_base(const Search *search, LLVMValueRef call) {
  int64_t offset;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    if (constant_base(search->context, LLVMGetOperand(call, i), &offset) == search->base)
      return true;
  return false;
}

static bool may_change_type(const Search *search, LLVMValueRef call) {
  if (!ir_is_call(call) || LLVMIsAIntrinsicInst(call))
    return false;
  LLVMValueRef callee = ir_callee(call);
  const Model *model = callee ? model_of(search->context->analysis->models, callee) : nullptr;
  if (model && !model->reenters)
    return false;
  return !LLVMIsAAllocaInst(search->base) || is_given_base(search, call);
}

static bool add_block_once(Search *search, LLVMBasicBlockRef block) {
  for (int i = 0; i < search->count; i++)
    if (search->blocks[i] == block)
      return true;
  if (search->count == MOST_BLOCKS)
    return false;
  search->blocks[search->count++] = block;
  return true;
}

// Goes back to a witness, or else adds the predecessors. Returns false if there can be none.
static bool search_before(Search *search, LLVMValueRef last, LLVMBasicBlockRef block) {
  for (; last; last = LLVMGetPreviousInstruction(last)) {
    if (map_get(&search->context->witnesses, key_of(last), key_of(search->fact)).number)
      return true;
    if (last == search->base || may_change_type(search, last) || ++search->steps > LONGEST_SEARCH)
      return false;
  }
  each_use (use, LLVMBasicBlockAsValue(block))
    if (!LLVMIsAInstruction(LLVMGetUser(use)) ||
        !add_block_once(search, LLVMGetInstructionParent(LLVMGetUser(use))))
      return false;
  return LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
}

bool is_witnessed(const Context *context, const void *fact, LLVMValueRef user,
                  LLVMValueRef pointer) {
  int64_t offset;
  Search search = {
      .context = context, .fact = fact, .base = constant_base(context, pointer, &offset)};
  if (LLVMIsAPHINode(user)) {
    for (unsigned i = 0; i < LLVMCountIncoming(user); i++)
      if (LLVMGetIncomingValue(user, i) == pointer &&
          !add_block_once(&search, LLVMGetIncomingBlock(user, i)))
        return false;
  } else if (!search_before(&search, ir_is_call(user) ? LLVMGetPreviousInstruction(user) : user,
                            LLVMGetInstructionParent(user))) {
    return false;
  }
  for (int i = 0; i < search.count; i++)
    if (!search_before(&search, LLVMGetBasicBlockTerminator(search.blocks[i]), search.blocks[i]))
      return false;
  return true;
}
