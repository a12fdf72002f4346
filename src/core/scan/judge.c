#include "core/scan/judge.h"

#include "core/scan/exact.h"

#include <math.h>

void pla_judge_open(judge *j, packed_rows rows, const packer *room, double margin, pool *memory)
{
    const size_t doubles = pla_sequence_room(rows.rows);
    *j = (judge){.packed = rows,
                 .estimating = can_estimate(&rows.rows->data.x),
                 .margin = margin,
                 .block_first = SIZE_MAX,
                 .scaled = rows.rows->scaling.sd ? pla_pool_array(memory, doubles, sizeof(double))
                                                 : NULL};
    if (!j->estimating)
        return;
    j->packer = room ? *room : pla_packer_open(&rows, memory);
    j->rule = pla_scan_rule(&(rule){.margin = margin}, &rows, memory);
    j->estimates = pla_pool_zeros(memory, 1, sizeof *j->estimates);
}

/* For one estimator, packing floats that are not kept would only add a store and a load. */
static void estimate_in_place(judge *j, const estimator *e)
{
    const sequence *q = j->packed.rows;
    const size_t count = round_up(j->count, 4);
    const size_t ahead = pla_rows_ahead(&q->data.x);
    const void *rows[STRIP + MAX_AHEAD];
    pla_list_rows(q, j->first, count + ahead, rows);
    pla_simd()->rows[q->data.x.form.type].estimate(rows, count, ahead, q->data.x.features,
                                                   j->rule.precision, e, j->estimates);
    for (size_t i = 0; q->data.labels && i < j->count; i++)
        j->gathered[i] = q->data.labels[row_of(q, j->first + i)];
    j->labels = j->gathered;
}

size_t pla_judge_estimate(judge *j, size_t first, const estimator *set, size_t count)
{
    const packed_rows *p = &j->packed;
    j->first = first;
    j->count =
        smaller(smaller(STRIP, p->rows->count - first), j->estimating ? p->block_rows : STRIP);
    if (!j->estimating)
        return j->count;
    const size_t within = first & (p->block_rows - 1);
    if (first - within != j->block_first) {
        if (count == 1 && p->rows->data.x.features >= MAX_LANES && !has_integers(p->packing) &&
            first >= p->kept_rows && !p->rows->scaling.sd) {
            estimate_in_place(j, set);
            return j->count;
        }
        j->block_first = first - within;
        j->block = pla_packed_block(p, j->block_first, &j->packer);
    }
    pla_scans(p->packing)->estimate(&j->block, within, &j->rule, set, count, j->estimates);
    j->labels = j->block.labels + within;
    return j->count;
}

verdicts pla_judge_verdicts(const judge *j, size_t k, const estimator *e)
{
    return j->estimating
               ? pla_simd()->judge(j->estimates, k, j->count, j->labels, e, j->rule.margin)
               : (verdicts){.doubtful = UINT64_MAX >> (STRIP - j->count)};
}

size_t pla_judge_mistakes(const judge *j, size_t k, const estimator *e, plane p, bool predicting,
                          uint64_t *mistakes)
{
    const sequence *q = j->packed.rows;
    const verdicts v = pla_judge_verdicts(j, k, e);
    *mistakes = v.mistakes;
    for (uint64_t open = v.doubtful & ~v.mistakes; open; open &= open - 1) {
        const size_t at = (size_t)__builtin_ctzll(open);
        const size_t i = row_of(q, j->first + at);
        const double y = rule_y(q->data.labels[i], e->positive);
        const double score =
            pla_deciding_score(seen_form(q), seen_row(q, i, j->scaled), p, y * j->margin);
        if (!isfinite(score))
            return i;
        *mistakes |= (uint64_t)(predicting ? (score > 0) != (y > 0) : y * score <= j->margin) << at;
    }
    return SIZE_MAX;
}
