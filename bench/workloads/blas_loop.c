#include "workloads/blas_loop.h"

#include "workloads/elements.h"

#include <stdlib.h>
#include <string.h>

/* Scores of this many rows stay in the cache until they are read. */
enum { BLOCK_ROWS = 2048 };

typedef struct trainer {
    const blas *library;
    const dataset *data;
    const uint64_t *epochs;
    size_t positive; /* the class of the first classifier */
    size_t stride;   /* bytes from one classifier's weights to the next */
    char *weights;
    double *bias;
    void *pocket, *scores; /* NULL without a pocket */
    uint32_t fewest_errors;
} trainer;

static pla_matrix block_at(const pla_matrix *x, size_t first)
{
    pla_matrix block = *x;
    block.values = (const char *)x->values + first * x->features * type_size(x->type);
    block.rows = x->rows - first < BLOCK_ROWS ? x->rows - first : BLOCK_ROWS;
    return block;
}

/* In the scores' own precision, so that the loops around it vectorize at full width. */
SPECIALIZED int32_t is_positive(pla_type type, const void *scores, size_t i, double bias)
{
    if (type == PLA_F32)
        return ((const float *)scores)[i] > (float)-bias;
    return ((const double *)scores)[i] > -bias;
}

SPECIALIZED void keep_if_better(pla_type type, trainer *t)
{
    const pla_matrix *x = &t->data->for_blas;
    uint32_t errors = 0;
    for (size_t first = 0; first < x->rows; first += BLOCK_ROWS) {
        const pla_matrix block = block_at(x, first);
        const int32_t *labels = t->data->data.labels + first;
        blas_dot_rows(t->library, &block, 1, t->weights, t->scores);
        for (size_t i = 0; i < block.rows; i++)
            errors += is_positive(type, t->scores, i, t->bias[0]) != labels[i];
    }
    if (errors < t->fewest_errors) {
        t->fewest_errors = errors;
        memcpy(t->pocket, t->weights, x->features * type_size(type));
    }
}

SPECIALIZED uint64_t run_epoch(pla_type type, size_t classifiers, trainer *t, uint64_t epoch)
{
    const blas calls = *t->library;
    const pla_matrix x = t->data->for_blas;
    const int32_t *labels = t->data->data.labels;
    const int n = (int)x.features;
    const size_t row_bytes = x.features * type_size(type);
    const trainer now = *t;
    uint64_t updates = 0;
    for (size_t i = 0; i < x.rows; i++) {
        const void *row = (const char *)x.values + i * row_bytes;
        for (size_t k = 0; k < classifiers; k++) {
            if (classifiers > 1 && now.epochs[k] < epoch)
                continue;
            void *w = now.weights + k * now.stride;
            const double dot =
                type == PLA_F32 ? calls.sdot(n, row, 1, w, 1) : calls.ddot(n, row, 1, w, 1);
            const double y = sign_for(now.positive + k, labels[i]);
            if (y * (dot + now.bias[k]) > 0)
                continue;
            if (type == PLA_F32)
                calls.saxpy(n, (float)y, row, 1, w, 1);
            else
                calls.daxpy(n, y, row, 1, w, 1);
            now.bias[k] += y;
            updates++;
            if (now.pocket)
                keep_if_better(type, t);
        }
    }
    return updates;
}

SPECIALIZED uint64_t run_typed_epoch(pla_type type, size_t classifiers, trainer *t, uint64_t epoch)
{
    return classifiers == 1 ? run_epoch(type, 1, t, epoch) : run_epoch(type, classifiers, t, epoch);
}

/* BLAS is fastest on vectors that start a cache line. */
static size_t whole_lines(size_t bytes)
{
    enum { LINE = 64 };
    return (bytes + LINE - 1) / LINE * LINE;
}

static char *aligned_zeros(size_t bytes)
{
    return memset(allocated(aligned_alloc(whole_lines(1), whole_lines(bytes))), 0, bytes);
}

/* Trains the classifiers of `course`, the first of which is for the class `positive`. */
static uint64_t train(const blas *library, const dataset *d, size_t positive, const outcome *course,
                      bool pocket)
{
    const pla_type type = d->for_blas.type;
    const size_t stride = whole_lines(course->features * type_size(type));
    trainer t = {library,
                 d,
                 course->epochs,
                 positive,
                 stride,
                 aligned_zeros(course->classifiers * stride),
                 zeroed(course->classifiers, sizeof(double)),
                 pocket ? aligned_zeros(stride) : NULL,
                 pocket ? zeroed(BLOCK_ROWS, type_size(type)) : NULL,
                 UINT32_MAX};
    uint64_t first_epoch_updates = 0;
    for (uint64_t epoch = 1; epoch <= course->most_epochs; epoch++) {
        const uint64_t updates = type == PLA_F32
                                     ? run_typed_epoch(PLA_F32, course->classifiers, &t, epoch)
                                     : run_typed_epoch(PLA_F64, course->classifiers, &t, epoch);
        if (epoch == 1)
            first_epoch_updates = updates;
    }
    free(t.weights);
    free(t.bias);
    free(t.pocket);
    free(t.scores);
    return first_epoch_updates;
}

uint64_t blas_train(const blas *library, const dataset *d, const outcome *course, bool pocket)
{
    return train(library, d, first_positive(d->classes), course, pocket);
}

uint64_t blas_train_by_class(const blas *library, const dataset *d, const outcome *course)
{
    uint64_t first_epoch_updates = 0;
    for (size_t k = 0; k < course->classifiers; k++) {
        const outcome one = {1, course->features, .most_epochs = course->epochs[k]};
        first_epoch_updates += train(library, d, first_positive(d->classes) + k, &one, false);
    }
    return first_epoch_updates;
}

SPECIALIZED void decide(pla_type type, const outcome *model, size_t rows, const void *scores,
                        int32_t *restrict labels)
{
    const size_t classifiers = model->classifiers;
    if (classifiers == 1) {
        for (size_t i = 0; i < rows; i++)
            labels[i] = is_positive(type, scores, i, model->bias[0]);
        return;
    }
    for (size_t i = 0; i < rows; i++) {
        double highest = value_at(type, scores, i * classifiers) + model->bias[0];
        int32_t best = 0;
        for (size_t k = 1; k < classifiers; k++) {
            const double score = value_at(type, scores, i * classifiers + k) + model->bias[k];
            best += (score > highest) * ((int32_t)k - best); /* a branch would be mispredicted */
            highest = score > highest ? score : highest;
        }
        labels[i] = best;
    }
}

void blas_predict(const blas *library, const pla_matrix *x, const outcome *model, int32_t *labels)
{
    void *weights = aligned_zeros(model->classifiers * model->features * type_size(x->type));
    void *scores = allocated(malloc(BLOCK_ROWS * model->classifiers * type_size(x->type)));
    for (size_t j = 0; j < model->classifiers * model->features; j++)
        set_element(x->type, weights, j, model->weights[j]);
    for (size_t first = 0; first < x->rows; first += BLOCK_ROWS) {
        const pla_matrix block = block_at(x, first);
        blas_dot_rows(library, &block, model->classifiers, weights, scores);
        if (x->type == PLA_F32)
            decide(PLA_F32, model, block.rows, scores, labels + first);
        else
            decide(PLA_F64, model, block.rows, scores, labels + first);
    }
    free(weights);
    free(scores);
}
