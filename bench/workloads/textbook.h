/* The perceptron as a plain scalar loop: the first peer, and the judge of pla's results. */
#ifndef PLA_BENCH_TEXTBOOK_H
#define PLA_BENCH_TEXTBOOK_H

#include "workloads/dataset.h"

typedef struct outcome {
    size_t classifiers, features;
    double *weights, *bias;
    uint64_t *epochs; /* per classifier */
    uint64_t most_epochs, updates, first_epoch_updates;
} outcome;

/* Zero weights. */
outcome outcome_for(const dataset *d);
void outcome_free(outcome *o);

/* Told after each update, with the number of visits before this one. */
typedef struct watcher {
    void (*updated)(void *context, const outcome *now, size_t classifier, size_t row, double y,
                    uint64_t visits);
    void *context;
} watcher;

/* Cyclic order, a learning rate of 1 and the last weights. `watch` may be NULL. */
outcome textbook_train(const dataset *d, uint64_t max_epochs, const watcher *watch);

/* The same model, with each class trained to its end before the next. */
outcome textbook_train_by_class(const dataset *d, uint64_t max_epochs);

int32_t textbook_predict(const outcome *model, const pla_matrix *x, size_t row);

/* The two variants take packed dense rows. */

/* Cyclic order and the pocket, for two classes. */
outcome textbook_pocket(const dataset *d, uint64_t max_epochs);

/* pla's defaults: one shuffle from seed 0, and the better of the last and the average weights. */
outcome textbook_defaults(const dataset *d, uint64_t max_epochs);

#endif
