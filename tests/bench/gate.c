/* The gate, on seeded results that have the kinds of noise that real runs show. */
#include "results/gate.h"
#include "core/base/random.h"
#include "results/load.h"
#include "support.h"

#include <criterion/criterion.h>

#include <math.h>
#include <string.h>

enum { PAIRS = 40, POINTS = 3, REPETITIONS = 9 };

static const struct {
    const char *name;
    double nanoseconds; /* on the widest backend */
} groups[] = {{"dot-f32/short", 4},
              {"dot-f32/cache", 90},
              {"rows-f32/wide", 1400},
              {"train/small", 2e5},
              {"train/real", 2e7}};

static const struct {
    const char *name;
    bool peer;
    double factor;
} contenders[] = {{"scalar", false, 3},
                  {"sse2", false, 1.5},
                  {"avx2", false, 1},
                  {"openblas", true, 4},
                  {"blis", true, 6}};

typedef struct conditions {
    double drift;       /* every row is this share slower, the peers' too */
    double trial_drift; /* each trial is up to this share slower, for all its contenders */
    double crowded; /* the cache is, so the fast contenders of one group are this share slower */
    double interrupted; /* the chance that a run loses its CPU for a while */
    const char *slowed; /* pla's rows that hold this text are slower by `by` */
    double by;
    const char *dropped;
} conditions;

static double uniform(generator *g)
{
    return (double)(random_bits(g) >> 11) * 0x1p-53;
}

static double normal(generator *g)
{
    return sqrt(-2 * log(1 - uniform(g))) * cos(2 * M_PI * uniform(g));
}

static void add_row(json_t *rows, json_t *entries, const char *name, size_t who, double time,
                    conditions c, generator *g)
{
    const bool peer = contenders[who].peer;
    double least_lost = INFINITY;
    /* A process keeps its layout, and the mood of its branch predictor. */
    time = time * contenders[who].factor * exp(0.015 * normal(g)) + 1.2 * (uniform(g) < 0.5);
    if (strstr(name, "train/real") && (strstr(name, "avx2") || strstr(name, "openblas")))
        time *= 1 + c.crowded;
    if (!peer && c.slowed && strstr(name, c.slowed))
        time *= 1 + c.by;
    for (int i = 0; i < REPETITIONS; i++) {
        const double lost = uniform(g) < c.interrupted ? 3 * uniform(g) : 0;
        json_array_append_new(entries,
                              json_pack("{ss ss sf}", "run_name", name, "time_unit", "ns",
                                        "real_time", time * (1 + 0.01 * fabs(normal(g)) + lost)));
        least_lost = fmin(least_lost, lost);
    }
    json_array_append_new(rows, json_pack("{ss sb ss* sf sf}", "name", name, "peer", peer,
                                          "backend", peer ? NULL : contenders[who].name, "items",
                                          1.0, "waited", log1p(least_lost)));
}

static results synthetic(conditions c, generator *g)
{
    json_t *rows = json_array();
    json_t *entries = json_array();
    for (size_t i = 0; i < COUNT(groups) * POINTS; i++) {
        const double time =
            groups[i / POINTS].nanoseconds * (1 + c.drift) * (1 + c.trial_drift * uniform(g));
        for (size_t who = 0; who < COUNT(contenders); who++) {
            char *name =
                printed("%s/%zu/%s", groups[i / POINTS].name, i % POINTS, contenders[who].name);
            if (!c.dropped || !strstr(name, c.dropped))
                add_row(rows, entries, name, who, time, c, g);
        }
    }
    return load_document(json_pack("{s{si ss sb s[iii] s{ss ss} so} so}", "pla", "format", 1,
                                   "backend", "avx2", "emulated", false, "caches", 1, 2, 3, "facts",
                                   "CPU", "none", "Backends", "scalar, sse2, avx2", "rows", rows,
                                   "benchmarks", entries),
                         "a synthetic result");
}

/* How many of the pairs get that status at 10%. */
static int count(gate_status status, conditions in_a, conditions in_b)
{
    generator g = {17};
    int found = 0;
    for (int i = 0; i < PAIRS; i++) {
        results a = synthetic(in_a, &g);
        results b = synthetic(in_b, &g);
        pairing p = pairing_of(&a, &b);
        found += gate_judge(&p, 10).status == status;
        release_kept();
    }
    return found;
}

static const conditions idle = {0};
static const conditions busy = {.trial_drift = 0.05, .interrupted = 0.5};

Test(gate, variation_between_processes_raises_no_alarm)
{
    cr_expect_eq(count(GATE_FAILED, idle, idle), 0);
    cr_expect_geq(count(GATE_PASSED, idle, idle), PAIRS * 9 / 10);
}

Test(gate, a_busy_machine_is_inconclusive)
{
    cr_expect_eq(count(GATE_INCONCLUSIVE, idle, busy), PAIRS);
    cr_expect_eq(count(GATE_INCONCLUSIVE, busy, idle), PAIRS);
    cr_expect_eq(count(GATE_INCONCLUSIVE, busy, busy), PAIRS);
}

Test(gate, drift_that_the_peers_share_neither_fails_nor_passes)
{
    cr_expect_eq(count(GATE_INCONCLUSIVE, idle, (conditions){.drift = 0.4}), PAIRS);
    cr_expect_eq(count(GATE_INCONCLUSIVE, idle, (conditions){.trial_drift = 0.8}), PAIRS);
    cr_expect_eq(count(GATE_FAILED, idle, (conditions){.crowded = 0.5}), 0);
}

Test(gate, any_one_group_that_is_a_quarter_slower_fails)
{
    for (size_t i = 0; i < COUNT(groups); i++) {
        conditions slow = {.slowed = groups[i].name, .by = 0.25};
        cr_expect_eq(count(GATE_FAILED, idle, slow), PAIRS, "%s", slow.slowed);
        slow.drift = 0.4;
        cr_expect_eq(count(GATE_FAILED, idle, slow), PAIRS, "%s, with drift", slow.slowed);
        slow = busy;
        slow.slowed = groups[i].name;
        slow.by = 0.25;
        cr_expect_eq(count(GATE_FAILED, busy, slow), PAIRS, "%s, busy", slow.slowed);
    }
}

Test(gate, one_backend_or_one_row_can_fail_it)
{
    cr_expect_eq(count(GATE_FAILED, idle, (conditions){.slowed = "sse2", .by = 0.25}), PAIRS);
    cr_expect_eq(count(GATE_FAILED, idle, (conditions){.slowed = "wide/1/avx2", .by = 0.45}),
                 PAIRS);
}

Test(gate, a_slowdown_under_the_threshold_does_not_fail)
{
    cr_expect_eq(count(GATE_FAILED, idle, (conditions){.slowed = "train", .by = 0.03}), 0);
}

Test(gate, missing_rows_fail_and_a_few_new_ones_do_not)
{
    cr_expect_eq(count(GATE_FAILED, idle, (conditions){.dropped = "real/2/avx2"}), PAIRS);
    cr_expect_eq(count(GATE_FAILED, busy, (conditions){.dropped = "scalar"}), PAIRS);
    cr_expect_eq(count(GATE_FAILED, (conditions){.dropped = "-f32"}, idle), PAIRS);
    cr_expect_eq(count(GATE_FAILED, (conditions){.dropped = "real/"}, idle), 0);
    cr_expect_eq(count(GATE_FAILED, idle, (conditions){.dropped = "blis"}), 0);
}
