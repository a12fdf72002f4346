/* Each stage decides rows, and rows on the edge of its bound still give the rule's model. */
#include "problems.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

typedef struct trial {
    size_t rows;
    size_t features;
    flavour kind;
    pla_type type;
    double noise;
    double eta;
    uint64_t epochs;
    unsigned policy;
    double margin;
    size_t classes;
    size_t copy_limit;
    bool sparse;
} trial;

typedef struct work {
    tally on[ROUTES];
} work;

/* The work on each route, over some seeds. */
static work run(trial t, uint64_t seeds)
{
    work done = {0};
    for (uint64_t seed = 0; seed < seeds; seed++) {
        problem p = make_problem(&(generator){seed}, t.rows, t.features, t.classes ? t.classes : 2,
                                 t.kind, t.type, t.noise);
        pla_data view = make_view(&p, t.type, t.sparse, 0);
        pla_options options = PLA_OPTIONS_INIT;
        options.order = (pla_order)(seed % 3);
        options.eta = t.eta;
        options.max_epochs = t.epochs;
        options.margin = t.margin;
        options.copy_limit = t.copy_limit ? t.copy_limit : SIZE_MAX;
        const char *fault = differs_from_oracle(
            &p, &view, &options, (hooks){.policy = test_policy(t.policy), .totals = done.on});
        cr_assert_null(fault, "%s, policy %u, seed %d: %s differs", pla_backend(), t.policy,
                       (int)seed, fault);
        free_view(&view);
        free_problem(&p);
    }
    return done;
}

#define FOR_EACH_PACKING(p)                                                                        \
    for (unsigned p = 0; (p) < PACKINGS; (p)++) // NOLINT(bugprone-macro-parentheses): a declaration

Test(filter, leaves_near_ties_to_the_rule_and_recovers_from_wrong_guesses)
{
    FOR_EACH_BACKEND (name) {
        FOR_EACH_PACKING (p) {
            for (pla_type type = PLA_F64; type <= PLA_U8; type++) {
                const flavour kind = type == PLA_U8 ? SMALL_BYTES : SMALL_INTEGERS;
                const tally c =
                    run((trial){300, 40, kind, type, 0.2, 0.1, 10, p, .classes = 1U + type}, 6)
                        .on[p];
                cr_assert(c.reversals > 0 && c.checks > c.reversals &&
                              c.visits > (p == AS_BYTES ? 4 : 8) * c.checks,
                          "%s, packing %u", name, p);
            }
        }
    }
}

/* A large margin makes every visit an update, so the weights outgrow the integers again and again.
 */
Test(filter, rescales_integers_before_they_overflow)
{
    FOR_EACH_BACKEND (name)
        for (size_t features = 3; features < 5000; features *= 36)
            cr_assert(
                run((trial){140, features, BYTES, PLA_U8, 0, 1, 40, BY_BYTES, .margin = 1e13}, 2)
                    .on[BY_BYTES]
                    .visits);
}

/* Rows this long overflow 32 bits, in their norms and in their scores, unless they are summed in
 * runs. The first class wins by a little. */
Test(filter, sums_the_longest_rows_of_bytes)
{
    static const size_t widths[] = {33026, 65536, 600000};
    for (size_t i = 0; i < 3; i++) {
        problem p =
            make_problem(&(generator){i}, 16, widths[i], 2 + i % 2, SMALL_BYTES, PLA_U8, 0.5);
        for (size_t e = 0; e < p.rows * p.features; e++)
            p.x[e] = UINT8_MAX - (e % 1000 ? 0 : p.x[e]);
        pla_data view = make_view(&p, PLA_U8, false, 0);
        pla_options options = PLA_OPTIONS_INIT;
        options.max_epochs = 1;
        options.max_updates = 3;
        FOR_EACH_BACKEND (name)
            cr_assert_null(
                differs_from_oracle(&p, &view, &options, (hooks){.policy = test_policy(BY_BYTES)}),
                "%s, %zu features", name, p.features);
        free_view(&view);
        free_problem(&p);
    }
}

Test(filter, gives_the_same_model_from_a_partial_copy)
{
    FOR_EACH_PACKING (p)
        cr_assert(run((trial){5000, 50, BELL, PLA_F64, 0.05, 1, 4, p, .copy_limit = 250000}, 3)
                      .on[p]
                      .visits);
}

