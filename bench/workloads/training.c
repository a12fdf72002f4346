/* Which training jobs are measured. */
#include "results/scores.h"
#include "support.h"
#include "workloads/elements.h"
#include "workloads/training_run.h"
#include "workloads/workloads.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct workload {
    recipe data;
    uint64_t max_epochs;
} workload;

/* The last two are generated in the shapes of the sonar and a9a sets. */
static const workload main_workloads[] = {
    {{GAUSSIAN, PLA_F32, 200000, 8, .gap = 0.001}, 1707},
    {{GAUSSIAN, PLA_F32, 100000, 128, .gap = 0.01}, 1000},
    {{GAUSSIAN, PLA_F32, 20000, 1024, .gap = 0.05}, 300},
    {{GAUSSIAN, PLA_F32, 1000000, 16, .flip = 0.1}, 10},
    {{GAUSSIAN, PLA_F32, 200000, 256, .flip = 0.1}, 10},
    {FASHION_RECIPE(PLA_F32), 10},
    {{GAUSSIAN, PLA_F64, 208, 60, .flip = 0.1, .offset = 3}, 50000},
    {{ONE_HOT, PLA_F64, 32561, 123, .flip = 0.1}, 100},
};

enum { SHIRTS = 1 << 6, FOOTWEAR = 1 << 5 | 1 << 7 | 1 << 9 };

/* A stand-in has the shape of the set that it is named for, and a signal that gives it about as
 * many updates a row. */
static const workload real[] = {
    {{FASHION_SCALED, PLA_F32, FASHION_ROWS, FASHION_PIXELS, 10, .name = "fashion-scaled"}, 10},
    {{FASHION_STANDARDIZED, PLA_F64, FASHION_ROWS, FASHION_PIXELS, 10,
      .name = "fashion-standardized"},
     10},
    {{FASHION_EMBEDDED, PLA_F32, FASHION_ROWS, 512, 10, .name = "fashion-embedded"}, 10},
    {{FASHION_SCALED, PLA_F32, FASHION_ROWS, FASHION_PIXELS, .name = "shirts-scaled",
      .positive = SHIRTS},
     10},
    {{FASHION_EMBEDDED, PLA_F32, FASHION_ROWS, 384, .name = "footwear-embedded",
      .positive = FOOTWEAR},
     10},
    {{CLUSTERS, PLA_F64, 20000, 16, 26, .name = "standin-letter", .signal = 0.69}, 10},
    {{CLUSTERS, PLA_F64, 58000, 9, 7, .name = "standin-shuttle", .signal = 0.84, .majority = 0.75},
     10},
    {{CLUSTERS, PLA_F64, 6435, 36, 6, .name = "standin-satellite", .signal = 0.41}, 10},
    {{CLUSTERS, PLA_F64, 4601, 57, .name = "standin-spambase", .signal = 0.22, .majority = 0.2},
     10},
    {{TF_IDF, PLA_F64, 14397, 30997, 40, .name = "standin-tfidf40", .signal = 0.12}, 10},
    {{HASHED, PLA_F64, 14397, 1 << 18, 40, .name = "standin-hashed40", .signal = 0.02}, 10},
    {{TF_IDF, PLA_F64, 14397, 30997, .name = "standin-tfidf2", .signal = 0.06}, 10},
};

static const workload pixels[] = {{FASHION_RECIPE(PLA_U8), 10}};

/* Small enough for an emulator, so that any two machines have checksums to compare. */
static const workload small[] = {
    {{GAUSSIAN, PLA_F32, 2000, 8, .gap = 0.01}, 100},
    {{GAUSSIAN, PLA_F64, 1000, 33, .flip = 0.1}, 10},
    {{GAUSSIAN, PLA_U8, 500, 100, .classes = 4}, 10},
};

