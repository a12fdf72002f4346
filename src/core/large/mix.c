/* Iterative parameter mixing (McDonald, Hall and Mann, 2010). */
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/options.h"
#include "core/base/sized.h"
#include "core/data/order.h"
#include "core/large/checkpoint.h"
#include "core/large/survey.h"
#include "core/train/pass.h"
#include "core/train/task.h"

#include <math.h>
#include <string.h>

HAS_NO_TAIL_PADDING(pla_mixing, context);

/* What lasts of a shard from one epoch to the next. */
typedef struct shard {
    source source;
    uint32_t *order; /* NULL unless it is shuffled again for each epoch */
    generator random;
    uint64_t shuffles;
    experience known;
} shard;

/* The common state and a shard's result both start with the planes of the last weights, and then,
 * if there is an average, those of the weights' sums over the visits. */
typedef struct mixer {
    large_rows rows;
    scaling scaling;
    shard *shards;
    size_t opened;
    size_t plane_numbers; /* in one set of planes: the weights, and then the biases */
    size_t planes_end;

    double *state;  /* the planes, the histories as they were last saved, and a fingerprint */
    double *result; /* the planes, each classifier's updates, and the visits */
    classifier *classifiers;
    history *histories;
    uint64_t epoch;
} mixer;

static pla_model planes_at(const mixer *m, double *numbers)
{
    const pla_model *start = m->rows.start;
    return (pla_model){start->features, start->classifiers, start->classes, numbers,
                       .bias = numbers + start->classifiers * start->features};
}

static bool has_average(const mixer *m)
{
    return m->planes_end > m->plane_numbers;
}

static void write_result(const mixer *m, const classifier *c, const history *h, size_t k,
                         double *result)
{
    const pla_model last = planes_at(m, result);
    const size_t n = last.features;
    if (has_average(m)) {
        const double visits = (double)h->visits;
        pla_trainer_weights(c, h, PLA_KEEP_AVERAGE, 0, n, h->sums.w);
        for (size_t j = 0; j < n; j++)
            h->sums.w[j] *= visits;
        last.bias[m->plane_numbers + k] = pla_trainer_bias(c, h, PLA_KEEP_AVERAGE) * visits;
    }
    pla_trainer_weights(c, h, PLA_KEEP_LAST, 0, n, c->plane.w);
    last.bias[k] = c->plane.bias;
    result[m->planes_end + k] = (double)h->reported_updates;
}

static pla_status train_shard_in(const mixer *m, batch b, pool *memory, pla_error *error)
{
    shard *s = &m->shards[b.shard];
    pla_model last = planes_at(m, memcpy(b.sums, m->state, m->plane_numbers * sizeof *b.sums));
    pla_model sums = planes_at(m, b.sums + (has_average(m) ? m->plane_numbers : 0));
    const size_t count = last.classifiers;
    classifier *c = pla_pool_array(memory, count, sizeof *c);
    history *h = pla_pool_array(memory, count, sizeof *h);
    for (size_t k = 0; !memory->refused && k < count; k++) {
        pla_trainer_start(b.options, &last, has_average(m) ? &sums : NULL, k, false, &c[k], &h[k],
                          memory);
        h[k].stopped = m->histories[k].stopped;
        c[k].limit = h[k].stopped ? 0 : UINT64_MAX;
    }
    TRY(pla_pool_status(memory, error));
    for (; s->order && s->shuffles <= m->epoch; s->shuffles++)
        pla_shuffle(&s->random, b.data->x.rows, s->order);
    const double passes = (double)(b.options->max_epochs - m->epoch);
    TRY(pla_make_pass(
        &(single_pass){b.options, count, c, h, &s->source, s->order, passes, &s->known}, error));
    for (size_t k = 0; k < count; k++)
        write_result(m, &c[k], &h[k], k, b.sums);
    b.sums[m->planes_end + count] = (double)b.data->x.rows;
    return PLA_OK;
}

static pla_status train_shard(void *context, batch b, pla_error *error)
{
    pool memory = {0};
    const pla_status status = train_shard_in(context, b, &memory, error);
    pla_pool_release(&memory);
    return status;
}

/* For the numbers from `first` to `end` - 1 of a set of planes. A mean of equal weights may round,
 * so those that no shard has moved are left alone. */
static void mix_numbers(mixer *m, size_t first, size_t end, bool moved)
{
    const double shards = (double)m->rows.mixing.all_shards;
    for (size_t j = first; moved && j < end; j++)
        m->state[j] = m->result[j] / shards + 0;
    for (size_t j = first + m->plane_numbers; has_average(m) && j < end + m->plane_numbers; j++)
        m->state[j] += m->result[j];
}

