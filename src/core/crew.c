#include "crew.h"

#include "parallel.h"
#include "schedule.h"

/* Runs that take turns on a block should keep their weights in cache too. */
enum { MAX_GROUP = 64, EXPECTED_EPOCHS = 4 };

typedef struct crew {
    job *job;
    outcome *outcomes;
    remembered shared; /* complete, unless there is one classifier */
} crew;

static bool reshuffles(const pla_options *o)
{
    return o->order == PLA_ORDER_RESHUFFLE && !o->batch;
}

static bool revisits_in_order(const job *j)
{
    return !reshuffles(&j->options) && j->options.max_epochs > 1;
}

static void train_group(const crew *c, size_t first, size_t count)
{
    job *j = c->job;
    pool memory = {0};
    run *runs = pla_pool_array(&memory, count, sizeof *runs);
    uint32_t *order =
        reshuffles(&j->options) ? pla_identity_order(j->feed.data.x.rows, &memory) : NULL;
    sequence q;
    pla_sequence_open(&q, &j->feed, order ? order : j->feed.order, &memory);
    if (memory.failed) {
        pla_job_fail(j, PLA_ERROR_MEMORY, 0);
        pla_pool_release(&memory);
        return;
    }
    q.kept = c->shared;

    for (size_t k = 0; k < count; k++)
        pla_run_open(&runs[k], j, first + k, &c->outcomes[first + k]);
    if (j->options.batch)
        pla_schedule_batches(runs, &q);
    else if (j->options.order == PLA_ORDER_RANDOM)
        pla_schedule_random(runs, &q);
    else
        pla_schedule_epochs(runs, count, &q, order);
    for (size_t k = 0; k < count; k++)
        pla_run_close(&runs[k]);
    pla_pool_release(&memory);
}

static void train_classifiers(void *context, size_t first, size_t end)
{
    const crew *c = context;
    const job *j = c->job;
    const bool alone =
        !scans(&j->options) || j->options.keep == PLA_KEEP_POCKET || j->hooks.observe;
    const size_t group = alone ? 1 : MAX_GROUP;
    for (; first < end && !j->status; first += group)
        train_group(c, first, smaller(group, end - first));
}

void pla_crew_train(job *j, outcome *outcomes, pool *memory)
{
    const pla_options *o = &j->options;
    const pla_matrix *x = &j->feed.data.x;
    const double epochs = o->max_epochs < EXPECTED_EPOCHS ? (double)o->max_epochs : EXPECTED_EPOCHS;
    const double cost = epochs * (double)x->rows * (double)row_cost(x);
    const unsigned threads =
        j->hooks.observe ? 1 : pla_useful_threads(o->threads, j->classifiers, cost);
    j->inner_threads = o->threads / threads;

    /* One classifier measures its rows as it first meets them. Several share the result. */
    sequence q = {.feed = &j->feed, .all = pla_matrix_span(x)};
    q.all.rows = j->feed.order;
    if (revisits_in_order(j))
        pla_sequence_remember(&q, memory);
    if (j->classifiers > 1)
        pla_sequence_complete(&q, o->threads);
    pla_parallel(threads, j->classifiers, train_classifiers, &(crew){j, outcomes, q.kept});
}
