/* What follows from a row. A row may be NULL or skipped, and the figure is then NaN. */
#ifndef PLA_BENCH_FIGURES_H
#define PLA_BENCH_FIGURES_H

#include "results/results.h"

bool starts_with(const char *text, const char *prefix);

/* Whether pla, or a probe, was measured in it. */
bool is_ours(const row *w);
bool is_kernel(const row *w);
bool is_training(const row *w);
bool is_noisy(const row *w);

double seconds_of(const row *w);
double items_per_second(const row *w);
double gigaflops(const row *w);
double gigabytes_per_second(const row *w);

/* How many times faster `w` is than `other`, per item. */
double speedup(const row *w, const row *other);

/* The fastest peer in a row's trial that competes with it, or NULL. */
const row *fastest_peer(const row *w);

/* The same among the textbook loops, and among the BLAS loops. */
const row *fastest_textbook(const row *w);
const row *fastest_blas(const row *w);

/* The clock as the chain of additions estimates it. */
double estimated_hertz(const results *r);
double items_per_cycle(const results *r, const row *w);

/* The row's share of the limit that binds it, which is arithmetic or else bandwidth. */
double share_of_limit(const results *r, const row *w, bool *arithmetic);

#endif
