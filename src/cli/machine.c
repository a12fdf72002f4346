#define _GNU_SOURCE
#include "cli/machine.h"

#include "cli/cgroup.h"
#include "cli/signals.h"
#include "core/base/error.h"

#include <math.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

static unsigned allowed_cores(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    return (unsigned)sysconf(_SC_NPROCESSORS_ONLN);
}

/* Rounding up lets a quota of 1.5 cores be used in full. */
unsigned usable_cores(void)
{
    return (unsigned)fmin(allowed_cores(), ceil(cgroup_cores("")));
}

size_t container_memory(void)
{
    const double bytes = cgroup_bytes("");
    return bytes < (double)SIZE_MAX ? (size_t)bytes : SIZE_MAX;
}

void spare_address_space(void)
{
#ifdef M_ARENA_MAX /* each of glibc's takes 64 MiB */
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 1);
#endif
}

double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void *insist_on(void *memory, double bytes)
{
    if (memory)
        return memory;
    char message[256];
    snprintf(message, sizeof message, "pla: " OUT_OF_MEMORY_BY "\n", bytes * 0x1p-20);
    exit_abruptly(message);
}

void *allocate(size_t count, size_t size)
{
    return insist_on(calloc(count ? count : 1, size), (double)count * (double)size);
}

void *reallocate(void *memory, size_t bytes)
{
    return insist_on(realloc(memory, bytes ? bytes : 1), (double)bytes);
}

char *copy_text(const char *text)
{
    return insist_on(strdup(text), (double)(strlen(text) + 1));
}
