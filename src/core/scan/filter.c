#include "core/scan/filter.h"

#include "core/scan/joint.h"

#include <math.h>

enum {
    SCALE_SAMPLE = 4,   /* rows, which tell how large a block's steps are */
    ROWS_PER_CHECK = 2, /* that an anchor scores, in turn, in the time of one check */
    KEPT_UPDATES = 64,  /* each of which widens an estimator's band */
    LEAST_RESCAN = 64   /* rows */
};

#define STALE UINT64_MAX

void pla_filter_open(filter *f, updater *u, classifier *classifiers, size_t count,
                     const packed_rows *rows, pool *memory)
{
    const matrix *x = &rows->rows->data.x;
    *f =
        (filter){.updater = u,
                 .classifiers = classifiers,
                 .packing = rows->packing,
                 .whole_steps = rows->packing == AS_BYTES && seen_form(rows->rows).type == PLA_U8 &&
                                !rows->rows->data.weights && is_power_of_two(u->rule.eta),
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
        f->estimators[k].least_unit = f->whole_steps ? (float)fmin(u->rule.eta, MAX_ESTIMATED_LENGTH) : 0;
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

/* `plain` rows have no weights, and are in the caller's order or are packed as they were. */
INLINE size_t log_notes(bool plain, updater *u, const block *b, const estimator *e, size_t n,
                        size_t end, size_t fetched)
{
    update_log *restrict log = &u->log;
    const origin o = b->origin;
    const double steps[2] = {rule_step(&u->rule, -1, 1), rule_step(&u->rule, 1, 1)};
    const char *rows = b->lossless ? b->values : o.values + o.first * o.pitch;
    const size_t pitch = b->lossless ? b->pitch : o.pitch;
    const int32_t *labels = b->labels;
    const int32_t positive = e->positive;
    const uint16_t *notes = e->notes;
    size_t entry = log->count;
    for (; n < end && notes[n] & NOTE_SURE; n++, entry++) {
        const size_t i = notes[n] % MAX_BLOCK;
        const bool own = labels[i] == positive;
        const char *values = plain || b->lossless ? rows + i * pitch : origin_row(&o, i);
        for (size_t j = 0; !plain && j < fetched; j += CACHE_LINE)
            __builtin_prefetch(values + j);
        if (!plain)
            __builtin_prefetch(values + fetched);
        log->values[entry] = values;
        log->steps[entry] = plain ? steps[own] : steps[own] * origin_weight(&o, i, own);
        log->places[entry] = (uint32_t)(!plain && o.places ? o.places[o.first + i] : o.first + i);
    }
    log->count = entry;
    return n;
}

/* Logs the sure updates from note n on, for as long as the log has room and the rows need no
 * scaling. Returns the next note. A panel's scan leaves the prefetching of its rows to this. */
static size_t log_sure_notes(filter *f, const block *b, classifier *c, const estimator *e, size_t n)
{
    updater *u = f->updater;
    const origin *o = &b->origin;
    const size_t fetched = f->packing == AS_PANELS ? o->cold_bytes : 0;
    const size_t room = smaller(u->capacity - u->log.count - 1, c->limit - c->updates - 1);
    const size_t end = u->room ? n : smaller(n + room, e->noted);
    const size_t next = o->weights || o->places || fetched || (o->order && !b->lossless)
                            ? log_notes(false, u, b, e, n, end, fetched)
                            : log_notes(true, u, b, e, n, end, 0);
    c->updates += next - n;
    return next;
}

/* An exact estimator has the rule's weights, unless it made a guess or ran past the limit. */
static bool holds_true_weights(const classifier *c, const estimator *e)
{
    if (!e->exact || !e->noted || e->noted > c->limit - c->updates)
        return false;
    unsigned sure = NOTE_SURE;
    for (size_t n = 0; n < e->noted; n++)
        sure &= e->notes[n];
    return sure;
}

/* Takes the weights from the estimator, which may go on while its band is narrow. */
static void adopt(filter *f, const placed_block *b, size_t k, const estimator *e)
{
    classifier *c = &f->classifiers[k];
    updater *u = f->updater;
    const uint64_t before = c->updates;
    pla_simd()->from_integers(b->block.features, e, c->plane.w);
    for (size_t n = 0; n < e->noted; n++) {
        const size_t i = e->notes[n] % MAX_BLOCK;
        const double step = rule_step(&u->rule, rule_y(b->block.labels[i], c->positive), 1);
        c->plane.bias += step * u->rule.bias_input;
        u->applied++;
        log_update(u, c, (row){.values = b->block.values + i * b->block.pitch}, step,
                   place_of(b->rows, b->first + i));
    }
    pla_updater_flush(u, c);
    if (before / KEPT_UPDATES == c->updates / KEPT_UPDATES) {
        f->estimators[k] = *e;
        f->estimators[k].noted = 0;
        f->followed[k] = c->updates;
    }
}

/* Makes the updates that a scan noted, and checks each guess. After a wrong one the scan's later
 * notes mean nothing. Returns the position up to which the classifier is done. */
static size_t replay(filter *f, const placed_block *b, size_t k, const estimator *e)
{
    updater *u = f->updater;
    classifier *c = &f->classifiers[k];
    const sequence q = *b->rows;
    size_t end = e->end;
    if (holds_true_weights(c, e)) {
        adopt(f, b, k, e);
        return end;
    }
    for (size_t n = 0; n < e->noted && is_running(c); n++) {
        n = log_sure_notes(f, &b->block, c, e, n);
        if (n == e->noted)
            break;
        const size_t i = e->notes[n] % MAX_BLOCK;
        if (e->notes[n] & NOTE_SURE) {
            log_mistake(u, c, &q, b->first + i);
            continue;
        }
        pla_updater_flush(u, c);
        u->tally.checks++;
        const verdict truth = pla_exact_verdict(u, c, &q, b->first + i);
        if (truth == MISTAKE)
            log_mistake(u, c, &q, b->first + i);
        if (truth != (e->notes[n] & NOTE_UPDATED ? MISTAKE : CORRECT)) {
            u->tally.reversals++;
            f->followed[k] = STALE;
            end = i + 1;
            break;
        }
    }
    pla_updater_flush(u, c);
    return end;
}

size_t pla_filter_advance(filter *f, const placed_block *b, size_t k, size_t first, size_t end,
                          double room)
{
    estimator e = ready_estimator(f, &b->block, k, 0);
    e.end = (uint32_t)end;
    e.room = room < e.room ? (float)room : e.room;
    pla_scans(f->packing)->scan(&b->block, first, &f->rule, &e, 1);
    end = replay(f, b, k, &e);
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
        ends[slot] = replay(f, b, set[slot], &scanned[slot]);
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
            (void)replay(f, b, k, &f->estimators[k]);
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
