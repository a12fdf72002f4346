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
    copy->skipped = copy->categories = (buffer){0};
    copy->means = from->means ? malloc((from->features + 1) * sizeof(double)) : NULL;
    bool done = (!from->means || copy->means) && pla_names_copy(&copy->names, &from->names) &&
                buffer_append(&copy->skipped, from->skipped.data, from->skipped.size);
    const category *categories = from->categories.data;
    for (size_t k = 0; done && k < schema_categories(from); k++)
        done = pla_schema_add_category(copy, categories[k].column, &categories[k].values.words);
    if (!done) {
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
    category *categories = schema->categories.data;
    for (size_t k = 0; k < schema_categories(schema); k++) {
        pla_dictionary_free(&categories[k].values);
        pla_names_free(&categories[k].features);
    }
    free(categories);
    pla_names_free(&schema->classes);
    pla_names_free(&schema->names);
    free(schema->skipped.data);
    free(schema->means);
    free(schema);
}

/* The ascending keys by which the lists are searched. */
typedef size_t key_fn(const pla_schema *schema, size_t index);

static size_t skipped_at(const pla_schema *schema, size_t index)
{
    return ((const skipped_column *)schema->skipped.data)[index].column;
}

static size_t inputs_before_skipped(const pla_schema *schema, size_t index)
{
    return skipped_at(schema, index) - index;
}

static const category *category_at(const pla_schema *schema, size_t index)
{
    return (const category *)schema->categories.data + index;
}

static size_t category_column(const pla_schema *schema, size_t index)
{
    return category_at(schema, index)->column;
}

static size_t category_feature(const pla_schema *schema, size_t index)
{
    return category_at(schema, index)->first;
}

/* How many of `count` keys are at most `limit`. */
static size_t count_up_to(const pla_schema *schema, key_fn *key, size_t count, size_t limit)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (key(schema, middle) <= limit)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

size_t pla_schema_input_column(const pla_schema *schema, size_t input)
{
    return input + count_up_to(schema, inputs_before_skipped, schema_skipped(schema), input);
}

static size_t input_of(const pla_schema *schema, size_t column)
{
    return column - count_up_to(schema, skipped_at, schema_skipped(schema), column);
}

/* How many more features than inputs there are, up to the end of a category. */
static size_t growth_through(const pla_schema *schema, const category *c)
{
    return c->first + c->values.words.count - 1 - input_of(schema, c->column);
}

bool pla_schema_add_category(pla_schema *schema, size_t column, const names *values)
{
    size_t earlier = schema_categories(schema);
    size_t growth = earlier ? growth_through(schema, category_at(schema, earlier - 1)) : 0;
    category *c = buffer_extend(&schema->categories, sizeof *c);
    if (!c)
        return false;
    *c = (category){column, .first = input_of(schema, column) + growth};
    /* A long name is cut, since every value repeats it. */
    const char *name = pla_schema_column_name(schema, column + 1);
    shown stem = name ? pla_text_show(span_of(name)) : pla_text_format("column %zu", column + 1);
    bool done = true;
    for (size_t k = 0; done && k < values->count; k++)
        done = dictionary_intern(&c->values, names_at(values, k)) != NOT_FOUND &&
               buffer_append(&c->features.bytes, stem.text, strlen(stem.text)) &&
               buffer_append(&c->features.bytes, "=", 1) &&
               pla_names_add(&c->features, names_at(values, k));
    return done;
}

/* The column of a feature. `*within` is its category, or NULL. */
static size_t locate(const pla_schema *schema, size_t feature, const category **within)
{
    size_t before = count_up_to(schema, category_feature, schema_categories(schema), feature);
    const category *c = before ? category_at(schema, before - 1) : NULL;
    *within = c && feature - c->first < c->values.words.count ? c : NULL;
    if (*within)
        return c->column;
    return pla_schema_input_column(schema, feature - (c ? growth_through(schema, c) : 0));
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
    if (index >= schema->features)
        return NULL;
    const category *within = NULL;
    size_t column = locate(schema, index, &within);
    return within ? names_at(&within->features, index - within->first).start
                  : pla_schema_column_name(schema, column + 1);
}

size_t pla_schema_feature_number(const pla_schema *schema, size_t index)
{
    const category *within = NULL;
    return locate(schema, index, &within) + schema->base;
}

size_t pla_schema_columns(const pla_schema *schema)
{
    return schema->columns;
}

const char *pla_schema_column_name(const pla_schema *schema, size_t number)
{
    if (number - 1 >= schema->names.count)
        return NULL;
    span name = names_at(&schema->names, number - 1);
    return name.length ? name.start : NULL;
}

pla_column_role pla_schema_column_role(const pla_schema *schema, size_t number)
{
    size_t column = number - 1;
    size_t skipped = count_up_to(schema, skipped_at, schema_skipped(schema), column);
    size_t encoded = count_up_to(schema, category_column, schema_categories(schema), column);
    if (skipped && skipped_at(schema, skipped - 1) == column)
        return ((const skipped_column *)schema->skipped.data)[skipped - 1].role;
    return encoded && category_column(schema, encoded - 1) == column ? PLA_COLUMN_CATEGORY
                                                                     : PLA_COLUMN_NUMBER;
}
