/* One training job: who does it, and how each result is checked. */
#ifndef PLA_BENCH_TRAINING_RUN_H
#define PLA_BENCH_TRAINING_RUN_H

#include "measure/session.h"
#include "workloads/dataset.h"

typedef enum contest {
    AGAINST_LOOPS,  /* cyclic order and the last weights, against the textbook and BLAS loops */
    AGAINST_GEMV,   /* the pocket, against the BLAS loop that counts errors with ?gemv */
    AGAINST_CYCLIC, /* the default settings, against pla with cyclic order and the last weights */
    AGAINST_ONE     /* two threads, against pla on one */
} contest;

void enter_trainers(const session *s, trial *t, contest kind, bool sparse, size_t classes,
                    bool every_backend);

/* Measures a trial that the session has selected. */
void measure_trainers(session *s, trial *t, contest kind, const dataset *d, uint64_t max_epochs);

#endif
