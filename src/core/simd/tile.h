/* A tile is the few rows that are scored together. panels.h, floats.h and integers.h each give:
 *
 *   DEPTH          the estimators that are scored at once, as many as the registers hold sums for
 *   PARTS, scores  how many vectors, of which type, hold a float for each row
 *   LANES          the floats in each
 *   WORD           the vocabulary's words for that type
 *   load           makes the rows from a position ready to be scored
 *   score          gives their scores under `depth` estimators
 *   add            adds a multiple of one row to an estimator; false if that would leave its range
 *   rescore        then brings the scores of the later rows up to date */
#ifndef PLA_SIMD_TILE_H
#define PLA_SIMD_TILE_H

#include "core/simd/fetcher.h"

typedef struct tile {
    _Alignas(CACHE_LINE) float norms[MAX_LANES];
    float slacks[MAX_LANES];
    float scales[GROUP_LANES];
    float zeros[GROUP_LANES];
    float anchors[GROUP_LANES];
    const int32_t *labels;
    size_t first; /* the position of its first row */
    size_t features;
    const char *rows; /* as packed */
    size_t pitch;
    float *columns; /* of a panel */

    const char *ahead; /* the next block's bytes, of which each prefetch takes `pace` */
    size_t pace;
    fetcher *fetcher;
} tile;

INLINE bool is_transposed(packing p)
{
    return p == AS_PANELS;
}

/* An update of one estimator on a row of the tile. */
typedef struct move {
    size_t row;
    float step;
    float bias_input;
} move;

/* Notes row i, which is not surely right. Within the band the estimate's sign is a guess, which is
 * nearly always right and is checked later. Returns whether to update on the row. */
INLINE bool note_row(estimator *e, size_t i, bool surely_wrong, bool seems_right, double weight)
{
    unsigned note = NOTE_UPDATED | NOTE_SURE;
    if (__builtin_expect(!surely_wrong || weight == 0, 0))
        note = seems_right || weight == 0 ? 0 : NOTE_UPDATED;
    e->notes[e->noted++] = (uint16_t)(i | note);
    return note;
}

/* For an update whose step has that size, on a row with that norm and slack. */
INLINE bool take_room(estimator *e, float size, float norm)
{
    return (e->room -= size * norm) >= 0;
}

/* After the update. Of an exact estimator, only the bias is rounded. */
INLINE void widen_band(bool exact, estimator *e, float size, float norm, float slack)
{
    const float rounding = UPDATE_ROUNDING * (exact ? fabsf(e->bias) : e->length);
    e->error = (e->error + rounding) + (exact ? 0 : size * slack);
    e->length = (e->length + rounding) + size * (norm + slack);
}

#endif
