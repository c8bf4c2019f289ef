#include "analyse/lower.h"

#include "analyse/calls.h"
#include "analyse/globals.h"
#include "analyse/integers.h"
#include "analyse/layout.h"
#include "shim/shim.h"

static bool carries(const Lowering *lowering, LLVMValueRef value) {
  return can_carry(lowering->context, LLVMTypeOf(value));
}

int lane_count(LLVMValueRef value) {
  LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
  return kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind ? LANES : 1;
}

// A value that has not been defined yet gets a variable, which its definition will assign to.
Ref ref_of(Lowering *lowering, LLVMValueRef value, int lane) {
  Graph *graph = lowering->graph;
  if (!carries(lowering, value) || LLVMIsAInlineAsm(value))
    return ref_to(NOTHING_VAR);
  if (LLVMIsAConstant(value))
    return constant_ref(graph, value);
  MapValue *known = map_at(graph->pool, &lowering->refs, key_of(value), (uint64_t)lane);
  if (!known->pointer)
    known->pointer = pool_new(graph->pool, Ref, .var = new_var(graph).var);
  return *(Ref *)known->pointer;
}

Ref used_ref(Lowering *lowering, LLVMValueRef user, LLVMValueRef value, int lane) {
  Position move = buffer_window(lowering->context, user, value);
  return ref_moved(ref_of(lowering, value, lane),
                   move.window ? move : head_extent(lowering->context, user, value));
}

void define(Lowering *lowering, LLVMValueRef value, int lane, Ref ref) {
  if (!carries(lowering, value))
    return;
  Graph *graph = lowering->graph;
  MapValue *known = map_at(graph->pool, &lowering->refs, key_of(value), (uint64_t)lane);
  if (known->pointer)
    add_assign(graph, *(Ref *)known->pointer, ref);
  else
    known->pointer = pool_copy(graph->pool, &ref, sizeof ref);
}

static Ref either(Lowering *lowering, Ref a, Ref b) {
  if (a.var == NOTHING_VAR || (a.var == UNKNOWN_VAR && b.var == UNKNOWN_VAR))
    return b;
  if (b.var == NOTHING_VAR)
    return a;
  Ref both = new_var(lowering->graph);
  add_assign(lowering->graph, both, a);
  add_assign(lowering->graph, both, b);
  return both;
}

Ref whole_ref(Lowering *lowering, LLVMValueRef value) {
  Ref first = ref_of(lowering, value, 0);
  return lane_count(value) == 1 ? first : either(lowering, first, ref_of(lowering, value, 1));
}

static void define_whole(Lowering *lowering, LLVMValueRef value, Ref ref) {
  for (int lane = 0; lane < lane_count(value); lane++)
    define(lowering, value, lane, ref);
}

static Ref operand_ref(Lowering *lowering, LLVMValueRef instruction, unsigned index) {
  return whole_ref(lowering, LLVMGetOperand(instruction, index));
}

static void reveal(Lowering *lowering, LLVMValueRef user, LLVMValueRef value) {
  if (LLVMIsAConstant(value))
    return;
  Ref ref = whole_ref(lowering, value);
  // The low bits of a word that is read at any offset may be any part of an address.
  bool is_whole_word =
      LLVMIsALoadInst(value) && LLVMGetAlignment(value) >= lowering->context->pointer_bytes;
  if (ref.var < FIRST_VAR || (is_whole_word && is_alignment_test(user)))
    return;
  bool is_number = ir_is_pointer_to_integer(user) || is_address(lowering->context, value);
  if (is_number && !reveals_address(lowering->context, user, value))
    return;
  ReasonKind why = is_number ? WHY_INTEGER : ir_is_pointer(value) ? WHY_UNSUPPORTED : WHY_BYTES;
  add_escape(lowering->graph, ref, why, user, ir_is_call(user) ? ir_callee(user) : nullptr);
}

void lower_opaque(Lowering *lowering, LLVMValueRef instruction) {
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
    reveal(lowering, instruction, LLVMGetOperand(instruction, (unsigned)i));
  define_whole(lowering, instruction, ref_to(UNKNOWN_VAR));
}

