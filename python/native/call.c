/* Python handles signals on its main thread alone, and the progress callback may run on any. So a
 * long call gets a thread of its own, while the caller waits and looks for signals. */
#include "call.h"

#include <pthread.h>
#include <stdatomic.h>

/* Multiply-adds that end before anyone could want to interrupt them. */
#define BRIEF_WORK 2e8

enum { MICROSECONDS_PER_LOOK = 50000 };

typedef struct call {
    library_call *function;
    void *arguments;
    pla_status status;
    pla_error error;
    atomic_bool cancelled;
    PyThread_type_lock running;
} call;

bool succeeded(pla_status status, const pla_error *error)
{
    if (status)
        PyErr_SetString(status == PLA_ERROR_MEMORY    ? PyExc_MemoryError
                        : status == PLA_ERROR_BACKEND ? PyExc_RuntimeError
                                                      : PyExc_ValueError,
                        error->message);
    return !status;
}

static bool is_wanted(void *context, double fraction)
{
    (void)fraction;
    return !((call *)context)->cancelled;
}

static void *run(void *context)
{
    call *c = context;
    c->status = c->function(c->arguments, &c->error);
    if (c->running)
        PyThread_release_lock(c->running);
    return NULL;
}

static void wait_for(call *c, pthread_t thread)
{
    PyThreadState *state = PyEval_SaveThread();
    while (!c->cancelled &&
           PyThread_acquire_lock_timed(c->running, MICROSECONDS_PER_LOOK, 1) != PY_LOCK_ACQUIRED) {
        PyEval_RestoreThread(state);
        c->cancelled = PyErr_CheckSignals() != 0;
        state = PyEval_SaveThread();
    }
    pthread_join(thread, NULL);
    PyEval_RestoreThread(state);
}

bool call_library(library_call *function, void *arguments, pla_options *options, double work)
{
    call c = {.function = function, .arguments = arguments};
    pthread_t thread;
    if (work > BRIEF_WORK) {
        options->progress = is_wanted;
        options->context = &c;
        c.running = PyThread_allocate_lock();
    }
    if (c.running && PyThread_acquire_lock(c.running, WAIT_LOCK) &&
        pthread_create(&thread, NULL, run, &c) == 0) {
        wait_for(&c, thread);
    } else {
        PyThreadState *state = PyEval_SaveThread();
        run(&c);
        PyEval_RestoreThread(state);
    }
    if (c.running)
        PyThread_free_lock(c.running);
    options->progress = NULL;
    options->context = NULL;
    return !c.cancelled && succeeded(c.status, &c.error);
}
