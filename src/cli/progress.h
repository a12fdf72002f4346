/* A progress bar on standard error, for long runs on a terminal. */
#ifndef PLA_CLI_PROGRESS_H
#define PLA_CLI_PROGRESS_H

#include <pla/pla.h>

typedef struct progress_bar {
    const char *activity;
    double started, next_drawing;
    int width; /* of what is on the screen */
} progress_bar;

/* Returns `options`, set to drive the bar if standard error is a terminal. */
pla_options start_progress(progress_bar *bar, const char *activity, pla_options options);

/* A pla_progress_fn. */
bool show_progress(void *context, double fraction);

/* Erases the bar. */
void end_progress(const progress_bar *bar);

#endif
