#include "io/suspect.h"

#include <math.h>

enum { FEW_CLASSES = 20, MANY_CLASSES = 100, ROWS_TO_TRY = 2000 };

/* How many values a feature takes in a spread of rows, counted up to FEW_CLASSES + 1. */
static size_t count_values(const pla_matrix *x, size_t feature)
{
    uint64_t seen[FEW_CLASSES + 1];
    size_t count = 0;
    size_t size = type_size(x->type);
    size_t stride = x->stride ? x->stride : x->features;
    for (size_t i = 0; i < x->rows && count <= FEW_CLASSES; i += x->rows / ROWS_TO_TRY + 1) {
        size_t k = 0;
        seen[count] = 0;
        memcpy(&seen[count], (const char *)x->values + (i * stride + feature) * size, size);
        while (seen[k] != seen[count])
            k++;
        count += k == count;
    }
    return count;
}

static size_t likelier_column(const input *in)
{
    pla_matrix x = pla_rows_view(&in->rows);
    size_t best = NO_COLUMN;
    size_t fewest = FEW_CLASSES + 1;
    for (size_t j = 0; j < in->columns; j++) {
        size_t count = in->roles[j] >= 0 ? count_values(&x, (size_t)in->roles[j]) : 0;
        if (count < 2 || count > FEW_CLASSES || 2 * count > x.rows)
            continue;
        if (in->names.count && pla_labels_are_named(names_at(&in->names, j)))
            return j;
        if (count < fewest) {
            fewest = count;
            best = j;
        }
    }
    return best;
}

static shown advice(const input *in)
{
    shown result = {"choose the labels with --label or --labels"};
    size_t column = likelier_column(in);
    if (column != NO_COLUMN)
        (void)snprintf(result.text, sizeof result.text, "%.200s is likelier: try --label %zu",
                       pla_input_column(in, column).text, column + 1);
    return result;
}

pla_status pla_suspect_too_many_classes(const input *in)
{
    return REFUSE_AS(PLA_ERROR_LIMIT, &in->source, 0,
                     "the labels take more values than the limit of %zu classes, like a "
                     "measurement or an ID; %s",
                     PLA_MAX_CLASSES, advice(in).text);
}

/* NULL if the labels look like classes. */
static const char *resemblance(const input *in, const names *classes)
{
    size_t count = classes->count;
    size_t fractions = 0;
    for (size_t k = 0; k < count; k++) {
        double value = pla_labels_value(names_at(classes, k), in->notation.mark);
        fractions += isfinite(value) && value != floor(value);
    }
    bool mostly_distinct = 2 * count > in->rows.count;
    if (2 * fractions > count && (count > FEW_CLASSES || (mostly_distinct && count > 5)))
        return "a measurement";
    /* A column that the user chose, or that a format sets apart, is trusted further. */
    bool chosen = in->options.label || in->rows.sparse ||
                  (in->names.count && pla_labels_are_named(names_at(&in->names, in->label)));
    if (mostly_distinct && count > (chosen ? MANY_CLASSES : FEW_CLASSES))
        return "a measurement or an ID";
    /* Numbers that stand for classes are close together. */
    double range = pla_labels_value(names_at(classes, count - 1), in->notation.mark) -
                   pla_labels_value(names_at(classes, 0), in->notation.mark);
    bool scattered = count > (size_t)2 * FEW_CLASSES && range > 2 * (double)count;
    return scattered && !chosen ? "a measurement" : NULL;
}

pla_status pla_suspect_check_classes(const input *in, const names *classes)
{
    if (classes->count > PLA_MAX_CLASSES)
        return pla_suspect_too_many_classes(in);
    const char *kind = in->options.labels_file ? NULL : resemblance(in, classes);
    if (!kind)
        return PLA_OK;
    return REFUSE(
        &in->source, 0,
        "%s has %zu different values in %zu rows, and looks like %s, not like classes; %s",
        in->rows.sparse ? "the label" : pla_input_column(in, in->label).text, classes->count,
        in->rows.count, kind, advice(in).text);
}
