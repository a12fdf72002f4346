#include "core/train/schedule.h"

#include "core/base/options.h"
#include "core/data/order.h"
#include "core/scan/exact.h"

#include <string.h>

enum {
    ROWS_PER_DRAW = 16, /* of the data, for each row that `random` tries before it lists them all */
    PASSES_TO_COPY = 4  /* of a search, from which packing the rows once pays */
};

static void run_epochs(trainer *t, source *from, const hooks *h, pool *memory)
{
    const pla_options *o = t->options;
    const size_t rows = from->rows.count;
    uint32_t *order = o->order == PLA_ORDER_RESHUFFLE ? pla_identity_order(rows, memory) : NULL;
    if (memory->refused)
        return;
    generator g = {o->seed};
    scanner s;
    pla_scanner_open(&s, &t->updater, t->classifiers, t->count, from, order,
                     h->policy ? h->policy : pla_policy, h->totals);
    for (uint64_t epoch = 0; pla_trainer_is_running(t); epoch++) {
        if (order)
            pla_shuffle(&g, rows, order);
        pla_trainer_visit(t, &s, (double)(o->max_epochs - epoch));
        pla_trainer_finish_epoch(t);
    }
    pla_scanner_close(&s);
}

/* Finding every mistake of the weights as they stand. */
typedef struct search {
    trainer *trainer;
    source *source;
    judge judge;
    estimator *estimator;
    uint64_t *marks; /* a bit for each row that is a mistake */
    uint64_t passes;
} search;

static void tick(trainer *t, const sequence *q, size_t rows)
{
    pla_trainer_tick(t, (double)rows * row_cost(&q->data.x),
                     (double)t->histories->epochs / (double)t->options->max_epochs);
}

static size_t mark_mistakes(search *s)
{
    const classifier *c = s->trainer->classifiers;
    monitor *progress = s->trainer->updater.monitor;
    judge *j = &s->judge;
    const sequence *q = j->packed.rows;
    if (j->estimating && ++s->passes == PASSES_TO_COPY)
        j->packed = pla_source_packed(s->source, j->packed.packing, KEEP_ALL);
    if (j->estimating)
        pla_estimator_set(s->estimator, j->packed.packing, q->data.x.features, c->plane, 0);
    memset(s->marks, 0, (q->count / STRIP + 1) * sizeof *s->marks);
    size_t total = 0;
    for (size_t first = 0; first < q->count && !has_failed(progress); first += j->count) {
        uint64_t found;
        pla_judge_estimate(j, first, s->estimator, 1);
        const size_t bad_row = pla_judge_mistakes(j, 0, s->estimator, c->plane, false, &found);
        if (bad_row != SIZE_MAX)
            pla_monitor_fail(progress, PLA_ERROR_OVERFLOW, bad_row);
        for (size_t i = first; q->data.weights && i < first + j->count; i++) {
            const double y = rule_y(q->data.labels[i], c->positive);
            found &= ~((uint64_t)(weight_of(&q->data, i, y) == 0) << (i - first));
        }
        s->marks[first / STRIP] |= found << first % STRIP;
        total += (size_t)__builtin_popcountll(found);
        tick(s->trainer, q, j->count);
    }
    return total;
}

static void run_batches(search *s)
{
    trainer *t = s->trainer;
    classifier *c = t->classifiers;
    const sequence *q = s->judge.packed.rows;
    while (pla_trainer_is_running(t)) {
        mark_mistakes(s);
        for (size_t first = 0; first < q->count; first += STRIP)
            for (uint64_t bits = s->marks[first / STRIP]; bits && is_running(c); bits &= bits - 1)
                log_mistake(&t->updater, c, q, first + (size_t)__builtin_ctzll(bits));
        pla_updater_flush(&t->updater, c);
        pla_trainer_count_visits(t, q->count);
        pla_trainer_finish_epoch(t);
    }
}

static size_t nth_mark(const uint64_t *marks, size_t n)
{
    size_t word = 0;
    for (; n >= (size_t)__builtin_popcountll(marks[word]); word++)
        n -= (size_t)__builtin_popcountll(marks[word]);
    uint64_t bits = marks[word];
    for (; n > 0; n--)
        bits &= bits - 1;
    return word * STRIP + (size_t)__builtin_ctzll(bits);
}

/* A uniformly chosen mistake, or SIZE_MAX. The first mistake among rows drawn at random is as
 * uniform as one drawn from the full list, and is found much sooner. */
static size_t draw_mistake(search *s, generator *g)
{
    trainer *t = s->trainer;
    const sequence *q = s->judge.packed.rows;
    for (size_t draws = 0; draws <= q->count / ROWS_PER_DRAW; draws++) {
        const size_t i = random_below(g, (uint32_t)q->count);
        tick(t, q, 8); /* a row that is reached at random costs about as much */
        if (pla_exact_verdict(&t->updater, t->classifiers, q, i) == MISTAKE)
            return i;
    }
    const size_t mistakes = mark_mistakes(s);
    return mistakes ? nth_mark(s->marks, random_below(g, (uint32_t)mistakes)) : SIZE_MAX;
}

/* Each update is an epoch of one visit. */
static void run_at_random(search *s)
{
    trainer *t = s->trainer;
    generator g = {t->options->seed};
    uint32_t drawn;
    sequence one = *s->judge.packed.rows;
    t->order = one.order = &drawn;
    while (pla_trainer_is_running(t)) {
        const size_t i = draw_mistake(s, &g);
        if (i == SIZE_MAX) {
            pla_trainer_separate(t, 0);
            return;
        }
        drawn = (uint32_t)i;
        log_mistake(&t->updater, t->classifiers, &one, 0);
        pla_updater_flush(&t->updater, t->classifiers);
        pla_trainer_count_visits(t, 1);
        pla_trainer_finish_epoch(t);
    }
    t->order = NULL;
}

void pla_schedule_run(trainer *t, source *from, const hooks *h, pool *memory)
{
    const matrix *x = &from->rows.data.x;
    if (scans(t->options)) {
        run_epochs(t, from, h, memory);
        return;
    }
    const packing p = pla_policy_packing(x, 1);
    search s = {t, from, .marks = pla_pool_array(memory, x->rows / STRIP + 1, sizeof *s.marks)};
    pla_judge_open(&s.judge, pla_source_packed(from, p, KEEP_NONE), NULL, t->options->margin,
                   memory);
    s.estimator = pla_estimators_open(p, s.judge.estimating ? x->features : 0, 1, memory);
    if (memory->refused)
        return;
    s.estimator->positive = t->classifiers->positive;
    (t->options->batch ? run_batches : run_at_random)(&s);
}
