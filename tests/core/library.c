/* What a caller of the public functions sees. */
#include "problems.h"

#include <criterion/criterion.h>
#include <math.h>
#include <pla/generate.h>
#include <stdlib.h>
#include <string.h>

static pla_data dense(size_t rows, size_t features, const double *x, const int32_t *labels)
{
    return (pla_data){{PLA_F64, x, .rows = rows, .features = features}, .labels = labels};
}

static pla_options cyclic(uint64_t epochs)
{
    pla_options options = PLA_OPTIONS_INIT;
    options.order = PLA_ORDER_CYCLIC;
    options.keep = PLA_KEEP_LAST;
    options.max_epochs = epochs;
    return options;
}

static pla_model *trained(const pla_data *data, const pla_options *options, pla_report *report)
{
    pla_model *model;
    pla_error error;
    cr_assert_eq(pla_train(data, options, &model, report, &error), PLA_OK, "%s", error.message);
    return model;
}

static void expect_refusal(const pla_data *data, const pla_options *options, pla_status status,
                           const char *words)
{
    pla_model *model;
    pla_error error = {""};
    cr_assert_eq(pla_train(data, options, &model, NULL, &error), status, "%s", words);
    cr_assert(!model && strstr(error.message, words), "\"%s\" lacks \"%s\"", error.message, words);
}

/* Releases both. */
static void expect_same_model(pla_model *a, pla_model *b)
{
    const size_t bytes = pla_model_classifiers(a) * sizeof(double);
    cr_assert_arr_eq(pla_model_weights(a), pla_model_weights(b), bytes * pla_model_features(a));
    cr_assert_arr_eq(pla_model_bias(a), pla_model_bias(b), bytes);
    pla_model_free(a);
    pla_model_free(b);
}

/* Li Hang, Statistical Learning Methods, example 2.1. */
static const double LI_HANG_X[] = {3, 3, 4, 3, 1, 1};
static const int32_t LI_HANG_Y[] = {1, 1, -1};

Test(training, the_textbook_example_gives_its_published_answer)
{
    const pla_data data = dense(3, 2, LI_HANG_X, LI_HANG_Y);
    const pla_options options = cyclic(100);
    pla_report report;
    pla_model *model = trained(&data, &options, &report);
    cr_assert(report.updates == 7 && report.stop == PLA_STOP_SEPARATED);
    cr_assert_arr_eq(pla_model_weights(model), ((double[]){1, 1}), sizeof(double[2]));
    cr_assert(*pla_model_bias(model) == -3);

    double distances[3];
    pla_convergence theorem;
    cr_assert(!pla_distance(model, &data.x, 1, distances, NULL));
    cr_assert(distances[2] == -1 / sqrt(2));
    cr_assert(!pla_convergence_bound(model, &data, false, &theorem, NULL));
    cr_assert(theorem.radius > sqrt(26) && theorem.margin < 1 / sqrt(11));
    cr_assert(theorem.bound > 286 && theorem.bound < 286.000001);
    pla_model_free(model);
}

Test(training, neighbours_on_a_line_separate_and_xor_does_not)
{
    pla_report report;
    size_t errors;
    pla_data data = dense(2, 1, (double[]){3, 4}, (int32_t[]){0, 1});
    pla_model *model = trained(&data, NULL, &report);
    cr_assert(!pla_evaluate(model, &data, 1, &errors, NULL, NULL, NULL));
    cr_assert(report.stop == PLA_STOP_SEPARATED && errors == 0);
    pla_model_free(model);

    data = dense(4, 2, (double[]){0, 0, 0, 1, 1, 0, 1, 1}, (int32_t[]){0, 1, 1, 0});
    pla_model_free(trained(&data, NULL, &report));
    cr_assert(report.stop == PLA_STOP_MAX_EPOCHS && report.epochs == 1000);
}

