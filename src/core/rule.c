#include "rule.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The parts of a layout that are fixed at compile time, so that each gets its own tight loop. */
typedef struct form {
    pla_type type;
    bool sparse;
    bool divided;
} form;

#define WITH_TYPE(l, function, sparse, divided, ...)                                               \
    ((l)->type == PLA_F64   ? function((form){PLA_F64, sparse, divided}, l, __VA_ARGS__)           \
     : (l)->type == PLA_F32 ? function((form){PLA_F32, sparse, divided}, l, __VA_ARGS__)           \
                            : function((form){PLA_U8, sparse, divided}, l, __VA_ARGS__))

#define WITH_FORM(l, function, ...)                                                                \
    (!(l)->sparse    ? WITH_TYPE(l, function, false, false, __VA_ARGS__)                           \
     : !(l)->divisor ? WITH_TYPE(l, function, true, false, __VA_ARGS__)                            \
                     : WITH_TYPE(l, function, true, true, __VA_ARGS__))

INLINE double entry_value(form f, const layout *l, size_t e)
{
    const double value = value_at(f.type, l->values, e);
    return f.divided ? value / l->divisor[l->columns[e]] : value;
}

INLINE double score(form f, const layout *l, const void *row, plane p)
{
    double sum = 0;
    const size_t *starts = row;
    if (f.sparse)
        FOR_ENTRIES(starts[0], starts[1], sum += p.w[l->columns[e]] * entry_value(f, l, e));
    else
        FOR_ENTRIES(0, l->features, sum += p.w[e] * value_at(f.type, row, e));
    return sum + p.bias;
}

INLINE void add_row(form f, const layout *l, const void *row, double step, double *restrict w)
{
    const size_t *starts = row;
    if (f.sparse)
        FOR_ENTRIES(starts[0], starts[1], w[l->columns[e]] += step * entry_value(f, l, e));
    else
        FOR_ENTRIES(0, l->features, w[e] += step * value_at(f.type, row, e));
}

INLINE scan_result visit_rows(form f, const layout *given, const span *rows, scan *state,
                              size_t until, double margin, plane *result)
{
    static const double signs[2] = {-1, 1};
    /* Local copies stay in registers across the stores to the log. */
    const layout l = *given;
    const span s = *rows;
    const int32_t positive = state->filter.positive;
    const double eta = state->steps[1];
    plane p = *result;
    scan_result outcome = SCAN_DONE;
    size_t at = state->at;
    for (; at < until; at++) {
        const void *row = span_values(&s, at);
        const double y = signs[s.labels[at] == positive];
        const double signed_score = y * score(f, &l, row, p);
        if (signed_score > margin && signed_score <= DBL_MAX)
            continue;
        if (!(fabs(signed_score) <= DBL_MAX)) {
            outcome = SCAN_UNDECIDED;
            break;
        }
        const double step = s.weights ? step_of(state, &s, at) : eta * y;
        if (s.weights && step == 0)
            continue;
        add_row(f, &l, row, step, p.w);
        p.bias += state->bias_scale != 0 ? step : -0.0;
        log_update(state, &s, at, step);
        if (state->log.count == state->log_limit) {
            outcome = SCAN_FULL;
            at++;
            break;
        }
    }
    state->at = at;
    *result = p;
    return outcome;
}

void pla_copy_weights(size_t n, const double *from, double *to)
{
    enum { PAGE = 512 };
    for (size_t j = 0; j < n; j += PAGE) {
        const size_t bytes = smaller(PAGE, n - j) * sizeof *to;
        if (memcmp(to + j, from + j, bytes) != 0)
            memcpy(to + j, from + j, bytes);
    }
}

double pla_rule_score(const layout *l, const void *row, plane p)
{
    return WITH_FORM(l, score, row, p);
}

scan_result pla_rule_scan(const layout *l, const span *s, scan *state, size_t until, double margin,
                          plane *p)
{
    return WITH_FORM(l, visit_rows, s, state, until, margin, p);
}

void pla_rule_add(const backend *b, const layout *l, size_t count, const void *const *rows,
                  const double *steps, double *w)
{
    if (!l->sparse) {
        b->rows[l->type].add_rows(count, rows, steps, l->features, w);
        return;
    }
    for (size_t i = 0; i < count; i++)
        WITH_FORM(l, add_row, rows[i], steps[i], w);
}
