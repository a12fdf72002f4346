/* The Python type that owns a pla_model. Its buffer is the weights. */
#ifndef PLA_PYTHON_MODEL_H
#define PLA_PYTHON_MODEL_H

#include "arrays.h"

typedef struct model_object {
    PyObject base;
    pla_model *model;
    size_t readers; /* calls and buffers that rule out an update in place; the GIL guards it */
} model_object;

extern PyTypeObject model_type;

/* Takes the model, even on failure. */
PyObject *wrap_model(pla_model *model);

#endif
