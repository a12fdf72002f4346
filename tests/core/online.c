/* Learning from a stream: pla_update and the public trainer. */
#include "problems.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void expect_the_oracles(const problem *p, const pla_options *options, const pla_model *model)
{
    const answer right = oracle_train(p, options);
    for (size_t k = 0; k < right.classifiers; k++) {
        const double *expected = right.planes + k * (p->features + 1);
        cr_assert_arr_eq(pla_model_weights(model) + k * p->features, expected,
                         p->features * sizeof *expected);
        cr_assert_arr_eq(pla_model_bias(model) + k, expected + p->features, sizeof *expected);
        size_t unlisted = 0;
        for (size_t j = 0; j < p->features; j++)
            unlisted += expected[j] != 0 && pla_model_next_weight(model, k, j) != j;
        cr_assert_eq(unlisted, 0);
    }
    free(right.planes);
}

typedef struct stream {
    problem problem;
    pla_data view;
    pla_options options;
    pla_model *zeros;
} stream;

static stream draw_stream(generator *g, size_t i)
{
    const bool sparse = i % 3 == 0;
    const pla_type type = i % 2 ? PLA_F32 : PLA_F64;
    stream s = {make_problem(g, 400, sparse ? 30 + i % 4 * 1700 : 1 + random_below(g, 130),
                             2 + i / 3 % 4, sparse ? VERY_SPARSE : TENTHS, type, i % 5 ? 0.1 : 0),
                .options = PLA_OPTIONS_INIT};
    s.view = make_view(&s.problem, type, sparse, i % 4 / 3);
    s.options.order = PLA_ORDER_CYCLIC;
    s.options.keep = PLA_KEEP_LAST;
    s.options.eta = 0.1;
    s.options.max_epochs = 3;
    s.options.no_bias = i % 7 == 0;
    s.options.margin = i % 11 == 0;
    cr_assert(
        !pla_model_create(s.problem.features, s.problem.classes, NULL, NULL, NULL, &s.zeros, NULL));
    return s;
}

static void free_stream(stream *s)
{
    pla_model_free(s->zeros);
    free_view(&s->view);
    free_problem(&s->problem);
}

static pla_data next_batch(generator *g, const stream *s, size_t first)
{
    const size_t rows = 1 + random_below(g, random_below(g, 2) ? 3 : 300);
    return slice_view(&s->view, first, smaller(rows, s->problem.rows - first));
}

/* Predictions in between make the model derive lanes and lengths, which must not go stale. */
Test(update, batches_of_any_size_give_the_rules_model_and_predictions)
{
    generator g = {1};
    for (size_t i = 0; i < 48; i++) {
        stream s = draw_stream(&g, i);
        static int32_t labels[400];
        static double distances[2][400 * 5];
        for (size_t visit = 0; visit < 3 * s.problem.rows;) {
            const pla_data batch = next_batch(&g, &s, visit % s.problem.rows);
            cr_assert(!pla_predict(s.zeros, &s.view.x, 1, labels, NULL));
            (void)pla_distance(s.zeros, &batch.x, 1, distances[0], NULL);
            cr_assert(!pla_update(s.zeros, &batch, &s.options, NULL, NULL));
            visit += batch.x.rows;
        }
        expect_the_oracles(&s.problem, &s.options, s.zeros);

        pla_model *whole;
        static int32_t expected[400];
        cr_assert(!pla_train(&s.view, &s.options, &whole, NULL, NULL));
        cr_assert(!pla_predict(whole, &s.view.x, 1, expected, NULL) &&
                  !pla_predict(s.zeros, &s.view.x, 1, labels, NULL));
        cr_assert(!pla_distance(whole, &s.view.x, 1, distances[0], NULL) &&
                  !pla_distance(s.zeros, &s.view.x, 1, distances[1], NULL));
        cr_assert_arr_eq(labels, expected, sizeof labels);
        cr_assert_arr_eq(distances[0], distances[1],
                         400 * pla_model_classifiers(whole) * sizeof(double));
        pla_model_free(whole);
        free_stream(&s);
    }
}

static pla_data one_feature(size_t rows, const double *x, const int32_t *labels)
{
    return (pla_data){{PLA_F64, x, rows, .features = 1}, .labels = labels};
}

