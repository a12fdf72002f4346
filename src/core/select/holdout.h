/* Trying settings on held-out rows. */
#ifndef PLA_SELECT_HOLDOUT_H
#define PLA_SELECT_HOLDOUT_H

#include "core/train/train.h"

/* What tuning may vary, and how it did. */
typedef struct setting {
    bool standardize;
    pla_multiclass multiclass;
    pla_keep keep;
    double margin;
    uint64_t max_epochs;

    double weighted_error; /* summed over the parts, with rows weighted as in training */
    pla_holdout result;
} setting;

static inline setting setting_of(const pla_options *o)
{
    return (setting){o->standardize, o->multiclass, o->keep, o->margin,
                     .max_epochs = o->max_epochs};
}

static inline void apply_setting(const setting *s, pla_options *o)
{
    o->standardize = s->standardize;
    o->multiclass = s->multiclass;
    o->keep = s->keep;
    o->margin = s->margin;
    o->max_epochs = s->max_epochs;
}

/* Changes the `tuned` options, from a training part alone. */
typedef pla_status choose_fn(const task *part, const pla_split *split, pla_options *o,
                             pla_holdout *result, pla_error *error);

/* Gives each of `count` settings its results. `choose` may be NULL. The rows' values must be known
 * to be finite. */
pla_status pla_try_settings(const task *t, const pla_options *o, const pla_split *split,
                            choose_fn *choose, setting *settings, size_t count, pla_error *error);

#endif
