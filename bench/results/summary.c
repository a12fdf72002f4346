#include "results/summary.h"

#include "results/figures.h"
#include "results/pairing.h"
#include "results/statistics.h"
#include "support.h"

#include <math.h>

static void cell_spread(table *t, const row *w)
{
    const char *mark = w->spread > w->waited ? "noisy " : "waited, ";
    if (w->sample_count == 1)
        cell_text(t, "1 run");
    else
        cell_take(t, printed("%s%.1f%%", is_noisy(w) ? mark : "", 100 * w->spread));
}

static table facts_table(const results *r)
{
    table t = {.title = "Facts"};
    table_head(&t, "fact|value");
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(r->facts, key, value)
    {
        cell_text(&t, key);
        cell_text(&t, json_string_value(value));
    }
    return t;
}

static table limits_table(const results *r)
{
    table t = {.title = "Limits of one core, and the kernels that they bind"};
    table_head(&t, "work|backend|>GFLOP/s|>GB/s");
    table_head(&t, r->rows->cycles > 0 ? ">per cycle" : ">per est. cycle");
    table_head(&t, ">of limit|limit");
    for (const row *w = r->rows; w != r->end; w++) {
        if (!is_ours(w) || !(w->bandwidth || (is_limit(w) && (w->bytes > 0 || w->flops > 0))))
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
    }
    return t;
}

static table rows_table(const results *r)
{
    table t = {.title = "Rows, against the fastest scalar loop and the fastest peer"};
    table_head(&t, "row|>time|>spread|>vs scalar|>vs peer");
    for (const row *w = r->rows; w != r->end; w++) {
        if (w->skipped || is_limit(w))
            continue;
        cell_text(&t, w->name);
        cell_time(&t, w->seconds);
        cell_spread(&t, w);
        cell_figure(&t, speedup(w, fastest_scalar(w)), "x");
        cell_figure(&t, speedup(w, fastest_peer(w)), is_narrower(fastest_peer(w), w) ? "x*" : "x");
    }
    return t;
}

static table groups_table(const results *r)
{
    table t = {.title = "Groups, against the fastest peer"};
    table_head(&t, "group|backend|>rows|>geomean");
    pairing p = pairing_of(r, r); /* which sorts its rows by group and contender */
    for (const match *m = p.matches; m != p.matches + p.count;) {
        mean ratios = {0};
        bool narrower = false;
        for (const match *end = series_end(&p, m); m != end; m++) {
            mean_add(&ratios, speedup(m->a, fastest_peer(m->a)));
            narrower |= is_narrower(fastest_peer(m->a), m->a);
        }
        if (ratios.count < 2)
            continue;
        cell_text(&t, m[-1].a->group);
        cell_text(&t, m[-1].a->contender);
        cell_number(&t, (double)ratios.count, 0, "");
        cell_figure(&t, mean_value(ratios), narrower ? "x*" : "x");
    }
    pairing_free(&p);
    return t;
}

static table skipped_table(const results *r)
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
    table_head(&t, ">gb_per_second|fastest_peer|>speedup|checksum|skipped|name|narrower_peer");
    for (const results *r = files; r != files + count; r++) {
        for (const row *w = r->rows; w != r->end; w++) {
            const row *peer = fastest_peer(w);
            cell_text(&t, fact_of(r, "CPU"));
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
            cell_text(&t, r->name);
            cell_text(&t, is_narrower(peer, w) ? "yes" : "no");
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
