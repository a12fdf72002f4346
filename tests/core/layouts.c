/* How rows are stored changes no result, and wide sparse rows cost by their entries. */
#include "problems.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static pla_options cyclic(pla_keep keep, uint64_t epochs)
{
    pla_options options = PLA_OPTIONS_INIT;
    options.order = PLA_ORDER_CYCLIC;
    options.keep = keep;
    options.max_epochs = epochs;
    return options;
}

static void expect_the_oracles_in_each_layout(const problem *p, const pla_options *options)
{
    for (int sparse = 0; sparse < 2; sparse++) {
        pla_data view = make_view(p, PLA_F64, sparse, 0);
        const char *fault = differs_from_oracle(p, &view, options, (hooks){0});
        cr_assert_null(fault, "%s rows: %s differs", sparse ? "sparse" : "dense", fault);
        free_view(&view);
    }
}

/* The second candidate has more errors than the first long before the row that overflows. */
Test(layouts, an_overflow_in_a_losing_pocket_count_is_an_error)
{
    enum { ROWS = 300 };
    static double x[ROWS];
    static int32_t labels[ROWS] = {1};
    for (size_t i = 0; i < ROWS; i++)
        x[i] = i == 0 ? 1e154 : i + 1 < ROWS ? 1 : 1e160;
    const problem p = {ROWS, 1, 2, x, .labels = labels};
    pla_options options = cyclic(PLA_KEEP_POCKET, 1);
    options.max_updates = 1;
    const answer right = oracle_train(&p, &options);
    cr_assert(right.overflowed);
    free(right.planes);
    expect_the_oracles_in_each_layout(&p, &options);
}

Test(layouts, a_starting_weight_of_negative_zero_becomes_zero)
{
    const problem p = {2, 2, 2, (double[]){1, 0, -1, 0}, .labels = (int32_t[]){1, 0}};
    pla_options options = cyclic(PLA_KEEP_LAST, 1);
    for (int sparse = 0; sparse < 2; sparse++) {
        pla_model *model;
        pla_data view = make_view(&p, PLA_F64, sparse, 0);
        cr_assert(!pla_model_create(2, 2, NULL, (double[]){0, -0.0}, NULL, &model, NULL));
        cr_assert(signbit(pla_model_weights(model)[1]) && pla_model_next_weight(model, 0, 0) == 1);
        options.init = model;
        expect_the_oracles_in_each_layout(&p, &options);
        cr_assert(!pla_update(model, &view, NULL, NULL, NULL));
        cr_assert_not(signbit(pla_model_weights(model)[1]));
        pla_model_free(model);
        free_view(&view);
    }
}

Test(layouts, a_step_that_underflows_is_still_an_update)
{
    const problem p = {
        2, 1, 2, (double[]){1, 2}, (int32_t[]){1, 0}, .weights = (double[]){1e-200, 0}};
    pla_options options = cyclic(PLA_KEEP_LAST, 3);
    options.eta = 1e-200;
    const answer right = oracle_train(&p, &options);
    cr_assert(right.report.updates == 3 && right.report.stop == PLA_STOP_MAX_EPOCHS);
    free(right.planes);
    expect_the_oracles_in_each_layout(&p, &options);
}

Test(layouts, stored_zeros_do_not_change_the_scaling)
{
    enum { ROWS = 200, FEATURES = 5 };
    static size_t starts[ROWS + 1];
    static uint32_t columns[ROWS * FEATURES];
    problem p = make_problem(&(generator){1}, ROWS, FEATURES, 2, MOSTLY_ZERO, PLA_F64, 0.1);
    for (size_t e = 0; e < (size_t)ROWS * FEATURES; e++) {
        columns[e] = (uint32_t)(e % FEATURES);
        starts[e / FEATURES + 1] = e + 1;
    }
    const pla_data stored = {{PLA_F64, p.x, ROWS, FEATURES, 0, starts, columns}, p.labels, NULL};
    pla_options options = cyclic(PLA_KEEP_LAST, 5);
    options.standardize = true;
    cr_assert_null(differs_from_oracle(&p, &stored, &options, (hooks){0}));
    expect_the_oracles_in_each_layout(&p, &options);
    free_problem(&p);
}

Test(layouts, narrow_types_give_the_model_of_their_values_by_every_route)
{
    static const size_t widths[] = {3, 19, 77, 300};
    generator g = {3};
    for (pla_type type = PLA_F16; type <= PLA_I8; type++) {
        for (size_t i = 0; i < 8; i++) {
            problem p = make_problem(&g, 70, widths[i / 2], 2 + i % 2 * 3,
                                     type == PLA_I8 ? BYTES : BELL, type, 0.1);
            pla_data view = make_view(&p, type, i == 3, i % 3);
            pla_options options = cyclic(PLA_KEEP_AVERAGE, 4);
            options.standardize = i == 4;
            FOR_EACH_BACKEND (name)
                for (unsigned policy = 0; policy < POLICIES; policy++)
                    cr_assert_null(differs_from_oracle(&p, &view, &options,
                                                       (hooks){.policy = test_policy(policy)}),
                                   "%s, type %d, case %zu, policy %u", name, type, i, policy);
            free_view(&view);
            free_problem(&p);
        }
    }
}

