/* Cases in which any other arithmetic gives another model. */
#include "problems.h"

#include <criterion/criterion.h>
#include <fenv.h>
#include <math.h>
#include <stdlib.h>

/* One visit to a row of label +1, placed at the end of `width` features, on every backend. */
static void expect_visit(bool updates, pla_type type, size_t count, const double *w,
                         const double *x, double bias)
{
    for (size_t width = count; width < 80; width += 13) {
        problem p = {1, width, 2, zeros(width, sizeof(double)), (int32_t[]){1}, .weights = NULL};
        double *weights = zeros(width, sizeof *weights);
        for (size_t j = 0; j < count; j++) {
            weights[width - count + j] = w[j];
            p.x[width - count + j] = x[j];
        }
        pla_model *init;
        cr_assert_eq(pla_model_create(width, 2, NULL, weights, &bias, &init, NULL), PLA_OK);
        pla_data view = make_view(&p, type, false, 0);
        pla_data sparse = make_view(&p, type, true, 0);
        pla_options options = PLA_OPTIONS_INIT;
        options.init = init;
        options.max_epochs = 1;
        FOR_EACH_BACKEND (name) {
            int32_t label;
            for (unsigned policy = 0; policy < ROUTES; policy++) {
                pla_model *model;
                pla_report report;
                cr_assert(!pla_train_with(policy == BY_LANES ? &sparse : &view, &options,
                                          (hooks){.policy = test_policy(policy)}, &model, &report,
                                          NULL));
                cr_assert_eq(report.updates, updates, "%s, route %u, width %zu", name, policy,
                             width);
                pla_model_free(model);
            }
            cr_assert(!pla_predict(init, &view.x, 1, &label, NULL));
            cr_assert_eq(label, !updates, "%s, width %zu", name, width);
        }
        free_view(&sparse);
        free_view(&view);
        pla_model_free(init);
        free(weights);
        free(p.x);
    }
}

static const double ONES[] = {1, 1, 1};

Test(arithmetic, sums_are_not_reordered)
{
    expect_visit(true, PLA_F64, 3, ONES, (double[]){0x1p53, 1, -0x1p53}, 0);
    expect_visit(false, PLA_F64, 3, ONES, (double[]){0x1p53, -0x1p53, 1}, 0);
}

Test(arithmetic, products_are_not_fused)
{
    expect_visit(true, PLA_F64, 2, (double[]){1, 1 + 0x1p-27},
                 (double[]){-(1 + 0x1p-26), 1 + 0x1p-27}, 0);
}

Test(arithmetic, a_float_sum_is_not_trusted)
{
    expect_visit(false, PLA_F32, 3, ONES, (double[]){0x1p24, 1, -0x1p24}, 0);
    expect_visit(false, PLA_F32, 3, ONES, (double[]){0x1p24, 1, -0x1p24}, -0.5);
    expect_visit(false, PLA_F32, 3, ONES, (double[]){0x1p24, -0x1p24, 1}, -0.5);
}

Test(arithmetic, nothing_is_narrowed_before_the_bias)
{
    expect_visit(false, PLA_F32, 2, ONES, (double[]){1, 0x1p-30}, -1);
}

Test(arithmetic, weights_that_underflow_a_float_still_count)
{
    expect_visit(false, PLA_F32, 2, (double[]){0x1p-151, -0x1p-149}, (double[]){8, 1}, 0);
}

static void expect_the_rule(problem *p, pla_type type, const pla_options *options)
{
    pla_data view = make_view(p, type, false, 0);
    FOR_EACH_BACKEND (name) {
        for (unsigned policy = 0; policy < POLICIES; policy++) {
            const char *fault =
                differs_from_oracle(p, &view, options, (hooks){.policy = test_policy(policy)});
            cr_assert_null(fault, "%s, %zu features: %s differs", name, p->features, fault);
        }
    }
    free_view(&view);
    free_problem(p);
}

static pla_options textbook(uint64_t epochs)
{
    pla_options options = PLA_OPTIONS_INIT;
    options.order = PLA_ORDER_CYCLIC;
    options.keep = PLA_KEEP_LAST;
    options.eta = 0.1;
    options.max_epochs = epochs;
    return options;
}

Test(training, every_flavour_of_data_gives_the_rules_model)
{
    generator g = {1};
    const pla_options options = textbook(12);
    for (size_t i = 0; i < 4 * (size_t)FLAVOUR_COUNT; i++) {
        const pla_type type = i % 2 ? PLA_F32 : PLA_F64;
        problem p = make_problem(&g, 150, 1 + random_below(&g, 50), 2, (flavour)(i / 4), type, 0.1);
        expect_the_rule(&p, type, &options);
    }
}

Test(training, one_row_with_both_labels_gives_the_rules_model)
{
    generator g = {2};
    const pla_options options = textbook(40);
    problem p = make_problem(&g, 20, 17, 2, TENTHS, PLA_F32, 0);
    for (size_t j = 0; j < 17; j++)
        p.x[17 + j] = p.x[j];
    p.labels[1] = !p.labels[0];
    expect_the_rule(&p, PLA_F32, &options);
}

#ifdef __x86_64__
#define FLUSH_TO_ZERO 0x8040U
#define CONTROL_REGISTER() (__builtin_ia32_stmxcsr() & ~0x3fU)
#define SET_CONTROL_REGISTER(value) __builtin_ia32_ldmxcsr(value)
#elif defined(__aarch64__) && !defined(__clang__)
#define FLUSH_TO_ZERO (1U << 24)
#define CONTROL_REGISTER() __builtin_aarch64_get_fpcr()
#define SET_CONTROL_REGISTER(value) __builtin_aarch64_set_fpcr(value)
#else
#define FLUSH_TO_ZERO 0U
#define CONTROL_REGISTER() 0U
#define SET_CONTROL_REGISTER(value) (void)(value)
#endif

Test(training, the_hosts_float_mode_is_ignored_and_given_back)
{
    generator g = {3};
    problem p = make_problem(&g, 200, 9, 2, ROW_SCALES, PLA_F32, 0.1);
    for (size_t i = 0; i < p.rows; i++)
        p.x[i * p.features] = 0x1p-140; /* subnormal as a float */
    pla_data view = make_view(&p, PLA_F32, false, 0);
    const pla_options options = textbook(9);
    const answer right = oracle_train(&p, &options);

    fesetround(FE_UPWARD);
    SET_CONTROL_REGISTER(CONTROL_REGISTER() | FLUSH_TO_ZERO);
    const unsigned mode = CONTROL_REGISTER();
    pla_model *model;
    double scores[200];
    cr_assert(!pla_train(&view, &options, &model, NULL, NULL));
    cr_assert(!pla_score(model, &view.x, 1, scores, NULL));
    cr_assert(fegetround() == FE_UPWARD && CONTROL_REGISTER() == mode);
    fesetenv(FE_DFL_ENV);

    cr_assert_arr_eq(pla_model_weights(model), right.planes, sizeof(double[9]));
    for (size_t i = 0; i < p.rows; i++)
        cr_assert(scores[i] == oracle_score(9, right.planes, p.x + i * 9));
    pla_model_free(model);
    free(right.planes);
    free_view(&view);
    free_problem(&p);
}