// The pointer that a value is computed from by offsets alone.
static LLVMValueRef origin_of(LLVMValueRef value) {
  for (int steps = 0; steps < 16; steps++) {
    if (!ir_is_pointer_to_integer(value) && ir_opcode(value) != LLVMGetElementPtr)
      break;
    value = LLVMGetOperand(value, 0);
  }
  return value;
}

// With `a - b` kept somewhere, whoever has one of the addresses can work out the other. And
// anyone has NULL or a sentinel, which as an integer may be subtracted from any address.
static void tie(Lowering *lowering, LLVMValueRef at, LLVMValueRef address, LLVMValueRef other) {
  bool may_stand_alone = lowering->context->subtracts_casts &&
                         !shim_is_object(lowering->context->analysis->module, origin_of(other));
  add_op(lowering->graph,
         (Op){.kind = OP_STORE,
              .access = ACCESS_TIE,
              .size = 1,
              .to = ref_to(may_stand_alone ? UNKNOWN_VAR : ref_of(lowering, other, 0).var),
              .from = ref_to(ref_of(lowering, address, 0).var),
              .place = {at, at}});
}

static void tie_terms(Lowering *lowering, LLVMValueRef sum) {
  Terms terms;
  if (!is_difference(lowering->context, sum, &terms))
    return;
  for (int i = 0; i < terms.plus.count; i++)
    for (int k = 0; k < terms.minus.count; k++) {
      LLVMValueRef plus = terms.plus.at[i], minus = terms.minus.at[k];
      if (origin_of(plus) == origin_of(minus) ||
          !(LLVMIsAConstant(minus) || reveals_difference(lowering->context, sum)))
        continue;
      tie(lowering, sum, plus, minus);
      tie(lowering, sum, minus, plus);
    }
}

static void lower_arithmetic(Lowering *lowering, LLVMValueRef instruction) {
  Context *context = lowering->context;
  LLVMValueRef address;
  Range distance;
  if (!carries(lowering, instruction))
    return;
  if (hinted_stride(context, instruction)) {
    define(lowering, instruction, 0, ref_to(UNKNOWN_VAR));
  } else if (is_nudge(context, instruction, &address, &distance)) {
    define(lowering, instruction, 0, ref_plus(ref_of(lowering, address, 0), distance));
  } else {
    tie_terms(lowering, instruction);
    lower_opaque(lowering, instruction);
  }
}

// An offset from NULL may be a cast from an integer. The end of an empty array is none.
static bool is_end_of_nothing(Context *context, LLVMValueRef gep) {
  Terms terms;
  return LLVMIsInBounds(gep) && LLVMGetNumOperands(gep) == 2 &&
         is_difference(context, LLVMGetOperand(gep, 1), &terms);
}

static void lower_gep(Lowering *lowering, LLVMValueRef gep) {
  LLVMValueRef base = LLVMGetOperand(gep, 0);
  if (is_integer_sum(lowering->context, gep) ||
      (LLVMIsNull(base) && !is_end_of_nothing(lowering->context, gep))) {
    lower_opaque(lowering, gep);
    return;
  }
  for (int i = 1; i < LLVMGetNumOperands(gep); i++)
    if (is_address(lowering->context, LLVMGetOperand(gep, (unsigned)i)))
      reveal(lowering, gep, LLVMGetOperand(gep, (unsigned)i));
  Ref ref = used_ref(lowering, gep, base, 0);
  if (ref.var >= FIRST_VAR)
    ref = add_move(lowering->graph, ref, position_at(gep_offset(lowering->context, gep)));
  define(lowering, gep, 0, ref);
}

static bool is_only_compared(LLVMValueRef value) {
  each_use (use, value) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!LLVMIsACmpInst(user) && !LLVMIsASwitchInst(user))
      return false;
  }
  return true;
}

// A loop that only a zero byte ends reads a C string. Like strlen, it is no way to copy an address,
// since that may have zero bytes anywhere.
static bool scans_string(const Lowering *lowering, LLVMValueRef load) {
  if (!LLVMIsALoadInst(load) || size_of(lowering->context, LLVMTypeOf(load)) != 1)
    return false;
  each_use (use, load) {
    LLVMValueRef test = LLVMGetUser(use);
    if (!LLVMIsAICmpInst(test) || LLVMGetICmpPredicate(test) != LLVMIntEQ ||
        !LLVMIsNull(LLVMGetOperand(test, 1)))
      continue;
    LLVMBasicBlockRef block = LLVMGetInstructionParent(load);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    Host *host = lowering->context->analysis->host;
    if (LLVMIsABranchInst(branch) && LLVMIsConditional(branch) &&
        LLVMGetCondition(branch) == test &&
        shim_is_only_loop_exit(host, block, LLVMGetSuccessor(branch, 0)))
      return true;
  }
  return false;
}

