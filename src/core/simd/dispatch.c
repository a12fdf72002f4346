#include "core/simd/kernels.h"

#include "core/base/error.h"
#include "kernels/backend.h"

#define DECLARE(index, name, ...)                                                                  \
    extern const simd pla_simd_##name;                                                             \
    extern const packed_kernels pla_integer_scans_##name[];
BUILT_BACKENDS(DECLARE, )

const simd *pla_simd(void)
{
#define ENTRY(index, name, ...) [index] = &pla_simd_##name,
    static const simd *const tables[BACKEND_COUNT] = {BUILT_BACKENDS(ENTRY, )};
    return tables[pla_backend_index()];
}

const packed_kernels *pla_scans(packing p)
{
#define SCANS(index, name, ...) [index] = pla_integer_scans_##name,
    static const packed_kernels *const tables[BACKEND_COUNT] = {BUILT_BACKENDS(SCANS, )};
    if (!has_integers(p))
        return &pla_simd()->scans[p];
#ifdef PLA_HAVE_X86 /* NEON's dot product is for bytes alone */
    extern const packed_kernels pla_integer_scans_avx512_dot[];
    if (pla_has_integer_dot())
        return &pla_integer_scans_avx512_dot[p];
#endif
    return &tables[pla_backend_index()][p];
}

pla_status pla_require_backend(pla_error *error)
{
    return pla_backend() ? PLA_OK
                         : FAIL(error, PLA_ERROR_BACKEND,
                                "PLA_BACKEND names a backend that is unknown, or that this machine "
                                "cannot run");
}
