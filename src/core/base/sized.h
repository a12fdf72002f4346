/* Public structs that start with their own size, so that they can grow. Header-only, so that
 * libpla-io can share it. */
#ifndef PLA_BASE_SIZED_H
#define PLA_BASE_SIZED_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* A caller's padding holds anything, so a later field must never lie in it. A struct that ends
 * with its last field can grow without that. */
#define HAS_NO_TAIL_PADDING(type, last)                                                            \
    _Static_assert(offsetof(type, last) + sizeof((type){0}.last) == sizeof(type), #type)

/* Lays the fields that `given` has over the defaults in `whole`. Fails unless its size is one that
 * this or an earlier release could have had. */
static inline bool read_sized(const void *given, void *whole, size_t whole_size)
{
    const size_t size = *(const size_t *)given;
    if (size <= sizeof size || size > whole_size || size % sizeof size != 0)
        return false;
    memcpy((char *)whole + sizeof size, (const char *)given + sizeof size, size - sizeof size);
    return true;
}

/* Fills a caller's struct of `size` bytes with as many of the defaults as it has room for. */
static inline void write_sized(void *given, size_t size, const void *defaults, size_t whole_size)
{
    memcpy(given, defaults, size < whole_size ? size : whole_size);
    if (size >= sizeof size)
        *(size_t *)given = size;
}

#endif
