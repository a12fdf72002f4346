/* Calling the library: without the GIL, open to Ctrl-C, and with failures as exceptions. */
#ifndef PLA_PYTHON_CALL_H
#define PLA_PYTHON_CALL_H

#include "arrays.h"

typedef pla_status library_call(void *arguments, pla_error *error);

/* Raises the exception that suits a failure. */
bool succeeded(pla_status status, const pla_error *error);

/* `options` are those that the call uses, and `work` is the most multiply-adds that it may take. */
bool call_library(library_call *function, void *arguments, pla_options *options, double work);

#endif
