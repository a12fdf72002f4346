/* The charts of a report, drawn from results. */
#ifndef PLA_BENCH_PLOTS_H
#define PLA_BENCH_PLOTS_H

#include "chart/chart.h"
#include "results/results.h"
#include "results/table.h"

enum { MOST_SERIES = 16, MOST_POINTS = 64 };

/* A chart, with the storage that it points into. It starts zeroed. */
typedef struct plot {
    chart figure;
    chart_series series[MOST_SERIES];
    double x[MOST_SERIES][MOST_POINTS], y[MOST_SERIES][MOST_POINTS];
    const char *categories[MOST_POINTS];
    chart_guide guides[4];
    char names[MOST_SERIES][96], subtitle[160];
} plot;

/* A plot is left with no series if the results lack its rows. */
void plot_training(plot *p, const results *r);
void plot_backends(plot *p, const results *r);
void plot_sizes(plot *p, const results *r);
void plot_short(plot *p, const results *r);
void plot_roofline(plot *p, const results *r);

/* Each machine's best backend, for those that were not emulated. */
void plot_machine_sizes(plot *p, const results *files, size_t count);
void plot_machine_training(plot *p, const results *files, size_t count);

/* The numbers of a plot whose series share their x values or categories. */
table plot_table(const plot *p);

#endif
