/* The full tables of one result file. */
#ifndef PLA_BENCH_SUMMARY_H
#define PLA_BENCH_SUMMARY_H

#include "results/results.h"
#include "results/table.h"

/* The facts, and the kernels against their limits. */
void write_background(FILE *out, format style, const results *r);

/* Each row, and each group, against scalar code and the peers. */
void write_rows(FILE *out, format style, const results *r);

/* Every row of every file, in plain numbers. */
table samples_table(const results *files, size_t count);

#endif
