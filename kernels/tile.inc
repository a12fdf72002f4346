/* Estimated scores for a tile of rows. Parameters: see filter.inc. Sums are formed in any order. */

typedef struct NAME(tile) {
    const ELEMENT *row[MAX_HEIGHT];
    const WEIGHT *w[MAX_DEPTH];
    SUM sums[MAX_DEPTH][MAX_HEIGHT];
} NAME(tile);

/* Adds the products of the `lanes` features from j to the sums from `slot` on. */
INLINE void NAME(tile_step)(NAME(tile) * t, shape shape, size_t slot, size_t j, size_t lanes)
{
    VECTOR w[MAX_DEPTH];
    UNROLLED
    for (size_t k = 0; k + shape.squares < shape.depth; k++) {
        w[k] = WORD(load)(t->w[k] + j);
        KEEP_IN_REGISTER(w[k]);
    }
    UNROLLED
    for (size_t r = 0; r < shape.height; r++) {
        VECTOR x = lanes == LANES ? LOAD(t->row[r] + j) : LOAD_FIRST(t->row[r] + j, lanes);
        if (shape.depth > 1)
            KEEP_IN_REGISTER(x);
        if (shape.squares)
            w[shape.depth - 1] = x;
        UNROLLED
        for (size_t k = 0; k < shape.depth; k++)
            t->sums[k][slot + r] = WORD(mul_add)(t->sums[k][slot + r], x, w[k]);
    }
}

INLINE void NAME(tile_dots)(NAME(tile) * t, shape shape, size_t n, group dots[][MAX_GROUPS])
{
    /* A small tile takes several vectors of each row at once, to keep enough sums in flight. */
    const size_t ways = shape.vectors ? 1 : MAX_HEIGHT / (shape.height * shape.depth);
    UNROLLED
    for (size_t k = 0; k < shape.depth; k++) {
        UNROLLED
        for (size_t r = 0; r < MAX_HEIGHT; r++)
            t->sums[k][r] = (SUM){0};
    }

    size_t j = 0;
    if (shape.vectors) {
        UNROLLED
        for (; j < (shape.vectors - 1) * LANES; j += LANES)
            NAME(tile_step)(t, shape, 0, j, LANES);
    } else {
        for (; j + ways * LANES <= n; j += ways * LANES) {
            UNROLLED
            for (size_t way = 0; way < ways; way++)
                NAME(tile_step)(t, shape, way * shape.height, j + way * LANES, LANES);
        }
        for (; ways > 1 && j + LANES <= n; j += LANES)
            NAME(tile_step)(t, shape, 0, j, LANES);
    }
    if (shape.vectors && n - j == LANES)
        NAME(tile_step)(t, shape, 0, j, LANES);
    else if (LANES > 1 && j < n)
        NAME(tile_step)(t, shape, 0, j, (n - j) % LANES);

    UNROLLED
    for (size_t k = 0; k < shape.depth; k++) {
        UNROLLED
        for (size_t slot = ways * shape.height - 1; slot >= shape.height; slot--)
            t->sums[k][partner(slot)] += t->sums[k][slot];
        UNROLLED
        for (size_t r = 0; r < shape.height; r += GROUP_LANES)
            dots[k][r / GROUP_LANES] = SUMS(t->sums[k] + r);
    }
}

/* Scores the visits from `at`. Past the end of the span, the last row is repeated. */
INLINE void NAME(tile_at)(const span *s, size_t at, shape shape, const void *const *w,
                          group dots[][MAX_GROUPS])
{
    NAME(tile) t;
    UNROLLED
    for (size_t k = 0; k + shape.squares < shape.depth; k++)
        t.w[k] = w[k];
    const char *values = s->values;
    if (__builtin_expect(at + shape.height > s->count, 0)) {
        UNROLLED
        for (size_t r = 0; r < shape.height; r++)
            t.row[r] = span_values(s, smaller(at + r, s->count - 1));
    } else if (s->rows) {
        UNROLLED
        for (size_t r = 0; r < shape.height; r++)
            t.row[r] = (const void *)(values + s->rows[at + r] * s->pitch);
    } else {
        UNROLLED
        for (size_t r = 0; r < shape.height; r++)
            t.row[r] = (const void *)(values + (at + r) * s->pitch);
    }
    if (s->lookahead)
        prefetch_rows(s, at, shape.height, s->features * sizeof(ELEMENT));
    NAME(tile_dots)(&t, shape, s->features, dots);
}
