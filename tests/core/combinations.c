/* Options, types, layouts, backends and threads, drawn at random and compared with the oracle.
 * PLA_TEST_CASES and PLA_TEST_FIRST_CASE choose a longer run, or one case. */
#include "core/base/options.h"
#include "problems.h"

#include <criterion/criterion.h>
#include <stdlib.h>

static bool one_in(generator *g, uint32_t n)
{
    return random_below(g, n) == 0;
}

static pla_options draw_options(generator *g)
{
    static const double etas[] = {1, 1, 0.1, 0.1, 0.5, 3, 1e-3, 1e-45, 1e-323, 1e140};
    static const double margins[] = {0.1, 1, 2.5, 1000};
    pla_options o = PLA_OPTIONS_INIT;
    o.eta = etas[random_below(g, one_in(g, 4) ? 10 : 8)];
    o.seed = random_bits(g);
    o.order = (pla_order)(one_in(g, 3) ? random_below(g, 4) : random_below(g, 2));
    o.keep = (pla_keep)random_below(g, 4);
    o.max_epochs = 1 + random_below(g, o.keep == PLA_KEEP_POCKET ? 5 : 30);
    o.max_updates = one_in(g, 5) ? 1 + random_below(g, 150) : 0;
    o.margin = one_in(g, 5) ? margins[random_below(g, 4)] : 0;
    o.no_bias = one_in(g, 5);
    o.balanced = one_in(g, 8);
    o.standardize = one_in(g, 6);
    o.batch = o.order != PLA_ORDER_RANDOM && one_in(g, 8);
    o.threads = random_below(g, 4);
    o.copy_limit = one_in(g, 4) ? 0 : SIZE_MAX;
    return o;
}

/* The rules that go beyond the textbook's, where the other options allow them. */
static void draw_extras(generator *g, size_t rows, pla_options *o)
{
    static const double alphas[] = {1e-4, 1e-4, 1e-2, 0.3, 0, 5};
    if (scans(o) && o->keep != PLA_KEEP_POCKET && one_in(g, 3))
        o->multiclass = PLA_MULTICLASS_JOINT;
    if (scans(o) && one_in(g, 6)) {
        o->penalty = (pla_penalty)(1 + random_below(g, 3));
        o->alpha = alphas[random_below(g, 6)] / (o->eta < 1e-9 || one_in(g, 2) ? 1 : o->eta);
        o->l1_ratio = 0.25 * random_below(g, 5);
        o->eager_l1 = one_in(g, 3);
    }
    if (o->order == PLA_ORDER_RANDOM || !one_in(g, 4))
        return;
    o->patience = 1 + random_below(g, 4);
    o->patience_updates = one_in(g, 3) ? random_below(g, 100) : 0;
    o->tolerance = one_in(g, 3) ? 0.05 : 0;
    o->early_stopping = rows >= 10 && one_in(g, 3) ? 0.1 * (1 + random_below(g, 5)) : 0;
}

static pla_model *draw_model(generator *g, const problem *p)
{
    const size_t count = p->classes * (p->features + 1);
    const double unit = one_in(g, 2) ? 1 : one_in(g, 2) ? 0.1 : 6400;
    const uint32_t share = p->features > 4096 ? 200 : 1 + random_below(g, 2);
    const double zero = one_in(g, 4) && share < 3 ? -0.0 : 0;
    double *values = zeros(count, sizeof *values);
    for (size_t j = 0; j < count; j++)
        values[j] = one_in(g, share) ? ((double)random_below(g, 11) - 5) * unit : zero;
    pla_model *model;
    cr_assert_eq(
        pla_model_create(p->features, p->classes, NULL, values + p->classes, values, &model, NULL),
        PLA_OK);
    free(values);
    return model;
}

typedef struct shape {
    size_t rows;
    size_t features;
    size_t classes;
} shape;

enum { WIDE, LONG, MANY_CLASSES, WIDE_AND_SPARSE, RARE_SHAPES, ONE_RARE_IN = 15 };

/* Each rare shape passes the limits of some block, tile or set. */
static shape draw_shape(generator *g, unsigned kind)
{
    shape s = {random_below(g, 90),
               1 + random_below(g, one_in(g, 10)  ? 150
                                   : one_in(g, 2) ? 40
                                                  : 9),
               one_in(g, 3) ? 3 + random_below(g, one_in(g, 4) ? 16 : 4) : 2};
    if (kind == WIDE)
        s = (shape){random_below(g, 40), 150 + random_below(g, one_in(g, 4) ? 9000 : 1200),
                    smaller(s.classes, 7)};
    if (kind == LONG)
        s = (shape){random_below(g, one_in(g, 8) ? 20000 : 2500), smaller(s.features, 70),
                    smaller(s.classes, 4)};
    if (kind == MANY_CLASSES)
        s = (shape){s.rows, smaller(s.features, 20), 20 + random_below(g, 120)};
    if (kind == WIDE_AND_SPARSE)
        s = (shape){random_below(g, 25), 4000 + random_below(g, 6000), smaller(s.classes, 4)};
    s.rows += s.classes;
    return s;
}

