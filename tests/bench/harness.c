/* The harness notices a result that is wrong in its last bit, and gives it no time. */
#include "results/results.h"
#include "workloads/workloads.h"

#include <criterion/criterion.h>

#include <math.h>

static bool spoiled;

float real_dot(size_t n, const float *x, const float *y) __asm__("__real_pla_dot_f32");
float wrapped_dot(size_t n, const float *x, const float *y) __asm__("__wrap_pla_dot_f32");
float wrapped_dot(size_t n, const float *x, const float *y)
{
    const float sum = real_dot(n, x, y);
    return spoiled ? nextafterf(sum, INFINITY) : sum;
}

void real_axpy(size_t n, float a, const float *x, float *y) __asm__("__real_pla_axpy_f32");
void wrapped_axpy(size_t n, float a, const float *x, float *y) __asm__("__wrap_pla_axpy_f32");
void wrapped_axpy(size_t n, float a, const float *x, float *y)
{
    real_axpy(n - spoiled, a, x, y);
}

__typeof__(pla_train) real_train __asm__("__real_pla_train");
__typeof__(pla_train) wrapped_train __asm__("__wrap_pla_train");
pla_status wrapped_train(const pla_data *data, const pla_options *options, pla_model **model,
                         pla_report *report, pla_error *error)
{
    const pla_status status = real_train(data, options, model, report, error);
    double *first = (double *)pla_model_weights(*model);
    if (spoiled)
        *first = nextafter(*first, INFINITY);
    return status;
}

__typeof__(pla_predict) real_predict __asm__("__real_pla_predict");
__typeof__(pla_predict) wrapped_predict __asm__("__wrap_pla_predict");
pla_status wrapped_predict(const pla_model *model, const pla_matrix *x, unsigned threads,
                           int32_t *labels, pla_error *error)
{
    const pla_status status = real_predict(model, x, threads, labels, error);
    labels[x->rows - 1] ^= spoiled;
    return status;
}

static void expect_only_right_results_timed(void (*measure)(session *), const char *trial_name)
{
    char filter[128];
    snprintf(filter, sizeof filter, "^%s/%s$", trial_name, pla_backend());
    for (int spoil = 0; spoil < 2; spoil++) {
        session s = {.suite = SUITE_FULL};
        spoiled = spoil;
        session_open(&s, filter);
        measure(&s);
        results r = results_from(session_close(&s), "the test's run");
        cr_assert_eq(r.end - r.rows, 1, "%s", filter);
        cr_expect_eq(s.wrong, (size_t)spoil, "%s", filter);
        cr_expect_eq(r.rows->sample_count == 0, spoiled, "%s", filter);
        cr_expect_eq(r.rows->checksum == NULL, spoiled, "%s", filter);
        release_kept();
    }
}

Test(harness, a_wrong_kernel_is_not_timed)
{
    expect_only_right_results_timed(measure_kernels, "dot-f32/short/100");
    expect_only_right_results_timed(measure_kernels, "axpy-f32/short/31");
}

Test(harness, a_wrong_model_is_not_timed)
{
    expect_only_right_results_timed(measure_training, "train/small/classes4-500x100-u8-e10");
    expect_only_right_results_timed(measure_training, "train/pocket/noisy10-500x4-f64-e100");
    expect_only_right_results_timed(measure_training, "train/defaults/noisy10-1000x20-f64-e1000");
}

Test(harness, a_wrong_prediction_is_not_timed)
{
    expect_only_right_results_timed(measure_prediction, "predict/batch/noisy10-1000x20-f32");
}
