/* One pass along the features: some rows of a tile against some estimators.
 *
 *   FORMAT          the prefix of the vocabulary's words for the weights
 *   WEIGHT, VECTOR  their C type, alone and in lanes
 *   SUM, AS_FLOAT   the vector that adds up their products, and how it becomes floats */

#define WORD(word) PASTE(FORMAT, word)

INLINE void NAME(add_products)(pass s, const tile *t, const estimator *set, size_t j, size_t way,
                               SUM sums[][PASS_DEPTH][GROUP_LANES])
{
    VECTOR x[GROUP_LANES];
    UNROLLED
    for (size_t r = 0; r < s.rows; r++) {
        x[r] = WORD(load_packed)(s.packing, t->rows + (s.top + r) * t->pitch, j);
        if (s.depth > 1)
            KEEP_IN_REGISTER(x[r]);
    }
    UNROLLED
    for (size_t k = 0; k < s.depth; k++) {
        VECTOR w = WORD(load)((const WEIGHT *)set[k].w + j);
        KEEP_IN_REGISTER(w);
        UNROLLED
        for (size_t r = 0; r < s.rows; r++)
            sums[way][k][r] = WORD(mul_add)(sums[way][k][r], x[r], w);
    }
}

/* Writes the lanes of each product over the features from j to `end` - 1. */
INLINE void NAME(pass)(pass s, tile *t, const estimator *set, size_t j, size_t end,
                       f32v out[][GROUP_LANES])
{
    const size_t step = pass_step(s.packing);
    const size_t ways = s.rows * s.depth <= 4 ? 2 : 1; /* few sums would wait on each other */
    const size_t ahead_lines = s.streams ? lines_per_step(s.packing, s.rows) : 0;
    const size_t pace = t->pace;
    const char *ahead = t->ahead;
    const size_t rate = smaller(sizeof(WEIGHT) * s.rows / PAIR, FETCH_RATE);
    const bool fetches = has_integers(s.packing);
    const char *fetched = fetches ? next_fetch(t->fetcher, (end - j) * rate, t->rows) : t->rows;
    SUM sums[2][PASS_DEPTH][GROUP_LANES] = {0};
    for (; j + (ways - 1) * step < end; j += ways * step) {
        UNROLLED
        for (size_t line = 0; line < ways * ahead_lines; line++, ahead += pace)
            prefetch(ahead);
        if (fetches)
            prefetch_lines(fetched, ways * step * rate);
        fetched += ways * step * rate;
        UNROLLED
        for (size_t way = 0; way < ways; way++)
            NAME(add_products)(s, t, set, j + way * step, way, sums);
    }
    if (ways > 1 && j < end)
        NAME(add_products)(s, t, set, j, 0, sums);
    t->ahead = ahead;
    UNROLLED
    for (size_t k = 0; k < s.depth; k++) {
        UNROLLED
        for (size_t r = 0; r < s.rows; r++) {
            if (ways > 1)
                sums[0][k][r] += sums[1][k][r];
            out[k][s.top + r] = AS_FLOAT(sums[0][k][r]);
        }
    }
}

#undef VECTOR
#undef WORD
#undef FORMAT
#undef WEIGHT
#undef SUM
#undef AS_FLOAT
