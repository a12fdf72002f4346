#include "measure/session.h"

#include "measure/shim.h"
#include "measure/workers.h"
#include "results/scores.h"

#include <pla/kernels.h>

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A row gets as many repetitions as fit its budget. If fewer than three do, it is measured once. */
static const struct {
    int repetitions;
    double min_seconds, budget_seconds;
} efforts[] = {[SUITE_QUICK] = {9, 0.002, 0.5},
               [SUITE_DEFAULT] = {9, 0.001, 1.0},
               [SUITE_FULL] = {9, 0.004, 2.5}};

enum { FEWEST_REPETITIONS = 3 };

/* Long enough to hide the waking of the other cores. */
static const double all_cores_seconds = 0.015;

/* A row in the making. */
typedef struct attempt {
    const session *session;
    const trial *trial;
    const contender *who;
    workers *others; /* on all cores, or NULL */
    json_t *record;
    size_t position; /* of the record */
    uint64_t cycles_at_start, cycles, iterations;
    double fastest, waited; /* its fastest run, and the logarithm of its wall over CPU time */
} attempt;

void checksum_add(uint64_t *checksum, const void *bytes, size_t size)
{
    /* FNV-1a, with its offset basis folded in so that callers can start at 0. */
    const uint64_t basis = 0xcbf29ce484222325U;
    uint64_t hash = *checksum ^ basis;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3U;
    *checksum = hash ^ basis;
}

void trial_enter(trial *t, contender who)
{
    assert(t->count < MOST_CONTENDERS);
    t->contenders[t->count++] = who;
}

void trial_enter_pla(const session *s, trial *t, bool every_backend)
{
    const char *name = NULL;
    for (size_t i = 0; (name = pla_backend_name(i)); i++)
        if (every_backend || is_scored(t->name) ? pla_backend_available(name)
                                                : strcmp(name, s->backend) == 0)
            trial_enter(t, (contender){name, .backend = name});
}

void session_open(session *s, const char *filter)
{
    s->backend = pla_backend();
    if (!s->backend)
        die(EXIT_USAGE, "PLA_BACKEND names a backend that is not available here");
    s->filter = filter;
    machine_open(&s->machine);
    s->facts = allocated(json_object());
    machine_describe(&s->machine, s->facts);
    s->context = allocated(json_object());
    s->entries = allocated(json_array());
    s->rows = allocated(json_array());
}

static void show_progress(const char *text)
{
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\r\033[K%.76s", text);
}

json_t *session_close(session *s)
{
    show_progress("");
    machine_close(&s->machine);
    json_object_del(s->context, "host_name");
    json_object_set_new(s->context, "executable", json_string("pla-bench"));
    const size_t *caches = s->machine.caches;
    return allocated(json_pack("{so, s{si, ss, sb, s[III], so, so}, so}", "context", s->context,
                               "pla", "format", RESULTS_FORMAT, "backend", s->backend, "emulated",
                               s->machine.emulated, "caches", (json_int_t)caches[0],
                               (json_int_t)caches[1], (json_int_t)caches[2], "facts", s->facts,
                               "rows", s->rows, "benchmarks", s->entries));
}

bool session_select(session *s, trial *t)
{
    if (is_scored(t->name))
        trial_enter(t, (contender){ALL_CORES, .backend = s->backend});
    else if (s->suite < t->from)
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < t->count; i++) {
        char *name = printed("%s/%s", t->name, t->contenders[i].name);
        if (filter_selects(s->filter, name)) {
            t->contenders[kept++] = t->contenders[i];
            if (s->listing)
                puts(name);
        }
    }
    t->count = kept;
    s->selected += kept;
    if (kept == 0 || s->listing)
        return false;
    show_progress(t->name);
    return true;
}

static json_t *add_record(session *s, const trial *t, const contender *who)
{
    json_t *record =
        allocated(json_pack("{so, sb, ss*}", "name", json_sprintf("%s/%s", t->name, who->name),
                            "peer", who->peer, "backend", who->backend));
    json_array_append_new(s->rows, record);
    return record;
}

void session_skip(session *s, const trial *t, const char *reason)
{
    for (size_t i = 0; i < t->count; i++)
        json_object_set_new(add_record(s, t, &t->contenders[i]), "skipped", json_string(reason));
    release_kept();
}

/* What is NULL is left out of the record. */
static json_t *known(double value)
{
    return value > 0 ? json_real(value) : NULL;
}

static void describe_work(const attempt *a)
{
    const trial *t = a->trial;
    const double copies = a->others ? (double)a->others->count + 1 : 1;
    const double waited = a->others ? log(a->others->wall / a->others->cpu) : a->waited;
    const bool bound = t->peak && !a->who->peer && !a->others;
    json_object_update_new(
        a->record,
        json_pack("{so* so* so* so* so* ss* ss*}", "items", known(copies * t->items), "flops",
                  known(copies * t->flops), "bytes", known(copies * t->bytes), "cycles",
                  known((double)a->cycles / (double)a->iterations), "waited", known(waited),
                  "bandwidth", bound ? t->bandwidth : NULL, "peak", bound ? t->peak : NULL));
}

