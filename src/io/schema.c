#include "io/schema.h"

pla_schema *pla_schema_create(void)
{
    pla_schema *schema = malloc(sizeof *schema);
    if (schema)
        *schema = (pla_schema){.missing = PLA_MISSING_ERROR, .base = 1, .label = NO_COLUMN};
    return schema;
}

pla_schema *pla_schema_copy_layout(const pla_schema *from)
{
    pla_schema *copy = malloc(sizeof *copy);
    if (!copy)
        return NULL;
    *copy = *from;
    copy->classes = copy->names = (names){0};
    copy->skipped = (buffer){0};
    copy->means = from->means ? malloc((from->features + 1) * sizeof(double)) : NULL;
    if ((from->means && !copy->means) || !pla_names_copy(&copy->names, &from->names) ||
        !buffer_append(&copy->skipped, from->skipped.data, from->skipped.size)) {
        pla_schema_free(copy);
        return NULL;
    }
    if (from->means)
        memcpy(copy->means, from->means, from->features * sizeof(double));
    return copy;
}

void pla_schema_free(pla_schema *schema)
{
    if (!schema)
        return;
    pla_names_free(&schema->classes);
    pla_names_free(&schema->names);
    free(schema->skipped.data);
    free(schema->means);
    free(schema);
}

size_t pla_schema_column(const pla_schema *schema, size_t feature)
{
    /* skipped[i] - i features come before skipped column i. */
    const size_t *skipped = schema->skipped.data;
    size_t low = 0;
    size_t high = schema_skipped(schema);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (skipped[middle] - middle <= feature)
            low = middle + 1;
        else
            high = middle;
    }
    return feature + low;
}

size_t pla_schema_classes(const pla_schema *schema)
{
    return schema->classes.count;
}

size_t pla_schema_features(const pla_schema *schema)
{
    return schema->features;
}

const char *pla_schema_class_name(const pla_schema *schema, size_t index)
{
    return index < schema->classes.count ? names_at(&schema->classes, index).start : NULL;
}

const char *pla_schema_feature_name(const pla_schema *schema, size_t index)
{
    if (index >= schema->features || !schema->names.count)
        return NULL;
    span name = names_at(&schema->names, pla_schema_column(schema, index));
    return name.length ? name.start : NULL;
}

size_t pla_schema_feature_number(const pla_schema *schema, size_t index)
{
    return pla_schema_column(schema, index) + schema->base;
}
