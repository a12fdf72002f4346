/* A run's life, and what watches its updates: the limits, the average, the pocket and
 * an observer. */
#include "run.h"

#include "indicator.h"

#include <math.h>

static const double WORK_PER_REPORT = 2e7;

static bool is_whole(double value, double eta)
{
    return fabs(value / eta) < INDICATOR_MAX_START && (int32_t)(value / eta) * eta == value;
}

/* With a power of two for eta, whole-numbered rows keep the weights at whole numbers of steps. */
static bool has_whole_steps(const run *r)
{
    const feed *f = &r->job->feed;
    const double eta = r->job->options.eta;
    int exponent;
    if (f->data.weights || frexp(eta, &exponent) != 0.5 || exponent < -30 || exponent > 30)
        return false;
    for (size_t j = 0; r->job->options.init && j < f->layout.features; j++)
        if (r->plane.w[j] != 0 && !is_whole(r->plane.w[j], eta))
            return false;
    return true;
}

/* The tallies become weights only when the run stops, so nothing may be watching those. */
static void use_tallies_if_exact(run *r)
{
    const job *j = r->job;
    const size_t n = j->feed.layout.features;
    if (!j->feed.indicators || !scans(&j->options) || r->pocket || j->hooks.observe ||
        !has_whole_steps(r) || !is_whole(r->plane.bias, j->options.eta))
        return;
    r->tallies = pla_pool_zeros(&r->memory, n + 1, sizeof *r->tallies);
    if (r->tallies && j->options.init)
        pla_tallies_from_plane(n, r->plane, j->options.eta, r->tallies);
}

static void offer_to_pocket(run *r)
{
    size_t bad_row;
    widen_weights(r);
    if (!pla_pocket_offer(r->pocket, r->plane, &bad_row))
        pla_job_fail(r->job, PLA_ERROR_OVERFLOW, bad_row);
    pla_run_tick(r, r->job->feed.data.x.rows / 4);
}

void pla_run_open(run *r, job *j, size_t index, outcome *out)
{
    const pla_options *o = &j->options;
    const size_t n = j->feed.layout.features;
    *r = (run){.job = j, .index = index, .outcome = out, .plane = out->kept, .epoch = 1};
    r->scan.filter.positive = out->positive;
    r->scan.steps[0] = -o->eta;
    r->scan.steps[1] = o->eta;

    /* The kernels need weights with padding of their own, and the pocket keeps another set. */
    const bool filtered = can_filter(&j->feed.layout);
    if (filtered || o->keep == PLA_KEEP_POCKET)
        r->plane.w = pla_pool_zeros(&r->memory, n, sizeof(double));
    if (filtered)
        r->shadow = pla_pool_zeros(&r->memory, n, sizeof *r->shadow);
    if (j->hooks.observe)
        r->seen = pla_pool_zeros(&r->memory, n, sizeof *r->seen);
    if (o->keep == PLA_KEEP_POCKET)
        r->pocket = pla_pool_zeros(&r->memory, 1, sizeof *r->pocket);
    if (r->pocket)
        pla_pocket_open(r->pocket, &j->feed, out->positive, j->inner_threads, out->kept,
                        &r->memory);
    if (r->memory.failed) {
        pla_job_fail(j, PLA_ERROR_MEMORY, 0);
        return;
    }

    if (o->init && r->plane.w != out->kept.w)
        pla_copy_weights(n, out->kept.w, r->plane.w);
    r->whole_steps = filtered && j->feed.layout.type == PLA_U8 && has_whole_steps(r);
    use_tallies_if_exact(r);
    if (r->pocket)
        offer_to_pocket(r);
    pla_policy_start(r);
    pla_run_follow(r);
}

static void leave_outcome(run *r)
{
    const size_t n = r->job->feed.layout.features;
    outcome *out = r->outcome;
    widen_weights(r);
    if (r->tallies)
        pla_tallies_to_plane(n, r->tallies, r->job->options.eta, &r->plane);
    out->epochs = r->epoch;
    out->updates = r->updates;
    if (out->average.w) {
        const double visits = r->visits ? (double)r->visits : 1;
        for (size_t j = 0; j < n; j++)
            if (r->plane.w[j] != 0 || out->average.w[j] != 0)
                out->average.w[j] = r->plane.w[j] - out->average.w[j] / visits;
        out->average.bias = r->plane.bias - out->average.bias / visits;
    }
    if (r->pocket) {
        out->kept.bias = r->pocket->best.bias;
        return;
    }
    if (r->plane.w != out->kept.w)
        pla_copy_weights(n, r->plane.w, out->kept.w);
    out->kept.bias = r->plane.bias;
}

