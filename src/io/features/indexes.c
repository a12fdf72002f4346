#include "io/features/indexes.h"

#include <math.h>

static size_t first_index(const pla_schema *schema, pla_index_base base)
{
    return base == PLA_INDEX_BASE_AUTO ? schema->base : base == PLA_INDEX_BASE_1;
}

static pla_status check_base(const source *in, extent found, pla_index_base base)
{
    if (found.has_zero && base == PLA_INDEX_BASE_1)
        return REFUSE(in, 0,
                      "there is an index 0, but the others count from 1; use --index-base 0 "
                      "if they do not");
    return PLA_OK;
}

/* A table's model does not say how a LIBSVM file counts, and a wrong guess shifts every feature. So
 * the file must use the first index or the last. */
static pla_status settle_base(const source *in, const pla_schema *schema, extent found,
                              pla_index_base *base)
{
    bool reaches_last = found.end > schema->features;
    if (*base != PLA_INDEX_BASE_AUTO || !found.end)
        return PLA_OK;
    if (found.has_zero == reaches_last && (schema->columns || found.has_zero))
        return REFUSE(in, 0,
                      "the indexes could count the model's %zu features from 0 or from 1; say "
                      "which with --index-base 0 or --index-base 1",
                      schema->features);
    *base = found.has_zero ? PLA_INDEX_BASE_0 : PLA_INDEX_BASE_1;
    return PLA_OK;
}

pla_status pla_indexes_widen(const frame *f, pla_schema *schema, pla_index_base *base,
                             size_t *shift)
{
    const source *in = &f->table->source;
    extent found = f->indexes;
    *shift = 0;
    if (!schema->libsvm) {
        TRY(settle_base(in, schema, found, base));
    } else if (*base == PLA_INDEX_BASE_AUTO) {
        *shift = found.has_zero && schema->features ? schema->base : 0;
        schema->base = found.has_zero ? 0 : schema->base;
    } else if (!schema->features) {
        schema->base = first_index(schema, *base);
    }
    size_t first = first_index(schema, *base);
    size_t needed = found.end > first ? found.end - first : 0;
    size_t features = needed > schema->features + *shift ? needed : schema->features + *shift;
    TRY(check_base(in, found, *base));
    if (features == 0)
        return REFUSE(in, 0, "no row has a feature");
    if (features > PLA_MAX_FEATURES)
        return REFUSE_AS(PLA_ERROR_LIMIT, in, 0, "%zu features are past the limit of %zu", features,
                         PLA_MAX_FEATURES);
    if (schema->columns && features > schema->features)
        return REFUSE(in, 0, "%zu features, but the model was trained on a table of %zu", features,
                      schema->features);
    if (schema->means) {
        double *means = calloc(features, sizeof *means);
        if (!means)
            return source_out_of_memory(in);
        memcpy(means + *shift, schema->means, schema->features * sizeof *means);
        free(schema->means);
        schema->means = means;
    }
    schema->features = features;
    return PLA_OK;
}

/* Removes the entries whose feature is past the last. */
static void trim(rows *r)
{
    size_t *starts = r->starts.data;
    uint32_t *columns = r->columns.data;
    double *values = r->values.data;
    size_t used = 0;
    for (size_t i = 0, at = 0; i < r->count; starts[++i] = used) {
        for (; at < starts[i + 1]; at++) {
            columns[used] = columns[at];
            values[used] = values[at];
            used += columns[at] < r->features;
        }
    }
}

static pla_status count_gaps(const encoder *e, frame *f, size_t first)
{
    rows *r = &f->rows;
    const shape doubles = {.size = sizeof(double)};
    if (pla_element_all_finite(&doubles, r->values.data, rows_start(r, r->count)))
        return PLA_OK;
    for (size_t i = 0; i < r->count; i++)
        for (size_t at = rows_start(r, i); at < rows_start(r, i + 1); at++)
            if (isnan(((const double *)r->values.data)[at]) && r->gaps++ == 0)
                TRY(pla_encode_check_gap(e, f, rows_line(r, i), rows_feature(r, at, 0) + first));
    return PLA_OK;
}

pla_status pla_indexes_encode(const encoder *e, frame *f, pla_index_base *base)
{
    const pla_schema *schema = e->schema;
    rows *r = &f->rows;
    extent found = f->indexes;
    if (!schema->libsvm)
        TRY(settle_base(&f->table->source, schema, found, base));
    TRY(check_base(&f->table->source, found, *base));
    size_t first = first_index(schema, *base);
    /* An index below the base wraps round, and so is past the last feature too. */
    uint32_t *columns = r->columns.data;
    for (size_t at = 0, count = first ? rows_start(r, r->count) : 0; at < count; at++)
        columns[at]--;
    r->features = schema->features;
    if ((found.has_zero && first) || found.end > r->features + first)
        trim(r);
    return count_gaps(e, f, first);
}

static bool shift_weights(const pla_model *model, size_t features, size_t shift, rows *weights)
{
    size_t width = pla_model_features(model);
    bool done = pla_rows_start(weights, features, true);
    for (size_t k = 0; done && k < pla_model_classifiers(model); k++, weights->count++) {
        const double *w = pla_model_weights(model) + k * width;
        for (size_t j = 0; done && (j = pla_model_next_weight(model, k, j)) < width; j++)
            done = rows_add_entry(weights, j + shift, w[j]);
        done = done && pla_rows_end_sparse(weights);
    }
    return done;
}

pla_status pla_indexes_widen_model(pla_model **model, size_t features, size_t shift,
                                   pla_error *error)
{
    pla_model *narrow = *model;
    pla_model *wide = NULL;
    rows weights = {0};
    bool shifted = shift_weights(narrow, features, shift, &weights);
    pla_matrix view = pla_rows_view(&weights);
    pla_status status =
        shifted ? pla_model_from_matrix(&view, pla_model_classes(narrow), pla_model_labels(narrow),
                                        pla_model_bias(narrow), &wide, error)
                : out_of_memory(error);
    pla_rows_free(&weights);
    if (status == PLA_OK) {
        pla_model_free(narrow);
        *model = wide;
    }
    return status;
}
