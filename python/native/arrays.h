/* Python's buffers as the library's arrays. The package converts what users give; these checks keep
 * the library inside the buffers. A function that fails has set an exception. */
#ifndef PLA_PYTHON_ARRAYS_H
#define PLA_PYTHON_ARRAYS_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <pla/pla.h>

enum { MOST_BORROWED = 8 };

/* The buffers that one call holds. Start from zeros, and release it whatever happens. */
typedef struct borrowed {
    Py_buffer views[MOST_BORROWED];
    size_t count;
} borrowed;

void release(borrowed *b);

/* Raises ValueError, and returns false. */
bool refuse(const char *message);

const Py_buffer *borrow(borrowed *b, PyObject *array, int flags);

/* Of a buffer with a format; or 0, which the library refuses. */
pla_type type_of(const Py_buffer *view);

/* `count` adjacent elements of `size` bytes. `flags` is PyBUF_SIMPLE or PyBUF_WRITABLE. */
bool borrow_vector(borrowed *b, PyObject *array, int flags, size_t count, size_t size,
                   void **start);

/* As borrow_vector, but None gives NULL. */
bool borrow_optional(borrowed *b, PyObject *array, int flags, size_t count, size_t size,
                     void **start);

/* From an array of two dimensions, or a tuple of CSR's values, starts, columns and width,
 * whose buffers are then borrowed in that order. */
bool borrow_matrix(borrowed *b, PyObject *rows, pla_matrix *x, size_t *entries);

#endif
