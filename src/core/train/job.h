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
    unsigned inner_threads; /* for each classifier's own use */
} job;

/* Trains every classifier until it stops, and leaves the pocket's weights in it if those are to be
 * kept. A failure is left in the monitor. */
void pla_job_run(job *j);

/* The error for a monitor's failure on the rows of `x`. */
pla_status pla_explain_failure(const monitor *m, const matrix *x, pla_error *error);

#endif
