#include "core/base/pool.h"

#include "core/base/error.h"
#include "kernels/common.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE = 2 << 20,
    LEAST_MAPPED = 1 << 20 /* below this, clearing memory is quicker than faulting it in */
};

struct pool_block {
    struct pool_block *next;
    size_t mapped; /* its bytes, if it did not come from malloc */
};

typedef enum filling { UNSET, ZEROS, SPARSE_ZEROS } filling;

/* calloc would count all of the bytes against the machine's memory. */
static void *map_zeros(size_t bytes)
{
    void *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

/* Faulting a large array in by small pages takes longer than filling it, and a huge page for each
 * scattered weight takes 512 times the memory. */
static void choose_pages(void *start, size_t bytes, bool huge)
{
#ifdef MADV_HUGEPAGE
    (void)madvise(start, bytes, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
#else
    (void)start, (void)bytes, (void)huge;
#endif
}

static void *allocate(pool *p, size_t count, size_t size, filling fill)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2) {
        p->refused = SIZE_MAX;
        return NULL;
    }
    const bool mapped = fill == SPARSE_ZEROS && bytes >= LEAST_MAPPED;
    const bool huge = !mapped && bytes >= HUGE_PAGE;
    const size_t alignment = huge ? HUGE_PAGE : CACHE_LINE;
    const size_t total = sizeof(struct pool_block) + alignment + bytes + CACHE_LINE;
    struct pool_block *block = mapped          ? map_zeros(total)
                               : fill == UNSET ? malloc(total)
                                               : calloc(1, total);
    if (!block) {
        p->refused = total;
        return NULL;
    }
    char *start = (char *)(block + 1);
    start += (0 - (uintptr_t)start) & (alignment - 1);
    if (mapped || huge)
        choose_pages(mapped ? (void *)block : start, mapped ? total : bytes, huge);
    *block = (struct pool_block){p->blocks, mapped ? total : 0};
    p->blocks = block;
    return start;
}

void *pla_pool_array(pool *p, size_t count, size_t size)
{
    return allocate(p, count, size, UNSET);
}

void *pla_pool_zeros(pool *p, size_t count, size_t size)
{
    return allocate(p, count, size, ZEROS);
}

void *pla_pool_sparse_zeros(pool *p, size_t count, size_t size)
{
    return allocate(p, count, size, SPARSE_ZEROS);
}

bool pla_pool_adopt(pool *p, pool *from)
{
    if (from->refused) {
        pla_pool_release(from);
        return false;
    }
    struct pool_block **last = &from->blocks;
    while (*last)
        last = &(*last)->next;
    *last = p->blocks;
    p->blocks = from->blocks;
    from->blocks = NULL;
    return true;
}

void pla_pool_release(pool *p)
{
    for (struct pool_block *block = p->blocks, *next; block; block = next) {
        next = block->next;
        if (block->mapped)
            (void)munmap(block, block->mapped);
        else
            free(block);
    }
    *p = (pool){0};
}

pla_status pla_pool_status(const pool *p, pla_error *error)
{
    if (!p->refused)
        return PLA_OK;
    return FAIL(error, PLA_ERROR_MEMORY, OUT_OF_MEMORY_BY, (double)p->refused * 0x1p-20);
}

size_t pla_budget_take(budget *spare, size_t count, size_t least, size_t size)
{
    size_t bytes = *spare;
    size_t taken;
    do {
        taken = smaller(count, bytes / size);
        taken = taken < least ? 0 : taken;
    } while (!atomic_compare_exchange_weak(spare, &bytes, bytes - taken * size));
    return taken;
}
