/* Packing dense rows of one type. Parameters: see type.inc. */

#define LOAD PASTE(f32_load, FORMAT)
#define LOAD_FIRST PASTE(LOAD, first)

/* One step of `narrow`, on the `count` features from j. */
INLINE void NAME(narrow_step)(const void *const *rows, size_t ahead, size_t j, size_t count,
                              bool stores, char *out, size_t pitch, f32v *squares)
{
    UNROLLED
    for (size_t r = 0; r < GROUP_LANES; r++) {
        const ELEMENT *from = (const ELEMENT *)rows[r] + j;
        f32v x = count == F32_LANES ? LOAD(from) : LOAD_FIRST(from, count);
        KEEP_IN_REGISTER(x);
        prefetch_lines((const ELEMENT *)rows[ahead + r] + j, sizeof(ELEMENT[F32_LANES]));
        squares[r] = f32_mul_add(squares[r], x, x);
        if (stores)
            f32_store((float *)(out + r * pitch) + j, x);
    }
}

/* Reads a group of rows as floats, which may go to `out`, and returns their norms. Partial vectors
 * go first, since each may spill into the next row's place. */
INLINE group NAME(narrow)(const void *const *rows, size_t ahead, size_t n, bool stores, char *out,
                          size_t pitch)
{
    f32v squares[GROUP_LANES] = {0};
    const size_t whole = n - n % F32_LANES;
    if (whole < n)
        NAME(narrow_step)(rows, ahead, whole, n % F32_LANES, stores, out, pitch, squares);
    for (size_t j = 0; j < whole; j += F32_LANES)
        NAME(narrow_step)(rows, ahead, j, F32_LANES, stores, out, pitch, squares);
    return norms_from_squares(f32_sums(squares), n);
}

INLINE void NAME(narrow_rows)(const void *const *rows, size_t count, size_t ahead, block b,
                              size_t first, bool stores, bool measures)
{
    for (size_t i = first; i < first + count; i += GROUP_LANES, rows += GROUP_LANES) {
        const group norms =
            NAME(narrow)(rows, ahead, b.features, stores, b.values + i * b.pitch, b.pitch);
        if (measures)
            group_store(b.norms + i, norms);
    }
}

static void NAME(pack_panels)(const void *const *rows, size_t count, size_t ahead, const block *b,
                              size_t first)
{
    NAME(narrow_rows)(rows, count, ahead, *b, first, true, false);
}

static void NAME(pack_floats)(const void *const *rows, size_t count, size_t ahead, const block *b,
                              size_t first)
{
    NAME(narrow_rows)(rows, count, ahead, *b, first, true, true);
}

static void NAME(measure)(const void *const *rows, size_t count, size_t ahead, const block *b)
{
    NAME(narrow_rows)(rows, count, ahead, *b, 0, false, true);
}

/* Unsigned bytes are their own packing. */
INLINE row_tail NAME(copy_bytes)(const uint8_t *x, const char *later, size_t n, uint8_t *out)
{
    f32v squares = {0};
    prefetch_bytes(later, n);
    memcpy(out, x, n);
    for (size_t first = 0; first < n; first += integer_run(AS_BYTES)) {
        const size_t end = smaller(first + integer_run(AS_BYTES), n);
        i32v sums = {0};
        size_t j = first;
        for (; j + I16_LANES <= end; j += I16_LANES)
            sums = i16_mul_add(sums, i16_load_u8(x + j), i16_load_u8(x + j));
        if (j < end) {
            const i16v last = i16_load_u8_first(x + j, (end - j) % I16_LANES);
            sums = i16_mul_add(sums, last, last);
        }
        squares += f32_from_i32(sums);
    }
    return (row_tail){norm_from_squares(squares, n), 0, 1, 0};
}

INLINE row_tail NAME(choose_scale)(packing p, const ELEMENT *x, const char *later, size_t n)
{
    enum { WAYS = 4, STEP = WAYS * F32_LANES };
    f32v squares[WAYS] = {0};
    f32v low[WAYS] = {0};
    f32v high[WAYS] = {0};
    size_t j = 0;
    for (; j + STEP <= n; j += STEP) {
        prefetch_lines(later + j * sizeof(ELEMENT), sizeof(ELEMENT[STEP]));
        UNROLLED
        for (size_t k = 0; k < WAYS; k++)
            widen_range(LOAD(x + j + k * F32_LANES), &squares[k], &low[k], &high[k]);
    }
    if (j < n)
        prefetch_bytes(later + j * sizeof(ELEMENT), (n - j) * sizeof(ELEMENT));
    for (; j + F32_LANES <= n; j += F32_LANES)
        widen_range(LOAD(x + j), squares, low, high);
    if (j < n)
        widen_range(LOAD_FIRST(x + j, (n - j) % F32_LANES), squares, low, high);
    return scale_for(p, n, (squares[0] + squares[1]) + (squares[2] + squares[3]),
                     f32_min(f32_min(low[0], low[1]), f32_min(low[2], low[3])),
                     f32_max(f32_max(high[0], high[1]), f32_max(high[2], high[3])));
}

INLINE row_tail NAME(round_row)(packing p, const ELEMENT *x, size_t n, row_tail tail, uint8_t *out)
{
    enum { STEP = 2 * F32_LANES };
    const f32v inverse = f32_all(1 / tail.scale);
    const f32v shift = f32_all(ROUNDER + tail.zero);
    f32v even = {0};
    f32v odd = {0};
    size_t j = 0;
    for (; j + STEP <= n; j += STEP) {
        even = round_vector(p, LOAD(x + j), inverse, shift, out, j, even);
        odd = round_vector(p, LOAD(x + j + F32_LANES), inverse, shift, out, j + F32_LANES, odd);
    }
    for (; j + F32_LANES <= n; j += F32_LANES)
        even = round_vector(p, LOAD(x + j), inverse, shift, out, j, even);
    if (j < n)
        odd = round_vector(p, LOAD_FIRST(x + j, (n - j) % F32_LANES), inverse, shift, out, j, odd);
    return with_residual(tail, n, even + odd);
}

/* Two rows' scales are chosen together, so that their latencies overlap. */
INLINE void NAME(pack_integers)(packing p, const void *const *rows, size_t count, size_t ahead,
                                const block *b, size_t first)
{
    const size_t n = b->features;
    const pla_type type = TYPE;
    const bool rounds = type != PLA_U8 || p != AS_BYTES;
    for (size_t i = 0; i < count; i += 2) {
        row_tail tails[2];
        for (size_t r = 0; r < 2 && rounds; r++)
            tails[r] = NAME(choose_scale)(p, rows[i + r], rows[i + r + ahead], n);
        for (size_t r = 0; r < 2; r++) {
            uint8_t *out = (uint8_t *)b->values + (first + i + r) * b->pitch;
            const row_tail tail = rounds
                                      ? NAME(round_row)(p, rows[i + r], n, tails[r], out)
                                      : NAME(copy_bytes)(rows[i + r], rows[i + r + ahead], n, out);
            ((row_tail *)(out + b->pitch))[-1] = tail;
        }
    }
}

static void NAME(pack_bytes)(const void *const *rows, size_t count, size_t ahead, const block *b,
                             size_t first)
{
    NAME(pack_integers)(AS_BYTES, rows, count, ahead, b, first);
}

static void NAME(pack_shorts)(const void *const *rows, size_t count, size_t ahead, const block *b,
                              size_t first)
{
    NAME(pack_integers)(AS_SHORTS, rows, count, ahead, b, first);
}

#undef LOAD
#undef LOAD_FIRST
