/* Reading a caller's pla_options. */
#ifndef PLA_BASE_OPTIONS_H
#define PLA_BASE_OPTIONS_H

#include <pla/pla.h>

/* Copies the caller's options, which may be NULL, or from an earlier release. */
pla_status pla_options_read(const pla_options *given, pla_options *options, pla_error *error);

/* Checks those that training uses. */
pla_status pla_options_check(const pla_options *options, pla_error *error);

/* Whether the convergence theorem speaks of training with these options and row weights. */
static inline bool is_plain_rule(const pla_options *o, const double *weights)
{
    return !weights && !o->balanced && !o->standardize && !o->batch && !o->init && o->margin == 0;
}

#endif
