/* The public calls that make a model from its parts, and give those back. */
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/model/model.h"

#include <string.h>

/* By its bits, since a caller's floating-point mode may take a subnormal for 0. */
static bool is_stored(double weight)
{
    uint64_t bits;
    memcpy(&bits, &weight, sizeof bits);
    return bits != 0;
}

/* Zeros are passed over, so that a wide model's unused pages stay so. */
INLINE void set_weights(form f, pla_model *m, size_t k, row weights)
{
    for (size_t e = 0; e < weights.length; e++) {
        const double value = value_at(f.type, weights.values, e);
        if (is_stored(value))
            model_set_weight(m, k, column_at(f, weights, e), value);
        m->no_negative_zero &= value != 0 || !is_stored(value);
    }
}

IN_DEFAULT_MODE pla_status create(size_t features, class_list classes, const pla_matrix *weights,
                                  const double *bias, pla_model **model, pla_error *error)
{
    matrix w = {0};
    TRY(pla_check_shape(features, classes, model, error));
    if (weights)
        TRY(pla_matrix_open(weights, &w, error));
    if (weights && w.rows != (classes.count == 2 ? 1 : classes.count))
        return FAIL(error, PLA_ERROR_ARGUMENT,
                    "the weights need one row for two classes, and otherwise one for each");
    TRY(pla_model_start(features, classes, true, model, error));
    (*model)->no_negative_zero = true;
    for (size_t k = 0; k < w.rows; k++)
        WITH_FORM(w.form, set_weights, *model, k, row_at(&w, k));
    for (size_t k = 0; bias && k < (*model)->classifiers; k++) {
        (*model)->bias[k] = bias[k];
        (*model)->no_negative_zero &= bias[k] != 0 || !is_stored(bias[k]);
    }
    if (pla_model_finish(*model, NULL) == PLA_OK)
        return PLA_OK;
    pla_model_free(*model);
    *model = NULL;
    return FAIL(error, PLA_ERROR_ARGUMENT, "a weight or a bias is NaN or infinite");
}

pla_status pla_model_create(size_t features, size_t classes, const int32_t *labels,
                            const double *weights, const double *bias, pla_model **model,
                            pla_error *error)
{
    const pla_matrix dense = {PLA_F64, weights, classes == 2 ? 1 : classes, .features = features};
    RETURN_IN_DEFAULT_MODE(create(features, (class_list){classes, labels}, weights ? &dense : NULL,
                                  bias, model, error));
}

pla_status pla_model_from_matrix(const pla_matrix *weights, size_t classes, const int32_t *labels,
                                 const double *bias, pla_model **model, pla_error *error)
{
    RETURN_IN_DEFAULT_MODE(create(weights ? weights->features : 0, (class_list){classes, labels},
                                  weights, bias, model, error));
}

size_t pla_model_features(const pla_model *model)
{
    return model->features;
}

size_t pla_model_classes(const pla_model *model)
{
    return model->classes.count;
}

size_t pla_model_classifiers(const pla_model *model)
{
    return model->classifiers;
}

const int32_t *pla_model_labels(const pla_model *model)
{
    return model->classes.labels;
}

const double *pla_model_weights(const pla_model *model)
{
    return model->weights;
}

const double *pla_model_bias(const pla_model *model)
{
    return model->bias;
}

size_t pla_model_next_weight(const pla_model *model, size_t classifier, size_t from)
{
    if (classifier >= model->classifiers)
        return model->features;
    const double *w = classifier_plane(model, classifier).w;
    for (size_t j = from; j < model->features; j++) {
        if (!model->written[classifier * model->pages + j / PAGE_WEIGHTS])
            j = pla_model_written(model, classifier, j).first;
        if (j < model->features && is_stored(w[j]))
            return j;
    }
    return model->features;
}

bool pla_model_report(const pla_model *model, size_t classifier, pla_report *report)
{
    if (classifier >= model->classifiers || model->reports[classifier].kept == PLA_KEEP_AUTO)
        return false;
    *report = model->reports[classifier];
    return true;
}

size_t pla_model_last_row(const pla_model *model, size_t classifier)
{
    return classifier < model->classifiers ? (size_t)model->last_rows[classifier] - 1 : SIZE_MAX;
}
