/* Which training jobs are measured, and their targets. */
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
    double target; /* 0 means the group's floor */
} workload;

/* The last two are generated in the shapes of the sonar and a9a sets. */
static const workload main_workloads[] = {
    {{GAUSSIAN, PLA_F32, 200000, 8, .gap = 0.001}, 1707, 30},
    {{GAUSSIAN, PLA_F32, 100000, 128, .gap = 0.01}, 1000, 6},
    {{GAUSSIAN, PLA_F32, 20000, 1024, .gap = 0.05}, 300, 2},
    {{GAUSSIAN, PLA_F32, 1000000, 16, .flip = 0.1}, 10, 2},
    {{GAUSSIAN, PLA_F32, 200000, 256, .flip = 0.1}, 10, 1},
    {FASHION_RECIPE(PLA_F32), 10, 3},
    {{GAUSSIAN, PLA_F64, 208, 60, .flip = 0.1, .offset = 3}, 50000, 3},
    {{ONE_HOT, PLA_F64, 32561, 123, .flip = 0.1}, 100, 1.5},
};

enum { SHIRTS = 1 << 6, FOOTWEAR = 1 << 5 | 1 << 7 | 1 << 9 };

/* A stand-in has the shape of the set that it is named for, and a signal that gives it about as
 * many updates a row. */
static const workload real[] = {
    {{FASHION_SCALED, PLA_F32, FASHION_ROWS, FASHION_PIXELS, 10, .name = "fashion-scaled"},
     10,
     3.5},
    {{FASHION_STANDARDIZED, PLA_F64, FASHION_ROWS, FASHION_PIXELS, 10,
      .name = "fashion-standardized"},
     10,
     3},
    {{FASHION_EMBEDDED, PLA_F32, FASHION_ROWS, 512, 10, .name = "fashion-embedded"}, 10, 3.5},
    {{FASHION_SCALED, PLA_F32, FASHION_ROWS, FASHION_PIXELS, .name = "shirts-scaled",
      .positive = SHIRTS},
     10,
     1.7},
    {{FASHION_EMBEDDED, PLA_F32, FASHION_ROWS, 384, .name = "footwear-embedded",
      .positive = FOOTWEAR},
     10,
     2.5},
    {{CLUSTERS, PLA_F64, 20000, 16, 26, .name = "standin-letter", .signal = 0.69}, 10, 6},
    {{CLUSTERS, PLA_F64, 58000, 9, 7, .name = "standin-shuttle", .signal = 0.84, .majority = 0.75},
     10,
     3.5},
    {{CLUSTERS, PLA_F64, 6435, 36, 6, .name = "standin-satellite", .signal = 0.41}, 10, 3},
    {{CLUSTERS, PLA_F64, 4601, 57, .name = "standin-spambase", .signal = 0.22, .majority = 0.2},
     10,
     2},
    {{TF_IDF, PLA_F64, 14397, 30997, 40, .name = "standin-tfidf40", .signal = 0.12}, 10, 8},
    {{HASHED, PLA_F64, 14397, 1 << 18, 40, .name = "standin-hashed40", .signal = 0.02}, 10, 4},
    {{TF_IDF, PLA_F64, 14397, 30997, .name = "standin-tfidf2", .signal = 0.06}, 10, 1.2},
};

static const workload pixels[] = {{FASHION_RECIPE(PLA_U8), 10, 3}};

/* Small enough for an emulator, so that any two machines have checksums to compare. */
static const workload small[] = {
    {{GAUSSIAN, PLA_F32, 2000, 8, .gap = 0.01}, 100, 0},
    {{GAUSSIAN, PLA_F64, 1000, 33, .flip = 0.1}, 10, 0},
    {{GAUSSIAN, PLA_U8, 500, 100, .classes = 4}, 10, 0},
};

