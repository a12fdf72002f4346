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
