#define _GNU_SOURCE
#include "cli/machine.h"

#include "cli/files.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

unsigned usable_cores(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    return (unsigned)sysconf(_SC_NPROCESSORS_ONLN);
}

size_t container_memory(void)
{
    char text[32] = "";
    FILE *file = fopen("/sys/fs/cgroup/memory.max", "r");
    const unsigned long long bytes =
        file && fgets(text, sizeof text, file) ? strtoull(text, NULL, 10) : 0;
    if (file)
        fclose(file);
    return bytes && bytes < SIZE_MAX ? (size_t)bytes : SIZE_MAX;
}

double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void *insist_on(void *memory)
{
    if (memory)
        return memory;
    fputs("pla: out of memory\n", stderr);
    remove_unfinished_files();
    _Exit(EXIT_FAILURE);
}

void *allocate(size_t count, size_t size)
{
    return insist_on(calloc(count ? count : 1, size));
}

void *reallocate(void *memory, size_t bytes)
{
    return insist_on(realloc(memory, bytes ? bytes : 1));
}

char *copy_text(const char *text)
{
    return insist_on(strdup(text));
}
