/* A result file: Google Benchmark's JSON, with one more member, "pla". */
#ifndef PLA_BENCH_RESULTS_H
#define PLA_BENCH_RESULTS_H

#include "support.h"

#include <jansson.h>

/* A new member needs no new number. Every earlier format must still be read. */
enum { RESULTS_FORMAT = 1 };

/* Why a row that failed its check has no samples. */
#define WRONG_RESULT "WRONG RESULT"

/* The contender that is pla's best backend on every CPU at once, each with a copy of the work. */
#define ALL_CORES "all-cores"

/* Where a working set lies: in one of the caches, or beyond them. */
enum { CACHE_LEVELS = 3, LEVELS };
extern const char *const level_names[LEVELS];

/* Each has a letter and a colour of its own. */
enum { MOST_MACHINES = 16 };

/* A number that is not known is NaN, and text that is not known is NULL. */
typedef struct row {
    const char *name;                /* GROUP/POINT/CONTENDER */
    char *trial, *group, *point;     /* `trial` is GROUP/POINT */
    const char *contender, *backend; /* `backend` is known for every row that is not a peer's */
    bool peer, excluded;             /* by a filter */
    double bits;                     /* the width of its vectors */
    const char *skipped;             /* why it has no samples */
    const char *checksum, *bandwidth, *peak;
    double items, flops, bytes, cycles; /* per iteration */
    double waited;   /* the logarithm of wall time over CPU time, in its fastest run */
    double *samples; /* seconds per iteration, ascending */
    size_t sample_count;
    double seconds, spread;        /* the median, and the interquartile range as a share of it */
    const struct row *first, *end; /* the rows of its trial */
} row;

typedef struct results {
    json_t *document, *facts, *index;
    const char *name, *backend; /* the backend that the machine would use */
    const char *warning;        /* why its times are not to be trusted, or NULL */
    char letter;
    bool emulated;
    double caches[CACHE_LEVELS];
    row *rows, *end;
    const char *narrower_blas[2]; /* the facts of those with narrower vectors than `backend` */
} results;

/* Ends the process on a damaged or foreign document, and otherwise keeps it. */
results results_from(json_t *document, const char *origin);

/* The row TRIAL/CONTENDER, measured or not, or NULL. Either name may be NULL. */
const row *results_find(const results *r, const char *trial, const char *contender);

/* One of the facts, or empty text. */
const char *fact_of(const results *r, const char *key);
void add_fact(json_t *facts, const char *key, const char *text);

/* Wall time per iteration in one of Google Benchmark's entries, or NaN. */
double entry_seconds(const json_t *entry);

#endif
