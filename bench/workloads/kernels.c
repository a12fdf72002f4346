/* Which kernel calls are measured, and their targets. */
#include "support.h"
#include "workloads/elements.h"
#include "workloads/kernel_call.h"
#include "workloads/memory.h"
#include "workloads/workloads.h"

/* A length, and the smallest suite that has it. */
typedef struct length {
    size_t n;
    suite suite;
} length;

#define QUICK(n)                                                                                   \
    {                                                                                              \
        n, SUITE_QUICK                                                                             \
    }
#define USUAL(n)                                                                                   \
    {                                                                                              \
        n, SUITE_DEFAULT                                                                           \
    }
#define FULL(n)                                                                                    \
    {                                                                                              \
        n, SUITE_FULL                                                                              \
    }

// clang-format off
static const length short_lengths[] = {
    USUAL(1), FULL(2), USUAL(3), FULL(4), FULL(5), FULL(7), USUAL(8), FULL(11), FULL(15), FULL(16),
    USUAL(17), FULL(24), QUICK(31), FULL(32), FULL(33), FULL(47), FULL(63), USUAL(64), FULL(77),
    USUAL(100), FULL(127), FULL(128), FULL(150), FULL(177), FULL(200), FULL(229), USUAL(255),
    FULL(256)};
static const length page_end_lengths[] = {FULL(3), USUAL(31), FULL(100), USUAL(1001)};
static const length narrow_rows[] = {FULL(2), FULL(3), USUAL(4), FULL(8), USUAL(16), USUAL(31), FULL(32)};
static const length wide_rows[] = {FULL(33), FULL(64), USUAL(100), FULL(256), QUICK(784), FULL(1023), FULL(4096)};
// clang-format on

/* No kernel is to be slower than a peer, noise aside. */
static const double level_target = 0.95;

static trial trial_for(kernel_call call, const char *set, const char *point, double group_target)
{
    static const char *const names[] = {
        [KERNEL_DOT] = "dot", [KERNEL_AXPY] = "axpy", [KERNEL_ROWS] = "rows"};
    trial t = {.target = level_target, .group_target = group_target};
    snprintf(t.name, sizeof t.name, "%s-%s/%s/%s", names[call.kernel], type_name(call.type), set,
             point);
    return t;
}

static void measure_numbered(session *s, kernel_call call, const char *set, double group_target)
{
    char point[24];
    snprintf(point, sizeof point, "%zu", call.n);
    trial t = trial_for(call, set, point, group_target);
    measure_call(s, &t, call);
}

static void measure_lengths(session *s, kernel_call call, const char *set, double group_target,
                            const length *lengths, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        call.n = lengths[i].n;
        if (s->suite >= lengths[i].suite)
            measure_numbered(s, call, set, group_target);
    }
}

static void measure_levels(session *s, kernel_call call)
{
    call.sized_to_fit = true;
    for (int level = 0; level < (s->suite == SUITE_QUICK ? 1 : LEVELS); level++) {
        trial t = trial_for(call, "cache", level_name(level), 0);
        snprintf(t.bandwidth, sizeof t.bandwidth, "limit/%s/%s",
                 call.kernel == KERNEL_AXPY ? "update" : "load", level_name(level));
        snprintf(t.peak, sizeof t.peak, "limit/peak/%s", type_name(call.type));
        call.n = level_bytes(&s->machine, level) / 2 / type_size(call.type);
        if (call.n > 0)
            measure_call(s, &t, call);
    }
}

/* Working sets that double from 4 KiB, for the chart of throughput against size. */
static void measure_sizes(session *s, kernel_call call)
{
    if (s->suite == SUITE_DEFAULT && (call.kernel != KERNEL_DOT || call.type != PLA_F32))
        return;
    const size_t most = (size_t)(s->suite == SUITE_FULL ? 256 : 64) << 20;
    for (size_t bytes = 4 << 10; bytes <= most; bytes *= 2) {
        call.n = bytes / 2 / type_size(call.type);
        measure_numbered(s, call, "size", 0);
    }
}

/* 16 bytes into a cache line is where malloc tends to put a long vector. */
static void measure_misaligned(session *s, kernel_call call)
{
    const size_t shifts[] = {16, type_size(call.type), 40};
    call.n = 12000 / type_size(call.type);
    for (size_t i = 0; i < (s->suite == SUITE_FULL ? COUNT(shifts) : 1); i++) {
        char point[48];
        call.shift = shifts[i];
        snprintf(point, sizeof point, "%zu-by-%zu", call.n, call.shift);
        trial t = trial_for(call, "misaligned", point, 1.5);
        measure_call(s, &t, call);
    }
}

static void measure_vectors(session *s, kernel_call call)
{
    measure_lengths(s, call, "short", call.kernel == KERNEL_DOT ? 2 : 1.5, short_lengths,
                    COUNT(short_lengths));
    measure_levels(s, call);
    if (s->suite == SUITE_QUICK)
        return;
    measure_sizes(s, call);
    measure_misaligned(s, call);
    call.shift = AT_PAGE_END;
    measure_lengths(s, call, "page-end", 0, page_end_lengths, COUNT(page_end_lengths));
}

void measure_kernels(session *s)
{
    static const pla_type types[] = {PLA_F32, PLA_F64};
    for (size_t i = 0; i < COUNT(types); i++)
        measure_vectors(s, (kernel_call){.kernel = KERNEL_DOT, .type = types[i]});
    for (size_t i = 0; i < COUNT(types); i++)
        measure_vectors(s, (kernel_call){.kernel = KERNEL_AXPY, .type = types[i]});
    for (size_t i = 0; i < COUNT(types); i++) {
        const kernel_call call = {.kernel = KERNEL_ROWS, .type = types[i]};
        measure_lengths(s, call, "narrow", 2, narrow_rows, COUNT(narrow_rows));
        measure_lengths(s, call, "wide", 1, wide_rows, COUNT(wide_rows));
    }
}