static void mix_results(mixer *m)
{
    const pla_options *o = &m->rows.options;
    const size_t count = m->rows.start->classifiers;
    const size_t n = m->rows.start->features;
    const double *updates = m->result + m->planes_end;
    const bool all_moved =
        o->penalty || (is_joint(o, count) && pla_magnitude(PLA_F64, count, updates) >= 1);
    for (size_t k = 0; k < count; k++) {
        history *h = &m->histories[k];
        if (h->stopped)
            continue;
        mix_numbers(m, k * n, (k + 1) * n, all_moved || updates[k] > 0);
        mix_numbers(m, count * n + k, count * n + k + 1, all_moved || updates[k] > 0);
        h->reported_updates += (uint64_t)updates[k];
        h->visits += (uint64_t)updates[count];
    }
}

static size_t state_numbers(const mixer *m)
{
    return m->planes_end + m->rows.start->classifiers * HISTORY_NUMBERS + 1;
}

static pla_status resume(mixer *m, pla_error *error)
{
    const pla_mixing *given = &m->rows.mixing;
    const size_t count = state_numbers(m);
    if (given->resume_count != count || given->resume[count - 1] != m->state[count - 1])
        return FAIL(error, PLA_ERROR_DATA,
                    "the checkpoint is damaged, or is from other shards or options");
    memcpy(m->state, given->resume, count * sizeof *m->state);
    for (size_t k = 0; k < m->rows.start->classifiers; k++) {
        pla_history_restore(m->state + m->planes_end + k * HISTORY_NUMBERS, &m->histories[k]);
        m->epoch = m->histories[k].epochs > m->epoch ? m->histories[k].epochs : m->epoch;
    }
    return PLA_OK;
}

static pla_status run_epochs(mixer *m, pla_error *error)
{
    const large_rows *r = &m->rows;
    const size_t count = r->start->classifiers;
    monitor none = MONITOR(NULL, NULL);
    trainer t;
    pla_trainer_open(&t, &r->options, m->classifiers, m->histories, count, &none, 1);
    for (; pla_trainer_is_running(&t); m->epoch++) {
        TRY(pla_large_sum(r, train_shard, m, (double)m->epoch / (double)r->options.max_epochs,
                          m->result, m->planes_end + count + 1, error));
        mix_results(m);
        pla_trainer_finish_epoch(&t);
        if (!r->mixing.checkpoint)
            continue;
        for (size_t k = 0; k < count; k++)
            pla_history_save(&m->histories[k], m->state + m->planes_end + k * HISTORY_NUMBERS);
        TRY(r->mixing.checkpoint(r->mixing.context, m->state, state_numbers(m), error));
    }
    return PLA_OK;
}

static pla_status make_model(void *context, pla_keep keep, pla_model **model, pla_error *error)
{
    const mixer *m = context;
    const pla_model from =
        planes_at(m, m->state + (keep == PLA_KEEP_AVERAGE ? m->plane_numbers : 0));
    TRY(pla_model_start(from.features, from.classes, false, model, error));
    for (size_t k = 0; k < from.classifiers; k++) {
        const double divisor = keep == PLA_KEEP_AVERAGE ? (double)m->histories[k].visits : 1;
        pla_trainer_record(&m->classifiers[k], &m->histories[k], keep, *model, k);
        for (size_t j = k * from.features; j < (k + 1) * from.features; j++)
            (*model)->weights[j] = from.weights[j] / divisor + 0;
        (*model)->bias[k] = from.bias[k] / divisor + 0;
    }
    return pla_model_finish(*model, error);
}

static pla_status check_shards(large_rows *r, const pla_data *shards, pla_error *error)
{
    r->shards = pla_pool_array(&r->memory, r->count, sizeof *r->shards);
    TRY(pla_pool_status(&r->memory, error));
    for (size_t i = 0; i < r->count; i++) {
        pla_error cause;
        const pla_status status = pla_check_samples(&shards[i], r->start, &r->shards[i], &cause);
        if (status)
            return FAIL(error, status, "shard %zu: %.900s", r->mixing.first_shard + i + 1,
                        cause.message);
    }
    return PLA_OK;
}

