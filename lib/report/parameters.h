// What is said about parameters.
#ifndef UNHEAP_REPORT_PARAMETERS_H
#define UNHEAP_REPORT_PARAMETERS_H

#include "plan/verdict.h"
#include "report/message.h"

void report_parameters(Source *source, Map *sent, const Verdicts *verdicts);

#endif
