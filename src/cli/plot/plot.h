/* The kinds of picture that `pla plot` draws. Each reads s->operands[1] onwards. */
#ifndef PLA_CLI_PLOT_PLOT_H
#define PLA_CLI_PLOT_PLOT_H

#include "chart/chart.h"
#include "cli/command.h"

typedef pla_status plot_fn(const settings *s, FILE *out, pla_error *error);

plot_fn plot_boundary, plot_updates, plot_margins, plot_learning, plot_cosine;

static inline const char *title_or(const settings *s, const char *usual)
{
    return s->title ? s->title : usual;
}

#endif
