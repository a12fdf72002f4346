#include "io/widen.h"

/* Copies each of `count` vectors into a longer one, `shift` places on. NULL if memory is short. */
static double *widen(const double *vectors, size_t count, size_t from, size_t to, size_t shift)
{
    double *wide = calloc(count * to + 1, sizeof *wide);
    for (size_t k = 0; wide && k < count; k++)
        memcpy(wide + k * to + shift, vectors + k * from, from * sizeof *wide);
    return wide;
}

pla_status pla_widen_schema(input *in, pla_schema *schema)
{
    rows *r = &in->rows;
    uint32_t *columns = r->columns.data;
    size_t count = r->columns.size / sizeof *columns;
    size_t base = schema->base;
    for (size_t at = 0; at < count && base; at++)
        base = columns[at] != 0;
    for (size_t at = 0; at < count && base; at++)
        columns[at]--;
    size_t shift = in->known ? schema->base - base : 0;
    size_t needed = r->features > base ? r->features - base : 0;
    r->features = needed > schema->features + shift ? needed : schema->features + shift;
    if (r->features == 0)
        return REFUSE(&in->source, 0, "no row has a feature");
    if (r->features > PLA_MAX_FEATURES)
        return REFUSE_AS(PLA_ERROR_LIMIT, &in->source, 0, "%zu features are past the limit of %zu",
                         r->features, PLA_MAX_FEATURES);
    if (schema->columns && r->features > schema->features)
        return REFUSE(&in->source, 0, "%zu features, but the model was trained on a table of %zu",
                      r->features, schema->features);
    if (schema->means) {
        double *means = widen(schema->means, 1, schema->features, r->features, shift);
        if (!means)
            return source_out_of_memory(&in->source);
        free(schema->means);
        schema->means = means;
    }
    schema->base = base;
    return PLA_OK;
}

pla_status pla_widen_model(pla_model **model, size_t features, size_t shift, pla_error *error)
{
    pla_model *narrow = *model;
    pla_model *wide = NULL;
    double *weights = widen(pla_model_weights(narrow), pla_model_classifiers(narrow),
                            pla_model_features(narrow), features, shift);
    if (!weights)
        return out_of_memory(error);
    pla_status status =
        pla_model_create(features, pla_model_classes(narrow), pla_model_labels(narrow), weights,
                         pla_model_bias(narrow), &wide, error);
    free(weights);
    if (status == PLA_OK) {
        pla_model_free(narrow);
        *model = wide;
    }
    return status;
}
