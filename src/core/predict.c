#include "predict.h"

#include "filter.h"
#include "parallel.h"

#include <math.h>
#include <stdatomic.h>

enum { PANEL_CLASSIFIERS = 32, BLOCK_BYTES = 24 << 10, SHORT_ROW_BYTES = 64 };

typedef struct prediction {
    const pla_model *model;
    const backend *backend;
    layout layout;
    span rows;
    float slack;  /* of the estimates */
    size_t first; /* the row that the outputs start at */
    int32_t *classes;
    double *scores;
    _Atomic size_t bad_row; /* the first whose score is not finite */
} prediction;

static void note_bad_row(prediction *p, size_t row)
{
    size_t known = p->bad_row;
    while (row < known && !atomic_compare_exchange_weak(&p->bad_row, &known, row))
        continue;
}

/* The rule's scores of up to PANEL_ROWS rows, at out[k * PANEL_ROWS + i], for classifiers
 * from k0. */
static void score_panel(const prediction *p, const size_t *rows, size_t count, size_t k0,
                        size_t classifiers, double *out)
{
    const pla_model *m = p->model;
    if (p->layout.sparse || count * classifiers == 1) {
        for (size_t k = 0; k < classifiers; k++)
            for (size_t i = 0; i < count; i++)
                out[k * PANEL_ROWS + i] = pla_rule_score(&p->layout, span_values(&p->rows, rows[i]),
                                                         classifier_plane(m, k0 + k));
        return;
    }
    const void *values[PANEL_ROWS];
    for (size_t i = 0; i < PANEL_ROWS; i++)
        values[i] = span_values(&p->rows, rows[smaller(i, count - 1)]);
    p->backend->rows[p->layout.type].score_panel(values, m->features, classifiers,
                                                 classifier_plane(m, k0).w, out);
    for (size_t k = 0; k < classifiers; k++)
        for (size_t i = 0; i < PANEL_ROWS; i++)
            out[k * PANEL_ROWS + i] += m->bias[k0 + k];
}

static void decide_exactly(prediction *p, const size_t *rows, size_t count)
{
    const size_t total = p->model->classifiers;
    double best[PANEL_ROWS];
    int32_t winner[PANEL_ROWS] = {0};
    /* Of two classes, the first has a score of 0 in effect. */
    for (size_t i = 0; i < count; i++)
        best[i] = total == 1 ? 0 : -INFINITY;
    for (size_t k0 = 0; k0 < total; k0 += PANEL_CLASSIFIERS) {
        const size_t classifiers = smaller(PANEL_CLASSIFIERS, total - k0);
        double out[PANEL_CLASSIFIERS * PANEL_ROWS];
        score_panel(p, rows, count, k0, classifiers, out);
        for (size_t k = 0; k < classifiers; k++) {
            for (size_t i = 0; i < count; i++) {
                const double score = out[k * PANEL_ROWS + i];
                if (!isfinite(score))
                    note_bad_row(p, rows[i]);
                if (p->scores)
                    p->scores[(rows[i] - p->first) * total + k0 + k] = score;
                winner[i] += (score > best[i]) * ((int32_t)(k0 + k + (total == 1)) - winner[i]);
                best[i] = score > best[i] ? score : best[i];
            }
        }
    }
    for (size_t i = 0; p->classes && i < count; i++)
        p->classes[rows[i] - p->first] = winner[i];
}

/* Short rows of floats spend more on summing their own norms than on their scores, so they share
 * the whole block's. pla_dot_rows rounds no more often than the filter does. */
static void estimate_short_rows(const prediction *p, size_t first, size_t count, float *dots,
                                float *norms)
{
    const size_t n = p->rows.features;
    const float *x = span_values(&p->rows, first);
    if (p->rows.lookahead)
        prefetch_stream(x, count * p->rows.pitch);
    p->backend->dot_rows_f32(count, n, x, n, 1, p->model->estimators[PLA_F32].w, dots);
    const float norm = 1.001F * sqrtf(pla_dot_f32(count * n, x, x) + 1);
    for (size_t i = 0; i < BLOCK_ROWS; i++)
        norms[i] = norm;
}

