/* Finding where in a plane view each class is predicted. The work is done with the view mapped to
 * the unit square. */
#include "cli/plot/plane.h"

#include <math.h>

/* Rows stay readable across half of each axis. */
static const double MOST_WIDENING = 2;

/* As shares of the view: a line that comes less far into it is hard to see, and how far in widening
 * brings one. */
static const double LEAST_DEPTH = 0.08;
static const double WIDENED_DEPTH = 0.2;

/* A line's normal with a smaller share along one axis is taken to lie along the other. */
static const double LEAST_SLANT = 0.2;

static double span(const chart_axis *axis)
{
    return axis->max - axis->min;
}

plane_model slice_model(const plane_view *view, const pla_model *model)
{
    const size_t features = pla_model_features(model);
    plane_model slice = {.classes = pla_model_classes(model)};
    slope *scores = slice.scores + slice.classes - pla_model_classifiers(model);
    for (size_t k = 0; k < pla_model_classifiers(model); k++) {
        const double *w = pla_model_weights(model) + k * features;
        scores[k] = (slope){w[view->features[0]], w[view->features[1]],
                            pla_dot_f64(features, w, view->means) + pla_model_bias(model)[k]};
    }
    return slice;
}

static double value_at(slope f, double x, double y)
{
    return f.dx * x + f.dy * y + f.at_origin;
}

/* By how much class a outscores class b, over the unit square. */
static slope lead(const plane_view *view, const plane_model *model, size_t a, size_t b)
{
    const slope *s = model->scores;
    const slope f = {s[a].dx - s[b].dx, s[a].dy - s[b].dy, s[a].at_origin - s[b].at_origin};
    return (slope){f.dx * span(&view->axes[0]), f.dy * span(&view->axes[1]),
                   value_at(f, view->axes[0].min, view->axes[1].min)};
}

/* For each axis, -1, 0 or 1: the way from the middle of the square to where `f` is 0. */
static void find_way(slope f, int way[2])
{
    const double rates[] = {f.dx, f.dy};
    for (size_t i = 0; i < 2; i++) {
        const bool slants = fabs(rates[i]) > LEAST_SLANT * (fabs(f.dx) + fabs(f.dy));
        const bool back = (rates[i] > 0) == (value_at(f, 0.5, 0.5) > 0);
        way[i] = slants * (back ? -1 : 1);
    }
}

const char *way_to_line(const plane_view *view, const plane_model *model)
{
    static const char *const names[3][3] = {{"to the lower left", "below", "to the lower right"},
                                            {"to the left", NULL, "to the right"},
                                            {"to the upper left", "above", "to the upper right"}};
    int way[2];
    find_way(lead(view, model, 1, 0), way);
    return names[1 + way[1]][1 + way[0]];
}

void widen_to_line(plane_view *view, const plane_model *model)
{
    if (model->classes != 2)
        return;
    const slope f = lead(view, model, 1, 0);
    int way[2];
    find_way(f, way);
    /* Going that way, an edge or a corner of the square is reached at 0.5. */
    const double beyond = -value_at(f, 0.5, 0.5) / (way[0] * f.dx + way[1] * f.dy) - 0.5;
    if (!isfinite(beyond) || beyond < -LEAST_DEPTH)
        return;
    chart_axis axes[2];
    for (size_t i = 0; i < 2; i++) {
        axes[i] = view->axes[i];
        *(way[i] < 0 ? &axes[i].min : &axes[i].max) +=
            way[i] * (beyond + WIDENED_DEPTH) * span(&view->axes[i]);
        if (!(span(&axes[i]) / MOST_WIDENING <= view->row_spans[i]))
            return;
    }
    view->axes[0] = axes[0];
    view->axes[1] = axes[1];
}

/* Keeps the part of a convex polygon on which `f` is positive. */
static void clip(point_list *polygon, slope f)
{
    point_list kept = {0};
    const double *x = polygon->x;
    const double *y = polygon->y;
    for (size_t i = 0; i < polygon->count; i++) {
        const size_t next = (i + 1) % polygon->count;
        const double here = value_at(f, x[i], y[i]);
        const double there = value_at(f, x[next], y[next]);
        const double t = here / (here - there);
        if (here > 0)
            add_point(&kept, x[i], y[i]);
        if ((here > 0) != (there > 0))
            add_point(&kept, x[i] + t * (x[next] - x[i]), y[i] + t * (y[next] - y[i]));
    }
    release_points(polygon);
    *polygon = kept;
}

/* Its corners run anticlockwise. Of classes that tie everywhere, the earliest is predicted. */
static point_list unit_region(const plane_view *view, const plane_model *model, size_t k)
{
    static const double corners[][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    point_list region = {0};
    for (size_t i = 0; i < LENGTH(corners); i++)
        add_point(&region, corners[i][0], corners[i][1]);
    for (size_t rival = 0; rival < model->classes; rival++) {
        const slope f = lead(view, model, k, rival);
        if (rival < k || f.dx != 0 || f.dy != 0 || f.at_origin != 0)
            clip(&region, f);
    }
    return region;
}

static point_list in_view(const plane_view *view, point_list points)
{
    for (size_t i = 0; i < points.count; i++) {
        points.x[i] = view->axes[0].min + points.x[i] * span(&view->axes[0]);
        points.y[i] = view->axes[1].min + points.y[i] * span(&view->axes[1]);
    }
    return points;
}

point_list find_region(const plane_view *view, const plane_model *model, size_t k)
{
    return in_view(view, unit_region(view, model, k));
}

static bool along_side(double from, double to)
{
    return from == to && (from == 0 || from == 1);
}

/* Neighbours run along their border in opposite directions, so one direction takes it once. No
 * round weights give a border that is at right angles to this one. */
static bool runs_forward(double dx, double dy)
{
    return dx * cos(1) + dy * sin(1) > 0;
}

point_list find_boundary(const plane_view *view, const plane_model *model)
{
    const bool two = model->classes == 2;
    point_list boundary = {0};
    for (size_t k = two; k < model->classes; k++) {
        point_list region = unit_region(view, model, k);
        const double *x = region.x;
        const double *y = region.y;
        for (size_t i = 0; i < region.count; i++) {
            const size_t next = (i + 1) % region.count;
            if (along_side(x[i], x[next]) || along_side(y[i], y[next]) ||
                !(two || runs_forward(x[next] - x[i], y[next] - y[i])))
                continue;
            add_point(&boundary, x[i], y[i]);
            add_point(&boundary, x[next], y[next]);
            add_point(&boundary, NAN, NAN);
        }
        release_points(&region);
    }
    return in_view(view, boundary);
}
