#include "results/pairing.h"

#include <stdlib.h>
#include <string.h>

static bool add_match(pairing *p, const row *a, const char *contender, bool *b_matched)
{
    const row *b = results_find(p->b, a->trial, contender);
    if (a->skipped || !b || b->skipped)
        return false;
    match m = {.a = a, .b = b};
    if (a->checksum && b->checksum) {
        const bool equal = strcmp(a->checksum, b->checksum) == 0;
        p->equal_checksums += equal;
        p->differing_checksums += !equal;
        m.checksums = equal ? "equal" : "DIFFERS";
    }
    p->matches[p->count++] = m;
    return b_matched[b - p->b->rows] = true;
}

static int series_order(const match *x, const match *y)
{
    int order = strcmp(x->a->group, y->a->group);
    order = order ? order : strcmp(x->a->contender, y->a->contender);
    return order ? order : strcmp(x->b->contender, y->b->contender);
}

static int match_order(const void *first, const void *second)
{
    const match *x = first;
    const match *y = second;
    const int order = series_order(x, y);
    return order ? order : (x->a > y->a) - (x->a < y->a);
}

const match *series_end(const pairing *p, const match *first)
{
    const match *end = first;
    while (end != p->matches + p->count && series_order(first, end) == 0)
        end++;
    return end;
}

/* Like with like, and also best with best if the machines differ in their best backends. */
pairing pairing_of(const results *a, const results *b)
{
    const size_t rows = (size_t)(a->end - a->rows) + (size_t)(b->end - b->rows);
    pairing p = {a, b, !a->emulated && !b->emulated, allocate(2 * rows, sizeof(match)),
                 .unmatched = {allocate(rows, sizeof(row *)), allocate(rows, sizeof(row *))}};
    bool *b_matched = allocate(rows, sizeof *b_matched);
    for (const row *w = a->rows; w != a->end; w++) {
        if (w->excluded)
            continue;
        bool matched = add_match(&p, w, w->contender, b_matched);
        if (strcmp(a->backend, b->backend) != 0 && strcmp(w->contender, a->backend) == 0)
            matched |= add_match(&p, w, b->backend, b_matched);
        if (!matched)
            p.unmatched[0][p.unmatched_count[0]++] = w;
    }
    for (const row *w = b->rows; w != b->end; w++) {
        if (!b_matched[w - b->rows] && !w->excluded)
            p.unmatched[1][p.unmatched_count[1]++] = w;
        p.wrong += !w->excluded && w->skipped && strcmp(w->skipped, WRONG_RESULT) == 0;
    }
    qsort(p.matches, p.count, sizeof *p.matches, match_order);
    return p;
}
