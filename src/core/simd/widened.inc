/* What rows.inc does for a common type, done for another by widening a piece of each row to floats
 * at a time. Parameters: see type.inc. */

/* `out` has room for whole vectors. */
static __attribute__((noinline)) void NAME(widen)(const void *values, size_t first, size_t count,
                                                  float *out)
{
    const ELEMENT *x = (const ELEMENT *)values + first;
    size_t j = 0;
    for (; j + F32_LANES <= count; j += F32_LANES)
        f32_store(out + j, PASTE(f32_load, FORMAT)(x + j));
    if (j < count)
        f32_store(out + j, PASTE(PASTE(f32_load, FORMAT), first)(x + j, count % F32_LANES));
}

static void NAME(add_rows)(size_t count, const void *const *rows, const double *steps, size_t n,
                           double *w)
{
    _Alignas(CACHE_LINE) float floats[WIDENED_ROWS][WIDENED_COLUMNS];
    const void *pieces[WIDENED_ROWS];
    for (size_t i = 0; i < count; i += WIDENED_ROWS) {
        const size_t height = smaller(count - i, WIDENED_ROWS);
        for (size_t j = 0; j < n; j += WIDENED_COLUMNS) {
            const size_t width = smaller(n - j, WIDENED_COLUMNS);
            for (size_t r = 0; r < height; r++) {
                NAME(widen)(rows[i + r], j, width, floats[r]);
                pieces[r] = floats[r];
            }
            add_rows_f32(height, pieces, steps + i, width, w + j);
        }
    }
}

static void NAME(add_scores)(const void *const *rows, size_t first, size_t columns, size_t n,
                             size_t vectors, const double *w, double *out)
{
    _Alignas(CACHE_LINE) float floats[EXACT_ROWS][EXACT_COLUMNS];
    const void *pieces[EXACT_ROWS];
    for (size_t r = 0; r < EXACT_ROWS; r++) {
        NAME(widen)(rows[r], first, columns, floats[r]);
        pieces[r] = floats[r];
    }
    add_scores_f32(pieces, 0, columns, n, vectors, w, out);
}

/* Does `statement` for each piece of x: the `count` floats that stand for its values from j. */
#define FOR_PIECES(statement)                                                                      \
    for (size_t j = 0; j < n; j += WIDENED_COLUMNS) {                                              \
        _Alignas(CACHE_LINE) float floats[WIDENED_COLUMNS];                                        \
        const size_t count = smaller(n - j, WIDENED_COLUMNS);                                      \
        NAME(widen)(x, j, count, floats);                                                          \
        (statement);                                                                               \
    }

static double NAME(magnitude)(size_t n, const void *x)
{
    double most = 0;
    FOR_PIECES(most = fmax(most, magnitude_f32(count, floats)))
    return most;
}

static bool NAME(to_bytes)(size_t n, const void *x, uint8_t *out)
{
    bool whole = true;
    FOR_PIECES(whole &= to_bytes_f32(count, floats, out + j))
    return whole;
}

static void NAME(add_values)(size_t n, const void *x, const double *first, double *sums,
                             double *spread)
{
    FOR_PIECES(add_values_f32(count, floats, first + j, sums + j, spread + j))
}

static void NAME(add_squares)(size_t n, const void *x, const double *mean, double *squares)
{
    FOR_PIECES(add_squares_f32(count, floats, mean + j, squares + j))
}

static void NAME(standardize)(size_t n, const void *x, const double *mean, const double *sd,
                              double *out)
{
    FOR_PIECES(standardize_f32(count, floats, mean + j, sd + j, out + j))
}

#undef FOR_PIECES
