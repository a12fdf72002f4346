/* What the header of a .npy or IDX file says. */
#ifndef PLA_IO_FORMATS_SHAPE_H
#define PLA_IO_FORMATS_SHAPE_H

#include "io/source.h"

enum { MAX_DIMENSIONS = 64 };

typedef struct shape {
    char kind;   /* NumPy's letter: 'b' bool, 'u' unsigned, 'i' signed, 'f' float */
    size_t size; /* of an element, in bytes */
    bool big_endian;
    bool fortran;
    size_t dimensions;
    size_t extents[MAX_DIMENSIONS];
    size_t offset; /* of the first element in the file */
} shape;

bool pla_npy_detect(const source *in);
bool pla_idx_detect(const source *in);

/* These leave the header unconsumed. */
pla_status pla_npy_read_header(source *in, shape *found);
pla_status pla_idx_read_header(source *in, shape *found);

#endif
