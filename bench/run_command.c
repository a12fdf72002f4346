#include "commands.h"
#include "measure/shim.h"
#include "results/load.h"
#include "results/overview.h"
#include "results/summary.h"
#include "workloads/blas.h"
#include "workloads/workloads.h"

#include "build_facts.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char off[] = "off";

typedef struct request {
    session session;
    data_file data;
    uint64_t max_epochs;
    const char *tables, *name, *out;
    format format, out_format;
} request;

static int count_from(const char *option, const char *text, const char *ending)
{
    char *end = NULL;
    const long long value = strtoll(text, &end, 10);
    if (strcmp(end, ending) != 0 || value < 1 || value > INT_MAX)
        die(EXIT_USAGE, "%s takes a whole number from 1 to %d, not '%s'", option, INT_MAX, text);
    return (int)value;
}

static char delimiter_from(const char *text)
{
    if (strcmp(text, "tab") == 0 || strcmp(text, "\\t") == 0)
        return '\t';
    if (strcmp(text, "space") == 0)
        return ' ';
    if (strlen(text) != 1)
        die(EXIT_USAGE, "--delimiter takes one ASCII character, tab or space, not '%s'", text);
    return text[0];
}

static void take_options(request *q, int argc, char **argv)
{
    static const char *const policies[] = {"error", "drop", "mean", NULL};
    pla_read_options *read = &q->data.options;
    struct {
        const char *suite, *emulated, *epochs, *delimiter, *missing, *header;
    } given = {0};
    enum { FIRST_FOR_DATA = 6 }; /* the settings from there on need --data */
    const setting settings[] = {{"quick", &given.suite, .bare = true},
                                {"full", &given.suite, .bare = true},
                                {"tables", &q->tables, .bare = true},
                                {"emulated", &given.emulated, .bare = true},
                                {"name", &q->name, false},
                                {"data", &q->data.path, false},
                                {"max-epochs", &given.epochs, false},
                                {"label", &read->label, false},
                                {"labels", &read->labels_file, false},
                                {"ignore", &read->ignore, false},
                                {"encoding", &read->encoding, false},
                                {"delimiter", &given.delimiter, false},
                                {"missing", &given.missing, false},
                                {"header", &given.header, .bare = true},
                                {"no-header", &given.header, .bare = true}};
    take_settings(argc, argv, "", settings, COUNT(settings));
    if (optind < argc)
        die(EXIT_USAGE, "unexpected argument '%s'; see pla-bench --help", argv[optind]);
    for (size_t i = FIRST_FOR_DATA; i < COUNT(settings); i++)
        if (*settings[i].value && !q->data.path)
            die(EXIT_USAGE, "--max-epochs and the options for reading a file need --data");

    q->session.machine.emulated = given.emulated;
    if (given.suite)
        q->session.suite = strcmp(given.suite, "quick") == 0 ? SUITE_QUICK : SUITE_FULL;
    if (given.epochs)
        q->max_epochs = (uint64_t)count_from("--max-epochs", given.epochs, "");
    if (given.delimiter)
        read->delimiter = delimiter_from(given.delimiter);
    if (given.missing)
        read->missing =
            (pla_missing)(PLA_MISSING_ERROR + choice_of("--missing", given.missing, policies));
    if (given.header)
        read->header = strcmp(given.header, "header") == 0 ? PLA_HEADER_YES : PLA_HEADER_NO;
}

/* Removes one of Google Benchmark's flags from the arguments, and returns its value, or that of its
 * environment variable, or `otherwise`. */
static const char *take_flag(char **argv, const char *flag, const char *otherwise)
{
    char variable[64] = "";
    for (size_t i = 0; flag[i + 2]; i++)
        variable[i] = (char)toupper(flag[i + 2]);
    const char *value = getenv(variable);
    char **kept = argv;
    for (; *argv; argv++) {
        const char *rest = starts_with(*argv, flag) ? *argv + strlen(flag) : "?";
        if (*rest == '=' || *rest == '\0')
            value = *rest ? rest + 1 : "true";
        else
            *kept++ = *argv;
        if (*rest == '\0' && otherwise != off)
            die(EXIT_USAGE, "%s takes its value after '='", flag);
    }
    *kept = NULL;
    return value && *value ? value : otherwise;
}

static format take_format(char **argv, const char *flag, const char *otherwise)
{
    static const char *const names[] = {"console", "json", "csv", NULL};
    static const format formats[] = {FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV};
    return formats[choice_of(flag, take_flag(argv, flag, otherwise), names)];
}