static const workload sweep[] = {
    /* Widths, on separable and on noisy rows */
    {{GAUSSIAN, PLA_F32, 100000, 2, .gap = 0.0001}, 200, 0},
    {{GAUSSIAN, PLA_F32, 100000, 3, .gap = 0.001}, 200, 0},
    {{GAUSSIAN, PLA_F32, 50000, 7, .gap = 0.001}, 200, 0},
    {{GAUSSIAN, PLA_F32, 50000, 17, .gap = 0.001}, 100, 0},
    {{GAUSSIAN, PLA_F32, 20000, 33, .gap = 0.001}, 200, 0},
    {{GAUSSIAN, PLA_F32, 20000, 100, .gap = 0.001}, 100, 0},
    {{GAUSSIAN, PLA_F32, 10000, 257, .gap = 0.001}, 50, 0},
    {{GAUSSIAN, PLA_F32, 5000, 1000, .gap = 0.001}, 30, 0},
    {{GAUSSIAN, PLA_F32, 2000, 4096, .gap = 0.001}, 20, 0},
    {{GAUSSIAN, PLA_F32, 200000, 2, .flip = 0.1}, 20, 0},
    {{GAUSSIAN, PLA_F32, 200000, 5, .flip = 0.1}, 20, 0},
    {{GAUSSIAN, PLA_F32, 100000, 13, .flip = 0.1}, 20, 0},
    {{GAUSSIAN, PLA_F32, 100000, 32, .flip = 0.1}, 10, 0},
    {{GAUSSIAN, PLA_F32, 50000, 65, .flip = 0.1}, 10, 0},
    {{GAUSSIAN, PLA_F32, 20000, 200, .flip = 0.1}, 10, 0},
    {{GAUSSIAN, PLA_F32, 10000, 777, .flip = 0.1}, 10, 0},
    {{GAUSSIAN, PLA_F32, 3000, 4095, .flip = 0.1}, 5, 0},
    /* Rows */
    {{GAUSSIAN, PLA_F32, 100, 2, .gap = 0.01}, 1000, 0},
    {{GAUSSIAN, PLA_F32, 100, 20, .flip = 0.1}, 1, 0},
    {{GAUSSIAN, PLA_F32, 100, 20, .flip = 0.3}, 5000, 0},
    {{GAUSSIAN, PLA_F32, 100, 4096, .flip = 0.1}, 100, 0},
    {{GAUSSIAN, PLA_F32, 1000, 20, .flip = 0.1}, 1000, 0},
    {{GAUSSIAN, PLA_F32, 1000000, 20, .gap = 0.001}, 10, 0},
    {{GAUSSIAN, PLA_F32, 10000000, 2, .gap = 0.001}, 3, 0},
    {{GAUSSIAN, PLA_F32, 10000000, 4, .flip = 0.1}, 1, 0},
    /* Epochs */
    {{GAUSSIAN, PLA_F32, 100000, 50, .gap = 0.0001}, 1, 0},
    {{GAUSSIAN, PLA_F32, 100000, 50, .gap = 0.0001}, 2, 0},
    {{GAUSSIAN, PLA_F32, 100000, 50, .gap = 0.0001}, 5, 0},
    {{GAUSSIAN, PLA_F32, 100000, 50, .gap = 0.0001}, 20, 0},
    {{GAUSSIAN, PLA_F32, 2000, 50, .gap = 0.0001}, 3000, 0},
    {{GAUSSIAN, PLA_F32, 20000, 1024, .flip = 0.1}, 1, 0},
    /* Mistake rates */
    {{GAUSSIAN, PLA_F32, 20000, 24, .flip = 0.01}, 50, 0},
    {{GAUSSIAN, PLA_F32, 20000, 24, .flip = 0.05}, 50, 0},
    {{GAUSSIAN, PLA_F32, 20000, 24, .flip = 0.25}, 50, 0},
    {{GAUSSIAN, PLA_F32, 20000, 24, .flip = 0.5}, 50, 0},
    {{GAUSSIAN, PLA_F32, 10000, 300, .flip = 0.01}, 20, 0},
    {{GAUSSIAN, PLA_F32, 10000, 300, .flip = 0.5}, 20, 0},
    /* Other types */
    {{GAUSSIAN, PLA_F64, 100000, 3, .gap = 0.001}, 200, 0},
    {{GAUSSIAN, PLA_F64, 20000, 63, .gap = 0.001}, 100, 0},
    {{GAUSSIAN, PLA_F64, 100000, 10, .flip = 0.1}, 20, 0},
    {{GAUSSIAN, PLA_F64, 100000, 40, .flip = 0.1}, 1, 0},
    {{GAUSSIAN, PLA_F64, 10000, 500, .flip = 0.1}, 10, 0},
    {{GAUSSIAN, PLA_U8, 100000, 4, .gap = 0.05}, 100, 0},
    {{GAUSSIAN, PLA_U8, 20000, 64, .gap = 0.05}, 100, 0},
    {{GAUSSIAN, PLA_U8, 100000, 19, .flip = 0.1}, 10, 0},
    {{GAUSSIAN, PLA_U8, 10000, 1025, .flip = 0.1}, 10, 0},
    /* Not centred */
    {{GAUSSIAN, PLA_F32, 50000, 8, .gap = 0.01, .offset = 5}, 200, 0},
    {{GAUSSIAN, PLA_F32, 20000, 128, .gap = 0.01, .offset = 1}, 50, 0},
    {{GAUSSIAN, PLA_F32, 50000, 30, .flip = 0.1, .offset = 100}, 20, 0},
    {{GAUSSIAN, PLA_F64, 1000, 60, .gap = 0.01, .offset = 3}, 2000, 0},
    /* Several classes */
    {{GAUSSIAN, PLA_F32, 50000, 4, .classes = 3}, 20, 0},
    {{GAUSSIAN, PLA_F32, 20000, 16, .classes = 10}, 10, 0},
    {{GAUSSIAN, PLA_F64, 10000, 101, .classes = 5}, 10, 0},
    {{GAUSSIAN, PLA_F32, 5000, 64, .classes = 26}, 10, 0},
    {{GAUSSIAN, PLA_F32, 2000, 512, .classes = 100}, 2, 0},
    {{GAUSSIAN, PLA_U8, 10000, 256, .classes = 10}, 5, 0},
    /* Sparse */
    {{ONE_HOT, PLA_F32, 100000, 1000, .flip = 0.01}, 20, 0},
    {{ONE_HOT, PLA_F64, 100000, 1000000, .flip = 0.1}, 10, 0},
};

