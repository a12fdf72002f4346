/* The few figures that stand for a machine. Each is a geometric mean over fixed trials, which every
 * suite measures on each backend and on all cores. */
#ifndef PLA_BENCH_SCORES_H
#define PLA_BENCH_SCORES_H

#include "results/results.h"
#include "results/statistics.h"

enum { SCORES = 6 };

typedef struct score {
    const char *name, *unit;
    double (*rate)(const row *w);
    const char *trials[7]; /* ends in NULL */
} score;

extern const score scores[SCORES];

bool is_scored(const char *trial);

/* Machines that are shown together. Only work that all of them ran counts. */
typedef struct lineup {
    const results *files;
    size_t count;
    bool all_cores; /* or else one core, on each machine's best backend */
} lineup;

/* The files that were not emulated. */
lineup timed_machines(const results *files, size_t count);

/* The row of `r` in a trial, or NULL unless every machine measured it. */
const row *shared_row(lineup l, const results *r, const char *trial);

double score_rate(lineup l, const results *r, const score *s);

/* The time of `r` over the first machine's, for equal work. */
estimate score_ratio(lineup l, const results *r, const score *s);

/* The same over all scores, or if none is shared, over all of pla's rows that are. */
estimate overall_ratio(lineup l, const results *r);

#endif
