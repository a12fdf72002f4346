#include "core/model/evaluate.h"

#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/model/predict.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

pla_status pla_sum_errors(const pla_model *m, const samples *data, size_t first, size_t end,
                          unsigned threads, double *error_sum, size_t *confusion, pla_error *error)
{
    const size_t classes = m->classes.count;
    int32_t *predicted = malloc((smaller(CHUNK_VALUES, end - first) + 1) * sizeof *predicted);
    if (!predicted)
        return out_of_memory(error);
    pla_status status = PLA_OK;
    for (; first < end && !status; first += CHUNK_VALUES) {
        const size_t count = smaller(CHUNK_VALUES, end - first);
        const int32_t *labels = data->labels + first;
        status = pla_predict_rows(m, &data->x, (outputs){first, first + count, predicted, NULL},
                                  threads, NULL, error);
        size_t wrong = 0;
        double sum = *error_sum;
        for (size_t i = 0; !status && !data->weights && i < count; i++)
            wrong += m->classes.labels[predicted[i]] != labels[i];
        for (size_t i = 0; !status && data->weights && i < count; i++)
            sum += (m->classes.labels[predicted[i]] != labels[i]) * weight_of(data, first + i, 1);
        *error_sum = sum + (double)wrong;
        for (size_t i = 0; !status && confusion && i < count; i++) {
            const size_t actual = pla_class_index(m->classes, labels[i]);
            if (actual < classes)
                confusion[actual * classes + (size_t)predicted[i]]++;
        }
    }
    free(predicted);
    return status;
}

void pla_add_margins(margins *result, int32_t positive_label, size_t count, const int32_t *labels,
                     const double *scores, size_t stride)
{
    margins sum = *result;
    for (size_t i = 0; i < count; i++) {
        const bool positive = labels[i] == positive_label;
        const double signed_score = (2 * positive - 1) * scores[i * stride];
        sum.errors += (scores[i * stride] > 0) != positive;
        sum.loss += (signed_score < 0) * fabs(signed_score); /* without a branch */
        sum.least = signed_score < sum.least ? signed_score : sum.least;
    }
    *result = sum;
}

pla_status pla_sum_margins(const pla_model *m, const samples *data, unsigned threads,
                           margins *results, pla_error *error)
{
    const size_t chunk = smaller(larger(CHUNK_VALUES / m->classifiers, 8), data->x.rows);
    double *scores = malloc((chunk + 1) * m->classifiers * sizeof *scores);
    if (!scores)
        return out_of_memory(error);
    for (size_t k = 0; k < m->classifiers; k++)
        results[k] = (margins){.least = INFINITY};
    pla_status status = PLA_OK;
    for (size_t first = 0; first < data->x.rows && !status; first += chunk) {
        const size_t count = smaller(chunk, data->x.rows - first);
        status = pla_predict_rows(m, &data->x, (outputs){first, first + count, NULL, scores},
                                  threads, NULL, error);
        for (size_t k = 0; !status && k < m->classifiers; k++)
            pla_add_margins(&results[k], positive_label(m, k), count, data->labels + first,
                            scores + k, m->classifiers);
    }
    free(scores);
    return status;
}

pla_status pla_check_labelled(const pla_model *m, const pla_data *data, const void *output,
                              samples *checked, pla_error *error)
{
    if (!data || !output || (data->x.rows && !data->labels))
        return FAIL(error, PLA_ERROR_ARGUMENT, "the data, its labels or the output is missing");
    *checked = (samples){.labels = data->labels};
    return pla_check_rows(m, &data->x, &checked->x, error);
}

/* The caller frees *results, whatever the status. */
static pla_status new_margins(const pla_model *m, const samples *data, unsigned threads,
                              margins **results, pla_error *error)
{
    *results = calloc(m->classifiers, sizeof **results);
    return *results ? pla_sum_margins(m, data, threads, *results, error) : out_of_memory(error);
}

IN_DEFAULT_MODE pla_status evaluate(const pla_model *m, const pla_data *data, unsigned threads,
                                    size_t *errors, double *loss, size_t *confusion,
                                    pla_error *error)
{
    samples rows;
    double wrong = 0;
    TRY(pla_check_labelled(m, data, errors, &rows, error));
    if (confusion)
        memset(confusion, 0, m->classes.count * m->classes.count * sizeof *confusion);
    TRY(pla_sum_errors(m, &rows, 0, rows.x.rows, threads, &wrong, confusion, error));
    *errors = (size_t)wrong;
    if (!loss)
        return PLA_OK;
    margins *results;
    const pla_status status = new_margins(m, &rows, threads, &results, error);
    *loss = 0;
    for (size_t k = 0; !status && k < m->classifiers; k++)
        *loss += results[k].loss;
    free(results);
    return !status && !isfinite(*loss) ? FAIL(error, PLA_ERROR_OVERFLOW, "the loss overflows")
                                       : status;
}

pla_status pla_evaluate(const pla_model *model, const pla_data *data, unsigned threads,
                        size_t *errors, double *loss, size_t *confusion, pla_error *error)
{
    RETURN_IN_DEFAULT_MODE(evaluate(model, data, threads, errors, loss, confusion, error));
}

__attribute__((noinline)) pla_status pla_bound_updates(const pla_model *m, const samples *data,
                                                       bool no_bias, pla_convergence *bounds,
                                                       pla_error *error)
{
    const matrix *x = &data->x;
    if (x->rows == 0)
        return FAIL(error, PLA_ERROR_DATA, "there are no rows");

    /* Twice the relative error of a norm, and that of a score relative to |w| |x|. */
    const double rounding = (double)(smaller(m->features, x->entries) + 8) * 0x1p-52;
    const double w_rounding = (double)(m->features + 8) * 0x1p-52;
    double radius = no_bias ? 0 : 1;
    for (size_t i = 0; i < x->rows; i++)
        radius = fmax(radius,
                      pla_norm(x->form.type, row_at(x, i).length, row_at(x, i).values, !no_bias));
    radius *= 1 + rounding;

    margins *results;
    const pla_status status = new_margins(m, data, 1, &results, error);
    for (size_t k = 0; !status && k < m->classifiers; k++) {
        const double length =
            pla_norm(PLA_F64, 1, &(double){pla_model_length(m, k)}, m->bias[k]) * (1 + w_rounding);
        const bool in_reach = length > 0 && !(no_bias && m->bias[k] != 0);
        const double margin = in_reach ? results[k].least / length - rounding * radius : 0;
        const double ratio = radius / margin;
        bounds[k] = (pla_convergence){radius, margin,
                                      margin > 0 ? ratio * ratio * (1 + 0x1p-50) : INFINITY};
    }
    free(results);
    return status;
}

pla_status pla_convergence_bound(const pla_model *model, const pla_data *data, bool no_bias,
                                 pla_convergence *results, pla_error *error)
{
    samples rows;
    TRY(pla_check_labelled(model, data, results, &rows, error));
    RETURN_IN_DEFAULT_MODE(pla_bound_updates(model, &rows, no_bias, results, error));
}
