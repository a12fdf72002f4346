#include "results/widths.h"

#include "support.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    double bits;
} backends[BACKEND_KINDS] = {{"sse2", 128}, {"neon", 128}, {"avx2", 256}, {"avx512", 512}};

const blas_name blas_names[] = {{"openblas", "OpenBLAS"}, {"blis", "BLIS"}, {0}};

double vector_bits(const char *backend)
{
    for (size_t i = 0; backend && i < COUNT(backends); i++)
        if (strcmp(backend, backends[i].name) == 0)
            return backends[i].bits;
    return SCALAR_BITS;
}

double blas_bits(const results *r, const blas_name *library)
{
    const char *text = strstr(fact_of(r, library->fact), ", core ");
    char name[32];
    char word[sizeof name + 2];
    if (!text || sscanf(text, ", core %31s", name) != 1)
        return 0;
    snprintf(word, sizeof word, " %s ", name);
    if (strcasestr(" skylakex cooperlake sapphirerapids skx knl zen4 zen5 ", word))
        return 512;
    if (strcasestr(" haswell zen zen2 zen3 sandybridge bulldozer piledriver steamroller excavator ",
                   word))
        return 256;
    return strcasecmp(name, "generic") == 0 ? SCALAR_BITS : 128;
}

size_t vector_backends(const results *r, const char *names[BACKEND_KINDS])
{
    size_t count = 0;
    for (size_t i = 0; i < COUNT(backends); i++)
        if (strstr(fact_of(r, "Backends"), backends[i].name))
            names[count++] = backends[i].name;
    return count;
}