Test(layouts, a_16_bit_value_that_is_not_finite_is_named)
{
    enum { WIDTH = 40 };
    static const uint16_t infinities[] = {0x7c00, 0x7f80};
    for (size_t i = 0; i < 4; i++) {
        uint16_t x[2][WIDTH] = {{0}};
        x[1][WIDTH - 1] = (uint16_t)(infinities[i / 2] + i % 2);
        const pla_data data = {{(pla_type)(PLA_F16 + i / 2), x, .rows = 2, .features = WIDTH},
                               .labels = (const int32_t[]){0, 1}};
        pla_model *model;
        pla_error error;
        cr_assert_eq(pla_train(&data, NULL, &model, NULL, &error), PLA_ERROR_DATA);
        cr_assert_str_eq(error.message,
                         i % 2 ? "row 2, feature 40 is NaN" : "row 2, feature 40 is infinite");
    }
}

Test(layouts, column_major_rows_score_as_their_transpose_and_do_not_train)
{
    enum { ROWS = 1100, FEATURES = 11, STRIDE = ROWS + 3, CLASSES = 3 };
    static float columns[FEATURES * STRIDE];
    static double scores[2][ROWS * CLASSES];
    static int32_t labels[2][ROWS];
    problem p = make_problem(&(generator){1}, ROWS, FEATURES, CLASSES, TENTHS, PLA_F32, 0.2);
    pla_data view = make_view(&p, PLA_F32, false, 0);
    for (size_t e = 0; e < (size_t)ROWS * FEATURES; e++)
        columns[e % FEATURES * STRIDE + e / FEATURES] = (float)p.x[e];
    pla_data turned = {{PLA_F32 | PLA_COLUMN_MAJOR, columns, ROWS, FEATURES, .stride = STRIDE},
                       .labels = p.labels};
    pla_options options = PLA_OPTIONS_INIT;
    options.max_epochs = 3;
    pla_model *model;
    cr_assert_eq(pla_train(&turned, &options, &model, NULL, NULL), PLA_ERROR_ARGUMENT);
    cr_assert(!pla_train(&view, &options, &model, NULL, NULL));
    FOR_EACH_BACKEND (name) {
        cr_assert(!pla_apply(model, &view.x, &options, labels[0], scores[0], NULL));
        cr_assert(!pla_apply(model, &turned.x, &options, labels[1], scores[1], NULL));
        cr_assert_arr_eq(scores[0], scores[1], sizeof *scores, "%s", name);
        cr_assert_arr_eq(labels[0], labels[1], sizeof *labels, "%s", name);
    }
    turned.x.stride = ROWS - 1;
    cr_assert_eq(pla_predict(model, &turned.x, 1, labels[1], NULL), PLA_ERROR_ARGUMENT);
    pla_model_free(model);
    free_view(&view);
    free_problem(&p);
}

/* They are copied into their order, unless copies are capped. */
Test(layouts, shuffled_sparse_rows_keep_their_numbers)
{
    problem p = make_problem(&(generator){1}, 300, 12, 3, TENTHS, PLA_F64, 0.2);
    for (int overflows = 0; overflows <= 1; overflows++) {
        for (size_t j = 0; j < 12 * (size_t)overflows; j++)
            p.x[(size_t)200 * 12 + j] = 1e308;
        pla_data view = make_view(&p, PLA_F64, true, 0);
        pla_model *models[2];
        pla_error errors[2];
        for (size_t capped = 0; capped <= 1; capped++) {
            pla_options options = PLA_OPTIONS_INIT;
            options.max_epochs = 5;
            options.eta = 100;
            options.copy_limit = capped ? 0 : SIZE_MAX;
            cr_assert_eq(pla_train(&view, &options, &models[capped], NULL, &errors[capped]),
                         overflows ? PLA_ERROR_OVERFLOW : PLA_OK);
        }
        if (overflows)
            cr_assert_str_eq(errors[0].message, errors[1].message);
        for (size_t k = 0; !overflows && k < 3; k++)
            cr_assert_eq(pla_model_last_row(models[0], k), pla_model_last_row(models[1], k));
        pla_model_free(models[0]);
        pla_model_free(models[1]);
        free_view(&view);
    }
    free_problem(&p);
}

