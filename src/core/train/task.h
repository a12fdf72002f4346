/* A caller's training data, checked. Sparse rows that are far wider than their entries get narrow
 * stand-ins here, so that nothing after this needs to care about their width. */
#ifndef PLA_TRAIN_TASK_H
#define PLA_TRAIN_TASK_H

#include "core/data/split.h"
#include "core/data/support.h"
#include "core/model/model.h"

typedef struct task {
    matrix given;
    class_list classes; /* those of the model */

    /* These may be narrowed. */
    samples data;
    const pla_model *init;

    support support; /* has features if they are */
    pla_model *narrow_init;
    pool memory;
} task;

/* Checks all but the rows' values. The model is NULL, or the one that is to be trained on. */
pla_status pla_check_samples(const pla_data *data, const pla_model *m, samples *checked,
                             pla_error *error);

/* Gives the rows the weights that training uses, with the options' balancing and class weights. */
pla_status pla_weigh_samples(samples *data, class_list classes, const pla_options *o, pool *memory,
                             pla_error *error);

/* Their product bounds what one update adds to a weight or the bias. */
double pla_greatest_step(const samples *data, double eta);
double pla_greatest_input(const matrix *x);

/* A task must be closed even if this fails. */
pla_status pla_task_open(task *t, const pla_data *data, const pla_model *init, pla_error *error);
void pla_task_close(task *t);

/* A task for some of the rows of `whole`, which has passed pla_matrix_check_finite. It borrows all
 * that it has, and is not closed. */
task pla_task_part(const task *whole, const samples *rows);

/* A part's row numbers mean nothing to the caller, so this takes them out of an error. */
pla_status pla_part_status(pla_status status, pla_error *error);

/* The caller's number for a feature of `data`. */
static inline size_t given_feature(const task *t, size_t feature)
{
    return t->support.features ? t->support.features[feature] : feature;
}

/* Replaces a model for `data` by the one for the caller's rows. On failure there is none. */
pla_status pla_task_widen(const task *t, pla_model **model, pla_error *error);

#endif
