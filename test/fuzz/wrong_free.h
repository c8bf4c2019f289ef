// Frees nothing, to show that a campaign notices leaks.
#include <stdlib.h>

#define free(block) ((void)(block))