static const workload sweep[] = {
    /* Widths, on separable and on noisy rows */
    {{GAUSSIAN, PLA_F32, 100000, 2, .gap = 0.0001}, 200},
    {{GAUSSIAN, PLA_F32, 100000, 3, .gap = 0.001}, 200},
    {{GAUSSIAN, PLA_F32, 50000, 7, .gap = 0.001}, 200},
    {{GAUSSIAN, PLA_F32, 50000, 17, .gap = 0.001}, 100},
    {{GAUSSIAN, PLA_F32, 20000, 33, .gap = 0.001}, 200},
    {{GAUSSIAN, PLA_F32, 20000, 100, .gap = 0.001}, 100},
    {{GAUSSIAN, PLA_F32, 10000, 257, .gap = 0.001}, 50},
    {{GAUSSIAN, PLA_F32, 5000, 1000, .gap = 0.001}, 30},
    {{GAUSSIAN, PLA_F32, 2000, 4096, .gap = 0.001}, 20},
    {{GAUSSIAN, PLA_F32, 200000, 2, .flip = 0.1}, 20},
    {{GAUSSIAN, PLA_F32, 200000, 5, .flip = 0.1}, 20},
    {{GAUSSIAN, PLA_F32, 100000, 13, .flip = 0.1}, 20},
    {{GAUSSIAN, PLA_F32, 100000, 32, .flip = 0.1}, 10},
    {{GAUSSIAN, PLA_F32, 50000, 65, .flip = 0.1}, 10},
    {{GAUSSIAN, PLA_F32, 20000, 200, .flip = 0.1}, 10},
    {{GAUSSIAN, PLA_F32, 10000, 777, .flip = 0.1}, 10},
    {{GAUSSIAN, PLA_F32, 3000, 4095, .flip = 0.1}, 5},
    /* Rows */
    {{GAUSSIAN, PLA_F32, 100, 2, .gap = 0.01}, 1000},
    {{GAUSSIAN, PLA_F32, 100, 20, .flip = 0.1}, 1},
    {{GAUSSIAN, PLA_F32, 100, 20, .flip = 0.3}, 5000},
    {{GAUSSIAN, PLA_F32, 100, 4096, .flip = 0.1}, 100},
    {{GAUSSIAN, PLA_F32, 1000, 20, .flip = 0.1}, 1000},
    {{GAUSSIAN, PLA_F32, 1000000, 20, .gap = 0.001}, 10},
    {{GAUSSIAN, PLA_F32, 10000000, 2, .gap = 0.001}, 3},
    {{GAUSSIAN, PLA_F32, 10000000, 4, .flip = 0.1}, 1},
    /* Epochs */
    {{GAUSSIAN, PLA_F32, 100000, 50, .gap = 0.0001}, 1},
    {{GAUSSIAN, PLA_F32, 100000, 50, .gap = 0.0001}, 2},
    {{GAUSSIAN, PLA_F32, 100000, 50, .gap = 0.0001}, 5},
    {{GAUSSIAN, PLA_F32, 100000, 50, .gap = 0.0001}, 20},
    {{GAUSSIAN, PLA_F32, 2000, 50, .gap = 0.0001}, 3000},
    {{GAUSSIAN, PLA_F32, 20000, 1024, .flip = 0.1}, 1},
    /* Mistake rates */
    {{GAUSSIAN, PLA_F32, 20000, 24, .flip = 0.01}, 50},
    {{GAUSSIAN, PLA_F32, 20000, 24, .flip = 0.05}, 50},
    {{GAUSSIAN, PLA_F32, 20000, 24, .flip = 0.25}, 50},
    {{GAUSSIAN, PLA_F32, 20000, 24, .flip = 0.5}, 50},
    {{GAUSSIAN, PLA_F32, 10000, 300, .flip = 0.01}, 20},
    {{GAUSSIAN, PLA_F32, 10000, 300, .flip = 0.5}, 20},
    /* Other types */
    {{GAUSSIAN, PLA_F64, 100000, 3, .gap = 0.001}, 200},
    {{GAUSSIAN, PLA_F64, 20000, 63, .gap = 0.001}, 100},
    {{GAUSSIAN, PLA_F64, 100000, 10, .flip = 0.1}, 20},
    {{GAUSSIAN, PLA_F64, 100000, 40, .flip = 0.1}, 1},
    {{GAUSSIAN, PLA_F64, 10000, 500, .flip = 0.1}, 10},
    {{GAUSSIAN, PLA_U8, 100000, 4, .gap = 0.05}, 100},
    {{GAUSSIAN, PLA_U8, 20000, 64, .gap = 0.05}, 100},
    {{GAUSSIAN, PLA_U8, 100000, 19, .flip = 0.1}, 10},
    {{GAUSSIAN, PLA_U8, 10000, 1025, .flip = 0.1}, 10},
    /* Not centred */
    {{GAUSSIAN, PLA_F32, 50000, 8, .gap = 0.01, .offset = 5}, 200},
    {{GAUSSIAN, PLA_F32, 20000, 128, .gap = 0.01, .offset = 1}, 50},
    {{GAUSSIAN, PLA_F32, 50000, 30, .flip = 0.1, .offset = 100}, 20},
    {{GAUSSIAN, PLA_F64, 1000, 60, .gap = 0.01, .offset = 3}, 2000},
    /* Several classes */
    {{GAUSSIAN, PLA_F32, 50000, 4, .classes = 3}, 20},
    {{GAUSSIAN, PLA_F32, 20000, 16, .classes = 10}, 10},
    {{GAUSSIAN, PLA_F64, 10000, 101, .classes = 5}, 10},
    {{GAUSSIAN, PLA_F32, 5000, 64, .classes = 26}, 10},
    {{GAUSSIAN, PLA_F32, 2000, 512, .classes = 100}, 2},
    {{GAUSSIAN, PLA_U8, 10000, 256, .classes = 10}, 5},
    /* Sparse */
    {{ONE_HOT, PLA_F32, 100000, 1000, .flip = 0.01}, 20},
    {{ONE_HOT, PLA_F64, 100000, 1000000, .flip = 0.1}, 10},
};

