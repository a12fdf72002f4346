#include "results/figures.h"

#include <math.h>
#include <string.h>

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool is_ours(const row *w)
{
    return !w->peer && !w->skipped;
}

bool is_kernel(const row *w)
{
    return w->flops > 0 && w->bytes > 0;
}

bool is_training(const row *w)
{
    return starts_with(w->name, "train/");
}

bool is_noisy(const row *w)
{
    return w && w->spread > 0.05;
}

double seconds_of(const row *w)
{
    return w ? w->seconds : NAN;
}

double items_per_second(const row *w)
{
    return w ? w->items / w->seconds : NAN;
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

static bool is_textbook(const row *peer)
{
    return starts_with(peer->contender, "textbook");
}

static bool is_blas(const row *peer)
{
    return !peer->backend && !is_textbook(peer);
}

/* `is_wanted` may be NULL. */
static const row *fastest(const row *w, bool (*is_wanted)(const row *peer))
{
    const row *best = NULL;
    for (const row *other = w->first; other != w->end; other++) {
        const bool competes =
            !other->backend || (w->backend && strcmp(other->backend, w->backend) == 0);
        if (other->peer && !other->skipped && (is_wanted ? is_wanted(other) : competes) &&
            (!best || other->seconds < best->seconds))
            best = other;
    }
    return best;
}

const row *fastest_peer(const row *w)
{
    return fastest(w, NULL);
}

const row *fastest_textbook(const row *w)
{
    return fastest(w, is_textbook);
}

const row *fastest_blas(const row *w)
{
    return fastest(w, is_blas);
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
