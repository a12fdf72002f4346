#include "problems.h"

#include <criterion/criterion.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LONGEST = 1200 };

/* Memory with a page that faults on either side. */
typedef struct fenced {
    void *start;
    void *end;
} fenced;

static fenced fence(size_t bytes)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t usable = (bytes + page - 1) / page * page;
    char *memory = mmap(NULL, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cr_assert(memory != MAP_FAILED && mprotect(memory + page, usable, PROT_READ | PROT_WRITE) == 0);
    return (fenced){memory + page, memory + page + usable};
}

#define JOIN_EXPANDED(a, b) a##_##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define TEST_IN(suite, name) Test(suite, name)
#define TYPED_TEST(name) TEST_IN(SUFFIX, name)

#define REAL float
#define SUFFIX f32
#include "kernels.inc"

#define REAL double
#define SUFFIX f64
#include "kernels.inc"

Test(f32, axpy_is_not_fused)
{
    FOR_EACH_BACKEND (name) {
        float x[95];
        float y[95];
        for (size_t i = 0; i < 95; i++) {
            x[i] = 1 + 0x1p-12F;
            y[i] = -(1 + 0x1p-11F);
        }
        pla_axpy_f32(95, x[0], x, y);
        for (size_t i = 0; i < 95; i++)
            cr_assert(y[i] == 0, "%s", name);
    }
}

Test(backends, an_unknown_or_unsupported_one_is_refused)
{
    cr_assert(pla_backend_select("scalar"));
    cr_assert_not(pla_backend_select("avx1024"));
    cr_assert_not(pla_backend_available(NULL));
    cr_assert_not(pla_backend_available("sse2") && pla_backend_available("neon"));
    for (size_t i = 0; pla_backend_name(i); i++) {
        const char *name = pla_backend_name(i);
        cr_assert(pla_backend_select("scalar"));
        cr_assert_eq(pla_backend_select(name), pla_backend_available(name));
        cr_assert_str_eq(pla_backend(), pla_backend_available(name) ? name : "scalar");
    }
}

Test(backends, the_environment_forces_one)
{
    setenv("PLA_BACKEND", "scalar", 1);
    cr_assert_str_eq(pla_backend(), "scalar");
}

Test(backends, a_bad_name_in_the_environment_fails_training_but_not_the_kernels)
{
    setenv("PLA_BACKEND", pla_backend_available("neon") ? "avx2" : "neon", 1);
    const double x[] = {3, 4};
    const pla_data data = {{PLA_F64, x, .rows = 2, .features = 1},
                           .labels = (const int32_t[]){0, 1}};
    pla_model *model;
    cr_assert(pla_dot_f64(2, x, x) == 25);
    cr_assert_null(pla_backend());
    cr_assert_eq(pla_train(&data, NULL, &model, NULL, NULL), PLA_ERROR_BACKEND);
    cr_assert(pla_backend_select(NULL));
    cr_assert_eq(pla_train(&data, NULL, &model, NULL, NULL), PLA_OK);
    pla_model_free(model);
}