Test(lanes, leave_near_ties_to_the_rule)
{
    FOR_EACH_BACKEND (name) {
        for (size_t classes = 3; classes < 200; classes *= 5) {
            const tally c = run((trial){300, 60, MOSTLY_ZERO, PLA_F32, 0.2, 0.1, 6, BY_LANES,
                                        .classes = classes, .sparse = true},
                                3)
                                .on[BY_LANES];
            cr_assert(c.checks > 0 && c.visits > 10 * c.checks, "%s, %zu classes", name, classes);
        }
    }
}

/* With few features, Cauchy-Schwarz is often nearly an equality, so the bound has nothing to spare.
 */
Test(screen, skips_rows_and_no_mistake)
{
    FOR_EACH_BACKEND (name) {
        FOR_EACH_PACKING (p) {
            for (size_t n = 2; n <= 4; n++) {
                cr_assert(
                    run((trial){300, n, BELL, PLA_F64, 0, 1, 60, .policy = p}, 12).on[p].screened);
                cr_assert(
                    run((trial){300, n, BYTES, PLA_U8, 0, 0.5, 60, .policy = p}, 6).on[p].screened);
                cr_assert(run((trial){300, n, BELL, PLA_F32, 0.01, 1, 60, p, .margin = 3}, 6)
                              .on[p]
                              .screened);
            }
            cr_assert(
                run((trial){3000, 3, BELL, PLA_F32, 0, 1, 60, p, .classes = 3}, 2).on[p].screened);
        }
    }
}

Test(policy, screens_narrow_separable_rows_unasked)
{
    const trial t = {20000, 6, BELL, PLA_F32, 0, 1, 150, .policy = DEFAULT_POLICY};
    const tally c = run(t, 2).on[pla_simd()->lanes >= 12 ? BY_PANELS : BY_FLOATS];
    cr_assert(c.screened > c.visits);
}

Test(policy, packs_wide_rows_as_bytes_unless_copies_are_capped)
{
    trial t = {6000, 400, MOSTLY_ZERO,    PLA_F32,       0,
               0.5,  10,  DEFAULT_POLICY, .margin = 0.1, .classes = 3};
    work done = run(t, 1);
    cr_assert(done.on[BY_BYTES].visits > 10 * done.on[BY_FLOATS].visits);
    t.copy_limit = 1;
    done = run(t, 1);
    cr_assert(done.on[BY_BYTES].visits == 0 && done.on[BY_FLOATS].visits > 0);
}

Test(policy, leaves_a_packing_that_decides_too_little)
{
    work done =
        run((trial){6000, 400, OFF_CENTRE, PLA_F64, 0, 1, 10, DEFAULT_POLICY, .classes = 3}, 1);
    cr_assert(done.on[BY_BYTES].visits > 0 &&
              done.on[BY_FLOATS].visits > 2 * done.on[BY_BYTES].visits);
    done = run((trial){6000, 20, BELL, PLA_F64, 0.1, 1e-45, 30, .policy = DEFAULT_POLICY}, 1);
    cr_assert(done.on[BY_FLOATS].visits > 0 &&
              done.on[BY_RULE].visits > 3 * done.on[BY_FLOATS].visits);
}

/* Rows this short are not worth rounding, so only whole numbers are scanned as bytes. */
Test(policy, holds_whole_numbers_as_bytes_only_if_every_value_is_one)
{
    enum { ROWS = 600, FEATURES = 130 };
    static const double last_values[] = {255, 256, -1, 0.5, 1 + 0x1p-40, 0x1p-1000};
    problem p = make_problem(&(generator){1}, ROWS, FEATURES, 3, BYTES, PLA_F64, 0.1);
    pla_options options = PLA_OPTIONS_INIT;
    options.max_epochs = 5;
    for (size_t i = 0; i < sizeof last_values / sizeof *last_values; i++) {
        work done = {0};
        p.x[ROWS * FEATURES - 1] = last_values[i];
        pla_data view = make_view(&p, PLA_F64, false, 3);
        cr_assert_null(differs_from_oracle(&p, &view, &options, (hooks){.totals = done.on}));
        cr_assert(pla_simd()->lanes < 8 || (done.on[BY_BYTES].visits > 0) == (i == 0));
        free_view(&view);
    }
    free_problem(&p);
}

