#include "results/overview.h"

#include "results/figures.h"
#include "results/pairing.h"
#include "results/scores.h"

#include <math.h>
#include <string.h>

/* A figure for each machine, and for each later one its ratio to the first's. */
static void add_line(table *t, lineup l, const char *heading, const char *name, const char *unit,
                     const double *values)
{
    bool known = false;
    for (size_t i = 0; i < l.count; i++)
        known |= values[i] > 0;
    if (!known)
        return;
    cell_text(t, heading, name);
    cell_text(t, "unit", unit);
    for (size_t i = 0; i < l.count; i++) {
        const char letter = l.files[i].letter;
        cell_figure(t, l.count > 1 ? printed("%c", letter) : "", values[i], "");
        if (i > 0)
            cell_figure(t, printed("%c/%c", letter, l.files->letter), values[i] / values[0], "x");
    }
}

static table reasons_table(lineup l)
{
    static const struct {
        const char *name, *unit, *trial;
        double (*rate)(const row *w);
    } probes[] = {{"f32 peak, not fused", "GFLOP/s", "limit/peak/f32", gigaflops},
                  {"reading from L1", "GB/s", "limit/load/L1", gigabytes_per_second},
                  {"reading from L2", "GB/s", "limit/load/L2", gigabytes_per_second},
                  {"reading from L3", "GB/s", "limit/load/L3", gigabytes_per_second},
                  {"reading from memory", "GB/s", "limit/load/memory", gigabytes_per_second}};
    table t = {.title = l.count > 1 ? "Reasons" : "Machine"};
    const char *heading = "limit of one core";
    double values[MOST_MACHINES] = {0};
    for (size_t i = 0; i < l.count; i++)
        values[i] = estimated_hertz(&l.files[i]) / 1e9;
    add_line(&t, l, heading, "clock", "GHz", values);
    for (size_t i = 0; i < l.count; i++)
        values[i] = vector_bits(l.files[i].backend);
    add_line(&t, l, heading, "vector width", "bits", values);
    for (size_t k = 0; k < COUNT(probes); k++) {
        for (size_t i = 0; i < l.count; i++)
            values[i] =
                probes[k].rate(results_find(&l.files[i], probes[k].trial, l.files[i].backend));
        add_line(&t, l, heading, probes[k].name, probes[k].unit, values);
    }
    return t;
}

static void write_identity(FILE *out, format style, const results *r, bool lettered)
{
    const char *cpus = fact_of(r, "CPUs");
    write_paragraph(out, style, "",
                    printed("%s%s; %s; %s%s%s", lettered ? printed("%c: ", r->letter) : "", r->name,
                            r->backend, cpus, *cpus ? " CPUs; " : "", fact_of(r, "Caches")));
    if (r->emulated)
        write_paragraph(out, style, "warning",
                        "This run was emulated. Its times are meaningless, and only its "
                        "checksums count.");
    else if (r->warning)
        write_paragraph(out, style, "warning",
                        printed("Do not trust %s times: %s.",
                                lettered ? printed("%c's", r->letter) : "these", r->warning));
}

/* A score for a contender, or for the `other` row that goes with it in each trial. */
static double over_trials(const results *r, const score *s, const char *contender, rival *other,
                          bool *narrower)
{
    pool figures = {0};
    for (const char *const *trial = s->trials; *trial; trial++) {
        const row *w = results_find(r, *trial, contender);
        const row *used = w && other ? fastest(w, other) : w;
        if (!used || used->skipped)
            return NAN; /* a part of a score would not compare with the whole */
        pool_figure(&figures, s->rate(used));
        *narrower |= is_narrower(used, w);
    }
    return geometric_mean(figures);
}

static table backends_table(const results *r)
{
    table t = {.title = "Scores, on one core and on all"};
    for (const score *s = scores; s != scores + SCORES; s++) {
        bool narrower = false;
        const double best = over_trials(r, s, r->backend, NULL, &narrower);
        const double scalar = over_trials(r, s, r->backend, is_scalar, &narrower);
        const double peers = over_trials(r, s, r->backend, competes, &narrower);
        if (isnan(best))
            continue;
        cell_text(&t, "score", s->name);
        cell_text(&t, "unit", s->unit);
        cell_figure(&t, "scalar", scalar, "");
        for (const struct vector_backend *b = vector_backends; b->name; b++)
            if (strstr(fact_of(r, "Backends"), b->name))
                cell_figure(&t, b->name, over_trials(r, s, b->name, NULL, &narrower), "");
        cell_figure(&t, "all cores", over_trials(r, s, ALL_CORES, NULL, &narrower), "");
        cell_figure(&t, "vs scalar", best / scalar, "x");
        cell_figure(&t, "vs peers", best / peers, narrower ? "x*" : "x");
    }
    return t;
}

