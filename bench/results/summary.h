/* The tables that describe one result file. */
#ifndef PLA_BENCH_SUMMARY_H
#define PLA_BENCH_SUMMARY_H

#include "results/results.h"
#include "results/table.h"

table machine_table(const results *r);
table limits_table(const results *r);
table levels_table(const results *r);
table backends_table(const results *r);
table training_table(const results *r);
table ratios_table(const results *r);
table targets_table(const results *r);
table skipped_table(const results *r);

/* Every row of every file, in plain numbers. */
table samples_table(const results *files, size_t count);

/* Whether a row is one of those that show scalar against vector. */
bool shows_backends(const results *r, const row *w);

typedef enum detail {
    DETAIL_BRIEF, /* ends in the table of backends */
    DETAIL_USUAL,
    DETAIL_EVERY_ROW
} detail;

void write_summary(FILE *out, format style, const results *r, detail level);

#endif
