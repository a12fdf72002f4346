#include "io/shards/summary.h"

#include "core/base/error.h"
#include "io/labels.h"
#include "kernels/common.h"

/* A column is summed up by its name and one of these. */
static const char *role_name(pla_column_role role)
{
    static const char *const used[] = {[PLA_COLUMN_NUMBER] = "numbers",
                                       [PLA_COLUMN_CATEGORY] = "a category",
                                       [PLA_COLUMN_LABEL] = "the label"};
    return role <= PLA_COLUMN_LABEL ? used[role] : "left out";
}

/* Releases both if it fails, and lets a NULL pass through. */
static json_t *appended(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *names_json(const names *list)
{
    json_t *array = json_array();
    for (size_t k = 0; k < list->count; k++)
        array = appended(array, json_string(names_at(list, k).start));
    return array;
}

/* For each feature, the sum of its values and then the number that are missing. */
static json_t *sums_json(const pla_dataset *dataset)
{
    const pla_matrix *x = &pla_dataset_data(dataset)->x;
    const size_t *places = pla_dataset_filled_places(dataset);
    double *gaps = places ? calloc(x->features, sizeof *gaps) : NULL;
    json_t *array = gaps || !places ? json_array() : NULL;
    for (size_t i = 0; gaps && i < pla_dataset_filled(dataset); i++)
        gaps[x->starts ? x->columns[places[i]] : places[i] % x->features]++;
    for (size_t j = 0; gaps && j < x->features; j++) {
        const double sum = pla_dataset_schema(dataset)->means[j] * ((double)x->rows - gaps[j]);
        array = appended(appended(array, json_real(sum)), json_real(gaps[j]));
    }
    free(gaps);
    return array;
}

json_t *pla_summary_make(const pla_dataset *dataset, const char *path)
{
    const pla_schema *s = pla_dataset_schema(dataset);
    const category *categories = s->categories.data;
    json_t *roles = json_array();
    json_t *values = json_array();
    for (size_t number = 1; number <= s->columns; number++)
        roles = appended(roles, json_string(role_name(pla_schema_column_role(s, number))));
    for (size_t k = 0; k < schema_categories(s); k++)
        values = appended(values, names_json(&categories[k].values.words));
    return json_pack("{ss sI sI sI so so so so so}", "file", pla_text_show_path(path).text, "rows",
                     (json_int_t)pla_dataset_data(dataset)->x.rows, "base", (json_int_t)s->base,
                     "features", (json_int_t)s->features, "roles", roles, "names",
                     names_json(&s->names), "values", values, "classes", names_json(&s->classes),
                     "sums", sums_json(dataset));
}

static size_t count_in(const json_t *summary, const char *key)
{
    return (size_t)json_integer_value(json_object_get(summary, key));
}

static const char *text_of(const json_t *value)
{
    return json_is_string(value) ? json_string_value(value) : "";
}

static const char *text_at(const json_t *summary, const char *key, size_t index)
{
    return text_of(json_array_get(json_object_get(summary, key), index));
}

/* Names are compared where both files have them, since `split` leaves a header only in the first.
 */
static pla_status check_columns(const json_t *first, const json_t *other, pla_error *error)
{
    const char *file = text_of(json_object_get(other, "file"));
    const char *model = text_of(json_object_get(first, "file"));
    const size_t columns = json_array_size(json_object_get(first, "roles"));
    const size_t found = json_array_size(json_object_get(other, "roles"));
    if (found != columns && !(found && columns))
        return FAIL(error, PLA_ERROR_DATA, "%s: of this file and %s, one is LIBSVM and one a table",
                    file, model);
    if (found != columns)
        return FAIL(error, PLA_ERROR_DATA, "%s: there are %zu columns, but %s has %zu", file, found,
                    model, columns);
    for (size_t j = 0; j < columns; j++) {
        const char *names[] = {text_at(other, "names", j), text_at(first, "names", j)};
        const char *roles[] = {text_at(other, "roles", j), text_at(first, "roles", j)};
        if (*names[0] && *names[1] && strcmp(names[0], names[1]) != 0)
            return FAIL(error, PLA_ERROR_DATA,
                        "%s: column %zu is \"%.100s\", but in %s it is \"%.100s\"", file, j + 1,
                        pla_text_show(span_of(names[0])).text, model,
                        pla_text_show(span_of(names[1])).text);
        if (strcmp(roles[0], roles[1]) != 0)
            return FAIL(error, PLA_ERROR_DATA,
                        "%s: column %zu is %s, but in %s it is %s; settle it with --label, "
                        "--ignore, --numeric or --categorical",
                        file, j + 1, roles[0], model, roles[1]);
    }
    return PLA_OK;
}

static bool add_names(names *list, const json_t *array)
{
    bool done = true;
    for (size_t k = 0; done && k < json_array_size(array); k++)
        done = pla_names_add(list, span_of(text_of(json_array_get(array, k))));
    return done;
}

static const json_t *values_in(const json_t *summary, size_t category_number)
{
    return json_array_get(json_object_get(summary, "values"), category_number);
}

static bool merge_categories(const json_t *summaries, const pla_schema *own, pla_schema *merged)
{
    const category *categories = own->categories.data;
    bool done = true;
    for (size_t k = 0; done && k < schema_categories(own); k++) {
        names all = {0};
        names sorted = {0};
        for (size_t file = 0; done && file < json_array_size(summaries); file++)
            done = add_names(&all, values_in(json_array_get(summaries, file), k));
        done = done && pla_names_sort(&sorted, &all) &&
               pla_schema_add_category(merged, categories[k].column, &sorted);
        if (done)
            merged->features += ((const category *)merged->categories.data)[k].values.words.count -
                                categories[k].values.words.count;
        pla_names_free(&sorted);
        pla_names_free(&all);
    }
    return done;
}

static void merge_indexes(const json_t *summaries, pla_schema *merged)
{
    size_t end = 0;
    for (size_t file = 0; file < json_array_size(summaries); file++) {
        const json_t *summary = json_array_get(summaries, file);
        const size_t base = count_in(summary, "base");
        merged->base = smaller(base, merged->base);
        end = larger(end, base + count_in(summary, "features"));
    }
    merged->features = end - merged->base;
}

/* A category's features are never filled, and so need no means. */
static void add_sums(const json_t *summary, const pla_schema *merged, double *gaps)
{
    const json_t *sums = json_object_get(summary, "sums");
    const category *categories = merged->categories.data;
    size_t next = 0;
    for (size_t from = 0, to = count_in(summary, "base") - merged->base; to < merged->features;) {
        if (next < schema_categories(merged) && to == categories[next].first) {
            from += json_array_size(values_in(summary, next));
            to += categories[next++].values.words.count;
            continue;
        }
        merged->means[to] += json_number_value(json_array_get(sums, 2 * from));
        gaps[to++] += json_number_value(json_array_get(sums, 2 * from++ + 1));
    }
}

static bool merge_means(const json_t *summaries, pla_schema *merged)
{
    double *gaps = calloc(merged->features, sizeof *gaps);
    merged->means = gaps ? calloc(merged->features + 1, sizeof *merged->means) : NULL;
    double rows = 0;
    for (size_t file = 0; merged->means && file < json_array_size(summaries); file++) {
        add_sums(json_array_get(summaries, file), merged, gaps);
        rows += (double)count_in(json_array_get(summaries, file), "rows");
    }
    for (size_t j = 0; merged->means && j < merged->features; j++)
        merged->means[j] /= rows - gaps[j];
    free(gaps);
    return merged->means != NULL;
}

static bool merge_classes(const json_t *summaries, const pla_schema *known, pla_schema *merged,
                          int32_t **class_of)
{
    names all = {0};
    bool done = true;
    for (size_t file = 0; done && file < json_array_size(summaries); file++)
        done = add_names(&all, json_object_get(json_array_get(summaries, file), "classes"));
    *class_of = done ? calloc(all.count + 1, sizeof **class_of) : NULL;
    done = *class_of && pla_labels_to_classes(&all, ',', known, *class_of, &merged->classes);
    pla_names_free(&all);
    return done;
}

pla_status pla_summary_merge(const json_t *summaries, const pla_schema *own,
                             const pla_schema *known, pla_schema **merged, int32_t **class_of,
                             pla_error *error)
{
    for (size_t file = 1; file < json_array_size(summaries); file++)
        TRY(check_columns(json_array_get(summaries, 0), json_array_get(summaries, file), error));
    /* A model's categories stand as they are. */
    pla_schema layout = *own;
    layout.categories.size = known ? layout.categories.size : 0;
    layout.means = NULL;
    pla_schema *m = *merged = pla_schema_copy_layout(&layout);
    if (!m || !(known || merge_categories(summaries, own, m)) ||
        !merge_classes(summaries, known, m, class_of))
        return out_of_memory(error);
    if (m->libsvm)
        merge_indexes(summaries, m);
    if (m->features > PLA_MAX_FEATURES || m->classes.count > PLA_MAX_CLASSES)
        return FAIL(error, PLA_ERROR_LIMIT,
                    "the files together pass the limit of %zu features or %zu classes",
                    PLA_MAX_FEATURES, PLA_MAX_CLASSES);
    if (!own->means)
        return PLA_OK;
    if (!merge_means(summaries, m))
        return out_of_memory(error);
    if (known && known->means)
        memcpy(m->means + (known->base - m->base), known->means,
               known->features * sizeof *m->means);
    return PLA_OK;
}
