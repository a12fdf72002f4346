#include "results/load.h"

#include "results/figures.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* Clouds give every generation of a CPU the same name, but not the same signature. */
static const char *default_name(const results *r)
{
    const char *core = fact_of(r, "Core");
    const char *signature = strstr(core, " 0x");
    const unsigned long id = signature ? strtoul(signature, NULL, 16) : 0;
    if (!signature)
        return r->name;
    if (strstr(core, "MIDR"))
        return printed("%s (part 0x%03lx)", r->name, id >> 4 & 0xfff);
    return printed("%s (family %lu, model %lu)", r->name, (id >> 8 & 15) + (id >> 20 & 255),
                   (id >> 4 & 15) + (id >> 12 & 240));
}

/* By the core that the library chose, or 0 if it was absent. */
static double blas_bits(const char *fact)
{
    const char *text = strstr(fact, ", core ");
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

static void find_widths(results *r)
{
    static const struct {
        const char *contender, *fact;
    } libraries[COUNT(r->narrower_blas)] = {{"openblas", "OpenBLAS"}, {"blis", "BLIS"}};
    for (row *w = r->rows; w != r->end; w++)
        w->bits = vector_bits(w->backend);
    for (size_t i = 0; i < COUNT(libraries); i++) {
        const double bits = blas_bits(fact_of(r, libraries[i].fact));
        if (bits > 0 && bits < vector_bits(r->backend))
            r->narrower_blas[i] = libraries[i].fact;
        for (row *w = r->rows; w != r->end; w++)
            if (starts_with(w->contender, libraries[i].contender))
                w->bits = bits;
    }
}

static void warn(results *r, const char *cause)
{
    r->warning = r->warning ? printed("%s; %s", r->warning, cause) : cause;
}

static void find_warning(results *r)
{
    /* Limits are measured too, and clocks vary, but neither by this much. */
    const double most_of_limit = 1.5;
    const double least_of_clock = 1.0 / 3;
    const double most_waiting = 0.25; /* one of many CPUs always has a little else to do */
    int crowded = 0;
    size_t measured = 0;
    size_t noisy = 0;
    double highest = 0;
    for (const row *w = r->rows; w != r->end; w++) {
        bool arithmetic = false;
        const double share = share_of_limit(r, w, &arithmetic);
        highest = share > highest ? share : highest;
        measured += w->sample_count > 0;
        noisy += is_noisy(w);
        if (strcmp(w->contender, ALL_CORES) == 0)
            crowded += w->waited > most_waiting ? 1 : -1;
    }
    const double nominal =
        1e6 *
        json_number_value(json_object_get(json_object_get(r->document, "context"), "mhz_per_cpu"));
    if (4 * noisy > measured)
        warn(r, printed("the machine was busy, with %zu of %zu rows noisy", noisy, measured));
    else if (crowded > 0)
        warn(r, "the machine was busy on other CPUs, which lowers the scores on all cores");
    if (estimated_hertz(r) < least_of_clock * nominal)
        warn(r, printed("the clock read %.2f GHz", estimated_hertz(r) / 1e9));
    if (highest > most_of_limit)
        warn(r, printed("a kernel ran at %.0f%% of its limit", 100 * highest));
}

results load_document(json_t *document, const char *origin)
{
    results r = results_from(document, origin);
    if (!*fact_of(&r, "Name"))
        add_fact(r.facts, "Name", default_name(&r));
    r.name = fact_of(&r, "Name");
    find_widths(&r);
    if (!r.emulated)
        find_warning(&r);
    return r;
}

static size_t read_some(void *bytes, size_t room, void *file)
{
    return gzfread(bytes, 1, room, file);
}

results load_file(const char *path, size_t position)
{
    gzFile file = gzopen(path, "rb");
    json_error_t error;
    json_t *document = file ? json_load_callback(read_some, file, 0, &error) : NULL;
    int fault = Z_ERRNO;
    if (file)
        gzerror(file, &fault);
    if (fault == Z_ERRNO)
        die(EXIT_FAILURE, "cannot read %s: %s", path, strerror(errno));
    gzclose(file);
    if (!document)
        die(EXIT_FAILURE, "%s is cut short, damaged or not JSON: line %d: %s", path, error.line,
            error.text);
    results r = load_document(document, path);
    r.letter = (char)('A' + position);
    return r;
}
