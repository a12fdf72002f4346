#define _GNU_SOURCE
#include "io/gzip.h"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

static ssize_t write_compressed(void *zipped, const char *bytes, size_t size)
{
    return (ssize_t)gzfwrite(bytes, 1, size, zipped);
}

static int close_compressed(void *zipped)
{
    return gzclose(zipped) == Z_OK ? 0 : EOF;
}

#ifdef __APPLE__
static int write_piece(void *zipped, const char *bytes, int size)
{
    return write_compressed(zipped, bytes, (size_t)size) == size ? size : -1;
}
#define STREAM_ON(zipped) funopen(zipped, NULL, write_piece, NULL, close_compressed)
#else
#define STREAM_ON(zipped)                                                                          \
    fopencookie(zipped, "w",                                                                       \
                (cookie_io_functions_t){NULL, write_compressed, NULL, close_compressed})
#endif

FILE *pla_gzip_open(FILE *destination)
{
    const int descriptor = fcntl(fileno(destination), F_DUPFD_CLOEXEC, 0);
    if (descriptor < 0)
        return NULL;
    gzFile zipped = gzdopen(descriptor, "wb");
    if (!zipped) {
        (void)close(descriptor);
        return NULL;
    }
    FILE *file = STREAM_ON(zipped);
    if (!file)
        (void)gzclose(zipped);
    return file;
}