static double *draw_weights(generator *g, size_t rows)
{
    double *weights = zeros(rows, sizeof *weights);
    for (size_t i = 0; i < rows; i++)
        weights[i] = 0.3 * random_below(g, 5);
    return weights;
}

static pla_type draw_type(generator *g, unsigned rare)
{
    if (one_in(g, 4))
        return (pla_type)(PLA_F16 + random_below(g, 3));
    return (pla_type)(PLA_F64 + random_below(g, rare == WIDE_AND_SPARSE ? 2 : 3));
}

static flavour draw_flavour(generator *g, unsigned rare, pla_type type)
{
    if (rare == WIDE_AND_SPARSE)
        return VERY_SPARSE;
    if (type == PLA_I8 && one_in(g, 2))
        return BYTES;
    return (flavour)(type == PLA_U8 ? BYTES + random_below(g, 3) : random_below(g, FLAVOUR_COUNT));
}

static const char *try_case(uint64_t seed)
{
    generator g = {seed};
    pla_options o = draw_options(&g);
    const unsigned rare = one_in(&g, ONE_RARE_IN) ? random_below(&g, RARE_SHAPES) : RARE_SHAPES;
    const pla_type type = draw_type(&g, rare);
    const flavour kind = draw_flavour(&g, rare, type);
    const shape s = draw_shape(&g, rare);
    const size_t rows = s.rows;
    /* The oracle's pocket takes a pass for each update. */
    if (rare != RARE_SHAPES && o.keep == PLA_KEEP_POCKET)
        o.max_updates = 1 + random_below(&g, rare == MANY_CLASSES ? 4 : 50);
    if (rare != RARE_SHAPES)
        o.max_epochs = 1 + o.max_epochs / 3;
    problem p = make_problem(&g, rows, s.features, s.classes, kind, type, one_in(&g, 2) ? 0 : 0.2);
    if (one_in(&g, 8))
        p.weights = draw_weights(&g, rows);
    pla_model *init = one_in(&g, 6) ? draw_model(&g, &p) : NULL;
    o.init = init;
    double *class_weights = one_in(&g, 8) ? draw_weights(&g, s.classes) : NULL;
    o.class_weights = class_weights;
    draw_extras(&g, rows, &o);
    while (!pla_backend_select(pla_backend_name(random_below(&g, 5))))
        continue;

    const bool sparse =
        rare == WIDE_AND_SPARSE || one_in(&g, kind == INDICATORS || kind == VERY_SPARSE ? 2 : 6);
    pla_data view = make_view(&p, type, sparse, one_in(&g, 3) ? random_below(&g, 5) : 0);
    if (sparse && one_in(&g, 2))
        use_indexes(&view, one_in(&g, 2) ? 4 : 8);
    const unsigned policy = sparse && one_in(&g, 2) ? BY_LANES : random_below(&g, POLICIES);
    const char *fault = differs_from_oracle(&p, &view, &o, (hooks){.policy = test_policy(policy)});
    free_view(&view);
    pla_model_free(init);
    free(class_weights);
    free_problem(&p);
    return fault;
}

static uint64_t setting(const char *name, uint64_t otherwise)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : otherwise;
}

Test(combinations, an_overflow_in_choosing_the_weights_is_an_error)
{
    problem p = make_problem(&(generator){1}, 2, 1, 2, BELL, PLA_F64, 0);
    p.x[0] = p.x[1] = 1e200;
    pla_data view = make_view(&p, PLA_F64, false, 0);
    pla_options options = PLA_OPTIONS_INIT;
    pla_model *model;
    options.max_updates = 1;
    cr_assert_eq(pla_train(&view, &options, &model, NULL, NULL), PLA_ERROR_OVERFLOW);
    cr_assert_null(differs_from_oracle(&p, &view, &options, (hooks){0}));
    free_view(&view);
    free_problem(&p);
}

Test(combinations, every_combination_equals_the_oracle)
{
    const uint64_t first = setting("PLA_TEST_FIRST_CASE", 0);
    const uint64_t end = first + setting("PLA_TEST_CASES", 4000);
    for (uint64_t seed = first; seed < end; seed++) {
        const char *fault = try_case(seed);
        if (fault)
            cr_assert_fail("case %llu on %s: %s differs", (unsigned long long)seed, pla_backend(),
                           fault);
    }
}