Test(layouts, negative_indexes_are_refused)
{
    const double values[] = {1, 1};
    const int32_t labels[] = {0, 1};
    const pla_matrix bad[] = {
        pla_matrix_csr(PLA_F64, 2, 3, values, 4, (int32_t[]){0, 1, 2}, (int32_t[]){0, -1}),
        pla_matrix_csr(PLA_F64, 2, 3, values, 4, (int32_t[]){0, 1, -2}, (int32_t[]){0, 1}),
        pla_matrix_csr(PLA_F64, 2, 3, values, 8, (int64_t[]){-1, 1, 2}, (int64_t[]){0, 1}),
        pla_matrix_csr(PLA_F64, 2, 3, values, 8, (int64_t[]){0, 1, 2}, (int64_t[]){0, 1LL << 32})};
    pla_model *model;
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        cr_assert_eq(pla_train(&(pla_data){bad[i], labels, NULL}, NULL, &model, NULL, NULL),
                     PLA_ERROR_DATA, "case %zu", i);
    const pla_data odd = {pla_matrix_csr(PLA_F64, 2, 3, values, 2, labels, labels), labels, NULL};
    cr_assert_eq(pla_train(&odd, NULL, &model, NULL, NULL), PLA_ERROR_ARGUMENT);
}

enum { ROWS = 60, NARROW = 100, CLASSES = 20, SPREAD = PLA_MAX_FEATURES / NARROW };

static bool sum_point(void *context, const pla_trace_point *point)
{
    double *sums = context;
    const size_t spread = (size_t)sums[3];
    sums[0] += (double)(point->errors + point->angle_grew) + point->loss;
    sums[1] += point->weights[3 * spread];
    sums[2] += point->norm;
    return true;
}

static long page_faults(void)
{
    struct rusage usage;
    cr_assert(!getrusage(RUSAGE_SELF, &usage));
    return usage.ru_minflt;
}

/* A pass over the width of these models would touch five million pages. */
Test(layouts, the_widest_sparse_rows_give_the_narrow_model_and_touch_few_pages)
{
    problem p = make_problem(&(generator){1}, ROWS, NARROW, CLASSES, MOSTLY_ZERO, PLA_F64, 0.1);
    pla_data views[2] = {make_view(&p, PLA_F64, true, 0), make_view(&p, PLA_F64, true, 0)};
    for (size_t e = 0; e < views[1].x.starts[ROWS]; e++)
        ((uint32_t *)views[1].x.columns)[e] *= SPREAD;
    views[1].x.features = PLA_MAX_FEATURES;
    pla_options options = PLA_OPTIONS_INIT;
    options.standardize = true;
    options.max_epochs = 3;
    pla_model *models[2];
    int32_t labels[2][ROWS];
    double sums[2][4] = {{[3] = 1}, {[3] = SPREAD}};
    const long before = page_faults();
    for (size_t wide = 0; wide < 2; wide++) {
        cr_assert(
            !pla_trace(&views[wide], &options, PLA_TRACE_BY_EPOCH, sum_point, sums[wide], NULL));
        cr_assert(!pla_train(&views[wide], &options, &models[wide], NULL, NULL));
        const pla_data one = slice_view(&views[wide], 0, 1);
        cr_assert(!pla_update(models[wide], &one, NULL, NULL, NULL));
        cr_assert(!pla_predict(models[wide], &views[wide].x, 1, labels[wide], NULL));
    }
    for (size_t k = 0; k < CLASSES; k++) {
        size_t wide = 0;
        for (size_t j = 0; (j = pla_model_next_weight(models[0], k, j)) < NARROW; j++, wide++) {
            wide = pla_model_next_weight(models[1], k, wide);
            cr_assert(wide == j * SPREAD &&
                      pla_model_weights(models[0])[k * NARROW + j] ==
                          pla_model_weights(models[1])[k * PLA_MAX_FEATURES + wide]);
        }
        cr_assert_eq(pla_model_next_weight(models[1], k, wide), PLA_MAX_FEATURES);
    }
    cr_assert_lt(page_faults() - before, 100000);
    cr_assert_arr_eq(labels[0], labels[1], sizeof labels[0]);
    cr_assert(sums[0][0] == sums[1][0] && sums[0][1] == sums[1][1] &&
              fabs(sums[0][2] / sums[1][2] - 1) < 1e-14);
    for (size_t wide = 0; wide < 2; wide++) {
        pla_model_free(models[wide]);
        free_view(&views[wide]);
    }
    free_problem(&p);
}

Test(layouts, a_model_is_made_from_sparse_weights)
{
    const pla_matrix w = pla_matrix_csr(PLA_F32, 3, PLA_MAX_FEATURES, (float[]){2, 5}, 4,
                                        (int32_t[]){0, 1, 1, 2}, (int32_t[]){7, 100000000});
    pla_model *model;
    double scores[3];
    cr_assert_eq(pla_model_from_matrix(&w, 2, NULL, NULL, &model, NULL), PLA_ERROR_ARGUMENT);
    cr_assert(!pla_model_from_matrix(&w, 3, NULL, (double[]){0, 1, 0}, &model, NULL));
    pla_matrix last = w;
    last.rows = 1;
    last.starts = (const void *)((const int32_t *)w.starts + 2);
    cr_assert(!pla_score(model, &last, 1, scores, NULL));
    cr_assert(scores[0] == 0 && scores[1] == 1 && scores[2] == 25);
    pla_model_free(model);
}
