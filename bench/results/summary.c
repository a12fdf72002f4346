#include "results/summary.h"

#include "results/figures.h"
#include "results/statistics.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void cell_spread(table *t, const row *w)
{
    if (!w || w->sample_count == 1)
        cell_text(t, w ? "1 run" : NULL);
    else
        cell_take(t, printed("%s%.1f%%", is_noisy(w) ? "noisy " : "", 100 * w->spread));
}

static void cell_ratio(table *t, double ratio)
{
    cell_number(t, ratio, ratio < 10 ? 2 : 1, "x");
}

/* Scalar code is there to be compared with. It has no target unless it is all that there is. */
static bool has_targets(const results *r, const row *w)
{
    return strcmp(w->backend, "scalar") != 0 || strcmp(r->backend, "scalar") == 0;
}

static void cell_target(table *t, double ratio, double target)
{
    if (target > 0 && !isnan(ratio))
        cell_take(t, printed("%.3gx %s", target, ratio >= target ? "met" : "MISSED"));
    else
        cell_text(t, NULL);
}

static void add_noise(table *t, const results *r)
{
    size_t repeated = 0;
    size_t noisy = 0;
    for (const row *w = r->rows; w != r->end; w++) {
        repeated += w->sample_count > 1;
        noisy += is_noisy(w);
    }
    cell_text(t, "Noisy rows");
    cell_take(t, printed("%zu of %zu%s", noisy, repeated,
                         4 * noisy > repeated ? "; the machine seems to have been busy" : ""));
}

table machine_table(const results *r)
{
    table t = {.title = "Machine"};
    table_head(&t, "fact|value");
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(r->facts, key, value)
    {
        cell_text(&t, key);
        cell_text(&t, json_string_value(value));
    }
    if (r->emulated) {
        cell_text(&t, "EMULATED");
        cell_text(&t, "the times are meaningless; only the checksums count");
        return t;
    }
    add_noise(&t, r);
    if (estimated_hertz(r) > 0) {
        cell_text(&t, "Estimated clock");
        cell_number(&t, estimated_hertz(r) / 1e9, 2, " GHz");
    }
    return t;
}

table limits_table(const results *r)
{
    table t = {.title = "Limits of one core"};
    table_head(&t, "limit|backend|>working set|>rate|>spread");
    for (const row *w = r->rows; w != r->end; w++) {
        if (!is_ours(w) || !starts_with(w->name, "limit/") || !(w->bytes > 0 || w->flops > 0))
            continue;
        cell_text(&t, w->trial + strlen("limit/"));
        cell_text(&t, w->backend);
        cell_number(&t, w->bytes > 0 ? w->items / 1024 : NAN, 0, " KiB");
        cell_number(&t, w->bytes > 0 ? gigabytes_per_second(w) : gigaflops(w), 1,
                    w->bytes > 0 ? " GB/s" : " GFLOP/s");
        cell_spread(&t, w);
    }
    return t;
}

table levels_table(const results *r)
{
    table t = {.title = "Kernels by cache level"};
    table_head(&t, "kernel|backend|>GFLOP/s|>GB/s");
    table_head(&t, r->rows->cycles > 0 ? ">per cycle" : ">per est. cycle");
    table_head(&t, ">of limit|limit|>vs scalar|>vs peer|>spread");
    for (const row *w = r->rows; w != r->end; w++) {
        if (!is_ours(w) || !w->bandwidth)
            continue;
        bool arithmetic = false;
        const double share = share_of_limit(r, w, &arithmetic);
        const char *limit = arithmetic ? "peak" : "bandwidth";
        cell_text(&t, w->trial);
        cell_text(&t, w->backend);
        cell_number(&t, gigaflops(w), 1, "");
        cell_number(&t, gigabytes_per_second(w), 1, "");
        cell_number(&t, items_per_cycle(r, w), 2, "");
        cell_number(&t, 100 * share, 0, "%");
        cell_text(&t, isnan(share) ? NULL : limit);
        cell_ratio(&t, speedup(w, results_find(r, w->trial, "scalar")));
        cell_ratio(&t, speedup(w, fastest_peer(w)));
        cell_spread(&t, w);
    }
    return t;
}

