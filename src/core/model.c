#include "model.h"

#include "error.h"
#include "filter.h"
#include "float_mode.h"

#include <math.h>
#include <stdlib.h>

/* Wider models are nearly always for sparse rows, which would never use the narrowed copies. */
#define ESTIMATOR_MAX_FEATURES ((size_t)1 << 16)

pla_status pla_require_backend(const backend **b, pla_error *error)
{
    *b = pla_backend_table();
    return pla_backend() ? PLA_OK
                         : FAIL(error, PLA_ERROR_BACKEND,
                                "PLA_BACKEND names a backend that is unknown, or that this machine "
                                "cannot run");
}

pla_model *pla_model_start(size_t features, class_list classes)
{
    const size_t classifiers = classes.count == 2 ? 1 : classes.count;
    pool memory = {0};
    pla_model *m = malloc(sizeof *m);
    int32_t *labels = pla_pool_array(&memory, classes.count, sizeof *labels);
    double *weights = pla_pool_zeros(&memory, features + 2, classifiers * sizeof *weights);
    if (!m || !labels || !weights) {
        pla_pool_release(&memory);
        free(m);
        return NULL;
    }
    for (size_t k = 0; k < classes.count; k++)
        labels[k] = classes.labels ? classes.labels[k] : (int32_t)k;
    *m = (pla_model){.features = features,
                     .classifiers = classifiers,
                     .classes = {classes.count, labels},
                     .weights = weights,
                     .bias = weights + classifiers * features,
                     .w_lengths = weights + classifiers * (features + 1),
                     .memory = memory};
    return m;
}

/* A kernel may read past a classifier's weights, into the next's, since it multiplies them by 0. */
static bool make_estimators(pla_model *m, const backend *b, double w_length)
{
    const size_t n = m->features;
    const size_t total = m->classifiers * n;
    float *floats = pla_pool_zeros(&m->memory, total, sizeof *floats);
    int16_t *integers = pla_pool_zeros(&m->memory, total, sizeof *integers);
    if (m->memory.failed)
        return false;
    const double scale = pla_filter_i16_scale(n, b->magnitude_bound(total, m->weights), w_length);
    b->rows[PLA_F64].to_floats(total, m->weights, floats);
    b->f64_to_i16(total, m->weights, scale, integers);

    m->estimators[PLA_F64] = (estimator){ARITHMETIC_F64, m->weights, n * sizeof(double), 1};
    m->estimators[PLA_F32] = (estimator){ARITHMETIC_F32, floats, n * sizeof *floats, 1};
    if (m->length * scale < FILTER_MAX_LENGTH)
        m->estimators[PLA_U8] =
            (estimator){ARITHMETIC_U8_I16, integers, n * sizeof *integers, scale};
    return true;
}

pla_status pla_model_finish(pla_model *m, pla_error *error)
{
    const backend *b = pla_backend_table();
    double longest = 0;
    for (size_t k = 0; k < m->classifiers; k++) {
        const plane p = classifier_plane(m, k);
        const double length = pla_norm(PLA_F64, m->features, p.w, 0);
        if (!isfinite(p.bias) ||
            (!isfinite(length) && !isfinite(b->magnitude_bound(m->features, p.w))))
            return FAIL(error, PLA_ERROR_OVERFLOW, "a weight overflows: the values are too large");
        m->w_lengths[k] = length;
        longest = fmax(longest, length);
        m->length = fmax(m->length, sqrt(length * length + p.bias * p.bias));
    }
    if (m->features > ESTIMATOR_MAX_FEATURES || !(m->length < FILTER_MAX_LENGTH))
        return PLA_OK;
    return make_estimators(m, b, longest) ? PLA_OK : out_of_memory(error);
}

static pla_status check_shape(size_t features, class_list classes, pla_error *error)
{
    if (features == 0 || classes.count < 2)
        return FAIL(error, PLA_ERROR_ARGUMENT, "a model needs a feature and two classes");
    if (features > PLA_MAX_FEATURES || classes.count > PLA_MAX_CLASSES)
        return FAIL(error, PLA_ERROR_LIMIT, "a model has at most %zu features and %zu classes",
                    PLA_MAX_FEATURES, PLA_MAX_CLASSES);
    for (size_t k = 1; classes.labels && k < classes.count; k++)
        if (classes.labels[k] <= classes.labels[k - 1])
            return FAIL(error, PLA_ERROR_ARGUMENT, "the labels of a model must ascend");
    return PLA_OK;
}

IN_DEFAULT_MODE pla_status create(size_t features, class_list classes, const double *weights,
                                  const double *bias, pla_model **model, pla_error *error)
{
    if (!model)
        return FAIL(error, PLA_ERROR_ARGUMENT, "there is nowhere to put the model");
    *model = NULL;
    pla_status status = check_shape(features, classes, error);
    if (status)
        return status;
    pla_model *m = pla_model_start(features, classes);
    if (!m)
        return out_of_memory(error);
    if (weights)
        pla_copy_weights(m->classifiers * features, weights, m->weights);
    if (bias)
        pla_copy_weights(m->classifiers, bias, m->bias);
    status = pla_model_finish(m, error);
    if (status == PLA_ERROR_OVERFLOW)
        status = FAIL(error, PLA_ERROR_ARGUMENT, "a weight or a bias is NaN or infinite");
    if (status)
        pla_model_free(m);
    else
        *model = m;
    return status;
}

pla_status pla_model_create(size_t features, size_t classes, const int32_t *labels,
                            const double *weights, const double *bias, pla_model **model,
                            pla_error *error)
{
    RETURN_IN_DEFAULT_MODE(
        create(features, (class_list){classes, labels}, weights, bias, model, error));
}

void pla_model_free(pla_model *model)
{
    if (!model)
        return;
    pla_pool_release(&model->memory);
    free(model);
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
