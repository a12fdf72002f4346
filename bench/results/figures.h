/* What follows from a row. A row may be NULL or skipped, and the figure is then NaN. */
#ifndef PLA_BENCH_FIGURES_H
#define PLA_BENCH_FIGURES_H

#include "results/results.h"

enum { SCALAR_BITS = 64 };

/* Narrowest first. Ends in NULL. */
extern const struct vector_backend {
    const char *name;
    double bits;
} vector_backends[];

double vector_bits(const char *backend);

/* Whether pla, or a probe, was measured in it. */
bool is_ours(const row *w);
bool is_limit(const row *w);
bool is_training(const row *w);
bool is_noisy(const row *w);

/* Whether it is pla on one core: what is rated against peers, and what the gate watches. */
bool is_gated(const row *w);

/* The spread, or for a single run a guess at it. */
double spread_of(const row *w);
double items_per_second(const row *w);
double millions_per_second(const row *w);
double gigaflops(const row *w);
double gigabytes_per_second(const row *w);

/* How many times faster `w` is than `other`, per item. */
double speedup(const row *w, const row *other);

/* Whether `other` is of a kind that `w` is rated against. */
typedef bool rival(const row *other, const row *w);
rival is_textbook, is_blas;
rival is_scalar; /* pla's own scalar code too */
rival competes;  /* any peer, unless it has wider vectors */

/* The fastest of that kind in a row's trial, or NULL. */
const row *fastest(const row *w, rival *is_wanted);

/* Whether `peer` is a BLAS that runs narrower vectors than `w` does. */
bool is_narrower(const row *peer, const row *w);

/* The clock as the chain of additions estimates it. */
double estimated_hertz(const results *r);
double items_per_cycle(const results *r, const row *w);

/* The row's share of the limit that binds it, which is arithmetic or else bandwidth. */
double share_of_limit(const results *r, const row *w, bool *arithmetic);

#endif
