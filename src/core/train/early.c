#include "core/train/early.h"

#include "core/model/predict.h"

static void fill_model(const held_out *held, const classifier *c, const history *h, pla_model *m)
{
    for (size_t k = 0; k < m->classifiers; k++) {
        pla_trainer_record(&c[k], &h[k], held->keep, m, k);
        pla_trainer_weights(&c[k], &h[k], held->keep, 0, m->features, classifier_plane(m, k).w);
    }
    pla_model_fold(m, *held->scaling);
}

/* A classifier alone is a model of two classes, of which the later is its own. */
static uint64_t count_errors(const samples *data, const classifier *c, size_t count,
                             const int32_t *predicted)
{
    uint64_t errors = 0;
    for (size_t i = 0; i < data->x.rows; i++) {
        const bool right = count > 1 ? c[predicted[i]].positive == data->labels[i]
                                     : predicted[i] == (c->positive == data->labels[i]);
        errors += !right && weight_of(data, i, 1) != 0;
    }
    return errors;
}

uint64_t pla_early_errors(void *context, const classifier *c, const history *h, size_t count)
{
    const held_out *held = context;
    const matrix *x = &held->data.x;
    pool memory = {0};
    pla_model *m = NULL;
    int32_t *predicted = pla_pool_array(&memory, x->rows, sizeof *predicted);
    pla_status status =
        predicted
            ? pla_model_start(x->features, (class_list){larger(count, 2), NULL}, false, &m, NULL)
            : PLA_ERROR_MEMORY;
    if (!status) {
        fill_model(held, c, h, m);
        status = pla_model_finish(m, NULL);
    }
    if (!status)
        status = pla_predict_rows(m, x, (outputs){0, x->rows, predicted, NULL}, 1, NULL, NULL);
    if (status)
        pla_monitor_fail(held->monitor, status,
                         status == PLA_ERROR_MEMORY
                             ? larger(memory.refused, count * x->features * sizeof(double))
                             : 0);
    const uint64_t errors = status ? 0 : count_errors(&held->data, c, count, predicted);
    pla_model_free(m);
    pla_pool_release(&memory);
    return errors;
}
