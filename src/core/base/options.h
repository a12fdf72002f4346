/* Reading a caller's pla_options. */
#ifndef PLA_BASE_OPTIONS_H
#define PLA_BASE_OPTIONS_H

#include <pla/pla.h>

/* Copies the caller's options, which may be NULL, or from an earlier release. */
pla_status pla_options_read(const pla_options *given, pla_options *options, pla_error *error);

/* Checks those that training uses. */
pla_status pla_options_check(const pla_options *options, pla_error *error);

/* Whether updates are made as the rows are visited, and not after a search for mistakes. */
static inline bool scans(const pla_options *o)
{
    return !o->batch && o->order != PLA_ORDER_RANDOM;
}

/* Two classes have one classifier either way. */
static inline bool is_joint(const pla_options *o, size_t classifiers)
{
    return o->multiclass == PLA_MULTICLASS_JOINT && classifiers > 1;
}

/* The share of the penalty that is L1. */
static inline double l1_share(const pla_options *o)
{
    return o->penalty == PLA_PENALTY_ELASTICNET ? o->l1_ratio : o->penalty == PLA_PENALTY_L1;
}

/* `auto` keeps none under an L1 penalty, whose zeros it would lose. */
static inline bool wants_average(const pla_options *o)
{
    return o->keep == PLA_KEEP_AVERAGE || (o->keep == PLA_KEEP_AUTO && l1_share(o) == 0);
}

/* Whether the convergence theorem speaks of training with these options and row weights. */
static inline bool is_plain_rule(const pla_options *o, const double *weights, size_t classifiers)
{
    return !weights && !o->balanced && !o->class_weights && !o->standardize && !o->batch &&
           !o->init && o->margin == 0 && !o->penalty && o->early_stopping == 0 &&
           !is_joint(o, classifiers);
}

#endif
