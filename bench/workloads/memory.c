#include "workloads/memory.h"

#include "support.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

const char *level_name(int level)
{
    static const char *const names[LEVELS] = {"L1", "L2", "L3", "memory"};
    return names[level];
}

size_t beyond_caches(size_t cache_bytes)
{
    const size_t least = (size_t)64 << 20;
    return 4 * cache_bytes > least ? 4 * cache_bytes : least;
}

size_t level_bytes(const machine *m, int level)
{
    return level < CACHE_LEVELS ? m->caches[level] / 2 & ~(size_t)1023
                                : beyond_caches(m->caches[1] + m->caches[2]);
}

vector_pair pair_map(size_t x_bytes, size_t y_bytes, size_t shift)
{
    /* A load waits for an earlier store whose address has the same low 12 bits. */
    const size_t stagger = 2048;
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t x_span = (x_bytes / page + 2) * page;
    const size_t y_span = (y_bytes / page + 2) * page;
    vector_pair pair = {.mapped = x_span + page + y_span + page};
    pair.mapping = mmap(NULL, pair.mapped, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (pair.mapping == MAP_FAILED)
        die(EXIT_FAILURE, "out of memory");
    char *const x_end = pair.mapping + x_span;
    char *const y_end = x_end + page + y_span;
    if (mprotect(x_end, page, PROT_NONE) != 0 || mprotect(y_end, page, PROT_NONE) != 0)
        die(EXIT_FAILURE, "out of memory");
    pair.x = shift == AT_PAGE_END ? x_end - x_bytes : pair.mapping + shift;
    pair.y = shift == AT_PAGE_END ? y_end - y_bytes : x_end + page + stagger + shift;
    return pair;
}

void pair_unmap(vector_pair *pair)
{
    munmap(pair->mapping, pair->mapped);
}
