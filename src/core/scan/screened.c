#include "core/scan/screened.h"

enum {
    MAX_FAILURES = 3, /* snapshots in a row that give no list, before a rest */
    /* A list may hold 3 rows in 5. With more classifiers it holds fewer, since each reads its own
     * list alone, and all of them are to stay within a few words per row. */
    LISTED_SHARE = 3,
    LEAST_SHARERS = 5
};

bool pla_screens_open(screens *s, filter *f, size_t count, packed_rows rows, const packer *room,
                      budget *spare)
{
    *s = (screens){.filter = f, .spare = spare};
    s->of = pla_pool_zeros(&s->memory, count, sizeof *s->of);
    s->estimator = pla_estimators_open(rows.packing, rows.rows->data.x.features, 1, &s->memory);
    pla_judge_open(&s->judge, rows, room, f->updater->rule.margin, &s->memory);
    if (s->memory.refused) {
        pla_screens_close(s);
        return false;
    }
    s->count = count;
    for (size_t k = 0; k < count; k++)
        s->of[k].first = f->classifiers[k].updates;
    return true;
}

void pla_screens_close(screens *s)
{
    for (size_t k = 0; k < s->count; k++)
        pla_screen_clear(&s->of[k].screen);
    pla_pool_release(&s->memory);
    s->count = 0;
}

static void watch(screens *s, size_t k)
{
    const classifier *c = &s->filter->classifiers[k];
    s->of[k].seen = c->updates;
    pla_screen_watch(&s->of[k].screen, c->plane, s->judge.margin);
}

static bool start(screens *s, screened *one)
{
    if (one->screen.features)
        return true;
    pool trial = {0};
    screen opened;
    pla_screen_open(&opened, s->judge.packed.rows->data.x.features, s->spare, &trial);
    if (pla_pool_adopt(&s->memory, &trial))
        one->screen = opened;
    return one->screen.features;
}

static void renew(screens *s, size_t k)
{
    screened *one = &s->of[k];
    const size_t most =
        LISTED_SHARE * s->judge.packed.rows->count / larger(s->count, LEAST_SHARERS);
    s->estimator->positive = s->filter->classifiers[k].positive;
    judge_forget(&s->judge);
    pla_screen_rebuild(&one->screen, &s->judge, s->estimator, most);
    watch(s, k);
    one->read = 0;
    one->failures = one->screen.listed ? 0 : one->failures + 1;
    if (one->failures == MAX_FAILURES) {
        one->failures = 0;
        one->resting = s->epochs / 2;
        one->watching = false;
    }
}

void pla_screens_plan(screens *s, const choice *c)
{
    const size_t rows = s->judge.packed.rows->count;
    for (size_t k = 0; k < s->count; k++) {
        screened *one = &s->of[k];
        const classifier *learner = &s->filter->classifiers[k];
        const double mistakes = (double)(learner->updates - one->first);
        one->first = learner->updates;
        one->next = 0;
        if (!is_running(learner))
            continue;
        if (one->resting)
            one->resting--;
        else if (!one->watching)
            one->watching = s->epochs && mistakes < c->screen_rate * (double)rows && start(s, one);
        else if (one->read >= (one->screen.listed ? c->snapshot_passes : 1) * rows)
            renew(s, k);
    }
    s->epochs++;
}

void pla_screens_advance(screens *s, size_t k)
{
    screened *one = &s->of[k];
    const screen *sc = &one->screen;
    const classifier *c = &s->filter->classifiers[k];
    updater *u = s->filter->updater;
    if (!(sc->room > 0))
        return;
    const size_t start = pla_screen_find(sc, one->next);
    const size_t start_place = one->next;
    placed_block b = {&sc->near, .first = SIZE_MAX};
    size_t at = start;
    while (at < sc->near.count && sc->room > 0 && is_running(c) && !has_failed(u->monitor)) {
        const size_t within = at & (sc->packed.block_rows - 1);
        if (b.first != at - within)
            b = pla_filter_block(s->filter, &sc->packed, at - within, &s->judge.packer);
        at = b.first + pla_filter_advance(s->filter, &b, k, within, b.block.count, sc->room);
        one->next = sc->near.places[at - 1] + 1;
        if (c->updates != one->seen)
            watch(s, k);
    }
    if (sc->room > 0)
        one->next = s->judge.packed.rows->count;
    one->read += at - start;
    u->tally.screened += one->next - start_place - (at - start);
}

void pla_screens_passed(screens *s, size_t k, size_t end)
{
    screened *one = &s->of[k];
    if (one->next >= end)
        return;
    one->read += one->watching ? end - one->next : 0;
    one->next = end;
    if (one->watching && s->filter->classifiers[k].updates != one->seen)
        watch(s, k);
}
