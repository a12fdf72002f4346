/* A model: its weights, and what is derived from them when it is first needed. */
#ifndef PLA_MODEL_MODEL_H
#define PLA_MODEL_MODEL_H

#include "core/data/classes.h"
#include "core/data/scaling.h"

/* The weights that are marked together: a page of memory, which they take anyway. */
enum { PAGE_WEIGHTS = 512 };

/* The weights as lanes, for sparse rows. */
typedef struct model_lanes {
    struct lane_groups *groups;
    pool memory;
} model_lanes;

/* Threads that share a model may fill these in. */
typedef struct derived {
    _Atomic(model_lanes *) lanes;
    _Atomic size_t sparse_entries; /* that were scored without them */
    _Atomic double lengths[];      /* each classifier's |w|; negative until it is known */
} derived;

struct pla_model {
    size_t features;
    size_t classifiers;
    class_list classes;
    double *weights;
    double *bias;

    /* A wide model is mostly pages that were never written. Work on it follows these marks. */
    size_t pages; /* for each classifier */
    unsigned char *written;

    double magnitude;      /* at least that of every weight and bias */
    bool no_negative_zero; /* it is known that none is -0 */
    pla_report *reports;   /* of each classifier; `kept` is PLA_KEEP_AUTO until there are any */
    uint32_t *last_rows;   /* of each one's last update, from 1; 0 for none */
    derived *derived;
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

/* Refuses a shape that no model can have. */
pla_status pla_check_shape(size_t features, class_list classes, pla_model **model,
                           pla_error *error);

/* A model of zeros, to be filled in and then finished. NULL labels mean 0, 1, 2 and so on. Unless
 * `few_written` is set, all of it counts as written. */
pla_status pla_model_start(size_t features, class_list classes, bool few_written, pla_model **model,
                           pla_error *error);

/* PLA_ERROR_OVERFLOW means a value that is not finite. */
pla_status pla_model_finish(pla_model *m, pla_error *error);

/* From trained weights for scaled rows to weights for raw ones. */
void pla_model_fold(pla_model *m, scaling s);

/* A copy to train on, in which each -0 is +0. */
pla_status pla_model_copy(const pla_model *from, pla_model **model, pla_error *error);

static inline void model_set_weight(pla_model *m, size_t k, size_t feature, double value)
{
    m->weights[k * m->features + feature] = value;
    m->written[k * m->pages + feature / PAGE_WEIGHTS] = 1;
}

/* Sets one classifier's marks for the features of a sparse row. */
void pla_mark_pages(unsigned char *marks, form f, row x);

/* Notes that classifier k may have changed at the features of a row, and forgets what followed. */
void pla_model_touch(pla_model *m, size_t k, form f, row x);

/* The features from `first` to `end` - 1. */
typedef struct stretch {
    size_t first;
    size_t end;
} stretch;

/* The next written pages of classifier k from feature `from`. Past the last it is empty. */
stretch pla_model_written(const pla_model *m, size_t k, size_t from);

#define FOR_WRITTEN(s, m, k)                                                                       \
    for (stretch s = pla_model_written(m, k, 0); (s).first < (s).end;                              \
         (s) = pla_model_written(m, k, (s).end))

/* |w| without the bias, with the bits of pla_norm. */
double pla_model_length(const pla_model *m, size_t k);

/* The classifiers' reports as one. */
pla_report pla_model_total(const pla_model *m);

#endif
