#include "cli/plane.h"

#include "cli/machine.h"
#include "cli/rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* However rare a class is, this many of its rows are drawn. */
enum { LEAST_PER_CLASS = 40 };

void add_point(point_list *list, double x, double y)
{
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 16;
        list->x = reallocate(list->x, list->capacity * sizeof *list->x);
        list->y = reallocate(list->y, list->capacity * sizeof *list->y);
    }
    list->x[list->count] = x;
    list->y[list->count++] = y;
}

void release_points(point_list *list)
{
    free(list->x);
    free(list->y);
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
    for (size_t i = 0; i < file->data->x.rows; i++) {
        low = fmin(low, cell_value(&file->data->x, i, feature));
        high = fmax(high, cell_value(&file->data->x, i, feature));
    }
    const double margin = high > low ? high * 0.05 - low * 0.05 : fmax(1, fabs(high) / 8);
    const char *name = pla_schema_feature_name(file->schema, feature);
    view->numbered[which] = phrased("column %zu", pla_schema_feature_number(file->schema, feature));
    view->axes[which] = (chart_axis){.label = name ? name : view->numbered[which].text,
                                     .min = low - margin,
                                     .max = high + margin};
}

/* Evenly spaced rows of each class keep the look of its density, and the file small. */
static void sample_rows(plane_view *view, const pla_data *data, size_t budget)
{
    uint64_t sizes[MOST_PLANE_CLASSES] = {0};
    uint64_t credit[MOST_PLANE_CLASSES] = {0};
    for (size_t i = 0; i < data->x.rows; i++)
        sizes[data->labels[i]]++;
    view->shown = allocate(budget + view->classes * LEAST_PER_CLASS, sizeof *view->shown);
    for (size_t i = 0; i < data->x.rows; i++) {
        const int32_t k = data->labels[i];
        const uint64_t share = sizes[k] * budget / data->x.rows;
        credit[k] += share > LEAST_PER_CLASS ? share : LEAST_PER_CLASS;
        if (credit[k] < sizes[k])
            continue;
        credit[k] -= sizes[k];
        view->shown[view->shown_count++] = i;
        add_point(&view->points[k], cell_value(&data->x, i, view->features[0]),
                  cell_value(&data->x, i, view->features[1]));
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
    view->means = allocate(file->data->x.features, sizeof *view->means);
    find_means(&file->data->x, view->means);
    for (size_t which = 0; which < 2; which++) {
        fit_axis(view, file, which);
        view->means[view->features[which]] = 0;
    }
    sample_rows(view, file->data, budget);
    return PLA_OK;
}

void release_plane(plane_view *view)
{
    for (size_t k = 0; k < view->classes; k++)
        release_points(&view->points[k]);
    free(view->shown);
    free(view->means);
}

/* The function u * du + v * dv + at_origin, over the view mapped to the unit square. */
typedef struct slope {
    double du, dv, at_origin;
} slope;

static double span(const chart_axis *axis)
{
    return axis->max - axis->min;
}

static slope score_slope(const plane_view *view, const pla_model *model, size_t classifier)
{
    const size_t features = pla_model_features(model);
    const double *w = pla_model_weights(model) + classifier * features;
    const double wx = w[view->features[0]];
    const double wy = w[view->features[1]];
    const double rest = pla_dot_f64(features, w, view->means) + pla_model_bias(model)[classifier];
    return (slope){wx * span(&view->axes[0]), wy * span(&view->axes[1]),
                   wx * view->axes[0].min + wy * view->axes[1].min + rest};
}

static slope difference(slope a, slope b)
{
    return (slope){a.du - b.du, a.dv - b.dv, a.at_origin - b.at_origin};
}

/* The points (u, v) + t * (du, dv), for t from `from` to `to`. */
typedef struct segment {
    double u, v, du, dv, from, to;
} segment;

/* Keeps the part on which `f` is not negative. */
static void clip(segment *line, slope f)
{
    const double start = f.du * line->u + f.dv * line->v + f.at_origin;
    const double rate = f.du * line->du + f.dv * line->dv;
    if (rate > 0)
        line->from = fmax(line->from, -start / rate);
    else if (rate < 0)
        line->to = fmin(line->to, -start / rate);
    else if (start < 0)
        line->to = -INFINITY;
}

/* Classes a and b meet where their scores tie and no other class scores higher. */
static void add_border(point_list *boundary, const plane_view *view, const slope *scores,
                       size_t classes, size_t a, size_t b)
{
    static const slope sides[] = {{1, 0, 0}, {-1, 0, 1}, {0, 1, 0}, {0, -1, 1}};
    const slope tie = difference(scores[a], scores[b]);
    const double length = hypot(tie.du, tie.dv);
    const double offset = -tie.at_origin / length;
    if (!isfinite(offset))
        return;
    const double nu = tie.du / length;
    const double nv = tie.dv / length;
    segment line = {offset * nu, offset * nv, -nv, nu, -2, 2};
    for (size_t i = 0; i < LENGTH(sides); i++)
        clip(&line, sides[i]);
    for (size_t other = 0; other < classes; other++)
        if (other != a && other != b)
            clip(&line, difference(scores[a], scores[other]));
    if (line.from >= line.to)
        return;
    const double stops[] = {line.from, line.to, NAN};
    for (size_t i = 0; i < LENGTH(stops); i++)
        add_point(boundary,
                  view->axes[0].min + (line.u + stops[i] * line.du) * span(&view->axes[0]),
                  view->axes[1].min + (line.v + stops[i] * line.dv) * span(&view->axes[1]));
}

point_list find_boundary(const plane_view *view, const pla_model *model)
{
    /* Of two classes, the earlier scores 0 everywhere. */
    const size_t classes = pla_model_classes(model);
    const size_t unscored = classes - pla_model_classifiers(model);
    slope scores[MOST_PLANE_CLASSES] = {0};
    for (size_t k = unscored; k < classes; k++)
        scores[k] = score_slope(view, model, k - unscored);
    point_list boundary = {0};
    for (size_t a = 0; a < classes; a++)
        for (size_t b = 0; b < a; b++)
            add_border(&boundary, view, scores, classes, a, b);
    return boundary;
}
