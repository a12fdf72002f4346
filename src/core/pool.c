#include "pool.h"

#include "kernels/backend.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

struct pool_block {
    struct pool_block *next;
};

static void *allocate(pool *p, size_t count, size_t size, size_t alignment, bool zeroed)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) ||
        __builtin_add_overflow(bytes, sizeof(struct pool_block) + alignment + CACHE_LINE, &bytes))
        return NULL;
    struct pool_block *block = zeroed ? calloc(1, bytes) : malloc(bytes);
    if (!block)
        return NULL;
    block->next = p->blocks;
    p->blocks = block;
    char *start = (char *)(block + 1);
    return start + (0 - (uintptr_t)start) % alignment;
}

void *pla_pool_optional(pool *p, size_t count, size_t size)
{
#ifdef MADV_HUGEPAGE
    /* Faulting a copy in by small pages takes longer than filling it. */
    if (size && count >= HUGE_PAGE / size) {
        void *array = allocate(p, count, size, HUGE_PAGE, false);
        if (array)
            (void)madvise(array, count * size, MADV_HUGEPAGE);
        return array;
    }
#endif
    return allocate(p, count, size, CACHE_LINE, false);
}

void *pla_pool_array(pool *p, size_t count, size_t size)
{
    void *array = pla_pool_optional(p, count, size);
    p->failed |= !array;
    return array;
}

void *pla_pool_zeros(pool *p, size_t count, size_t size)
{
    void *array = allocate(p, count, size, CACHE_LINE, true);
    p->failed |= !array;
    return array;
}

void pla_pool_adopt(pool *p, pool *from)
{
    struct pool_block **last = &from->blocks;
    while (*last)
        last = &(*last)->next;
    *last = p->blocks;
    p->blocks = from->blocks;
    from->blocks = NULL;
}

void pla_pool_release(pool *p)
{
    for (struct pool_block *block = p->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *p = (pool){0};
}
