#include "core/scan/lanes.h"

#include "core/scan/joint.h"

#include <math.h>

lane_groups *pla_lanes_open(size_t features, size_t count, bool few_written, pool *memory)
{
    const simd *kernels = pla_simd();
    const size_t full = smaller(STRIP, LANE_VECTORS * kernels->lanes);
    const size_t total = round_up(count, kernels->lanes);
    lane_groups *all = pla_pool_array(memory, 1, sizeof *all + (count / full + 1) * sizeof(lanes));
    float *biases = pla_pool_zeros(memory, total, 2 * sizeof *biases);
    int32_t *labels = pla_pool_zeros(memory, total, sizeof *labels);
    float *w =
        (few_written ? pla_pool_sparse_zeros : pla_pool_zeros)(memory, features, total * sizeof *w);
    if (memory->refused)
        return NULL;
    *all = (lane_groups){kernels, few_written, 0};
    for (size_t k = 0; k < count; k += full)
        all->of[all->count++] = (lanes){.count = smaller(full, count - k),
                                        .width = smaller(full, total - k),
                                        .w = w + k * features,
                                        .bias = biases + k,
                                        .magnitude = biases + total + k,
                                        .positive = labels + k};
    return all;
}

void pla_lanes_set(lane_groups *groups, size_t k, plane p, size_t first, size_t end)
{
    const lanes l = groups->of[k / groups->of->width];
    const size_t lane = k % groups->of->width;
    l.bias[lane] = (float)p.bias;
    for (size_t j = first; j < end; j++)
        if (!groups->few_written || p.w[j] != 0)
            l.w[j * l.width + lane] = (float)p.w[j];
    l.magnitude[lane] =
        fmaxf(l.magnitude[lane], (float)pla_magnitude(PLA_F64, end - first, p.w + first));
}

void pla_lanes_follow(lane_groups *groups, size_t features, const classifier *classifiers,
                      size_t count)
{
    for (size_t k = 0; k < count; k++) {
        const classifier *c = &classifiers[k];
        groups->of->positive[k] = c->positive;
        pla_lanes_set(groups, k, c->plane, 0, c->updates || !c->from_zero ? features : 0);
    }
}

INLINE void update_with_lane(form f, const rule *r, row x, double step, plane *p, const lanes *l,
                             size_t lane)
{
    float *restrict floats = l->w + lane;
    double *restrict w = p->w;
    float magnitude = l->magnitude[lane];
    const size_t width = l->width;
    p->bias += step * r->bias_input;
    for (size_t e = 0; e < x.length && f.column_bytes; e++) {
        const size_t j = column_at(f, x, e);
        const float narrow = (float)(w[j] += step * value_at(f.type, x.values, e));
        floats[j * width] = narrow;
        magnitude = magnitude > fabsf(narrow) ? magnitude : fabsf(narrow);
    }
    l->magnitude[lane] = magnitude;
    l->bias[lane] = (float)p->bias;
}

static void update_lane(updater *u, classifier *c, const lanes *l, size_t lane, row x, double step,
                        size_t place)
{
    WITH_FORM(u->log.form, update_with_lane, &u->rule, x, step, &c->plane, l, lane);
    report_update(u, c, x, step, place);
}

/* Returns false if the score is not finite. */
static bool visit_lane(updater *u, classifier *c, const lanes *l, size_t lane, const sequence *q,
                       size_t visit, const row *given, bool sure)
{
    const row x = {given->values, given->columns, given->length};
    const size_t i = row_of(q, visit);
    const double y = rule_y(q->data.labels[i], c->positive);
    const double score = sure ? -y : pla_rule_score(u->log.form, x, c->plane);
    u->tally.checks += !sure;
    if (!isfinite(score)) {
        pla_monitor_fail(u->monitor, PLA_ERROR_OVERFLOW, i);
        return false;
    }
    if (!rule_is_mistake(&u->rule, y, score, weight_of(&q->data, i, y)))
        return true;
    update_lane(u, c, l, lane, x, rule_step(&u->rule, y, weight_of(&q->data, i, y)),
                place_of(q, visit));
    return true;
}

