/* The public calls that apply a model to rows, and their checks. */
#include "error.h"
#include "float_mode.h"
#include "predict.h"

pla_status pla_check_rows(const pla_model *m, const pla_matrix *x, pla_error *error)
{
    const backend *b;
    pla_status status = pla_require_backend(&b, error);
    if (!status && !m)
        return FAIL(error, PLA_ERROR_ARGUMENT, "the model is missing");
    if (!status)
        status = pla_matrix_check(x, error);
    if (!status && x->rows && x->features != m->features)
        return FAIL(error, PLA_ERROR_DATA, "the rows have %zu features, but the model has %zu",
                    x->features, m->features);
    return status;
}

static pla_status check_call(const pla_model *m, const pla_matrix *x, const void *output,
                             pla_error *error)
{
    const pla_status status = pla_check_rows(m, x, error);
    return !status && x->rows && !output
               ? FAIL(error, PLA_ERROR_ARGUMENT, "there is nowhere to put the results")
               : status;
}

IN_DEFAULT_MODE pla_status predict(const pla_model *m, const pla_matrix *x, unsigned threads,
                                   int32_t *labels, pla_error *error)
{
    pla_status status = check_call(m, x, labels, error);
    if (!status)
        status = pla_predict_rows(m, x, 0, x->rows, threads, labels, error);
    if (status)
        return status;
    const int32_t *names = m->classes.labels;
    const int32_t first = names[0];
    const int32_t second = names[1];
    const size_t rows = x->rows;
    /* A choice of two vectorizes, where a table does not. */
    for (size_t i = 0; m->classifiers == 1 && i < rows; i++)
        labels[i] = labels[i] ? second : first;
    for (size_t i = 0; m->classifiers > 1 && i < rows; i++)
        labels[i] = names[labels[i]];
    return PLA_OK;
}

IN_DEFAULT_MODE pla_status score(const pla_model *m, const pla_matrix *x, unsigned threads,
                                 double *scores, pla_error *error)
{
    const pla_status status = check_call(m, x, scores, error);
    return status ? status : pla_score_rows(m, x, 0, x->rows, threads, scores, error);
}

IN_DEFAULT_MODE pla_status distance(const pla_model *m, const pla_matrix *x, unsigned threads,
                                    double *distances, pla_error *error)
{
    const pla_status status = score(m, x, threads, distances, error);
    for (size_t k = 0; !status && k < m->classifiers; k++) {
        if (m->w_lengths[k] == 0)
            return FAIL(error, PLA_ERROR_DATA,
                        "classifier %zu has only zero weights, so it has no plane to measure from",
                        k + 1);
    }
    for (size_t i = 0; !status && i < x->rows; i++)
        for (size_t k = 0; k < m->classifiers; k++)
            distances[i * m->classifiers + k] /= m->w_lengths[k];
    return status;
}

pla_status pla_predict(const pla_model *model, const pla_matrix *x, unsigned threads,
                       int32_t *labels, pla_error *error)
{
    RETURN_IN_DEFAULT_MODE(predict(model, x, threads, labels, error));
}

pla_status pla_score(const pla_model *model, const pla_matrix *x, unsigned threads, double *scores,
                     pla_error *error)
{
    RETURN_IN_DEFAULT_MODE(score(model, x, threads, scores, error));
}

pla_status pla_distance(const pla_model *model, const pla_matrix *x, unsigned threads,
                        double *distances, pla_error *error)
{
    RETURN_IN_DEFAULT_MODE(distance(model, x, threads, distances, error));
}
