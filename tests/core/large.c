/* Streams and shards, against the oracle. PLA_TEST_CASES chooses a longer run. */
#include "core/base/options.h"
#include "problems.h"

#include <criterion/criterion.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_SHARDS = 6 };

typedef struct example {
    generator g;
    problem p;
    pla_data view;
    pla_options o;
    pla_model *init;
    pla_data shards[MOST_SHARDS];
    size_t next; /* row of the stream */
} example;

static bool one_in(generator *g, uint32_t n)
{
    return random_below(g, n) == 0;
}

static void draw_options(example *e)
{
    static const double class_weights[] = {0.5, 2, 0, 1, 0.3, 1};
    generator *g = &e->g;
    pla_options *o = &e->o;
    *o = (pla_options)PLA_OPTIONS_INIT;
    o->eta = one_in(g, 2) ? 1 : 0.1;
    o->seed = random_bits(g);
    o->order = (pla_order)random_below(g, 3);
    o->keep = one_in(g, 2) ? PLA_KEEP_AUTO : one_in(g, 2) ? PLA_KEEP_LAST : PLA_KEEP_AVERAGE;
    o->max_epochs = 1 + random_below(g, 16);
    o->margin = one_in(g, 4);
    o->no_bias = one_in(g, 6);
    o->balanced = one_in(g, 4);
    o->standardize = one_in(g, 3);
    o->class_weights = one_in(g, 6) ? class_weights : NULL;
    o->multiclass = (pla_multiclass)one_in(g, 3);
    o->penalty = one_in(g, 4) ? (pla_penalty)random_below(g, 4) : PLA_PENALTY_NONE;
    o->alpha = one_in(g, 2) ? 1e-4 : 0.2;
    o->patience = one_in(g, 3) ? 2 : 0;
    o->threads = random_below(g, 4);
    if (one_in(g, 5))
        cr_assert(!pla_train(
            &e->view, &(pla_options){offsetof(pla_options, max_updates), 0.5, .max_epochs = 1},
            &e->init, NULL, NULL));
    o->init = e->init;
}

static example draw_example(uint64_t seed)
{
    example e = {.g = {seed}};
    generator *g = &e.g;
    const bool sparse = one_in(g, 3);
    const pla_type type = one_in(g, 2) ? PLA_F32 : PLA_F64;
    const size_t rows = 12 + random_below(g, one_in(g, 10) ? 6000 : 200);
    const size_t features = 1 + random_below(g, rows < 300 && one_in(g, 4) ? 700 : 40);
    e.p = make_problem(g, rows, features, 2 + random_below(g, 5),
                       sparse         ? MOSTLY_ZERO
                       : one_in(g, 2) ? TENTHS
                                      : BELL,
                       type, one_in(g, 2) ? 0 : 0.2);
    e.p.uncentred = sparse;
    e.p.weights = one_in(g, 5) ? zeros(rows, sizeof(double)) : NULL;
    for (size_t i = 0; e.p.weights && i < rows; i++)
        e.p.weights[i] = 0.3 * random_below(g, 5);
    e.view = make_view(&e.p, type, sparse, 0);
    draw_options(&e);
    return e;
}

static void cut_shards(example *e, size_t count)
{
    e->p.shards = count;
    for (size_t s = 0; s < count; s++)
        e->shards[s] = slice_view(&e->view, s * e->p.rows / count,
                                  (s + 1) * e->p.rows / count - s * e->p.rows / count);
}

static void free_example(example *e)
{
    pla_model_free(e->init);
    free_view(&e->view);
    free_problem(&e->p);
}

/* Releases the model. */
static void expect_the_oracles(const example *e, pla_model *model, uint64_t seed)
{
    const size_t d = e->p.features;
    const answer right = oracle_train(&e->p, &e->o);
    const pla_report report = pla_model_total(model);
    cr_assert_arr_eq(&report, &right.report, sizeof report, "case %zu", (size_t)seed);
    for (size_t k = 0; k < right.classifiers; k++) {
        cr_assert_arr_eq(pla_model_weights(model) + k * d, right.planes + k * (d + 1),
                         d * sizeof(double), "case %zu", (size_t)seed);
        cr_assert_arr_eq(pla_model_bias(model) + k, right.planes + k * (d + 1) + d, sizeof(double),
                         "case %zu", (size_t)seed);
    }
    free(right.planes);
    pla_model_free(model);
}

