/* What the classifiers of one training call share, across threads. */
#ifndef PLA_CORE_JOB_H
#define PLA_CORE_JOB_H

#include "sequence.h"
#include "sieve.h"

#include <pthread.h>
#include <stdatomic.h>

/* The visits that each stage decided. */
typedef struct stage_counts {
    uint64_t screened;
    uint64_t sifted;
    uint64_t in_integers;
    uint64_t in_floats;
    uint64_t in_copy; /* those in floats that read the float copy */
    uint64_t exact;
} stage_counts;

static inline uint64_t scored(const stage_counts *c)
{
    return c->sifted + c->in_integers + c->in_floats + c->exact;
}

/* A classifier, for raw rows, after an update or at the end of an epoch. */
typedef struct sighting {
    size_t classifier;
    uint64_t epoch;
    uint64_t updates;
    bool ends_epoch;
    plane plane;
} sighting;

/* What the library's own callers and tests may ask of a training call. */
typedef struct hooks {
    bool (*observe)(void *context, const sighting *seen); /* false cancels */
    void *context;
    bool eager;           /* use each stage wherever it is valid, whether or not it pays */
    stage_counts *counts; /* added to */
} hooks;

typedef struct job {
    pla_options options;
    hooks hooks;
    scaling scaling;
    feed feed;
    size_t classifiers;
    unsigned inner_threads; /* for each classifier's own use */

    _Atomic pla_status status; /* the first failure, which stops every run */
    size_t bad_row;            /* for PLA_ERROR_OVERFLOW */

    pthread_mutex_t lock; /* guards the rest, feed.spare_bytes and hooks.counts */
    double progress;
    bool byte_copy_tried;
    byte_copy byte_copy;
    bool float_copy_tried;
    span float_copy;
    pool copies;
} job;

void pla_job_fail(job *j, pla_status status, size_t row);

/* Adds to the fraction of one classifier's work that is done, and tells the caller. */
void pla_job_progress(job *j, double gained);

/* Copies of `all` in the order of its visits, made on first use, or NULL if there is no room. */
const byte_copy *pla_job_byte_copy(job *j, const span *all);
const span *pla_job_float_copy(job *j, const span *all);

void pla_job_count(job *j, const stage_counts *counts);

#endif