static pla_status open_shard(mixer *m, shard *s, samples *data, uint64_t seed, pla_error *error)
{
    large_rows *r = &m->rows;
    const pla_order order = r->options.order;
    TRY(pla_large_weigh(r, data, &r->memory, error));
    uint32_t *numbers =
        order == PLA_ORDER_CYCLIC ? NULL : pla_identity_order(data->x.rows, &r->memory);
    TRY(pla_pool_status(&r->memory, error));
    sequence rows = in_row_order(data, m->scaling);
    *s = (shard){.order = order == PLA_ORDER_RESHUFFLE ? numbers : NULL, .random = {seed}};
    if (order == PLA_ORDER_SHUFFLE) {
        pla_shuffle(&s->random, rows.count, numbers);
        rows.order = numbers;
    }
    pla_source_start(&s->source, rows,
                     smaller(r->options.copy_limit / r->count, matrix_bytes(&data->x)));
    return PLA_OK;
}

static pla_status open_state(mixer *m, pla_error *error)
{
    large_rows *r = &m->rows;
    const pla_model *start = r->start;
    const size_t count = start->classifiers;
    m->plane_numbers = count * (start->features + 1);
    m->planes_end = m->plane_numbers * (r->options.keep == PLA_KEEP_LAST ? 1 : 2);
    m->state = pla_pool_zeros(&r->memory, state_numbers(m), sizeof *m->state);
    m->result = pla_pool_array(&r->memory, m->planes_end + count + 1, sizeof *m->result);
    m->classifiers = pla_pool_zeros(&r->memory, count, sizeof *m->classifiers);
    m->histories = pla_pool_array(&r->memory, count, sizeof *m->histories);
    m->shards = pla_pool_array(&r->memory, r->count, sizeof *m->shards);
    TRY(pla_pool_status(&r->memory, error));
    memcpy(m->state, start->weights, count * start->features * sizeof *m->state);
    memcpy(planes_at(m, m->state).bias, start->bias, count * sizeof *m->state);
    for (size_t k = 0; k < count; k++)
        m->histories[k] = (history){.fewest_errors = UINT64_MAX};
    if (r->mixing.checkpoint || r->mixing.resume)
        TRY(pla_fingerprint_run(r, m->state + state_numbers(m) - 1, error));
    return r->mixing.resume ? resume(m, error) : PLA_OK;
}

static pla_status train(mixer *m, const pla_data *shards, const pla_options *options,
                        pla_error *error)
{
    large_rows *r = &m->rows;
    TRY(pla_large_open(r, options, shards->x.features, r->mixing.classes, error));
    if (r->options.max_updates)
        return FAIL(error, PLA_ERROR_ARGUMENT,
                    "shards update at the same time, so their updates cannot be limited");
    TRY(check_shards(r, shards, error));
    TRY(pla_large_prepare(r, &m->scaling, error));
    TRY(open_state(m, error));
    for (; m->opened < r->count; m->opened++)
        TRY(open_shard(m, &m->shards[m->opened], &r->shards[m->opened],
                       r->options.seed + r->mixing.first_shard + m->opened, error));
    return run_epochs(m, error);
}

IN_DEFAULT_MODE pla_status check_and_train(const pla_data *shards, size_t count,
                                           const pla_mixing *mixing, const pla_options *options,
                                           pla_model **model, pla_report *report, pla_error *error)
{
    mixer m = {.rows.count = count};
    pla_mixing *x = &m.rows.mixing;
    if (model)
        *model = NULL;
    if (!model || !shards || !count || !mixing || !read_sized(mixing, x, sizeof *x))
        return FAIL(error, PLA_ERROR_ARGUMENT,
                    "the shards, the mixing, its size or the model pointer is missing");
    x->all_shards = x->all_shards ? x->all_shards : count;
    if (count > x->all_shards || x->first_shard > x->all_shards - count ||
        (count < x->all_shards && !(x->receive && x->send && x->broadcast)))
        return FAIL(
            error, PLA_ERROR_ARGUMENT,
            "the shards must be among `all_shards`, with three callbacks to reach any others");
    pla_status status = train(&m, shards, options, error);
    for (size_t i = 0; i < m.opened; i++)
        pla_source_finish(&m.shards[i].source);
    if (!status)
        status = pla_large_keep(&m.rows, m.scaling, make_model, &m, model, report, error);
    pla_large_close(&m.rows);
    return status;
}

pla_status pla_train_mixed(const pla_data *shards, size_t count, const pla_mixing *mixing,
                           const pla_options *options, pla_model **model, pla_report *report,
                           pla_error *error)
{
    RETURN_IN_DEFAULT_MODE(check_and_train(shards, count, mixing, options, model, report, error));
}