Test(bytes, give_the_weights_only_while_their_integers_have_lost_nothing)
{
    enum { FEATURES = 40 };
    static const double starts[] = {3, 3 + 0x1p-40, 0x1p-200, 32000, 40001};
    static const double etas[] = {1, 0x1p-8, 0.75};
    problem p = make_problem(&(generator){2}, 1500, FEATURES, 2, BYTES, PLA_U8, 0.2);
    pla_data view = make_view(&p, PLA_U8, false, 0);
    FOR_EACH_BACKEND (name) {
        for (size_t i = 0; i < 30; i++) {
            const double w[FEATURES] = {starts[i % 5]};
            pla_model *init;
            cr_assert(!pla_model_create(FEATURES, 2, NULL, w, NULL, &init, NULL));
            pla_options options = PLA_OPTIONS_INIT;
            options.init = init;
            options.eta = etas[i % 3];
            options.max_epochs = 3;
            options.max_updates = i % 2 ? 700 : 0;
            options.keep = PLA_KEEP_LAST;
            cr_assert_null(
                differs_from_oracle(&p, &view, &options, (hooks){.policy = test_policy(BY_BYTES)}),
                "%s, case %zu", name, i);
            pla_model_free(init);
        }
    }
    free_view(&view);
    free_problem(&p);
}

/* Integers that start at 0 soon run out of range, now and then halfway through a joint update. */
Test(bytes, give_the_weights_only_up_to_the_last_update_that_was_made)
{
    problem p = make_problem(&(generator){3}, 1500, 40, 3, BYTES, PLA_U8, 0.2);
    pla_data view = make_view(&p, PLA_U8, false, 0);
    for (uint64_t i = 0; i < 24; i++) {
        pla_options options = PLA_OPTIONS_INIT;
        options.seed = i;
        options.max_epochs = 2;
        options.multiclass = i % 2 ? PLA_MULTICLASS_JOINT : PLA_MULTICLASS_OVR;
        options.max_updates = i % 2 ? 0 : 30 * i;
        options.keep = PLA_KEEP_LAST;
        cr_assert_null(
            differs_from_oracle(&p, &view, &options, (hooks){.policy = test_policy(BY_BYTES)}));
    }
    free_view(&view);
    free_problem(&p);
}

static choice bytes_without_anchor(const workload *w, const choice *last, const tally *recent)
{
    choice c = test_policy(BY_BYTES)(w, last, recent);
    c.anchor = false;
    return c;
}

Test(anchor, lets_bytes_decide_rows_near_the_plane)
{
    problem p = make_problem(&(generator){1}, 3000, 64, 2, BELL, PLA_F32, 0);
    pla_data view = make_view(&p, PLA_F32, false, 0);
    pla_options options = PLA_OPTIONS_INIT;
    options.max_epochs = 45;
    FOR_EACH_BACKEND (name) {
        work with = {0};
        work without = {0};
        cr_assert_null(differs_from_oracle(&p, &view, &options,
                                           (hooks){test_policy(BY_BYTES), .totals = with.on}));
        cr_assert_null(differs_from_oracle(&p, &view, &options,
                                           (hooks){bytes_without_anchor, .totals = without.on}));
        cr_assert(4 * with.on[BY_BYTES].checks < 3 * without.on[BY_BYTES].checks,
                  "%s: %d against %d", name, (int)with.on[BY_BYTES].checks,
                  (int)without.on[BY_BYTES].checks);
    }
    free_view(&view);
    free_problem(&p);
}

/* Sums of such steps are not exact, so the rows of ones must be summed in order. */
Test(ones, are_summed_in_any_order_only_if_that_is_exact)
{
    static const double etas[] = {1, 0x1p-1070, 0.1, 0x1p1020};
    for (size_t i = 0; i < 4; i++)
        run((trial){300, 40, INDICATORS, PLA_F32, 0.2, etas[i], 10, BY_RULE, .sparse = true}, 3);
}

Test(ones, are_summed_in_order_from_a_starting_model)
{
    enum { FEATURES = 40 };
    problem p = make_problem(&(generator){1}, 300, FEATURES, 2, INDICATORS, PLA_F64, 0.2);
    pla_data view = make_view(&p, PLA_F64, true, 0);
    double w[FEATURES];
    for (size_t j = 0; j < FEATURES; j++)
        w[j] = 0.1 * (double)(j % 7) - 0.3;
    pla_model *init;
    cr_assert(!pla_model_create(FEATURES, 2, NULL, w, NULL, &init, NULL));
    pla_options options = PLA_OPTIONS_INIT;
    options.init = init;
    options.max_epochs = 50;
    cr_assert_null(differs_from_oracle(&p, &view, &options, (hooks){0}));
    pla_model_free(init);
    free_view(&view);
    free_problem(&p);
}

Test(policy, puts_the_classes_of_sparse_rows_in_lanes)
{
    const work done = run((trial){500, 60, MOSTLY_ZERO, PLA_F64, 0.1, 1, 3, DEFAULT_POLICY,
                                  .classes = 9, .sparse = true},
                          1);
    cr_assert(done.on[BY_LANES].visits > 0 && done.on[BY_RULE].visits == 0);
}

