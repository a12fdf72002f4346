/* Which training jobs are measured. */
#include "results/scores.h"
#include "workloads/elements.h"
#include "workloads/training_run.h"
#include "workloads/workloads.h"

#include <inttypes.h>
#include <string.h>

typedef struct workload {
    recipe data;
    uint64_t max_epochs;
} workload;

// clang-format off
/* Gaussian rows, by their type, shape, gap or share of flipped labels or classes, and epochs. */
#define SEPARABLE(type, n, d, x, epochs) {{GAUSSIAN, PLA_##type, n, d, .gap = (x)}, epochs}
#define NOISY(type, n, d, x, epochs) {{GAUSSIAN, PLA_##type, n, d, .flip = (x)}, epochs}
#define CLASSES(type, n, d, x, epochs) {{GAUSSIAN, PLA_##type, n, d, .classes = (x)}, epochs}

/* The last two are generated in the shapes of the sonar and a9a sets. */
static const workload main_workloads[] = {
    SEPARABLE(F32, 200000, 8, 0.001, 1707),     SEPARABLE(F32, 100000, 128, 0.01, 1000),
    SEPARABLE(F32, 20000, 1024, 0.05, 300),     NOISY(F32, 1000000, 16, 0.1, 10),
    NOISY(F32, 200000, 256, 0.1, 10),
    {FASHION_RECIPE(PLA_F32), 10},
    {{GAUSSIAN, PLA_F64, 208, 60, .flip = 0.1, .offset = 3}, 50000},
    {{ONE_HOT, PLA_F64, 32561, 123, .flip = 0.1}, 100},
};

enum { SHIRTS = 1 << 6, FOOTWEAR = 1 << 5 | 1 << 7 | 1 << 9 };

/* A stand-in has the shape of the set that it is named for, and a signal that gives it about as
 * many updates a row. */
#define IMAGES(origin, type, d, ...) {{origin, PLA_##type, FASHION_ROWS, d, __VA_ARGS__}, 10}
static const workload real[] = {
    IMAGES(FASHION_SCALED, F32, FASHION_PIXELS, 10, .name = "fashion-scaled"),
    IMAGES(FASHION_STANDARDIZED, F64, FASHION_PIXELS, 10, .name = "fashion-standardized"),
    IMAGES(FASHION_EMBEDDED, F32, 512, 10, .name = "fashion-embedded"),
    IMAGES(FASHION_SCALED, F32, FASHION_PIXELS, .name = "shirts-scaled", .positive = SHIRTS),
    IMAGES(FASHION_EMBEDDED, F32, 384, .name = "footwear-embedded", .positive = FOOTWEAR),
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
    SEPARABLE(F32, 2000, 8, 0.01, 100),         NOISY(F64, 1000, 33, 0.1, 10),
    CLASSES(U8, 500, 100, 4, 10),
};

