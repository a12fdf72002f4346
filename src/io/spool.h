/* A temporary file in $TMPDIR. It has no name, so it goes however the process ends. A zeroed struct
 * is empty, and the first write makes the file. */
#ifndef PLA_IO_SPOOL_H
#define PLA_IO_SPOOL_H

#include "io/buffer.h"

#include <pla/pla.h>

typedef struct spool {
    bool is_open;
    int descriptor;
    uint64_t size;
} spool;

pla_status pla_spool_write(spool *s, const void *bytes, size_t size, pla_error *error);
pla_status pla_spool_read(const spool *s, uint64_t at, void *bytes, size_t size, pla_error *error);

/* Writes the contents of some buffers, which end with NULL, and reads them back in their place. */
pla_status pla_spool_save(spool *s, buffer *const *parts, pla_error *error);
pla_status pla_spool_load(const spool *s, uint64_t at, buffer *const *parts, pla_error *error);

void pla_spool_close(spool *s);

#endif
