#include "cli/plot/plane.h"

#include "cli/machine.h"
#include "cli/rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* However rare a class is, this many of its rows are drawn. */
enum { LEAST_PER_CLASS = 40 };

/* Round the rows, as a share of their range. It leaves room for a ring. */
static double margin_share(const plane_view *view)
{
    return view->shown_count <= FEW_ROWS ? 0.16 : 0.06;
}

static bool spells(const char *name, const char *text, size_t length)
{
    return name && strlen(name) == length && strncmp(name, text, length) == 0;
}

/* A name wins over a number. */
static pla_status find_feature(const pla_schema *schema, const char *text, size_t length,
                               size_t *feature, pla_error *error)
{
    const size_t features = pla_schema_features(schema);
    for (*feature = 0; *feature < features; ++*feature)
        if (spells(pla_schema_feature_name(schema, *feature), text, length))
            return PLA_OK;
    char *end;
    const unsigned long long number = strtoull(text, &end, 10);
    for (*feature = 0; length && end == text + length && *feature < features; ++*feature)
        if (pla_schema_feature_number(schema, *feature) == number)
            return PLA_OK;
    return MISUSE(error, "--columns: '%.*s' is not one of the features", (int)length, text);
}

static pla_status choose_features(plane_view *view, const pla_schema *schema, const char *columns,
                                  pla_error *error)
{
    const size_t features = pla_schema_features(schema);
    view->features[1] = 1;
    if (features < 2)
        return MISUSE(error, "this plot needs two features; 'pla plot margins' draws any number");
    if (!columns && features > 2)
        return MISUSE(error,
                      "there are %zu features: choose two with --columns X,Y, or draw them "
                      "all with 'pla plot margins'",
                      features);
    if (!columns)
        return PLA_OK;
    const char *comma = strchr(columns, ',');
    if (!comma)
        return MISUSE(error, "--columns needs two columns with a comma between, not '%s'", columns);
    TRY(find_feature(schema, columns, (size_t)(comma - columns), &view->features[0], error));
    TRY(find_feature(schema, comma + 1, strlen(comma + 1), &view->features[1], error));
    if (view->features[0] == view->features[1])
        return MISUSE(error, "--columns needs two different columns");
    return PLA_OK;
}

static void fit_axis(plane_view *view, const scored_file *file, size_t which)
{
    const size_t feature = view->features[which];
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = 0; i < view->shown_count; i++) {
        const double value = cell_value(&file->data->x, view->shown[i], feature);
        low = fmin(low, value);
        high = fmax(high, value);
    }
    const double share = margin_share(view);
    const double margin = high > low ? high * share - low * share : fmax(1, fabs(high) / 8);
    const char *name = pla_schema_feature_name(file->schema, feature);
    view->numbered[which] = phrased("column %zu", pla_schema_feature_number(file->schema, feature));
    view->axes[which] = (chart_axis){.label = name ? name : view->numbered[which].text,
                                     .min = low - margin,
                                     .max = high + margin};
    view->row_spans[which] = view->axes[which].max - view->axes[which].min;
}

void widen_to_row(plane_view *view, const pla_matrix *x, size_t row)
{
    for (size_t which = 0; which < 2; which++) {
        chart_axis *axis = &view->axes[which];
        const double value = cell_value(x, row, view->features[which]);
        const double share = margin_share(view);
        const double margin = view->row_spans[which] * share / (1 + 2 * share);
        axis->min = fmin(axis->min, value - margin);
        axis->max = fmax(axis->max, value + margin);
    }
}

/* Evenly spaced rows of each class keep the look of its density, and the file small. Rare mistakes
 * would slip between them, so those are all drawn. */
static void sample_rows(plane_view *view, const scored_file *file, size_t budget)
{
    const pla_data *data = file->data;
    const size_t rare_mistakes = file->errors <= FEW_MISTAKES ? file->errors : 0;
    uint64_t sizes[MOST_PLANE_CLASSES] = {0};
    uint64_t credit[MOST_PLANE_CLASSES] = {0};
    for (size_t i = 0; i < data->x.rows; i++)
        sizes[data->labels[i]]++;
    view->shown =
        allocate(budget + view->classes * LEAST_PER_CLASS + rare_mistakes, sizeof *view->shown);
    for (size_t i = 0; i < data->x.rows; i++) {
        const int32_t k = data->labels[i];
        const uint64_t share = sizes[k] * budget / data->x.rows;
        credit[k] += share > LEAST_PER_CLASS ? share : LEAST_PER_CLASS;
        const bool due = credit[k] >= sizes[k];
        credit[k] -= due ? sizes[k] : 0;
        if (due || (rare_mistakes && file->predicted[i] != k))
            view->shown[view->shown_count++] = i;
    }
}

pla_status view_plane(plane_view *view, const scored_file *file, const char *columns, size_t budget,
                      pla_error *error)
{
    if (pla_schema_classes(file->schema) > MOST_PLANE_CLASSES)
        return FAIL(error, PLA_ERROR_LIMIT,
                    "this plot shows at most %d classes; 'pla plot margins' draws any number",
                    MOST_PLANE_CLASSES);
    view->classes = pla_schema_classes(file->schema);
    TRY(choose_features(view, file->schema, columns, error));
    sample_rows(view, file, budget);
    view->means = allocate(file->data->x.features, sizeof *view->means);
    find_means(&file->data->x, view->means);
    for (size_t which = 0; which < 2; which++) {
        fit_axis(view, file, which);
        view->means[view->features[which]] = 0;
    }
    return PLA_OK;
}

void release_plane(plane_view *view)
{
    free(view->shown);
    free(view->means);
}
