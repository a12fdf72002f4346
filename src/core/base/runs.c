#include "core/base/runs.h"

#include "core/base/error.h"
#include "core/base/monitor.h"
#include "core/base/parallel.h"

#include <math.h>

static bool report_portion(void *context, double fraction)
{
    const portion *p = context;
    return p->whole.progress(p->whole.context, fmin(p->from + p->share * fraction, 1));
}

void pla_options_within(pla_options *o, portion *p)
{
    o->progress = p->whole.progress ? report_portion : NULL;
    o->context = p;
}

typedef struct runs {
    pla_options options; /* of each, but for its callback */
    size_t count;
    run_fn *run;
    void *context;
    monitor progress;
    _Atomic size_t next;

    pthread_mutex_t lock;  /* guards the rest */
    _Atomic size_t failed; /* the first run that did, or `count` */
    pla_status status;
    pla_error error;
} runs;

typedef struct run_progress {
    runs *all;
    size_t index;
    double reported;
} run_progress;

/* Whether the run should go on. Earlier ones do, so that the failure is the same on any threads. */
static bool report_progress(void *context, double fraction)
{
    run_progress *p = context;
    runs *r = p->all;
    pla_monitor_advance(&r->progress, (fraction - p->reported) / (double)r->count);
    p->reported = fraction;
    return p->index < r->failed && !has_failed(&r->progress);
}

static pla_status run_one(runs *r, size_t index, pla_error *error)
{
    run_progress progress = {r, index, 0};
    pla_options o = r->options;
    o.progress = report_progress;
    o.context = &progress;
    TRY(r->run(r->context, index, &o, error));
    if (!report_progress(&progress, 1))
        return FAIL_WITH(error, PLA_ERROR_CANCELLED);
    return PLA_OK;
}

/* Runs differ in length, so each thread takes the next when it is free. */
static void take_runs(void *context, size_t first, size_t end)
{
    runs *r = context;
    pla_error error;
    (void)first, (void)end;
    for (size_t index; (index = r->next++) < r->failed;) {
        const pla_status status = run_one(r, index, &error);
        if (!status)
            continue;
        pthread_mutex_lock(&r->lock);
        if (index < r->failed) {
            r->failed = index;
            r->status = status;
            r->error = error;
        }
        pthread_mutex_unlock(&r->lock);
    }
}

pla_status pla_run_each(const pla_options *options, size_t count, unsigned together,
                        size_t data_bytes, run_fn *run, void *context, pla_error *error)
{
    runs r = {*options,
              count,
              run,
              context,
              MONITOR(options->progress, options->context),
              .lock = PTHREAD_MUTEX_INITIALIZER,
              .failed = count};
    r.options.threads /= together;
    r.options.copy_limit =
        (data_bytes < r.options.copy_limit ? data_bytes : r.options.copy_limit) / together;
    pla_parallel(together, together, take_runs, &r);
    return r.status ? FAIL(error, r.status, "%s", r.error.message) : PLA_OK;
}
