// What a printf format says of the variadic arguments, also through functions that only pass them
// on.
#ifndef UNHEAP_ANALYSE_FORMATS_H
#define UNHEAP_ANALYSE_FORMATS_H

#include "analyse/calls.h"

// The text of a call's argument, or NULL if it is not a constant.
const char *format_at(const Site *site, int argument);
// Lets the arguments from `first` on escape, but for those that `format` only takes as text.
void add_printf(Graph *graph, const Site *site, uint32_t first, const char *format);
// For a variadic function that does nothing with its arguments but hand them to the likes of
// vprintf, the parameter that is their format; else NONE.
int format_parameter(Context *context, const Function *function);

#endif
