#include "core/data/sequence.h"

#include "core/simd/kernels.h"

enum { SAMPLED_VALUES = 1024 }; /* which spare most rows a copy that would be given up */

size_t pla_sequence_room(const sequence *q)
{
    const matrix *x = &q->data.x;
    if (!q->scaling.sd)
        return 0;
    size_t longest = is_sparse(x) ? 0 : x->features;
    for (size_t i = 0; is_sparse(x) && i < x->rows; i++)
        longest = larger(longest, row_at(x, i).length);
    return longest;
}

void pla_sequence_scale_once(sequence *q, budget *spare, pool *memory)
{
    matrix *x = &q->data.x;
    if (!q->scaling.sd || !is_sparse(x))
        return;
    const size_t end = index_at(x->start_bytes, x->starts, x->rows);
    if (!pla_budget_take(spare, end, end, sizeof(double)))
        return;
    pool copy = {0};
    double *values = pla_pool_array(&copy, end, sizeof *values);
    if (!pla_pool_adopt(memory, &copy))
        return;
    pla_scaling_apply(q->scaling, x->form, all_entries(x), values + (end - x->entries));
    x->values = values;
    x->form.type = PLA_F64;
    q->scaling = (scaling){0};
}

void pla_sequence_narrow(sequence *q, budget *spare, pool *memory)
{
    matrix *x = &q->data.x;
    const row_kernels *kernels = &pla_simd()->rows[x->form.type];
    uint8_t sample[SAMPLED_VALUES];
    if (q->scaling.sd || is_sparse(x) || type_size(x->form.type) == 1 ||
        !kernels->to_bytes(smaller(x->features, SAMPLED_VALUES), x->values, sample) ||
        !pla_budget_take(spare, x->entries, x->entries, 1))
        return;
    pool copy = {0};
    uint8_t *bytes = pla_pool_array(&copy, x->entries, 1);
    bool whole = bytes;
    for (size_t i = 0; whole && i < x->rows; i++)
        whole = kernels->to_bytes(x->features, row_at(x, i).values, bytes + i * x->features);
    if (whole && pla_pool_adopt(memory, &copy)) {
        x->form.type = PLA_U8;
        x->values = bytes;
        x->stride = x->features;
        return;
    }
    pla_pool_release(&copy);
    *spare += x->entries;
}
