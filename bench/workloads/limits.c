/* What the machine can do: its clock, its bandwidth at each level and its peak arithmetic rate. */
#include "workloads/elements.h"
#include "workloads/memory.h"
#include "workloads/per_backend.h"
#include "workloads/workloads.h"

enum { CLOCK_STEPS = 64 };

/* Each addition waits one cycle for the last. The step is hidden, since some CPUs
 * fold constants. */
static void run_clock(void *state, const contender *who, uint64_t iterations)
{
    (void)state, (void)who;
    uintptr_t sum = 0;
    uintptr_t step = 1;
    __asm__("" : "+r"(step));
    for (; iterations > 0; iterations--) {
#pragma GCC unroll 64
        for (int i = 0; i < CLOCK_STEPS; i++) {
            sum += step;
            __asm__ volatile("" : "+r"(sum));
        }
    }
}

static void measure_clock(session *s)
{
    trial t = {.name = "limit/clock/add", .run = run_clock, .items = CLOCK_STEPS};
    trial_enter(&t, (contender){"scalar", .backend = "scalar"});
    if (session_select(s, &t))
        session_measure(s, &t);
}

static bool select_probes(session *s, trial *t)
{
    trial_enter_pla(s, t, true);
    for (size_t i = 0; i < t->count; i++)
        t->contenders[i].method = code_for(t->contenders[i].backend)->probes;
    return session_select(s, t);
}

typedef struct streams {
    vector_pair pair;
    size_t bytes; /* of each */
    bool update;
} streams;

static void run_stream(void *state, const contender *who, uint64_t iterations)
{
    const streams *m = state;
    const probes *p = who->method;
    for (; iterations > 0; iterations--)
        (m->update ? p->update : p->load)(m->pair.x, m->pair.y, m->bytes);
}

static void measure_bandwidth(session *s, int level, bool update)
{
    const size_t bytes = level_bytes(&s->machine, level);
    streams m = {.bytes = bytes / 2, .update = update};
    trial t = {.state = &m, .run = run_stream, .items = (double)bytes};
    t.bytes = (update ? 1.5 : 1) * t.items;
    t.name = printed("limit/%s/%s", update ? "update" : "load", level_names[level]);
    if (bytes == 0 || !select_probes(s, &t))
        return;
    m.pair = pair_map(m.bytes, m.bytes, 0);
    session_measure(s, &t);
}

/* A multiple of every backend's round, and large enough to hide the cost of a call. */
enum { PEAK_FLOPS = 2 * 28 * 16 * 512 };

static void run_peak(void *state, const contender *who, uint64_t iterations)
{
    const probes *p = who->method;
    if (*(const pla_type *)state == PLA_F32)
        p->peak_f32(iterations * (PEAK_FLOPS / p->round_flops_f32));
    else
        p->peak_f64(iterations * (PEAK_FLOPS / p->round_flops_f64));
}

static void measure_peak(session *s, pla_type type)
{
    trial t = {.state = &type, .run = run_peak, .items = PEAK_FLOPS, .flops = PEAK_FLOPS};
    t.name = printed("limit/peak/%s", type_name(type));
    if (select_probes(s, &t))
        session_measure(s, &t);
}

void measure_limits(session *s)
{
    measure_clock(s);
    measure_peak(s, PLA_F32);
    measure_peak(s, PLA_F64);
    for (int level = 0; level < LEVELS; level++)
        measure_bandwidth(s, level, false);
    for (int level = 0; level < LEVELS && s->suite != SUITE_QUICK; level++)
        measure_bandwidth(s, level, true);
}
