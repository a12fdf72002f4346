/* Training with many seeds. */
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/options.h"
#include "core/base/parallel.h"
#include "core/model/evaluate.h"
#include "core/train/train.h"

/* A trial's work, in multiply-adds: its allocations, and then a few epochs. */
#define TRIAL_OVERHEAD 2e4
#define TRIAL_EPOCHS 4

typedef struct repetition {
    task task;
    const pla_data *test;
    pla_options options; /* of each trial, but for its seed and its callback */
    size_t count;
    pla_trial *trials;
    pla_model *first;
    monitor progress;

    pthread_mutex_t lock;  /* guards the rest */
    _Atomic size_t failed; /* the first trial that did, or `count` */
    pla_status status;
    pla_error error;
} repetition;

typedef struct trial_progress {
    repetition *all;
    size_t index;
    double reported;
} trial_progress;

/* Whether the trial should go on. Earlier ones do, so that the failure is the same on any threads.
 */
static bool report_progress(void *context, double fraction)
{
    trial_progress *t = context;
    repetition *r = t->all;
    pla_monitor_advance(&r->progress, (fraction - t->reported) / (double)r->count);
    t->reported = fraction;
    return t->index < r->failed && !has_failed(&r->progress);
}

static pla_status run_trial(repetition *r, size_t index, pla_model **model, pla_error *error)
{
    trial_progress progress = {r, index, 0};
    pla_options o = r->options;
    o.seed += index;
    o.progress = report_progress;
    o.context = &progress;
    const samples counted = {r->task.data.x, r->task.data.labels, NULL};
    double errors = 0;
    TRY(pla_train_task(&r->task, &o, (hooks){0}, model, error));
    TRY(pla_sum_errors(*model, &counted, 0, counted.x.rows, o.threads, &errors, NULL, error));
    pla_trial *trial = &r->trials[index];
    *trial = (pla_trial){pla_model_total(*model), .train_errors = (size_t)errors};
    if (r->test || index == 0)
        TRY(pla_task_widen(&r->task, model, error));
    if (r->test)
        TRY(pla_evaluate(*model, r->test, o.threads, &trial->test_errors, NULL, NULL, error));
    if (!report_progress(&progress, 1))
        return FAIL(error, PLA_ERROR_CANCELLED, "%s", pla_status_message(PLA_ERROR_CANCELLED));
    return PLA_OK;
}

static void run_trials(void *context, size_t first, size_t end)
{
    repetition *r = context;
    pla_error error;
    for (size_t index = first; index < end; index++) {
        pla_model *model;
        const pla_status status = run_trial(r, index, &model, &error);
        if (index == 0)
            r->first = model;
        else
            pla_model_free(model);
        if (!status)
            continue;
        pthread_mutex_lock(&r->lock);
        if (index < r->failed) {
            r->failed = index;
            r->status = status;
            r->error = error;
        }
        pthread_mutex_unlock(&r->lock);
        return;
    }
}

static pla_status run_all(repetition *r, const pla_data *data, pla_error *error)
{
    pla_options *o = &r->options;
    TRY(pla_task_open(&r->task, data, o->init, error));
    const matrix *x = &r->task.data.x;
    const unsigned threads = pla_useful_threads(
        o->threads, r->count, TRIAL_OVERHEAD + TRIAL_EPOCHS * (double)x->rows * row_cost(x));
    r->progress = MONITOR(o->progress, o->context);
    /* The trials that run together share the threads, and the room for copies. */
    o->threads /= threads;
    o->copy_limit = smaller(o->copy_limit, matrix_bytes(x)) / threads;
    pla_parallel(threads, r->count, run_trials, r);
    return r->status ? FAIL(error, r->status, "%s", r->error.message) : PLA_OK;
}

IN_DEFAULT_MODE pla_status repeat(repetition *r, const pla_data *data, const pla_options *options,
                                  pla_model **first, pla_error *error)
{
    if (first)
        *first = NULL;
    TRY(pla_options_read(options, &r->options, error));
    TRY(pla_options_check(&r->options, error));
    if (!data || !r->trials || r->count == 0)
        return FAIL(error, PLA_ERROR_ARGUMENT, "repeating needs data and at least one trial");
    const pla_status status = run_all(r, data, error);
    pla_task_close(&r->task);
    if (first && !status)
        *first = r->first;
    else
        pla_model_free(r->first);
    return status;
}

pla_status pla_repeat(const pla_data *data, const pla_data *test, const pla_options *options,
                      size_t count, pla_trial *trials, pla_model **first, pla_error *error)
{
    repetition r = {.test = test,
                    .count = count,
                    .trials = trials,
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .failed = count};
    RETURN_IN_DEFAULT_MODE(repeat(&r, data, options, first, error));
}
