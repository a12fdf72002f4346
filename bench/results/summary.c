#include "results/summary.h"

#include "results/figures.h"
#include "results/pairing.h"
#include "results/statistics.h"

#include <math.h>

static const char *spread_text(const row *w)
{
    const char *mark = w->spread > w->waited ? "noisy " : "waited, ";
    if (w->sample_count == 1)
        return "1 run";
    return printed("%s%.1f%%", is_noisy(w) ? mark : "", 100 * w->spread);
}

static table facts_table(const results *r)
{
    table t = {.title = "Facts"};
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(r->facts, key, value)
    {
        cell_text(&t, "fact", key);
        cell_text(&t, "value", json_string_value(value));
    }
    return t;
}

static table limits_table(const results *r)
{
    table t = {.title = "Limits of one core, and the kernels that they bind"};
    const char *per_cycle = r->rows->cycles > 0 ? "per cycle" : "per est. cycle";
    for (const row *w = r->rows; w != r->end; w++) {
        if (!is_ours(w) || !(w->bandwidth || (is_limit(w) && (w->bytes > 0 || w->flops > 0))))
            continue;
        bool arithmetic = false;
        const double share = share_of_limit(r, w, &arithmetic);
        const char *limit = arithmetic ? "peak" : "bandwidth";
        cell_text(&t, "work", w->trial);
        cell_text(&t, "backend", w->backend);
        cell_number(&t, "GFLOP/s", gigaflops(w), 1, "");
        cell_number(&t, "GB/s", gigabytes_per_second(w), 1, "");
        cell_number(&t, per_cycle, items_per_cycle(r, w), 2, "");
        cell_number(&t, "of limit", 100 * share, 0, "%");
        cell_text(&t, "limit", isnan(share) ? NULL : limit);
    }
    return t;
}

static table rows_table(const results *r)
{
    table t = {.title = "Rows, against the fastest scalar loop and the fastest peer"};
    for (const row *w = r->rows; w != r->end; w++) {
        if (w->skipped || is_limit(w))
            continue;
        const row *peer = fastest(w, competes);
        cell_text(&t, "row", w->name);
        cell_time(&t, "time", w->seconds);
        cell_numeral(&t, "spread", spread_text(w));
        cell_figure(&t, "vs scalar", speedup(w, fastest(w, is_scalar)), "x");
        cell_figure(&t, "vs peer", speedup(w, peer), is_narrower(peer, w) ? "x*" : "x");
    }
    return t;
}

static table groups_table(const results *r)
{
    table t = {.title = "Groups, against the fastest peer"};
    pairing p = pairing_of(r, r); /* which sorts its rows by group and contender */
    for (const match *m = p.matches; m != p.matches + p.count;) {
        pool ratios = {0};
        bool narrower = false;
        for (const match *end = series_end(&p, m); m != end; m++) {
            pool_figure(&ratios, speedup(m->a, fastest(m->a, competes)));
            narrower |= is_narrower(fastest(m->a, competes), m->a);
        }
        if (ratios.weight < 2)
            continue;
        cell_text(&t, "group", m[-1].a->group);
        cell_text(&t, "backend", m[-1].a->contender);
        cell_number(&t, "rows", ratios.weight, 0, "");
        cell_figure(&t, "geomean", geometric_mean(ratios), narrower ? "x*" : "x");
    }
    return t;
}

static table skipped_table(const results *r)
{
    table t = {.title = "Skipped"};
    for (const row *w = r->rows; w != r->end; w++) {
        if (w->skipped) {
            cell_text(&t, "row", w->name);
            cell_text(&t, "reason", w->skipped);
        }
    }
    return t;
}

table samples_table(const results *files, size_t count)
{
    table t = {.title = "Every row"};
    for (const results *r = files; r != files + count; r++) {
        for (const row *w = r->rows; w != r->end; w++) {
            const row *peer = fastest(w, competes);
            cell_text(&t, "cpu", fact_of(r, "CPU"));
            cell_text(&t, "emulated", r->emulated ? "yes" : "no");
            cell_text(&t, "row", w->name);
            cell_number(&t, "runs", (double)w->sample_count, 0, "");
            cell_number(&t, "median_ns", w->seconds * 1e9, 3, "");
            cell_number(&t, "spread", w->spread, 4, "");
            cell_number(&t, "items_per_second", items_per_second(w), 0, "");
            cell_number(&t, "gflops", gigaflops(w), 3, "");
            cell_number(&t, "gb_per_second", gigabytes_per_second(w), 3, "");
            cell_text(&t, "fastest_peer", peer ? peer->contender : NULL);
            cell_number(&t, "speedup", speedup(w, peer), 3, "");
            cell_text(&t, "checksum", w->checksum);
            cell_text(&t, "skipped", w->skipped);
            cell_text(&t, "name", r->name);
            cell_text(&t, "narrower_peer", is_narrower(peer, w) ? "yes" : "no");
        }
    }
    return t;
}

void write_background(FILE *out, format style, const results *r)
{
    table_write(out, style, facts_table(r));
    if (!r->emulated)
        table_write(out, style, limits_table(r));
}

void write_rows(FILE *out, format style, const results *r)
{
    table_write(out, style, skipped_table(r));
    if (r->emulated)
        return;
    table_write(out, style, rows_table(r));
    table_write(out, style, groups_table(r));
}
