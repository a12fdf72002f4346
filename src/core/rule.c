#include "rule.h"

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
    if (f.sparse) {
        const size_t *starts = row;
        for (size_t e = starts[0]; e < starts[1]; e++)
            sum += p.w[l->columns[e]] * entry_value(f, l, e);
    } else {
        for (size_t j = 0; j < l->features; j++)
            sum += p.w[j] * value_at(f.type, row, j);
    }
    return sum + p.bias;
}

INLINE void add_row(form f, const layout *l, const void *row, double step, double *restrict w)
{
    if (f.sparse) {
        const size_t *starts = row;
        for (size_t e = starts[0]; e < starts[1]; e++)
            w[l->columns[e]] += step * entry_value(f, l, e);
    } else {
        for (size_t j = 0; j < l->features; j++)
            w[j] += step * value_at(f.type, row, j);
    }
}

INLINE scan_result visit_rows(form f, const layout *l, const span *s, scan *state, size_t until,
                              double margin, plane *result)
{
    static const double signs[2] = {-1, 1};
    plane p = *result;
    scan_result outcome = SCAN_DONE;
    size_t at = state->at;
    for (; at < until && outcome == SCAN_DONE; at++) {
        const void *row = span_values(s, at);
        const double y = signs[s->labels[at] == state->filter.positive];
        const double signed_score = y * score(f, l, row, p);
        if (signed_score > margin && signed_score < INFINITY)
            continue;
        if (!isfinite(signed_score)) {
            outcome = SCAN_UNDECIDED;
            break;
        }
        const double step = step_of(state, s, at);
        if (step == 0)
            continue;
        add_row(f, l, row, step, p.w);
        if (state->bias_scale != 0)
            p.bias += step;
        log_update(state, s, at, step);
        if (state->log.count == state->log_limit)
            outcome = SCAN_FULL;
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
