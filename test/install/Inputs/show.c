#include <stdio.h>

void show(const char *text) { puts(text); }
