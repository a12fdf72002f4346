#include "core/train/job.h"

#include "core/base/error.h"
#include "core/base/options.h"
#include "core/base/parallel.h"
#include "core/train/pocket.h"

#include <math.h>
#include <string.h>

/* What a run is counted on to take, when threads are weighed: its allocations, as multiply-adds,
 * and then a few epochs. */
#define RUN_OVERHEAD 2e4
#define EXPECTED_EPOCHS 4

/* What watches one classifier, an update at a time. */
typedef struct watchers {
    job *job;
    trainer *trainer;
    size_t classifier;
    pocket *pocket;
} watchers;

static void observe(void *context, const sighting *seen)
{
    const watchers *w = context;
    job *j = w->job;
    if (w->pocket && !seen->ends_epoch) {
        const matrix *x = &j->source.rows.data.x;
        pla_pocket_offer(w->pocket, seen->plane);
        /* A count stops after about a quarter of the rows. */
        pla_trainer_tick(w->trainer, (double)x->rows / 4 * row_cost(x), 0);
    }
    if (!j->hooks.observe)
        return;
    sighting shown = *seen;
    if (seen->row_number != SIZE_MAX)
        shown.row_number = caller_row(j, seen->row_number);
    if (w->pocket && seen->ends_epoch == j->hooks.at_epochs)
        shown.pocket = pla_pocket_best(w->pocket);
    if (!has_failed(&j->monitor) &&
        !j->hooks.observe(j->hooks.context, w->classifier, j->scaling, &shown))
        pla_monitor_fail(&j->monitor, PLA_ERROR_CANCELLED, 0);
}

static bool is_watched(const job *j)
{
    return j->options->keep == PLA_KEEP_POCKET || j->hooks.observe;
}

static void run_watched(job *j, trainer *t, size_t k, pool *memory)
{
    classifier *c = t->classifiers;
    const size_t bytes = j->source.rows.data.x.features * sizeof(double);
    watchers w = {j, t, k, NULL};
    pocket pk;
    double *room = pla_pool_array(memory, 1, bytes);
    if (j->options->keep == PLA_KEEP_POCKET) {
        w.pocket = &pk;
        pla_pocket_open(&pk, &j->source, c->positive, j->inner_threads, &j->monitor, memory);
    }
    if (memory->refused)
        return;
    pla_trainer_observe(t, observe, &w, memcpy(room, c->plane.w, bytes));
    pla_schedule_run(t, &j->source, &j->hooks, memory);
    if (!w.pocket)
        return;
    const plane *best = pla_pocket_best(&pk);
    pla_pocket_close(&pk);
    if (has_failed(&j->monitor))
        return;
    memcpy(c->plane.w, best->w, bytes);
    c->plane.bias = best->bias;
    c->shrinkage = NULL;
}

static void train_together(job *j, size_t first, size_t count)
{
    pool memory = {0};
    trainer t;
    pla_trainer_open(&t, j->options, j->classifiers + first, j->histories + first, count,
                     &j->monitor, (double)count / (double)j->count);
    t.early = j->early;
    pla_updater_attach(&t.updater, &j->source.rows, &memory);
    if (is_watched(j))
        run_watched(j, &t, first, &memory);
    else
        pla_schedule_run(&t, &j->source, &j->hooks, &memory);
    if (memory.refused)
        pla_monitor_fail(&j->monitor, PLA_ERROR_MEMORY, memory.refused);
    if (t.reported > 0)
        pla_monitor_advance(&j->monitor, (1 - t.reported) * t.share);
    pla_pool_release(&memory);
}

static void train_share(void *context, size_t first, size_t end)
{
    job *j = context;
    const size_t together = is_watched(j) || !scans(j->options) ? 1 : end - first;
    for (; first < end && !has_failed(&j->monitor); first += together)
        train_together(j, first, together);
}

unsigned pla_runs_together(const pla_options *o, size_t count, const matrix *x)
{
    const double epochs = fmin((double)o->max_epochs, EXPECTED_EPOCHS);
    return pla_useful_threads(o->threads, count,
                              RUN_OVERHEAD + epochs * (double)x->rows * row_cost(x));
}

void pla_job_run(job *j)
{
    const pla_options *o = j->options;
    const bool serial = j->hooks.observe || j->hooks.totals || is_joint(o, j->count);
    const unsigned threads = serial ? 1 : pla_runs_together(o, j->count, &j->source.rows.data.x);
    j->inner_threads = o->threads / threads;
    pla_parallel(threads, j->count, train_share, j);
}

pla_status pla_explain_failure(const monitor *m, const matrix *x, pla_error *error)
{
    switch ((pla_status)m->status) {
    case PLA_OK:
        return PLA_OK;
    case PLA_ERROR_OVERFLOW:
        return pla_matrix_blame(x, m->detail, error);
    case PLA_ERROR_MEMORY:
        return pla_pool_status(&(pool){.refused = m->detail}, error);
    default:
        return FAIL_WITH(error, m->status);
    }
}
