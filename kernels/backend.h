/* The table of kernels that each instruction set fills in, and the types that they take. */
#ifndef PLA_KERNELS_BACKEND_H
#define PLA_KERNELS_BACKEND_H

#include <pla/pla.h>

/* Templates take their shapes as constant arguments, so they must be inlined to be specialized. */
#define INLINE static inline __attribute__((always_inline))

enum {
    CACHE_LINE = 64,
    BLOCK_ROWS = 64, /* the most rows that `judge` and `estimate` take: one bit each in a mask */
    LOG_CAPACITY = 32,
    MAX_LANES = 16,
    PANEL_ROWS = 8, /* the rows that `score_panel` takes */
    TYPE_COUNT = PLA_U8 + 1
};

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* How a filter computes: the type of the rows, then that of the weights if it differs. */
typedef enum arithmetic {
    ARITHMETIC_F64,
    ARITHMETIC_F32,
    ARITHMETIC_U8_F32,
    ARITHMETIC_U8_I16,
    ARITHMETIC_COUNT
} arithmetic;

/* Rows in the order of their visits. The arrays without a note have one element per visit. */
typedef struct span {
    const void *values;
    size_t pitch; /* bytes from one row of `values` to the next */
    size_t features;
    size_t count;
    const uint32_t *rows;   /* which row of `values`; NULL for 0, 1, 2 and so on */
    const uint32_t *places; /* the position in the epoch; NULL likewise */
    const int32_t *labels;
    const float *norms;    /* at least |(x, 1)| */
    const double *weights; /* per row of `values`; NULL for all ones */
    size_t lookahead;      /* how many visits ahead to prefetch; 0 for none */
    size_t extent;         /* how many visits `values` and `rows` reach, which may pass `count` */
} span;

static inline size_t span_row(const span *s, size_t i)
{
    return s->rows ? s->rows[i] : i;
}

static inline size_t span_place(const span *s, size_t i)
{
    return s->places ? s->places[i] : i;
}

static inline const void *span_values(const span *s, size_t i)
{
    return (const char *)s->values + span_row(s, i) * s->pitch;
}

/* A stand-in for a classifier. With m = y * (w . x + bias) - margin, computed in floats, a row is
 * surely right if m > slack * norm, and surely a mistake if m < -slack * norm. */
typedef struct filter {
    void *w; /* finite and readable up to the next multiple of CACHE_LINE bytes */
    float bias;
    float margin;
    float slack;
    int32_t positive; /* the label that has y = +1 */
} filter;

typedef struct verdicts {
    uint64_t doubtful; /* the rows that are not surely right */
    uint64_t mistakes; /* those of them that are surely mistakes */
} verdicts;

/* The updates that a scan has made since the log was last emptied. */
typedef struct update_log {
    size_t count;
    const void *values[LOG_CAPACITY];
    double steps[LOG_CAPACITY]; /* eta * y, times the row's weight */
    uint64_t visits[LOG_CAPACITY];
} update_log;

/* A scan in progress. It applies each sure mistake to its filter, and logs it. */
typedef struct scan {
    filter filter;
    const span *source;   /* the rows to log: those scanned, or those that they are a copy of */
    size_t at;            /* the next visit in the span */
    uint64_t first_visit; /* the number of visits before place 0 of the span */
    double steps[2];      /* -eta and eta */
    double step_scale;    /* from a step to the change in the filter's w, per unit of x */
    double bias_scale;    /* and in its bias */
    float path; /* the sum of |step * step_scale| * norm: how far the filter may have moved */
    float path_limit;
    float slack_per_path;
    int height; /* rows scored at once: 1, 4 or 8 */
    size_t log_limit;
    update_log log;
} scan;

typedef enum scan_result {
    SCAN_DONE,     /* `at` has reached or passed `until` */
    SCAN_FULL,     /* the last update reached the limit on the log or passed that on the path */
    SCAN_UNDECIDED /* the row at `at` lies within the slack */
} scan_result;

/* The rule's step for visit i. A table keeps the unpredictable label out of any branch. */
static inline double step_of(const scan *state, const span *s, size_t i)
{
    const double step = state->steps[s->labels[i] == state->filter.positive];
    return s->weights ? step * s->weights[span_row(s, i)] : step;
}

static inline void log_update(scan *state, const span *s, size_t i, double step)
{
    update_log *log = &state->log;
    const size_t entry = log->count++;
    log->values[entry] = span_values(s, i);
    log->steps[entry] = step;
    log->visits[entry] = state->first_visit + span_place(s, i);
}

/* The two highest scores so far of each row in a block, and which class has the highest. */
typedef struct ranking {
    _Alignas(CACHE_LINE) float best[BLOCK_ROWS];
    float second[BLOCK_ROWS];
    int32_t winner[BLOCK_ROWS];
} ranking;

typedef struct i16_extent {
    double magnitude; /* max |w[j]| */
    double length;
} i16_extent;

typedef struct filter_kernels {
    scan_result (*scan)(const span *s, scan *state, size_t until);

    /* Bit i of the result is about visit first + i. `scores` is NULL, or takes BLOCK_ROWS + 2
     * values of y * (w . x + bias). */
    verdicts (*judge)(const span *s, size_t first, size_t count, const filter *f, float *scores);

    /* Writes the dot products with w[0] and w[1] to out[0] and out[1], which hold BLOCK_ROWS each.
     * A NULL w[1] gives the rows' norms instead. */
    void (*estimate)(const span *s, size_t first, size_t count, const void *const w[2],
                     float *const out[2]);

    /* Writes `count` norms, rounded up to a multiple of 8. One that does not fit a float is
     * infinite. */
    void (*measure)(const span *s, size_t first, size_t count, float *norms);
} filter_kernels;

