#include "workloads/kernel_call.h"

#include "core/base/random.h"
#include "workloads/blas.h"
#include "workloads/elements.h"
#include "workloads/memory.h"
#include "workloads/per_backend.h"

#include <math.h>
#include <string.h>

/* Inputs repeat after this prime, so that long vectors are quick to fill and to check. */
enum { PERIOD = 4093 };

enum { BLOCK_BYTES = 128 << 10, FEWEST_ROWS = 16, MOST_ROWS = 2048 };

static const double factor = 0.8125;

typedef struct operands {
    kernel_call call;
    vector_pair pair; /* the rows, and the vectors that they share */
    void *out;
    double *expected;
    struct operands *for_peers; /* itself, or for a narrow type the same values as f32 */
} operands;

/* pla is called as its peers are: through a pointer into the shared library. */
static const vector_calls pla_calls = {pla_dot_f32, pla_dot_f64, pla_axpy_f32, pla_axpy_f64};

/* A result is stored after the loop, since a store within it could delay the next call's loads. */
#define REPEAT(statement)                                                                          \
    for (uint64_t left = iterations; left > 0; left--)                                             \
    statement

static void run_calls(const operands *o, vector_calls calls, uint64_t iterations)
{
    const size_t n = o->call.n;
    const void *x = o->pair.x;
    void *y = o->pair.y;
    float f32 = 0;
    double f64 = 0;
    if (o->call.kernel == KERNEL_DOT && o->call.type == PLA_F32)
        REPEAT(f32 = calls.dot_f32(n, x, y));
    else if (o->call.kernel == KERNEL_DOT)
        REPEAT(f64 = calls.dot_f64(n, x, y));
    else if (o->call.type == PLA_F32)
        REPEAT(calls.axpy_f32(n, (float)factor, x, y));
    else
        REPEAT(calls.axpy_f64(n, factor, x, y));
    set_element(o->call.type, o->out, 0, f32 + f64);
}

static void run_blas(const operands *o, blas calls, uint64_t iterations)
{
    const int n = (int)o->call.n;
    const void *x = o->pair.x;
    void *y = o->pair.y;
    float f32 = 0;
    double f64 = 0;
    if (o->call.kernel == KERNEL_DOT && o->call.type == PLA_F32)
        REPEAT(f32 = calls.sdot(n, x, 1, y, 1));
    else if (o->call.kernel == KERNEL_DOT)
        REPEAT(f64 = calls.ddot(n, x, 1, y, 1));
    else if (o->call.type == PLA_F32)
        REPEAT(calls.saxpy(n, (float)factor, x, 1, y, 1));
    else
        REPEAT(calls.daxpy(n, factor, x, 1, y, 1));
    set_element(o->call.type, o->out, 0, f32 + f64);
}

static void run_plain_rows(const operands *o, vector_calls calls)
{
    const size_t n = o->call.n;
    for (size_t i = 0; i < o->call.rows; i++)
        set_element(o->call.type, o->out, i,
                    o->call.type == PLA_F32
                        ? calls.dot_f32(n, (const float *)o->pair.x + i * n, o->pair.y)
                        : calls.dot_f64(n, (const double *)o->pair.x + i * n, o->pair.y));
}

