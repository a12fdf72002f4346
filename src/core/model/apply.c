/* The public calls that apply a model to rows. */
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/options.h"
#include "core/model/columns.h"

static void name_classes(const pla_model *m, size_t rows, int32_t *labels)
{
    const int32_t *names = m->classes.labels;
    const int32_t first = names[0];
    const int32_t second = names[1];
    if (first == 0 && (size_t)names[m->classes.count - 1] == m->classes.count - 1)
        return;
    /* A choice of two vectorizes, where a table does not. */
    for (size_t i = 0; m->classifiers == 1 && i < rows; i++)
        labels[i] = labels[i] ? second : first;
    for (size_t i = 0; m->classifiers > 1 && i < rows; i++)
        labels[i] = names[labels[i]];
}

/* Checks the rows as if they lay in order, and then gives their transpose. */
static pla_status check_columns(const pla_model *m, const pla_matrix *given, matrix *x,
                                pla_error *error)
{
    if (given->starts || (given->stride && given->stride < given->rows))
        return FAIL(error, PLA_ERROR_ARGUMENT,
                    "column-major rows must be dense, with a stride of at least their number");
    const pla_matrix rows = {(pla_type)(given->type ^ PLA_COLUMN_MAJOR), given->values, given->rows,
                             .features = given->features};
    TRY(pla_check_rows(m, &rows, x, error));
    x->rows = given->features;
    x->features = given->rows;
    x->stride = given->stride ? given->stride : given->rows;
    return PLA_OK;
}

IN_DEFAULT_MODE pla_status apply(const pla_model *m, const pla_matrix *given, unsigned threads,
                                 monitor *progress, int32_t *labels, double *scores,
                                 pla_error *error)
{
    matrix x;
    const bool by_columns = given && given->type & PLA_COLUMN_MAJOR;
    TRY(by_columns ? check_columns(m, given, &x, error) : pla_check_rows(m, given, &x, error));
    const size_t rows = by_columns ? x.features : x.rows;
    if (rows == 0)
        return PLA_OK;
    if (!labels && !scores)
        return FAIL(error, PLA_ERROR_ARGUMENT, "there is nowhere to put the results");
    TRY((by_columns ? pla_predict_columns : pla_predict_rows)(
        m, &x, (outputs){0, rows, labels, scores}, threads, progress, error));
    if (labels)
        name_classes(m, rows, labels);
    return PLA_OK;
}

pla_status pla_predict(const pla_model *model, const pla_matrix *x, unsigned threads,
                       int32_t *labels, pla_error *error)
{
    RETURN_IN_DEFAULT_MODE(apply(model, x, threads, NULL, labels, NULL, error));
}

pla_status pla_score(const pla_model *model, const pla_matrix *x, unsigned threads, double *scores,
                     pla_error *error)
{
    RETURN_IN_DEFAULT_MODE(apply(model, x, threads, NULL, NULL, scores, error));
}

pla_status pla_apply(const pla_model *model, const pla_matrix *x, const pla_options *options,
                     int32_t *labels, double *scores, pla_error *error)
{
    pla_options o;
    TRY(pla_options_read(options, &o, error));
    monitor progress = MONITOR(o.progress, o.context);
    RETURN_IN_DEFAULT_MODE(
        apply(model, x, o.threads, o.progress ? &progress : NULL, labels, scores, error));
}

IN_DEFAULT_MODE pla_status distance(const pla_model *m, const pla_matrix *x, unsigned threads,
                                    double *distances, pla_error *error)
{
    TRY(apply(m, x, threads, NULL, NULL, distances, error));
    for (size_t k = 0; k < m->classifiers; k++) {
        const double length = pla_model_length(m, k);
        if (length == 0)
            return FAIL(error, PLA_ERROR_DATA,
                        "classifier %zu has only zero weights, so it has no plane to measure from",
                        k + 1);
        for (size_t i = 0; i < x->rows; i++)
            distances[i * m->classifiers + k] /= length;
    }
    return PLA_OK;
}

pla_status pla_distance(const pla_model *model, const pla_matrix *x, unsigned threads,
                        double *distances, pla_error *error)
{
    RETURN_IN_DEFAULT_MODE(distance(model, x, threads, distances, error));
}
