/* Rows that are not all in one place: a stream, or shards that several processes may share. All
 * that can be done with them is to sum something over them. */
#ifndef PLA_LARGE_ROWS_H
#define PLA_LARGE_ROWS_H

#include "core/model/model.h"

typedef struct large_rows {
    pla_options options;
    pla_model *start; /* the starting weights, and so the features and the classes */

    const pla_stream *stream; /* it counts as one shard; or NULL */
    samples *shards;          /* this process's */
    size_t count;
    pla_mixing mixing;
    const double *balance; /* NULL, or each class's factor */
    pool memory;
} large_rows;

/* Reads and checks the options, and makes the starting model. `r` starts as zeros, and is to be
 * closed whether or not this succeeds. */
pla_status pla_large_open(large_rows *r, const pla_options *options, size_t features,
                          size_t classes, pla_error *error);
void pla_large_close(large_rows *r);

/* Gives rows the weights that training uses. A stream's batches come with them. */
pla_status pla_large_weigh(const large_rows *r, samples *data, pool *memory, pla_error *error);

typedef struct batch {
    const samples *data;
    size_t shard;               /* among this process's */
    const pla_options *options; /* with its share of the threads */
    double *sums;               /* the shard's, from zeros */
} batch;

typedef pla_status batch_fn(void *context, batch b, pla_error *error);

/* Makes a pass, and sets `sums` to the shards' own, added in their order. `done` is the fraction to
 * report meanwhile. */
pla_status pla_large_sum(const large_rows *r, batch_fn *add, void *context, double done,
                         double *sums, size_t count, pla_error *error);

#endif
