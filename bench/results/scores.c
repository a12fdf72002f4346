#include "results/scores.h"

#include "results/figures.h"

#include <math.h>
#include <string.h>

/* None has data of about the size of L3, whose speed would depend on who else uses that cache. */
const score scores[SCORES] = {
    {"kernels in cache",
     "GFLOP/s",
     gigaflops,
     {"dot-f32/cache/L1", "dot-f64/cache/L1", "axpy-f32/cache/L1", "axpy-f64/cache/L1",
      "rows-f32/wide/784", "rows-f64/wide/784"}},
    {"memory", "GB/s", gigabytes_per_second, {"dot-f32/cache/memory", "axpy-f32/cache/memory"}},
    {"dense training",
     "M rows/s",
     millions_per_second,
     {"train/real/standin-satellite-6435x36-f64-e10", "train/small/noisy10-1000x33-f64-e10",
      "train/sweep/noisy10-2000x256-f32-e20"}},
    {"sparse training",
     "M rows/s",
     millions_per_second,
     {"train/real/standin-tfidf2-14397x30997-f64-e10",
      "train/main/sparse-noisy10-32561x123-f64-e100"}},
    {"prediction",
     "M rows/s",
     millions_per_second,
     {"predict/batch/noisy10-10000x33-f32", "predict/batch/classes10-1000x256-f64"}},
    {"Fashion-MNIST", "M rows/s", millions_per_second, {"train/pixels/fashion-60000x784-u8-e10"}},
};

bool is_scored(const char *trial)
{
    for (const score *s = scores; s != scores + SCORES; s++)
        for (const char *const *name = s->trials; *name; name++)
            if (strcmp(*name, trial) == 0)
                return true;
    return false;
}

lineup timed_machines(const results *files, size_t count)
{
    results *timed = allocate(count, sizeof *timed);
    lineup l = {.files = timed};
    for (size_t i = 0; i < count; i++)
        if (!files[i].emulated)
            timed[l.count++] = files[i];
    return l;
}

const row *shared_row(lineup l, const results *r, const char *trial)
{
    const row *found = NULL;
    for (const results *each = l.files; each != l.files + l.count; each++) {
        const row *w = results_find(each, trial, l.all_cores ? ALL_CORES : each->backend);
        if (!w || w->skipped || w->excluded || each->emulated)
            return NULL;
        found = each == r ? w : found;
    }
    return found;
}

double score_rate(lineup l, const results *r, const score *s)
{
    pool rates = {0};
    for (const char *const *trial = s->trials; *trial; trial++)
        pool_figure(&rates, s->rate(shared_row(l, r, *trial)));
    return geometric_mean(rates);
}

/* Beyond the spread within a process, a row's median moves by about this much from one process to
 * the next, and all rows together by about this much with the clock. */
static const double row_variation = 0.05;
static const double machine_variation = 0.02;

static void add_trial(pool *p, lineup l, const results *r, const char *trial)
{
    const row *a = shared_row(l, l.files, trial);
    const row *b = shared_row(l, r, trial);
    if (a && b)
        pool_add(p, 1,
                 (estimate){log(speedup(a, b)), row_variation,
                            machine_variation + hypot(spread_of(a), spread_of(b))});
}

estimate score_ratio(lineup l, const results *r, const score *s)
{
    pool trials = {0};
    for (const char *const *trial = s->trials; *trial; trial++)
        add_trial(&trials, l, r, *trial);
    return pooled(trials);
}

estimate overall_ratio(lineup l, const results *r)
{
    pool parts = {0};
    for (const score *s = scores; s != scores + SCORES; s++)
        pool_add(&parts, 1, score_ratio(l, r, s));
    if (parts.weight == 0)
        for (const row *w = r->rows; w != r->end; w = w->end)
            if (!is_limit(w))
                add_trial(&parts, l, r, w->trial);
    return pooled(parts);
}
