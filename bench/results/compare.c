#include "results/compare.h"

#include "results/figures.h"
#include "results/statistics.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double significance = 0.05;

typedef struct match {
    const row *a, *b;
    bool in_a_mean;
} match;

typedef struct pairing {
    const results *a, *b;
    bool timed; /* neither file was made under an emulator */
    match *matches;
    size_t count;
    bool *b_matched;
    table left_out;
} pairing;

static bool add_match(pairing *p, const row *a, const row *b)
{
    if (!b || b->skipped)
        return false;
    p->matches[p->count++] = (match){.a = a, .b = b};
    p->b_matched[b - p->b->rows] = true;
    return true;
}

static void leave_out(pairing *p, const row *w, const char *side, const results *other)
{
    const row *twin = results_find(other, w->trial, w->contender);
    if (!w->skipped && twin)
        return; /* its twin was skipped, and is listed */
    cell_text(&p->left_out, w->name);
    cell_take(&p->left_out, w->skipped ? printed("skipped in %s: %s", side, w->skipped)
                                       : printed("only in %s", side));
}

/* Like with like, and also best with best if the machines differ in their best backends. */
static void pair_rows(pairing *p)
{
    const bool across = strcmp(p->a->backend, p->b->backend) != 0;
    for (const row *w = p->a->rows; w != p->a->end; w++) {
        bool matched = !w->skipped && add_match(p, w, results_find(p->b, w->trial, w->contender));
        if (across && is_ours(w) && strcmp(w->contender, p->a->backend) == 0)
            matched |= add_match(p, w, results_find(p->b, w->trial, p->b->backend));
        if (!matched)
            leave_out(p, w, "A", p->b);
    }
    for (const row *w = p->b->rows; w != p->b->end; w++)
        if (!p->b_matched[w - p->b->rows])
            leave_out(p, w, "B", p->a);
}

/* Per item, since a row that is sized to fit a cache does more work on some machines. */
static double time_ratio(const pairing *p, match m)
{
    return p->timed ? speedup(m.a, m.b) : NAN;
}

static double p_value(match m)
{
    double *scaled = allocate(m.b->sample_count, sizeof *scaled);
    for (size_t i = 0; i < m.b->sample_count; i++)
        scaled[i] = m.b->samples[i] * (m.a->items / m.b->items);
    const double p = mann_whitney(m.a->samples, m.a->sample_count, scaled, m.b->sample_count);
    free(scaled);
    return p;
}

static const char *verdict(double ratio, double p)
{
    if (isnan(ratio))
        return "not timed";
    if (isnan(p))
        return "too few runs";
    if (p >= significance)
        return "within noise";
    return ratio > 1 ? "slower" : "faster";
}

static void cell_contenders(table *t, match m)
{
    if (strcmp(m.a->contender, m.b->contender) == 0)
        cell_text(t, m.a->contender);
    else
        cell_take(t, printed("%s : %s", m.a->contender, m.b->contender));
}

static void cell_checksums(table *t, match m, comparison *found)
{
    if (!m.a->checksum || !m.b->checksum) {
        cell_text(t, NULL);
        return;
    }
    const bool equal = strcmp(m.a->checksum, m.b->checksum) == 0;
    found->equal_checksums += equal;
    found->differing_checksums += !equal;
    cell_text(t, equal ? "equal" : "DIFFERS");
}

static table matches_table(const pairing *p, double threshold, comparison *found)
{
    table t = {.title = "Matched rows"};
    table_head(&t, "work|contender|>A|>B|>B/A|>p|B is|checksum");
    for (const match *m = p->matches; m != p->matches + p->count; m++) {
        const double ratio = time_ratio(p, *m);
        const double chance = p->timed ? p_value(*m) : NAN;
        const bool gated = p->timed && !m->a->peer && !starts_with(m->a->name, "limit/");
        /* A row with too few runs to test is judged by its ratio alone. */
        const bool regressed = gated && ratio > 1 + threshold / 100 && !(chance >= significance);
        found->timed += gated;
        found->regressions += regressed;
        cell_text(&t, m->a->trial);
        cell_contenders(&t, *m);
        cell_time(&t, p->a->emulated ? NAN : m->a->seconds);
        cell_time(&t, p->b->emulated ? NAN : m->b->seconds);
        cell_number(&t, ratio, 3, "");
        cell_number(&t, chance, 3, "");
        cell_text(&t, regressed ? "REGRESSED" : verdict(ratio, chance));
        cell_checksums(&t, *m, found);
    }
    return t;
}

static table means_table(pairing *p)
{
    table t = {.title = "Geometric means of B's time over A's"};
    table_head(&t, "group|contender|>rows|>B/A");
    const match *end = p->matches + (p->timed ? p->count : 0);
    for (match *first = p->matches; first != end; first++) {
        if (first->in_a_mean)
            continue;
        mean ratios = {0};
        for (match *m = first; m != end && strcmp(m->a->group, first->a->group) == 0; m++) {
            if (strcmp(m->a->contender, first->a->contender) == 0 &&
                strcmp(m->b->contender, first->b->contender) == 0) {
                mean_add(&ratios, time_ratio(p, *m));
                m->in_a_mean = true;
            }
        }
        cell_text(&t, first->a->group);
        cell_contenders(&t, *first);
        cell_number(&t, (double)ratios.count, 0, "");
        cell_number(&t, mean_value(ratios), 3, "");
    }
    return t;
}

static table files_table(const pairing *p)
{
    table t = {.title = "Files"};
    table_head(&t, "file|CPU|best backend|times");
    const results *files[] = {p->a, p->b};
    for (size_t i = 0; i < 2; i++) {
        cell_text(&t, i ? "B" : "A");
        cell_text(&t, files[i]->cpu);
        cell_text(&t, files[i]->backend);
        cell_text(&t, files[i]->emulated ? "emulated, so meaningless" : "native");
    }
    return t;
}

comparison write_comparison(FILE *out, format style, const results *a, const results *b,
                            double threshold)
{
    pairing p = {a,
                 b,
                 !a->emulated && !b->emulated,
                 allocate(2 * (size_t)(a->end - a->rows), sizeof(match)),
                 .b_matched = allocate((size_t)(b->end - b->rows), sizeof(bool)),
                 .left_out.title = "Left out"};
    table_head(&p.left_out, "row|why");
    pair_rows(&p);
    comparison found = {0};
    for (const row *w = b->rows; w != b->end; w++)
        found.wrong += w->skipped && strcmp(w->skipped, WRONG_RESULT) == 0;
    if (style == FORMAT_CSV) {
        table_write(out, style, matches_table(&p, threshold, &found));
        table_free(p.left_out);
    } else {
        table_write(out, style, files_table(&p));
        table_write(out, style, matches_table(&p, threshold, &found));
        table_write(out, style, p.left_out);
        table_write(out, style, means_table(&p));
        fprintf(out, "\nMatched rows: %zu. Checksums: %zu equal, %zu different.\n", p.count,
                found.equal_checksums, found.differing_checksums);
    }
    free(p.matches);
    free(p.b_matched);
    return found;
}
