/* The rule, which defines every result. All else in this folder finds the same updates sooner. */
#ifndef PLA_SCAN_RULE_H
#define PLA_SCAN_RULE_H

#include "core/base/row.h"
#include "core/data/plane.h"

#include <math.h>

typedef struct rule {
    double eta;
    double margin;
    double bias_input; /* 1, or 0 if the bias never moves */
    bool joint;
} rule;

static inline bool is_power_of_two(double value)
{
    int exponent;
    return frexp(value, &exponent) == 0.5;
}

INLINE double rule_score(form f, row x, plane p)
{
    double sum = 0;
    for (size_t e = 0; e < x.length; e++)
        sum += p.w[column_at(f, x, e)] * value_at(f.type, x.values, e);
    return sum + p.bias;
}

/* A table keeps the unpredictable label out of any branch. */
INLINE double rule_y(int32_t label, int32_t positive)
{
    static const double signs[2] = {-1, 1};
    return signs[label == positive];
}

INLINE bool rule_is_mistake(const rule *r, double y, double score, double weight)
{
    return y * score <= r->margin && weight != 0;
}

/* The rival is the best of the classes other than the row's own. */
INLINE bool rule_is_joint_mistake(const rule *r, double own, double rival, double weight)
{
    return rule_is_mistake(r, 1, own - rival, weight);
}

INLINE double rule_step(const rule *r, double y, double weight)
{
    return r->eta * y * weight;
}

INLINE void rule_update(form f, const rule *r, row x, double step, plane *p)
{
    double *restrict w = p->w;
    for (size_t e = 0; e < x.length; e++)
        w[column_at(f, x, e)] += step * value_at(f.type, x.values, e);
    p->bias += step * r->bias_input;
}

#endif
