/* Adding each column, times its weight, to a block of scores makes the rule's own sums. */
#include "core/model/columns.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/model/winner.h"

#include <string.h>

enum {
    BLOCK_ROWS = 1024, /* so that each piece of a column is long enough to be prefetched */
    STREAMS = 8        /* columns that are read side by side, and stay in cache for each class */
};

typedef struct application {
    const pla_model *model;
    const matrix *columns;
    outputs out;
    monitor *monitor;
} application;

static void sum_block(const application *a, size_t first, size_t count, double *sums)
{
    const pla_model *m = a->model;
    const pla_type type = a->columns->form.type;
    memset(sums, 0, m->classifiers * count * sizeof *sums);
    for (size_t j = 0; j < m->features; j += STREAMS) {
        const size_t streams = smaller(STREAMS, m->features - j);
        const void *pieces[STREAMS];
        for (size_t s = 0; s < streams; s++)
            pieces[s] = (const char *)row_at(a->columns, j + s).values + first * type_size(type);
        for (size_t k = 0; k < m->classifiers; k++)
            pla_simd()->rows[type].add_rows(streams, pieces, classifier_plane(m, k).w + j, count,
                                            sums + k * count);
    }
}

static void write_block(const application *a, size_t first, size_t count, const double *sums)
{
    const pla_model *m = a->model;
    for (size_t i = 0; i < count; i++) {
        lead l = start_lead(m);
        for (size_t k = 0; k < m->classifiers; k++) {
            const double score = sums[k * count + i] + m->bias[k];
            if (!isfinite(score))
                pla_monitor_fail(a->monitor, PLA_ERROR_OVERFLOW, first + i);
            if (a->out.scores)
                a->out.scores[(first + i) * m->classifiers + k] = score;
            add_to_lead(&l, k + (m->classifiers == 1), score);
        }
        if (a->out.classes)
            a->out.classes[first + i] = (int32_t)l.winner;
    }
}

static void apply_to_rows(void *context, size_t first, size_t end)
{
    const application *a = context;
    pool memory = {0};
    double *sums = pla_pool_array(&memory, a->model->classifiers,
                                  smaller(BLOCK_ROWS, end - first) * sizeof *sums);
    if (!sums)
        pla_monitor_fail(a->monitor, PLA_ERROR_MEMORY, memory.refused);
    for (; sums && first < end && !has_failed(a->monitor); first += BLOCK_ROWS) {
        const size_t count = smaller(BLOCK_ROWS, end - first);
        sum_block(a, first, count, sums);
        write_block(a, first, count, sums);
        if (a->monitor->report)
            pla_monitor_advance(a->monitor, (double)count / (double)a->out.end);
    }
    pla_pool_release(&memory);
}

static pla_status blame(const matrix *columns, size_t i, pla_error *error)
{
    for (size_t j = 0; j < columns->rows; j++)
        TRY(pla_check_value(value_at(columns->form.type, row_at(columns, j).values, i), i, j,
                            error));
    return FAIL(error, PLA_ERROR_OVERFLOW, SCORE_OVERFLOWS, i + 1);
}

pla_status pla_predict_columns(const pla_model *m, const matrix *x, outputs out, unsigned threads,
                               monitor *progress, pla_error *error)
{
    application a = {m, x, out, progress ? progress : &MONITOR(NULL, NULL)};
    pla_parallel(pla_useful_threads(threads, out.end, (double)m->features * (double)m->classifiers),
                 out.end, apply_to_rows, &a);
    const pla_status status = a.monitor->status;
    if (status == PLA_ERROR_OVERFLOW)
        return blame(x, a.monitor->detail, error);
    return status ? FAIL_WITH(error, status) : PLA_OK;
}
