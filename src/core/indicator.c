#include "indicator.h"

#include <string.h>

bool pla_are_indicators(const pla_matrix *x, uint64_t epochs)
{
    /* The magnitudes in a score sum to at most 2^27 * 2^24 at the start, and each entry or row that
     * is updated on adds at most 1. */
    if (!x->starts || !stored_values(x) ||
        (double)(stored_values(x) + x->rows) * (double)epochs > 0x1p52)
        return false;
    /* A second set of weights is not worth its pages if there is little work for each. */
    if ((double)stored_values(x) * (double)epochs < 32 * (double)x->features)
        return false;
    const char *values = row_values(x, 0);
    const size_t size = type_size(x->type);
    return value_at(x->type, values, 0) == 1 &&
           memcmp(values, values + size, (stored_values(x) - 1) * size) == 0;
}

scan_result pla_indicator_scan(const layout *l, const span *rows, scan *state, size_t until,
                               double margin, int64_t *restrict tallies)
{
    const span s = *rows;
    const uint32_t *columns = l->columns;
    const int32_t positive = state->filter.positive;
    const double in_steps = margin / state->steps[1];
    const int64_t most = in_steps < 0x1p53 ? (int64_t)in_steps : INT64_MAX;
    const int64_t bias_step = state->bias_scale != 0;
    int64_t bias = tallies[l->features];
    scan_result result = SCAN_DONE;
    size_t at = state->at;
    for (; at < until; at++) {
        const size_t *starts = (const size_t *)s.values + span_row(&s, at);
        const size_t first = starts[0];
        const size_t end = starts[1];
        const int64_t y = 2 * (int64_t)(s.labels[at] == positive) - 1;
        int64_t score = bias;
        FOR_ENTRIES(first, end, score += tallies[columns[e]]);
        if (y * score > most)
            continue;
        FOR_ENTRIES(first, end, tallies[columns[e]] += y);
        bias += y * bias_step;
        log_update(state, &s, at, state->steps[y > 0]);
        if (state->log.count == state->log_limit) {
            result = SCAN_FULL;
            at++;
            break;
        }
    }
    tallies[l->features] = bias;
    state->at = at;
    return result;
}

void pla_tallies_from_plane(size_t features, plane p, double eta, int64_t *tallies)
{
    for (size_t j = 0; j < features; j++)
        if (p.w[j] != 0)
            tallies[j] = (int64_t)(p.w[j] / eta);
    tallies[features] = (int64_t)(p.bias / eta);
}

void pla_tallies_to_plane(size_t features, const int64_t *tallies, double eta, plane *p)
{
    for (size_t j = 0; j < features; j++)
        if (tallies[j] != 0 || p->w[j] != 0)
            p->w[j] = (double)tallies[j] * eta;
    p->bias = (double)tallies[features] * eta;
}
