/* The first records of a delimited file, from which its layout is told. */
#ifndef PLA_IO_FORMATS_SAMPLE_H
#define PLA_IO_FORMATS_SAMPLE_H

#include "io/formats/record.h"

/* Enough rows to outvote any titles, and few enough to split once for each delimiter. */
enum { SAMPLE_ROWS = 128 };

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

/* Samples a held source from its byte `origin`. Every cell gets its kind, in any notation. */
pla_status pla_sample_take(sample *s, source *in, size_t origin, char delimiter);

/* Gives each cell of a row its kind, as in a sample. */
void pla_sample_classify(record *row);

static inline size_t count_kind(const record *row, cell_kind kind)
{
    size_t count = 0;
    for (size_t j = 0; j < row->count; j++)
        count += row->cells[j].kind == kind;
    return count;
}

/* What a column holds, from some row of the sample down. */
typedef struct census {
    size_t words, numbers;
    size_t integers, truths; /* numbers that are written as such, or as True and False */
} census;

census pla_sample_census(const sample *s, size_t first, size_t column);

/* Whether a later row has the same text in the same column. */
bool pla_sample_recurs(const sample *s, size_t index, size_t column);

#endif