bool shows_backends(const results *r, const row *w)
{
    static const char *const endings[] = {"/short/31/scalar", "/cache/L1/scalar",
                                          "/wide/784/scalar"};
    if (!is_ours(w) || strcmp(w->contender, "scalar") != 0 ||
        !results_find(r, w->trial, r->backend))
        return false;
    for (size_t i = 0; i < COUNT(endings); i++)
        if (is_kernel(w) && strstr(w->name, endings[i]))
            return true;
    return is_training(w);
}

table backends_table(const results *r)
{
    table t = {.title = "Scalar against vector: time, and speed-up over scalar"};
    const row *model = r->rows;
    while (model != r->end && !shows_backends(r, model))
        model++;
    if (model == r->end)
        return t;
    const char *names[MOST_COLUMNS / 2 - 2];
    size_t count = 0;
    table_head(&t, "work|>scalar");
    for (const row *w = model + 1; w != model->end && count < COUNT(names); w++) {
        if (w->peer)
            continue;
        names[count++] = w->contender;
        table_column(&t, w->contender, true);
        table_column(&t, "", true);
    }
    table_head(&t, ">textbook|>BLAS");
    for (const row *w = model; w != r->end; w++) {
        if (!shows_backends(r, w))
            continue;
        cell_text(&t, w->trial);
        cell_time(&t, w->seconds);
        for (size_t i = 0; i < count; i++) {
            const row *vector = results_find(r, w->trial, names[i]);
            cell_time(&t, seconds_of(vector));
            cell_number(&t, speedup(vector, w), 1, "x");
        }
        cell_time(&t, seconds_of(fastest_textbook(w)));
        cell_time(&t, seconds_of(fastest_blas(w)));
    }
    return t;
}

/* Training has its own table wherever its peers are the textbook and BLAS loops. */
static bool against_loops(const row *w)
{
    const row *peer = fastest_peer(w);
    return is_training(w) && !(peer && peer->backend);
}

table training_table(const results *r)
{
    table t = {.title = "Training, in millions of rows a second"};
    table_head(&t, "workload|backend|>time|>pla|>textbook|>BLAS|>vs textbook|>vs fastest|target");
    table_head(&t, ">spread|>peer's");
    for (const row *w = r->rows; w != r->end; w++) {
        if (!is_ours(w) || !against_loops(w))
            continue;
        const row *textbook = fastest_textbook(w);
        const double rates[] = {items_per_second(w), items_per_second(textbook),
                                items_per_second(fastest_blas(w))};
        const double ratio = speedup(w, fastest_peer(w));
        cell_text(&t, w->trial);
        cell_text(&t, w->backend);
        cell_time(&t, w->seconds);
        for (size_t i = 0; i < COUNT(rates); i++) {
            const double millions = rates[i] / 1e6;
            cell_number(&t, millions, (millions < 1) + (millions < 10) + (millions < 100), "");
        }
        cell_ratio(&t, speedup(w, textbook));
        cell_ratio(&t, ratio);
        cell_target(&t, ratio, has_targets(r, w) ? w->target : 0);
        cell_spread(&t, w);
        cell_spread(&t, fastest_peer(w));
    }
    return t;
}

table ratios_table(const results *r)
{
    table t = {.title = "Each row against its fastest peer"};
    table_head(&t, "row|>time|>spread|fastest peer|>its time|>its spread|>speed-up|target");
    for (const row *w = r->rows; w != r->end; w++) {
        if (!is_ours(w) || against_loops(w) || starts_with(w->name, "limit/"))
            continue;
        const row *peer = fastest_peer(w);
        cell_text(&t, w->name);
        cell_time(&t, w->seconds);
        cell_spread(&t, w);
        cell_text(&t, peer ? peer->contender : NULL);
        cell_time(&t, seconds_of(peer));
        cell_spread(&t, peer);
        cell_ratio(&t, speedup(w, peer));
        cell_target(&t, speedup(w, peer), has_targets(r, w) ? w->target : 0);
    }
    return t;
}

