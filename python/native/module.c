#include "functions.h"
#include "model.h"

static PyMethodDef functions[] = {{"train", native_train, METH_VARARGS, NULL},
                                  {"tune", native_tune, METH_VARARGS, NULL},
                                  {"sort_rows", native_sort_rows, METH_VARARGS, NULL},
                                  {"dot", native_dot, METH_VARARGS, NULL},
                                  {"axpy", native_axpy, METH_VARARGS, NULL},
                                  {"dot_rows", native_dot_rows, METH_VARARGS, NULL},
                                  {0}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "pla._native", .m_size = -1,
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__native(void) /* NOLINT(readability-identifier-naming): Python's choice */
{
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddType(module, &model_type) ||
                   PyModule_AddStringConstant(module, "version", pla_version())))
        Py_CLEAR(module);
    return module;
}
