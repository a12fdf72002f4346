#include "io/rows.h"

#include "io/labels.h"

#include <math.h>
#include <sys/mman.h>

pla_matrix pla_rows_view(const rows *r)
{
    return (pla_matrix){.type = r->type,
                        .values = r->mapping ? r->mapped : r->values.data,
                        .rows = r->count,
                        .features = r->features,
                        .stride = r->stride,
                        .starts = r->sparse ? r->starts.data : NULL,
                        .columns = r->sparse ? r->columns.data : NULL};
}

static int compare_features(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

size_t pla_rows_find(const rows *r, size_t row, size_t feature)
{
    if (!r->sparse)
        return row * (r->mapping ? r->stride : r->features) + feature;
    const uint32_t *features = r->columns.data;
    size_t start = rows_start(r, row);
    const uint32_t *found =
        bsearch(&(uint32_t){(uint32_t)feature}, features + start, rows_start(r, row + 1) - start,
                sizeof *features, compare_features);
    return found ? (size_t)(found - features) : SIZE_MAX;
}

bool pla_rows_start(rows *r, size_t features, bool sparse)
{
    r->type = PLA_F64;
    r->features = features;
    r->sparse = false;
    pla_rows_clear(r);
    r->sparse = sparse;
    return buffer_reserve(&r->values, 0) && buffer_reserve(&r->columns, 0) &&
           (!sparse || buffer_append(&r->starts, &(size_t){0}, sizeof(size_t)));
}

typedef struct entry {
    uint32_t feature; /* first, so that entries compare as features do */
    double value;
} entry;

static bool sort_entries(uint32_t *features, double *values, size_t count)
{
    entry *entries = malloc(count * sizeof *entries);
    if (!entries)
        return false;
    for (size_t k = 0; k < count; k++)
        entries[k] = (entry){features[k], values[k]};
    qsort(entries, count, sizeof *entries, compare_features);
    for (size_t k = 0; k < count; k++) {
        features[k] = entries[k].feature;
        values[k] = entries[k].value;
    }
    free(entries);
    return true;
}

bool pla_rows_end_sparse(rows *r)
{
    uint32_t *features = r->columns.data;
    size_t start = rows_start(r, r->count);
    size_t end = r->columns.size / sizeof *features;
    bool ascending = true;
    for (size_t at = start + 1; at < end; at++)
        ascending &= features[at - 1] < features[at];
    return (ascending ||
            sort_entries(features + start, (double *)r->values.data + start, end - start)) &&
           buffer_append(&r->starts, &end, sizeof end);
}

void pla_rows_unmap(rows *r)
{
    if (r->mapping)
        (void)munmap(r->mapping, r->mapping_size);
    r->mapping = NULL;
    r->stride = 0;
}

void pla_rows_clear(rows *r)
{
    r->count = r->gaps = 0;
    r->values.size = r->columns.size = r->labels.size = r->lines.size = 0;
    r->starts.size = r->sparse ? sizeof(size_t) : 0;
}

void pla_rows_free(rows *r)
{
    free(r->values.data);
    free(r->starts.data);
    free(r->columns.data);
    free(r->labels.data);
    free(r->lines.data);
    pla_rows_unmap(r);
    *r = (rows){0};
}

static bool any_gap(const rows *r, size_t start, size_t end)
{
    pla_matrix x = pla_rows_view(r);
    for (size_t at = start; r->gaps && at < end; at++)
        if (isnan(value_at(x.type, x.values, at)))
            return true;
    return false;
}

bool pla_rows_has_gap(const rows *r, size_t row)
{
    return any_gap(r, rows_start(r, row), rows_start(r, row + 1));
}

static void move(const buffer *b, size_t size, size_t to, size_t from, size_t count)
{
    if (count && to != from)
        memmove((char *)b->data + to * size, (char *)b->data + from * size, count * size);
}

void pla_rows_drop(rows *r, bool gaps)
{
    const int32_t *labels = r->labels.data;
    size_t kept = 0;
    size_t used = 0;
    size_t end = 0;
    for (size_t i = 0; i < r->count; i++) {
        size_t start = end;
        end = rows_start(r, i + 1);
        if (labels[i] == MISSING_LABEL || (gaps && any_gap(r, start, end)))
            continue;
        move(&r->values, type_size(r->type), used, start, end - start);
        move(&r->columns, sizeof(uint32_t), used, start, r->sparse ? end - start : 0);
        move(&r->labels, sizeof *labels, kept, i, 1);
        move(&r->lines, sizeof(size_t), kept++, i, r->lines.size > 0);
        used += end - start;
        if (r->sparse)
            ((size_t *)r->starts.data)[kept] = used;
    }
    r->count = kept;
    r->gaps = 0;
    for (size_t at = 0; !gaps && r->type == PLA_F64 && at < used; at++)
        r->gaps += isnan(((const double *)r->values.data)[at]) != 0;
}

void pla_rows_add_up(const rows *r, double *sums, uint32_t *gaps)
{
    pla_matrix x = pla_rows_view(r);
    for (size_t i = 0; i < r->count; i++) {
        size_t start = r->mapping ? i * r->stride : rows_start(r, i);
        size_t end = r->mapping ? start + r->features : rows_start(r, i + 1);
        for (size_t at = start; at < end; at++) {
            double value = value_at(x.type, x.values, at);
            if (isnan(value))
                gaps[rows_feature(r, at, start)]++;
            else
                sums[rows_feature(r, at, start)] += value;
        }
    }
}

void pla_rows_fill(rows *r, const double *means, size_t *places)
{
    double *values = r->values.data;
    for (size_t i = 0; r->gaps && i < r->count; i++) {
        size_t start = rows_start(r, i);
        for (size_t at = start; at < rows_start(r, i + 1); at++) {
            if (!isnan(values[at]))
                continue;
            values[at] = means[rows_feature(r, at, start)];
            if (places)
                *places++ = at;
        }
    }
}
