/* Pages and pictures that need nothing but a viewer. */
#ifndef PLA_BENCH_REPORT_H
#define PLA_BENCH_REPORT_H

#include "results/results.h"

#include <stdio.h>

void write_page(FILE *out, const results *files, size_t count);

/* Writes an SVG file. An unknown name, or results that lack the chart's rows, end the process. */
void write_chart(FILE *out, const results *files, size_t count, const char *name);

#endif
