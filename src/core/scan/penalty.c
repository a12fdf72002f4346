#include "core/scan/penalty.h"

#include "core/scan/joint.h"

/* `y` is 0 unless the visit moves this classifier. */
static bool finish_visit(updater *u, classifier *c, const sequence *q, size_t visit, row x,
                         double y)
{
    const size_t i = row_of(q, visit);
    const double step = rule_step(&u->rule, y, weight_of(&q->data, i, y));
    if (!pla_shrinkage_visit(c, &u->rule, u->log.form, x, y != 0 ? &step : NULL)) {
        pla_monitor_fail(u->monitor, PLA_ERROR_OVERFLOW, i);
        return false;
    }
    if (y != 0)
        report_update(u, c, x, step, visit);
    u->tally.visits++;
    return true;
}

static bool visit_alone(updater *u, classifier *c, const sequence *q, size_t visit, row x)
{
    const size_t i = row_of(q, visit);
    const double y = rule_y(q->data.labels[i], c->positive);
    double band;
    double score = pla_classifier_score(u->log.form, x, c, &band);
    if (band != 0 && !(fabs(y * score - u->rule.margin) > band))
        score = pla_classifier_score(u->log.form, x, c, NULL);
    if (!isfinite(score)) {
        pla_monitor_fail(u->monitor, PLA_ERROR_OVERFLOW, i);
        return false;
    }
    const bool mistake = rule_is_mistake(&u->rule, y, score, weight_of(&q->data, i, y));
    return finish_visit(u, c, q, visit, x, mistake ? y : 0);
}

static bool visit_jointly(updater *u, classifier *set, size_t count, const sequence *q,
                          size_t visit, row x)
{
    const size_t i = row_of(q, visit);
    const size_t own = pla_joint_class(set, count, q->data.labels[i]);
    lead l;
    if (!pla_joint_lead(u, set, count, x, i, own, &l))
        return false;
    const bool mistake =
        rule_is_joint_mistake(&u->rule, l.apart, l.best, weight_of(&q->data, i, 1));
    u->joint_updates -= mistake;
    for (size_t k = 0; k < count; k++)
        if (!finish_visit(u, &set[k], q, visit, x, mistake ? (k == own) - (k == l.winner) : 0))
            return false;
    return true;
}

/* Dense rows are read once for all the classifiers. Sparse ones are few beside a classifier's
 * weights, which stay in cache while it takes the rows alone. */
size_t pla_penalized_scan(updater *u, classifier *set, size_t count, const sequence *q,
                          size_t first, size_t end)
{
    const size_t together = u->rule.joint || !is_sparse(&q->data.x) ? count : 1;
    for (classifier *group = set; group < set + count; group += together) {
        for (size_t visit = first; visit < end && (together > 1 || is_running(group)); visit++) {
            prefetch_visit(q->data.x.form, q, visit);
            const row x = visited_row(u, q, row_of(q, visit));
            if (u->rule.joint && (!visit_jointly(u, set, count, q, visit, x) || !u->joint_updates))
                return visit + 1;
            for (classifier *c = group; !u->rule.joint && c < group + together; c++)
                if (is_running(c) && !visit_alone(u, c, q, visit, x))
                    return end;
        }
    }
    return end;
}
