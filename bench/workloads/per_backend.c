#include "workloads/per_backend.h"

#include "support.h"

#include <stdlib.h>
#include <string.h>

const backend_code *code_for(const char *backend)
{
#define X(name) {#name, &plain_##name, &probes_##name},
    static const backend_code compiled[] = {BACKENDS};
#undef X
    for (size_t i = 0; i < COUNT(compiled); i++)
        if (strcmp(compiled[i].name, backend) == 0)
            return &compiled[i];
    die(EXIT_FAILURE, "libpla has a backend, %s, that this pla-bench was not built with", backend);
}
