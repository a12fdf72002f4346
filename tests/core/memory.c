/* Allocations, counted and made to fail through the linker's --wrap. */
#include "problems.h"

#include <criterion/criterion.h>
#include <malloc.h>
#include <stdlib.h>

static bool armed;
static size_t calls;
static size_t failing_call;
static size_t bytes;
static size_t peak;
static long live;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void __real_free(void *memory);

void *__wrap_calloc(size_t count, size_t size)
{
    if (armed && ++calls == failing_call)
        return NULL;
    void *memory = __real_calloc(count, size);
    live += armed;
    bytes += malloc_usable_size(memory);
    peak = bytes > peak ? bytes : peak;
    return memory;
}

void *__wrap_malloc(size_t size)
{
    return __wrap_calloc(1, size);
}

void *__wrap_realloc(void *memory, size_t size)
{
    return memory ? __real_realloc(memory, size) : __wrap_malloc(size);
}

void __wrap_free(void *memory)
{
    live -= armed && memory;
    bytes -= malloc_usable_size(memory);
    __real_free(memory);
}
// NOLINTEND(bugprone-reserved-identifier)

static void arm(size_t call)
{
    calls = bytes = peak = 0;
    failing_call = call;
    armed = true;
}

static bool accept_point(void *context, const pla_trace_point *point)
{
    *(double *)context += point->loss;
    return true;
}

static pla_status stream(const pla_data *data, const pla_model *start, double *sum)
{
    pla_trainer *t;
    pla_model *model = NULL;
    pla_status status = pla_trainer_create(start, NULL, &t, NULL);
    if (!status)
        status = pla_trainer_feed(t, data, NULL);
    if (!status)
        status = pla_trainer_model(t, PLA_KEEP_AVERAGE, &model, NULL, NULL);
    *sum += model ? *pla_model_bias(model) : 0;
    pla_model_free(model);
    pla_trainer_free(t);
    return status;
}

