/* The public trainer, which its caller feeds. These expect the default floating-point mode. */
#ifndef PLA_TRAIN_FED_H
#define PLA_TRAIN_FED_H

#include "core/train/trainer.h"

struct pla_trainer {
    pla_options options;
    pla_model *last; /* holds the weights, and the marks for both models; not the biases */
    pla_model *sums; /* NULL if there is no average */
    classifier *classifiers;
    history *histories;
    uint64_t updates; /* of them all */
    pla_status failure;
    pool memory;
};

/* As pla_trainer_create, for options that have been checked. */
pla_status pla_fed_open(const pla_model *from, const pla_options *o, pla_trainer **stream,
                        pla_error *error);

/* As pla_trainer_feed, for rows that have been checked and weighed. */
pla_status pla_fed_visit(pla_trainer *s, sequence rows, const pla_options *o, experience *known,
                         pla_error *error);

#endif
