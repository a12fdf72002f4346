#include "problems.h"

#include <criterion/criterion.h>
#include <sys/mman.h>

Test(kernels, a_length_past_31_bits_is_not_cut_short)
{
#if SIZE_MAX <= UINT32_MAX
    cr_skip_test("needs 8 GiB of address space");
#else
    const size_t n = ((size_t)1 << 31) + 1;
    float *x = mmap(NULL, n * sizeof *x, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    cr_assert(x != MAP_FAILED);
#ifdef MADV_HUGEPAGE
    madvise(x, n * sizeof *x, MADV_HUGEPAGE);
#endif
    x[n - 1] = 1;
    FOR_EACH_BACKEND (name)
        cr_assert(pla_dot_f32(n, x, x) == 1, "%s", name);
#endif
}
