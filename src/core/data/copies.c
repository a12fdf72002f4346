#include "core/data/copies.h"

#include "core/simd/kernels.h"

#include <string.h>

enum { SAMPLED_VALUES = 1024 }; /* which spare most rows a copy that would be given up */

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

samples pla_copy_rows(const samples *data, const uint32_t *numbers, size_t count, pool *memory)
{
    const size_t size = type_size(data->x.form.type);
    const size_t column_size = data->x.form.column_bytes;
    matrix x = {data->x.form, count, data->x.features, .stride = data->x.features};
    for (size_t i = 0; i < count; i++)
        x.entries += row_at(&data->x, numbers[i]).length;
    char *values = pla_pool_array(memory, x.entries, size);
    char *columns = pla_pool_array(memory, x.entries, column_size);
    size_t *starts = pla_pool_zeros(memory, count + 1, sizeof *starts);
    int32_t *labels = pla_pool_array(memory, count, sizeof *labels);
    const size_t own_offset = data->own_offset ? count : 0;
    double *weights =
        data->weights ? pla_pool_array(memory, count + own_offset, sizeof *weights) : NULL;
    const sequence visits = {*data, .count = count, .order = numbers};
    for (size_t i = 0; !memory->refused && i < count; i++) {
        prefetch_visit(x.form, &visits, i);
        const row from = row_at(&data->x, numbers[i]);
        memcpy(values + starts[i] * size, from.values, from.length * size);
        if (column_size)
            memcpy(columns + starts[i] * column_size, from.columns, from.length * column_size);
        starts[i + 1] = starts[i] + from.length;
        labels[i] = data->labels[numbers[i]];
        if (weights) {
            weights[i] = weight_of(data, numbers[i], -1);
            weights[i + own_offset] = weight_of(data, numbers[i], 1);
        }
    }
    x.values = values;
    if (column_size) {
        x.columns = columns;
        x.starts = starts;
        x.start_bytes = sizeof *starts;
    }
    return (samples){x, labels, weights, own_offset};
}

bool pla_sequence_reorder(sequence *q, budget *spare, pool *memory)
{
    const matrix *x = &q->data.x;
    const size_t entry_bytes = type_size(x->form.type) + x->form.column_bytes;
    if (!q->order || !x->entries || !pla_budget_take(spare, x->entries, x->entries, entry_bytes))
        return false;
    pool copy = {0};
    const samples ordered = pla_copy_rows(&q->data, q->order, q->count, &copy);
    if (!pla_pool_adopt(memory, &copy))
        return false;
    *q = in_row_order(&ordered, q->scaling);
    return true;
}
