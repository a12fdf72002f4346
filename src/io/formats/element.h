/* The elements of a binary array. */
#ifndef PLA_IO_FORMATS_ELEMENT_H
#define PLA_IO_FORMATS_ELEMENT_H

#include "io/formats/shape.h"
#include "io/output.h"

/* The smallest type that holds every element exactly, or PLA_F64. */
pla_type pla_element_type(const shape *s);

/* Whether elements are stored just as that type is in memory. */
bool pla_element_is_native(const shape *s);

double pla_element_value(const shape *s, const char *bytes);

/* A float16 element as PLA_F16 stores it. A NaN loses its payload, which would be read as a word.
 */
uint16_t pla_element_half(const shape *s, const char *bytes);

/* An element as a label, with every digit of an integer. */
span pla_element_text(const shape *s, const char *bytes, char text[PLA_DOUBLE_TEXT]);

/* Whether none of `count` native elements is NaN or infinite. */
bool pla_element_all_finite(const shape *s, const char *bytes, size_t count);

#endif
