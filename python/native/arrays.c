#include "arrays.h"

#include <string.h>

void release(borrowed *b)
{
    while (b->count)
        PyBuffer_Release(&b->views[--b->count]);
}

bool refuse(const char *message)
{
    PyErr_SetString(PyExc_ValueError, message);
    return false;
}

const Py_buffer *borrow(borrowed *b, PyObject *array, int flags)
{
    return PyObject_GetBuffer(array, &b->views[b->count], flags) ? NULL : &b->views[b->count++];
}

bool borrow_vector(borrowed *b, PyObject *array, int flags, size_t count, size_t size, void **start)
{
    const Py_buffer *view = borrow(b, array, flags);
    if (!view)
        return false;
    *start = view->buf;
    return (size_t)view->len == count * size || refuse("an array has the wrong length");
}

bool borrow_optional(borrowed *b, PyObject *array, int flags, size_t count, size_t size,
                     void **start)
{
    *start = NULL;
    return array == Py_None || borrow_vector(b, array, flags, count, size, start);
}

pla_type type_of(const Py_buffer *view)
{
    static const char *const formats[] = {
        [PLA_F64] = "d", [PLA_F32] = "f", [PLA_U8] = "B", [PLA_F16] = "e", [PLA_I8] = "b"};
    for (size_t type = 0; type < sizeof formats / sizeof *formats; type++)
        if (formats[type] && strcmp(view->format, formats[type]) == 0)
            return (pla_type)type;
    return (pla_type)0;
}

static bool borrow_dense(borrowed *b, PyObject *rows, pla_matrix *x, size_t *entries)
{
    const Py_buffer *view = borrow(b, rows, PyBUF_RECORDS_RO);
    if (!view)
        return false;
    if (view->ndim != 2)
        return refuse("the rows must have two dimensions");
    const bool by_columns = view->shape[1] > 1 && view->strides[1] != view->itemsize;
    const Py_ssize_t length = view->shape[!by_columns];
    const Py_ssize_t pitch =
        view->shape[by_columns] > 1 ? view->strides[by_columns] : length * view->itemsize;
    if ((by_columns && view->strides[0] != view->itemsize) || pitch < length * view->itemsize)
        return refuse("the rows must ascend in memory, each in one piece");
    *x = (pla_matrix){(pla_type)(type_of(view) | (by_columns ? PLA_COLUMN_MAJOR : 0)), view->buf,
                      (size_t)view->shape[0], (size_t)view->shape[1],
                      .stride = (size_t)(pitch / view->itemsize)};
    *entries = x->rows * x->features;
    return true;
}

static size_t length_of(const Py_buffer *view)
{
    return (size_t)(view->len / view->itemsize);
}

static bool borrow_sparse(borrowed *b, PyObject *rows, pla_matrix *x, size_t *entries)
{
    PyObject *parts[3];
    Py_ssize_t features;
    if (!PyArg_ParseTuple(rows, "OOOn", &parts[0], &parts[1], &parts[2], &features))
        return false;
    const Py_buffer *values = borrow(b, parts[0], PyBUF_FORMAT);
    const Py_buffer *starts = values ? borrow(b, parts[1], PyBUF_FORMAT) : NULL;
    const Py_buffer *columns = starts ? borrow(b, parts[2], PyBUF_FORMAT) : NULL;
    if (!columns)
        return false;
    const size_t size = (size_t)starts->itemsize;
    if (!starts->len || starts->itemsize != columns->itemsize || (size != 4 && size != 8))
        return refuse("the sparse matrix's indptr and indices must both be int32 or int64");
    const size_t count = length_of(starts) - 1;
    *entries = size == 4 ? ((const uint32_t *)starts->buf)[count]
                         : (size_t)((const uint64_t *)starts->buf)[count];
    *x = pla_matrix_csr(type_of(values), count, (size_t)features, values->buf, size, starts->buf,
                        columns->buf);
    return (*entries <= length_of(values) && *entries <= length_of(columns)) ||
           refuse("the sparse matrix's indptr points past its data");
}

bool borrow_matrix(borrowed *b, PyObject *rows, pla_matrix *x, size_t *entries)
{
    return (PyTuple_Check(rows) ? borrow_sparse : borrow_dense)(b, rows, x, entries);
}