static uint64_t cases(void)
{
    const char *text = getenv("PLA_TEST_CASES");
    return text ? strtoull(text, NULL, 10) : 200;
}

static pla_status next_batch(void *context, pla_data *batch, pla_error *error)
{
    example *e = context;
    const size_t wanted = 1 + random_below(&e->g, one_in(&e->g, 2) ? 30 : 3000);
    (void)error;
    *batch = slice_view(&e->view, e->next, smaller(wanted, e->p.rows - e->next));
    e->next = batch->x.rows ? e->next + batch->x.rows : 0;
    return PLA_OK;
}

static pla_status train_stream(example *e, pla_model **model, pla_error *error)
{
    const pla_stream stream = {sizeof stream, e->p.features, e->p.classes, next_batch, e};
    return pla_train_stream(&stream, &e->o, model, NULL, error);
}

Test(stream, any_batches_give_the_model_of_all_the_rows)
{
    for (uint64_t seed = 0; seed < cases(); seed++) {
        example e = draw_example(seed);
        pla_model *model;
        e.o.order = PLA_ORDER_CYCLIC;
        e.o.max_updates = seed % 5 ? 0 : 1 + seed % 97;
        cr_assert_eq(train_stream(&e, &model, NULL), PLA_OK, "case %zu", (size_t)seed);
        expect_the_oracles(&e, model, seed);
        free_example(&e);
    }
}

Test(stream, a_bad_value_is_named_by_its_row_in_the_stream_and_a_shuffle_is_refused)
{
    example e = {.o = PLA_OPTIONS_INIT};
    pla_model *model;
    pla_error error;
    e.p = make_problem(&e.g, 9000, 2, 2, BELL, PLA_F64, 0);
    e.p.x[2 * 8000 + 1] = NAN;
    e.view = make_view(&e.p, PLA_F64, false, 0);
    cr_assert_eq(train_stream(&e, &model, &error), PLA_ERROR_ARGUMENT);
    e.o.order = PLA_ORDER_CYCLIC;
    e.o.max_updates = 1;
    cr_assert_eq(train_stream(&e, &model, &error), PLA_ERROR_DATA);
    cr_assert_str_eq(error.message, "row 8001, feature 2 is NaN");
    free_example(&e);
}

Test(mix, any_threads_give_the_oracles_model)
{
    for (uint64_t seed = 0; seed < cases(); seed++) {
        example e = draw_example(seed);
        const pla_mixing mixing = {sizeof mixing, .classes = e.p.classes};
        pla_model *model;
        cut_shards(&e, 1 + seed % MOST_SHARDS);
        cr_assert_eq(pla_train_mixed(e.shards, e.p.shards, &mixing, &e.o, &model, NULL, NULL),
                     PLA_OK);
        expect_the_oracles(&e, model, seed);
        free_example(&e);
    }
}

/* Threads stand for processes. Each reads sums from one pipe, and broadcasts from another. */
enum { PROCESSES = 3 };

typedef struct process {
    const example *example;
    size_t rank;
    int (*pipes)[2][2];
    pla_model *model;
} process;

static pla_status read_numbers(int from, double *numbers, size_t count)
{
    for (size_t done = 0; done < count * sizeof *numbers;) {
        const ssize_t got = read(from, (char *)numbers + done, count * sizeof *numbers - done);
        if (got <= 0)
            return PLA_ERROR_IO;
        done += (size_t)got;
    }
    return PLA_OK;
}

static pla_status write_numbers(int to, const double *numbers, size_t count)
{
    return write(to, numbers, count * sizeof *numbers) < 0 ? PLA_ERROR_IO : PLA_OK;
}

