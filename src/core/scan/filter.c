#include "core/scan/filter.h"

#include "core/scan/joint.h"
#include "core/scan/replay.h"

#include <math.h>

enum {
    SCALE_SAMPLE = 4,   /* rows, which tell how large a block's steps are */
    ROWS_PER_CHECK = 2, /* that an anchor scores, in turn, in the time of one check */
    LEAST_RESCAN = 64   /* rows */
};

void pla_filter_open(filter *f, updater *u, classifier *classifiers, size_t count,
                     const packed_rows *rows, pool *memory)
{
    const matrix *x = &rows->rows->data.x;
    const bool own_bytes = rows->packing == AS_BYTES && seen_form(rows->rows).type == PLA_U8;
    *f = (filter){.updater = u,
                  .classifiers = classifiers,
                  .packing = rows->packing,
                  .whole_steps =
                      own_bytes && !rows->rows->data.weights && is_power_of_two(u->rule.eta),
                  .rule = pla_scan_rule(&u->rule, rows, memory),
                  .estimators = pla_estimators_open(rows->packing, x->features, count, memory),
                  .followed = pla_pool_array(memory, count, sizeof *f->followed),
                  /* The odd line keeps the lists out of each other's cache sets. */
                  .note_pitch = rows->block_rows + CACHE_LINE / sizeof *f->notes};
    const size_t together = u->rule.joint ? count : smaller(count, MAX_SET);
    f->notes = pla_pool_array(memory, together * f->note_pitch, sizeof *f->notes);
    if (u->rule.joint) {
        f->rule.scores = pla_pool_array(memory, count, sizeof(float[MAX_LANES]));
        f->drifted = pla_pool_zeros(memory, count, sizeof(bool));
        f->rule.contenders = pla_pool_array(memory, count, sizeof(bool));
    }
    for (size_t k = 0; !memory->refused && k < count; k++) {
        f->estimators[k].positive = classifiers[k].positive;
        f->estimators[k].least_unit =
            f->whole_steps ? (float)fmin(u->rule.eta, MAX_ESTIMATED_LENGTH) : 0;
        f->followed[k] = STALE;
    }
}

void pla_filter_anchor(filter *f, const sequence *q, pool *memory)
{
    anchor *a = &f->anchor;
    const uint64_t checks = f->updater->tally.checks;
    if (a->rows && (checks - a->checks) * ROWS_PER_CHECK < q->count)
        return;
    if (!a->rows)
        pla_anchor_open(a, q, memory);
    if (!a->rows)
        return;
    pla_anchor_set(a, f->classifiers->plane);
    a->checks = checks;
    f->followed[0] = STALE;
}

placed_block pla_filter_block(const filter *f, const packed_rows *rows, size_t first,
                              const packer *room)
{
    placed_block b = {rows->rows, first, pla_packed_block(rows, first, room)};
    if (f->anchor.rows)
        b.block.anchors = pla_anchor_scores(&f->anchor, b.rows, first, b.block.count);
    return b;
}

/* What a few updates like the block's first could add to any one weight. */
static double expected_growth(const filter *f, const block *b)
{
    const origin *o = &b->origin;
    double scales = 0;
    for (size_t i = 0; has_integers(f->packing) && i < SCALE_SAMPLE; i++) {
        const double weight = origin_weight(o, i % b->count, true);
        scales +=
            weight *
            (b->lossless ? 1 : ((const row_tail *)(b->values + (i + 1) * b->pitch))[-1].scale);
    }
    return f->rule.eta * integer_limit(f->packing) * scales;
}

/* Whole steps on bytes lose nothing while a unit is at most a step. */
static bool are_integers(const estimator *e, double step, size_t n, const double *w)
{
    const int16_t *integers = e->w;
    bool same = e->unit <= step && e->error < INFINITY;
    for (size_t j = 0; same && j < n; j++)
        same = integers[j] * (double)e->unit == w[j];
    return same;
}

static void set_estimator(const filter *f, const block *b, estimator *e, plane weights)
{
    if (f->anchor.rows)
        pla_anchor_estimator(&f->anchor, e, weights, expected_growth(f, b));
    else
        pla_estimator_set(e, f->packing, b->features, weights, expected_growth(f, b));
    e->exact =
        f->whole_steps && !f->anchor.rows && are_integers(e, f->rule.eta, b->features, weights.w);
}

