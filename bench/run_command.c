#include "commands.h"
#include "files.h"
#include "measure/shim.h"
#include "options.h"
#include "results/figures.h"
#include "results/summary.h"
#include "support.h"
#include "workloads/blas.h"
#include "workloads/workloads.h"

#include "build_facts.h"

#include <stdlib.h>
#include <string.h>

typedef struct request {
    session session;
    data_file data;
    bool reads_data; /* an option was given that only --data uses */
    uint64_t max_epochs;
    const char *out, *out_format, *format;
} request;

static uint64_t epochs_from(const char *text)
{
    char *end = NULL;
    const long long value = strtoll(text, &end, 10);
    if (*end || value < 1)
        die(EXIT_USAGE, "--max-epochs takes a whole number from 1, not '%s'", text);
    return (uint64_t)value;
}

static pla_missing missing_from(const char *text)
{
    static const char *const names[] = {
        [PLA_MISSING_ERROR] = "error", [PLA_MISSING_DROP] = "drop", [PLA_MISSING_MEAN] = "mean"};
    for (size_t i = PLA_MISSING_ERROR; i < COUNT(names); i++)
        if (strcmp(text, names[i]) == 0)
            return (pla_missing)i;
    die(EXIT_USAGE, "--missing takes error, drop or mean, not '%s'", text);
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

static void take_data_option(request *q, int letter)
{
    pla_read_options *read = &q->data.options;
    q->reads_data = true;
    if (letter == 'e')
        q->max_epochs = epochs_from(optarg);
    else if (letter == 'l')
        read->label = optarg;
    else if (letter == 'L')
        read->labels_file = optarg;
    else if (letter == 'i')
        read->ignore = optarg;
    else if (letter == 'c')
        read->encoding = optarg;
    else if (letter == 's')
        read->delimiter = delimiter_from(optarg);
    else if (letter == 'm')
        read->missing = missing_from(optarg);
    else
        read->header = letter == 'h' ? PLA_HEADER_YES : PLA_HEADER_NO;
}

static void take_options(request *q, int argc, char **argv)
{
    static const struct option options[] = {{"quick", no_argument, NULL, 'q'},
                                            {"full", no_argument, NULL, 'f'},
                                            {"emulated", no_argument, NULL, 'E'},
                                            {"data", required_argument, NULL, 'd'},
                                            {"max-epochs", required_argument, NULL, 'e'},
                                            {"label", required_argument, NULL, 'l'},
                                            {"labels", required_argument, NULL, 'L'},
                                            {"ignore", required_argument, NULL, 'i'},
                                            {"encoding", required_argument, NULL, 'c'},
                                            {"delimiter", required_argument, NULL, 's'},
                                            {"missing", required_argument, NULL, 'm'},
                                            {"header", no_argument, NULL, 'h'},
                                            {"no-header", no_argument, NULL, 'H'},
                                            {0}};
    for (int letter = 0; (letter = next_option(argc, argv, "", options)) != -1;) {
        if (letter == 'q' || letter == 'f')
            q->session.suite = letter == 'q' ? SUITE_QUICK : SUITE_FULL;
        else if (letter == 'E')
            q->session.machine.emulated = true;
        else if (letter == 'd')
            q->data.path = optarg;
        else
            take_data_option(q, letter);
    }
    if (optind < argc)
        die(EXIT_USAGE, "unexpected argument '%s'; see pla-bench --help", argv[optind]);
    if (q->reads_data && !q->data.path)
        die(EXIT_USAGE, "--max-epochs and the options for reading a file need --data");
}

static bool take_flag(const char *argument, const char *prefix, const char **value)
{
    const bool found = starts_with(argument, prefix);
    if (found)
        *value = argument + strlen(prefix);
    return found;
}

/* Google Benchmark runs once for each trial, so the flags that concern the whole run are taken
 * from it. What it does not know is then ours. */
static void take_arguments(request *q, int argc, char **argv)
{
    static char interleaving[] = "--benchmark_enable_random_interleaving=true";
    char **passed = allocate((size_t)argc + 2, sizeof *passed);
    int count = 0;
    passed[count++] = argv[0];
    passed[count++] = interleaving;
    for (int i = 1; i < argc; i++) {
        const char *value = NULL;
        q->session.repetitions_given |= starts_with(argv[i], "--benchmark_repetitions=");
        q->session.min_time_given |= starts_with(argv[i], "--benchmark_min_time=");
        if (take_flag(argv[i], "--benchmark_list_tests", &value))
            q->session.listing = strcmp(value, "=false") != 0 && strcmp(value, "=0") != 0;
        else if (!take_flag(argv[i], "--benchmark_out=", &q->out) &&
                 !take_flag(argv[i], "--benchmark_out_format=", &q->out_format) &&
                 !take_flag(argv[i], "--benchmark_format=", &q->format))
            passed[count++] = argv[i];
    }
    shim_start(&count, passed);
    take_options(q, count, passed);
    free(passed);
}

static void check_format(const char *name)
{
    if (strcmp(name, "console") != 0 && strcmp(name, "json") != 0 && strcmp(name, "csv") != 0)
        die(EXIT_USAGE, "Google Benchmark's formats are console, json and csv, not '%s'", name);
}

static void write_results(FILE *out, const char *style, const results *r, detail level)
{
    if (strcmp(style, "console") == 0) {
        write_summary(out, FORMAT_TEXT, r, level);
    } else if (strcmp(style, "csv") == 0) {
        table_write(out, FORMAT_CSV, samples_table(r, 1));
    } else {
        json_dumpf(r->document, out, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
        fputc('\n', out);
    }
}

static json_t *describe_backends(const session *s)
{
    char list[512] = "";
    const char *name = NULL;
    for (size_t i = 0; (name = pla_backend_name(i)); i++)
        if (pla_backend_available(name))
            snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", *list ? ", " : "",
                     name);
    return json_sprintf("%s (%s); default %s", list, s->machine.emulated ? "emulated" : "native",
                        s->backend);
}

static void describe_software(const session *s, json_t *facts)
{
    json_object_set_new(facts, "pla", json_string(pla_version()));
    json_object_set_new(facts, "Backends", describe_backends(s));
    json_object_set_new(facts, "Compiler", json_string(BUILD_COMPILER));
    json_object_set_new(facts, "Flags", json_string(BUILD_FLAGS));
    blas_load(facts);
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

static detail detail_for(suite chosen, const char *filter)
{
    if (chosen == SUITE_FULL || filter[0])
        return DETAIL_EVERY_ROW;
    return chosen == SUITE_QUICK ? DETAIL_BRIEF : DETAIL_USUAL;
}

int run_command(int argc, char **argv)
{
    static request q = {.session.suite = SUITE_DEFAULT,
                        .data.options = PLA_READ_OPTIONS_INIT,
                        .max_epochs = 100,
                        .out_format = "json",
                        .format = "console"};
    session *s = &q.session;
    take_arguments(&q, argc, argv);
    check_format(q.format);
    check_format(q.out_format);
    if (q.out && !s->listing) {
        /* Find out before the run, and not after it, if the results cannot be saved. */
        refuse_to_replace(q.data.path, q.out);
        refuse_to_replace(q.data.options.labels_file, q.out);
        open_output(q.out);
        abandon_output();
    }

    const char *filter = shim_filter();
    session_open(s, filter);
    describe_software(s, s->facts);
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

    static results r;
    r = results_from(document, "this run");
    write_results(stdout, q.format, &r, detail_for(s->suite, filter));
    if (q.out) {
        write_results(open_output(q.out), q.out_format, &r, DETAIL_EVERY_ROW);
        commit_output();
    }
    results_free(&r);
    if (s->wrong > 0)
        die(EXIT_FAILURE, "rows with a wrong result, which were not timed: %zu", s->wrong);
    return EXIT_SUCCESS;
}