static pla_status next_half(void *context, pla_data *batch, pla_error *error)
{
    static size_t calls_made;
    const pla_data *data = context;
    const size_t half = calls_made++ % 3;
    (void)error;
    *batch = slice_view(data, half % 2 * 20, half < 2 ? 20 : 0);
    return PLA_OK;
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is a pla_numbers_fn
static pla_status ignore_state(void *context, double *numbers, size_t count, pla_error *error)
{
    (void)error;
    *(double *)context += numbers[count - 1];
    return PLA_OK;
}

/* The ways of training that hold rows out, or do not hold them all. Each is a call of its own. */
static pla_status train_another_way(const pla_data *data, size_t classes, unsigned way, double *sum)
{
    static const double class_weights[] = {1, 2, 3};
    pla_options o = PLA_OPTIONS_INIT;
    o.max_epochs = 2;
    o.order = way == 0 ? PLA_ORDER_CYCLIC : PLA_ORDER_RESHUFFLE;
    o.balanced = o.standardize = true;
    o.class_weights = class_weights;
    o.multiclass = PLA_MULTICLASS_JOINT;
    o.penalty = way % 2 ? PLA_PENALTY_L1 : PLA_PENALTY_NONE;
    o.patience = 1;
    o.early_stopping = way == 3 ? 0.25 : 0;
    const pla_data shards[] = {slice_view(data, 0, 20), slice_view(data, 20, 20)};
    const pla_stream halves = {sizeof halves, data->x.features, classes, next_half, (void *)data};
    const pla_mixing mixing = {sizeof mixing, classes, .checkpoint = ignore_state, .context = sum};
    const pla_split split = {sizeof split, 2, .tuned = way == 2 ? PLA_TUNE_MARGIN : 0};
    pla_holdout held = {0};
    pla_model *model = NULL;
    pla_evaluator *evaluator = NULL;
    const pla_metrics *metrics = NULL;
    for (pla_data batch = *data; batch.x.rows;) /* a failure leaves the stream part way */
        (void)next_half((void *)data, &batch, NULL);
    pla_status status = way == 0   ? pla_train_stream(&halves, &o, &model, NULL, NULL)
                        : way == 1 ? pla_train_mixed(shards, 2, &mixing, &o, &model, NULL, NULL)
                                   : pla_validate(data, &o, &split, &held, NULL);
    if (model)
        status = pla_evaluator_create(model, true, &evaluator, NULL);
    if (evaluator)
        status = pla_evaluator_add(evaluator, data, 1, NULL);
    if (evaluator && !status)
        status = pla_evaluator_metrics(evaluator, &metrics, NULL);
    *sum += held.mean_error + (metrics ? metrics->loss : 0);
    pla_evaluator_free(evaluator);
    pla_model_free(model);
    return status;
}

/* Uses every function that allocates, and sums up their results. */
static pla_status exercise(const pla_data *data, const pla_options *options, unsigned policy,
                           double *sum)
{
    pla_model *model;
    pla_trial trials[2];
    pla_convergence bounds[3];
    size_t errors;
    const pla_options plain = PLA_OPTIONS_INIT;
    pla_status status =
        pla_train_with(data, options, (hooks){.policy = test_policy(policy)}, &model, NULL, NULL);
    if (!status)
        status = pla_update(model, data, &plain, NULL, NULL);
    if (!status)
        status = pla_evaluate(model, data, 1, &errors, sum, NULL, NULL);
    if (!status)
        status = pla_convergence_bound(model, data, false, bounds, NULL);
    if (!status)
        status = pla_repeat(data, data, options, 2, trials, NULL, NULL);
    if (!status)
        status = pla_trace(data, options, PLA_TRACE_BY_EPOCH, accept_point, sum, NULL);
    if (!status)
        status = stream(data, model, sum);
    if (!status)
        *sum += (double)(trials[1].report.updates + trials[1].test_errors);
    pla_model_free(model);
    return status;
}

static problem small_problem(unsigned i)
{
    generator g = {i};
    if (i == 0)
        return make_problem(&g, 40, 33, 2, BYTES, PLA_F32, 0);
    if (i == 8)
        return make_problem(&g, 40, 5000, 3, VERY_SPARSE, PLA_F32, 0);
    return make_problem(&g, 40, 3, 2 + i % 2, BELL, PLA_F32, 0);
}

Test(memory, streams_shards_and_held_out_rows_survive_each_failed_allocation)
{
    for (unsigned way = 0; way < 4; way++) {
        problem p = small_problem(1);
        pla_data view = make_view(&p, PLA_F32, way % 2, 0);
        double expected = 0;
        cr_assert_eq(train_another_way(&view, p.classes, way, &expected), PLA_OK);
        for (size_t call = 1; call <= calls + 1 || call == 1; call++) {
            double sum = 0;
            arm(call);
            const pla_status status = train_another_way(&view, p.classes, way, &sum);
            armed = false;
            cr_assert(status == PLA_ERROR_MEMORY || (status == PLA_OK && sum == expected),
                      "way %u, call %zu", way, call);
            cr_assert_eq(live, 0, "way %u, call %zu", way, call);
        }
        free_view(&view);
        free_problem(&p);
    }
}

Test(memory, each_failed_allocation_is_a_status_or_harmless_and_leaks_nothing)
{
    for (unsigned i = 0; i < 9; i++) {
        problem p = small_problem(i);
        pla_data view = make_view(&p, i == 3 ? PLA_F64 : PLA_F32, i >= 7, 0);
        pla_options options = PLA_OPTIONS_INIT;
        options.max_epochs = 8;
        options.order = (pla_order)(i % 8 % 5 % 4);
        options.keep = i == 2 ? PLA_KEEP_POCKET : PLA_KEEP_AUTO;
        options.standardize = i % 4 == 3;
        options.balanced = i == 4;
        options.batch = i == 6;
        double expected;
        cr_assert(!exercise(&view, &options, i % ROUTES, &expected));
        size_t refusals = 0;
        for (size_t call = 1; call == 1 || calls >= call - 1; call++) {
            double sum;
            arm(call);
            const pla_status status = exercise(&view, &options, i % ROUTES, &sum);
            armed = false;
            refusals += status == PLA_ERROR_MEMORY;
            if (live || (status ? status != PLA_ERROR_MEMORY : sum != expected))
                cr_assert_fail("case %u, allocation %zu: status %d, %ld leaked", i, call, status,
                               live);
        }
        cr_assert(refusals > 20);
        free_view(&view);
        free_problem(&p);
    }
}

Test(memory, predicting_or_learning_a_row_allocates_nothing)
{
    pla_model *model;
    cr_assert(!pla_model_create(2, 3, NULL, (double[]){1, 0, 0, 1, 1, 1}, NULL, &model, NULL));
    const pla_matrix row = {PLA_F32, (float[]){1, 0}, .rows = 1, .features = 2};
    int32_t label;
    double scores[3];
    arm(0);
    const bool failed = pla_predict(model, &row, 4, &label, NULL) ||
                        pla_score(model, &row, 4, scores, NULL) ||
                        pla_update(model, &(pla_data){row, &label, NULL}, NULL, NULL, NULL);
    armed = false;
    cr_assert(!failed && calls == 0);
    pla_model_free(model);
}

Test(memory, copies_stay_within_the_data_and_the_cap)
{
    enum { ROWS = 3000, FEATURES = 120, DATA = ROWS * FEATURES * 4, OVERHEAD = 256 << 10 };
    for (unsigned i = 0; i < 6; i++) {
        problem p =
            make_problem(&(generator){i}, ROWS, FEATURES, 2, i % 3 ? BELL : BYTES, PLA_F32, 0);
        pla_data view = make_view(&p, PLA_F32, false, 0);
        pla_options options = PLA_OPTIONS_INIT;
        options.max_epochs = 100;
        options.standardize = i % 3 == 2;
        options.copy_limit = i < 3 ? SIZE_MAX : 0;
        pla_model *model;
        arm(0);
        const pla_status status = pla_train(&view, &options, &model, NULL, NULL);
        armed = false;
        cr_assert(!status && peak <= (i < 3 ? DATA : 0) + OVERHEAD, "case %u: %zu bytes", i, peak);
        pla_model_free(model);
        free_view(&view);
        free_problem(&p);
    }
}
