/* One classifier in training. */
#ifndef PLA_CORE_RUN_H
#define PLA_CORE_RUN_H

#include "job.h"
#include "pocket.h"
#include "screen.h"

/* What a run leaves behind. `kept` and `average` point into the models being built. */
typedef struct outcome {
    int32_t positive;
    plane kept;    /* the starting weights; then the last ones, or the pocket's */
    plane average; /* zeros; `w` is NULL if it is not wanted */
    pla_stop stop;
    uint64_t epochs;
    uint64_t updates;
} outcome;

enum { FAR_BYTES = 24 << 20 }; /* more than a last-level cache can be counted on to hold */

/* Which stages are in use, and the observations that decide it. */
typedef struct policy {
    bool wants_norms; /* the filter would pay; it starts once a window has them */
    bool filter;
    bool sieve;
    bool screen;
    double mistake_rate;
    double undecided_rate;
    uint64_t reviewed_visits;
    uint64_t reviewed_updates;
    stage_counts reviewed;
    uint64_t undecided;
    uint64_t next_sieve_epoch;
    uint64_t next_screen_epoch;
    uint64_t read_at_snapshot;
    uint64_t sifted_at_snapshot;
    uint64_t failed_screens;
} policy;

typedef struct run {
    job *job;
    size_t index;
    outcome *outcome;
    pool memory;

    /* The rule's weights. A filter's logged updates reach them when the run is settled. */
    plane plane;
    uint64_t epoch;   /* from 1 */
    uint64_t updates; /* settled ones */
    uint64_t updates_before_epoch;
    uint64_t visits; /* up to the end of the last epoch, or to where the run stopped */
    bool stopped;
    size_t place; /* the next visit in the window */

    scan scan;
    policy policy;
    stage_counts counts;
    bool filtering; /* whether the scan's filter follows the weights */
    arithmetic arithmetic;
    bool stale;       /* the settled weights are in the 16-bit filter alone: see widen_weights */
    bool whole_steps; /* every weight is, and will stay, a whole number of steps */
    float *shadow;
    const span *floats; /* NULL, or the copy that the filter reads */
    int64_t *tallies;   /* NULL, or the weights and bias in steps, for indicator rows */
    const byte_copy *bytes;
    sieve sieve;
    screen screen;
    bool screening; /* whether the screen's list may be used */

    pocket *pocket;
    double *seen; /* the weights for raw rows, for an observer */
    double work;  /* since the last report of progress */
    double reported;
} run;

/* Both record any failure in the job. */
void pla_run_open(run *r, job *j, size_t index, outcome *out);
void pla_run_close(run *r);

static inline bool is_running(const run *r)
{
    return !r->stopped && !atomic_load_explicit(&r->job->status, memory_order_relaxed);
}

/* Whether updates are made as the rows are visited, and not after a search for mistakes. */
static inline bool scans(const pla_options *o)
{
    return !o->batch && o->order != PLA_ORDER_RANDOM;
}

static inline uint64_t updates_made(const run *r)
{
    return r->updates + r->scan.log.count;
}

/* To be called before the weights of a settled run are read. */
static inline void widen_weights(run *r)
{
    const feed *f = &r->job->feed;
    if (r->stale)
        f->backend->i16_to_f64(f->layout.features, (void *)r->shadow, r->job->options.eta,
                               r->plane.w);
    r->stale = false;
}

/* Who made the updates in the log. */
typedef enum updater { BY_NOBODY_YET, BY_FILTER, BY_RULE } updater;

/* Empties the log: brings the weights up to date, and shows them to all that watch or
 * follow them. */
void pla_run_settle(run *r, updater by);

/* Settles whatever a scan has left in the log. */
static inline void settle_scan(run *r)
{
    pla_run_settle(r, r->filtering ? BY_FILTER : BY_RULE);
}

/* Ends an epoch of that many visits, and stops the run if it is over. */
void pla_run_end_epoch(run *r, size_t visits);

/* Notes work done on that many rows, for the caller's progress callback. */
void pla_run_tick(run *r, size_t rows);

/* follow.c: sets the stages in use to the weights of a settled run. */
void pla_run_follow(run *r);

/* scan.c: visits a window's rows from r->place to at least `until`. Returns false, with r->place at
 * the row, if a score is not finite. */
bool pla_run_advance(run *r, const span *window, size_t until);

/* policy.c: chooses the first stages, and reconsiders the choices that cost nothing to change. */
void pla_policy_start(run *r);
void pla_policy_review(run *r, const span *window);
int pla_policy_tile_height(const run *r);

/* plan.c: reconsiders the others, before an epoch whose one window is `all`. */
void pla_plan_epoch(run *r, const span *all);

#endif
