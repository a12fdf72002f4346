/* Which stages pay. The choice follows counts, never clocks, and cannot change a model. */
#ifndef PLA_SCAN_POLICY_H
#define PLA_SCAN_POLICY_H

#include "core/scan/updates.h"
#include "core/simd/kernels.h"

/* The first four are the filter's packings. */
typedef enum route {
    BY_PANELS = AS_PANELS,
    BY_FLOATS = AS_FLOATS,
    BY_BYTES = AS_BYTES,
    BY_SHORTS = AS_SHORTS,
    BY_LANES,
    BY_RULE,
    ROUTES
} route;

typedef struct workload {
    const sequence *rows;
    size_t lanes;
    size_t classifiers;
    double epochs;     /* the most that are left, with this one */
    uint64_t visits;   /* so far */
    size_t copy_bytes; /* the most that copies may take */
} workload;

typedef struct choice {
    route route; /* one that does not suit the rows is taken as BY_RULE */
    bool copy;   /* keep the packed rows */
    bool anchor; /* give a single classifier on bytes an anchor */

    double screen_rate;       /* a classifier is screened once it errs on a smaller share of rows */
    uint64_t snapshot_passes; /* its snapshot is renewed after that many passes' worth of visits */

    uint64_t review; /* the visits until the next choice; 0 before the first */

    /* For that choice. */
    double epochs;            /* that were left when the route was taken */
    uint64_t retries[ROUTES]; /* the visits at which each may be tried again */
} choice;

/* `recent` is the work done under the `last` choice. */
typedef choice policy_fn(const workload *w, const choice *last, const tally *recent);

policy_fn pla_policy;

/* Whether it pays to hold the rows as bytes, should their values allow. */
bool pla_policy_narrows(const matrix *x, double epochs);

/* Whether it pays to copy shuffled rows into their order. Dense ones are packed in it anyway. */
bool pla_policy_reorders(const matrix *x, double epochs);

/* The packing for weights that stand still, where a doubt is dear. */
packing pla_policy_packing(const matrix *x, size_t classifiers);

#endif
