/* One pass over some rows, by classifiers whose epochs are counted elsewhere. */
#ifndef PLA_TRAIN_PASS_H
#define PLA_TRAIN_PASS_H

#include "core/train/trainer.h"

typedef struct single_pass {
    const pla_options *options;
    size_t count;
    classifier *classifiers;
    history *histories;
    source *source;
    const uint32_t *order; /* NULL for the source's own */
    double passes;         /* the most that the source will see, with this one */
    experience *known;     /* from earlier passes, and then from this one too */
} single_pass;

pla_status pla_make_pass(const single_pass *p, pla_error *error);

#endif
