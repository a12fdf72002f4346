/* Classifiers that visit only the rows on their screens' lists, and when those are renewed. */
#ifndef PLA_SCAN_SCREENED_H
#define PLA_SCAN_SCREENED_H

#include "core/scan/filter.h"
#include "core/scan/policy.h"
#include "core/scan/screen.h"

typedef struct screened {
    screen screen; /* open if it has features */
    bool watching;
    size_t next;    /* the classifier's next place in the epoch */
    uint64_t seen;  /* its updates when the screen last saw it */
    uint64_t first; /* and when the epoch began */
    uint64_t read;  /* the rows that it has scored since the snapshot */
    unsigned failures;
    uint64_t resting; /* epochs to wait, after snapshots that gave no list */
} screened;

typedef struct screens {
    filter *filter;
    judge judge;
    estimator *estimator;
    size_t count;
    screened *of; /* each classifier */
    budget *spare;
    uint64_t epochs;
    pool memory;
} screens;

/* Returns false if memory runs out. A zeroed struct is closed. */
bool pla_screens_open(screens *s, filter *f, size_t count, packed_rows rows, const packer *room,
                      budget *spare);
void pla_screens_close(screens *s);

/* Before each epoch: starts the screens that would pay, and renews the snapshots that are due. */
void pla_screens_plan(screens *s, const choice *c);

/* Takes classifier k along its list for as long as that is valid. */
void pla_screens_advance(screens *s, size_t k);

/* Notes that classifier k has visited every row up to the place `end`. */
void pla_screens_passed(screens *s, size_t k, size_t end);

#endif
