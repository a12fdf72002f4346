#include "core/data/sequence.h"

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
