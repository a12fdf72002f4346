/* Decimal text to double, correctly rounded and in any locale. */
#ifndef PLA_IO_DECIMAL_H
#define PLA_IO_DECIMAL_H

#ifdef __cplusplus
extern "C" {
#endif

/* Reads a finite number, with `mark` as its decimal mark, from the start of a text. Returns where
 * it ends, or NULL if there is none. */
const char *pla_parse_double(const char *start, const char *end, char mark, double *value);

#ifdef __cplusplus
}
#endif

#endif
