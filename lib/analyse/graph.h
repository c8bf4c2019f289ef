// The points-to graph of one unit: nodes for memory, variables for values, and the constraints
// between them.
//
// Memory that callers can also reach is *open*. The graph cannot know what such memory holds, so a
// load from it gives an *input* node that stands for the answer, and a store to it is only
// recorded. The summary replays both in each caller, where aliases between arguments then sort
// themselves out.
#ifndef UNHEAP_ANALYSE_GRAPH_H
#define UNHEAP_ANALYSE_GRAPH_H

#include "analyse/analysis.h"
#include "analyse/range.h"

#include <llvm-c/Target.h>

typedef uint32_t NodeId;
typedef uint32_t VarId;

enum { NO_NODE, UNKNOWN_NODE };
enum { NOTHING_VAR, UNKNOWN_VAR, FIRST_VAR };
// A returned pair such as {pointer, length} is kept apart in two lanes: its first field, the rest.
enum { LANES = 2 };

typedef struct {
  NodeId node;
  Position position;
  uint32_t growths;
} Target;

// What a value may point to. All escaped nodes are alike, so one of them, `wild`, stands for any.
typedef struct {
  Vec(Target) targets; // sorted by node, then window and extent
  NodeId wild;
} Set;

// A variable's value, moved by an offset.
typedef struct {
  VarId var;
  Position move;
} Ref;

// What type-based alias analysis says about an access. Pointers and numbers do not meet, unless the
// optimizer has erased a copy between them.
typedef enum {
  ACCESS_POINTER,
  ACCESS_NUMBER,
  ACCESS_UNTYPED, // of a value that is a pointer in the IR
  ACCESS_BYTES,   // of any other value, with no type either
  ACCESS_TIE,     // no access: the holder's address and a kept number are enough to rebuild it
} Access;

// The instruction in this unit that did something, and the one deep in a callee that really did.
typedef struct {
  LLVMValueRef at, deep;
} Place;

typedef struct {
  Span span;
  Access access;
  uint32_t copies; // how often it was copied to get here
  Set values;
  Place place;
  LLVMMetadataRef tag;
} Cell;

// Bytes that were copied from open memory, whatever they may turn out to be.
typedef struct {
  Span to, from;
  NodeId source;
  bool is_blurred; // any byte of `from` may be anywhere in `to`
  uint32_t copies;
  Place place;
} Mirror;

// A load from open memory. It gives the node `input`; or, if there is a reason, it is a read that
// lets whatever is there escape.
typedef struct {
  Span span;
  Access access;
  NodeId input;
  LLVMMetadataRef tag;
  const Reason *reason;
} Probe;

typedef enum {
  NODE_GLOBAL, // escaped from the start
  NODE_FUNCTION,
  NODE_TABLE, // a global whose possible contents are known
  NODE_LOCAL, // an alloca, or a block that is known to stay on the heap
  NODE_BLOCK,
  // Inputs
  NODE_PARAMETER,
  NODE_LOADED,
  NODE_RETURNED, // by a deferred call
} NodeKind;

typedef struct {
  NodeKind kind;
  LLVMValueRef value; // the global, the parameter, or the instruction that allocates
  int32_t size;       // FAR if not known
  bool is_open, is_dirty, is_filled, is_freed;
  const Reason *escaped, *pinned;
  Vec(Cell) cells;
  Vec(Mirror) mirrors;
  Vec(Probe) probes;
  Indices holders; // the variables that may point to it
  Object object;

  uint32_t inputs; // that have it as their root
  // For NODE_LOADED: where its chain of loads began, the first input on that chain, and its length.
  NodeId root, anchor;
  uint32_t level;
  uint64_t field; // tells loads of the same field from others
} Node;

typedef enum {
  OP_ASSIGN, // to = from
  OP_LOAD,   // to = *from
  OP_STORE,  // *to = from
  OP_COPY,   // memmove(to, from, size)
  OP_READ,   // *from escapes
  OP_ESCAPE, // from escapes
  OP_PIN,    // from must stay on the heap
  OP_FREE,
} OpKind;

typedef struct {
  // Constraints that agree up to `place` are the same.
  OpKind kind;
  Access access;
  int32_t size;
  Ref to, from;
  uint32_t is_direct;  // an OP_FREE that is a plain call of free in this unit
  LLVMMetadataRef tag; // a member hint, or else the TBAA tag of an ACCESS_POINTER

  Place place;
  // For OP_READ, OP_ESCAPE and OP_PIN: a kind and a subject, or a callee's whole reason.
  ReasonKind why;
  LLVMValueRef subject;
  const Reason *cause;
} Op;

typedef struct {
  Set set;
  Range spread; // added to whatever comes in: the steps of a loop that advances it
  Indices users;
} Var;

// The arguments and results of a call, or the parameters and results of a function.
typedef struct {
  Ref *arguments;
  uint32_t count;
  Ref results[LANES];
} Signature;

typedef enum { CALL_WAITING, CALL_BOUND, CALL_DEFERRED, CALL_UNKNOWN } CallState;

