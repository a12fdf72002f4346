/* Threads and `fork` change no bit. A plain program, since Criterion cannot start under
 * ThreadSanitizer. */
#include "problems.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CALLERS = 8, TRIALS = 6 };

static int passed;
static int failed;

static void check(const char *behaviour, const char *fault)
{
    printf("%s: %s\n", behaviour, fault ? fault : "ok");
    ++*(fault ? &failed : &passed);
}

static atomic_int waiting = CALLERS;

static void *call_first(void *result)
{
    static const float x[5] = {1, 2, 3, 4, 5};
    for (waiting--; waiting > 0;)
        sched_yield();
    *(float *)result = pla_dot_f32(5, x, x);
    return NULL;
}

static const char *first_calls(void)
{
    pthread_t callers[CALLERS];
    float results[CALLERS];
    for (size_t i = 0; i < CALLERS; i++)
        if (pthread_create(&callers[i], NULL, call_first, &results[i]))
            abort();
    const char *fault = NULL;
    for (size_t i = 0; i < CALLERS; i++) {
        pthread_join(callers[i], NULL);
        fault = results[i] == 55 ? fault : "a wrong dot product";
    }
    return fault;
}

static bool count_call(void *calls, double fraction)
{
    ++*(size_t *)calls; /* unguarded: the library promises one call at a time */
    return fraction <= 1;
}

static const char *train(size_t classes, flavour kind, pla_options options, unsigned policy)
{
    generator g = {classes + kind};
    problem p = make_problem(&g, 24000, 190, classes, kind, PLA_F32, 0.01);
    pla_data view = make_view(&p, PLA_F32, false, 0);
    size_t calls = 0;
    options.threads = 3;
    options.progress = count_call;
    options.context = &calls;
    const char *fault =
        differs_from_oracle(&p, &view, &options, (hooks){.policy = test_policy(policy)});
    free_view(&view);
    free_problem(&p);
    return fault;
}

static const char *repeat(void)
{
    generator g = {5};
    problem p = make_problem(&g, 8000, 20, 2, BELL, PLA_F64, 0.1);
    pla_data view = make_view(&p, PLA_F64, false, 0);
    pla_trial trials[2][TRIALS];
    pla_options options = PLA_OPTIONS_INIT;
    options.max_epochs = 3;
    const char *fault = NULL;
    for (unsigned i = 0; i < 2; i++) {
        options.threads = 1 + 2 * i;
        if (pla_repeat(&view, &view, &options, TRIALS, trials[i], NULL, NULL))
            fault = "a failure";
    }
    for (size_t i = 0; !fault && i < TRIALS; i++)
        if (trials[0][i].report.updates != trials[1][i].report.updates ||
            trials[0][i].test_errors != trials[1][i].test_errors)
            fault = "a different trial";
    free_view(&view);
    free_problem(&p);
    return fault;
}

/* An odd width puts one classifier's weights within a vector of the next's. */
static const char *pockets(void)
{
    problem p = make_problem(&(generator){6}, 30000, 13, 4, BELL, PLA_F64, 0.1);
    pla_data view = make_view(&p, PLA_F64, false, 0);
    pla_options options = PLA_OPTIONS_INIT;
    options.keep = PLA_KEEP_POCKET;
    options.max_updates = 150;
    options.threads = 4;
    const char *fault = differs_from_oracle(&p, &view, &options, (hooks){0});
    free_view(&view);
    free_problem(&p);
    return fault;
}

typedef struct shared_call {
    const pla_model *model;
    const pla_data *data;
    size_t errors;
} shared_call;

static void *count_errors(void *argument)
{
    shared_call *call = argument;
    if (pla_evaluate(call->model, call->data, 1, &call->errors, NULL, NULL, NULL))
        abort();
    return NULL;
}

static const char *shared_model(void)
{
    problem p = make_problem(&(generator){7}, 2000, 300, 9, MOSTLY_ZERO, PLA_F64, 0.1);
    pla_data view = make_view(&p, PLA_F64, true, 0);
    pla_data dense = make_view(&p, PLA_F64, false, 0);
    pla_options options = PLA_OPTIONS_INIT;
    options.keep = PLA_KEEP_LAST;
    options.max_epochs = 1;
    pla_model *model;
    if (pla_train(&view, &options, &model, NULL, NULL))
        abort();
    pthread_t callers[CALLERS];
    shared_call calls[CALLERS];
    for (size_t i = 0; i < CALLERS; i++) {
        calls[i] = (shared_call){model, i ? &view : &dense, 0};
        if (pthread_create(&callers[i], NULL, count_errors, &calls[i]))
            abort();
    }
    const char *fault = NULL;
    for (size_t i = 0; i < CALLERS; i++) {
        pthread_join(callers[i], NULL);
        fault = calls[i].errors == calls[0].errors ? fault : "another count";
    }
    pla_model_free(model);
    free_view(&dense);
    free_view(&view);
    free_problem(&p);
    return fault;
}

static const char *across_fork(pla_options options)
{
    fflush(stdout);
    const pid_t child = fork();
    const char *fault = train(3, BELL, options, DEFAULT_POLICY);
    if (child == 0)
        _exit(fault != NULL);
    int status = 1;
    waitpid(child, &status, 0);
    return status ? "the child failed" : fault;
}

int main(void)
{
    check("first calls from many threads agree", first_calls());
    pla_options options = PLA_OPTIONS_INIT;
    options.max_epochs = 2;
    check("classes on threads share a byte copy", train(4, BELL, options, BY_BYTES));
    check("classes on threads share rows of bytes", train(3, BYTES, options, DEFAULT_POLICY));
    check("repeats on threads equal repeats on one", repeat());
    check("parent and child both train after fork", across_fork(options));
    options.order = PLA_ORDER_RESHUFFLE;
    options.standardize = true;
    check("each thread reshuffles and standardizes alike", train(3, BELL, options, DEFAULT_POLICY));
    options = (pla_options)PLA_OPTIONS_INIT;
    options.keep = PLA_KEEP_POCKET;
    options.max_updates = 5;
    check("a pocket counts on threads", train(2, BELL, options, DEFAULT_POLICY));
    check("classes on threads each keep a pocket", pockets());
    check("threads that share a model derive its lanes together", shared_model());
    printf("threads: %d passed, %d failed\n", passed, failed);
    return failed != 0;
}
