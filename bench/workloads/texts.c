#include "workloads/texts.h"

#include "workloads/chance.h"

#include <math.h>

/* These follow a corpus of quotations: about 22 distinct words a text, most texts shorter and a few
 * far longer, and the commonest word in nearly half of them. */
enum {
    VOCABULARY = 1 << 16,
    OCTAVES = 15,
    FEWEST_WORDS = 5,
    LENGTH_SPAN = 128,
    LENGTH_OCTAVES = 6,
    MOST_TERMS = 2 * (FEWEST_WORDS + LENGTH_SPAN)
};

typedef struct term {
    uint32_t column;
    double value;
} term;

/* Zipf's law in steps: each octave of ranks is about as likely as any other. */
static uint32_t draw_rank(generator *g, uint32_t ranks, uint32_t octaves)
{
    return random_below(g, ranks >> random_below(g, octaves));
}

/* Columns are scattered, as they are by an alphabet or a hash. A word's frequency halves with each
 * octave, so the logarithm of its rarity is the bit length of its rank. */
static term term_for(const recipe *r, uint64_t word, uint32_t rank)
{
    generator hash = {word};
    term t = {random_below(&hash, (uint32_t)r->features), 1};
    if (r->origin == HASHED)
        t.value = happens(&hash, 0.5) ? 1 : -1;
    else
        t.value += ilogb(rank + 1);
    return t;
}

/* A topic has a ranking of the words of its own. */
static size_t draw_terms(generator *g, const recipe *r, uint32_t topic, term *terms)
{
    size_t count = 0;
    uint64_t previous = 0;
    for (size_t left = FEWEST_WORDS + draw_rank(g, LENGTH_SPAN, LENGTH_OCTAVES); left > 0; left--) {
        const uint32_t rank = draw_rank(g, VOCABULARY, OCTAVES);
        const uint64_t word = 1 + rank + (happens(g, r->signal) ? (topic + 1) * VOCABULARY : 0);
        terms[count++] = term_for(r, word, rank);
        if (r->origin == HASHED && previous)
            terms[count++] = term_for(r, previous << 32 | word, rank);
        previous = word;
    }
    return count;
}

static int by_column(const void *left, const void *right)
{
    const term *a = left;
    const term *b = right;
    return (a->column > b->column) - (a->column < b->column);
}

void draw_texts(dataset *d, const recipe *r, int32_t *labels)
{
    size_t *starts = dataset_own(d, r->rows + 1, sizeof *starts);
    uint32_t *columns = dataset_own(d, r->rows * MOST_TERMS, sizeof *columns);
    double *values = dataset_own(d, r->rows * MOST_TERMS, sizeof *values);
    generator g = {SEED};
    size_t end = 0;
    for (size_t i = 0; i < r->rows; starts[++i] = end) {
        term terms[MOST_TERMS];
        const uint32_t topic = random_below(&g, (uint32_t)d->classes);
        const size_t count = draw_terms(&g, r, topic, terms);
        labels[i] = (int32_t)topic;
        /* Values are whole numbers, so the order that qsort gives equal columns changes no sum. */
        qsort(terms, count, sizeof *terms, by_column);
        for (size_t t = 0; t < count; t++) {
            end += t == 0 || terms[t].column != terms[t - 1].column;
            columns[end - 1] = terms[t].column;
            values[end - 1] += terms[t].value;
        }
        double squares = 0;
        for (size_t j = starts[i]; j < end; j++)
            squares += values[j] * values[j];
        for (size_t j = starts[i]; j < end; j++)
            values[j] /= sqrt(squares);
    }
    d->data.x.values = values;
    d->data.x.starts = starts;
    d->data.x.columns = columns;
}
