// A first look at the module: what may be done to each function, and in which order to analyse
// them.
#ifndef UNHEAP_ANALYSE_SURVEY_H
#define UNHEAP_ANALYSE_SURVEY_H

#include "analyse/analysis.h"

// Fills in `analysis->functions`, callees first, with the members of each cycle side by side.
void survey(Analysis *analysis, Values disabled);

// Its last two steps. The first clears `can_take_arena`, and the second fills in `failing_blocks`.
void find_wide_jumps(const Analysis *analysis);
void find_failing_blocks(Analysis *analysis);

#endif