static const workload sweep[] = {
    /* Widths, on separable and on noisy rows */
    SEPARABLE(F32, 100000, 2, 0.0001, 200),     SEPARABLE(F32, 100000, 3, 0.001, 200),
    SEPARABLE(F32, 50000, 7, 0.001, 200),       SEPARABLE(F32, 50000, 17, 0.001, 100),
    SEPARABLE(F32, 20000, 33, 0.001, 200),      SEPARABLE(F32, 20000, 100, 0.001, 100),
    SEPARABLE(F32, 10000, 257, 0.001, 50),      SEPARABLE(F32, 5000, 1000, 0.001, 30),
    SEPARABLE(F32, 2000, 4096, 0.001, 20),      NOISY(F32, 200000, 2, 0.1, 20),
    NOISY(F32, 200000, 5, 0.1, 20),             NOISY(F32, 100000, 13, 0.1, 20),
    NOISY(F32, 100000, 32, 0.1, 10),            NOISY(F32, 50000, 65, 0.1, 10),
    NOISY(F32, 20000, 200, 0.1, 10),            NOISY(F32, 10000, 777, 0.1, 10),
    NOISY(F32, 3000, 4095, 0.1, 5),
    NOISY(F32, 2000, 256, 0.1, 20),
    /* Rows */
    SEPARABLE(F32, 100, 2, 0.01, 1000),         NOISY(F32, 100, 20, 0.1, 1),
    NOISY(F32, 100, 20, 0.3, 5000),             NOISY(F32, 100, 4096, 0.1, 100),
    NOISY(F32, 1000, 20, 0.1, 1000),            SEPARABLE(F32, 1000000, 20, 0.001, 10),
    SEPARABLE(F32, 10000000, 2, 0.001, 3),      NOISY(F32, 10000000, 4, 0.1, 1),
    /* Epochs */
    SEPARABLE(F32, 100000, 50, 0.0001, 1),      SEPARABLE(F32, 100000, 50, 0.0001, 2),
    SEPARABLE(F32, 100000, 50, 0.0001, 5),      SEPARABLE(F32, 100000, 50, 0.0001, 20),
    SEPARABLE(F32, 2000, 50, 0.0001, 3000),     NOISY(F32, 20000, 1024, 0.1, 1),
    /* Mistake rates */
    NOISY(F32, 20000, 24, 0.01, 50),            NOISY(F32, 20000, 24, 0.05, 50),
    NOISY(F32, 20000, 24, 0.25, 50),            NOISY(F32, 20000, 24, 0.5, 50),
    NOISY(F32, 10000, 300, 0.01, 20),           NOISY(F32, 10000, 300, 0.5, 20),
    /* Other types */
    SEPARABLE(F64, 100000, 3, 0.001, 200),      SEPARABLE(F64, 20000, 63, 0.001, 100),
    NOISY(F64, 100000, 10, 0.1, 20),            NOISY(F64, 100000, 40, 0.1, 1),
    NOISY(F64, 10000, 500, 0.1, 10),            SEPARABLE(U8, 100000, 4, 0.05, 100),
    SEPARABLE(U8, 20000, 64, 0.05, 100),        NOISY(U8, 100000, 19, 0.1, 10),
    NOISY(U8, 10000, 1025, 0.1, 10),
    /* Not centred */
    {{GAUSSIAN, PLA_F32, 50000, 8, .gap = 0.01, .offset = 5}, 200},
    {{GAUSSIAN, PLA_F32, 20000, 128, .gap = 0.01, .offset = 1}, 50},
    {{GAUSSIAN, PLA_F32, 50000, 30, .flip = 0.1, .offset = 100}, 20},
    {{GAUSSIAN, PLA_F64, 1000, 60, .gap = 0.01, .offset = 3}, 2000},
    /* Several classes */
    CLASSES(F32, 50000, 4, 3, 20),              CLASSES(F32, 20000, 16, 10, 10),
    CLASSES(F64, 10000, 101, 5, 10),            CLASSES(F32, 5000, 64, 26, 10),
    CLASSES(F32, 2000, 512, 100, 2),            CLASSES(U8, 10000, 256, 10, 5),
    /* Sparse */
    {{ONE_HOT, PLA_F32, 100000, 1000, .flip = 0.01}, 20},
    {{ONE_HOT, PLA_F64, 100000, 1000000, .flip = 0.1}, 10},
};

/* None of these separates, so that both orders run for all their epochs. */
static const workload with_defaults[] = {
    SEPARABLE(F32, 200000, 8, 0.0001, 200),     SEPARABLE(F32, 100000, 128, 0.001, 50),
    NOISY(F32, 1000000, 16, 0.1, 10),           NOISY(F32, 50000, 256, 0.1, 10),
    NOISY(F64, 1000, 20, 0.1, 1000),
    {FASHION_RECIPE(PLA_U8), 10},
};

static const workload with_threads[] = {
    {FASHION_RECIPE(PLA_F32), 10},
    {FASHION_RECIPE(PLA_U8), 10},
    SEPARABLE(F32, 100000, 128, 0.01, 50),      CLASSES(F32, 150, 4, 3, 10),
    NOISY(F64, 1000, 20, 0.1, 10),
};

static const workload with_pocket[] = {
    NOISY(F64, 500, 4, 0.1, 100),               NOISY(F32, 10000, 16, 0.1, 1),
    NOISY(F32, 3000, 256, 0.1, 1),              SEPARABLE(F32, 20000, 32, 0.01, 1),
};
// clang-format on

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
    trial t = {printed("%s/%s-e%" PRIu64, g->name, recipe_name(&w->data), w->max_epochs),
               .from = g->from};
    enter_trainers(s, &t, g->kind, is_sparse(&w->data), w->data.classes,
                   s->suite >= g->on_every_backend_from || is_scored(t.name));
    dataset d;
    if (g->kind == AGAINST_ONE && CPU_COUNT(&s->machine.allowed) < 2) {
        if (session_select(s, &t))
            session_skip(s, &t, "only one CPU is available");
    } else if (dataset_for(s, &t, &w->data, &d)) {
        measure_trainers(s, &t, g->kind, &d, w->max_epochs);
    }
}

void measure_training(session *s)
{
    for (const struct group *g = groups; g != groups + COUNT(groups); g++)
        for (size_t i = 0; i < g->count; i++)
            measure_workload(s, g, &g->workloads[i]);
}

void measure_file(session *s, const data_file *file, uint64_t epochs)
{
    const dataset d = dataset_read(file);
    const pla_matrix *x = &d.data.x;
    trial t = {.name = printed("train/file/%.100s-%zux%zu-%s-e%" PRIu64, basename(file->path),
                               x->rows, x->features, type_name(x->type), epochs)};
    enter_trainers(s, &t, AGAINST_LOOPS, x->starts != NULL, d.classes, s->suite != SUITE_QUICK);
    if (session_select(s, &t))
        measure_trainers(s, &t, AGAINST_LOOPS, &d, epochs);
}
