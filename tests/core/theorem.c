/* The convergence theorem, and the trace that shows it at work. */
#include "problems.h"

#include <criterion/criterion.h>
#include <math.h>
#include <pla/pla.h>
#include <stdlib.h>

enum { ROWS = 60, MOST_FEATURES = 6 };

/* Rows that the planted model separates, with scores of at least 0.2. */
static problem separable(generator *g, size_t features, bool no_bias, pla_model **planted)
{
    problem p = make_problem(g, ROWS, features, 2, BELL, PLA_F64, 0);
    double plane[MOST_FEATURES + 1];
    for (size_t j = 0; j < features; j++)
        plane[j] = 0.5 + uniform(g);
    plane[features] = no_bias ? 0 : 0.3;
    for (size_t i = 0; i < ROWS; i++) {
        double *x = p.x + i * features;
        while ((p.labels[i] ? 1 : -1) * oracle_score(features, plane, x) < 0.2)
            x[0] += p.labels[i] ? 0.3 : -0.3;
    }
    cr_assert(!pla_model_create(features, 2, NULL, plane, plane + features, planted, NULL));
    return p;
}

Test(theorem, updates_never_pass_the_bound_of_any_separator)
{
    generator g = {1};
    for (size_t i = 0; i < 400; i++) {
        pla_options options = PLA_OPTIONS_INIT;
        options.order = (pla_order)(i % 4);
        options.no_bias = i % 5 == 0;
        options.eta = i % 3 ? 1 : 0.1;
        options.max_epochs = 1000000;
        pla_model *separators[2];
        problem p = separable(&g, 1 + i % MOST_FEATURES, options.no_bias, &separators[0]);
        pla_data view = make_view(&p, PLA_F64, i % 7 == 0, 0);
        pla_report report;
        cr_assert(!pla_train(&view, &options, &separators[1], &report, NULL));
        cr_assert_eq(report.stop, PLA_STOP_SEPARATED);
        for (size_t k = 0; k < 2; k++) {
            pla_convergence c;
            cr_assert(!pla_convergence_bound(separators[k], &view, options.no_bias, &c, NULL));
            cr_assert(isfinite(c.bound) && (double)report.updates <= c.bound, "case %zu", i);
            pla_model_free(separators[k]);
        }
        free_view(&view);
        free_problem(&p);
    }
}

Test(theorem, a_bound_that_is_met_exactly_is_not_rounded_below_it)
{
    /* Orthogonal rows need one update each, and (R / gamma)^2 is their number. */
    const double x[] = {0.1, 0, 0, 0, 0.1, 0, 0, 0, 0.1};
    const pla_data data = {{PLA_F64, x, .rows = 3, .features = 3}, .labels = (int32_t[]){0, 1, 1}};
    pla_options options = PLA_OPTIONS_INIT;
    options.no_bias = true;
    pla_model *model;
    pla_convergence c;
    cr_assert(!pla_train(&data, &options, &model, NULL, NULL));
    cr_assert(!pla_convergence_bound(model, &data, true, &c, NULL));
    cr_assert(c.bound > 3 && c.bound < 3 + 1e-12);
    pla_model_free(model);
}

typedef struct replay {
    const problem *problem;
    pla_options options;
    pla_trace_by by;
    const double *last;
    uint64_t points;
    uint64_t grew;
    double cosine;
} replay;

static double dot(size_t n, const double *a, const double *b)
{
    double sum = 0;
    for (size_t j = 0; j < n; j++)
        sum += a[j] * b[j];
    return sum;
}

/* A point must be what the oracle has when it is stopped there. */
static bool check_point(void *context, const pla_trace_point *point)
{
    replay *r = context;
    const problem *p = r->problem;
    const size_t d = p->features;
    pla_options stopped = r->options;
    stopped.max_updates = point->updates;
    const answer then = oracle_train(p, &stopped);
    cr_assert_eq(++r->points, r->by == PLA_TRACE_BY_UPDATE ? point->updates : point->epoch);
    cr_assert_arr_eq(point->weights, then.planes, d * sizeof(double));

    size_t errors = 0;
    double loss = 0;
    for (size_t i = 0; i < p->rows; i++) {
        errors += oracle_predict(p, then.planes, i) != p->labels[i];
        loss += fmax(0, (p->labels[i] ? -1 : 1) * oracle_score(d, then.planes, p->x + i * d));
    }
    const double norm = sqrt(dot(d + 1, then.planes, then.planes));
    const double cosine =
        dot(d + 1, then.planes, r->last) / norm / sqrt(dot(d + 1, r->last, r->last));
    cr_assert(point->errors == errors && point->loss == loss);
    cr_assert(fabs(point->norm - norm) < 1e-12 * norm && fabs(point->cosine - cosine) < 1e-12);
    cr_assert(r->options.standardize ? isnan(point->cosine_bound) : point->cosine_bound <= cosine);
    r->grew += cosine < r->cosine;
    r->cosine = cosine;
    cr_assert(r->by == PLA_TRACE_BY_EPOCH || point->angle_grew == r->grew);
    free(then.planes);
    return true;
}

Test(trace, follows_the_oracle_and_keeps_above_the_cosine_bound)
{
    generator g = {2};
    uint64_t grew = 0;
    for (size_t i = 0; i < 24; i++) {
        pla_model *planted;
        problem p = separable(&g, 2 + i % 3, false, &planted);
        pla_data view = make_view(&p, PLA_F64, false, 0);
        replay r = {&p, PLA_OPTIONS_INIT, (pla_trace_by)(i % 2), .cosine = -2};
        r.options.keep = PLA_KEEP_LAST;
        r.options.order = (pla_order)(i / 2 % 4);
        r.options.standardize = i >= 16;
        const answer end = oracle_train(&p, &r.options);
        r.last = end.planes;
        cr_assert(!pla_trace(&view, &r.options, r.by, check_point, &r, NULL));
        cr_assert_eq(r.points, i % 2 ? end.report.epochs : end.report.updates);
        grew += i % 2 ? 0 : r.grew;
        free(end.planes);
        pla_model_free(planted);
        free_view(&view);
        free_problem(&p);
    }
    cr_assert(grew > 0, "the angle does not shrink at every update");
}