Test(training, labels_come_back_as_they_went_in)
{
    const int32_t labels[] = {INT32_MAX, -64, INT32_MIN, 0};
    const pla_data data = dense(4, 2, (double[]){1, 0, 0, 1, -1, 0, 0, -1}, labels);
    pla_model *model = trained(&data, NULL, NULL);
    int32_t predicted[4];
    cr_assert(!pla_predict(model, &data.x, 1, predicted, NULL));
    cr_assert_arr_eq(predicted, labels, sizeof labels);
    cr_assert_arr_eq(pla_model_labels(model), ((int32_t[]){INT32_MIN, -64, 0, INT32_MAX}),
                     sizeof labels);
    pla_model_free(model);
}

Test(training, two_epochs_then_three_and_a_stream_all_equal_five)
{
    for (pla_type type = PLA_F64; type <= PLA_U8; type++) {
        problem p = make_problem(&(generator){1}, 120, 37, 3, BYTES, type, 0.2);
        pla_data view = make_view(&p, type, false, 0);
        pla_options options = cyclic(2);
        pla_model *two = trained(&view, &options, NULL);
        options.max_epochs = 3;
        options.init = two;
        const pla_options five = cyclic(5);
        expect_same_model(trained(&view, &options, NULL), trained(&view, &five, NULL));
        pla_model_free(two);

        pla_model *streamed;
        cr_assert(!pla_model_create(37, 3, NULL, NULL, NULL, &streamed, NULL));
        for (size_t visit = 0; visit < 5 * p.rows; visit += 3) {
            const pla_data batch = slice_view(&view, visit % p.rows, 3);
            cr_assert(!pla_update(streamed, &batch, NULL, NULL, NULL));
        }
        expect_same_model(streamed, trained(&view, &five, NULL));
        free_view(&view);
        free_problem(&p);
    }
}

Test(training, a_failed_update_leaves_the_model_alone)
{
    const pla_data good = dense(3, 2, LI_HANG_X, LI_HANG_Y);
    const pla_data bad = dense(2, 2, (double[]){9, 9, NAN, 0}, (int32_t[]){-1, 1});
    const pla_data stranger = dense(2, 2, LI_HANG_X, (int32_t[]){1, 7});
    pla_model *model = trained(&good, NULL, NULL);
    cr_assert_eq(pla_update(model, &bad, NULL, NULL, NULL), PLA_ERROR_DATA);
    cr_assert_eq(pla_update(model, &stranger, NULL, NULL, NULL), PLA_ERROR_DATA);
    expect_same_model(model, trained(&good, NULL, NULL));
}

Test(errors, no_rows_and_one_class_are_named)
{
    pla_data data = dense(0, 2, NULL, NULL);
    expect_refusal(&data, NULL, PLA_ERROR_DATA, "no rows");
    data = dense(2, 2, LI_HANG_X, LI_HANG_Y);
    expect_refusal(&data, NULL, PLA_ERROR_DATA, "only one class");
}

Test(errors, nan_and_infinity_are_found_under_every_option)
{
    generator g = {1};
    for (unsigned i = 0; i < 512; i++) {
        problem p = make_problem(&g, 300, 40, 2 + i % 2, BYTES, PLA_F32, 0);
        p.x[211 * p.features + 6] = i % 3 ? NAN : -INFINITY;
        p.x[290 * p.features] = NAN;
        pla_data view = make_view(&p, i & 2 ? PLA_F32 : PLA_F64, i & 4, 0);
        pla_options options = PLA_OPTIONS_INIT;
        options.order = (pla_order)(i / 8 % 4);
        options.keep = (pla_keep)(i / 32 % 4);
        options.max_updates = i & 128 ? 1 : 0;
        options.standardize = i & 256;
        expect_refusal(&view, &options, PLA_ERROR_DATA,
                       i % 3 ? "row 212, feature 7 is NaN" : "row 212, feature 7 is infinite");
        free_view(&view);
        free_problem(&p);
    }
}

Test(errors, overflow_is_never_a_model)
{
    pla_options options = cyclic(10);
    pla_data data = dense(3, 1, (double[]){1e200, 1e200, -1e200}, LI_HANG_Y);
    expect_refusal(&data, &options, PLA_ERROR_OVERFLOW, "row 2 overflows");
    options.eta = 1e200;
    options.max_updates = 1;
    expect_refusal(&data, &options, PLA_ERROR_OVERFLOW, "a weight overflows");
    options.standardize = true;
    expect_refusal(&data, &options, PLA_ERROR_OVERFLOW, "feature 1");
}

