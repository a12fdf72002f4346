#include "results/figures.h"

#include <math.h>
#include <string.h>

const struct vector_backend vector_backends[] = {
    {"sse2", 128}, {"neon", 128}, {"avx2", 256}, {"avx512", 512}, {0}};

double vector_bits(const char *backend)
{
    for (const struct vector_backend *b = vector_backends; backend && b->name; b++)
        if (strcmp(backend, b->name) == 0)
            return b->bits;
    return SCALAR_BITS;
}

bool is_ours(const row *w)
{
    return !w->peer && !w->skipped;
}

bool is_limit(const row *w)
{
    return starts_with(w->name, "limit/");
}

bool is_gated(const row *w)
{
    return is_ours(w) && !is_limit(w) && strcmp(w->contender, ALL_CORES) != 0;
}

bool is_training(const row *w)
{
    return starts_with(w->name, "train/");
}

bool is_noisy(const row *w)
{
    const double most = 0.05; /* an idle machine keeps nearly every row under this */
    return w->spread > most || w->waited > most;
}

double spread_of(const row *w)
{
    return w->sample_count > 1 ? w->spread : 0.1;
}

double items_per_second(const row *w)
{
    return w ? w->items / w->seconds : NAN;
}

double millions_per_second(const row *w)
{
    return items_per_second(w) / 1e6;
}

double gigaflops(const row *w)
{
    return w ? w->flops / w->seconds / 1e9 : NAN;
}

double gigabytes_per_second(const row *w)
{
    return w ? w->bytes / w->seconds / 1e9 : NAN;
}

double speedup(const row *w, const row *other)
{
    return items_per_second(w) / items_per_second(other);
}

bool is_textbook(const row *other, const row *w)
{
    (void)w;
    return starts_with(other->contender, "textbook");
}

bool is_blas(const row *other, const row *w)
{
    return !other->backend && !is_textbook(other, w) && other->bits <= w->bits;
}

bool is_scalar(const row *other, const row *w)
{
    return is_textbook(other, w) || ((is_gated(other) || starts_with(other->contender, "plain-")) &&
                                     other->bits == SCALAR_BITS);
}

bool competes(const row *other, const row *w)
{
    return other->backend ? other->peer && strcmp(other->backend, w->backend) == 0
                          : other->bits <= w->bits;
}

const row *fastest(const row *w, rival *is_wanted)
{
    const row *best = NULL;
    for (const row *other = w->first; other != w->end && is_gated(w); other++)
        if (!other->skipped && is_wanted(other, w) && (!best || other->seconds < best->seconds))
            best = other;
    return best;
}

bool is_narrower(const row *peer, const row *w)
{
    return peer && is_blas(peer, w) && peer->bits > 0 && peer->bits < w->bits;
}

double estimated_hertz(const results *r)
{
    return items_per_second(results_find(r, "limit/clock/add", "scalar"));
}

double items_per_cycle(const results *r, const row *w)
{
    return w->cycles > 0 ? w->items / w->cycles : items_per_second(w) / estimated_hertz(r);
}

double share_of_limit(const results *r, const row *w, bool *arithmetic)
{
    const double of_peak = gigaflops(w) / gigaflops(results_find(r, w->peak, w->backend));
    const double of_bandwidth =
        gigabytes_per_second(w) / gigabytes_per_second(results_find(r, w->bandwidth, w->backend));
    *arithmetic = of_peak > of_bandwidth;
    if (isnan(of_peak))
        return NAN;
    return *arithmetic ? of_peak : of_bandwidth;
}