static void rank_classes(const prediction *p, size_t first, size_t count, ranking *r, float *norms)
{
    const pla_model *m = p->model;
    const estimator *e = &m->estimators[p->layout.type];
    const filter_kernels *kernels = &p->backend->filters[e->arithmetic];
    const size_t row_bytes = m->features * type_size(p->layout.type);
    _Alignas(CACHE_LINE) float dots[2][BLOCK_ROWS];
    const bool binary = m->classifiers == 1;
    const bool short_rows = binary && p->layout.type == PLA_F32 && p->rows.pitch == row_bytes &&
                            row_bytes <= SHORT_ROW_BYTES && count == BLOCK_ROWS;
    const bool sharing = !binary && p->rows.lookahead;
    span rows = p->rows;
    rows.lookahead = sharing ? 0 : rows.lookahead;

    /* The kernel takes two classifiers at a time, or one and the norms. */
    if (m->classifiers % 2 == 0)
        kernels->measure(&rows, first, count, norms);
    for (size_t k = 0, taken; k < m->classifiers; k += taken) {
        taken = 2 - (m->classifiers - k) % 2;
        if (sharing)
            pla_prefetch_part(&rows, row_bytes, first + count, count, (k + 1) / 2,
                              (m->classifiers + 1) / 2);
        const char *w = (const char *)e->w + k * e->pitch;
        if (short_rows)
            estimate_short_rows(p, first, count, dots[0], norms);
        else
            kernels->estimate(&rows, first, count,
                              (const void *[]){w, taken == 2 ? w + e->pitch : NULL},
                              (float *[]){dots[0], taken == 2 ? dots[1] : norms});
        for (size_t t = 0; t < taken; t++)
            p->backend->rank(r, count, dots[t], (float)(m->bias[k + t] * e->scale),
                             (int32_t)(k + t + binary));
    }
}

/* Predicts a block from estimates, and returns a bit for each row that they leave open. Each is
 * within the band of the rule's score, so a lead of two bands is safe; the rest covers rounding. */
static uint64_t decide_by_estimates(const prediction *p, size_t first, size_t count)
{
    ranking r;
    _Alignas(CACHE_LINE) float norms[BLOCK_ROWS];
    p->backend->rank_start(&r, count, p->model->classifiers == 1 ? 0 : -INFINITY);
    rank_classes(p, first, count, &r, norms);
    return p->backend->rank_finish(&r, count, norms, 2.01F * p->slack,
                                   p->classes + (first - p->first));
}

static void apply_model(void *context, size_t from, size_t to)
{
    prediction *p = context;
    const pla_model *m = p->model;
    const bool estimated = p->classes && !p->layout.sparse && m->estimators[p->layout.type].w;
    const size_t fitting = m->classifiers == 1 ? BLOCK_ROWS : BLOCK_BYTES / p->rows.pitch / 8 * 8;
    const size_t block = smaller(larger(fitting, 8), BLOCK_ROWS);
    size_t open[PANEL_ROWS];
    size_t waiting = 0;
    for (size_t first = p->first + from; first < p->first + to && first < p->bad_row;
         first += block) {
        const size_t count = smaller(block, p->first + to - first);
        uint64_t left =
            estimated ? decide_by_estimates(p, first, count) : UINT64_MAX >> (BLOCK_ROWS - count);
        for (; left; left &= left - 1) {
            open[waiting++] = first + (size_t)__builtin_ctzll(left);
            if (waiting == PANEL_ROWS) {
                decide_exactly(p, open, waiting);
                waiting = 0;
            }
        }
    }
    if (waiting)
        decide_exactly(p, open, waiting);
}

static float slack_of_estimates(const prediction *p)
{
    const pla_model *m = p->model;
    const estimator *e = &m->estimators[p->layout.type];
    filter f;
    pla_filter_bound(&f, pla_filter_precision(p->backend->lanes, e->arithmetic, m->features, 0),
                     m->length * e->scale, 0, 0);
    /* Rounding the weights to integers moved them by at most sqrt(n) / 2. */
    return f.slack + (e->arithmetic == ARITHMETIC_U8_I16 ? 0.5F * sqrtf((float)m->features) : 0);
}

static pla_status run_prediction(prediction *p, const pla_matrix *x, size_t count, unsigned threads,
                                 pla_error *error)
{
    if (count == 0)
        return PLA_OK;
    p->backend = pla_backend_table();
    p->layout = layout_of(x);
    p->rows = pla_matrix_span(x);
    p->slack = slack_of_estimates(p);
    if (p->rows.pitch > LONG_ROW_BYTES && p->model->classifiers == 1)
        p->rows.lookahead = 0;
    atomic_init(&p->bad_row, SIZE_MAX);
    const double cost = (double)row_cost(x) * (double)p->model->classifiers;
    pla_parallel(pla_useful_threads(threads, count, cost), count, apply_model, p);
    return p->bad_row == SIZE_MAX ? PLA_OK : pla_matrix_blame(x, p->bad_row, error);
}

pla_status pla_predict_rows(const pla_model *m, const pla_matrix *x, size_t first, size_t count,
                            unsigned threads, int32_t *classes, pla_error *error)
{
    prediction p = {.model = m, .first = first};
    p.classes = classes;
    return run_prediction(&p, x, count, threads, error);
}

pla_status pla_score_rows(const pla_model *m, const pla_matrix *x, size_t first, size_t count,
                          unsigned threads, double *scores, pla_error *error)
{
    prediction p = {.model = m, .first = first};
    p.scores = scores;
    return run_prediction(&p, x, count, threads, error);
}