Test(errors, bad_options_are_refused)
{
    pla_data data = dense(3, 2, LI_HANG_X, LI_HANG_Y);
    pla_options options = {0};
    expect_refusal(&data, &options, PLA_ERROR_ARGUMENT, "PLA_OPTIONS_INIT");
    options = cyclic(0);
    expect_refusal(&data, &options, PLA_ERROR_ARGUMENT, "max_epochs");
    options.margin = -1;
    expect_refusal(&data, &options, PLA_ERROR_ARGUMENT, "margin");
    options.eta = NAN;
    expect_refusal(&data, &options, PLA_ERROR_ARGUMENT, "eta");
    options = cyclic(1);
    options.batch = true;
    options.order = PLA_ORDER_RANDOM;
    expect_refusal(&data, &options, PLA_ERROR_ARGUMENT, "batch");
    data.weights = (double[]){1, -1, 1};
    expect_refusal(&data, NULL, PLA_ERROR_DATA, "weight of row 2");
}

Test(errors, bad_shapes_are_refused_before_any_value_is_read)
{
    pla_data data = dense(3, PLA_MAX_FEATURES + 1, LI_HANG_X, LI_HANG_Y);
    expect_refusal(&data, NULL, PLA_ERROR_LIMIT, "features");
    data = dense(PLA_MAX_ROWS + 1, 2, LI_HANG_X, LI_HANG_Y);
    expect_refusal(&data, NULL, PLA_ERROR_LIMIT, "rows");
    data = dense(3, 2, LI_HANG_X, LI_HANG_Y);
    data.x.type = 0;
    expect_refusal(&data, NULL, PLA_ERROR_ARGUMENT, "type");
    data.x.type = PLA_F64;
    data.x.stride = 1;
    expect_refusal(&data, NULL, PLA_ERROR_ARGUMENT, "stride");
    data.x.starts = (size_t[]){0, 1, 3, 4};
    data.x.columns = (uint32_t[]){0, 1, 1, 0};
    expect_refusal(&data, NULL, PLA_ERROR_DATA, "row 2: the columns");
    data.x.columns = (uint32_t[]){0, 0, 1, 2};
    expect_refusal(&data, NULL, PLA_ERROR_DATA, "row 3 has feature 3");
    data.x.starts = (size_t[]){0, 9, 3, 4};
    expect_refusal(&data, NULL, PLA_ERROR_DATA, "row 1: the row starts");
}

Test(errors, classes_past_the_limit_are_refused)
{
    const size_t rows = PLA_MAX_CLASSES + 1;
    problem p = {rows,           1, rows, zeros(rows, sizeof(double)), zeros(rows, sizeof(int32_t)),
                 .weights = NULL};
    for (size_t i = 0; i < rows; i++)
        p.labels[i] = (int32_t)i;
    const pla_data data = dense(rows, 1, p.x, p.labels);
    expect_refusal(&data, NULL, PLA_ERROR_LIMIT, "classes");
    free_problem(&p);
}

Test(prediction, ties_go_to_the_earlier_class_and_bad_rows_are_named)
{
    pla_model *model;
    cr_assert(!pla_model_create(1, 3, NULL, (double[]){0, 2, 2}, NULL, &model, NULL));
    pla_data data = dense(3, 1, (double[]){1, 0, -1}, (int32_t[]){2, 0, 9});
    size_t errors;
    double loss;
    size_t confusion[9];
    cr_assert(!pla_evaluate(model, &data, 1, &errors, &loss, confusion, NULL));
    cr_assert(errors == 2 && loss == 2);
    cr_assert_arr_eq(confusion, ((size_t[]){1, 0, 0, 0, 0, 0, 0, 1, 0}), sizeof confusion);

    double distances[9];
    int32_t labels[3];
    pla_error error;
    cr_assert_eq(pla_distance(model, &data.x, 1, distances, NULL), PLA_ERROR_DATA);
    data.x.values = (double[]){1, 1e308, NAN};
    cr_assert_eq(pla_predict(model, &data.x, 1, labels, &error), PLA_ERROR_OVERFLOW);
    cr_assert(strstr(error.message, "row 2"));
    data.x.features = 2;
    cr_assert_eq(pla_predict(model, &data.x, 1, labels, NULL), PLA_ERROR_DATA);
    pla_model_free(model);
    cr_assert_eq(pla_model_create(1, 2, NULL, (double[]){NAN}, NULL, &model, NULL),
                 PLA_ERROR_ARGUMENT);
}