static void enter(void *context)
{
    attempt *a = context;
    pla_backend_select(a->who->backend ? a->who->backend : a->session->backend);
    machine_pin(&a->session->machine, a->who->threads <= 1);
    a->cycles_at_start = machine_cycles(&a->session->machine);
}

static void run(void *context, uint64_t iterations)
{
    const attempt *a = context;
    if (a->others)
        workers_run(a->others, iterations);
    else
        a->trial->run(a->trial->state, a->who, iterations);
}

static void leave(void *context, uint64_t iterations)
{
    attempt *a = context;
    a->cycles += machine_cycles(&a->session->machine) - a->cycles_at_start;
    a->iterations += iterations;
    machine_pin(&a->session->machine, true);
}

/* Returns Google Benchmark's entries, under the names of their rows. */
static json_t *measure(session *s, const shim_job *jobs, size_t count)
{
    char *text = allocated(shim_measure(jobs, count));
    for (size_t i = 0; i < count; i++)
        ((attempt *)jobs[i].context)->fastest = INFINITY;
    json_error_t error;
    json_t *document = json_loads(text, 0, &error);
    free(text);
    if (!document)
        die(EXIT_FAILURE, "cannot read Google Benchmark's results: %s", error.text);
    json_object_update_missing(s->context, json_object_get(document, "context"));
    json_t *entries = json_incref(json_object_get(document, "benchmarks"));
    json_decref(document);

    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i);
        attempt *a = jobs[json_integer_value(json_object_get(entry, "family_index"))].context;
        const char *name = json_string_value(json_object_get(a->record, "name"));
        const char *aggregate = json_string_value(json_object_get(entry, "aggregate_name"));
        json_object_set_new(entry, "family_index", json_integer((json_int_t)a->position));
        json_object_set_new(entry, "run_name", json_string(name));
        json_object_set_new(entry, "name",
                            aggregate ? json_sprintf("%s_%s", name, aggregate) : json_string(name));
        if (!aggregate && a->who->threads <= 1 && entry_seconds(entry) < a->fastest) {
            a->fastest = entry_seconds(entry);
            a->waited = log(json_number_value(json_object_get(entry, "real_time")) /
                            json_number_value(json_object_get(entry, "cpu_time")));
        }
    }
    return entries;
}

static bool verify(session *s, const attempt *a)
{
    uint64_t checksum = 0;
    if (a->trial->verify && !a->trial->verify(a->trial->state, a->who, &checksum)) {
        json_object_set_new(a->record, "skipped", json_string(WRONG_RESULT));
        s->wrong++;
        return false;
    }
    if (checksum != 0)
        json_object_set_new(a->record, "checksum", json_sprintf("%016" PRIx64, checksum));
    return true;
}

/* Runs a row once and checks the result. Returns whether `job` is then to be measured. */
static bool try_out(session *s, attempt *a, shim_job *job)
{
    *job = (shim_job){a, enter, run, leave, .iterations = 1, .repetitions = 1};
    json_t *first = measure(s, job, 1);
    const double affordable =
        efforts[s->suite].budget_seconds / entry_seconds(json_array_get(first, 0));
    const bool right = verify(s, a);
    const bool again = right && (s->repetitions > 0 || affordable >= FEWEST_REPETITIONS);
    if (right && !again)
        json_array_extend(s->entries, first);
    json_decref(first);

    job->iterations = s->iterations;
    job->repetitions =
        s->repetitions > 0 ? s->repetitions : (int)fmin(affordable, efforts[s->suite].repetitions);
    job->min_seconds = s->min_seconds > 0 ? s->min_seconds : efforts[s->suite].min_seconds;
    if (a->others)
        job->min_seconds = fmax(job->min_seconds, all_cores_seconds);
    if (again)
        a->cycles = a->iterations = 0;
    return again;
}

static void measure_in_turns(session *s, const trial *t, const contender *who, size_t count,
                             workers *others)
{
    attempt attempts[MOST_CONTENDERS];
    shim_job jobs[MOST_CONTENDERS];
    size_t repeated = 0;
    for (size_t i = 0; i < count; i++) {
        attempts[i] = (attempt){s, t, &who[i], others, .position = json_array_size(s->rows)};
        attempts[i].record = add_record(s, t, &who[i]);
        repeated += try_out(s, &attempts[i], &jobs[repeated]);
    }
    if (repeated > 0) {
        json_t *entries = measure(s, jobs, repeated);
        json_array_extend(s->entries, entries);
        json_decref(entries);
    }
    for (size_t i = 0; i < count; i++)
        describe_work(&attempts[i]);
}

/* All cores come last and alone, since they change the others' clock and caches. */
void session_measure(session *s, trial *t)
{
    const contender *last = &t->contenders[t->count - 1];
    const bool all_cores = strcmp(last->name, ALL_CORES) == 0;
    measure_in_turns(s, t, t->contenders, t->count - all_cores, NULL);
    if (all_cores) {
        workers others;
        pla_backend_select(last->backend);
        workers_start(&others, &s->machine, t, last);
        measure_in_turns(s, t, last, 1, &others);
        workers_stop(&others);
    }
    release_kept();
}
