/* The module's functions. pla/_native.pyi gives their arguments. */
#ifndef PLA_PYTHON_FUNCTIONS_H
#define PLA_PYTHON_FUNCTIONS_H

#include "arrays.h"

PyObject *native_train(PyObject *module, PyObject *arguments);
PyObject *native_tune(PyObject *module, PyObject *arguments);
PyObject *native_sort_rows(PyObject *module, PyObject *arguments);

PyObject *native_dot(PyObject *module, PyObject *arguments);
PyObject *native_axpy(PyObject *module, PyObject *arguments);
PyObject *native_dot_rows(PyObject *module, PyObject *arguments);

#endif