// Memory of a number's type never holds a tracked address, and a narrow value holds only part of
// one.
static bool moves_addresses(const Lowering *lowering, const Op *op, LLVMValueRef value) {
  return op->access != ACCESS_NUMBER && carries(lowering, value);
}

static Ref load_value(Lowering *lowering, LLVMValueRef instruction, LLVMValueRef like) {
  Op op = access_op(lowering->context, instruction, like, OP_LOAD);
  op.from = ref_of(lowering, ir_accessed_pointer(instruction), 0);
  if (is_only_compared(instruction))
    return ref_to(NOTHING_VAR);
  if (moves_addresses(lowering, &op, like) && lane_count(like) == 1)
    return add_load(lowering->graph, op);
  op.kind = OP_READ;
  if (!scans_string(lowering, instruction))
    add_op(lowering->graph, op);
  return ref_to(UNKNOWN_VAR);
}

// Pieces of an escaped address may add up to it again, so a number leaves "unknown" behind.
static void store_value(Lowering *lowering, LLVMValueRef instruction, LLVMValueRef value) {
  Op op = access_op(lowering->context, instruction, value, OP_STORE);
  op.to = ref_of(lowering, ir_accessed_pointer(instruction), 0);
  if (moves_addresses(lowering, &op, value)) {
    op.from = ir_is_pointer(value) ? used_ref(lowering, instruction, value, 0)
                                   : whole_ref(lowering, value);
    add_op(lowering->graph, op);
    if (lane_count(value) == 1)
      return;
  } else {
    reveal(lowering, instruction, value);
  }
  op.from =
      ref_to(LLVMIsAConstant(value) && !ref_of(lowering, value, 0).var ? NOTHING_VAR : UNKNOWN_VAR);
  add_op(lowering->graph, op);
}

static void lower_atomic_update(Lowering *lowering, LLVMValueRef update) {
  if (LLVMGetAtomicRMWBinOp(update) == LLVMAtomicRMWBinOpXchg) {
    define(lowering, update, 0, load_value(lowering, update, update));
    store_value(lowering, update, LLVMGetOperand(update, 1));
    return;
  }
  Ref pointer = operand_ref(lowering, update, 0);
  Op read = access_op(lowering->context, update, update, OP_READ), write = read;
  read.from = write.to = pointer;
  write.kind = OP_STORE;
  write.from = ref_to(UNKNOWN_VAR);
  add_op(lowering->graph, read);
  add_op(lowering->graph, write);
  reveal(lowering, update, LLVMGetOperand(update, 1));
  define(lowering, update, 0, ref_to(UNKNOWN_VAR));
}

static void lower_alloca(Lowering *lowering, LLVMValueRef alloca) {
  int64_t count, size = FAR;
  if (ir_constant(LLVMGetOperand(alloca, 0), &count) && count == 1)
    size = size_of(lowering->context, LLVMGetAllocatedType(alloca));
  define(lowering, alloca, 0,
         address_of(lowering->graph, add_node(lowering->graph, NODE_LOCAL, alloca, size)));
}

static void lower_cast(Lowering *lowering, LLVMValueRef cast) {
  LLVMValueRef source = LLVMGetOperand(cast, 0);
  if (carries(lowering, source) && carries(lowering, cast))
    define(lowering, cast, 0, ref_of(lowering, source, 0));
  else
    lower_opaque(lowering, cast);
}

static int lane_of(LLVMValueRef instruction) { return LLVMGetIndices(instruction)[0] != 0; }

static void lower_insert(Lowering *lowering, LLVMValueRef insert) {
  for (int lane = 0; lane < LANES; lane++) {
    Ref old = ref_of(lowering, LLVMGetOperand(insert, 0), lane);
    define(lowering, insert, lane,
           lane == lane_of(insert) ? either(lowering, old, operand_ref(lowering, insert, 1)) : old);
  }
}