void write_machine(FILE *out, format style, const results *r)
{
    write_identity(out, style, r, false);
    fputc('\n', out);
    if (!r->emulated) {
        table_write(out, style, reasons_table((lineup){r, .count = 1}));
        table_write(out, style, backends_table(r));
    }
    for (size_t i = 0; i < COUNT(r->narrower_blas); i++)
        if (r->narrower_blas[i])
            write_paragraph(out, style, "",
                            printed("* %s %s, has narrower code than %s, which flatters pla.",
                                    r->narrower_blas[i], fact_of(r, r->narrower_blas[i]),
                                    r->backend));
    size_t skipped = 0;
    const char *reason = NULL;
    for (const row *w = r->rows; w != r->end; w++)
        reason = w->skipped && skipped++ == 0 ? w->skipped : reason;
    if (skipped > 0)
        write_paragraph(out, style, "", printed("Skipped rows: %zu. %s.", skipped, reason));
}

static void write_ratio(FILE *out, format style, lineup l, const results *r)
{
    const estimate e = overall_ratio(l, r);
    const double margin = margin_of(e);
    const char *cores = l.all_cores ? "all cores" : "one core";
    const bool trusted = !r->warning && !l.files->warning;
    const char *remark = "";
    if (fabs(e.value) <= margin)
        remark = ", which is within noise";
    else if (e.value > 0 && trusted)
        remark = printed(", so %c leads by %.2fx", l.files->letter, exp(e.value));
    if (!isnan(e.value))
        write_paragraph(out, style, "verdict",
                        printed("%s%c %s %.2fx as fast as %c on %s (%.2fx to %.2fx)%s.",
                                trusted ? "" : "Inconclusive: ", r->letter,
                                trusted ? "is" : "seems", exp(-e.value), l.files->letter, cores,
                                exp(-e.value - margin), exp(-e.value + margin), remark));
    else if (!l.all_cores)
        write_paragraph(out, style, "verdict",
                        "Inconclusive: there is no work of pla's that all have timed.");
}

static table scores_table(lineup l)
{
    table t = {.title = "Scores, where higher is faster"};
    for (int all = 0; all < 2; all++) {
        l.all_cores = all;
        for (const score *s = scores; s != scores + SCORES; s++) {
            double values[MOST_MACHINES] = {0};
            for (size_t i = 0; i < l.count; i++)
                values[i] = score_rate(l, &l.files[i], s);
            add_line(&t, l, "score", printed("%s%s", s->name, all ? ", all cores" : ""), s->unit,
                     values);
        }
    }
    return t;
}

static void write_counts(FILE *out, format style, const results *a, const results *b)
{
    pairing p = pairing_of(a, b);
    write_paragraph(out, style, p.differing_checksums > 0 ? "warning" : "",
                    printed("Matched rows: %zu; only in %c: %zu; only in %c: %zu. Checksums: %zu "
                            "equal, %zu different.",
                            p.count, a->letter, p.unmatched_count[0], b->letter,
                            p.unmatched_count[1], p.equal_checksums, p.differing_checksums));
}

void write_verdict(FILE *out, format style, const results *files, size_t count)
{
    const lineup l = timed_machines(files, count);
    for (size_t i = 1; i < l.count; i++) {
        write_ratio(out, style, l, &l.files[i]);
        write_ratio(out, style, (lineup){l.files, l.count, .all_cores = true}, &l.files[i]);
    }
    if (l.count < 2)
        write_paragraph(out, style, "verdict",
                        "Inconclusive: speeds need two runs that were not emulated.");
    fputc('\n', out);
    for (size_t i = 0; i < count; i++)
        write_identity(out, style, &files[i], true);
    fputc('\n', out);
    if (l.count > 1) {
        table_write(out, style, scores_table(l));
        table_write(out, style, reasons_table(l));
    }
    for (size_t i = 1; i < count; i++)
        write_counts(out, style, files, &files[i]);
}