/* Models in tenths, on rows of small whole numbers, score many rows within rounding of a tie. */
static void expect_ties_as_the_rule(size_t seed, size_t rows, size_t features, size_t classes,
                                    bool sparse, pla_options options)
{
    const pla_type type = (pla_type)(PLA_F64 + seed % 3);
    problem p = make_problem(&(generator){seed}, rows, features, classes, SMALL_BYTES, type, 0.3);
    pla_data view = make_view(&p, type, sparse, 0);
    options.eta = 0.1;
    FOR_EACH_BACKEND (name)
        cr_assert_null(differs_from_oracle(&p, &view, &options, (hooks){0}), "%s, seed %zu", name,
                       seed);
    free_view(&view);
    free_problem(&p);
}

Test(pocket, leaves_near_ties_to_the_rule)
{
    pla_options options = PLA_OPTIONS_INIT;
    options.keep = PLA_KEEP_POCKET;
    options.max_epochs = 4;
    for (size_t seed = 0; seed < 30; seed++)
        expect_ties_as_the_rule(seed, 203, seed < 27 ? 5 : 513, 2, false, options);
}

Test(pocket, keeps_the_weights_of_wide_sparse_rows)
{
    problem p = make_problem(&(generator){1}, 60, 20000, 2, VERY_SPARSE, PLA_F64, 0.3);
    pla_data view = make_view(&p, PLA_F64, true, 0);
    pla_options options = PLA_OPTIONS_INIT;
    options.keep = PLA_KEEP_POCKET;
    for (options.max_updates = 5; options.max_updates < 40; options.max_updates += 7)
        cr_assert_null(differs_from_oracle(&p, &view, &options, (hooks){0}));
    free_view(&view);
    free_problem(&p);
}

Test(prediction, leaves_near_ties_to_the_rule)
{
    pla_options options = PLA_OPTIONS_INIT;
    options.keep = PLA_KEEP_LAST;
    options.max_updates = 20;
    for (size_t seed = 0; seed < 36; seed++)
        expect_ties_as_the_rule(seed, 2000, seed < 24 ? 12 : 100, 2 + seed % 4, seed / 12 == 1,
                                options);
}

/* Long rows that cancel to nearly 0: a band that ignored their norms would be far too narrow. */
Test(prediction, allows_for_each_rows_norm)
{
    enum { ROWS = 256, FEATURES = 3 };
    static float x[ROWS][FEATURES];
    const double w[] = {0.1, 0.2, -0.3, -0.1, -0.2, 0.3, 0, 0, 0};
    generator g = {1};
    for (size_t i = 0; i < ROWS; i++)
        x[i][0] = x[i][1] = x[i][2] = (float)(1e9 * uniform(&g));
    for (size_t classes = 2; classes <= 3; classes++) {
        pla_model *model;
        cr_assert(!pla_model_create(FEATURES, classes, NULL, w, NULL, &model, NULL));
        const pla_matrix rows = {PLA_F32, x, ROWS, .features = FEATURES};
        FOR_EACH_BACKEND (name) {
            int32_t labels[ROWS];
            double scores[3 * ROWS];
            cr_assert(!pla_apply(model, &rows, NULL, labels, scores, NULL));
            for (size_t i = 0; i < ROWS; i++)
                cr_assert_eq(labels[i], classes == 2 ? scores[i] > 0 : scores[3 * i] < 0, "%s",
                             name);
        }
        pla_model_free(model);
    }
}

/* Rounding the weights to integers lowers the first class's score and raises the second's, each by
 * nearly a whole band. */
Test(prediction, needs_a_lead_of_two_bands)
{
    enum { ROWS = 16, FEATURES = 500 };
    static uint8_t x[ROWS][FEATURES];
    static double w[3][FEATURES];
    for (size_t j = 0; j < FEATURES; j++) {
        for (size_t i = 0; i < ROWS; i++)
            x[i][j] = j ? UINT8_MAX : 0;
        w[0][j] = j ? 0.49 : 32000;
        w[1][j] = j ? 0.51 : 32000;
    }
    pla_model *model;
    cr_assert(!pla_model_create(FEATURES, 3, NULL, w[0], (double[]){3000, 0, 0}, &model, NULL));
    FOR_EACH_BACKEND (name) {
        int32_t labels[ROWS];
        cr_assert(!pla_predict(model, &(pla_matrix){PLA_U8, x, ROWS, .features = FEATURES}, 1,
                               labels, NULL));
        cr_assert_eq(labels[0], 0, "%s", name);
    }
    pla_model_free(model);
}
