/* Each stage decides rows, and rows on the edge of its bound still give the rule's model. */
#include "core/indicator.h"
#include "problems.h"

#include <criterion/criterion.h>
#include <stdlib.h>

typedef struct trial {
    size_t rows;
    size_t features;
    flavour kind;
    pla_type type;
    double noise;
    double eta;
    uint64_t epochs;
    double margin;
    bool eager;
    size_t copy_limit;
    bool sparse;
} trial;

/* The stages' counts, over some seeds. */
static stage_counts run(trial t, uint64_t seeds)
{
    stage_counts counts = {0};
    for (uint64_t seed = 0; seed < seeds; seed++) {
        problem p =
            make_problem(&(generator){seed}, t.rows, t.features, 2, t.kind, t.type, t.noise);
        pla_data view = make_view(&p, t.type, t.sparse, 0);
        pla_options options = PLA_OPTIONS_INIT;
        options.order = (pla_order)(seed % 2);
        options.eta = t.eta > 0 ? t.eta : 1;
        options.max_epochs = t.epochs;
        options.margin = t.margin;
        options.copy_limit = t.copy_limit ? t.copy_limit : SIZE_MAX;
        const char *fault =
            differs_from_oracle(&p, &view, &options, (hooks){.eager = t.eager, .counts = &counts});
        cr_assert_null(fault, "%s, seed %d: %s differs", pla_backend(), (int)seed, fault);
        free_view(&view);
        free_problem(&p);
    }
    return counts;
}

Test(filter, leaves_near_ties_to_the_rule)
{
    FOR_EACH_BACKEND (name) {
        for (pla_type type = PLA_F64; type <= PLA_U8; type++) {
            const flavour kind = type == PLA_U8 ? SMALL_BYTES : SMALL_INTEGERS;
            const stage_counts c =
                run((trial){300, 40, kind, type, 0.2, 0.1, 10, .eager = true}, 10);
            cr_assert(c.exact > 0 && c.in_floats > 10 * c.exact, "%s", name);
        }
    }
}

Test(filter, sums_bytes_in_integers)
{
    FOR_EACH_BACKEND (name) {
        const stage_counts c = run((trial){400, 100, BYTES, PLA_U8, 0.2, 0.25, .epochs = 10}, 4);
        cr_assert(c.in_integers > 10 * (c.in_floats + c.exact), "%s", name);
    }
}

Test(filter, finds_bytes_among_floats_unless_copies_are_capped)
{
    trial t = {400, 100, BYTES, PLA_F32, 0.2, .epochs = 10};
    cr_assert(run(t, 2).in_integers > 0);
    t.copy_limit = 1;
    cr_assert(run(t, 2).in_integers == 0);
}

/* A large margin makes the weights, or their sums, outgrow the integers. */
Test(filter, leaves_integers_before_they_overflow)
{
    FOR_EACH_BACKEND (name) {
        for (size_t features = 3; features < 5000; features *= 36) {
            const stage_counts c =
                run((trial){40, features, BYTES, PLA_U8, 0, 1, 150, 1e13, .eager = true}, 2);
            cr_assert(c.in_integers > 0 && c.in_floats > 0, "%s, %zu features", name, features);
        }
    }
}

/* With few features, Cauchy-Schwarz is often nearly an equality, so no bound has room to spare. */

Test(sieve, clears_rows_and_no_mistake)
{
    FOR_EACH_BACKEND (name) {
        for (size_t features = 2; features <= 4; features++) {
            cr_assert(
                run((trial){500, features, BELL, PLA_F32, 0, 1, 30, .eager = true}, 10).sifted);
            cr_assert(
                run((trial){500, features, OFF_CENTRE, PLA_F64, 0.1, .epochs = 9, .eager = true}, 4)
                    .sifted);
        }
    }
}

Test(sieve, allows_for_the_residuals)
{
    cr_assert(run((trial){3000, 1, BELL, PLA_F32, 0.3, 0.1, 20, .eager = true}, 4).sifted);
}

Test(screen, skips_rows_and_no_mistake)
{
    FOR_EACH_BACKEND (name) {
        for (size_t features = 2; features <= 4; features++) {
            cr_assert(
                run((trial){300, features, BELL, PLA_F64, 0, 1, 60, .eager = true}, 20).screened);
            cr_assert(
                run((trial){300, features, BYTES, PLA_U8, 0, 0.5, 60, .eager = true}, 6).screened);
            cr_assert(run((trial){300, features, BELL, PLA_F32, 0.01, 1, 60, 3, .eager = true}, 6)
                          .screened);
        }
    }
}

Test(policy, screens_narrow_separable_rows_unasked)
{
    const stage_counts c = run((trial){20000, 6, BELL, PLA_F32, .epochs = 150}, 2);
    cr_assert(c.screened > c.in_floats + c.exact);
}

Test(policy, sifts_wide_separable_rows_unasked_unless_copies_are_capped)
{
    trial t = {20000, 200, BELL, PLA_F32, .epochs = 70};
    const stage_counts c = run(t, 1);
    cr_assert(c.sifted > c.in_floats / 2);
    t.copy_limit = 1;
    cr_assert(run(t, 1).sifted == 0);
}

Test(policy, narrows_doubles_for_a_long_run_unless_copies_are_capped)
{
    trial t = {300, 21, OFF_CENTRE, PLA_F64, 0.02, 0.1, .epochs = 300};
    cr_assert(run(t, 2).in_copy > 0);
    t.copy_limit = 1;
    cr_assert(run(t, 2).in_copy == 0);
}

/* Models in tenths, on rows of small whole numbers, score many rows within rounding of a tie. */
static void expect_ties_as_the_rule(size_t seed, size_t rows, size_t features, size_t classes,
                                    pla_options options)
{
    const pla_type type = (pla_type)(PLA_F64 + seed % 3);
    problem p = make_problem(&(generator){seed}, rows, features, classes, SMALL_BYTES, type, 0.3);
    pla_data view = make_view(&p, type, false, 0);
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
        expect_ties_as_the_rule(seed, 203, seed < 29 ? 5 : 513, 2, options);
}

Test(prediction, leaves_near_ties_to_the_rule)
{
    pla_options options = PLA_OPTIONS_INIT;
    options.keep = PLA_KEEP_LAST;
    options.max_updates = 20;
    for (size_t seed = 0; seed < 12; seed++)
        expect_ties_as_the_rule(seed, 2000, 12, 2 + seed % 4, options);
}

Test(indicators, are_summed_in_integers_only_while_that_is_exact)
{
    trial t = {300, 60, INDICATORS, PLA_F32, 0.1, 0.5, 10, 1.7, .sparse = true};
    stage_counts c = run(t, 4);
    cr_assert(c.in_integers > 0 && c.exact == 0);
    t.eta = 0.1;
    c = run(t, 4);
    cr_assert(c.in_integers == 0 && c.exact > 0);
}

/* No test can run long enough to pass 2^53, so this checks the refusal itself. */
Test(indicators, are_refused_for_a_run_whose_sums_could_round)
{
    const pla_matrix x = {PLA_F32,
                          (float[]){1, 1},
                          2,
                          1,
                          .starts = (size_t[]){0, 1, 2},
                          .columns = (uint32_t[]){0, 0}};
    const uint64_t most_epochs = (uint64_t)1 << 50; /* of two entries and two biases each */
    cr_assert(pla_are_indicators(&x, most_epochs));
    cr_assert_not(pla_are_indicators(&x, most_epochs + 1));
}
