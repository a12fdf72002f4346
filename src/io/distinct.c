#include "io/distinct.h"

#include "core/base/error.h"

enum {
    RUN_KEYS = 1 << 19, /* 4 MB */
    READ_KEYS = 1 << 9  /* a page */
};

/* One to one, and it spreads any keys evenly over the range. */
static uint64_t scatter(uint64_t key)
{
    key = (key ^ key >> 32) * 0x9E3779B97F4A7C15U;
    return (key ^ key >> 32) * 0x9E3779B97F4A7C15U;
}

static size_t key_count(const distinct *d)
{
    return d->keys.size / sizeof(uint64_t);
}

/* A radix sort, by bytes. Their number is even, so the keys end where they began. */
static pla_status sort_keys(distinct *d, pla_error *error)
{
    size_t count = key_count(d);
    uint64_t *from = d->keys.data;
    uint64_t *to = buffer_reserve(&d->scratch, d->keys.size);
    if (!to)
        return out_of_memory(error);
    for (unsigned shift = 0; shift < 64; shift += 8) {
        size_t starts[UINT8_MAX + 2] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(uint8_t)(from[i] >> shift) + 1]++;
        for (size_t byte = 1; byte <= UINT8_MAX; byte++)
            starts[byte] += starts[byte - 1];
        for (size_t i = 0; i < count; i++)
            to[starts[(uint8_t)(from[i] >> shift)]++] = from[i];
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
    return PLA_OK;
}

/* Leaves the keys at hand in order, each once. */
static pla_status remove_repeats(distinct *d, pla_error *error)
{
    TRY(sort_keys(d, error));
    uint64_t *keys = d->keys.data;
    size_t kept = 0;
    for (size_t i = 0; i < key_count(d); i++)
        if (!kept || keys[i] != keys[kept - 1])
            keys[kept++] = keys[i];
    d->keys.size = kept * sizeof *keys;
    return PLA_OK;
}

static pla_status write_run(distinct *d, pla_error *error)
{
    TRY(sort_keys(d, error));
    TRY(pla_spool_write(&d->runs, d->keys.data, d->keys.size, error));
    d->keys.size = 0;
    return PLA_OK;
}

pla_status pla_distinct_add(distinct *d, uint64_t key, pla_error *error)
{
    if (d->spools && key_count(d) == RUN_KEYS)
        TRY(write_run(d, error));
    return buffer_append(&d->keys, &(uint64_t){scatter(key)}, sizeof key) ? PLA_OK
                                                                          : out_of_memory(error);
}

/* Takes the keys up to `most` from a run, each once. `*taken` of its keys were taken before. */
static pla_status take_keys(distinct *d, size_t run, size_t *taken, uint64_t most, pla_error *error)
{
    uint64_t first = (uint64_t)run * RUN_KEYS;
    uint64_t left = d->runs.size / sizeof most - first;
    size_t end = left < RUN_KEYS ? (size_t)left : RUN_KEYS;
    while (*taken < end) {
        uint64_t keys[READ_KEYS];
        size_t count = end - *taken < READ_KEYS ? end - *taken : READ_KEYS;
        TRY(pla_spool_read(&d->runs, (first + *taken) * sizeof most, keys, count * sizeof most,
                           error));
        for (size_t i = 0; i < count; i++, ++*taken) {
            if (keys[i] > most)
                return PLA_OK;
            if ((!i || keys[i] != keys[i - 1]) && !buffer_append(&d->keys, &keys[i], sizeof most))
                return out_of_memory(error);
        }
    }
    return PLA_OK;
}

/* The range of the keys is cut into as many parts as there are runs, so a part fits in memory. */
static pla_status count_runs(distinct *d, size_t runs, size_t *taken, size_t *count,
                             pla_error *error)
{
    for (size_t parts_left = runs; parts_left-- > 0; d->keys.size = 0) {
        for (size_t run = 0; run < runs; run++)
            TRY(take_keys(d, run, &taken[run], UINT64_MAX - UINT64_MAX / runs * parts_left, error));
        TRY(remove_repeats(d, error));
        *count += key_count(d);
    }
    return PLA_OK;
}

pla_status pla_distinct_count(distinct *d, size_t *count, pla_error *error)
{
    bool in_memory = !d->runs.size;
    size_t runs = (size_t)(d->runs.size / sizeof(uint64_t) / RUN_KEYS) + 1;
    TRY(in_memory ? remove_repeats(d, error) : write_run(d, error));
    *count = key_count(d);
    if (in_memory)
        return PLA_OK;
    size_t *taken = calloc(runs, sizeof *taken);
    pla_status status = taken ? count_runs(d, runs, taken, count, error) : out_of_memory(error);
    free(taken);
    return status;
}

void pla_distinct_free(distinct *d)
{
    free(d->keys.data);
    free(d->scratch.data);
    pla_spool_close(&d->runs);
}