typedef struct row_kernels {
    /* w += steps[i] * values[i] for each i in turn, rounded as the rule does. */
    void (*add_rows)(size_t count, const void *const *values, const double *steps, size_t n,
                     double *w);

    /* The rule's sums, without the bias: out[k * PANEL_ROWS + i] = values[i] . (w + k * n). */
    void (*score_panel)(const void *const *values, size_t n, size_t vectors, const double *w,
                        double *out);

    /* out = (x - shift) / divisor. */
    void (*standardize)(size_t n, const void *x, const double *shift, const double *divisor,
                        double *out);

    void (*to_floats)(size_t n, const void *x, float *out);

    /* Whether every value is a whole number from 0 to 255, in which case `bytes` holds them. */
    bool (*to_bytes)(size_t n, const void *x, uint8_t *bytes);

    /* Splits (x - shift) * scale into the nearest byte and what is left over. */
    void (*quantize)(size_t n, const void *x, const float *shift, const float *scale,
                     uint8_t *bytes, float *residuals);
} row_kernels;

/* For code that is repeated for each small count, as `each(count)`. */
// clang-format off
#define UP_TO_8(each) each(0) each(1) each(2) each(3) each(4) each(5) each(6) each(7) each(8)
#define UP_TO_32(each) UP_TO_8(each) each(9) each(10) each(11) each(12) each(13) each(14) each(15) \
    each(16) each(17) each(18) each(19) each(20) each(21) each(22) each(23) each(24) each(25)      \
    each(26) each(27) each(28) each(29) each(30) each(31) each(32)
// clang-format on

/* Branches are most of a short call's time. So each length up to 32 has code of its own, which the
 * jump that picks the backend picks too, and the last class takes any length. */
enum { ANY_LENGTH = 33, LENGTH_CLASSES };

static inline size_t length_class(size_t n)
{
    return smaller(n, ANY_LENGTH);
}

typedef struct backend {
    /* By length_class(n). */
    float (*dot_f32[LENGTH_CLASSES])(size_t n, const float *x, const float *y);
    double (*dot_f64[LENGTH_CLASSES])(size_t n, const double *x, const double *y);
    void (*axpy_f32[LENGTH_CLASSES])(size_t n, float a, const float *x, float *y);
    void (*axpy_f64[LENGTH_CLASSES])(size_t n, double a, const double *x, double *y);

    void (*dot_rows_f32)(size_t rows, size_t n, const float *x, size_t stride, size_t vectors,
                         const float *w, float *out);
    void (*dot_rows_f64)(size_t rows, size_t n, const double *x, size_t stride, size_t vectors,
                         const double *w, double *out);

    size_t lanes; /* floats in a vector */
    filter_kernels filters[ARITHMETIC_COUNT];
    row_kernels rows[TYPE_COUNT];

    void (*f64_to_i16)(size_t n, const double *w, double scale, int16_t *out); /* to nearest */
    void (*i16_to_f64)(size_t n, const int16_t *w, double scale, double *out);
    i16_extent (*measure_i16)(size_t n, const int16_t *w);
    double (*magnitude_bound)(size_t n, const double *w); /* max |w[j]|, or a millionth more */

    /* Counts the rows that each of `lanes` filters is sure of. The rows are packed floats, a
     * multiple of 8. `field` holds a vector for each feature, then one of biases and one
     * of slacks. */
    void (*contest)(const span *s, int32_t positive, const float *field, int32_t *wrong,
                    int32_t *right);

    /* Class 0 starts in the lead with `score`. The result has a bit for each row whose winner does
     * not lead by more than slack * norm. */
    void (*rank_start)(ranking *r, size_t count, float score);
    void (*rank)(ranking *r, size_t count, const float *dots, float bias, int32_t candidate);
    uint64_t (*rank_finish)(const ranking *r, size_t count, const float *norms, float slack,
                            int32_t *winners);
} backend;

INLINE void prefetch_bytes(const void *start, size_t bytes)
{
    for (size_t j = 0; j < bytes; j += CACHE_LINE)
        __builtin_prefetch((const char *)start + j);
    __builtin_prefetch((const char *)start + bytes - 1);
}

/* Keeps ahead of a reader that is now at these bytes, by as many. It asks for four pages at a time,
 * a line from each in turn, which memory serves faster than one page after another. */
INLINE void prefetch_stream(const void *start, size_t bytes)
{
    enum { PAGE = 4096, WAYS = 4, STEP = WAYS * CACHE_LINE, BLOCK = WAYS * PAGE };
    for (size_t j = 0; j < bytes; j += STEP) {
        const uintptr_t at = (uintptr_t)start + j;
        const uintptr_t line = (at / BLOCK + 2) * BLOCK + at % BLOCK / WAYS;
        for (size_t way = 0; way < WAYS; way++) // NOLINTNEXTLINE(performance-no-int-to-ptr)
            __builtin_prefetch((const void *)(line + way * PAGE), 0, 2);
    }
}

/* The most roundings between a product and a float filter's sum of n of them. */
static inline size_t summation_depth(size_t n, size_t lanes)
{
    return n / lanes + 8;
}

/* The table in use. */
const backend *pla_backend_table(void);

#endif