static pla_status receive(void *context, double *numbers, size_t count, pla_error *error)
{
    const process *p = context;
    (void)error;
    return read_numbers(p->pipes[p->rank][0][0], numbers, count);
}

static pla_status send_on(void *context, double *numbers, size_t count, pla_error *error)
{
    const process *p = context;
    (void)error;
    return write_numbers(p->pipes[p->rank + 1][0][1], numbers, count);
}

static pla_status broadcast(void *context, double *numbers, size_t count, pla_error *error)
{
    const process *p = context;
    pla_status status = PLA_OK;
    (void)error;
    for (size_t rank = 0; !status && p->rank == PROCESSES - 1 && rank < p->rank; rank++)
        status = write_numbers(p->pipes[rank][1][1], numbers, count);
    return p->rank == PROCESSES - 1 ? status
                                    : read_numbers(p->pipes[p->rank][1][0], numbers, count);
}

static void *run_process(void *context)
{
    process *p = context;
    const example *e = p->example;
    const size_t first = p->rank * e->p.shards / PROCESSES;
    const size_t end = (p->rank + 1) * e->p.shards / PROCESSES;
    const pla_mixing mixing = {sizeof mixing, e->p.classes, first,     e->p.shards,
                               receive,       send_on,      broadcast, .context = p};
    (void)pla_train_mixed(e->shards + first, end - first, &mixing, &e->o, &p->model, NULL, NULL);
    return NULL;
}

Test(mix, processes_that_share_the_shards_each_get_the_same_model)
{
    int pipes[PROCESSES][2][2];
    for (size_t rank = 0; rank < PROCESSES; rank++)
        cr_assert(!pipe(pipes[rank][0]) && !pipe(pipes[rank][1]));
    for (uint64_t seed = 0; seed < 40; seed++) {
        example e = draw_example(seed);
        process all[PROCESSES];
        pthread_t threads[PROCESSES];
        cut_shards(&e, PROCESSES + seed % 4);
        for (size_t rank = 0; rank < PROCESSES; rank++) {
            all[rank] = (process){&e, rank, pipes, NULL};
            cr_assert(!pthread_create(&threads[rank], NULL, run_process, &all[rank]));
        }
        for (size_t rank = 0; rank < PROCESSES; rank++) {
            pthread_join(threads[rank], NULL);
            cr_assert_not_null(all[rank].model);
            expect_the_oracles(&e, all[rank].model, seed);
        }
        free_example(&e);
    }
}

/* Keeps the state, and then fails as a killed job would. */
static pla_status save_and_fail(void *context, double *numbers, size_t count, pla_error *error)
{
    pla_mixing *mixing = context;
    (void)error;
    free((void *)mixing->resume);
    mixing->resume = memcpy(zeros(count, sizeof *numbers), numbers, count * sizeof *numbers);
    mixing->resume_count = count;
    return PLA_ERROR_IO;
}

Test(mix, a_run_that_is_stopped_after_every_epoch_resumes_to_the_same_bits)
{
    for (uint64_t seed = 0; seed < 40; seed++) {
        example e = draw_example(seed);
        pla_mixing mixing = {sizeof mixing, e.p.classes, .checkpoint = save_and_fail,
                             .context = &mixing};
        pla_model *model;
        size_t stops = 0;
        cut_shards(&e, 3);
        while (pla_train_mixed(e.shards, 3, &mixing, &e.o, &model, NULL, NULL) == PLA_ERROR_IO)
            stops++;
        cr_assert_eq(stops, pla_model_total(model).epochs);
        expect_the_oracles(&e, model, seed);

        e.o.margin++;
        cr_assert_eq(pla_train_mixed(e.shards, 3, &mixing, &e.o, &model, NULL, NULL),
                     PLA_ERROR_DATA);
        e.o.margin--;
        e.p.labels[5] = !e.p.labels[5];
        cr_assert_eq(pla_train_mixed(e.shards, 3, &mixing, &e.o, &model, NULL, NULL),
                     PLA_ERROR_DATA);
        free((void *)mixing.resume);
        free_example(&e);
    }
}