/* None of these separates, so that both orders run for all their epochs. */
static const workload with_defaults[] = {
    {{GAUSSIAN, PLA_F32, 200000, 8, .gap = 0.0001}, 200, 0},
    {{GAUSSIAN, PLA_F32, 100000, 128, .gap = 0.001}, 50, 0},
    {{GAUSSIAN, PLA_F32, 1000000, 16, .flip = 0.1}, 10, 0},
    {{GAUSSIAN, PLA_F32, 50000, 256, .flip = 0.1}, 10, 0},
    {{GAUSSIAN, PLA_F64, 1000, 20, .flip = 0.1}, 1000, 0},
    {FASHION_RECIPE(PLA_U8), 10, 0},
};

static const workload with_threads[] = {
    {FASHION_RECIPE(PLA_F32), 10, 1.7},
    {FASHION_RECIPE(PLA_U8), 10, 1.7},
    {{GAUSSIAN, PLA_F32, 100000, 128, .gap = 0.01}, 50, 0},
    {{GAUSSIAN, PLA_F32, 150, 4, .classes = 3}, 10, 0},
    {{GAUSSIAN, PLA_F64, 1000, 20, .flip = 0.1}, 10, 0},
};

static const workload with_pocket[] = {
    {{GAUSSIAN, PLA_F64, 500, 4, .flip = 0.1}, 100, 0},
    {{GAUSSIAN, PLA_F32, 10000, 16, .flip = 0.1}, 1, 0},
    {{GAUSSIAN, PLA_F32, 3000, 256, .flip = 0.1}, 1, 0},
    {{GAUSSIAN, PLA_F32, 20000, 32, .gap = 0.01}, 1, 0},
};

enum { IN_QUICK = 1 << SUITE_QUICK, IN_DEFAULT = 1 << SUITE_DEFAULT, IN_FULL = 1 << SUITE_FULL };

#define LIST(array) array, COUNT(array)

static const struct group {
    const char *name;
    const workload *workloads;
    size_t count;
    contest kind;
    unsigned suites, on_every_backend; /* a bit for each suite */
    double floor, mean_target;
} groups[] = {
    {"train/real", LIST(real), AGAINST_LOOPS, IN_DEFAULT | IN_FULL, 0, 1, 3},
    {"train/main", LIST(main_workloads), AGAINST_LOOPS, IN_DEFAULT | IN_FULL, IN_FULL, 0.95, 4},
    {"train/pixels", LIST(pixels), AGAINST_LOOPS, IN_QUICK | IN_FULL, IN_QUICK | IN_FULL, 0.95, 0},
    {"train/small", LIST(small), AGAINST_LOOPS, IN_DEFAULT | IN_FULL, IN_DEFAULT | IN_FULL, 0.95,
     0},
    {"train/sweep", LIST(sweep), AGAINST_LOOPS, IN_FULL, 0, 0.95, 0},
    {"train/defaults", LIST(with_defaults), AGAINST_CYCLIC, IN_FULL, 0, 1 / 1.5, 0},
    {"train/threads", LIST(with_threads), AGAINST_ONE, IN_FULL, 0, 0.95, 0},
    {"train/pocket", LIST(with_pocket), AGAINST_GEMV, IN_FULL, 0, 5, 0},
};

static void measure_workload(session *s, const struct group *g, const workload *w)
{
    trial t = {.target = w->target > 0 ? w->target : g->floor, .group_target = g->mean_target};
    char *name = recipe_name(&w->data);
    snprintf(t.name, sizeof t.name, "%s/%s-e%" PRIu64, g->name, name, w->max_epochs);
    free(name);
    enter_trainers(s, &t, g->kind, is_sparse(&w->data), w->data.classes,
                   g->on_every_backend & 1U << s->suite);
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
        if (g->suites & 1U << s->suite)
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
