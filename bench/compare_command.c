/* Two result files, row against row. */
#include "commands.h"
#include "results/figures.h"
#include "results/gate.h"
#include "results/load.h"
#include "results/overview.h"
#include "results/scores.h"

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

static const char *contenders_of(const match *m)
{
    const bool same = strcmp(m->a->contender, m->b->contender) == 0;
    return same ? m->a->contender : printed("%s : %s", m->a->contender, m->b->contender);
}

static table matches_table(const pairing *p, bool regressed_only)
{
    table t = {.title = regressed_only ? "Rows that fail" : "Matched rows"};
    for (const match *m = p->matches; m != p->matches + p->count; m++) {
        if (regressed_only && !m->regressed && !(m->checksums && m->checksums[0] == 'D'))
            continue;
        cell_text(&t, "work", m->a->trial);
        cell_text(&t, "contender", contenders_of(m));
        cell_time(&t, "A", seconds_in(p->a, m->a, m));
        cell_time(&t, "B", seconds_in(p->b, m->b, m));
        cell_number(&t, "B/A", time_ratio(p, m), 3, "");
        cell_number(&t, "p", p_value(p, m), 3, "");
        cell_text(&t, "B is", row_verdict(p, m));
        cell_text(&t, "checksum", m->checksums);
    }
    return t;
}

static table means_table(const pairing *p)
{
    table t = {.title = "Geometric means of B's time over A's"};
    for (const match *m = p->matches; p->timed && m != p->matches + p->count;) {
        cell_text(&t, "group", m->a->group);
        cell_text(&t, "contender", contenders_of(m));
        pool ratios = {0};
        for (const match *end = series_end(p, m); m != end; m++)
            pool_figure(&ratios, time_ratio(p, m));
        cell_number(&t, "rows", ratios.weight, 0, "");
        cell_number(&t, "B/A", geometric_mean(ratios), 3, "");
    }
    return t;
}

static table unmatched_table(const pairing *p)
{
    table t = {.title = "Left out"};
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < p->unmatched_count[side]; i++) {
            const row *w = p->unmatched[side][i];
            cell_text(&t, "row", w->name);
            cell_text(&t, "why",
                      w->skipped ? printed("skipped in %c: %s", 'A' + side, w->skipped)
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
                     r->emulated, "warning", r->warning, "left_out", left_out);
}

static const char *const status_names[] = {
    [GATE_PASSED] = "passed", [GATE_INCONCLUSIVE] = "inconclusive", [GATE_FAILED] = "failed"};

static void write_json(const results *files, const pairing *p, const ruling *gate)
{
    const lineup l = {files, .count = 2};
    const lineup all = {files, 2, .all_cores = true};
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
    json_t *document = allocated(json_pack(
        "{so? sb so so so so so so}", "overall", json_real(exp(overall.value)), "inconclusive",
        isnan(overall.value) || p->a->warning || p->b->warning, "one_core", estimate_json(overall),
        "all_cores", estimate_json(overall_ratio(all, p->b)), "scores", by_score, "a",
        machine_json(p, 0), "b", machine_json(p, 1), "rows", rows));
    if (gate)
        json_object_set_new(
            document, "gate",
            json_pack("{ss ss}", "status", status_names[gate->status], "reason", gate->reason));
    json_dumpf(document, stdout, JSON_INDENT(1) | JSON_REAL_PRECISION(9));
    putchar('\n');
    json_decref(document);
}

static void write_tables(format style, const results *files, const pairing *p, bool every_row)
{
    if (style != FORMAT_CSV)
        write_verdict(stdout, style, files, 2);
    table_write(stdout, style, matches_table(p, !every_row && style != FORMAT_CSV));
    if (every_row && style != FORMAT_CSV) {
        table_write(stdout, style, unmatched_table(p));
        table_write(stdout, style, means_table(p));
    }
}

static double percentage(const char *text)
{
    char *end = NULL;
    const double value = strtod(text, &end);
    if (end == text || (*end && strcmp(end, "%") != 0) || !isfinite(value) || value < 0)
        die(EXIT_USAGE, "--fail-above takes a percentage such as 10, not '%s'", text);
    return value;
}

static void apply_filter(results *files, const char *filter)
{
    size_t kept = 0;
    for (const results *r = files; r != files + 2; r++) {
        for (row *w = r->rows; w != r->end; w++) {
            w->excluded = !filter_selects(filter, w->name);
            kept += !w->excluded;
        }
    }
    if (kept == 0)
        die(EXIT_FAILURE, "no row matches '%s'", filter);
}

int compare_command(int argc, char **argv)
{
    const char *fail_above = NULL;
    const char *format_name = "text";
    const char *filter = NULL;
    const char *tables = NULL;
    const setting settings[] = {{"fail-above", &fail_above, false},
                                {"format", &format_name, false},
                                {"filter", &filter, false},
                                {"tables", &tables, .bare = true}};
    take_settings(argc, argv, "", settings, COUNT(settings));
    const double threshold = fail_above ? percentage(fail_above) : NAN;
    const format style = format_named(format_name);
    if (argc - optind != 2)
        die(EXIT_USAGE, "compare takes two result files");
    if (style == FORMAT_HTML)
        die(EXIT_USAGE, "for a page on both files, use pla-bench report");

    results files[2];
    for (size_t i = 0; i < 2; i++)
        files[i] = load_file(argv[(size_t)optind + i], i);
    if (filter)
        apply_filter(files, filter);
    pairing p = pairing_of(&files[0], &files[1]);
    const ruling gate = fail_above ? gate_judge(&p, threshold) : (ruling){0};
    if (style == FORMAT_JSON)
        write_json(files, &p, fail_above ? &gate : NULL);
    else
        write_tables(style, files, &p, tables || filter);
    fflush(stdout);
    if (fail_above)
        write_paragraph(stderr, FORMAT_TEXT, "",
                        printed("pla-bench: gate %s: %s", status_names[gate.status], gate.reason));
    return gate.status == GATE_FAILED ? EXIT_FAILURE : EXIT_SUCCESS;
}