static void take_min_time(session *s, const char *text)
{
    char *end = NULL;
    s->min_seconds = strtod(text, &end);
    if (*end == 'x')
        s->iterations = count_from("--benchmark_min_time", text, "x");
    else if ((*end && strcmp(end, "s") != 0) || !isfinite(s->min_seconds) || s->min_seconds < 0)
        die(EXIT_USAGE, "--benchmark_min_time takes seconds, such as 0.1 or 0.1s, not '%s'", text);
}

/* Google Benchmark runs once for each trial, so the flags that concern the whole run are taken
 * from it. What it does not know is then ours. */
static void take_arguments(request *q, char **argv)
{
    const char *listing = take_flag(argv, "--benchmark_list_tests", off);
    q->session.listing = !strchr("0fFnN", listing[0]) && strcasecmp(listing, "off") != 0;
    q->out = take_flag(argv, "--benchmark_out", NULL);
    q->out_format = take_format(argv, "--benchmark_out_format", "json");
    q->format = take_format(argv, "--benchmark_format", "console");
    const char *repetitions = take_flag(argv, "--benchmark_repetitions", NULL);
    if (repetitions)
        q->session.repetitions = count_from("--benchmark_repetitions", repetitions, "");
    take_min_time(&q->session, take_flag(argv, "--benchmark_min_time", "0"));
    if (take_flag(argv, "--benchmark_perf_counters", NULL))
        die(EXIT_USAGE, "--benchmark_perf_counters is not supported; pla-bench counts cycles "
                        "itself where it can");
    take_options(q, shim_start(argv), argv);
}

static void write_results(FILE *out, format style, const results *r, bool tables, bool rows)
{
    if (style == FORMAT_TEXT) {
        if (tables)
            write_background(out, FORMAT_TEXT, r);
        if (tables || rows)
            write_rows(out, FORMAT_TEXT, r);
        write_machine(out, FORMAT_TEXT, r);
    } else if (style == FORMAT_CSV) {
        table_write(out, FORMAT_CSV, samples_table(r, 1));
    } else {
        json_dumpf(r->document, out, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
        fputc('\n', out);
    }
}

static void describe_software(const session *s)
{
    const char *list = NULL;
    const char *name = NULL;
    for (size_t i = 0; (name = pla_backend_name(i)); i++)
        if (pla_backend_available(name))
            list = list ? printed("%s, %s", list, name) : name;
    add_fact(s->facts, "pla", pla_version());
    add_fact(s->facts, "Backends",
             printed("%s (%s); default %s", list, s->machine.emulated ? "emulated" : "native",
                     s->backend));
    add_fact(s->facts, "Compiler", BUILD_COMPILER);
    add_fact(s->facts, "Flags", BUILD_FLAGS);
    blas_load(s->facts);
}

static void measure(request *q)
{
    if (q->data.path) {
        measure_file(&q->session, &q->data, q->max_epochs);
        return;
    }
    measure_limits(&q->session);
    measure_kernels(&q->session);
    measure_training(&q->session);
    measure_prediction(&q->session);
}

int run_command(char **argv)
{
    static request q = {
        .session.suite = SUITE_DEFAULT, .data.options = PLA_READ_OPTIONS_INIT, .max_epochs = 100};
    session *s = &q.session;
    take_arguments(&q, argv);
    if (q.out && !s->listing) {
        /* Find out before the run, and not after it, if the results cannot be saved. */
        refuse_to_replace(q.data.path, q.out);
        refuse_to_replace(q.data.options.labels_file, q.out);
        open_output(q.out);
        abandon_output();
    }

    const char *filter = shim_filter();
    session_open(s, filter);
    describe_software(s);
    add_fact(s->facts, "Name", q.name ? q.name : "");
    measure(&q);
    if (s->selected == 0)
        die(EXIT_FAILURE,
            "no row matches '%s'; --full has more, and --benchmark_list_tests "
            "names them",
            filter);
    json_t *document = session_close(s);
    if (s->listing) {
        json_decref(document);
        return EXIT_SUCCESS;
    }

    const results r = load_document(document, "this run");
    write_results(stdout, q.format, &r, q.tables, filter[0] || q.data.path);
    if (q.out) {
        write_results(open_output(q.out), q.out_format, &r, true, true);
        commit_output();
    }
    if (s->wrong > 0)
        die(EXIT_FAILURE, "rows with a wrong result, which were not timed: %zu", s->wrong);
    return EXIT_SUCCESS;
}
