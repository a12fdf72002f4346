/* Other work can only add to a time, so the gate compares each row's fastest run. All figures are
 * logarithms of ratios, and a margin is the most that noise is expected to explain. */
#include "results/gate.h"

#include "results/figures.h"
#include "results/statistics.h"

#include <math.h>
#include <string.h>

/* Each process has its own addresses and pages, which move a row by up to this much, and the rows
 * of a group together by up to this much. */
static const double row_margin = 0.12;
static const double group_margin = 0.03;

/* A call costs up to five cycles more or less, as the predictor of indirect branches has it. */
static const double call_margin_seconds = 1.5e-9;

/* For a trial with no peer to show how the machine's speed changed. */
static const double unknown_drift_margin = 0.1;

/* One row among hundreds has many more chances to stray than its group has. */
static const double lone_row_factor = 2;

/* Of its fastest run, for each item, and without the time that it waited for the CPU. */
static estimate best_time(const row *w)
{
    const double gap = w->sample_count > 1 ? log(w->samples[1] / w->samples[0]) : spread_of(w);
    /* What ran meanwhile has also emptied the caches. */
    return (estimate){log(w->samples[0] / w->items) - w->waited, .own = gap + w->waited / 2};
}

static estimate change_between(const row *a, const row *b)
{
    return (estimate){best_time(b).value - best_time(a).value,
                      hypot(best_time(a).own, best_time(b).own),
                      log1p(call_margin_seconds / a->samples[0])};
}

/* The more certain of two estimates counts for more. */
static void add_weighted(pool *p, estimate e)
{
    pool_add(p, 1 / (pow(margin_of(e), 2) + pow(group_margin, 2)), e);
}

/* Peers run the same code in both files, so their changes are drift and noise. The value is the
 * median, and the margin three deviations, taken from a quartile so that strays do not count. */
static estimate overall_drift(const pairing *p)
{
    double *changes = allocate(p->count, sizeof *changes);
    size_t count = 0;
    for (const match *m = p->matches; m != p->matches + p->count; m++)
        if (m->a->peer && m->a->sample_count > 1)
            changes[count++] = change_between(m->a, m->b).value;
    estimate drift = {0};
    if (count >= FEWEST_SAMPLES) {
        sort_samples(changes, count);
        drift.value = quantile(changes, count, 0.5);
        for (size_t i = 0; i < count; i++)
            changes[i] = fabs(changes[i] - drift.value);
        sort_samples(changes, count);
        drift.own = 3 * quantile(changes, count, 0.75) / 1.15; /* 1.15 for a normal variable */
    }
    return drift;
}

/* A trial's peers took turns with pla, and so met the same machine. A crowded cache slows only the
 * fast ones, so this is the change of the peer that most surely slowed. */
static estimate trial_drift(const pairing *p, const row *a)
{
    estimate drift = {.own = unknown_drift_margin};
    double surest = -INFINITY;
    for (const row *w = a->first; w != a->end; w++) {
        const row *twin = results_find(p->b, w->trial, w->contender);
        /* A peer that trains on one of our backends is pla itself, with other settings. */
        if (!w->peer || (w->backend && is_training(w)) || w->skipped || !twin || twin->skipped)
            continue;
        const estimate e = change_between(w, twin);
        if (e.value - margin_of(e) / 2 > surest) {
            surest = e.value - margin_of(e) / 2;
            drift = e;
        }
    }
    return drift;
}

/* A row's change, less the drift of slower peers. Faster peers are not held against it, since a
 * new BLAS would do that. `worst` gets the change with or without drift, whichever is greater. */
static estimate row_change(const pairing *p, const match *m, estimate overall, estimate *worst)
{
    estimate drift = trial_drift(p, m->a);
    /* The cost of the peers' own calls is no sign of drift. */
    drift.value -= fmax(-drift.shared, fmin(drift.value - overall.value, drift.shared));
    estimate e = change_between(m->a, m->b);
    /* What disturbed these peers more than others need not have disturbed pla as much. */
    const double local = hypot(drift.own, drift.value - overall.value);
    e.own = hypot(hypot(e.own, local), hypot(row_margin, overall.own));
    *worst = e;
    worst->value -= fmin(drift.value, 0);
    e.value -= fmax(drift.value, 0);
    return e;
}