#define CALL_IF(constant, suffix, ...)                                                             \
    if (c.type == (constant) && c.kernel == KERNEL_ROWS) {                                         \
        REPEAT(pla_dot_rows_##suffix(c.rows, c.n, x, c.n, c.vectors, y, o->out));                  \
    } else if (c.type == (constant)) {                                                             \
        __typeof__(pla_dot_##suffix(0, x, y)) sum = 0;                                             \
        REPEAT(sum = pla_dot_##suffix(c.n, x, y));                                                 \
        memcpy(o->out, &sum, sizeof sum);                                                          \
    }

/* Block scoring of every type, and the dot of the narrow ones. */
static void run_by_type(const operands *o, uint64_t iterations)
{
    const kernel_call c = o->call;
    const void *x = o->pair.x;
    const void *y = o->pair.y;
    CALL_IF(PLA_F64, f64, ) CALL_IF(PLA_F32, f32, ) OTHER_TYPES(CALL_IF, )
}

static void run(void *state, const contender *who, uint64_t iterations)
{
    const operands *o = who->peer ? ((operands *)state)->for_peers : state;
    const bool block = o->call.kernel == KERNEL_ROWS;
    const pla_matrix x = {o->call.type, o->pair.x, o->call.rows, .features = o->call.n};
    if (!who->peer && (block || o->for_peers != o))
        run_by_type(o, iterations);
    else if (block && who->backend)
        REPEAT(run_plain_rows(o, *(const vector_calls *)who->method));
    else if (block)
        REPEAT(blas_dot_rows(who->method, &x, o->call.vectors, o->pair.y, o->out));
    else if (!who->backend)
        run_blas(o, *(const blas *)who->method, iterations);
    else
        run_calls(o, who->method ? *(const vector_calls *)who->method : pla_calls, iterations);
}

/* Stores a value from -1 to 1, or any byte, and returns it. */
static double draw(pla_type type, void *values, size_t i, generator *g)
{
    /* Any sign and fraction, with an exponent from -4 to -1. */
    enum { F16_FREE = 0x8fff, F16_LEAST = 0x2c00, BF16_FREE = 0x81ff, BF16_LEAST = 0x3d80 };
    const uint64_t bits = random_bits(g);
    if (type == PLA_I8)
        ((uint8_t *)values)[i] = (uint8_t)bits;
    else if (type == PLA_F16 || type == PLA_BF16)
        ((uint16_t *)values)[i] = (uint16_t)(type == PLA_F16 ? (bits & F16_FREE) + F16_LEAST
                                                             : (bits & BF16_FREE) + BF16_LEAST);
    else
        set_element(type, values, i, (double)(bits >> 11) * 0x1p-52 - 1);
    return value_at(type, values, i);
}

static void repeat_period(pla_type type, char *values, size_t count)
{
    const size_t size = type_size(type);
    for (size_t i = PERIOD; i < count; i += PERIOD)
        memcpy(values + i * size, values, (count - i < PERIOD ? count - i : PERIOD) * size);
}

/* `wide` is `values` itself, unless the type is narrow. */
static void fill(pla_type type, void *values, void *wide, size_t count, uint64_t seed)
{
    generator g = {seed};
    for (size_t i = 0; i < count && i < PERIOD; i++)
        set_element(blas_type(type), wide, i, draw(type, values, i, &g));
    repeat_period(type, values, count);
    if (wide != values)
        repeat_period(PLA_F32, wide, count);
}

/* The sum as pla/kernels.h defines it. A double holds that of int8 exactly. */
static double defined_dot(const operands *o, size_t row, size_t vector)
{
    const kernel_call c = o->call;
    const pla_type type = c.type == PLA_I8 ? PLA_F64 : blas_type(c.type);
    const size_t lanes = (c.kernel == KERNEL_DOT ? 256 : 64) / type_size(type);
    double sums[64] = {0};
    for (size_t i = 0; i < c.n; i++) {
        const double product = rounded(type, value_at(c.type, o->pair.x, row * c.n + i) *
                                                 value_at(c.type, o->pair.y, vector * c.n + i));
        sums[i & (lanes - 1)] = rounded(type, sums[i & (lanes - 1)] + product);
    }
    for (size_t half = lanes / 2; half > 0; half /= 2)
        for (size_t i = 0; i < half; i++)
            sums[i] = rounded(type, sums[i] + sums[i + half]);
    return sums[0];
}

static double defined_result(const operands *o, size_t i)
{
    const pla_type type = o->call.type;
    if (o->call.kernel != KERNEL_AXPY)
        return defined_dot(o, i / o->call.vectors, i % o->call.vectors);
    return rounded(type, value_at(type, o->pair.y, i) +
                             rounded(type, factor * value_at(type, o->pair.x, i)));
}

static size_t result_count(kernel_call c)
{
    return c.kernel == KERNEL_AXPY ? c.n : c.rows * c.vectors;
}

/* Results repeat as the inputs do. */
static size_t distinct_results(kernel_call c)
{
    return result_count(c) < PERIOD * c.vectors ? result_count(c) : PERIOD * c.vectors;
}

enum { X_SEED = 1, Y_SEED = 2 };

/* pla must give the defined bits. Peers round in their own ways, and need only come near. */
static bool verify(void *state, const contender *who, uint64_t *checksum)
{
    const operands *o = who->peer ? ((operands *)state)->for_peers : state;
    const kernel_call c = o->call;
    const bool in_place = c.kernel == KERNEL_AXPY;
    const size_t size = c.type == PLA_I8 ? sizeof(int64_t) : type_size(blas_type(c.type));
    void *out = in_place ? o->pair.y : o->out;
    const double slack = who->peer ? 1e-3 : 0;
    const double scale = in_place ? 1 : sqrt((double)c.n);
    const size_t period = distinct_results(c);
    bool right = true;
    for (size_t i = 0, k = 0; i < result_count(c); i++, k = k + 1 < period ? k + 1 : 0) {
        const double expected = o->expected[k];
        const double found =
            c.type == PLA_I8 ? (double)((int64_t *)out)[i] : value_at(blas_type(c.type), out, i);
        right &= fabs(found - expected) <= slack * (scale + 10 * fabs(expected));
    }
    if (!who->peer && !c.sized_to_fit)
        checksum_add(checksum, out, period * size);

    /* The next contender starts from the same inputs, and cannot pass on this one's output. */
    if (in_place)
        fill(c.type, out, out, c.n, Y_SEED);
    else
        memset(out, 0xff, result_count(c) * size);
    return right;
}

static void enter_peers(const session *s, trial *t, kernel_call call)
{
    const bool narrow = call.type != blas_type(call.type);
    const bool block = call.kernel == KERNEL_ROWS;
    for (size_t i = 0, backends = t->count; i < backends; i++) {
        const char *backend = t->contenders[i].backend;
        if (narrow && !block)
            trial_enter(t, (contender){printed("f32-%s", backend), true, .backend = backend});
        /* The plain scalar loop is in every suite, since speed-ups are taken against it. */
        if (!narrow && call.vectors == 1 &&
            (strcmp(backend, "scalar") == 0 || (!block && s->suite != SUITE_QUICK)))
            trial_enter(t, (contender){printed("plain-%s", backend), true, backend,
                                       .method = code_for(backend)->plain});
    }
    if (block || !narrow)
        blas_enter(t, s->suite != SUITE_QUICK);
}

/* Writes the inputs, and notes the answer and the amount of work. */
static void prepare(trial *t)
{
    const operands *o = t->state;
    const kernel_call c = o->call;
    fill(c.type, o->pair.x, o->for_peers->pair.x, c.rows * c.n, X_SEED);
    fill(c.type, o->pair.y, o->for_peers->pair.y, c.vectors * c.n, Y_SEED);
    for (size_t i = 0; i < distinct_results(c); i++)
        o->expected[i] = defined_result(o, i);
    t->items = (double)(c.rows * c.vectors * c.n);
    t->flops = 2 * t->items;
    t->bytes = (double)((c.rows + c.vectors + (c.kernel == KERNEL_AXPY)) * c.n * type_size(c.type));
}

/* The copies of a long vector need only outgrow the caches together. */
static void separate(trial *t, const machine *m)
{
    kernel_call *call = &((operands *)t->state)->call;
    const size_t enough =
        beyond_caches(m->all_caches) / 2 / type_size(call->type) / (size_t)CPU_COUNT(&m->allowed);
    call->n = call->n < enough ? call->n : enough;
    prepare(t);
}

static size_t block_rows(size_t row_bytes)
{
    const size_t rows = BLOCK_BYTES / row_bytes;
    if (rows < FEWEST_ROWS)
        return FEWEST_ROWS;
    return rows < MOST_ROWS ? rows : MOST_ROWS;
}

static vector_pair map_inputs(kernel_call c)
{
    const size_t row_bytes = c.n * type_size(c.type);
    return pair_map(c.rows * row_bytes, c.vectors * row_bytes, c.shift);
}

void measure_call(session *s, kernel_call call, const char *point)
{
    static const char *const names[] = {
        [KERNEL_DOT] = "dot", [KERNEL_AXPY] = "axpy", [KERNEL_ROWS] = "rows"};
    const char *type = type_name(call.type);
    trial t = {printed("%s-%s/%s", names[call.kernel], type, point), call.from, .run = run,
               .verify = verify, .separate = separate};
    if (call.level) {
        t.bandwidth =
            printed("limit/%s/%s", call.kernel == KERNEL_AXPY ? "update" : "load", call.level);
        t.peak = printed("limit/peak/%s", type);
    }
    call.vectors += call.vectors == 0;
    if (call.rows == 0)
        call.rows = call.kernel == KERNEL_ROWS ? block_rows(call.n * type_size(call.type)) : 1;
    trial_enter_pla(s, &t, true);
    enter_peers(s, &t, call);
    if (!session_select(s, &t))
        return;

    operands own = {call, map_inputs(call), allocate(call.rows * call.vectors, sizeof(double)),
                    allocate(distinct_results(call), sizeof(double)), &own};
    operands wide = own;
    wide.call.type = blas_type(call.type);
    if (wide.call.type != call.type) {
        wide.pair = map_inputs(wide.call);
        own.for_peers = &wide;
    }
    t.state = &own;
    prepare(&t);
    session_measure(s, &t);
}