void pla_run_close(run *r)
{
    size_t bad_row;
    if (!r->job->status && r->pocket && !pla_pocket_finish(r->pocket, &bad_row))
        pla_job_fail(r->job, PLA_ERROR_OVERFLOW, bad_row);
    if (!r->job->status)
        leave_outcome(r);
    if (r->job->options.progress && r->reported > 0)
        pla_job_progress(r->job, 1 - r->reported);
    pla_job_count(r->job, &r->counts);
    pla_screen_close(&r->screen);
    pla_pool_release(&r->memory);
}

static void show(run *r, bool ends_epoch)
{
    job *j = r->job;
    if (!j->hooks.observe || j->status)
        return;
    widen_weights(r);
    sighting seen = {r->index, r->epoch, r->updates, ends_epoch, r->plane};
    if (j->scaling.sd) {
        pla_copy_weights(j->feed.layout.features, r->plane.w, r->seen);
        seen.plane.w = r->seen;
        pla_scaling_fold(j->scaling, j->feed.layout.features, &seen.plane);
    }
    if (!j->hooks.observe(j->hooks.context, &seen))
        pla_job_fail(j, PLA_ERROR_CANCELLED, 0);
}

static void stop(run *r, pla_stop reason)
{
    r->stopped = true;
    r->outcome->stop = reason;
}

static void add_to_bias(const run *r, size_t count, const double *steps, double *bias)
{
    double sum = *bias;
    for (size_t i = 0; i < count && !r->job->options.no_bias; i++)
        sum += steps[i];
    *bias = sum;
}

static void apply_log(run *r, updater by)
{
    const feed *f = &r->job->feed;
    const update_log *log = &r->scan.log;
    if (by == BY_FILTER && r->arithmetic == ARITHMETIC_U8_I16)
        r->stale = true;
    else if (by != BY_FILTER || r->arithmetic != ARITHMETIC_F64)
        pla_rule_add(f->backend, &f->layout, log->count, log->values, log->steps, r->plane.w);
    add_to_bias(r, log->count, log->steps, &r->plane.bias);
}

static void add_log_to_average(run *r)
{
    const feed *f = &r->job->feed;
    const update_log *log = &r->scan.log;
    double steps[LOG_CAPACITY];
    for (size_t i = 0; i < log->count; i++)
        steps[i] = (double)(int64_t)log->visits[i] * log->steps[i];
    pla_rule_add(f->backend, &f->layout, log->count, log->values, steps, r->outcome->average.w);
    add_to_bias(r, log->count, steps, &r->outcome->average.bias);
}

void pla_run_settle(run *r, updater by)
{
    update_log *log = &r->scan.log;
    if (log->count == 0)
        return;
    if (by != BY_RULE)
        apply_log(r, by);
    if (r->outcome->average.w)
        add_log_to_average(r);
    r->updates += log->count;
    const uint64_t visits = log->visits[log->count - 1] + 1;
    log->count = 0;

    if (r->pocket)
        offer_to_pocket(r);
    show(r, false);
    if (r->updates == r->job->options.max_updates) {
        r->visits = visits;
        stop(r, PLA_STOP_MAX_UPDATES);
        show(r, true);
    }
    pla_run_follow(r);
}

void pla_run_end_epoch(run *r, size_t visits)
{
    r->visits += visits;
    const bool separated = updates_made(r) == r->updates_before_epoch;
    if (separated || r->epoch == r->job->options.max_epochs) {
        settle_scan(r);
        stop(r, separated ? PLA_STOP_SEPARATED : PLA_STOP_MAX_EPOCHS);
    }
    show(r, true);
    r->updates_before_epoch = updates_made(r);
    r->epoch += !r->stopped;
}

void pla_run_tick(run *r, size_t rows)
{
    const job *j = r->job;
    if (!j->options.progress)
        return;
    r->work += (double)rows * (double)row_cost(&j->feed.data.x);
    if (r->work < WORK_PER_REPORT)
        return;
    r->work = 0;
    const double per_epoch = j->options.order == PLA_ORDER_RANDOM ? 1 : (double)j->feed.data.x.rows;
    const double by_epochs =
        (double)(r->scan.first_visit + r->place) / per_epoch / (double)j->options.max_epochs;
    const double by_updates =
        j->options.max_updates ? (double)r->updates / (double)j->options.max_updates : 0;
    const double done = fmax(fmax(by_epochs, by_updates), r->reported);
    pla_job_progress(r->job, done - r->reported);
    r->reported = done;
}
