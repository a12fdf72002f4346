/* The one screen that a run, a comparison and a report have in common. */
#ifndef PLA_BENCH_OVERVIEW_H
#define PLA_BENCH_OVERVIEW_H

#include "results/results.h"
#include "results/table.h"

/* One machine and its scores. */
void write_machine(FILE *out, format style, const results *r);

/* Each later machine against the first: a verdict, the scores, and the reasons. */
void write_verdict(FILE *out, format style, const results *files, size_t count);

#endif
