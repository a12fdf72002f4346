#include "core/scan/joint.h"

size_t pla_joint_class(const classifier *set, size_t count, int32_t label)
{
    size_t first = 0;
    for (size_t left = count; left > 1; left -= left / 2)
        first += set[first + left / 2].positive <= label ? left / 2 : 0;
    return first;
}

static lead rank_rivals(form f, const classifier *set, size_t count, const bool *contenders, row x,
                        size_t own, bool exactly)
{
    lead l = NO_LEAD;
    for (size_t k = 0; k < count; k++) {
        if (contenders && !contenders[k] && k != own)
            continue;
        double band = 0;
        const double score = pla_classifier_score(f, x, &set[k], exactly ? NULL : &band);
        l.band += isfinite(score) ? band : INFINITY;
        if (k == own)
            l.apart = score;
        else
            add_to_lead(&l, k, score);
    }
    return l;
}

bool pla_joint_lead(updater *u, const classifier *set, size_t count, const bool *contenders, row x,
                    size_t i, size_t own, lead *l)
{
    *l = rank_rivals(u->log.form, set, count, contenders, x, own, false);
    if (settles_joint_visit(&u->rule, l))
        return true;
    *l = rank_rivals(u->log.form, set, count, contenders, x, own, true);
    if (l->band != 0)
        pla_monitor_fail(u->monitor, PLA_ERROR_OVERFLOW, i);
    return l->band == 0;
}

static bool visit_row(updater *u, classifier *set, size_t count, const sequence *q, size_t visit)
{
    const size_t i = row_of(q, visit);
    const size_t own = pla_joint_class(set, count, q->data.labels[i]);
    lead l;
    u->tally.visits += count;
    if (!pla_joint_lead(u, set, count, NULL, visited_row(u, q, i), i, own, &l))
        return false;
    if (!rule_is_joint_mistake(&u->rule, l.apart, l.best, weight_of(&q->data, i, 1)))
        return true;
    log_mistake(u, &set[own], q, visit);
    pla_updater_flush(u, &set[own]);
    log_mistake(u, &set[l.winner], q, visit);
    pla_updater_flush(u, &set[l.winner]);
    u->joint_updates--;
    return true;
}

size_t pla_joint_scan(updater *u, classifier *set, size_t count, const sequence *q, size_t visit,
                      size_t end)
{
    for (; visit < end && u->joint_updates && visit_row(u, set, count, q, visit); visit++)
        prefetch_visit(q->data.x.form, q, visit);
    return visit;
}
