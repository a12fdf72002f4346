#include "workloads/synthetic.h"

#include "core/base/random.h"
#include "workloads/elements.h"

#include <pla/generate.h>

#include <math.h>
#include <stdlib.h>

enum { SEED = 1 };

/* `chance` is good to three decimals. */
static bool happens(generator *g, double chance)
{
    return random_below(g, 1000) < 1000 * chance;
}

static void release_source(void *source)
{
    pla_generator_free(source);
}

/* Rows of doubles. The source is kept. */
static pla_generator *gaussian_rows(size_t features, double gap, double flip)
{
    pla_recipe wanted = PLA_RECIPE_INIT;
    wanted.features = features;
    wanted.gap = gap;
    wanted.flip = flip;
    wanted.seed = SEED;
    pla_generator *source = NULL;
    pla_error error;
    if (pla_generator_create(&wanted, &source, &error) != PLA_OK)
        die(EXIT_FAILURE, "%s", error.message);
    return keep(source, release_source);
}

SPECIALIZED double *column_means(pla_type type, const void *values, size_t rows, size_t features)
{
    double *means = allocate(features, sizeof *means);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < features; j++)
            means[j] += value_at(type, values, i * features + j);
    for (size_t j = 0; j < features; j++)
        means[j] /= (double)rows;
    return means;
}

void standardize(double *values, size_t rows, size_t features)
{
    double *means = column_means(PLA_F64, values, rows, features);
    double *squares = allocate(features, sizeof *squares);
    for (double *row = values; row != values + rows * features; row += features)
        for (size_t j = 0; j < features; j++) {
            row[j] -= means[j];
            squares[j] += row[j] * row[j];
        }
    for (double *row = values; row != values + rows * features; row += features)
        for (size_t j = 0; j < features; j++)
            row[j] /= sqrt(squares[j] / (double)rows);
}

void embed(const pla_matrix *pixels, size_t width, float *out)
{
    /* Enough rows to share each load of a direction, and few enough to stay in the cache. */
    enum { BLOCK_ROWS = 64 };
    const size_t n = pixels->features;
    float *directions = allocate(width * n, sizeof *directions);
    pla_generator *source = gaussian_rows(1, 0, 0);
    for (size_t j = 0; j < width * n; j++) {
        double value = 0;
        pla_generator_draw(source, 1, &value, &(int32_t){0});
        directions[j] = (float)(value / sqrt((double)n) / UINT8_MAX);
    }

    double *means = column_means(PLA_U8, pixels->values, pixels->rows, n);
    float *block = allocate(BLOCK_ROWS * n, sizeof *block);
    for (size_t first = 0; first < pixels->rows; first += BLOCK_ROWS) {
        const size_t rows = pixels->rows - first < BLOCK_ROWS ? pixels->rows - first : BLOCK_ROWS;
        for (size_t i = 0; i < rows; i++)
            for (size_t j = 0; j < n; j++)
                block[i * n + j] =
                    (float)(value_at(PLA_U8, pixels->values, (first + i) * n + j) - means[j]);
        pla_dot_rows_f32(rows, n, block, n, width, directions, out + first * width);
    }
    for (size_t j = 0; j < pixels->rows * width; j++)
        out[j] = out[j] > 0 ? out[j] : 0;
}

static int32_t largest_of(const double *row, size_t count)
{
    size_t largest = 0;
    for (size_t j = 1; j < count; j++)
        if (row[j] > row[largest])
            largest = j;
    return (int32_t)largest;
}

static void draw_gaussian(dataset *d, const recipe *r, int32_t *labels)
{
    pla_generator *source = gaussian_rows(r->features, r->gap, r->flip);
    void *values = allocate(r->rows * r->features, type_size(r->type));
    double *row = allocate(r->features, sizeof *row);
    for (size_t i = 0; i < r->rows; i++) {
        pla_generator_draw(source, 1, row, &labels[i]);
        labels[i] = r->classes > 2 ? largest_of(row, r->classes) : labels[i] > 0;
        for (size_t j = 0; j < r->features; j++)
            set_element(r->type, values, i * r->features + j,
                        r->type == PLA_U8 ? fmin(fmax(128.5 + 32 * row[j], 0), 255)
                                          : row[j] + r->offset);
    }
    d->data.x.values = values;
}

static void draw_clusters(dataset *d, const recipe *r, int32_t *labels)
{
    pla_generator *source = gaussian_rows(r->features, 0, 0);
    double *centres = allocate(d->classes * r->features, sizeof *centres);
    double *values = allocate(r->rows * r->features, sizeof *values);
    pla_generator_draw(source, d->classes, centres, labels);
    pla_generator_draw(source, r->rows, values, labels);
    generator g = {SEED};
    for (size_t i = 0; i < r->rows; i++) {
        const size_t k = happens(&g, r->majority) ? 0 : random_below(&g, (uint32_t)d->classes);
        labels[i] = (int32_t)k;
        for (size_t j = 0; j < r->features; j++)
            values[i * r->features + j] += r->signal * centres[k * r->features + j];
    }
    standardize(values, r->rows, r->features);
    d->data.x.values = values;
}

enum { ANSWERS_PER_ROW = 14 };

/* Each row has one entry in each of a few equal runs of columns, as a coded census form does. */
static void draw_one_hot(dataset *d, const recipe *r, int32_t *labels)
{
    size_t *starts = allocate(r->rows + 1, sizeof *starts);
    uint32_t *columns = allocate(r->rows * ANSWERS_PER_ROW, sizeof *columns);
    void *values = allocate(r->rows * ANSWERS_PER_ROW, type_size(r->type));
    generator g = {SEED};
    size_t entry = 0;
    for (size_t i = 0; i < r->rows; i++) {
        double side = 0;
        for (size_t answer = 0; answer < ANSWERS_PER_ROW; answer++, entry++) {
            const size_t first = answer * r->features / ANSWERS_PER_ROW;
            const size_t end = (answer + 1) * r->features / ANSWERS_PER_ROW;
            columns[entry] = (uint32_t)first + random_below(&g, (uint32_t)(end - first));
            set_element(r->type, values, entry, 1);
            generator weight = {columns[entry]};
            side += (double)random_below(&weight, 2001) - 1000;
        }
        starts[i + 1] = entry;
        labels[i] = (side > 0) != happens(&g, r->flip);
    }
    d->data.x.values = values;
    d->data.x.starts = starts;
    d->data.x.columns = columns;
}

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

/* Sparse rows of unit length that stand in for short texts on several topics. */
static void draw_texts(dataset *d, const recipe *r, int32_t *labels)
{
    size_t *starts = allocate(r->rows + 1, sizeof *starts);
    uint32_t *columns = allocate(r->rows * MOST_TERMS, sizeof *columns);
    double *values = allocate(r->rows * MOST_TERMS, sizeof *values);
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

dataset synthesize(const recipe *r)
{
    static void (*const draw[])(dataset *, const recipe *, int32_t *) = {[GAUSSIAN] = draw_gaussian,
                                                                         [ONE_HOT] = draw_one_hot,
                                                                         [CLUSTERS] = draw_clusters,
                                                                         [TF_IDF] = draw_texts,
                                                                         [HASHED] = draw_texts};
    int32_t *labels = allocate(r->rows, sizeof *labels);
    dataset d = {.data.x = {.type = r->type, .rows = r->rows, .features = r->features},
                 .data.labels = labels,
                 .classes = r->classes ? r->classes : 2};
    draw[r->origin](&d, r, labels);
    return d;
}