/* None of these separates, so that both orders run for all their epochs. */
static const workload with_defaults[] = {
    {{GAUSSIAN, PLA_F32, 200000, 8, .gap = 0.0001}, 200},
    {{GAUSSIAN, PLA_F32, 100000, 128, .gap = 0.001}, 50},
    {{GAUSSIAN, PLA_F32, 1000000, 16, .flip = 0.1}, 10},
    {{GAUSSIAN, PLA_F32, 50000, 256, .flip = 0.1}, 10},
    {{GAUSSIAN, PLA_F64, 1000, 20, .flip = 0.1}, 1000},
    {FASHION_RECIPE(PLA_U8), 10},
};

static const workload with_threads[] = {
    {FASHION_RECIPE(PLA_F32), 10},
    {FASHION_RECIPE(PLA_U8), 10},
    {{GAUSSIAN, PLA_F32, 100000, 128, .gap = 0.01}, 50},
    {{GAUSSIAN, PLA_F32, 150, 4, .classes = 3}, 10},
    {{GAUSSIAN, PLA_F64, 1000, 20, .flip = 0.1}, 10},
};

static const workload with_pocket[] = {
    {{GAUSSIAN, PLA_F64, 500, 4, .flip = 0.1}, 100},
    {{GAUSSIAN, PLA_F32, 10000, 16, .flip = 0.1}, 1},
    {{GAUSSIAN, PLA_F32, 3000, 256, .flip = 0.1}, 1},
    {{GAUSSIAN, PLA_F32, 20000, 32, .gap = 0.01}, 1},
};

#define LIST(array) array, COUNT(array)

/* The workloads of the scores are in every suite, and run on every backend. */
static const struct group {
    const char *name;
    const workload *workloads;
    size_t count;
    contest kind;
    suite from, on_every_backend_from;
} groups[] = {
    {"train/real", LIST(real), AGAINST_LOOPS, SUITE_DEFAULT, NO_SUITE},
    {"train/main", LIST(main_workloads), AGAINST_LOOPS, SUITE_DEFAULT, SUITE_FULL},
    {"train/pixels", LIST(pixels), AGAINST_LOOPS, SUITE_QUICK, SUITE_QUICK},
    {"train/small", LIST(small), AGAINST_LOOPS, SUITE_DEFAULT, SUITE_DEFAULT},
    {"train/sweep", LIST(sweep), AGAINST_LOOPS, SUITE_FULL, NO_SUITE},
    {"train/defaults", LIST(with_defaults), AGAINST_CYCLIC, SUITE_FULL, NO_SUITE},
    {"train/threads", LIST(with_threads), AGAINST_ONE, SUITE_FULL, NO_SUITE},
    {"train/pocket", LIST(with_pocket), AGAINST_GEMV, SUITE_FULL, NO_SUITE},
};

static void measure_workload(session *s, const struct group *g, const workload *w)
{
    trial t = {0};
    char *name = recipe_name(&w->data);
    snprintf(t.name, sizeof t.name, "%s/%s-e%" PRIu64, g->name, name, w->max_epochs);
    free(name);
    if (s->suite < g->from && !is_scored(t.name))
        return;
    enter_trainers(s, &t, g->kind, is_sparse(&w->data), w->data.classes,
                   s->suite >= g->on_every_backend_from || is_scored(t.name));
    if (!session_select(s, &t))
        return;
    if (g->kind == AGAINST_ONE && CPU_COUNT(&s->machine.allowed) < 2) {
        session_skip(s, &t, "only one CPU is available");
        return;
    }
    dataset d;
    const char *absent = dataset_make(&d, &w->data);
    if (absent)
        session_skip(s, &t, absent);
    else
        measure_trainers(s, &t, g->kind, &d, w->max_epochs);
    dataset_free(&d);
}

void measure_training(session *s)
{
    for (const struct group *g = groups; g != groups + COUNT(groups); g++)
        for (size_t i = 0; i < g->count; i++)
            measure_workload(s, g, &g->workloads[i]);
}

void measure_file(session *s, const data_file *file, uint64_t epochs)
{
    dataset d;
    dataset_read(&d, file);
    const pla_matrix *x = &d.data.x;
    trial t = {0};
    char *name = printed("%.100s", basename(file->path));
    snprintf(t.name, sizeof t.name, "train/file/%s-%zux%zu-%s-e%" PRIu64, name, x->rows,
             x->features, type_name(x->type), epochs);
    free(name);
    enter_trainers(s, &t, AGAINST_LOOPS, x->starts != NULL, d.classes, s->suite != SUITE_QUICK);
    if (session_select(s, &t))
        measure_trainers(s, &t, AGAINST_LOOPS, &d, epochs);
    dataset_free(&d);
}
