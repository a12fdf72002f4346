#include <pla/kernels.h>

#include <criterion/criterion.h>
#include <stdlib.h>

/* A worker that left the emulator would choose the real CPU's best backend. */
Test(emulation, workers_run_on_the_emulated_cpu)
{
    const char *expected = getenv("PLA_TEST_EXPECT_BACKEND");
    if (!expected)
        cr_skip_test("PLA_TEST_EXPECT_BACKEND is not set");
    cr_assert_str_eq(pla_backend(), expected);
}
