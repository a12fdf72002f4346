/* The charts of a report. One machine's chart shows its contenders, and one of several machines
 * shows the best backend of each, on the work that all of them ran. */
#ifndef PLA_BENCH_PLOTS_H
#define PLA_BENCH_PLOTS_H

#include "chart/chart.h"
#include "results/scores.h"

enum { MOST_SERIES = 4 * MOST_MACHINES, MOST_POINTS = 64 };

/* A chart, with the storage that it points into. It starts zeroed. */
typedef struct plot {
    chart figure;
    chart_series series[MOST_SERIES];
    const row *rows[MOST_POINTS]; /* the first machine's, one for each point or category */
    const char *categories[MOST_POINTS];
    size_t count;
    chart_guide guides[4];
} plot;

typedef struct chart_kind {
    const char *name, *caption;
    void (*draw)(plot *p, lineup l); /* leaves no series if the results lack its rows */
} chart_kind;

/* Ends in NULLs. */
extern const chart_kind chart_kinds[];

#endif
