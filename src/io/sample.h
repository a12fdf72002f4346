/* The first records of a delimited file, and what they show of its delimiter and its numbers. */
#ifndef PLA_IO_SAMPLE_H
#define PLA_IO_SAMPLE_H

#include "io/number.h"
#include "io/record.h"

enum { SAMPLE_ROWS = 128, SAMPLE_BYTES = 1 << 16 };

/* Valid while the source is held and not read further. */
typedef struct sample {
    char delimiter;
    record rows[SAMPLE_ROWS];
    record comments[SAMPLE_ROWS]; /* the comment just above each row, or no cells */
    size_t count;
    size_t width;  /* the usual number of cells */
    size_t filled; /* that, without columns at the end that are always empty */
    buffer cells;
} sample;

/* Samples a held source with whichever of the delimiters `candidates` splits it best. */
pla_status pla_sample_take(sample *s, source *in, const char *candidates);

/* What the rows from `first` on show. `expected` is the mark to assume if they leave it open. */
notation pla_sample_notation(const sample *s, size_t first, char expected);

#endif
