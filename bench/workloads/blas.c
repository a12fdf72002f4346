#include "workloads/blas.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROW_MAJOR = 101, AS_STORED = 111, TRANSPOSED = 112 };

/* POSIX's way to store a function's address. */
#define LOOK_UP(handle, name, function) (*(void **)&(function) = dlsym(handle, name))

static const char *describe_openblas(void *handle)
{
    const char *(*configuration)(void) = NULL;
    const char *(*core)(void) = NULL;
    if (!LOOK_UP(handle, "openblas_get_config", configuration) ||
        !LOOK_UP(handle, "openblas_get_corename", core))
        return "unknown version and core";
    char version[32] = "";
    (void)sscanf(configuration(), "OpenBLAS %31s", version);
    return printed("%s, core %s%s", version, core(),
                   getenv("OPENBLAS_CORETYPE") ? " (OPENBLAS_CORETYPE is set)" : "");
}

static const char *describe_blis(void *handle)
{
    const char *(*version)(void) = NULL;
    void (*start)(void) = NULL;
    int (*core)(void) = NULL;
    const char *(*core_name)(int) = NULL;
    if (!LOOK_UP(handle, "bli_info_get_version_str", version) ||
        !LOOK_UP(handle, "bli_init", start) || !LOOK_UP(handle, "bli_arch_query_id", core) ||
        !LOOK_UP(handle, "bli_arch_string", core_name))
        return "unknown version and core";
    start(); /* or it aborts if BLIS_ARCH_TYPE is set */
    return printed("%s, core %s", version(), core_name(core()));
}

static struct library {
    const char *name, *title, *file, *variable;
    const char *(*describe)(void *handle);
    bool loaded;
    blas calls;
} libraries[] = {{"openblas", "OpenBLAS", "libopenblas.so.0", "OPENBLAS_CORETYPE",
                  .describe = describe_openblas},
                 {"blis", "BLIS", "libblis.so.4", "BLIS_ARCH_TYPE", .describe = describe_blis}};

static bool find_calls(void *handle, blas *b)
{
    return LOOK_UP(handle, "cblas_sdot", b->sdot) && LOOK_UP(handle, "cblas_ddot", b->ddot) &&
           LOOK_UP(handle, "cblas_saxpy", b->saxpy) && LOOK_UP(handle, "cblas_daxpy", b->daxpy) &&
           LOOK_UP(handle, "cblas_sgemv", b->sgemv) && LOOK_UP(handle, "cblas_dgemv", b->dgemv) &&
           LOOK_UP(handle, "cblas_sgemm", b->sgemm) && LOOK_UP(handle, "cblas_dgemm", b->dgemm);
}

/* A library that its variable sends to the wrong core aborts, or meets an illegal instruction. */
static bool survives_a_call(const struct library *l)
{
    const pid_t child = fork();
    if (child == 0) {
        enum { N = 128 };
        static float x[N * N];
        static float out[N * N];
        blas b;
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        close(STDERR_FILENO);
        void *handle = dlopen(l->file, RTLD_NOW | RTLD_LOCAL);
        if (handle && find_calls(handle, &b))
            blas_dot_rows(&b, &(pla_matrix){PLA_F32, x, N, .features = N}, N, x, out);
        _exit(0);
    }
    int status = 0;
    return child < 0 || waitpid(child, &status, 0) < 0 || !WIFSIGNALED(status);
}

void blas_load(json_t *facts)
{
    static const char *const thread_counts[] = {"OPENBLAS_NUM_THREADS", "BLIS_NUM_THREADS",
                                                "OMP_NUM_THREADS"};
    for (size_t i = 0; i < COUNT(thread_counts); i++)
        setenv(thread_counts[i], "1", 1);
    for (struct library *l = libraries; l != libraries + COUNT(libraries); l++) {
        const bool usable = survives_a_call(l);
        if (!usable)
            fprintf(stderr, "pla-bench: %s crashes, and is left out; check %s\n", l->title,
                    l->variable);
        void *handle = usable ? dlopen(l->file, RTLD_NOW | RTLD_LOCAL) : NULL;
        l->loaded = handle && find_calls(handle, &l->calls);
        add_fact(facts, l->title, l->loaded ? l->describe(handle) : "absent");
    }
}

void blas_enter(trial *t, bool every)
{
    for (const struct library *l = libraries; l != libraries + COUNT(libraries); l++) {
        if (!l->loaded)
            continue;
        trial_enter(t, (contender){l->name, .peer = true, .method = &l->calls});
        if (!every)
            return;
    }
}

void blas_dot_rows(const blas *library, const pla_matrix *x, size_t vectors, const void *w,
                   void *out)
{
    const int m = (int)x->rows;
    const int n = (int)x->features;
    const int k = (int)vectors;
    if (k == 1 && x->type == PLA_F32)
        library->sgemv(ROW_MAJOR, AS_STORED, m, n, 1, x->values, n, w, 1, 0, out, 1);
    else if (k == 1)
        library->dgemv(ROW_MAJOR, AS_STORED, m, n, 1, x->values, n, w, 1, 0, out, 1);
    else if (x->type == PLA_F32)
        library->sgemm(ROW_MAJOR, AS_STORED, TRANSPOSED, m, k, n, 1, x->values, n, w, n, 0, out, k);
    else
        library->dgemm(ROW_MAJOR, AS_STORED, TRANSPOSED, m, k, n, 1, x->values, n, w, n, 0, out, k);
}
