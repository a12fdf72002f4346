#include "core/scan/penalty.h"

#include "core/scan/joint.h"

enum {
    SHORT_FEATURES = 40,    /* the rule's own sum is quicker for these than one with a band */
    SPARSE_VISITS = 1 << 21 /* between two reports of progress: a fraction of a second */
};

static bool fail(updater *u, size_t i)
{
    pla_monitor_fail(u->monitor, PLA_ERROR_OVERFLOW, i);
    return false;
}

static bool finish_mistake(updater *u, classifier *c, const sequence *q, size_t visit, row x,
                           double y)
{
    const size_t i = row_of(q, visit);
    const double step = rule_step(&u->rule, y, weight_of(&q->data, i, y));
    shrink(c->shrinkage);
    if (!pla_shrinkage_update(c, &u->rule, u->log.form, x, step))
        return fail(u, i);
    charge(c->shrinkage, u->log.form, x);
    report_update(u, c, x, step, visit);
    return true;
}

/* `y` is 0 unless the visit moves this classifier. */
INLINE bool finish_visit(updater *u, classifier *c, const sequence *q, size_t visit, row x,
                         double y)
{
    if (y != 0)
        return finish_mistake(u, c, q, visit, x, y);
    shrink(c->shrinkage);
    charge(c->shrinkage, u->log.form, x);
    return true;
}

/* A score on the same side of `threshold` as the rule's. */
INLINE double deciding_score(form f, row x, const classifier *c, double threshold)
{
    if (f.column_bytes || x.length <= SHORT_FEATURES)
        return rule_score(f, x, (plane){c->plane.w, 0}) * c->shrinkage->state.scale + c->plane.bias;
    double band;
    const double score = pla_classifier_score(f, x, c, &band);
    return fabs(score - threshold) > band ? score : pla_classifier_score(f, x, c, NULL);
}

INLINE bool visit_apart(form f, updater *u, classifier *set, size_t count, const sequence *q,
                        size_t visit, row x)
{
    const size_t i = row_of(q, visit);
    for (classifier *c = set; c < set + count; c++) {
        if (!is_running(c))
            continue;
        const double y = rule_y(q->data.labels[i], c->positive);
        const double score = deciding_score(f, x, c, y * u->rule.margin);
        if (!isfinite(score))
            return fail(u, i);
        const bool mistake = rule_is_mistake(&u->rule, y, score, weight_of(&q->data, i, y));
        if (!finish_visit(u, c, q, visit, x, mistake ? y : 0))
            return false;
    }
    return true;
}

static bool visit_jointly(updater *u, classifier *set, size_t count, const sequence *q,
                          size_t visit, row x)
{
    const size_t i = row_of(q, visit);
    const size_t own = pla_joint_class(set, count, q->data.labels[i]);
    lead l;
    if (!pla_joint_lead(u, set, count, NULL, x, i, own, &l))
        return false;
    const bool mistake =
        rule_is_joint_mistake(&u->rule, l.apart, l.best, weight_of(&q->data, i, 1));
    u->joint_updates -= mistake;
    for (size_t k = 0; k < count; k++)
        if (!finish_visit(u, &set[k], q, visit, x, mistake ? (k == own) - (k == l.winner) : 0))
            return false;
    return u->joint_updates > 0;
}

INLINE size_t visit_rows(form f, updater *u, classifier *set, size_t count, const sequence *q,
                         size_t visit, size_t end)
{
    for (bool going = true; going && visit < end; visit++) {
        prefetch_visit(q->data.x.form, q, visit);
        const row x = visited_row(u, q, row_of(q, visit));
        going = u->rule.joint ? visit_jointly(u, set, count, q, visit, x)
                              : visit_apart(f, u, set, count, q, visit, x);
    }
    return visit;
}

/* Dense rows are read once for all the classifiers. Sparse ones are small beside a classifier's
 * weights, which stay in cache while it takes many rows alone. */
size_t pla_penalized_scan(updater *u, classifier *set, size_t count, const sequence *q,
                          size_t first)
{
    const size_t together = u->rule.joint || !is_sparse(&q->data.x) ? count : 1;
    const size_t end =
        smaller(first + (together < count ? SPARSE_VISITS / count : MAX_BLOCK), q->count);
    size_t reached = end;
    for (classifier *c = set; c < set + count && !has_failed(u->monitor); c += together)
        if (together > 1 || is_running(c))
            reached = WITH_FORM(u->log.form, visit_rows, u, c, together, q, first, end);
    u->tally.visits += (reached - first) * count;
    return reached;
}