// An indirect call.
typedef struct Dispatch {
  Call *call;
  Ref callee;
  Signature signature;
  LLVMTypeRef type;          // NULL for a model's callback
  const struct Route *route; // if the target is found in an argument
  CallState state;
  const Reason *foreign;       // why its targets cannot be replaced by clones
  const struct Dispatch *root; // the one that a chain of resolved calls began with
  NodeId returned[LANES];      // the inputs that stand for a deferred call's result
} Dispatch;

// A musttail call.
typedef struct {
  Signature signature;
  const Reason *reason;
} Jump;

// The values that stand behind a callee's ports.
typedef struct {
  Callee *callee;
  Ref *ports;
} Binding;

// What the whole module's graphs share.
typedef struct {
  Analysis *analysis;
  LLVMTargetDataRef layout;
  unsigned pointer_bytes;
  bool subtracts_casts, retypes_memory; // see casts.h
  unsigned tbaa_kind, stride_kind, member_kind, length_kind, outer_kind;
  Map accesses, tag_pairs, nestings, tables, buffers, heads, witnesses, formats, intrinsics;
} Context;

typedef struct {
  Pool *pool; // released with the graph
  Context *context;
  Unit *unit;
  Vec(Node *) nodes;
  Vec(Var *) vars;
  Vec(Op) ops;
  Vec(Dispatch *) dispatches;
  Vec(Jump) jumps;
  Vec(Binding) bindings;
  Map known_ops, globals, shared_inputs, instances, bound, signatures;
  Map addresses, deferred;
  bool calls_unknown;

  Indices queue, dirty, escaping, opening;
  Vec(bool) is_queued;
  uint64_t work, work_limit;
} Graph;

static inline Node *node_at(const Graph *graph, NodeId id) { return graph->nodes.at[id]; }
static inline Set *set_of(const Graph *graph, VarId var) { return &graph->vars.at[var]->set; }
static inline bool is_input(const Node *node) { return node->kind >= NODE_PARAMETER; }
static inline bool is_object(const Node *node) {
  return node->kind == NODE_BLOCK || (is_input(node) && node->is_freed && !node->escaped);
}

static inline Ref ref_to(VarId var) { return (Ref){.var = var}; }

static inline Ref ref_moved(Ref ref, Position move) {
  return ref.var < FIRST_VAR ? ref : (Ref){ref.var, position_advance(ref.move, move)};
}

static inline Ref ref_plus(Ref ref, Range offset) { return ref_moved(ref, position_at(offset)); }

// Whether two accesses are of one kind. At a known offset they are even if they name different
// fields; what stands for both then names none. Only its tag keeps a number's subscript in bounds.
static inline bool tags_agree(Access access, LLVMMetadataRef a, LLVMMetadataRef b, Span wider) {
  return a == b || (access == ACCESS_NUMBER ? range_is_exact(wider.at) : !is_lost(wider));
}

static inline bool merge_tag(LLVMMetadataRef *known, LLVMMetadataRef tag) {
  bool changes = *known && *known != tag;
  if (changes)
    *known = nullptr;
  return changes;
}

// graph.c: building

void graph_init(Graph *graph);
NodeId add_node(Graph *graph, NodeKind kind, LLVMValueRef value, int64_t size);
Ref new_var(Graph *graph);
Ref address_of(Graph *graph, NodeId node);
void add_op(Graph *graph, Op op);
void add_assign(Graph *graph, Ref to, Ref from);
// Like ref_moved, but keeps a bounded subscript apart from an earlier one with a longer stride.
Ref add_move(Graph *graph, Ref ref, Position move);
// Adds an OP_LOAD unless there is one like it, and returns the result.
Ref add_load(Graph *graph, Op load);
void add_escape(Graph *graph, Ref ref, ReasonKind why, LLVMValueRef at, LLVMValueRef subject);
void enqueue(Graph *graph, uint32_t op);
// A reason that outlives the graph.
const Reason *new_reason(Graph *graph, Reason reason);

// set.c

typedef enum { UNCHANGED, WIDENED, ADDED } Change;
Change set_insert(Pool *pool, Set *set, NodeId node, Position position);
// Adds `from`, moved by `move`, to a variable or a cell. Returns whether that changed anything.
bool set_merge(Graph *graph, Set *to, VarId owner, const Set *from, Position move);
// An escaped node in the set, or NO_NODE.
NodeId set_wild(const Graph *graph, const Set *set);
bool set_has_input(const Graph *graph, const Set *set);

// memory.c: what happens to one node

void escape_node(Graph *graph, NodeId id, const Reason *reason);
void escape_set(Graph *graph, const Set *set, const Reason *reason);
void open_set(Graph *graph, const Set *set);
// Passes escapes and openness on to what the affected nodes hold.
void settle_nodes(Graph *graph);
void store_cell(Graph *graph, NodeId id, Cell cell, Position move);
Change add_mirror(Pool *pool, Node *node, Mirror mirror);
void store_mirror(Graph *graph, NodeId id, Mirror mirror);
// Makes `known` stand for `probe` too, if one of them covers the other.
bool absorb_probe(Probe *known, const Probe *probe);
NodeId load_input(Graph *graph, NodeId id, Probe probe);
void read_open(Graph *graph, NodeId id, Probe probe);
// The reason for what is stored in the escaped node `holder`.
const Reason *held_reason(Graph *graph, Place place, Access access, NodeId holder);

// solve.c

// Returns false if the work limit was reached first.
bool solve(Graph *graph);

#endif
