// The head of a linked structure has no element, so nothing behind it is taken for one.
// RUN: %verify -I %S/../../include
#include <stddef.h>
#include <stdlib.h>
#include <unheap.h>

#define NOINLINE __attribute__((noinline))

typedef struct Links {
  struct Links *first, *last;
} Links;

typedef struct Head {
  Links links;
  size_t count;
} Head;

typedef struct Node {
  Links links;
  size_t key;
  char *value;
} Node;

typedef struct {
  int order;
  Head head;
  char *block;
} Index;

UNHEAP_MODEL("attach(head, node): head(head + 16); *head = node; *node = head");
void attach(Links *head, Links *node);

char *sink;

NOINLINE void add(Head *head, Node *node) {
  attach(&head->links, &node->links);
  head->count++;
}

NOINLINE void put(char **place, char *block) { *place = block; }
NOINLINE void keep_value(const Links *links) { sink = ((const Node *)links)->value; }
NOINLINE void keep_second(const Head *head) { keep_value(head->links.first->first); }

void behind_the_head(void) {
  Index index;
  Node node;
  put(&index.block, malloc(1)); // expected-remark {{does not escape}}
  put(&node.value, malloc(1));  // expected-remark {{stored in global 'sink'}}
  add(&index.head, &node);
  keep_second(&index.head);
  keep_value(index.head.links.first);
}

NOINLINE void keep_last_link(const Node *node) { sink = (char *)node->links.first->last; }

void links_of_the_head(void) {
  Index index;
  Node node;
  put((char **)&index.head.links.last, malloc(1)); // expected-remark {{stored in global 'sink'}}
  add(&index.head, &node);
  keep_last_link(&node);
}

typedef struct {
  long sizes[3];
  char *block;
} Part;

typedef struct {
  int order;
  Part part;
} Other;

NOINLINE void keep_block(const Part *part) { sink = part->block; }

static size_t count_of(const Head *head) { return head->count; }

NOINLINE size_t count_or_keep(void *either, int is_index) {
  if (is_index)
    return count_of(&((Index *)either)->head);
  keep_block(&((Other *)either)->part);
  return 0;
}

size_t same_address_as_no_link(int is_index) {
  Other other = {0};
  put(&other.part.block, malloc(1)); // expected-remark {{stored in global 'sink'}}
  return count_or_keep(&other, is_index);
}

NOINLINE void keep_block_of_index(const Head *head) {
  sink = ((const Index *)((const char *)head - offsetof(Index, head)))->block;
}

NOINLINE void count_and_keep(Head *head) {
  head->count++;
  keep_block_of_index(head);
}

void head_that_leads_to_its_holder(void) {
  Index index = {0};
  put(&index.block, malloc(1)); // expected-remark {{stored in global 'sink'}}
  count_and_keep(&index.head);
}
