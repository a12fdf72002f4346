/* Which kernel calls are measured. */
#include "workloads/elements.h"
#include "workloads/kernel_call.h"
#include "workloads/memory.h"
#include "workloads/workloads.h"

/* Each suite adds its list of lengths, which ends in 0. */
typedef struct length_set {
    const char *name;
    size_t added_by[NO_SUITE][21];
} length_set;

static const length_set short_lengths = {
    "short", {{31}, {1, 3, 8, 17, 64, 100, 255}, {2,  4,  5,  7,   11,  15,  16,  24,  32,  33,
                                                  47, 63, 77, 127, 128, 150, 177, 200, 229, 256}}};
static const length_set page_ends = {"page-end", {{0}, {31, 1001}, {3, 100}}};
static const length_set narrow_rows = {"narrow", {{0}, {4, 16, 31}, {2, 3, 8, 32}}};
static const length_set wide_rows = {"wide", {{784}, {100}, {33, 64, 256, 1023, 4096}}};

static void measure_lengths(session *s, kernel_call call, const length_set *set)
{
    enum { LONGEST = 4096 };
    for (call.n = 1; call.n <= LONGEST; call.n++) /* ascending, for the charts */
        for (size_t suite = 0; suite <= s->suite; suite++)
            for (const size_t *n = set->added_by[suite]; *n; n++)
                if (*n == call.n)
                    measure_call(s, call, printed("%s/%zu", set->name, call.n));
}

static void measure_levels(session *s, kernel_call call)
{
    call.sized_to_fit = true;
    for (int level = 0; level < LEVELS; level++) {
        call.level = level_names[level];
        call.n = level_bytes(&s->machine, level) / 2 / type_size(call.type);
        if (call.n > 0)
            measure_call(s, call, printed("cache/%s", call.level));
    }
}

/* Working sets that double from 4 KiB, for the chart of throughput against size. */
static void measure_sizes(session *s, kernel_call call)
{
    call.from = call.kernel == KERNEL_DOT && call.type == PLA_F32 ? SUITE_DEFAULT : SUITE_FULL;
    const size_t most = (size_t)(s->suite == SUITE_FULL ? 256 : 64) << 20;
    for (size_t bytes = 4 << 10; bytes <= most; bytes *= 2) {
        call.n = bytes / 2 / type_size(call.type);
        measure_call(s, call, printed("size/%zu", call.n));
    }
}

/* 16 bytes into a cache line is where malloc tends to put a long vector. */
static void measure_misaligned(session *s, kernel_call call)
{
    const size_t shifts[] = {16, type_size(call.type), 40};
    call.n = 12000 / type_size(call.type);
    for (size_t i = 0; i < (s->suite == SUITE_FULL ? COUNT(shifts) : 1); i++) {
        call.shift = shifts[i];
        measure_call(s, call, printed("misaligned/%zu-by-%zu", call.n, call.shift));
    }
}

static void measure_vectors(session *s, kernel_call call)
{
    measure_lengths(s, call, &short_lengths);
    call.from = SUITE_DEFAULT;
    measure_levels(s, call);
    measure_sizes(s, call);
    measure_misaligned(s, call);
    call.shift = AT_PAGE_END;
    measure_lengths(s, call, &page_ends);
}

/* As a search among embeddings does. */
static void measure_search(session *s)
{
    static const pla_type narrow[] = {PLA_F16, PLA_BF16, PLA_I8};
    kernel_call call = {KERNEL_ROWS, PLA_F32, 256, .rows = 512, .level = "L2"};
    for (call.vectors = 8; call.vectors <= 256; call.vectors *= 2)
        measure_call(s, call, printed("vectors/%zu", call.vectors));
    for (size_t i = 0; i < COUNT(narrow); i++) {
        measure_call(s, (kernel_call){KERNEL_DOT, narrow[i], .n = 1536}, "embedding/1536");
        call = (kernel_call){KERNEL_ROWS, narrow[i], 768, .sized_to_fit = true, .from = SUITE_FULL};
        call.rows = level_bytes(&s->machine, LEVELS - 1) / call.n / type_size(call.type);
        measure_call(s, call, "memory/768");
    }
}

void measure_kernels(session *s)
{
    static const pla_type types[] = {PLA_F32, PLA_F64};
    for (kernel k = KERNEL_DOT; k <= KERNEL_AXPY; k++)
        for (size_t i = 0; i < COUNT(types); i++)
            measure_vectors(s, (kernel_call){k, .type = types[i]});
    for (size_t i = 0; i < COUNT(types); i++) {
        measure_lengths(s, (kernel_call){KERNEL_ROWS, .type = types[i]}, &narrow_rows);
        measure_lengths(s, (kernel_call){KERNEL_ROWS, .type = types[i]}, &wide_rows);
    }
    if (s->suite != SUITE_QUICK)
        measure_search(s);
}
