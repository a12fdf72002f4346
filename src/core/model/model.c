#include "core/model/model.h"

#include "core/base/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

pla_status pla_check_shape(size_t features, class_list classes, pla_model **model, pla_error *error)
{
    if (!model)
        return FAIL(error, PLA_ERROR_ARGUMENT, "there is nowhere to put the model");
    *model = NULL;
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

pla_status pla_model_start(size_t features, class_list classes, bool few_written, pla_model **model,
                           pla_error *error)
{
    const size_t count = classes.count == 2 ? 1 : classes.count;
    const size_t pages = (features + PAGE_WEIGHTS - 1) / PAGE_WEIGHTS;
    pool memory = {0};
    double *weights = (few_written ? pla_pool_sparse_zeros
                                   : pla_pool_zeros)(&memory, features, count * sizeof *weights);
    unsigned char *written = pla_pool_sparse_zeros(&memory, count, pages);
    /* One allocation for the small parts, from the most aligned to the least. */
    derived *parts =
        pla_pool_zeros(&memory, 1,
                       sizeof *parts + classes.count * sizeof(int32_t) +
                           count * (2 * sizeof(double) + sizeof(pla_report) + sizeof(uint32_t)));
    pla_model *m = *model = parts && written && weights ? malloc(sizeof *m) : NULL;
    if (!m) {
        (void)pla_pool_status(&(pool){.refused = larger(memory.refused, sizeof *m)}, error);
        pla_pool_release(&memory);
        return PLA_ERROR_MEMORY;
    }
    *m = (pla_model){features, count, .weights = weights, .pages = pages, .written = written};
    m->derived = parts;
    m->bias = (double *)(m->derived->lengths + count);
    m->reports = (pla_report *)(m->bias + count);
    m->last_rows = (uint32_t *)(m->reports + count);
    int32_t *labels = (int32_t *)(m->last_rows + count);
    m->classes = (class_list){classes.count, labels};
    m->memory = memory;
    for (size_t k = 0; k < classes.count; k++)
        labels[k] = classes.labels ? classes.labels[k] : (int32_t)k;
    for (size_t k = 0; k < count; k++)
        atomic_init(&m->derived->lengths[k], -1);
    if (!few_written)
        memset(written, 1, pages * count);
    return PLA_OK;
}

static void forget_lanes(pla_model *m)
{
    model_lanes *built = atomic_load_explicit(&m->derived->lanes, memory_order_relaxed);
    if (!built)
        return;
    pool memory = built->memory;
    pla_pool_release(&memory);
    m->derived->lanes = NULL;
    m->derived->sparse_entries = 0;
}

void pla_model_free(pla_model *model)
{
    if (!model)
        return;
    forget_lanes(model);
    pla_pool_release(&model->memory);
    free(model);
}

stretch pla_model_written(const pla_model *m, size_t k, size_t from)
{
    const unsigned char *marks = m->written + k * m->pages;
    const size_t page = from / PAGE_WEIGHTS;
    const unsigned char *first =
        from < m->features ? memchr(marks + page, 1, m->pages - page) : NULL;
    if (!first)
        return (stretch){m->features, m->features};
    const unsigned char *end = memchr(first, 0, (size_t)(marks + m->pages - first));
    return (stretch){larger(from, (size_t)(first - marks) * PAGE_WEIGHTS),
                     end ? (size_t)(end - marks) * PAGE_WEIGHTS : m->features};
}

pla_status pla_model_finish(pla_model *m, pla_error *error)
{
    m->magnitude = pla_magnitude(PLA_F64, m->classifiers, m->bias);
    for (size_t k = 0; k < m->classifiers; k++) {
        const double *w = classifier_plane(m, k).w;
        FOR_WRITTEN (s, m, k)
            m->magnitude = fmax(m->magnitude, pla_magnitude(PLA_F64, s.end - s.first, w + s.first));
    }
    if (isinf(m->magnitude))
        return FAIL(error, PLA_ERROR_OVERFLOW, "a weight overflows: the values are too large");
    return PLA_OK;
}

void pla_model_fold(pla_model *m, scaling s)
{
    for (size_t k = 0; s.sd && k < m->classifiers; k++) {
        plane p = classifier_plane(m, k);
        pla_scaling_fold(s, m->features, &p);
        m->bias[k] = p.bias;
    }
    /* From +0, only a quotient that underflows can give -0. */
    m->no_negative_zero = !s.sd;
}

pla_status pla_model_copy(const pla_model *from, pla_model **model, pla_error *error)
{
    const bool few_written = memchr(from->written, 0, from->classifiers * from->pages) != NULL;
    TRY(pla_model_start(from->features, from->classes, few_written, model, error));
    for (size_t k = 0; k < from->classifiers; k++) {
        double *w = classifier_plane(*model, k).w;
        (*model)->bias[k] = from->bias[k] + 0;
        FOR_WRITTEN (s, from, k) {
            for (size_t j = s.first; j < s.end; j++)
                w[j] = classifier_plane(from, k).w[j] + 0;
            memset((*model)->written + k * from->pages + s.first / PAGE_WEIGHTS, 1,
                   (s.end - s.first + PAGE_WEIGHTS - 1) / PAGE_WEIGHTS);
        }
    }
    (*model)->magnitude = from->magnitude;
    (*model)->no_negative_zero = true;
    return PLA_OK;
}

void pla_mark_pages(unsigned char *marks, form f, row x)
{
    for (size_t e = 0; e < x.length; e++)
        marks[column_at(f, x, e) / PAGE_WEIGHTS] = 1;
}

void pla_model_touch(pla_model *m, size_t k, form f, row x)
{
    unsigned char *marks = m->written + k * m->pages;
    if (!f.column_bytes)
        memset(marks, 1, m->pages);
    else
        pla_mark_pages(marks, f, x);
    atomic_store_explicit(&m->derived->lengths[k], -1, memory_order_relaxed);
    forget_lanes(m);
}

/* In the lanes of pla_dot_f64, which the zeros in between would not change. */
static double scaled_squares(const pla_model *m, size_t k, double scale, size_t lanes)
{
    const double *w = classifier_plane(m, k).w;
    double sums[32] = {0};
    FOR_WRITTEN (s, m, k)
        for (size_t j = s.first; j < s.end; j++)
            sums[j & (lanes - 1)] += w[j] * scale * (w[j] * scale);
    for (size_t half = lanes / 2; half > 0; half /= 2)
        for (size_t j = 0; j < half; j++)
            sums[j] += sums[j + half];
    return sums[0];
}

double pla_model_length(const pla_model *m, size_t k)
{
    double length = m->derived->lengths[k];
    if (length >= 0)
        return length;
    const double squares = scaled_squares(m, k, 1, 32);
    const double scale = safe_scale(squares);
    length = scale == 1 ? sqrt(squares) : sqrt(scaled_squares(m, k, scale, 1)) / scale;
    m->derived->lengths[k] = length;
    return length;
}

pla_report pla_model_total(const pla_model *m)
{
    static const int rank[] = {
        [PLA_STOP_STALLED] = 1, [PLA_STOP_MAX_UPDATES] = 2, [PLA_STOP_MAX_EPOCHS] = 3};
    pla_report total = {.kept = m->reports->kept};
    for (const pla_report *r = m->reports; r < m->reports + m->classifiers; r++) {
        total.stop = rank[r->stop] > rank[total.stop] ? r->stop : total.stop;
        total.epochs = r->epochs > total.epochs ? r->epochs : total.epochs;
        total.updates += r->updates;
    }
    return total;
}
