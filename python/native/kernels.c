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

static bool has_kernels(pla_type type)
{
    return type == PLA_F64 || type == PLA_F32 || type == PLA_F16 || type == PLA_I8 ||
           refuse("the kernels do not take this type");
}

typedef struct pair {
    pla_type type;
    size_t n;
    const void *x;
    void *y;
} pair;

static bool borrow_pair(borrowed *b, PyObject *x, PyObject *y, int y_flags, pair *p)
{
    const Py_buffer *view = borrow(b, x, PyBUF_FORMAT);
    if (!view)
        return false;
    *p = (pair){type_of(view), (size_t)(view->len / view->itemsize), view->buf, NULL};
    return has_kernels(p->type) && borrow_vector(b, y, y_flags, (size_t)view->len, 1, &p->y);
}

static PyObject *dot(pair p)
{
    PyThreadState *state = allow_threads(p.n);
    const int64_t whole = p.type == PLA_I8 ? pla_dot_i8(p.n, p.x, p.y) : 0;
    const double real = p.type == PLA_F64   ? pla_dot_f64(p.n, p.x, p.y)
                        : p.type == PLA_F32 ? pla_dot_f32(p.n, p.x, p.y)
                        : p.type == PLA_F16 ? pla_dot_f16(p.n, p.x, p.y)
                                            : 0;
    resume(state);
    return p.type == PLA_I8 ? PyLong_FromLongLong(whole) : PyFloat_FromDouble(real);
}

PyObject *native_dot(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *x;
    PyObject *y;
    borrowed b = {0};
    pair p;
    const bool ready =
        PyArg_ParseTuple(arguments, "OO", &x, &y) && borrow_pair(&b, x, y, PyBUF_SIMPLE, &p);
    PyObject *sum = ready ? dot(p) : NULL;
    release(&b);
    return sum;
}

PyObject *native_axpy(PyObject *module, PyObject *arguments)
{
    (void)module;
    double a;
    PyObject *x;
    PyObject *y;
    borrowed b = {0};
    pair p;
    const bool ready = PyArg_ParseTuple(arguments, "dOO", &a, &x, &y) &&
                       borrow_pair(&b, x, y, PyBUF_WRITABLE, &p) &&
                       (p.type == PLA_F32 || p.type == PLA_F64 || refuse("axpy needs floats"));
    if (ready) {
        PyThreadState *state = allow_threads(p.n);
        if (p.type == PLA_F32)
            pla_axpy_f32(p.n, (float)a, p.x, p.y);
        else
            pla_axpy_f64(p.n, a, p.x, p.y);
        resume(state);
    }
    release(&b);
    return ready ? Py_NewRef(Py_None) : NULL;
}

static void dot_rows(const pla_matrix *x, size_t vectors, const void *w, void *out)
{
    PyThreadState *state = allow_threads(x->rows * x->features * vectors);
    if (x->type == PLA_F64)
        pla_dot_rows_f64(x->rows, x->features, x->values, x->stride, vectors, w, out);
    else if (x->type == PLA_F32)
        pla_dot_rows_f32(x->rows, x->features, x->values, x->stride, vectors, w, out);
    else if (x->type == PLA_F16)
        pla_dot_rows_f16(x->rows, x->features, x->values, x->stride, vectors, w, out);
    else
        pla_dot_rows_i8(x->rows, x->features, x->values, x->stride, vectors, w, out);
    resume(state);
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
                 borrow_matrix(&b, rows, &x, &entries) && has_kernels(x.type);
    const size_t vectors = (size_t)count;
    const size_t size = (size_t)b.views[0].itemsize;
    const size_t score_size = x.type == PLA_F32 || x.type == PLA_F16 ? 4 : 8;
    ready = ready && borrow_vector(&b, given_w, PyBUF_SIMPLE, vectors * x.features, size, &w) &&
            borrow_vector(&b, given_out, PyBUF_WRITABLE, x.rows * vectors, score_size, &out);
    if (ready)
        dot_rows(&x, vectors, w, out);
    release(&b);
    return ready ? Py_NewRef(Py_None) : NULL;
}
