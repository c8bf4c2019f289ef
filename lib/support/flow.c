#include "support/flow.h"

#include "support/scc.h"
#include "support/text.h"

#include <string.h>

static uint32_t index_of(const Flow *flow, LLVMBasicBlockRef block) {
  return (uint32_t)map_get(&flow->indices, key_of(block), 0).number;
}

BlockFlow flow_at(const Flow *flow, LLVMBasicBlockRef block) {
  return flow->blocks[index_of(flow, block)];
}

// Whether this ends a call such as `exit(0)` or `serve_for_ever()`, and not a throw or an abort.
static bool follows_exit(LLVMValueRef terminator) {
  LLVMValueRef call =
      LLVMIsAUnreachableInst(terminator) ? LLVMGetPreviousInstruction(terminator) : nullptr;
  LLVMValueRef callee = call && ir_is_call(call) ? ir_callee(call) : nullptr;
  if (!callee || ir_call_has(call, "cold") || starts_with(ir_name(callee), "__"))
    return false;
  return strcmp(ir_name(callee), "abort") != 0 && !strstr(ir_name(callee), "__throw_");
}

typedef enum { GOES_ON, ENDS_WELL, FAILS } Ending;

// A block that leads to a cycle is not cold even so: that may be a server's main loop.
// Returns whether the function can end well.
static bool find_cold_blocks(Pool *pool, Flow *flow, Components components,
                             const Indices *successors, const Ending *endings, uint32_t count) {
  bool *returns = pool_array(pool, bool, count);
  bool *loops = pool_array(pool, bool, count);
  each (component, components) {
    bool can_return = false, can_loop = component->is_cycle;
    each (block, component->members) {
      if (endings[*block] == FAILS && !component->is_cycle)
        continue;
      can_return |= endings[*block] == ENDS_WELL;
      each (next, successors[*block]) {
        can_return |= returns[*next];
        can_loop |= loops[*next];
      }
    }
    each (block, component->members) {
      returns[*block] = can_return;
      loops[*block] = can_loop;
    }
  }
  for (uint32_t block = 0; block < count; block++)
    flow->blocks[block].is_cold = returns[0] && !returns[block] && !loops[block];
  return returns[0];
}

Flow flow_of(Pool *pool, LLVMValueRef function, const Map *failing) {
  Flow flow = {};
  uint32_t count = 0;
  each_block (block, function)
    map_at(pool, &flow.indices, key_of(block), 0)->number = count++;

  Indices *successors = pool_array(pool, Indices, count);
  Ending *endings = pool_array(pool, Ending, count);
  bool has_return = false;
  uint32_t index = 0;
  each_block (block, function) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    has_return |= LLVMIsAReturnInst(terminator) != nullptr;
    if (map_get(failing, key_of(block), 0).number)
      endings[index] = FAILS;
    else if (LLVMIsAReturnInst(terminator) || follows_exit(terminator))
      endings[index] = ENDS_WELL;
    for (unsigned i = 0, edges = LLVMGetNumSuccessors(terminator); i < edges; i++)
      push(pool, successors[index], index_of(&flow, LLVMGetSuccessor(terminator, i)));
    index++;
  }

  uint32_t entry = 0, cycles = 0;
  Components components = find_components(pool, successors, count, (Indices){&entry, 1, 1});
  flow.blocks = pool_array(pool, BlockFlow, count);
  each (component, components) {
    cycles += component->is_cycle;
    each (block, component->members)
      flow.blocks[*block].cycle = component->is_cycle ? cycles : 0;
  }
  flow.only_returns_errors =
      !find_cold_blocks(pool, &flow, components, successors, endings, count) && has_return;
  return flow;
}