Test(update, an_overflow_after_an_update_leaves_the_model_alone)
{
    pla_model *model;
    pla_options options = PLA_OPTIONS_INIT;
    options.max_epochs = 0; /* which is not used */
    cr_assert(!pla_model_create(1, 2, NULL, NULL, NULL, &model, NULL));
    const pla_data large = one_feature(2, (double[]){1e200, 1e200}, (int32_t[]){1, 0});
    cr_assert_eq(pla_update(model, &large, &options, NULL, NULL), PLA_ERROR_OVERFLOW);
    cr_assert(*pla_model_weights(model) == 0 && *pla_model_bias(model) == 0);

    /* Here the row is small, and the weight has grown in an earlier call. */
    options.eta = 1e150;
    const pla_data first = one_feature(1, (double[]){1e70}, (int32_t[]){1});
    const pla_data second = one_feature(2, (double[]){1, 1e100}, (int32_t[]){0, 0});
    cr_assert(!pla_update(model, &first, &options, NULL, NULL));
    options.eta = 1;
    cr_assert_eq(pla_update(model, &second, &options, NULL, NULL), PLA_ERROR_OVERFLOW);
    cr_assert(*pla_model_weights(model) == 1e150 * 1e70 && *pla_model_bias(model) == 1e150);
    pla_model_free(model);
}

Test(trainer, stopping_and_resuming_at_any_row_gives_the_rules_models)
{
    generator g = {2};
    for (size_t i = 0; i < 48; i++) {
        stream s = draw_stream(&g, i);
        s.options.keep = PLA_KEEP_AUTO;
        s.options.max_updates = i % 4 == 1 ? 1 + random_below(&g, 200) : 0;
        pla_trainer *t;
        pla_model *model;
        pla_report report;
        cr_assert(!pla_trainer_create(s.zeros, &s.options, &t, NULL));
        do {
            for (size_t first = 0; first < s.problem.rows;) {
                const pla_data batch = next_batch(&g, &s, first);
                cr_assert(!pla_trainer_feed(t, &batch, NULL));
                cr_assert(!pla_trainer_model(t, PLA_KEEP_AVERAGE, &model, NULL, NULL));
                pla_model_free(model);
                first += batch.x.rows;
            }
        } while (pla_trainer_end_epoch(t));
        for (size_t averaged = 0; averaged < 2; averaged++) {
            s.options.keep = averaged ? PLA_KEEP_AVERAGE : PLA_KEEP_LAST;
            cr_assert(!pla_trainer_model(t, s.options.keep, &model, &report, NULL));
            expect_the_oracles(&s.problem, &s.options, model);
            const answer right = oracle_train(&s.problem, &s.options);
            cr_assert_arr_eq(&report, &right.report, sizeof report, "case %zu", i);
            free(right.planes);
            pla_model_free(model);
        }
        pla_trainer_free(t);
        free_stream(&s);
    }
}

Test(trainer, a_bad_batch_changes_nothing_and_an_overflow_ends_it)
{
    pla_model *model;
    pla_trainer *t;
    pla_report report;
    pla_options options = PLA_OPTIONS_INIT;
    cr_assert(!pla_model_create(1, 2, NULL, NULL, NULL, &model, NULL));
    options.standardize = true;
    cr_assert_eq(pla_trainer_create(model, &options, &t, NULL), PLA_ERROR_ARGUMENT);
    options.standardize = false;
    options.keep = PLA_KEEP_LAST;
    cr_assert(!pla_trainer_create(model, &options, &t, NULL));
    pla_model_free(model);

    const pla_data bad = one_feature(2, (double[]){5, NAN}, (int32_t[]){1, 0});
    const pla_data good = one_feature(1, (double[]){3}, (int32_t[]){1});
    const pla_data large = one_feature(1, (double[]){1e308}, (int32_t[]){0});
    cr_assert_eq(pla_trainer_feed(t, &bad, NULL), PLA_ERROR_DATA);
    cr_assert(!pla_trainer_feed(t, &good, NULL));
    cr_assert_eq(pla_trainer_model(t, PLA_KEEP_AVERAGE, &model, NULL, NULL), PLA_ERROR_ARGUMENT);
    cr_assert(!pla_trainer_model(t, PLA_KEEP_LAST, &model, &report, NULL));
    cr_assert(*pla_model_weights(model) == 3 && report.updates == 1 && report.epochs == 1);
    pla_model_free(model);

    cr_assert_eq(pla_trainer_feed(t, &large, NULL), PLA_ERROR_OVERFLOW);
    cr_assert_eq(pla_trainer_feed(t, &good, NULL), PLA_ERROR_OVERFLOW);
    cr_assert_eq(pla_trainer_model(t, PLA_KEEP_LAST, &model, NULL, NULL), PLA_ERROR_OVERFLOW);
    cr_assert_not(pla_trainer_end_epoch(t));
    pla_trainer_free(t);
}
