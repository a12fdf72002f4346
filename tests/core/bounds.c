/* Rows built to sit where each term of the sieve's bound is all that keeps it from clearing a
 * mistake. */
#include "problems.h"

#include <criterion/criterion.h>

enum { ROWS = 256, FEATURES = 32 };

typedef struct fixture {
    float x[ROWS][FEATURES];
    int32_t labels[ROWS];
    float norms[ROWS];
    float anchors[ROWS];
    double w[FEATURES + 8];
} fixture;

/* Every label is +1, and the bias makes row 0 a tie, which is a mistake. */
static void expect_row_0_to_be_left(fixture *f, double multiple)
{
    const backend *b = pla_backend_table();
    const span all = {f->x,          sizeof f->x[0],      FEATURES,
                      ROWS,          .labels = f->labels, .norms = f->norms,
                      .extent = ROWS};
    b->filters[ARITHMETIC_F32].measure(&all, 0, ROWS, f->norms);
    const layout l = {.type = PLA_F32, .features = FEATURES};
    const plane p = {f->w, -pla_rule_score(&l, f->x[0], (plane){f->w, 0})};
    const double length = pla_norm(PLA_F64, FEATURES, p.w, p.bias);

    pool memory = {0};
    screen sc;
    pla_screen_open(&sc, FEATURES, 1, &memory);
    sc.anchors = f->anchors;
    pla_screen_watch(&sc, p, length, 0);
    pla_screen_rebuild(&sc, b, &l, &all, 0, 0);
    sc.multiple = multiple;

    byte_copy copy;
    sieve sv;
    sifted left;
    cr_assert(pla_byte_copy_make(&copy, b, PLA_F32, &all, 1, &memory));
    pla_sieve_open(&sv, FEATURES, 0, &memory);
    pla_sieve_follow(&sv, b, &copy, &sc, p, length, 0);
    pla_sieve_sift(&sv, b, &copy, &all, 0, 8, &left);
    cr_assert(left.span.count > 0 && left.places[0] == 0, "%s", pla_backend());
    pla_screen_close(&sc);
    pla_pool_release(&memory);
}

/* Columns from 0 to 191.25, which the copy widens to 255 steps of 1 from -31.875. */
static void fill_ranges(fixture *f)
{
    for (size_t i = 0; i < ROWS; i++)
        for (size_t j = 0; j < FEATURES; j++)
            f->x[i][j] = i % 2 ? 191.25F : 0;
}

Test(sieve, allows_for_residuals_that_all_point_one_way)
{
    static fixture f;
    fill_ranges(&f);
    for (size_t j = 0; j < FEATURES; j++) {
        f.x[0][j] = 0.125F - 0.49F + 1;
        f.w[j] = 1;
    }
    FOR_EACH_BACKEND (name)
        expect_row_0_to_be_left(&f, 0);
}

Test(sieve, allows_for_weights_that_all_round_one_way)
{
    static fixture f;
    fill_ranges(&f);
    for (size_t j = 0; j < FEATURES; j++) {
        f.x[0][j] = 191.125F; /* a whole number of steps */
        f.w[j] = j ? 0.51 : INT16_MAX;
    }
    FOR_EACH_BACKEND (name)
        expect_row_0_to_be_left(&f, 0);
}

Test(sieve, allows_for_the_rounding_of_its_anchors)
{
    static fixture f;
    generator g = {1};
    fill_ranges(&f);
    FOR_EACH_BACKEND (name) {
        for (size_t trial = 0; trial < 20; trial++) {
            for (size_t j = 0; j < FEATURES; j++) {
                f.x[0][j] = (float)(191 * uniform(&g));
                f.w[j] = uniform(&g) - 0.5;
            }
            expect_row_0_to_be_left(&f, 1);
        }
    }
}
