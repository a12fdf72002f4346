#include "core/scan/filter.h"

#include "core/scan/joint.h"

#include <math.h>

enum {
    SCALE_SAMPLE = 4,   /* rows, which tell how large a block's steps are */
    ROWS_PER_CHECK = 2, /* that an anchor scores, in turn, in the time of one check */
    LEAST_RESCAN = 64   /* rows */
};

#define STALE UINT64_MAX

void pla_filter_open(filter *f, updater *u, classifier *classifiers, size_t count,
                     const packed_rows *rows, pool *memory)
{
    const matrix *x = &rows->rows->data.x;
    *f = (filter){.updater = u,
                  .classifiers = classifiers,
                  .packing = rows->packing,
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

static estimator ready_estimator(filter *f, const block *b, size_t k, size_t slot)
{
    const classifier *c = &f->classifiers[k];
    if (f->followed[k] != c->updates && f->anchor.rows)
        pla_anchor_estimator(&f->anchor, &f->estimators[k], c->plane, expected_growth(f, b));
    else if (f->followed[k] != c->updates)
        pla_estimator_set(&f->estimators[k], f->packing, b->features, c->plane,
                          expected_growth(f, b));
    f->followed[k] = c->updates;
    estimator e = f->estimators[k];
    e.notes = f->notes + slot * f->note_pitch;
    e.end = (uint32_t)b->count;
    return e;
}

/* Logs the sure updates from note n on, for as long as the log has room and the rows need no
 * scaling. Returns the next note. A panel's scan leaves the prefetching of its rows to this. */
static size_t log_sure_notes(filter *f, const block *b, classifier *c, const estimator *e, size_t n)
{
    updater *u = f->updater;
    update_log *log = &u->log;
    const origin o = b->origin;
    const rule r = u->rule;
    const size_t fetched = f->packing == AS_PANELS ? o.cold_bytes : 0;
    const size_t room = smaller(u->capacity - log->count - 1, c->limit - c->updates - 1);
    const size_t end = u->room ? n : smaller(n + room, e->noted);
    const size_t first = n;
    for (size_t entry = log->count; n < end && e->notes[n] & NOTE_SURE; n++, entry++) {
        const size_t i = e->notes[n] % MAX_BLOCK;
        const char *values = b->lossless ? b->values + i * b->pitch : origin_row(&o, i);
        for (size_t j = 0; j < fetched; j += CACHE_LINE)
            __builtin_prefetch(values + j);
        __builtin_prefetch(values + fetched);
        log->values[entry] = values;
        log->steps[entry] = rule_step(&r, rule_y(b->labels[i], e->positive),
                                      origin_weight(&o, i, b->labels[i] == e->positive));
        log->places[entry] = (uint32_t)(o.places ? o.places[o.first + i] : o.first + i);
    }
    log->count += n - first;
    c->updates += n - first;
    return n;
}

/* Makes the updates that a scan noted, and checks each guess. After a wrong one the scan's later
 * notes mean nothing. Returns the position up to which the classifier is done. */
static size_t replay(filter *f, const placed_block *b, size_t k, const estimator *e)
{
    updater *u = f->updater;
    classifier *c = &f->classifiers[k];
    const sequence q = *b->rows;
    size_t end = e->end;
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
    pla_simd()->packed[f->packing].scan(&b->block, first, &f->rule, &e, 1);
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
    pla_simd()->packed[f->packing].scan(&b->block, 0, &f->rule, scanned, count);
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
        pla_simd()->packed[f->packing].scan_jointly(&b->block, &f->rule, f->estimators, count,
                                                    &scan);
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
