/* A result file: Google Benchmark's JSON, with one more member, "pla". */
#ifndef PLA_BENCH_RESULTS_H
#define PLA_BENCH_RESULTS_H

#include <jansson.h>

#include <stdbool.h>

/* A new member needs no new number. Every earlier format must still be read. */
enum { RESULTS_FORMAT = 1 };

/* Why a row that failed its check has no samples. */
#define WRONG_RESULT "WRONG RESULT"

/* A number that is not known is NaN, and text that is not known is NULL. */
typedef struct row {
    const char *name;                /* GROUP/POINT/CONTENDER */
    char *trial, *group, *point;     /* `trial` is GROUP/POINT */
    const char *contender, *backend; /* `backend` is known for every row that is not a peer's */
    bool peer;
    const char *skipped; /* why it has no samples */
    const char *checksum, *bandwidth, *peak;
    double items, flops, bytes, cycles; /* per iteration */
    double target, group_target;
    double *samples; /* seconds per iteration, ascending */
    size_t sample_count;
    double seconds, spread;        /* the median, and the interquartile range as a share of it */
    const struct row *first, *end; /* the rows of its trial */
} row;

typedef struct results {
    json_t *document, *facts, *index;
    const char *cpu, *backend; /* the backend that the machine would use */
    bool emulated;
    double caches[3];
    row *rows, *end;
} results;

/* Both end the process on a damaged or foreign file. The first takes over the document. */
results results_from(json_t *document, const char *origin);
results results_read(const char *path);
void results_free(results *r);

/* The row TRIAL/CONTENDER, measured or not, or NULL. Either name may be NULL. */
const row *results_find(const results *r, const char *trial, const char *contender);

/* Wall time per iteration in one of Google Benchmark's entries, or NaN. */
double entry_seconds(const json_t *entry);

#endif
