// misled PLACEMENT ACTION: hands a demoted block to a function whose model is wrong.
#include <stdlib.h>
#include <string.h>
#include <unheap.h>

UNHEAP_MODEL("keep, look, release, grow(block)");

void keep(char *block), look(char *block), release(char *block), grow(char *block);
int peek(void);
void unknown(void);

typedef struct Node {
  struct Node *next;
  char *text;
} Node;

static void act(char action, char *block) {
#ifdef CALLS_UNKNOWN
  unknown();
#endif
  if (action == 'k')
    keep(block);
  else if (action == 'r')
    release(block);
  else if (action == 'g')
    grow(block);
  else
    look(block);
}

__attribute__((noinline)) static void slot(char action) {
  char *bystander = malloc(24);
  char *block = malloc(32); // slot
  look(bystander);
  act(action, block);
  free(block);
  free(bystander);
}

__attribute__((noinline)) static void guarded(char action, size_t size) {
  char *block = malloc(size); // guarded
  act(action, block);
  free(block);
}

__attribute__((noinline)) static Node *prepend(Node *next) {
  Node *node = malloc(sizeof *node);
  node->text = malloc(48); // arena
  memset(node->text, 0, 48);
  node->next = next;
  return node;
}

__attribute__((noinline)) static void arena(char action, size_t count) {
  Node *list = NULL;
  for (size_t i = 0; i < count; i++)
    list = prepend(list);
  act(action, list->text);
  for (Node *next; list; list = next) {
    next = list->next;
    free(list->text);
    free(list);
  }
}

int main(int count, char **arguments) {
  char action = *arguments[2];
  if (strcmp(arguments[1], "slot") == 0)
    slot(action);
  else if (strcmp(arguments[1], "guarded") == 0)
    guarded(action, 20 * (size_t)count);
  else
    arena(action, (size_t)count);
  return action == 'k' && peek() == 77;
}
