#include "measure/machine.h"

#include <cpuinfo.h>

#include <limits.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

/* An emulator's view of the CPU is the host's, or nothing. */
static const struct cpuinfo_processor *pinned_processor(const machine *m)
{
    if (m->emulated || !cpuinfo_initialize())
        return NULL;
    for (uint32_t i = 0; i < cpuinfo_get_processors_count(); i++)
        if (cpuinfo_get_processor(i)->linux_id == m->cpu)
            return cpuinfo_get_processor(i);
    return NULL;
}

/* A user-mode emulator answers for the first link itself, while the kernel answers for the second
 * with the emulator's own file. */
static bool under_emulator(void)
{
    char claimed[PATH_MAX] = "";
    char actual[PATH_MAX] = "";
    return readlink("/proc/self/exe", claimed, sizeof claimed - 1) > 0 &&
           readlink("/proc/thread-self/exe", actual, sizeof actual - 1) > 0 &&
           strcmp(claimed, actual) != 0;
}

static size_t size_of(const struct cpuinfo_cache *cache)
{
    return cache ? cache->size : 0;
}

static void find_caches(machine *m)
{
    const struct cpuinfo_processor *processor = pinned_processor(m);
    m->caches_assumed = !processor || !size_of(processor->cache.l1d);
    m->caches[0] = m->caches_assumed ? (size_t)32 << 10 : size_of(processor->cache.l1d);
    m->caches[1] = m->caches_assumed ? (size_t)512 << 10 : size_of(processor->cache.l2);
    m->caches[2] = m->caches_assumed ? (size_t)8 << 20 : size_of(processor->cache.l3);
    for (uint32_t i = 0; processor && i < cpuinfo_get_l2_caches_count(); i++)
        m->all_caches += size_of(cpuinfo_get_l2_cache(i));
    for (uint32_t i = 0; processor && i < cpuinfo_get_l3_caches_count(); i++)
        m->all_caches += size_of(cpuinfo_get_l3_cache(i));
}

static int open_cycle_counter(void)
{
    struct perf_event_attr event = {.type = PERF_TYPE_HARDWARE,
                                    .size = sizeof event,
                                    .config = PERF_COUNT_HW_CPU_CYCLES,
                                    .pinned = 1,
                                    .exclude_kernel = 1,
                                    .exclude_hv = 1};
    return (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

bool pin_to(int cpu)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)cpu, &one);
    return sched_setaffinity(0, sizeof one, &one) == 0;
}

void machine_open(machine *m)
{
    m->emulated = m->emulated || under_emulator();
    m->cpu = sched_getcpu();
    if (m->cpu < 0 || sched_getaffinity(0, sizeof m->allowed, &m->allowed) || !pin_to(m->cpu))
        m->cpu = -1;
    find_caches(m);
    m->cycle_counter = m->emulated ? -1 : open_cycle_counter();
}

void machine_close(machine *m)
{
    if (m->cycle_counter >= 0)
        close(m->cycle_counter);
}

void machine_pin(const machine *m, bool pinned)
{
    if (m->cpu < 0)
        return;
    if (pinned ? !pin_to(m->cpu) : sched_setaffinity(0, sizeof m->allowed, &m->allowed) != 0)
        die(EXIT_FAILURE, "the CPUs that this process may use changed during the run");
}

uint64_t machine_cycles(const machine *m)
{
    uint64_t cycles = 0;
    if (m->cycle_counter < 0 || read(m->cycle_counter, &cycles, sizeof cycles) != sizeof cycles)
        return 0;
    return cycles;
}

static const char *describe_core(const machine *m, const struct cpuinfo_processor *processor)
{
    if (m->cpu < 0)
        return "unknown: the thread could not be pinned";
    if (!processor)
        return printed("pinned to CPU %d, a core of unknown kind", m->cpu);
#if CPUINFO_ARCH_ARM || CPUINFO_ARCH_ARM64
    return printed("pinned to CPU %d, MIDR 0x%08x", m->cpu, processor->core->midr);
#elif CPUINFO_ARCH_X86 || CPUINFO_ARCH_X86_64
    /* Both kinds of core in a hybrid Intel CPU have the same CPUID signature. */
    if (access("/sys/devices/cpu_atom", F_OK) == 0)
        return printed("pinned to CPU %d, of unknown kind among mixed cores", m->cpu);
    return printed("pinned to CPU %d, CPUID 0x%08x", m->cpu, processor->core->cpuid);
#else
    return printed("pinned to CPU %d, a core of unknown kind", m->cpu);
#endif
}

void machine_describe(const machine *m, json_t *facts)
{
    const struct cpuinfo_processor *processor = pinned_processor(m);
    struct utsname system = {0};
    uname(&system);
    const bool named = processor && processor->package->name[0];
    add_fact(facts, "CPU",
             named ? processor->package->name : printed("unknown %s CPU", system.machine));
    add_fact(facts, "Architecture", system.machine);
    add_fact(facts, "CPUs", printed("%d", CPU_COUNT(&m->allowed)));
    add_fact(facts, "Core", describe_core(m, processor));
    add_fact(facts, "Caches",
             printed("L1 %zu KiB, L2 %zu KiB, L3 %zu KiB%s", m->caches[0] >> 10, m->caches[1] >> 10,
                     m->caches[2] >> 10, m->caches_assumed ? " (assumed)" : ""));
    add_fact(facts, "Cycles",
             m->cycle_counter >= 0 ? "from hardware counters" : "from an estimated clock");
}
