#include "workloads/textbook.h"

#include "workloads/elements.h"

#include <stdlib.h>

outcome outcome_for(const dataset *d)
{
    const size_t classifiers = classifiers_for(d->classes);
    return (outcome){
        classifiers, d->data.x.features, zeroed(classifiers * d->data.x.features, sizeof(double)),
        zeroed(classifiers, sizeof(double)), .epochs = zeroed(classifiers, sizeof(uint64_t))};
}

void outcome_free(outcome *o)
{
    free(o->weights);
    free(o->bias);
    free(o->epochs);
}

/* What is constant in one compiled copy of the loop. */
typedef struct layout {
    pla_type type;
    bool sparse;
} layout;

/* A row's stored entries. */
typedef struct entries {
    const void *values;
    const uint32_t *columns;
    size_t count;
} entries;

SPECIALIZED entries row_of(layout form, const pla_matrix *x, size_t i)
{
    const size_t first = form.sparse ? x->starts[i] : i * (x->stride ? x->stride : x->features);
    const void *values = (const char *)x->values + first * type_size(form.type);
    if (form.sparse)
        return (entries){values, x->columns + first, x->starts[i + 1] - first};
    return (entries){values, NULL, x->features};
}

SPECIALIZED double score(layout form, entries x, const double *w, double bias)
{
    double sum = 0;
#pragma GCC unroll 4
    for (size_t j = 0; j < x.count; j++)
        sum += w[form.sparse ? x.columns[j] : j] * value_at(form.type, x.values, j);
    return sum + bias;
}

SPECIALIZED void update(layout form, entries x, double y, double *w)
{
#pragma GCC unroll 4
    for (size_t j = 0; j < x.count; j++)
        w[form.sparse ? x.columns[j] : j] += y * value_at(form.type, x.values, j);
}

/* A classifier runs in an epoch if its count of epochs has reached it, which an update in the epoch
 * before ensures. The classes share each row while it is in the cache. */
SPECIALIZED void run_epoch(layout form, size_t classifiers, const dataset *d, size_t positive,
                           uint64_t epoch, const watcher *watch, outcome *o)
{
    const pla_matrix x = d->data.x;
    const int32_t *labels = d->data.labels;
    const outcome now = *o;
    uint64_t updates = 0;
    for (size_t i = 0; i < x.rows; i++) {
        const entries row = row_of(form, &x, i);
        for (size_t k = 0; k < classifiers; k++) {
            double *w = now.weights + k * x.features;
            const double y = sign_for(positive + k, labels[i]);
            if ((classifiers > 1 && now.epochs[k] < epoch) ||
                y * score(form, row, w, now.bias[k]) > 0)
                continue;
            update(form, row, y, w);
            now.bias[k] += y;
            now.epochs[k] = epoch + 1;
            updates++;
            if (watch)
                watch->updated(watch->context, o, k, i, y, (epoch - 1) * x.rows + i);
        }
    }
    o->updates += updates;
}

SPECIALIZED void run_typed_epoch(pla_type type, const dataset *d, size_t positive, uint64_t epoch,
                                 const watcher *watch, outcome *o)
{
    const bool plain = o->classifiers == 1 && !watch;
    if (d->data.x.starts && plain)
        run_epoch((layout){type, true}, 1, d, positive, epoch, NULL, o);
    else if (d->data.x.starts)
        run_epoch((layout){type, true}, o->classifiers, d, positive, epoch, watch, o);
    else if (plain)
        run_epoch((layout){type, false}, 1, d, positive, epoch, NULL, o);
    else
        run_epoch((layout){type, false}, o->classifiers, d, positive, epoch, watch, o);
}

/* Trains the classifiers of `o`, the first of which is for the class `positive`. */
static outcome train(const dataset *d, size_t positive, uint64_t max_epochs, const watcher *watch,
                     outcome o)
{
    for (size_t k = 0; k < o.classifiers; k++)
        o.epochs[k] = 1;
    for (bool updated = true; updated && o.most_epochs < max_epochs;) {
        const uint64_t epoch = ++o.most_epochs;
        const uint64_t before = o.updates;
#define RUN_IF(constant, ...)                                                                      \
    if (d->data.x.type == (constant))                                                              \
        run_typed_epoch(constant, d, positive, epoch, watch, &o);
        ELEMENT_TYPES(RUN_IF, )
        if (epoch == 1)
            o.first_epoch_updates = o.updates;
        updated = o.updates > before;
    }
    for (size_t k = 0; k < o.classifiers; k++)
        if (o.epochs[k] > max_epochs)
            o.epochs[k] = max_epochs;
    return o;
}

outcome textbook_train(const dataset *d, uint64_t max_epochs, const watcher *watch)
{
    return train(d, first_positive(d->classes), max_epochs, watch, outcome_for(d));
}

outcome textbook_train_by_class(const dataset *d, uint64_t max_epochs)
{
    outcome all = outcome_for(d);
    for (size_t k = 0; k < all.classifiers; k++) {
        outcome one = {1, all.features, all.weights + k * all.features, all.bias + k,
                       .epochs = all.epochs + k};
        one = train(d, first_positive(d->classes) + k, max_epochs, NULL, one);
        all.updates += one.updates;
        all.first_epoch_updates += one.first_epoch_updates;
        if (one.most_epochs > all.most_epochs)
            all.most_epochs = one.most_epochs;
    }
    return all;
}

int32_t textbook_predict(const outcome *model, const pla_matrix *x, size_t row)
{
    const layout form = {x->type, x->starts != NULL};
    const entries values = row_of(form, x, row);
    double highest = score(form, values, model->weights, model->bias[0]);
    if (model->classifiers == 1)
        return highest > 0;
    int32_t best = 0;
    for (size_t k = 1; k < model->classifiers; k++) {
        const double s = score(form, values, model->weights + k * x->features, model->bias[k]);
        if (s > highest) {
            highest = s;
            best = (int32_t)k;
        }
    }
    return best;
}
