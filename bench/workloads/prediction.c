/* pla_predict, against ?gemv or ?gemm followed by a sign or the highest score. */
#include "workloads/blas_loop.h"
#include "workloads/workloads.h"

#include <stdlib.h>
#include <string.h>

static const recipe recipes[] = {
    {GAUSSIAN, PLA_F32, 1000, 20, .flip = 0.1},
    {GAUSSIAN, PLA_F32, 10000, 33, .flip = 0.1},
    {GAUSSIAN, PLA_F64, 1000, 256, .classes = 10},
    {GAUSSIAN, PLA_F32, 1000000, 4, .flip = 0.1},
    {GAUSSIAN, PLA_F32, 100000, 33, .flip = 0.1},
    {GAUSSIAN, PLA_F64, 100000, 33, .flip = 0.1},
    {GAUSSIAN, PLA_F32, 20000, 1024, .flip = 0.1},
    {GAUSSIAN, PLA_F32, 100000, 16, .classes = 10},
    {GAUSSIAN, PLA_F64, 10000, 256, .classes = 10},
    {GAUSSIAN, PLA_F32, 5000, 512, .classes = 100},
    FASHION_RECIPE(PLA_F32),
    FASHION_RECIPE(PLA_U8),
};

typedef struct job {
    dataset data;
    outcome weights;
    pla_model *model;
    int32_t *expected, *labels;
} job;

static void run(void *state, const contender *who, uint64_t iterations)
{
    const job *j = state;
    pla_error error;
    for (; iterations > 0; iterations--) {
        if (who->peer)
            blas_predict(who->method, &j->data.for_blas, &j->weights, j->labels);
        else if (pla_predict(j->model, &j->data.data.x, 1, j->labels, &error) != PLA_OK)
            die(EXIT_FAILURE, "%s", error.message);
    }
}

/* A peer's rounding may change the label of a row that lies on a boundary. */
static bool verify(void *state, const contender *who, uint64_t *checksum)
{
    const job *j = state;
    const size_t rows = j->data.data.x.rows;
    size_t differing = 0;
    for (size_t i = 0; i < rows; i++)
        differing += j->labels[i] != j->expected[i];
    if (!who->peer)
        checksum_add(checksum, j->labels, rows * sizeof *j->labels);
    memset(j->labels, 0xff, rows * sizeof *j->labels);
    return differing <= (who->peer ? rows / 1000 : 0);
}

static void measure_job(session *s, trial *t, job *j)
{
    const pla_matrix *x = &j->data.data.x;
    pla_error error;
    j->weights = textbook_train(&j->data, 1, NULL);
    if (pla_model_create(x->features, j->data.classes, NULL, j->weights.weights, j->weights.bias,
                         &j->model, &error) != PLA_OK)
        die(EXIT_FAILURE, "%s", error.message);
    j->labels = allocate(x->rows, sizeof *j->labels);
    j->expected = allocate(x->rows, sizeof *j->expected);
    for (size_t i = 0; i < x->rows; i++)
        j->expected[i] = textbook_predict(&j->weights, x, i);
    t->items = (double)x->rows;
    session_measure(s, t);
    pla_model_free(j->model);
    outcome_free(&j->weights);
}

void measure_prediction(session *s)
{
    for (size_t i = 0; i < COUNT(recipes); i++) {
        job j = {0};
        trial t = {printed("predict/batch/%s", recipe_name(&recipes[i])), SUITE_FULL, .state = &j,
                   .run = run, .verify = verify};
        blas_enter(&t, s->suite != SUITE_QUICK);
        trial_enter_pla(s, &t, false);
        if (dataset_for(s, &t, &recipes[i], &j.data))
            measure_job(s, &t, &j);
    }
}
