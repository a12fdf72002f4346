/* The rows of two result files, matched by name. */
#ifndef PLA_BENCH_PAIRING_H
#define PLA_BENCH_PAIRING_H

#include "results/results.h"

typedef struct match {
    const row *a, *b;
    const char *checksums;  /* "equal", "DIFFERS", or NULL unless both have one */
    bool slower, regressed; /* the gate finds it past the threshold, and beyond noise too */
} match;

typedef struct pairing {
    const results *a, *b;
    bool timed;     /* neither file was made under an emulator */
    match *matches; /* by group, and then by contender */
    size_t count;
    const row **unmatched[2]; /* of A, and of B: skipped, or measured by that side only */
    size_t unmatched_count[2];
    size_t equal_checksums, differing_checksums;
    size_t wrong; /* rows of B that failed their check */
} pairing;

pairing pairing_of(const results *a, const results *b);

/* The end of the matches that have the group and the contenders of `first`. */
const match *series_end(const pairing *p, const match *first);

#endif