/* Adds the line for the group and backend of `first`, and marks their rows as done. */
static void add_group(table *t, const results *r, const row *first, bool *done)
{
    mean ratios = {0};
    size_t missed = 0;
    double lowest = INFINITY;
    const char *lowest_point = NULL;
    for (const row *w = first; w != r->end && strcmp(w->group, first->group) == 0; w++) {
        if (!is_ours(w) || strcmp(w->backend, first->backend) != 0)
            continue;
        const double ratio = speedup(w, fastest_peer(w));
        done[w - r->rows] = true;
        mean_add(&ratios, ratio);
        missed += ratio < w->target;
        if (ratio < lowest) {
            lowest = ratio;
            lowest_point = w->point;
        }
    }
    if (ratios.count == 0)
        return;
    cell_text(t, first->group);
    cell_text(t, first->backend);
    cell_ratio(t, mean_value(ratios));
    cell_target(t, mean_value(ratios), first->group_target);
    cell_take(t,
              first->target > 0 ? printed("%zu of %zu", missed, ratios.count) : printed("%s", ""));
    cell_ratio(t, lowest);
    cell_text(t, lowest_point);
}

table targets_table(const results *r)
{
    table t = {.title = "Speed-up over the fastest peer, by group"};
    table_head(&t, "group|backend|>geomean|target|>rows under target|>lowest|at");
    bool *done = allocate((size_t)(r->end - r->rows), sizeof *done);
    for (const row *w = r->rows; w != r->end; w++)
        if (is_ours(w) && has_targets(r, w) && !done[w - r->rows])
            add_group(&t, r, w, done);
    free(done);
    return t;
}

table skipped_table(const results *r)
{
    table t = {.title = "Skipped"};
    table_head(&t, "row|reason");
    for (const row *w = r->rows; w != r->end; w++) {
        if (w->skipped) {
            cell_text(&t, w->name);
            cell_text(&t, w->skipped);
        }
    }
    return t;
}

table samples_table(const results *files, size_t count)
{
    table t = {.title = "Every row"};
    table_head(&t, "cpu|emulated|row|>runs|>median_ns|>spread|>items_per_second|>gflops");
    table_head(&t, ">gb_per_second|fastest_peer|>speedup|checksum|skipped");
    for (const results *r = files; r != files + count; r++) {
        for (const row *w = r->rows; w != r->end; w++) {
            const row *peer = is_ours(w) ? fastest_peer(w) : NULL;
            cell_text(&t, r->cpu);
            cell_text(&t, r->emulated ? "yes" : "no");
            cell_text(&t, w->name);
            cell_number(&t, (double)w->sample_count, 0, "");
            cell_number(&t, w->seconds * 1e9, 3, "");
            cell_number(&t, w->spread, 4, "");
            cell_number(&t, items_per_second(w), 0, "");
            cell_number(&t, gigaflops(w), 3, "");
            cell_number(&t, gigabytes_per_second(w), 3, "");
            cell_text(&t, peer ? peer->contender : NULL);
            cell_number(&t, speedup(w, peer), 3, "");
            cell_text(&t, w->checksum);
            cell_text(&t, w->skipped);
        }
    }
    return t;
}

void write_summary(FILE *out, format style, const results *r, detail level)
{
    table_write(out, style, machine_table(r));
    table_write(out, style, skipped_table(r));
    if (level == DETAIL_BRIEF) {
        table_write(out, style, training_table(r));
        table_write(out, style, backends_table(r));
        return;
    }
    table_write(out, style, limits_table(r));
    table_write(out, style, levels_table(r));
    if (level == DETAIL_EVERY_ROW)
        table_write(out, style, ratios_table(r));
    table_write(out, style, training_table(r));
    table_write(out, style, targets_table(r));
}
