#include "core/model/predict.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/model/winner.h"
#include "core/scan/exact.h"

#include <math.h>

enum { LEAST_SLICE_ROWS = 1024 }; /* between two reports, which pays for a slice's memory */

typedef struct prediction {
    ranker ranker;
    outputs out;
    monitor *progress;
    _Atomic size_t bad_row; /* the first whose score is not finite */
} prediction;

pla_status pla_check_rows(const pla_model *m, const pla_matrix *given, matrix *x, pla_error *error)
{
    TRY(pla_require_backend(error));
    if (!m)
        return FAIL(error, PLA_ERROR_ARGUMENT, "the model is missing");
    TRY(pla_matrix_open(given, x, error));
    if (x->rows && x->features != m->features)
        return FAIL(error, PLA_ERROR_DATA, "the rows have %zu features, but the model has %zu",
                    x->features, m->features);
    return PLA_OK;
}

/* Up to EXACT_ROWS dense rows, with one in each lane. */
static void score_together(const pla_model *m, const matrix *x, size_t first, size_t count,
                           double *scores)
{
    const void *rows[EXACT_ROWS];
    for (size_t i = 0; i < EXACT_ROWS; i++)
        rows[i] = row_at(x, first + smaller(i, count - 1)).values;
    for (size_t from = 0; from < m->classifiers; from += MAX_SET) {
        const size_t classifiers = smaller(MAX_SET, m->classifiers - from);
        double sums[MAX_SET * EXACT_ROWS];
        pla_simd()->rows[x->form.type].score_exactly(rows, m->features, classifiers,
                                                     classifier_plane(m, from).w, sums);
        for (size_t i = 0; i < count; i++)
            for (size_t k = 0; k < classifiers; k++)
                scores[i * m->classifiers + from + k] =
                    sums[k * EXACT_ROWS + i] + m->bias[from + k];
    }
}

/* Returns the first row with a score that is not finite, or `end`. */
static size_t score_rows(const pla_model *m, const matrix *x, size_t first, size_t end,
                         double *scores)
{
    const size_t classifiers = m->classifiers;
    if (is_sparse(x) || (end - first) * classifiers == 1) {
        for (size_t k = 0; k < classifiers; k++)
            for (size_t i = first; i < end; i++)
                scores[(i - first) * classifiers + k] =
                    pla_rule_score(x->form, row_at(x, i), classifier_plane(m, k));
    } else {
        for (size_t i = first; i < end; i += EXACT_ROWS)
            score_together(m, x, i, smaller(EXACT_ROWS, end - i),
                           scores + (i - first) * classifiers);
    }
    if (isfinite(pla_magnitude(PLA_F64, (end - first) * classifiers, scores)))
        return end;
    while (isfinite(pla_magnitude(PLA_F64, classifiers, scores))) {
        scores += classifiers;
        first++;
    }
    return first;
}

static void note_bad_row(prediction *p, size_t i)
{
    size_t known = p->bad_row;
    while (i < known && !atomic_compare_exchange_weak(&p->bad_row, &known, i))
        continue;
}

static void apply_model(void *context, size_t from, size_t to)
{
    prediction *p = context;
    const ranker *r = &p->ranker;
    const outputs out = p->out;
    const size_t classifiers = r->model->classifiers;
    const size_t slice =
        p->progress ? LEAST_SLICE_ROWS + (size_t)(WORK_PER_REPORT / row_cost(r->x)) / classifiers
                    : to;
    for (; from < to && out.first + from < p->bad_row; from += slice) {
        const size_t first = out.first + from;
        const size_t end = out.first + smaller(from + slice, to);
        size_t reached = end;
        if (out.scores)
            reached = score_rows(r->model, r->x, first, end, out.scores + from * classifiers);
        if (out.classes && reached == end)
            reached = pla_rank_rows(r, first, end, out.classes + from);
        if (reached < end)
            note_bad_row(p, reached);
        if (p->progress)
            pla_monitor_advance(p->progress, (double)(end - first) / (double)(out.end - out.first));
        if (p->progress && has_failed(p->progress))
            return;
    }
}

pla_status pla_predict_rows(const pla_model *m, const matrix *x, outputs out, unsigned threads,
                            monitor *progress, pla_error *error)
{
    const size_t count = out.end - out.first;
    prediction p = {.out = out, .progress = progress, .bad_row = SIZE_MAX};
    pla_ranker_open(&p.ranker, m, x, out.first, out.classes ? out.end : out.first);
    pla_parallel(pla_useful_threads(threads, count, row_cost(x) * (double)m->classifiers), count,
                 apply_model, &p);
    pla_pool_release(&p.ranker.memory);
    if (progress && progress->status)
        return FAIL_WITH(error, progress->status);
    return p.bad_row == SIZE_MAX ? PLA_OK : pla_matrix_blame(x, p.bad_row, error);
}
