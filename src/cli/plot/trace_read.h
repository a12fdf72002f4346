/* Reading a trace back, as a curve for each classifier. */
#ifndef PLA_CLI_PLOT_TRACE_READ_H
#define PLA_CLI_PLOT_TRACE_READ_H

#include "cli/train/trace.h"

/* One classifier's lines. An empty cell is NaN. */
typedef struct trace_curve {
    char *name;
    size_t count, capacity;
    double *columns[TRACE_COLUMNS];
} trace_curve;

enum { MOST_CURVES = 64 };

typedef struct trace_table {
    trace_curve curves[MOST_CURVES];
    size_t count;
    bool has_pocket; /* if not, that column is not filled */
} trace_table;

/* `trace` starts as zeros, and is to be released whether or not this succeeds. */
pla_status read_trace(const char *path, trace_table *trace, pla_error *error);

void release_trace(trace_table *trace);

#endif