/* If a change is past the limit and past its margin, marks the rows that made it so. */
static void test(estimate e, double limit, double factor, match *first, const match *end)
{
    if (e.value > limit && e.value > factor * hypot(margin_of(e), group_margin))
        for (match *m = first; m != end; m++)
            m->regressed = m->slower;
}

/* Tests each row, each backend's rows, and the whole group. Returns the group's end, and sets
 * `suspect` if the group is past the limit with or without drift. */
static match *judge_group(const pairing *p, match *first, estimate drift, double limit,
                          const char **suspect)
{
    pool group = {0};
    pool at_worst = {0};
    match *m = first;
    while (m != p->matches + p->count && strcmp(m->a->group, first->a->group) == 0) {
        pool backend = {0};
        match *start = m;
        for (const match *end = series_end(p, m); m != end; m++) {
            if (!is_gated(m->a))
                continue;
            estimate worst;
            const estimate change = row_change(p, m, drift, &worst);
            add_weighted(&backend, change);
            add_weighted(&at_worst, worst);
            m->slower = change.value > limit;
            test(change, limit, lone_row_factor, m, m + 1);
        }
        const estimate change = pooled(backend);
        test(change, limit, 1, start, m);
        add_weighted(&group, (estimate){change.value, .own = margin_of(change)});
    }
    test(pooled(group), limit, 1, first, m);
    if (pooled(at_worst).value > limit)
        *suspect = first->a->group;
    return m;
}

/* pla's rows that one side measured, and that the other could have. */
static size_t count_missing(const pairing *p, int side)
{
    size_t missing = 0;
    for (size_t i = 0; i < p->unmatched_count[side]; i++) {
        const row *w = p->unmatched[side][i];
        missing += is_gated(w) && (strcmp(w->backend, (side ? p->b : p->a)->backend) == 0 ||
                                   strstr(fact_of(side ? p->a : p->b, "Backends"), w->backend));
    }
    return missing;
}

static ruling failure(const char *rows, size_t count)
{
    return (ruling){GATE_FAILED, printed("%s: %zu", rows, count)};
}

ruling gate_judge(pairing *p, double percent)
{
    const char *suspect = NULL;
    const estimate drift = overall_drift(p);
    for (match *m = p->matches; p->timed && m != p->matches + p->count;)
        m = judge_group(p, m, drift, log1p(percent / 100), &suspect);
    size_t timed = 0;
    size_t regressed = 0;
    for (const match *m = p->matches; p->timed && m != p->matches + p->count; m++) {
        timed += is_gated(m->a);
        regressed += m->regressed;
    }

    const char *slower = printed("more than %g%% slower", percent);
    if (p->wrong > 0)
        return failure("rows of B with a wrong result", p->wrong);
    if (p->differing_checksums > 0)
        return failure("rows whose checksums differ", p->differing_checksums);
    if (timed == 0)
        return (ruling){GATE_FAILED, "there are no times of pla's to compare"};
    if (regressed > 0)
        return failure(printed("rows %s", slower), regressed);
    if (count_missing(p, 0) > 0)
        return failure("rows of pla's that are missing from B", count_missing(p, 0));
    if (count_missing(p, 1) > timed) /* B may have new rows, but A must cover most */
        return failure("rows of pla's that are missing from A", count_missing(p, 1));
    if (suspect)
        return (ruling){GATE_INCONCLUSIVE,
                        printed("%s may be %s, but noise or drift explains it", suspect, slower)};
    if (p->a->warning || p->b->warning)
        return (ruling){GATE_INCONCLUSIVE,
                        "nothing is clearly slower, but the times cannot be trusted"};
    return (ruling){GATE_PASSED, printed("no group is %s", slower)};
}
