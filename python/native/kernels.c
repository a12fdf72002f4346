#include "functions.h"

/* Multiply-adds, below which giving up the GIL would cost a tenth of the call or more. */
enum { WORK_WITH_GIL = 1 << 14 };

static PyThreadState *allow_threads(size_t work)
{
    return work > WORK_WITH_GIL ? PyEval_SaveThread() : NULL;
}

static void resume(PyThreadState *state)
{
    if (state)
        PyEval_RestoreThread(state);
}

/* The count of adjacent floats or doubles in x, which are of `*size` bytes. y must match. */
static bool borrow_pair(borrowed *b, PyObject *x, PyObject *y, int y_flags, size_t *n, size_t *size)
{
    void *start;
    if (PyObject_GetBuffer(x, &b->views[0], PyBUF_FORMAT))
        return false;
    b->count = 1;
    *size = (size_t)b->views[0].itemsize;
    *n = (size_t)b->views[0].len / *size;
    return (*size == sizeof(float) || *size == sizeof(double) || refuse("floats are needed")) &&
           borrow_vector(b, y, y_flags, *n, *size, &start);
}

PyObject *native_dot(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *x;
    PyObject *y;
    borrowed b = {0};
    size_t n;
    size_t size;
    PyObject *result = NULL;
    if (PyArg_ParseTuple(arguments, "OO", &x, &y) &&
        borrow_pair(&b, x, y, PyBUF_SIMPLE, &n, &size)) {
        PyThreadState *state = allow_threads(n);
        const double sum = size == sizeof(float) ? pla_dot_f32(n, b.views[0].buf, b.views[1].buf)
                                                 : pla_dot_f64(n, b.views[0].buf, b.views[1].buf);
        resume(state);
        result = PyFloat_FromDouble(sum);
    }
    release(&b);
    return result;
}

PyObject *native_axpy(PyObject *module, PyObject *arguments)
{
    (void)module;
    double a;
    PyObject *x;
    PyObject *y;
    borrowed b = {0};
    size_t n;
    size_t size;
    const bool ready = PyArg_ParseTuple(arguments, "dOO", &a, &x, &y) &&
                       borrow_pair(&b, x, y, PyBUF_WRITABLE, &n, &size);
    if (ready) {
        PyThreadState *state = allow_threads(n);
        if (size == sizeof(float))
            pla_axpy_f32(n, (float)a, b.views[0].buf, b.views[1].buf);
        else
            pla_axpy_f64(n, a, b.views[0].buf, b.views[1].buf);
        resume(state);
    }
    release(&b);
    return ready ? Py_NewRef(Py_None) : NULL;
}

PyObject *native_dot_rows(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *rows;
    PyObject *given_w;
    PyObject *given_out;
    Py_ssize_t count = 0;
    borrowed b = {0};
    pla_matrix x = {0};
    size_t entries;
    void *w;
    void *out;
    bool ready = PyArg_ParseTuple(arguments, "OnOO", &rows, &count, &given_w, &given_out) &&
                 borrow_matrix(&b, rows, &x, &entries) &&
                 (x.type == PLA_F32 || x.type == PLA_F64 || refuse("dense floats are needed"));
    const size_t vectors = (size_t)count;
    const size_t size = x.type == PLA_F32 ? sizeof(float) : sizeof(double);
    ready = ready && borrow_vector(&b, given_w, PyBUF_SIMPLE, vectors * x.features, size, &w) &&
            borrow_vector(&b, given_out, PyBUF_WRITABLE, x.rows * vectors, size, &out);
    if (ready) {
        PyThreadState *state = allow_threads(entries * vectors);
        if (x.type == PLA_F32)
            pla_dot_rows_f32(x.rows, x.features, x.values, x.stride, vectors, w, out);
        else
            pla_dot_rows_f64(x.rows, x.features, x.values, x.stride, vectors, w, out);
        resume(state);
    }
    release(&b);
    return ready ? Py_NewRef(Py_None) : NULL;
}
