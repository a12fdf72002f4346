/* The bound.
 *
 * Count the bias as a weight on an input of 1. Let v be the snapshot, X the margin option, r the
 * radius and N >= |x| >= 1 a row's norm. A row is left out only if the filter, with r added to its
 * slack, is sure of it, and so y v . x - X > r N. For any weights w and any t > 0,
 *
 *     y w . x - X  =  t (y v . x - X) + (t - 1) X + y (w - t v) . x
 *                  >  N (t r - max(0, 1 - t) X - |w - t v|).
 *
 * t = w . v / v . v makes |w - t v| least, with square w . w - t (w . v). The rule's score is
 * within (n + 2) 2^-53 |w| N of w . x, so the row is no mistake while the bracket passes that. What
 * the bracket has to spare, w may travel before it is checked again.
 *
 * Each dot product here is within (n + 4) 2^-53 of the product of its vectors' lengths, so the
 * computed square is within 8 (n + 4) 2^-53 |w|^2 of the true one, and that is added. It also puts
 * at least 2^-26 |w| on the distance, far more than the rule's error and the rounding of its
 * updates. Lengths are kept between 2^-60 and 2^60, so nothing underflows or overflows. */
#include "screen.h"

#include <math.h>
#include <string.h>

enum { SAMPLE_BLOCKS = 8, PACKED_BYTES_PER_ROW = 16, ANCHOR_ROUNDINGS = 8 /* see sieve.c */ };

void pla_screen_open(screen *sc, size_t features, size_t sharers, pool *memory)
{
    *sc = (screen){.features = features,
                   .sharers = sharers,
                   .snapshot.w = pla_pool_zeros(memory, features, sizeof(double)),
                   .sum.w = pla_pool_zeros(memory, features, sizeof(double)),
                   .shadow = pla_pool_zeros(memory, features, sizeof(float))};
}

void pla_screen_close(screen *sc)
{
    pla_pool_release(&sc->lists);
}

static bool in_range(double length)
{
    return length > 1 / FILTER_MAX_LENGTH && length < FILTER_MAX_LENGTH;
}

double pla_screen_watch(screen *sc, plane p, double length, double margin)
{
    const size_t n = sc->features;
    sc->multiple = 0;
    if (!in_range(length))
        return 0;
    pla_axpy_f64(n, 1, p.w, sc->sum.w);
    sc->sum.bias += p.bias;
    sc->sightings++;
    if (sc->snapshot_squared == 0)
        return 0;

    const double along = pla_dot_f64(n, p.w, sc->snapshot.w) + p.bias * sc->snapshot.bias;
    const double t = along / sc->snapshot_squared;
    if (!(t > 0))
        return 0;
    if (2 * t * along >= length * length)
        sc->multiple = t;
    const double rounding = 8 * (double)(n + 4) * 0x1p-53;
    const double distance = sqrt(length * length * (1 + rounding) - t * along);
    const double needed = distance + (t < 1 ? (1 - t) * margin : 0);
    if (needed > t * sc->widest)
        sc->widest = needed / t;
    /* The scan adds up its path in floats. */
    return sc->kept.places ? 0.999 * (t * sc->radius - needed) : 0;
}

static uint64_t near_rows(const filter_kernels *kernels, const span *all, size_t first,
                          const filter *f, float *scores)
{
    return kernels->judge(all, first, smaller(BLOCK_ROWS, all->count - first), f, scores).doubtful;
}

static size_t estimate_near_rows(const filter_kernels *kernels, const span *all, const filter *f)
{
    const size_t step = larger(all->count / SAMPLE_BLOCKS, BLOCK_ROWS);
    size_t near = 0;
    size_t seen = 0;
    for (size_t first = 0; first < all->count; first += step) {
        near += (size_t)__builtin_popcountll(near_rows(kernels, all, first, f, NULL));
        seen += smaller(BLOCK_ROWS, all->count - first);
    }
    return (size_t)((double)near / (double)seen * (double)all->count);
}

/* One pass over the rows, which fills the anchors and lists up to `most` places. Returns how many
 * are near, or SIZE_MAX if they did not fit. */
