#include "core/data/classes.h"

#include "core/base/error.h"

#include <string.h>

enum {
    STRETCH = 256, /* rows that are checked at once for a third class */
    RECENT = 1024  /* labels that are remembered, which spares most rows a search */
};

static size_t lower_bound(class_list classes, int32_t label)
{
    size_t first = 0;
    for (size_t left = classes.count; left > 1; left -= left / 2)
        first += classes.labels[first + left / 2 - 1] < label ? left / 2 : 0;
    return first + (classes.labels[first] < label);
}

size_t pla_class_index(class_list classes, int32_t label)
{
    const size_t k = lower_bound(classes, label);
    return k < classes.count && classes.labels[k] == label ? k : classes.count;
}

static bool all_either(const int32_t *labels, size_t count, int32_t a, int32_t b)
{
    int other = 0;
    for (size_t i = 0; i < count; i++)
        other |= (labels[i] != a) & (labels[i] != b);
    return !other;
}

pla_status pla_classes_find(const samples *data, pool *memory, class_list *classes,
                            pla_error *error)
{
    const size_t rows = data->x.rows;
    int32_t *found = pla_pool_array(memory, smaller(rows, PLA_MAX_CLASSES), sizeof *found);
    if (!found)
        return pla_pool_status(memory, error);
    int32_t recent[RECENT]; /* labels known to be in the list */
    for (size_t k = 0; k < RECENT; k++)
        recent[k] = data->labels[0];
    found[0] = data->labels[0];
    size_t count = 1;

    for (size_t first = 0; first < rows; first += STRETCH) {
        const size_t end = smaller(first + STRETCH, rows);
        /* The usual two classes are confirmed with vector compares. */
        if (count <= 2 && all_either(data->labels + first, end - first, found[0], found[count - 1]))
            continue;
        for (size_t i = first; i < end; i++) {
            const int32_t label = data->labels[i];
            if (recent[(uint32_t)label % RECENT] == label)
                continue;
            recent[(uint32_t)label % RECENT] = label;
            const size_t k = lower_bound((class_list){count, found}, label);
            if (k < count && found[k] == label)
                continue;
            if (count == PLA_MAX_CLASSES)
                return FAIL(error, PLA_ERROR_LIMIT, "row %zu passes the limit of %zu classes",
                            i + 1, PLA_MAX_CLASSES);
            memmove(found + k + 1, found + k, (count++ - k) * sizeof *found);
            found[k] = label;
        }
    }
    *classes = (class_list){count, found};
    return PLA_OK;
}

void pla_classes_count(const samples *data, class_list classes, double *sizes)
{
    for (size_t i = 0; i < data->x.rows; i++)
        sizes[lower_bound(classes, data->labels[i])]++;
}

void pla_classes_invert(size_t count, double *sizes)
{
    double rows = 0;
    double present = 0;
    for (size_t k = 0; k < count; k++) {
        rows += sizes[k];
        present += sizes[k] > 0;
    }
    for (size_t k = 0; k < count; k++)
        sizes[k] = sizes[k] > 0 ? rows / (present * sizes[k]) : 0;
}

void pla_classes_balance(samples *data, class_list classes, pool *memory)
{
    double *factors = pla_pool_zeros(memory, classes.count, sizeof *factors);
    if (!factors)
        return;
    pla_classes_count(data, classes, factors);
    pla_classes_invert(classes.count, factors);
    pla_classes_weigh(data, classes, factors, false, memory);
}

void pla_classes_weigh(samples *data, class_list classes, const double *factors, bool own_only,
                       pool *memory)
{
    const size_t offset = own_only ? data->x.rows : 0;
    double *weights = pla_pool_array(memory, offset + data->x.rows, sizeof *weights);
    if (!weights)
        return;
    for (size_t i = 0; i < data->x.rows; i++) {
        weights[i] = weight_of(data, i, 1);
        weights[offset + i] = factors[lower_bound(classes, data->labels[i])] * weights[i];
    }
    data->weights = weights;
    data->own_offset = offset;
}
