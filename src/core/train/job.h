/* Sharing the classifiers of one training call among threads, each with a trainer of its own. */
#ifndef PLA_TRAIN_JOB_H
#define PLA_TRAIN_JOB_H

#include "core/train/schedule.h"

typedef struct job {
    const pla_options *options;
    hooks hooks;
    scaling scaling;
    source source;
    monitor monitor;
    size_t count;
    classifier *classifiers;
    history *histories;
    const early_stopping *early; /* may be NULL */
    const uint32_t *copied;      /* NULL, or the task's row for each of the source's */
    const uint32_t *row_numbers; /* NULL, or the caller's for each of the task's */
    unsigned inner_threads;      /* for each classifier's own use */
} job;

static inline size_t task_row(const job *j, size_t i)
{
    return j->copied ? j->copied[i] : i;
}

static inline size_t caller_row(const job *j, size_t i)
{
    return j->row_numbers ? j->row_numbers[task_row(j, i)] : task_row(j, i);
}

/* How many of the options' threads pay, for `count` classifiers or whole runs on the rows of x. */
unsigned pla_runs_together(const pla_options *o, size_t count, const matrix *x);

/* Trains every classifier until it stops, and leaves the pocket's weights in it if those are to be
 * kept. A failure is left in the monitor. */
void pla_job_run(job *j);

/* The error for a monitor's failure on the rows of `x`. */
pla_status pla_explain_failure(const monitor *m, const matrix *x, pla_error *error);

#endif