static size_t survey(screen *sc, const filter_kernels *kernels, const span *all, const filter *f,
                     float slack, uint32_t *places, size_t most)
{
    size_t count = places ? 0 : SIZE_MAX;
    for (size_t first = 0; first < all->count && (sc->anchors || count <= most);
         first += BLOCK_ROWS) {
        float scores[BLOCK_ROWS + 2];
        uint64_t near = near_rows(kernels, all, first, f, sc->anchors ? scores : NULL);
        for (; places && near && count <= most; near &= near - 1)
            places[count++] = (uint32_t)first + (uint32_t)__builtin_ctzll(near);
        for (size_t i = first; sc->anchors && i < smaller(first + BLOCK_ROWS, all->count); i++)
            sc->anchors[i] = scores[i - first] - slack * all->norms[i];
    }
    return count <= most ? count : SIZE_MAX;
}

/* Rows that take little room are copied, so that the scan finds them together and in cache. */
static void pack_rows(screen *sc, size_t row_bytes, size_t all_rows)
{
    span *kept = &sc->kept;
    const bool small = kept->count * row_bytes <= all_rows * PACKED_BYTES_PER_ROW / sc->sharers;
    char *values =
        small && !kept->weights ? pla_pool_optional(&sc->lists, kept->count, row_bytes) : NULL;
    if (!values)
        return;
    for (size_t i = 0; i < kept->count; i++)
        memcpy(values + i * row_bytes, span_values(kept, i), row_bytes);
    kept->values = values;
    kept->pitch = row_bytes;
    kept->rows = NULL;
    kept->lookahead = 0;
}

static void keep_rows(screen *sc, const span *all, uint32_t *places, size_t count)
{
    uint32_t *rows = all->rows ? pla_pool_array(&sc->lists, count, sizeof *rows) : places;
    int32_t *labels = pla_pool_array(&sc->lists, count, sizeof *labels);
    float *norms = pla_pool_array(&sc->lists, count, sizeof *norms);
    if (sc->lists.failed)
        return;
    for (size_t i = 0; i < count; i++) {
        rows[i] = (uint32_t)span_row(all, places[i]);
        labels[i] = all->labels[places[i]];
        norms[i] = all->norms[places[i]];
    }
    sc->kept = *all;
    sc->kept.count = sc->kept.extent = count;
    sc->kept.rows = rows;
    sc->kept.places = places;
    sc->kept.labels = labels;
    sc->kept.norms = norms;
}

void pla_screen_rebuild(screen *sc, const backend *b, const layout *l, const span *all,
                        int32_t positive, double margin)
{
    if (sc->sightings == 0)
        return;
    /* The weights swing about their mean, so that is the snapshot that they stay nearest to. */
    for (size_t j = 0; j < sc->features; j++)
        sc->snapshot.w[j] = sc->sum.w[j] / (double)sc->sightings;
    sc->snapshot.bias = sc->sum.bias / (double)sc->sightings;
    memset(sc->sum.w, 0, sc->features * sizeof *sc->sum.w);
    sc->sum.bias = 0;
    sc->sightings = 0;

    const arithmetic a = float_arithmetic(l->type);
    filter f = {.positive = positive};
    const float precision = pla_filter_precision(b->lanes, a, l->features, ANCHOR_ROUNDINGS);
    const double length =
        pla_filter_follow(&f, b, a, l->features, sc->snapshot, margin, precision, sc->shadow);
    const double growth = sc->snapshot_squared > 0 ? length / sqrt(sc->snapshot_squared) : 0;
    sc->radius = sc->widest * growth;
    sc->widest = 0;
    sc->snapshot_squared = in_range(length) ? length * length : 0;
    sc->kept.places = NULL;

    sc->anchored = sc->anchors && in_range(length);
    pla_pool_release(&sc->lists);
    if (!in_range(length))
        return;

    const size_t most = 3 * all->count / larger(sc->sharers, 5);
    const float slack = f.slack;
    f.slack += (float)(1.001 * sc->radius);
    const bool selective = sc->radius > 0 && estimate_near_rows(&b->filters[a], all, &f) <= most;
    uint32_t *places = selective ? pla_pool_array(&sc->lists, most + 1, sizeof *places) : NULL;
    const size_t count = survey(sc, &b->filters[a], all, &f, slack, places, most);
    if (places && count != SIZE_MAX)
        keep_rows(sc, all, places, count);
    if (sc->kept.places)
        pack_rows(sc, l->features * type_size(l->type), all->count);
}

size_t pla_screen_find(const screen *sc, size_t place, size_t guess)
{
    const uint32_t *places = sc->kept.places;
    if (guess > 0 && guess < sc->kept.count && places[guess - 1] < place && places[guess] >= place)
        return guess;
    size_t first = 0;
    for (size_t left = place ? sc->kept.count : 0; left > 0;) {
        const size_t half = left / 2;
        first += places[first + half] < place ? left - half : 0;
        left = half;
    }
    return first;
}
