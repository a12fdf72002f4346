#include "core/scan/replay.h"

#include "core/scan/exact.h"

enum { KEPT_UPDATES = 64 }; /* each of which widens an estimator's band */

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

size_t pla_replay(filter *f, const placed_block *b, size_t k, const estimator *e)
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
