/* The trainer: classifiers in training, which can be stopped and resumed at any row. It counts
 * their visits and epochs, keeps their limits and their averages, and shows their updates to an
 * observer. Every way of training is a loop over it. */
#ifndef PLA_TRAIN_TRAINER_H
#define PLA_TRAIN_TRAINER_H

#include "core/model/model.h"
#include "core/scan/scanner.h"

/* What a classifier's weights do not tell. */
typedef struct history {
    plane sums;           /* `a` in the average; `w` is NULL if that is not wanted */
    unsigned char *marks; /* NULL, or the model's marks, for the pages that updates write */
    uint64_t visits;      /* before the rows that are being visited, or up to where it stopped */
    uint64_t epochs;      /* that have ended */
    uint64_t visits_before_epoch;
    uint64_t updates_before_epoch;
    uint64_t reported_updates; /* of joint classes, those on its own rows */
    uint32_t last_row;         /* of an update, from 1 */
    bool stopped;
    pla_stop stop;

    /* Progress. Joint classes keep theirs in the first history. */
    uint64_t fewest_errors;
    uint64_t idle_epochs;
    uint64_t idle_updates;
} history;

/* A classifier after an update, or at the end of an epoch. */
typedef struct sighting {
    uint64_t epoch;
    uint64_t updates;
    plane plane;
    bool ends_epoch;
    form form;
    row row;             /* of the update */
    size_t row_number;   /* of the latest, or SIZE_MAX */
    const plane *pocket; /* NULL, or its best weights so far */
} sighting;

typedef void observe_fn(void *context, const sighting *seen);

/* The errors of `count` classifiers that stop together, on rows that they are not trained on. */
typedef uint64_t errors_fn(void *context, const classifier *c, const history *h, size_t count);

typedef struct early_stopping {
    errors_fn *errors;
    void *context;
    size_t rows;
} early_stopping;

/* All that lasts is in the two arrays, so threads may each open a trainer on a part of them. */
typedef struct trainer {
    const pla_options *options;
    size_t count;
    classifier *classifiers;
    history *histories;
    updater updater;
    const uint32_t *order;       /* NULL, or the row at each place of the visits under way */
    const early_stopping *early; /* NULL if progress is judged on the updates */

    /* For one classifier alone. */
    observe_fn *observe;
    void *context;
    plane replayed; /* the weights, an update at a time */
    uint64_t shown;

    double share;    /* of the call's work that is this trainer's */
    double work;     /* since its last report of progress */
    double reported; /* of its own */
} trainer;

/* Starts classifier k at the weights that `m` holds, and trains them there. `sums` is NULL, or a
 * model of zeros that serves the average. Only a penalty needs memory, and a lack of it shows in
 * the pool. */
void pla_trainer_start(const pla_options *o, pla_model *m, pla_model *sums, size_t k,
                       bool from_zero, classifier *c, history *h, pool *memory);

/* Joint classes need one trainer for all of them. */
void pla_trainer_open(trainer *t, const pla_options *o, classifier *classifiers, history *histories,
                      size_t count, monitor *progress, double share);

/* `room` holds a copy of the classifier's weights. */
void pla_trainer_observe(trainer *t, observe_fn *observe, void *context, double *room);

bool pla_trainer_is_running(const trainer *t);

/* Visits each of the scanner's rows once. `passes` is the most times that this will be done. */
void pla_trainer_visit(trainer *t, scanner *s, double passes);

/* Stops joint classes if the visits up to `place` took the last update allowed. */
void pla_trainer_reach(trainer *t, size_t place);

/* For visits that are made through the updater itself: counts them, once they are flushed. */
void pla_trainer_count_visits(trainer *t, size_t visits);

/* Ends an epoch, and stops the classifiers that are done. */
void pla_trainer_finish_epoch(trainer *t);

/* Stops a classifier that has no mistake left, between two epochs. */
void pla_trainer_separate(trainer *t, size_t k);

/* Notes that many multiply-adds of work, and the fraction of the epochs done, for the callback. */
void pla_trainer_tick(trainer *t, double work, double done);

/* Writes the weights from `first` to `end` - 1: the average's for PLA_KEEP_AVERAGE, and otherwise
 * the last. They may overwrite the sums, or in turn the classifier's own. */
void pla_trainer_weights(const classifier *c, const history *h, pla_keep keep, size_t first,
                         size_t end, double *out);

double pla_trainer_bias(const classifier *c, const history *h, pla_keep keep);

/* Gives classifier k of `m` that bias, and its report. */
void pla_trainer_record(const classifier *c, const history *h, pla_keep keep, pla_model *m,
                        size_t k);

#endif
