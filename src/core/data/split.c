#include "core/data/split.h"

#include "core/base/error.h"
#include "core/data/copies.h"
#include "core/data/order.h"

#include <math.h>

const uint32_t *pla_split_list(const samples *data, class_list classes, uint64_t seed, pool *memory)
{
    const size_t rows = data->x.rows;
    uint32_t *shuffled = pla_identity_order(rows, memory);
    uint32_t *list = pla_pool_array(memory, rows, sizeof *list);
    size_t *starts = pla_pool_zeros(memory, classes.count + 1, sizeof *starts);
    if (!shuffled || !list || !starts)
        return NULL;
    pla_shuffle(&(generator){seed}, rows, shuffled);
    for (size_t i = 0; i < rows; i++)
        starts[pla_class_index(classes, data->labels[i]) + 1]++;
    for (size_t k = 1; k < classes.count; k++)
        starts[k] += starts[k - 1];
    for (size_t i = 0; i < rows; i++)
        list[starts[pla_class_index(classes, data->labels[shuffled[i]])]++] = shuffled[i];
    return list;
}

static bool is_held(const pla_split *split, size_t fold, size_t position)
{
    if (split->folds)
        return position % split->folds == fold;
    return floor((double)(position + 1) * split->fraction + 0.5) >
           floor((double)position * split->fraction + 0.5);
}

/* A filled value, in one of the copies. */
typedef struct gap {
    double *value;
    size_t feature;
} gap;

/* Sets each gap to 0, and counts those of the kept rows. Returns how many it found. */
static size_t open_gaps(const matrix *x, const pla_split *split, const bool *held,
                        const division *parts, gap *gaps, size_t *counts)
{
    size_t found = 0;
    size_t copied[2] = {0};
    for (size_t i = 0; i < x->rows; i++) {
        const row from = row_at(x, i);
        const row to = row_at(held[i] ? &parts->held.x : &parts->kept.x, copied[held[i]]++);
        const size_t start = (size_t)((const double *)from.values - (const double *)x->values);
        for (; found < split->filled_count && split->filled[found] - start < from.length; found++) {
            const size_t e = split->filled[found] - start;
            gaps[found] = (gap){(double *)to.values + e, column_at(x->form, from, e)};
            *gaps[found].value = 0;
            counts[gaps[found].feature] += !held[i];
        }
    }
    return found;
}

static pla_status fill_again(const matrix *x, const pla_split *split, const bool *held,
                             const division *parts, pool *memory, pla_error *error)
{
    const matrix *kept = &parts->kept.x;
    gap *gaps = pla_pool_array(memory, split->filled_count, sizeof *gaps);
    size_t *counts = pla_pool_zeros(memory, x->features, sizeof *counts);
    double *sums = pla_pool_zeros(memory, x->features, sizeof *sums);
    TRY(pla_pool_status(memory, error));
    if (x->form.type != PLA_F64 || !split->filled ||
        open_gaps(x, split, held, parts, gaps, counts) < split->filled_count)
        return FAIL(error, PLA_ERROR_ARGUMENT,
                    "the filled places must ascend, among values of PLA_F64");
    for (size_t i = 0; i < kept->rows; i++) {
        const row r = row_at(kept, i);
        for (size_t e = 0; e < r.length; e++)
            sums[column_at(kept->form, r, e)] += ((const double *)r.values)[e];
    }
    for (const gap *g = gaps; g < gaps + split->filled_count; g++)
        *g->value = sums[g->feature] / (double)larger(kept->rows - counts[g->feature], 1);
    return PLA_OK;
}

pla_status pla_split_rows(const samples *data, const uint32_t *list, const pla_split *split,
                          size_t fold, pool *memory, division *parts, pla_error *error)
{
    const size_t rows = data->x.rows;
    bool *held = pla_pool_array(memory, rows, sizeof *held);
    uint32_t *numbers = pla_pool_array(memory, rows, sizeof *numbers);
    TRY(pla_pool_status(memory, error));
    size_t kept = 0;
    for (size_t position = 0; position < rows; position++) {
        held[list[position]] = is_held(split, fold, position);
        kept += !held[list[position]];
    }
    if (kept == 0 || kept == rows)
        return FAIL(error, PLA_ERROR_DATA, "holding out %g of %zu rows leaves none %s",
                    split->fraction, rows, kept ? "to test on" : "to train on");
    size_t next[2] = {0, kept};
    for (size_t i = 0; i < rows; i++)
        numbers[next[held[i]]++] = (uint32_t)i;
    *parts = (division){pla_copy_rows(data, numbers, kept, memory),
                        pla_copy_rows(data, numbers + kept, rows - kept, memory), numbers};
    TRY(pla_pool_status(memory, error));
    return split->filled_count ? fill_again(&data->x, split, held, parts, memory, error) : PLA_OK;
}
