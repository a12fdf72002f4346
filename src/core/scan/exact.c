#include "core/scan/exact.h"

#include "core/data/packed.h"

#include <float.h>
#include <math.h>
#include <string.h>

double pla_rule_score(form f, row x, plane p)
{
    return WITH_FORM(f, rule_score, x, p);
}

/* Below this width, a call and a sum across lanes cost more than they save. */
static bool suits_vectors(form f, size_t features)
{
    return !f.column_bytes && features >= MAX_LANES;
}

/* The vector sum adds the rule's own products in another order. Each order is within
 * (n + 1) 2^-53 of the sum of the magnitudes, and sums do not underflow. That sum is at most the
 * root of n times the sum of the squares, each of which loses under 2^-1022 to underflow. The band
 * is twice what the two orders need, for its own roundings, and it overflows before either can. */
INLINE double vector_score(const row_kernels *kernels, row x, const void *later, plane p,
                           double *band)
{
    const summed s = kernels->dot(x.length, x.values, later, p.w);
    const double n = (double)(int64_t)x.length;
    *band = 2 * (sqrt(n * (s.squares + n * DBL_MIN)) + fabs(p.bias)) * ((n + 1) * 0x1p-52);
    return s.sum + p.bias;
}

double pla_banded_score(form f, row x, plane p, double *band)
{
    if (suits_vectors(f, x.length))
        return vector_score(&pla_simd()->rows[f.type], x, x.values, p, band);
    const double score = pla_rule_score(f, x, p);
    *band = isfinite(score) ? 0 : INFINITY;
    return score;
}

double pla_deciding_score(form f, row x, plane p, double threshold)
{
    double band;
    const double score = pla_banded_score(f, x, p, &band);
    return band == 0 || fabs(score - threshold) > band ? score : pla_rule_score(f, x, p);
}

/* Scaling the sum and adding the bias each round twice, once here and once in the rule. The sum's
 * band has room for the products, unless they underflow. */
double pla_classifier_score(form f, row x, const classifier *c, double *band)
{
    const plane unbiased = {c->plane.w, 0};
    const double scale = c->shrinkage ? c->shrinkage->state.scale : 1;
    const double sum =
        band ? pla_banded_score(f, x, unbiased, band) : pla_rule_score(f, x, unbiased);
    const double score = sum * scale + c->plane.bias;
    if (band && (*band != 0 || !isfinite(score)))
        *band = 2 * *band * scale + fabs(2 * c->plane.bias) * 0x1p-51 +
                (isfinite(score) ? DBL_MIN : INFINITY);
    return score;
}

verdict pla_exact_verdict(updater *u, const classifier *c, const sequence *q, size_t visit)
{
    const size_t i = row_of(q, visit);
    const double y = rule_y(q->data.labels[i], c->positive);
    const double score =
        pla_deciding_score(u->log.form, visited_row(u, q, i), c->plane, y * u->rule.margin);
    if (isfinite(score))
        return rule_is_mistake(&u->rule, y, score, weight_of(&q->data, i, y)) ? MISTAKE : CORRECT;
    pla_monitor_fail(u->monitor, PLA_ERROR_OVERFLOW, i);
    return NOT_FINITE;
}

/* Narrow rows come here when one feature swamps the rest, as a timestamp does. Mistakes then follow
 * the labels, so a branch on the label, which resolves early, lets the later one be predicted. */
INLINE double y_by_branch(int32_t label, int32_t positive)
{
    if (label != positive)
        return -1;
    __asm__ volatile("");
    return 1;
}

bool pla_sums_are_exact(const sequence *q, const rule *r)
{
    const matrix *x = &q->data.x;
    if (!is_sparse(x) || !x->entries || q->scaling.sd || q->data.weights ||
        !is_power_of_two(r->eta))
        return false;
    const char *values = all_entries(x).values;
    const size_t size = type_size(x->form.type);
    return r->eta < DBL_MAX * 0x1p-54 && value_at(x->form.type, values, 0) == 1 &&
           memcmp(values, values + size, (x->entries - 1) * size) == 0;
}

/* Separate sums do not wait on each other. */
INLINE double score_ones(form f, row x, plane p)
{
    double sums[2] = {p.bias};
    size_t e = 0;
    for (; e + 4 <= x.length; e += 4) {
        sums[0] += p.w[column_at(f, x, e)] + p.w[column_at(f, x, e + 1)];
        sums[1] += p.w[column_at(f, x, e + 2)] + p.w[column_at(f, x, e + 3)];
    }
    if (x.length & 2)
        sums[0] += p.w[column_at(f, x, e)] + p.w[column_at(f, x, e + 1)];
    if (x.length & 1)
        sums[1] += p.w[column_at(f, x, x.length - 1)];
    return sums[0] + sums[1];
}