INLINE lanes_row visited_lanes_row(updater *u, const sequence *q, size_t visit)
{
    const matrix *x = &q->data.x;
    const size_t i = row_of(q, visit);
    prefetch_visit(x->form, q, visit);
    lanes_row r = {u->log.form, visited_row(u, q, i), NULL, STRIP};
    r.ahead = q->order
                  ? columns_ahead(x, r.row.length, q->order[smaller(visit + 1, q->count - 1)], 0)
                  : columns_ahead(x, r.row.length, i, ENTRIES_AHEAD);
    return r;
}

static void scan_group(const simd *kernels, const lanes *l, updater *u, classifier *set,
                       const sequence *rows, size_t first, size_t end)
{
    const sequence q = *rows;
    const float margin = (float)u->rule.margin;
    uint64_t running = 0;
    for (size_t k = 0; k < l->count; k++)
        running |= (uint64_t)is_running(&set[k]) << k;
    u->tally.visits += (end - first) * (size_t)__builtin_popcountll(running);
    for (size_t visit = first; visit < end && running; visit++) {
        const lanes_row r = visited_lanes_row(u, &q, visit);
        const verdicts v = kernels->judge_lanes(l, &r, q.data.labels[row_of(&q, visit)], margin);
        for (uint64_t open = v.doubtful & running; open; open &= open - 1) {
            const size_t k = (size_t)__builtin_ctzll(open);
            if (!visit_lane(u, &set[k], l, k, &q, visit, &r.row, v.mistakes >> k & 1))
                return;
            running &= ~((uint64_t)!is_running(&set[k]) << k);
        }
    }
}

void pla_lanes_scan(lane_groups *groups, updater *u, classifier *classifiers, const sequence *q,
                    size_t first, size_t end)
{
    for (const lanes *l = groups->of; l < groups->of + groups->count; classifiers += l++->count)
        scan_group(groups->kernels, l, u, classifiers, q, first, end);
}

lead pla_lanes_lead(const lane_groups *groups, lanes_row r, size_t apart)
{
    lead l = NO_LEAD;
    for (size_t g = 0, first = 0; g < groups->count && isfinite(l.band);
         first += groups->of[g++].count) {
        r.apart = apart - first < groups->of[g].count ? apart - first : STRIP;
        const lane_ranks ranks = groups->kernels->rank_lanes(&groups->of[g], &r);
        add_to_lead(&l, first + ranks.winner, ranks.best);
        add_to_lead(&l, first, ranks.second);
        l.apart = r.apart < STRIP ? ranks.apart : l.apart;
        l.band = 2 * ranks.band <= l.band ? l.band : 2 * ranks.band;
    }
    return l;
}

size_t pla_lanes_scan_jointly(lane_groups *groups, updater *u, classifier *set, size_t count,
                              const sequence *q, size_t visit, size_t end)
{
    const size_t full = groups->of->width;
    for (; visit < end && u->joint_updates; visit++) {
        const lanes_row r = visited_lanes_row(u, q, visit);
        const size_t i = row_of(q, visit);
        const size_t own = pla_joint_class(set, count, q->data.labels[i]);
        lead l = pla_lanes_lead(groups, r, own);
        u->tally.visits += count;
        if (!settles_joint_visit(&u->rule, &l)) {
            u->tally.checks += count;
            if (!pla_joint_lead(u, set, count, NULL, r.row, i, own, &l))
                break;
        }
        if (!rule_is_joint_mistake(&u->rule, l.apart, l.best, weight_of(&q->data, i, 1)))
            continue;
        const double step = rule_step(&u->rule, 1, weight_of(&q->data, i, 1));
        update_lane(u, &set[own], &groups->of[own / full], own % full, r.row, step, visit);
        update_lane(u, &set[l.winner], &groups->of[l.winner / full], l.winner % full, r.row, -step,
                    visit);
        u->joint_updates--;
    }
    return visit;
}
