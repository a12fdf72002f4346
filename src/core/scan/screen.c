/* The bound.
 *
 * Count the bias as a weight on an input of 1. Let v be the snapshot, X the margin option, r the
 * radius and N >= |x| >= 1 a row's norm. A row is left out only if an estimator of v, with r added
 * to its error, is sure of it, and so y v . x - X > r N. For any weights w and any t > 0,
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
#include "core/scan/screen.h"

#include <math.h>
#include <string.h>

enum { SAMPLE_STRIPS = 8 }; /* which tell whether a whole survey is worth making */

/* A scan adds up its path in floats, and the radius is added to one. */
#define FLOAT_ALLOWANCE 1.001

void pla_screen_open(screen *sc, size_t features, budget *spare, pool *memory)
{
    *sc = (screen){.features = features,
                   .snapshot.w = pla_pool_zeros(memory, features, sizeof(double)),
                   .sum.w = pla_pool_zeros(memory, features, sizeof(double)),
                   .spare = spare};
}

void pla_screen_clear(screen *sc)
{
    if (sc->listed)
        pla_packed_return(&sc->packed, sc->spare);
    pla_pool_release(&sc->list);
    sc->listed = false;
    sc->room = 0;
}

static double squared_length(size_t n, plane p)
{
    return pla_dot_f64(n, p.w, p.w) + p.bias * p.bias;
}

static bool in_range(double squared)
{
    const double most = (double)MAX_ESTIMATED_LENGTH * MAX_ESTIMATED_LENGTH;
    return squared > 1 / most && squared < most;
}

void pla_screen_watch(screen *sc, plane p, double margin)
{
    const size_t n = sc->features;
    const double squared = squared_length(n, p);
    sc->room = 0;
    if (!in_range(squared))
        return;
    pla_axpy_f64(n, 1, p.w, sc->sum.w);
    sc->sum.bias += p.bias;
    sc->sightings++;
    if (sc->snapshot_squared == 0)
        return;

    const double along = pla_dot_f64(n, p.w, sc->snapshot.w) + p.bias * sc->snapshot.bias;
    const double t = along / sc->snapshot_squared;
    if (!(t > 0))
        return;
    const double rounding = 8 * (double)(n + 4) * 0x1p-53;
    const double distance = sqrt(squared * (1 + rounding) - t * along);
    const double needed = distance + (t < 1 ? (1 - t) * margin : 0);
    if (needed > t * sc->widest)
        sc->widest = needed / t;
    if (sc->listed)
        sc->room = (t * sc->radius - needed) / FLOAT_ALLOWANCE;
}

/* The weights swing about their mean, so that is the snapshot that they stay nearest to. */
static void take_snapshot(screen *sc)
{
    for (size_t j = 0; j < sc->features; j++)
        sc->snapshot.w[j] = sc->sum.w[j] / (double)sc->sightings;
    sc->snapshot.bias = sc->sum.bias / (double)sc->sightings;
    memset(sc->sum.w, 0, sc->features * sizeof *sc->sum.w);
    sc->sum.bias = 0;
    sc->sightings = 0;

    const double squared = squared_length(sc->features, sc->snapshot);
    const bool comparable = sc->snapshot_squared > 0 && in_range(squared);
    sc->radius = comparable ? sc->widest * sqrt(squared / sc->snapshot_squared) : 0;
    sc->widest = 0;
    sc->snapshot_squared = in_range(squared) ? squared : 0;
}

static bool looks_selective(judge *j, const estimator *e, size_t most)
{
    const size_t rows = j->packed.rows->count;
    const size_t step = round_up(rows / SAMPLE_STRIPS + 1, STRIP);
    size_t near = 0;
    size_t seen = 0;
    for (size_t first = 0; first < rows; first += step) {
        seen += pla_judge_estimate(j, first, e, 1);
        near += (size_t)__builtin_popcountll(pla_judge_verdicts(j, 0, e).doubtful);
    }
    return near * rows <= most * seen;
}

/* Returns how many rows are near, or more than `most` if they do not fit. */
static size_t survey(judge *j, const estimator *e, uint32_t *places, size_t most)
{
    size_t count = 0;
    for (size_t first = 0, rows; first < j->packed.rows->count && count <= most; first += rows) {
        rows = pla_judge_estimate(j, first, e, 1);
        for (uint64_t near = pla_judge_verdicts(j, 0, e).doubtful; near; near &= near - 1)
            places[count++] = (uint32_t)first + (uint32_t)__builtin_ctzll(near);
    }
    return count;
}

void pla_screen_rebuild(screen *sc, judge *j, estimator *e, size_t most)
{
    const sequence *all = j->packed.rows;
    if (sc->sightings == 0)
        return;
    pla_screen_clear(sc);
    take_snapshot(sc);
    if (!(sc->radius > 0))
        return;
    pla_estimator_set(e, j->packed.packing, sc->features, sc->snapshot, 0);
    e->error += (float)(FLOAT_ALLOWANCE * sc->radius);
    if (!looks_selective(j, e, most))
        return;
    uint32_t *places = pla_pool_array(&sc->list, most + STRIP, sizeof *places);
    if (!places)
        return;
    const size_t count = survey(j, e, places, most);
    if (count > most)
        return;
    uint32_t *order = all->order ? pla_pool_array(&sc->list, count, sizeof *order) : places;
    if (!order)
        return;
    for (size_t i = 0; all->order && i < count; i++)
        order[i] = all->order[places[i]];
    sc->near = (sequence){all->data, all->scaling, count, order, places};
    sc->packed = pla_packed_picks(&sc->near, &j->packed, places);
    pla_packed_keep(&sc->packed, sc->spare, &sc->list);
    sc->listed = true;
}

size_t pla_screen_find(const screen *sc, size_t place)
{
    size_t first = 0;
    for (size_t left = place ? sc->near.count : 0; left > 0; left /= 2)
        first += sc->near.places[first + left / 2] < place ? left - left / 2 : 0;
    return first;
}
