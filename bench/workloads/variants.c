/* Other orders and kept weights, on top of the textbook loop. */
#include "core/base/random.h"
#include "workloads/elements.h"
#include "workloads/textbook.h"

#include <string.h>

/* Weights kept beside those that the loop moves. */
typedef struct kept {
    const dataset *data;
    outcome model;
    size_t errors;
} kept;

static size_t count_errors(const dataset *d, const outcome *model)
{
    size_t errors = 0;
    for (size_t i = 0; i < d->data.x.rows; i++)
        errors += textbook_predict(model, &d->data.x, i) != d->data.labels[i];
    return errors;
}

static void copy_weights(outcome *to, const outcome *from)
{
    memcpy(to->weights, from->weights, from->classifiers * from->features * sizeof(double));
    memcpy(to->bias, from->bias, from->classifiers * sizeof(double));
}

static void keep_if_better(void *context, const outcome *now, size_t k, size_t row, double y,
                           uint64_t visits)
{
    (void)k, (void)row, (void)y, (void)visits;
    kept *pocket = context;
    const size_t errors = count_errors(pocket->data, now);
    if (errors < pocket->errors) {
        pocket->errors = errors;
        copy_weights(&pocket->model, now);
    }
}

outcome textbook_pocket(const dataset *d, uint64_t max_epochs)
{
    kept pocket = {d, .model = outcome_for(d)};
    pocket.errors = count_errors(d, &pocket.model);
    outcome result = textbook_train(d, max_epochs, &(watcher){keep_if_better, &pocket});
    copy_weights(&result, &pocket.model);
    outcome_free(&pocket.model);
    return result;
}

static void accumulate(void *context, const outcome *now, size_t k, size_t row, double y,
                       uint64_t visits)
{
    kept *sums = context;
    const pla_matrix *x = &sums->data->data.x;
    const double step = (double)visits * y;
    for (size_t j = 0; j < now->features; j++)
        sums->model.weights[k * now->features + j] +=
            step * value_at(x->type, x->values, row * x->features + j);
    sums->model.bias[k] += step;
}

static outcome train_keeping_auto(const dataset *d, uint64_t max_epochs)
{
    kept sums = {d, .model = outcome_for(d)};
    outcome last = textbook_train(d, max_epochs, &(watcher){accumulate, &sums});
    outcome *mean = &sums.model;
    for (size_t k = 0; k < last.classifiers; k++) {
        const double visits = (double)(last.epochs[k] * d->data.x.rows);
        for (size_t j = k * last.features; j < (k + 1) * last.features; j++)
            mean->weights[j] = last.weights[j] - mean->weights[j] / visits;
        mean->bias[k] = last.bias[k] - mean->bias[k] / visits;
    }
    if (count_errors(d, mean) < count_errors(d, &last))
        copy_weights(&last, mean);
    outcome_free(mean);
    return last;
}

/* The permutation that docs/training.md defines. */
static uint32_t *shuffled_rows(size_t rows)
{
    uint32_t *order = allocate(rows, sizeof *order);
    generator g = {0};
    for (uint32_t i = 1; i < rows; i++) {
        const uint32_t drawn = random_below(&g, i + 1);
        order[i] = order[drawn];
        order[drawn] = i;
    }
    return order;
}

outcome textbook_defaults(const dataset *d, uint64_t max_epochs)
{
    const pla_matrix *x = &d->data.x;
    const size_t row_bytes = x->features * type_size(x->type);
    uint32_t *order = shuffled_rows(x->rows);
    char *values = allocate(x->rows, row_bytes);
    int32_t *labels = allocate(x->rows, sizeof *labels);
    for (size_t i = 0; i < x->rows; i++) {
        memcpy(values + i * row_bytes, (const char *)x->values + order[i] * row_bytes, row_bytes);
        labels[i] = d->data.labels[order[i]];
    }
    dataset shuffled = *d;
    shuffled.data.x.values = values;
    shuffled.data.labels = labels;
    return train_keeping_auto(&shuffled, max_epochs);
}
