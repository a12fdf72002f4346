#include "core/train/task.h"

#include "core/base/error.h"
#include "core/base/options.h"
#include "core/model/predict.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static pla_status check_weights(const samples *data, pla_error *error)
{
    for (size_t i = 0; data->weights && i < data->x.rows; i++)
        if (!(data->weights[i] >= 0 && isfinite(data->weights[i])))
            return FAIL(error, PLA_ERROR_DATA, "the weight of row %zu is negative or not finite",
                        i + 1);
    return PLA_OK;
}

static pla_status check_labels(const samples *data, class_list classes, pla_error *error)
{
    const int32_t lowest = classes.labels[0];
    const int32_t highest = classes.labels[classes.count - 1];
    const bool gapless = (int64_t)highest - lowest + 1 == (int64_t)classes.count;
    for (size_t i = 0; i < data->x.rows; i++) {
        const int32_t label = data->labels[i];
        if (gapless ? label < lowest || label > highest
                    : pla_class_index(classes, label) == classes.count)
            return FAIL(error, PLA_ERROR_DATA,
                        "the label of row %zu, %" PRId32 ", is not a class of the model", i + 1,
                        label);
    }
    return PLA_OK;
}

pla_status pla_check_samples(const pla_data *data, const pla_model *m, samples *checked,
                             pla_error *error)
{
    if (data && data->x.rows == 0)
        return FAIL(error, PLA_ERROR_DATA, "there are no rows");
    if (!data || !data->labels)
        return FAIL(error, PLA_ERROR_ARGUMENT, "the data or its labels are missing");
    *checked = (samples){.labels = data->labels, .weights = data->weights};
    TRY(m ? pla_check_rows(m, &data->x, &checked->x, error)
          : pla_matrix_open(&data->x, &checked->x, error));
    TRY(check_weights(checked, error));
    return m ? check_labels(checked, m->classes, error) : PLA_OK;
}

pla_status pla_weigh_samples(samples *data, class_list classes, const pla_options *o, pool *memory,
                             pla_error *error)
{
    for (size_t k = 0; o->class_weights && k < classes.count; k++)
        if (!(o->class_weights[k] >= 0 && isfinite(o->class_weights[k])))
            return FAIL(error, PLA_ERROR_ARGUMENT,
                        "the weight of class %zu is negative or not finite", k + 1);
    if (o->balanced)
        pla_classes_balance(data, classes, memory);
    if (o->class_weights)
        pla_classes_weigh(data, classes, o->class_weights,
                          classes.count > 2 && o->multiclass == PLA_MULTICLASS_OVR, memory);
    return memory->refused ? pla_pool_status(memory, error) : PLA_OK;
}

double pla_greatest_step(const samples *data, double eta)
{
    return eta * (data->weights
                      ? pla_magnitude(PLA_F64, data->x.rows + data->own_offset, data->weights)
                      : 1);
}

double pla_greatest_input(const matrix *x)
{
    const double found = pla_matrix_magnitude(x);
    return found > 1 ? found : 1;
}

#define FOR_WEIGHTS(j, m, k)                                                                       \
    for (size_t j = pla_model_next_weight(m, k, 0); (j) < (m)->features;                           \
         (j) = pla_model_next_weight(m, k, (j) + 1))

static pla_status narrow(task *t, pla_error *error)
{
    const pla_model *wide = t->init;
    if (!pla_support_open(&t->support, &t->given, &t->memory))
        return pla_pool_status(&t->memory, error);
    for (size_t k = 0; wide && k < wide->classifiers; k++)
        FOR_WEIGHTS (j, wide, k)
            support_add(&t->support, j);
    if (!pla_support_number(&t->support, &t->memory) ||
        !pla_support_renumber(&t->support, &t->data.x, &t->memory))
        return pla_pool_status(&t->memory, error);
    if (!wide)
        return PLA_OK;
    TRY(pla_model_start(t->support.count, wide->classes, false, &t->narrow_init, error));
    for (size_t k = 0; k < wide->classifiers; k++) {
        const plane p = classifier_plane(wide, k);
        t->narrow_init->bias[k] = p.bias;
        FOR_WEIGHTS (j, wide, k)
            model_set_weight(t->narrow_init, k, support_rank(&t->support, j), p.w[j]);
    }
    t->init = t->narrow_init;
    return PLA_OK;
}

pla_status pla_task_open(task *t, const pla_data *data, const pla_model *init, pla_error *error)
{
    *t = (task){.init = init};
    TRY(pla_check_samples(data, init, &t->data, error));
    if (init)
        t->classes = init->classes;
    else
        TRY(pla_classes_find(&t->data, &t->memory, &t->classes, error));
    if (t->classes.count == 1)
        return FAIL(error, PLA_ERROR_DATA, "there is only one class: training needs two or more");
    t->given = t->data.x;
    return pla_is_too_wide(&t->given) ? narrow(t, error) : PLA_OK;
}

void pla_task_close(task *t)
{
    pla_model_free(t->narrow_init);
    pla_pool_release(&t->memory);
}

task pla_task_part(const task *whole, const samples *rows)
{
    return (task){rows->x, whole->classes, *rows, whole->init, .support = whole->support};
}

pla_status pla_part_status(pla_status status, pla_error *error)
{
    return status == PLA_ERROR_OVERFLOW
               ? FAIL(error, status, "a score or a weight overflows: the values are too large")
               : status;
}

pla_status pla_task_widen(const task *t, pla_model **model, pla_error *error)
{
    pla_model *from = *model;
    if (!t->support.features)
        return PLA_OK;
    const pla_status status = pla_model_start(t->given.features, from->classes, true, model, error);
    for (size_t k = 0; !status && k < from->classifiers; k++) {
        const plane p = classifier_plane(from, k);
        FOR_WEIGHTS (j, from, k)
            model_set_weight(*model, k, given_feature(t, j), p.w[j]);
        (*model)->bias[k] = p.bias;
        (*model)->reports[k] = from->reports[k];
        (*model)->last_rows[k] = from->last_rows[k];
        (*model)->magnitude = from->magnitude;
        (*model)->no_negative_zero = from->no_negative_zero;
    }
    pla_model_free(from);
    return status;
}
