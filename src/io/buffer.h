/* A growing array of bytes. A zeroed struct is empty, and free(data) releases it. */
#ifndef PLA_IO_BUFFER_H
#define PLA_IO_BUFFER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct buffer {
    void *data;
    size_t size;
    size_t capacity;
} buffer;

/* Makes room for `extra` more bytes and returns their address, or NULL if memory is short. */
static inline void *buffer_reserve(buffer *b, size_t extra)
{
    if (!b->data || extra > b->capacity - b->size) {
        if (extra > SIZE_MAX / 2 - b->size)
            return NULL;
        size_t capacity = b->size + b->size / 2 + extra + 64;
        void *data = realloc(b->data, capacity);
        if (!data)
            return NULL;
        b->data = data;
        b->capacity = capacity;
    }
    return (char *)b->data + b->size;
}

/* As buffer_reserve, and counts the new bytes as used. */
static inline void *buffer_extend(buffer *b, size_t extra)
{
    void *room = buffer_reserve(b, extra);
    if (room)
        b->size += extra;
    return room;
}

static inline bool buffer_append(buffer *b, const void *bytes, size_t size)
{
    void *room = buffer_extend(b, size);
    if (room && size)
        memcpy(room, bytes, size);
    return room != NULL;
}

#endif
