#include "results/results.h"

#include "results/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const level_names[LEVELS] = {"L1", "L2", "L3", "memory"};

__attribute__((noreturn)) static void damaged(const char *origin, const char *what,
                                              const char *detail)
{
    die(EXIT_FAILURE, "%s is damaged: %s: %s", origin, what, detail);
}

static void release_json(void *value)
{
    json_decref(value);
}

static const char *text_of(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

double entry_seconds(const json_t *entry)
{
    static const char *const units[] = {"s", "ms", "us", "ns"};
    const char *unit = text_of(entry, "time_unit");
    const double time = json_number_value(json_object_get(entry, "real_time"));
    for (size_t i = 0; unit && time > 0 && i < COUNT(units); i++)
        if (strcmp(unit, units[i]) == 0)
            return time / pow(1000, (double)i);
    return NAN;
}

static void split_name(row *w, const char *origin)
{
    const char *slashes[3];
    const char *rest = w->name;
    for (size_t i = 0; i < COUNT(slashes); i++) {
        slashes[i] = strchr(rest, '/');
        if (!slashes[i])
            damaged(origin, "a row's name does not have four parts", w->name);
        rest = slashes[i] + 1;
    }
    w->contender = rest;
    w->group = keep(strndup(w->name, (size_t)(slashes[1] - w->name)), free);
    w->trial = keep(strndup(w->name, (size_t)(slashes[2] - w->name)), free);
    w->point = w->trial + strlen(w->group) + 1;
}

static void read_row(json_t *record, row *w, const char *origin)
{
    json_error_t error;
    int peer = 0;
    w->items = w->flops = w->bytes = w->cycles = NAN;
    if (json_unpack_ex(record, &error, 0, "{ss sb s?s s?s s?s s?s s?s s?F s?F s?F s?F s?F}", "name",
                       &w->name, "peer", &peer, "backend", &w->backend, "skipped", &w->skipped,
                       "checksum", &w->checksum, "bandwidth", &w->bandwidth, "peak", &w->peak,
                       "items", &w->items, "flops", &w->flops, "bytes", &w->bytes, "cycles",
                       &w->cycles, "waited", &w->waited) != 0)
        damaged(origin, "in a row", error.text);
    w->peer = peer;
    if ((!w->peer && !w->backend) || (!w->skipped && !(w->items > 0)))
        damaged(origin, "a row lacks its backend or its amount of work", w->name);
    split_name(w, origin);
}

static row *named(const results *r, const char *name)
{
    const json_t *position = name ? json_object_get(r->index, name) : NULL;
    return position ? r->rows + json_integer_value(position) : NULL;
}

static void read_rows(results *r, json_t *records, const char *origin)
{
    r->rows = allocate(json_array_size(records), sizeof *r->rows);
    r->end = r->rows + json_array_size(records);
    r->index = keep(json_object(), release_json);
    for (row *w = r->rows; w != r->end; w++) {
        read_row(json_array_get(records, (size_t)(w - r->rows)), w, origin);
        if (named(r, w->name))
            damaged(origin, "two rows have one name", w->name);
        json_object_set_new(r->index, w->name, json_integer(w - r->rows));
        w->first = w != r->rows && strcmp(w[-1].trial, w->trial) == 0 ? w[-1].first : w;
    }
    for (row *w = r->end; w != r->rows; w--)
        w[-1].end = w != r->end && w->first == w[-1].first ? w->end : w;
}

static void read_samples(const results *r, const json_t *entries, const char *origin)
{
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        if (text_of(entry, "aggregate_name"))
            continue;
        const char *name = text_of(entry, "run_name");
        row *w = named(r, name);
        const double seconds = entry_seconds(entry);
        if (!w || !(seconds > 0))
            damaged(origin, "a measurement has no row or no time", name ? name : "unnamed");
        w->samples = allocated(reallocarray(w->samples, w->sample_count + 1, sizeof(double)));
        w->samples[w->sample_count++] = seconds;
    }
}

static void summarize(row *w, const char *origin)
{
    w->seconds = w->spread = NAN;
    if (w->samples)
        keep(w->samples, free);
    if (w->skipped)
        return;
    if (w->sample_count == 0)
        damaged(origin, "a row has no measurement", w->name);
    sort_samples(w->samples, w->sample_count);
    w->seconds = quantile(w->samples, w->sample_count, 0.5);
    if (w->sample_count > 1)
        w->spread = (quantile(w->samples, w->sample_count, 0.75) -
                     quantile(w->samples, w->sample_count, 0.25)) /
                    w->seconds;
}

results results_from(json_t *document, const char *origin)
{
    const json_t *format = json_object_get(json_object_get(document, "pla"), "format");
    if (json_integer_value(format) < 1)
        die(EXIT_FAILURE, "%s is not a result file of pla-bench", origin);
    if (json_integer_value(format) > RESULTS_FORMAT)
        die(EXIT_FAILURE, "%s has format %lld, which needs a newer pla-bench", origin,
            json_integer_value(format));

    results r = {.document = keep(document, release_json)};
    json_t *records = NULL;
    json_t *entries = NULL;
    json_error_t error;
    int emulated = 0;
    if (json_unpack_ex(document, &error, 0, "{s{ss sb s[FFF] so s{ss} so} so}", "pla", "backend",
                       &r.backend, "emulated", &emulated, "caches", &r.caches[0], &r.caches[1],
                       &r.caches[2], "facts", &r.facts, "facts", "CPU", &r.name, "rows", &records,
                       "benchmarks", &entries) != 0)
        damaged(origin, "in its header", error.text);
    if (json_array_size(records) == 0)
        damaged(origin, "in its header", "no rows");
    r.emulated = emulated;
    read_rows(&r, records, origin);
    read_samples(&r, entries, origin);
    for (row *w = r.rows; w != r.end; w++)
        summarize(w, origin);
    return r;
}

const char *fact_of(const results *r, const char *key)
{
    const char *text = text_of(r->facts, key);
    return text ? text : "";
}

void add_fact(json_t *facts, const char *key, const char *text)
{
    json_object_set_new(facts, key, json_string(printed("%s", text)));
}

const row *results_find(const results *r, const char *trial, const char *contender)
{
    if (!trial || !contender)
        return NULL;
    json_t *name = allocated(json_sprintf("%s/%s", trial, contender));
    const row *found = named(r, json_string_value(name));
    json_decref(name);
    return found;
}
