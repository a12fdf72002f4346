#include "workloads/memory.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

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

static void unmap(void *region)
{
    const struct iovec *mapped = region;
    munmap(mapped->iov_base, mapped->iov_len);
}

vector_pair pair_map(size_t x_bytes, size_t y_bytes, size_t shift)
{
    /* A load waits for an earlier store whose address has the same low 12 bits. */
    const size_t stagger = 2048;
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t x_span = (x_bytes / page + 2) * page;
    const size_t y_span = (y_bytes / page + 2) * page;
    struct iovec *region = allocate(1, sizeof *region);
    region->iov_len = x_span + page + y_span + page;
    char *const start = region->iov_base = mmap(NULL, region->iov_len, PROT_READ | PROT_WRITE,
                                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (start == MAP_FAILED)
        die(EXIT_FAILURE, "out of memory");
    keep(region, unmap);
    char *const x_end = start + x_span;
    char *const y_end = x_end + page + y_span;
    if (mprotect(x_end, page, PROT_NONE) != 0 || mprotect(y_end, page, PROT_NONE) != 0)
        die(EXIT_FAILURE, "out of memory");
    if (shift == AT_PAGE_END)
        return (vector_pair){x_end - x_bytes, y_end - y_bytes};
    return (vector_pair){start + shift, x_end + page + stagger + shift};
}
