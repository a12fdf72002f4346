#ifndef PLA_CORE_MODEL_H
#define PLA_CORE_MODEL_H

#include "classes.h"
#include "rule.h"

/* A model's weights in the form that one arithmetic takes. */
typedef struct estimator {
    arithmetic arithmetic;
    const void *w; /* NULL if the model is too wide or too large to be filtered */
    size_t pitch;  /* bytes from one classifier to the next */
    double scale;  /* from the model's weights to these */
} estimator;

struct pla_model {
    size_t features;
    size_t classifiers;
    class_list classes;
    double *weights;
    double *bias;
    double *w_lengths;                /* each classifier's |w| */
    estimator estimators[TYPE_COUNT]; /* by the type of the rows */
    double length;                    /* the greatest |(w, bias)| */
    pool memory;
};

static inline plane classifier_plane(const pla_model *m, size_t k)
{
    return (plane){m->weights + k * m->features, m->bias[k]};
}

/* The label that has y = +1 for classifier k. */
static inline int32_t positive_label(const pla_model *m, size_t k)
{
    return m->classes.labels[m->classifiers == 1 ? 1 : k];
}

/* A model of zeros, to be filled in and then finished; NULL if memory runs out. NULL labels mean 0,
 * 1, 2 and so on. */
pla_model *pla_model_start(size_t features, class_list classes);

/* Prepares a model for prediction. PLA_ERROR_OVERFLOW means a value that is not finite. */
pla_status pla_model_finish(pla_model *m, pla_error *error);

/* The table in use, or the error that there is none. */
pla_status pla_require_backend(const backend **b, pla_error *error);

#endif
