#include "core/large/survey.h"

#include "core/base/error.h"
#include "core/model/evaluate.h"

#include <string.h>

/* The sums of the first pass: these, the classes' sizes, and row 0 if it is wanted. */
enum { ROWS, SPARSE_ROWS, SIZES };

static pla_status count_rows(void *context, batch b, pla_error *error)
{
    const large_rows *r = context;
    const matrix *x = &b.data->x;
    const class_list classes = r->start->classes;
    TRY(pla_matrix_check_finite(x, 0, x->rows, error));
    if (r->options.standardize && r->mixing.first_shard + b.shard + x->rows_before == 0)
        pla_moments_first(x, b.sums + SIZES + classes.count);
    b.sums[ROWS] += (double)x->rows;
    b.sums[SPARSE_ROWS] += is_sparse(x) ? (double)x->rows : 0;
    pla_classes_count(b.data, classes, b.sums + SIZES);
    return PLA_OK;
}

static pla_status add_values(void *context, batch b, pla_error *error)
{
    (void)error;
    pla_moments_add_values(context, &b.data->x, b.sums);
    return PLA_OK;
}

static pla_status add_squares(void *context, batch b, pla_error *error)
{
    (void)error;
    pla_moments_add_squares(context, &b.data->x, b.sums);
    return PLA_OK;
}

static pla_status find_scaling(large_rows *r, const double *counts, scaling *found,
                               pla_error *error)
{
    pla_model *start = r->start;
    const size_t n = start->features;
    double *squares = pla_pool_array(&r->memory, n, (1 + VALUE_SUMS) * sizeof *squares);
    TRY(pla_pool_status(&r->memory, error));
    moments m = {n, counts[SPARSE_ROWS] > 0, counts + SIZES + start->classes.count, squares + n};
    TRY(pla_large_sum(r, add_values, &m, 0, m.sums, VALUE_SUMS * n, error));
    pla_moments_find_means(&m, counts[ROWS]);
    TRY(pla_large_sum(r, add_squares, &m, 0, squares, n, error));
    const size_t bad = pla_moments_finish(&m, counts[ROWS], squares, found);
    if (bad < n)
        return FAIL(error, PLA_ERROR_OVERFLOW, STANDARDIZING_OVERFLOWS, bad + 1);
    for (size_t k = 0; r->options.init && k < start->classifiers; k++) {
        plane p = classifier_plane(start, k);
        pla_scaling_unfold(*found, n, p, &p);
        start->bias[k] = p.bias;
    }
    return PLA_OK;
}

pla_status pla_large_prepare(large_rows *r, scaling *found, pla_error *error)
{
    const pla_options *o = &r->options;
    const size_t classes = r->start->classes.count;
    const size_t count = SIZES + classes + (o->standardize ? r->start->features : 0);
    if (!o->balanced && !o->standardize)
        return PLA_OK;
    double *counts = pla_pool_array(&r->memory, count, sizeof *counts);
    TRY(pla_pool_status(&r->memory, error));
    TRY(pla_large_sum(r, count_rows, r, 0, counts, count, error));
    pla_classes_invert(classes, counts + SIZES);
    r->balance = o->balanced ? counts + SIZES : NULL;
    return o->standardize ? find_scaling(r, counts, found, error) : PLA_OK;
}

static pla_status add_errors(void *context, batch b, pla_error *error)
{
    return pla_sum_errors(context, b.data, 0, b.data->x.rows, b.options->threads, b.sums, NULL,
                          error);
}

static pla_status make_raw(scaling s, model_fn *make, void *context, pla_keep keep,
                           pla_model **model, pla_error *error)
{
    TRY(make(context, keep, model, error));
    pla_model_fold(*model, s);
    return s.sd ? pla_model_finish(*model, error) : PLA_OK;
}

/* Leaves the model to keep first, and any other second. */
static pla_status choose(const large_rows *r, scaling s, model_fn *make, void *context,
                         pla_model *models[2], pla_error *error)
{
    const pla_keep keep = r->options.keep;
    double errors[2];
    TRY(make_raw(s, make, context, keep == PLA_KEEP_AVERAGE ? keep : PLA_KEEP_LAST, &models[0],
                 error));
    if (keep != PLA_KEEP_AUTO)
        return PLA_OK;
    TRY(pla_large_sum(r, add_errors, models[0], 1, &errors[0], 1, error));
    if (errors[0] == 0)
        return PLA_OK;
    TRY(make_raw(s, make, context, PLA_KEEP_AVERAGE, &models[1], error));
    TRY(pla_large_sum(r, add_errors, models[1], 1, &errors[1], 1, error));
    if (errors[1] < errors[0]) {
        pla_model *last = models[0];
        models[0] = models[1];
        models[1] = last;
    }
    return PLA_OK;
}

pla_status pla_large_keep(const large_rows *r, scaling s, model_fn *make, void *context,
                          pla_model **model, pla_report *report, pla_error *error)
{
    pla_model *models[2] = {0};
    const pla_status status = choose(r, s, make, context, models, error);
    pla_model_free(models[1]);
    if (status)
        pla_model_free(models[0]);
    else
        *model = models[0];
    if (!status && report)
        *report = pla_model_total(*model);
    return status;
}