static void lower_choice(Lowering *lowering, LLVMValueRef choice, unsigned first) {
  for (int lane = 0; lane < lane_count(choice); lane++)
    define(lowering, choice, lane,
           either(lowering, used_ref(lowering, choice, LLVMGetOperand(choice, first), lane),
                  used_ref(lowering, choice, LLVMGetOperand(choice, first + 1), lane)));
}

static void lower_return(Lowering *lowering, LLVMValueRef value) {
  const Signature *signature = signature_of(lowering->graph, lowering->function->value);
  for (int lane = 0; lane < lane_count(value); lane++)
    add_assign(lowering->graph, signature->results[lane], ref_of(lowering, value, lane));
}

static void lower_instruction(Lowering *lowering, LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  switch (ir_is_pointer_to_integer(instruction) ? LLVMPtrToInt : opcode) {
  case LLVMICmp:
  case LLVMFCmp:
  case LLVMBr:
  case LLVMSwitch:
  case LLVMUnreachable:
  case LLVMPHI:
    break;
  case LLVMAlloca:
    lower_alloca(lowering, instruction);
    break;
  case LLVMGetElementPtr:
    lower_gep(lowering, instruction);
    break;
  case LLVMLoad:
    define_whole(lowering, instruction, load_value(lowering, instruction, instruction));
    break;
  case LLVMStore:
    store_value(lowering, instruction, LLVMGetOperand(instruction, 0));
    break;
  case LLVMAtomicCmpXchg:
    define_whole(lowering, instruction,
                 load_value(lowering, instruction, LLVMGetOperand(instruction, 2)));
    store_value(lowering, instruction, LLVMGetOperand(instruction, 2));
    break;
  case LLVMAtomicRMW:
    lower_atomic_update(lowering, instruction);
    break;
  case LLVMPtrToInt:
  case LLVMIntToPtr:
  case LLVMBitCast:
    lower_cast(lowering, instruction);
    break;
  case LLVMAdd:
  case LLVMSub:
  case LLVMAnd:
  case LLVMOr:
  case LLVMXor:
    lower_arithmetic(lowering, instruction);
    break;
  case LLVMSelect:
    lower_choice(lowering, instruction, 1);
    break;
  case LLVMInsertElement:
  case LLVMShuffleVector:
    lower_choice(lowering, instruction, 0);
    break;
  case LLVMFreeze:
  case LLVMExtractElement:
    define_whole(lowering, instruction, operand_ref(lowering, instruction, 0));
    break;
  case LLVMInsertValue:
    lower_insert(lowering, instruction);
    break;
  case LLVMExtractValue:
    define_whole(lowering, instruction,
                 ref_of(lowering, LLVMGetOperand(instruction, 0), lane_of(instruction)));
    break;
  case LLVMRet:
    if (LLVMGetNumOperands(instruction))
      lower_return(lowering, LLVMGetOperand(instruction, 0));
    break;
  case LLVMCall:
  case LLVMInvoke:
  case LLVMCallBr:
    lower_call(lowering, instruction);
    break;
  default:
    lower_opaque(lowering, instruction);
  }
}

static void lower_phi(Lowering *lowering, LLVMValueRef phi) {
  for (int lane = 0; lane < lane_count(phi); lane++)
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
      add_assign(lowering->graph, ref_of(lowering, phi, lane),
                 used_ref(lowering, phi, LLVMGetIncomingValue(phi, i), lane));
}

void lower_function(Graph *graph, Function *function) {
  Lowering lowering = {.graph = graph, .context = graph->context, .function = function};
  const Signature *signature = signature_of(graph, function->value);
  for (uint32_t i = 0; i < signature->count; i++)
    define_whole(&lowering, LLVMGetParam(function->value, i), signature->arguments[i]);
  // Phis come last, when what flows around a loop is known by more than its name.
  Values phis = {};
  each_instruction (instruction, function->value) {
    if (LLVMIsAPHINode(instruction) && carries(&lowering, instruction))
      push(graph->pool, phis, instruction);
    lower_instruction(&lowering, instruction);
    if (graph->work > graph->work_limit)
      return;
  }
  each (phi, phis)
    lower_phi(&lowering, *phi);
}
