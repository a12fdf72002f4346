/* Pages and pictures that need nothing but a viewer. */
#ifndef PLA_BENCH_REPORT_H
#define PLA_BENCH_REPORT_H

#include "results/results.h"

#include <stdio.h>

/* Each has a column and a colour of its own. */
enum { MOST_MACHINES = 16 };

void write_page(FILE *out, const results *files, size_t count);

bool chart_exists(const char *name);

/* Writes a chart that exists as an SVG file. Returns false if the results lack its rows. */
bool write_chart(FILE *out, const results *r, const char *name);

#endif
