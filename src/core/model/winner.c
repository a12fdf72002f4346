#include "core/model/winner.h"

#include "core/scan/exact.h"
#include "core/scan/policy.h"

#include <math.h>
#include <string.h>

enum {
    LEAST_ESTIMATED_ROWS = 16, /* fewer are scored sooner than the weights are narrowed */
    WEIGHTS_PER_SCORE = 2      /* that lanes are built from in the time of one scattered read */
};

int32_t pla_row_winner(const pla_model *m, form f, row x)
{
    const size_t first = m->classifiers == 1;
    lead l = start_lead(m);
    for (size_t k = 0; k < m->classifiers; k++) {
        double band;
        add_to_lead(&l, first + k, pla_banded_score(f, x, classifier_plane(m, k), &band));
        l.band += band;
    }
    if (has_sure_winner(&l))
        return (int32_t)l.winner;
    l = start_lead(m);
    for (size_t k = 0; k < m->classifiers; k++) {
        const double score = pla_rule_score(f, x, classifier_plane(m, k));
        if (!isfinite(score))
            return NO_WINNER;
        add_to_lead(&l, first + k, score);
    }
    return (int32_t)l.winner;
}

static void make_estimators(ranker *r)
{
    const pla_model *m = r->model;
    r->packing = pla_policy_packing(r->x, m->classifiers);
    r->estimators = pla_estimators_open(r->packing, m->features, m->classifiers, &r->memory);
    for (size_t k = 0; r->estimators && k < m->classifiers; k++) {
        estimator *e = &r->estimators[k];
        pla_estimator_set(e, r->packing, m->features, classifier_plane(m, k), 0);
        r->worst.error = fmaxf(r->worst.error, e->error);
        r->worst.length = fmaxf(r->worst.length, e->length);
    }
}

static model_lanes *build_lanes(const pla_model *m, bool few_written)
{
    pool memory = {0};
    model_lanes *built = pla_pool_array(&memory, 1, sizeof *built);
    lane_groups *groups = pla_lanes_open(m->features, m->classifiers, few_written, &memory);
    if (!built || !groups) {
        pla_pool_release(&memory);
        return NULL;
    }
    /* A page at a time, so that its lanes stay in cache while each classifier is written. */
    for (size_t first = 0; first < m->features; first += PAGE_WEIGHTS)
        for (size_t k = 0; k < m->classifiers; k++)
            if (first == 0 || m->written[k * m->pages + first / PAGE_WEIGHTS])
                pla_lanes_set(groups, k, classifier_plane(m, k), first,
                              smaller(first + PAGE_WEIGHTS, m->features));
    *built = (model_lanes){groups, memory};
    return built;
}

/* The model keeps its lanes. They are built once scoring without them has cost as much. */
static const lane_groups *find_lanes(const pla_model *m, size_t entries)
{
    derived *d = m->derived;
    model_lanes *known = d->lanes;
    if (known)
        return known->groups;
    size_t written = 0;
    for (size_t k = 0; k < m->classifiers; k++)
        FOR_WRITTEN (s, m, k)
            written += s.end - s.first;
    if ((d->sparse_entries += entries) * WEIGHTS_PER_SCORE < written / m->classifiers)
        return NULL;
    model_lanes *built = build_lanes(m, written < m->classifiers * m->features / 2);
    if (!built || atomic_compare_exchange_strong(&d->lanes, &known, built))
        return built ? built->groups : NULL;
    pool spare = built->memory;
    pla_pool_release(&spare);
    return known->groups;
}

void pla_ranker_open(ranker *r, const pla_model *m, const matrix *x, size_t first, size_t end)
{
    *r = (ranker){.model = m, .x = x};
    if (end - first < LEAST_ESTIMATED_ROWS)
        return;
    if (can_estimate(x))
        make_estimators(r);
    else if (is_sparse(x) && m->classifiers > 1)
        r->lanes = find_lanes(m, rows_as(x->form, x, first, end).length);
}

static int32_t winner_by_lanes(const ranker *r, size_t i)
{
    const row x = row_at(r->x, i);
    const lanes_row given = {r->x->form, x, columns_ahead(r->x, x.length, i, ENTRIES_AHEAD), STRIP};
    const lead l = pla_lanes_lead(r->lanes, given, SIZE_MAX);
    return has_sure_winner(&l) ? (int32_t)l.winner : pla_row_winner(r->model, r->x->form, x);
}

INLINE size_t rank_by_rule(form f, const ranker *r, size_t first, size_t end, int32_t *winners)
{
    const matrix x = *r->x;
    const plane p = classifier_plane(r->model, 0);
    for (size_t i = first; i < end && f.column_bytes; i++) {
        const double score = rule_score(f, rows_as(f, &x, i, i + 1), p);
        if (!isfinite(score))
            return i;
        winners[i - first] = score > 0;
    }
    return end;
}

static size_t rank_each(const ranker *r, size_t first, size_t end, int32_t *winners)
{
    if (is_sparse(r->x) && r->model->classifiers == 1)
        return WITH_FORM(r->x->form, rank_by_rule, r, first, end, winners);
    for (size_t i = first; i < end; i++) {
        winners[i - first] = r->lanes ? winner_by_lanes(r, i)
                                      : pla_row_winner(r->model, r->x->form, row_at(r->x, i));
        if (winners[i - first] == NO_WINNER)
            return i;
    }
    return end;
}

/* Returns a bit for each row of the judge's strip that the estimates leave open. */
static uint64_t rank_strip(const ranker *r, judge *j, size_t visit, ranking *ranks)
{
    const size_t classifiers = r->model->classifiers;
    uint64_t open = 0;
    for (size_t k = 0; k < classifiers; k += MAX_SET) {
        const size_t count = smaller(MAX_SET, classifiers - k);
        pla_judge_estimate(j, visit, r->estimators + k, count);
        open = pla_simd()->rank(j->estimates, count, j->count, k + (classifiers == 1), &r->worst,
                                ranks);
    }
    return open;
}

static size_t rank_strips(const ranker *r, judge *j, size_t first, size_t end, int32_t *winners)
{
    ranking ranks = {0};
    for (size_t visit = 0; visit < end - first; visit += j->count) {
        uint64_t open = rank_strip(r, j, visit, &ranks);
        memcpy(winners + visit, ranks.winner, j->count * sizeof *winners);
        for (; open; open &= open - 1) {
            const size_t i = visit + (size_t)__builtin_ctzll(open);
            winners[i] = pla_row_winner(r->model, r->x->form, row_at(r->x, first + i));
            if (winners[i] == NO_WINNER)
                return first + i;
        }
    }
    return end;
}

size_t pla_rank_rows(const ranker *r, size_t first, size_t end, int32_t *winners)
{
    if (!r->estimators)
        return rank_each(r, first, end, winners);
    sequence rows = {.data.x = *r->x, .count = end - first};
    rows.data.x.values = row_at(r->x, first).values;
    pool memory = {0};
    judge j;
    pla_judge_open(&j, pla_packed_strips(&rows, r->packing), NULL, 0, &memory);
    const size_t reached = memory.refused ? rank_each(r, first, end, winners)
                                          : rank_strips(r, &j, first, end, winners);
    pla_pool_release(&memory);
    return reached;
}
