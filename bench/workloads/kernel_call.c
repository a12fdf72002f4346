#include "workloads/kernel_call.h"

#include "core/base/random.h"
#include "support.h"
#include "workloads/blas.h"
#include "workloads/elements.h"
#include "workloads/memory.h"
#include "workloads/per_backend.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Inputs repeat after this prime, so that long vectors are quick to fill and to check. */
enum { PERIOD = 4093 };

enum { BLOCK_BYTES = 128 << 10, FEWEST_ROWS = 16, MOST_ROWS = 2048 };

static const double factor = 0.8125;

typedef struct operands {
    kernel_call call;
    size_t rows;
    vector_pair pair; /* the rows, and the vector that they share */
    void *out;
    double expected[PERIOD];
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

static void run_rows(const operands *o, const blas *library, uint64_t iterations)
{
    const size_t n = o->call.n;
    const pla_matrix x = {
        .type = o->call.type, .values = o->pair.x, .rows = o->rows, .features = n};
    if (library)
        REPEAT(blas_dot_rows(library, &x, 1, o->pair.y, o->out));
    else if (x.type == PLA_F32)
        REPEAT(pla_dot_rows_f32(x.rows, n, x.values, n, 1, o->pair.y, o->out));
    else
        REPEAT(pla_dot_rows_f64(x.rows, n, x.values, n, 1, o->pair.y, o->out));
}

static void run_plain_rows(const operands *o, vector_calls calls)
{
    const size_t n = o->call.n;
    for (size_t i = 0; i < o->rows; i++)
        set_element(o->call.type, o->out, i,
                    o->call.type == PLA_F32
                        ? calls.dot_f32(n, (const float *)o->pair.x + i * n, o->pair.y)
                        : calls.dot_f64(n, (const double *)o->pair.x + i * n, o->pair.y));
}

static void run(void *state, const contender *who, uint64_t iterations)
{
    const operands *o = state;
    if (o->call.kernel == KERNEL_ROWS && who->peer && who->backend)
        REPEAT(run_plain_rows(o, *(const vector_calls *)who->method));
    else if (o->call.kernel == KERNEL_ROWS)
        run_rows(o, who->method, iterations);
    else if (!who->backend)
        run_blas(o, *(const blas *)who->method, iterations);
    else
        run_calls(o, who->peer ? *(const vector_calls *)who->method : pla_calls, iterations);
}

/* Values from -1 to 1. */
static void fill(pla_type type, void *values, size_t count, uint64_t seed)
{
    generator g = {seed};
    for (size_t i = 0; i < count && i < PERIOD; i++)
        set_element(type, values, i, (double)(random_bits(&g) >> 11) * 0x1p-52 - 1);
    const size_t size = type_size(type);
    for (size_t i = PERIOD; i < count; i += PERIOD)
        memcpy((char *)values + i * size, values, (count - i < PERIOD ? count - i : PERIOD) * size);
}

/* The sum as pla/kernels.h defines it. */
static double defined_dot(const operands *o, size_t row)
{
    const pla_type type = o->call.type;
    const size_t lanes = (o->call.kernel == KERNEL_DOT ? 256 : 64) / type_size(type);
    double sums[64] = {0};
    for (size_t i = 0; i < o->call.n; i++) {
        const double product = rounded(type, value_at(type, o->pair.x, row * o->call.n + i) *
                                                 value_at(type, o->pair.y, i));
        sums[i & (lanes - 1)] = rounded(type, sums[i & (lanes - 1)] + product);
    }
    for (size_t half = lanes / 2; half > 0; half /= 2)
        for (size_t i = 0; i < half; i++)
            sums[i] = rounded(type, sums[i] + sums[i + half]);
    return sums[0];
}

static void find_expected(operands *o)
{
    const pla_type type = o->call.type;
    if (o->call.kernel == KERNEL_AXPY)
        for (size_t i = 0; i < o->call.n && i < PERIOD; i++)
            o->expected[i] =
                rounded(type, value_at(type, o->pair.y, i) +
                                  rounded(type, factor * value_at(type, o->pair.x, i)));
    else
        for (size_t i = 0; i < o->rows; i++)
            o->expected[i] = defined_dot(o, i);
}

enum { X_SEED = 1, Y_SEED = 2 };

/* pla must give the defined bits. Peers round in their own ways, and need only come near. */
static bool verify(void *state, const contender *who, uint64_t *checksum)
{
    const operands *o = state;
    const pla_type type = o->call.type;
    const bool in_place = o->call.kernel == KERNEL_AXPY;
    const void *out = in_place ? o->pair.y : o->out;
    const size_t count = in_place ? o->call.n : o->rows;
    const double slack = who->peer ? 1e-3 : 0;
    const double scale = in_place ? 1 : sqrt((double)o->call.n);
    bool right = true;
    for (size_t i = 0; i < count; i++) {
        const double expected = o->expected[i % PERIOD];
        right &= fabs(value_at(type, out, i) - expected) <= slack * (scale + 10 * fabs(expected));
    }
    if (!who->peer && !o->call.sized_to_fit)
        checksum_add(checksum, out, (count < PERIOD ? count : PERIOD) * type_size(type));

    /* The next contender starts from the same inputs, and cannot pass on this one's output. */
    if (in_place)
        fill(type, o->pair.y, count, Y_SEED);
    else
        memset(o->out, 0xff, count * type_size(type));
    return right;
}

/* The plain scalar loop is always there, since speed-ups are taken against the best such loop. */
static void enter_plain_loops(trial *t, bool vectorized_too)
{
    for (size_t i = 0, backends = t->count; i < backends; i++) {
        const char *name = t->contenders[i].backend;
        if (vectorized_too || strcmp(name, "scalar") == 0)
            trial_enter(
                t, "plain-", name,
                (contender){.peer = true, .backend = name, .method = code_for(name)->plain});
    }
}

/* Writes the inputs, and notes the answer and the amount of work. */
static void prepare(trial *t)
{
    operands *o = t->state;
    const kernel_call call = o->call;
    fill(call.type, o->pair.x, o->rows * call.n, X_SEED);
    fill(call.type, o->pair.y, call.n, Y_SEED);
    find_expected(o);
    t->items = (double)(o->rows * call.n);
    t->flops = 2 * t->items;
    t->bytes =
        (double)((o->rows + (call.kernel == KERNEL_AXPY ? 2 : 1)) * call.n * type_size(call.type));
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

void measure_call(session *s, trial *t, kernel_call call)
{
    trial_enter_backends(t);
    enter_plain_loops(t, call.kernel != KERNEL_ROWS && s->suite != SUITE_QUICK);
    blas_enter(t, s->suite != SUITE_QUICK);
    if (!session_select(s, t))
        return;

    const size_t row_bytes = call.n * type_size(call.type);
    operands *o = allocate(1, sizeof *o);
    o->call = call;
    o->rows = call.kernel == KERNEL_ROWS ? block_rows(row_bytes) : 1;
    o->pair = pair_map(o->rows * row_bytes, row_bytes, call.shift);
    o->out = allocate(o->rows, type_size(call.type));
    t->state = o;
    t->run = run;
    t->verify = verify;
    t->separate = separate;
    prepare(t);
    session_measure(s, t);

    pair_unmap(&o->pair);
    free(o->out);
    free(o);
}
