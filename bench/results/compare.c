#include "results/compare.h"

#include "results/figures.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double significance = 0.05;

/* For equal work, since a row that is sized to fit a cache does more on some machines. */
static double time_ratio(const pairing *p, const match *m)
{
    return p->timed ? speedup(m->a, m->b) : NAN;
}

static double p_value(const pairing *p, const match *m)
{
    double *scaled = allocate(m->b->sample_count, sizeof *scaled);
    for (size_t i = 0; i < m->b->sample_count; i++)
        scaled[i] = m->b->samples[i] * (m->a->items / m->b->items);
    const double chance =
        mann_whitney(m->a->samples, m->a->sample_count, scaled, m->b->sample_count);
    free(scaled);
    return p->timed ? chance : NAN;
}

static double seconds_in(const results *r, const row *w, const match *m)
{
    return r->emulated ? NAN : w->seconds * (m->a->items / w->items);
}

static const char *row_verdict(const pairing *p, const match *m)
{
    const double chance = p_value(p, m);
    if (m->regressed)
        return "REGRESSED";
    if (isnan(chance))
        return p->timed ? "too few runs" : "not timed";
    if (chance >= significance)
        return "within noise";
    return time_ratio(p, m) > 1 ? "slower" : "faster";
}

static void cell_contenders(table *t, const match *m)
{
    if (strcmp(m->a->contender, m->b->contender) == 0)
        cell_text(t, m->a->contender);
    else
        cell_take(t, printed("%s : %s", m->a->contender, m->b->contender));
}

table matches_table(const pairing *p, bool regressed_only)
{
    table t = {.title = regressed_only ? "Rows that fail" : "Matched rows"};
    table_head(&t, "work|contender|>A|>B|>B/A|>p|B is|checksum");
    for (const match *m = p->matches; m != p->matches + p->count; m++) {
        if (regressed_only && !m->regressed && !(m->checksums && m->checksums[0] == 'D'))
            continue;
        cell_text(&t, m->a->trial);
        cell_contenders(&t, m);
        cell_time(&t, seconds_in(p->a, m->a, m));
        cell_time(&t, seconds_in(p->b, m->b, m));
        cell_number(&t, time_ratio(p, m), 3, "");
        cell_number(&t, p_value(p, m), 3, "");
        cell_text(&t, row_verdict(p, m));
        cell_text(&t, m->checksums);
    }
    return t;
}

table means_table(const pairing *p)
{
    table t = {.title = "Geometric means of B's time over A's"};
    table_head(&t, "group|contender|>rows|>B/A");
    for (const match *m = p->matches; p->timed && m != p->matches + p->count;) {
        cell_text(&t, m->a->group);
        cell_contenders(&t, m);
        mean ratios = {0};
        for (const match *end = series_end(p, m); m != end; m++)
            mean_add(&ratios, time_ratio(p, m));
        cell_number(&t, (double)ratios.count, 0, "");
        cell_number(&t, mean_value(ratios), 3, "");
    }
    return t;
}

table unmatched_table(const pairing *p)
{
    table t = {.title = "Left out"};
    table_head(&t, "row|why");
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < p->unmatched_count[side]; i++) {
            const row *w = p->unmatched[side][i];
            cell_text(&t, w->name);
            cell_take(&t, w->skipped ? printed("skipped in %c: %s", 'A' + side, w->skipped)
                                     : printed("only in %c", 'A' + side));
        }
    }
    return t;
}

/* jansson gives NULL for NaN, which "o?" then packs as null. */
static json_t *estimate_json(estimate e)
{
    return json_pack("{so? s[o?o?]}", "ratio", json_real(exp(e.value)), "interval",
                     json_real(exp(e.value - margin_of(e))),
                     json_real(exp(e.value + margin_of(e))));
}

static json_t *machine_json(const pairing *p, int side)
{
    const results *r = side ? p->b : p->a;
    json_t *left_out = json_array();
    for (size_t i = 0; i < p->unmatched_count[side]; i++)
        json_array_append_new(left_out, json_string(p->unmatched[side][i]->name));
    return json_pack("{ss ss sb ss? so}", "name", r->name, "backend", r->backend, "emulated",
                     r->emulated, "warning", r->warning[0] ? r->warning : NULL, "left_out",
                     left_out);
}

json_t *comparison_json(lineup l, const pairing *p)
{
    const lineup all = {l.files, l.count, .all_cores = true};
    json_t *by_score = json_object();
    for (const score *s = scores; s != scores + SCORES; s++)
        json_object_set_new(by_score, s->name,
                            json_pack("{so so}", "one_core", estimate_json(score_ratio(l, p->b, s)),
                                      "all_cores", estimate_json(score_ratio(all, p->b, s))));
    json_t *rows = json_array();
    for (const match *m = p->matches; m != p->matches + p->count; m++)
        json_array_append_new(
            rows, json_pack("{ss ss so? so? so? so? ss ss?}", "a", m->a->name, "b", m->b->name,
                            "a_seconds", json_real(seconds_in(p->a, m->a, m)), "b_seconds",
                            json_real(seconds_in(p->b, m->b, m)), "ratio",
                            json_real(time_ratio(p, m)), "p", json_real(p_value(p, m)), "verdict",
                            row_verdict(p, m), "checksums", m->checksums));
    const estimate overall = overall_ratio(l, p->b);
    return allocated(json_pack(
        "{so? sb so so so so so so}", "overall", json_real(exp(overall.value)), "inconclusive",
        isnan(overall.value) || p->a->warning[0] || p->b->warning[0], "one_core",
        estimate_json(overall), "all_cores", estimate_json(overall_ratio(all, p->b)), "scores",
        by_score, "a", machine_json(p, 0), "b", machine_json(p, 1), "rows", rows));
}