static estimator ready_estimator(filter *f, const block *b, size_t k, size_t slot)
{
    const classifier *c = &f->classifiers[k];
    if (f->followed[k] != c->updates)
        set_estimator(f, b, &f->estimators[k], c->plane);
    f->followed[k] = c->updates;
    estimator e = f->estimators[k];
    e.notes = f->notes + slot * f->note_pitch;
    e.end = (uint32_t)b->count;
    return e;
}

size_t pla_filter_advance(filter *f, const placed_block *b, size_t k, size_t first, size_t end,
                          double room)
{
    estimator e = ready_estimator(f, &b->block, k, 0);
    e.end = (uint32_t)end;
    e.room = room < e.room ? (float)room : e.room;
    pla_scans(f->packing)->scan(&b->block, first, &f->rule, &e, 1);
    end = pla_replay(f, b, k, &e);
    f->updater->tally.visits += end - first;
    return end;
}

/* What is scanned past a wrong guess is wasted, so after one the scans start short and double. */
static void resume(filter *f, const placed_block *b, size_t k, size_t first, size_t reach)
{
    while (first < b->block.count && is_running(&f->classifiers[k]) &&
           !has_failed(f->updater->monitor)) {
        const size_t end = smaller(first + reach, b->block.count);
        first = pla_filter_advance(f, b, k, first, end, INFINITY);
        reach = first == end ? 2 * reach : LEAST_RESCAN;
    }
}

void pla_filter_finish(filter *f, const placed_block *b, size_t k, size_t first)
{
    resume(f, b, k, first, MAX_BLOCK);
}

void pla_filter_visit(filter *f, const placed_block *b, const size_t *set, size_t count)
{
    estimator scanned[MAX_SET];
    size_t ends[MAX_SET];
    for (size_t slot = 0; slot < count; slot++)
        scanned[slot] = ready_estimator(f, &b->block, set[slot], slot);
    pla_scans(f->packing)->scan(&b->block, 0, &f->rule, scanned, count);
    for (size_t slot = 0; slot < count; slot++) {
        ends[slot] = pla_replay(f, b, set[slot], &scanned[slot]);
        f->updater->tally.visits += ends[slot];
    }
    for (size_t slot = 0; slot < count; slot++)
        resume(f, b, set[slot], ends[slot], LEAST_RESCAN);
}

/* Settles a doubt by the rule. The next scan makes the update, so that the estimators follow it. */
static void settle_doubt(filter *f, const placed_block *b, size_t count, joint_scan *scan)
{
    updater *u = f->updater;
    const size_t i = row_of(b->rows, b->first + scan->next);
    const size_t own = pla_joint_class(f->classifiers, count, b->rows->data.labels[i]);
    lead l;
    u->tally.checks += count / 2; /* it costs about as much as doubts of half the classes alone */
    if (pla_joint_lead(u, f->classifiers, count, f->rule.contenders, visited_row(u, b->rows, i), i,
                       own, &l) &&
        rule_is_joint_mistake(&u->rule, l.apart, l.best, 1))
        scan->rival = l.winner;
    else
        scan->next++;
}

size_t pla_filter_visit_jointly(filter *f, const placed_block *b, size_t count)
{
    updater *u = f->updater;
    joint_scan scan = {.updates = u->joint_updates, .rival = NO_RIVAL};
    while (scan.next < b->block.count && scan.updates && !has_failed(u->monitor)) {
        for (size_t k = 0; k < count; k++) {
            f->estimators[k] = ready_estimator(f, &b->block, k, k);
            f->estimators[k].noted = 0;
        }
        pla_scans(f->packing)->scan_jointly(&b->block, &f->rule, f->estimators, count, &scan);
        for (size_t k = 0; k < count; k++) {
            if (!f->estimators[k].noted)
                continue;
            (void)pla_replay(f, b, k, &f->estimators[k]);
            f->drifted[k] = true;
            f->followed[k] = scan.followed ? f->classifiers[k].updates : STALE;
        }
        scan.rival = NO_RIVAL;
        if (scan.in_doubt)
            settle_doubt(f, b, count, &scan);
    }
    /* An estimator's bound holds through one block's updates. */
    for (size_t k = 0; k < count; k++) {
        f->followed[k] = f->drifted[k] ? STALE : f->followed[k];
        f->drifted[k] = false;
    }
    u->joint_updates = scan.updates;
    u->tally.visits += scan.next * count;
    return scan.next;
}