Test(repeat, each_trial_is_a_training_with_its_seed)
{
    problem p = make_problem(&(generator){1}, 100, 5, 2, BELL, PLA_F64, 0.1);
    const pla_data data = dense(100, 5, p.x, p.labels);
    pla_options options = PLA_OPTIONS_INIT;
    options.max_epochs = 4;
    options.seed = 7;
    pla_trial trials[5];
    pla_model *first;
    cr_assert(!pla_repeat(&data, &data, &options, 5, trials, &first, NULL));
    expect_same_model(first, trained(&data, &options, NULL));
    for (size_t i = 0; i < 5; i++, options.seed++) {
        pla_report report;
        size_t errors;
        pla_model *model = trained(&data, &options, &report);
        cr_assert(!pla_evaluate(model, &data, 1, &errors, NULL, NULL, NULL));
        cr_assert(report.updates == trials[i].report.updates && errors == trials[i].train_errors &&
                  errors == trials[i].test_errors);
        pla_model_free(model);
    }
    free_problem(&p);
}

static bool cancel_on_third_call(void *context, double fraction)
{
    double *seen = context;
    cr_assert(fraction >= seen[1] && fraction <= 1);
    seen[1] = fraction;
    return ++seen[0] < 3;
}

Test(progress, a_callback_cancels_an_endless_run)
{
    problem p = make_problem(&(generator){1}, 500, 20, 2, BELL, PLA_F64, 0.3);
    const pla_data data = dense(500, 20, p.x, p.labels);
    for (unsigned i = 0; i < 5; i++) {
        double seen[2] = {0, 0};
        pla_options options = cyclic(UINT64_MAX);
        options.order = (pla_order)(i % 4);
        options.batch = i == 4;
        options.progress = cancel_on_third_call;
        options.context = seen;
        expect_refusal(&data, &options, PLA_ERROR_CANCELLED, "cancelled");
        cr_assert(seen[0] == 3 && seen[1] > 0);
    }
    free_problem(&p);
}

static bool cancel_at_once(void *context, double fraction)
{
    ++*(size_t *)context;
    return fraction < 0;
}

Test(progress, a_callback_that_has_cancelled_is_not_called_again)
{
    problem p = make_problem(&(generator){1}, 20000, 20, 3, BELL, PLA_F64, 0.3);
    const pla_data data = dense(20000, 20, p.x, p.labels);
    for (unsigned threads = 1; threads <= 4; threads += 3) {
        size_t calls = 0;
        pla_trial trials[8];
        pla_options options = cyclic(100);
        options.threads = threads;
        options.progress = cancel_at_once;
        options.context = &calls;
        cr_assert_eq(pla_repeat(&data, NULL, &options, 8, trials, NULL, NULL), PLA_ERROR_CANCELLED);
        cr_assert_eq(calls, 1);
    }
    free_problem(&p);
}

Test(progress, a_callback_cancels_a_long_prediction)
{
    enum { ROWS = 40000, CLASSES = 200 };
    pla_model *model;
    double seen[2] = {0, 0};
    pla_options options = PLA_OPTIONS_INIT;
    options.progress = cancel_on_third_call;
    options.context = seen;
    const pla_matrix x = {PLA_U8, zeros(ROWS, 1), ROWS, .features = 1};
    int32_t *labels = zeros(ROWS, sizeof *labels);
    cr_assert(!pla_model_create(1, CLASSES, NULL, NULL, NULL, &model, NULL));
    cr_assert_eq(pla_apply(model, &x, &options, labels, NULL, NULL), PLA_ERROR_CANCELLED);
    cr_assert(seen[0] == 3 && seen[1] < 0.9);
    pla_model_free(model);
    free(labels);
    free((void *)x.values);
}

