#include "core/large/rows.h"

#include "core/base/error.h"
#include "core/base/options.h"
#include "core/base/parallel.h"
#include "core/base/runs.h"
#include "core/train/task.h"

#include <math.h>
#include <string.h>

/* Sums travel in pieces, so that every link between the processes is busy at once. */
enum { PIECE = 1 << 13 };

/* What a visit in training takes, with its share of the updates. */
#define SCORES_PER_VISIT 8

pla_status pla_large_open(large_rows *r, const pla_options *options, size_t features,
                          size_t classes, pla_error *error)
{
    pla_options *o = &r->options;
    TRY(pla_options_read(options, o, error));
    TRY(pla_options_check(o, error));
    if (!scans(o) || o->keep == PLA_KEEP_POCKET || o->early_stopping > 0)
        return FAIL(error, PLA_ERROR_ARGUMENT,
                    "the random order, batch steps, the pocket and early stopping need all the "
                    "rows at once");
    o->keep = wants_average(o) ? o->keep : PLA_KEEP_LAST;
    if (o->init)
        return pla_model_copy(o->init, &r->start, error);
    if (classes == 1)
        return FAIL(error, PLA_ERROR_DATA, "there is only one class: training needs two or more");
    TRY(pla_check_shape(features, (class_list){classes, NULL}, &r->start, error));
    return pla_model_start(features, (class_list){classes, NULL}, true, &r->start, error);
}

void pla_large_close(large_rows *r)
{
    pla_model_free(r->start);
    pla_pool_release(&r->memory);
}

pla_status pla_large_weigh(const large_rows *r, samples *data, pool *memory, pla_error *error)
{
    pla_options o = r->options;
    o.balanced = false;
    if (r->balance)
        pla_classes_weigh(data, r->start->classes, r->balance, false, memory);
    return pla_weigh_samples(data, r->start->classes, &o, memory, error);
}

typedef struct summing {
    const large_rows *rows;
    batch_fn *add;
    void *context;
    double *partial; /* for each shard */
    size_t count;
} summing;

static pla_status add_batch(const summing *s, const pla_data *given, size_t rows_before,
                            const pla_options *o, pool *memory, pla_error *error)
{
    samples data;
    TRY(pla_check_samples(given, s->rows->start, &data, error));
    data.x.rows_before = rows_before;
    TRY(pla_large_weigh(s->rows, &data, memory, error));
    return s->add(s->context, (batch){&data, 0, o, s->partial}, error);
}

static pla_status add_stream(const summing *s, const pla_options *o, pla_error *error)
{
    const pla_stream *stream = s->rows->stream;
    for (size_t rows = 0;;) {
        pla_data given = {0};
        TRY(stream->next(stream->context, &given, error));
        if (given.x.rows == 0)
            return rows ? PLA_OK : FAIL(error, PLA_ERROR_DATA, "there are no rows");
        pool memory = {0};
        const pla_status status = add_batch(s, &given, rows, o, &memory, error);
        pla_pool_release(&memory);
        TRY(status);
        if (!o->progress(o->context, 0))
            return FAIL_WITH(error, PLA_ERROR_CANCELLED);
        rows += given.x.rows;
    }
}

static pla_status add_shard(void *context, size_t shard, const pla_options *o, pla_error *error)
{
    const summing *s = context;
    const large_rows *r = s->rows;
    if (r->stream)
        return add_stream(s, o, error);
    pla_error cause;
    const pla_status status = s->add(
        s->context, (batch){&r->shards[shard], shard, o, s->partial + shard * s->count}, &cause);
    return status ? FAIL(error, status, "shard %zu: %.900s", r->mixing.first_shard + shard + 1,
                         cause.message)
                  : PLA_OK;
}

static pla_status add_in_order(const summing *s, double *sums, pla_error *error)
{
    const pla_mixing *m = &s->rows->mixing;
    const size_t shards = s->rows->count;
    for (size_t first = 0; first < s->count; first += PIECE) {
        const size_t count = smaller(PIECE, s->count - first);
        memset(sums + first, 0, count * sizeof *sums);
        if (m->first_shard > 0)
            TRY(m->receive(m->context, sums + first, count, error));
        for (size_t shard = 0; shard < shards; shard++)
            for (size_t j = first; j < first + count; j++)
                sums[j] += s->partial[shard * s->count + j];
        if (m->first_shard + shards < m->all_shards)
            TRY(m->send(m->context, sums + first, count, error));
    }
    return shards < m->all_shards ? m->broadcast(m->context, sums, s->count, error) : PLA_OK;
}

pla_status pla_large_sum(const large_rows *r, batch_fn *add, void *context, double done,
                         double *sums, size_t count, pla_error *error)
{
    double cost = 0;
    for (size_t shard = 0; r->shards && shard < r->count; shard++)
        cost += (double)r->shards[shard].x.rows * row_cost(&r->shards[shard].x) / (double)r->count;
    const unsigned together = pla_useful_threads(
        r->options.threads, r->count, SCORES_PER_VISIT * cost * (double)r->start->classifiers);
    pla_options o = r->options;
    portion fixed = {o, done, 0};
    pla_options_within(&o, &fixed);

    pool memory = {0};
    summing s = {r, add, context, pla_pool_zeros(&memory, r->count, count * sizeof *sums), count};
    pla_status status = pla_pool_status(&memory, error);
    if (!status)
        status = pla_run_each(&o, r->count, together, SIZE_MAX, add_shard, &s, error);
    if (!status)
        status = add_in_order(&s, sums, error);
    pla_pool_release(&memory);
    return status;
}
