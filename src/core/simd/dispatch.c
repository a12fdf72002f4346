#include "core/simd/kernels.h"

#include "core/base/error.h"
#include "kernels/backend.h"

#define DECLARE(index, name, ...) extern const simd pla_simd_##name;
BUILT_BACKENDS(DECLARE, )

const simd *pla_simd(void)
{
#define ENTRY(index, name, ...) [index] = &pla_simd_##name,
    static const simd *const tables[BACKEND_COUNT] = {BUILT_BACKENDS(ENTRY, )};
    return tables[pla_backend_index()];
}

pla_status pla_require_backend(pla_error *error)
{
    return pla_backend() ? PLA_OK
                         : FAIL(error, PLA_ERROR_BACKEND,
                                "PLA_BACKEND names a backend that is unknown, or that this machine "
                                "cannot run");
}
