#include "model.h"

#include "call.h"
#include "signs.h"

#include <string.h>

static const pla_model *model_of(PyObject *self)
{
    return ((model_object *)self)->model;
}

static size_t weight_bytes(const pla_model *m)
{
    return pla_model_classifiers(m) * pla_model_features(m) * sizeof(double);
}

PyObject *wrap_model(pla_model *model)
{
    model_object *self = (model_object *)PyType_GenericAlloc(&model_type, 0);
    if (self)
        self->model = model;
    else
        pla_model_free(model);
    return (PyObject *)self;
}

static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)type;
    (void)keywords;
    PyObject *given_weights;
    PyObject *given_bias;
    borrowed b = {0};
    pla_matrix weights;
    size_t entries;
    void *bias;
    pla_model *model;
    pla_error error;
    const bool made =
        PyArg_ParseTuple(arguments, "OO", &given_weights, &given_bias) &&
        borrow_matrix(&b, given_weights, &weights, &entries) &&
        borrow_vector(&b, given_bias, PyBUF_SIMPLE, weights.rows, sizeof(double), &bias) &&
        succeeded(pla_model_from_matrix(&weights, weights.rows + (weights.rows == 1), NULL, bias,
                                        &model, &error),
                  &error);
    release(&b);
    return made ? wrap_model(model) : NULL;
}

static void destroy(PyObject *self)
{
    pla_model_free(((model_object *)self)->model);
    Py_TYPE(self)->tp_free(self);
}

static int lend_weights(PyObject *self, Py_buffer *view, int flags)
{
    const pla_model *m = model_of(self);
    const int failed = PyBuffer_FillInfo(view, self, (void *)pla_model_weights(m),
                                         (Py_ssize_t)weight_bytes(m), 0, flags);
    ((model_object *)self)->readers += !failed;
    return failed;
}

static void return_weights(PyObject *self, Py_buffer *view)
{
    (void)view;
    ((model_object *)self)->readers--;
}

static PyObject *shape(PyObject *self, PyObject *none)
{
    (void)none;
    return Py_BuildValue("nn", (Py_ssize_t)pla_model_classifiers(model_of(self)),
                         (Py_ssize_t)pla_model_features(model_of(self)));
}

static PyObject *bias(PyObject *self, PyObject *none)
{
    (void)none;
    const pla_model *m = model_of(self);
    return PyByteArray_FromStringAndSize((const char *)pla_model_bias(m),
                                         (Py_ssize_t)(pla_model_classifiers(m) * sizeof(double)));
}

static PyObject *has_weights(PyObject *self, PyObject *array)
{
    const pla_model *m = model_of(self);
    borrowed b = {0};
    void *weights;
    PyObject *same = borrow_vector(&b, array, PyBUF_SIMPLE, weight_bytes(m), 1, &weights)
                         ? PyBool_FromLong(!memcmp(weights, pla_model_weights(m), weight_bytes(m)))
                         : NULL;
    release(&b);
    return same;
}

typedef struct application {
    const pla_model *model;
    pla_matrix x;
    pla_options options;
    void *labels;
    void *scores;
    size_t entries;
} application;

static pla_status run_application(void *arguments, pla_error *error)
{
    const application *a = arguments;
    const pla_status status = pla_apply(a->model, &a->x, &a->options, a->labels, a->scores, error);
    return status == PLA_ERROR_DATA && !a->scores &&
                   find_signs(a->model, &a->x, a->entries, a->labels)
               ? PLA_OK
               : status;
}

static PyObject *apply(PyObject *self, PyObject *arguments)
{
    application a = {.model = model_of(self), .options = PLA_OPTIONS_INIT};
    const size_t classifiers = pla_model_classifiers(a.model);
    PyObject *rows;
    PyObject *labels;
    PyObject *scores;
    borrowed b = {0};
    ((model_object *)self)->readers++;
    const bool done =
        PyArg_ParseTuple(arguments, "OIOO", &rows, &a.options.threads, &labels, &scores) &&
        borrow_matrix(&b, rows, &a.x, &a.entries) &&
        borrow_optional(&b, labels, PyBUF_WRITABLE, a.x.rows, sizeof(int32_t), &a.labels) &&
        borrow_optional(&b, scores, PyBUF_WRITABLE, a.x.rows * classifiers, sizeof(double),
                        &a.scores) &&
        call_library(run_application, &a, &a.options,
                     (double)(a.entries + a.x.rows) * (double)classifiers);
    ((model_object *)self)->readers--;
    release(&b);
    return done ? Py_NewRef(Py_None) : NULL;
}

static PyMethodDef methods[] = {{"shape", shape, METH_NOARGS, NULL},
                                {"bias", bias, METH_NOARGS, NULL},
                                {"has_weights", has_weights, METH_O, NULL},
                                {"apply", apply, METH_VARARGS, NULL},
                                {0}};

static PyBufferProcs buffer = {lend_weights, return_weights};

PyTypeObject model_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "pla._native.Model",
    .tp_basicsize = sizeof(model_object),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = create,
    .tp_dealloc = destroy,
    .tp_methods = methods,
    .tp_as_buffer = &buffer,
};
