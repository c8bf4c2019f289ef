// Does what the model in misled.c denies.
#include <stdlib.h>

static char *kept;

void keep(char *block) { kept = block; }
int peek(void) { return kept[1]; }
void unknown(void) {}
void look(char *block) { block[1] = 0; }
void release(char *block) { free(block); }
void grow(char *block) { kept = realloc(block, 100); }