Test(options, a_shorter_struct_takes_defaults_for_the_rest_and_a_longer_is_refused)
{
    const pla_data data = dense(3, 2, LI_HANG_X, LI_HANG_Y);
    const size_t shorter = offsetof(pla_options, init);
    pla_options options;
    memset(&options, 0xAB, sizeof options);
    pla_options_init(&options, shorter);
    cr_assert(options.size == shorter && options.eta == 1 &&
              *(unsigned char *)&options.init == 0xAB);
    expect_same_model(trained(&data, &options, NULL), trained(&data, NULL, NULL));
    options.size = sizeof options + sizeof(size_t);
    expect_refusal(&data, &options, PLA_ERROR_ARGUMENT, "later release");

    pla_recipe recipe;
    pla_generator *made;
    pla_recipe_init(&recipe, offsetof(pla_recipe, seed));
    cr_assert(recipe.features == 2 && !pla_generator_create(&recipe, &made, NULL));
    pla_generator_free(made);
}

Test(reports, each_classifier_has_its_own)
{
    /* The middle class cannot be separated from the others. */
    const pla_data data = dense(3, 1, (double[]){-1, 0, 1}, (int32_t[]){0, 1, 2});
    const pla_options options = cyclic(50);
    pla_report total;
    pla_report each[4];
    pla_model *model = trained(&data, &options, &total);
    for (size_t k = 0; k < 4; k++)
        cr_assert_eq(pla_model_report(model, k, &each[k]), k < 3);
    cr_assert(each[0].stop == PLA_STOP_SEPARATED && each[0].epochs < 50);
    cr_assert(each[1].stop == PLA_STOP_MAX_EPOCHS && each[1].epochs == 50);
    cr_assert_eq(each[0].updates + each[1].updates + each[2].updates, total.updates);
    pla_model_free(model);
    cr_assert(!pla_model_create(1, 2, NULL, NULL, NULL, &model, NULL));
    cr_assert_not(pla_model_report(model, 0, each));
    pla_model_free(model);
}

Test(evaluation, the_loss_counts_subnormal_scores)
{
    pla_model *model;
    size_t errors;
    double loss;
    const pla_data data = dense(2, 1, (double[]){0x1p-1074, 0x3p-1074}, (int32_t[]){0, 0});
    cr_assert(!pla_model_create(1, 2, NULL, (double[]){1}, NULL, &model, NULL));
    cr_assert(!pla_evaluate(model, &data, 1, &errors, &loss, NULL, NULL));
    cr_assert(errors == 2 && loss == 0x4p-1074);
    pla_model_free(model);
}

/* One row in twenty is rare, and lies among the others, so the fewest errors come from ignoring it.
 */
Test(training, balanced_classes_are_also_balanced_when_weights_are_chosen)
{
    enum { ROWS = 2000 };
    static double x[ROWS];
    static int32_t labels[ROWS];
    generator g = {1};
    for (size_t i = 0; i < ROWS; i++) {
        labels[i] = i % 20 == 0;
        x[i] = uniform(&g) + uniform(&g) + 0.7 * labels[i];
    }
    const pla_data data = dense(ROWS, 1, x, labels);
    for (pla_keep keep = PLA_KEEP_AUTO; keep <= PLA_KEEP_POCKET; keep += 2) {
        for (uint64_t seed = 0; seed < 8; seed++) {
            pla_options options = PLA_OPTIONS_INIT;
            options.balanced = true;
            options.keep = keep;
            options.seed = seed;
            options.max_epochs = 5;
            size_t errors;
            size_t confusion[4];
            pla_model *model = trained(&data, &options, NULL);
            cr_assert(!pla_evaluate(model, &data, 1, &errors, NULL, confusion, NULL));
            cr_assert_gt(confusion[3], 60, "%zu of 100 rare rows are found", confusion[3]);
            pla_model_free(model);
        }
    }
}
