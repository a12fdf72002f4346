/* Finding the lines across a plane view at which the prediction changes. */
#include "cli/plane.h"

#include <math.h>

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