/* How rows are scored and added. All but the last take the caller's rows as they lie. */
typedef enum method { PLAINLY, AS_ONES, IN_VECTORS, STANDARDIZED } method;

/* These two give a score on the same side of `threshold` as the rule's. */
INLINE double score_in_vectors(form f, const row_kernels *kernels, const sequence *q, row x,
                               size_t later_visit, plane p, double threshold)
{
    const size_t later = row_of(q, later_visit);
    double band;
    const double score =
        vector_score(kernels, x, rows_as(f, &q->data.x, later, later + 1).values, p, &band);
    return __builtin_expect(fabs(score - threshold) > band, 1) ? score : pla_rule_score(f, x, p);
}

INLINE double score_alone(form f, method how, row x, plane p, double threshold)
{
    if (how == STANDARDIZED)
        return pla_deciding_score(f, x, p, threshold);
    return how == AS_ONES ? score_ones(f, x, p) : rule_score(f, x, p);
}

INLINE void update(form f, method how, const row_kernels *kernels, const rule *r, row x,
                   double step, plane *p)
{
    if (how == IN_VECTORS)
        kernels->add_row(x.length, x.values, step, p->w);
    if (how == AS_ONES) {
#pragma GCC unroll 4
        for (size_t e = 0; e < x.length; e++)
            p->w[column_at(f, x, e)] += step;
    }
    rule_update(f, r, how == IN_VECTORS || how == AS_ONES ? (row){0} : x, step, p);
}

INLINE size_t visit_rows(form f, method how, updater *u, classifier *c, const sequence *rows,
                         size_t visit, size_t end)
{
    /* Local copies stay in registers across the stores to the weights. */
    const sequence q = *rows;
    const rule r = u->rule;
    const int32_t positive = c->positive;
    const row_kernels *kernels = how == IN_VECTORS ? &pla_simd()->rows[f.type] : NULL;
    const size_t ahead = how == IN_VECTORS ? pla_rows_ahead(&q.data.x) : 0;
    plane p = c->plane;
    for (; visit < end; visit++) {
        prefetch_visit(how == STANDARDIZED ? q.data.x.form : f, &q, visit);
        const size_t i = row_of(&q, visit);
        const row x = how == STANDARDIZED ? visited_row(u, &q, i) : rows_as(f, &q.data.x, i, i + 1);
        const double y = how == PLAINLY && !f.column_bytes ? y_by_branch(q.data.labels[i], positive)
                                                           : rule_y(q.data.labels[i], positive);
        const size_t later = smaller(visit + ahead, q.count - 1);
        const double score = how == IN_VECTORS
                                 ? score_in_vectors(f, kernels, &q, x, later, p, y * r.margin)
                                 : score_alone(f, how, x, p, y * r.margin);
        if (y * score > r.margin && (how == AS_ONES || y * score <= DBL_MAX))
            continue;
        if (how != AS_ONES && !isfinite(score)) {
            pla_monitor_fail(u->monitor, PLA_ERROR_OVERFLOW, i);
            break;
        }
        const double weight = how == AS_ONES ? 1 : weight_of(&q.data, i, y);
        if (weight == 0)
            continue;
        const double step = rule_step(&r, y, weight);
        update(f, how, kernels, &r, x, step, &p);
        c->plane.bias = p.bias;
        u->applied++;
        log_update(u, c, x, step, place_of(&q, visit));
        if (!is_running(c))
            break;
    }
    return visit;
}

void pla_exact_scan(updater *u, classifier *c, const sequence *q, size_t first, size_t end,
                    bool exact_sums)
{
    const form f = u->log.form;
    /* No sum has more steps than a row's worth for each update. */
    const bool ones =
        exact_sums && c->from_zero && f.column_bytes == 4 &&
        (double)(c->updates + end - first) * (double)(q->data.x.features + 1) < 0x1p52;
    const size_t reached = ones ? visit_rows((form){f.type, 4}, AS_ONES, u, c, q, first, end)
                           : q->scaling.sd ? visit_rows(f, STANDARDIZED, u, c, q, first, end)
                           : suits_vectors(f, q->data.x.features)
                               ? visit_rows((form){f.type, 0}, IN_VECTORS, u, c, q, first, end)
                               : WITH_FORM(f, visit_rows, PLAINLY, u, c, q, first, end);
    u->tally.visits += reached - first;
    pla_updater_flush(u, c);
}
