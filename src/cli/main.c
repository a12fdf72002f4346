/* Choosing a command, and turning its result into a message and an exit status. */
#include "cli/cluster.h"
#include "cli/files.h"
#include "cli/machine.h"
#include "cli/options.h"
#include "cli/print.h"
#include "cli/signals.h"

#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static const command *const COMMANDS[] = {
    &train_command,    &predict_command,  &eval_command, &plot_command,
    &generate_command, &backends_command, NULL};

static void print_overview(FILE *out)
{
    fputs("Usage: pla COMMAND [ARGUMENTS] [OPTIONS]\n\n"
          "The perceptron: the textbook loop's model, bit for bit, on vector kernels.\n\n"
          "Commands:\n",
          out);
    for (size_t i = 0; COMMANDS[i]; i++)
        fprintf(out, "  %-10s%s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    fputs("\nExamples:\n"
          "  pla generate separable -o data.csv\n"
          "  pla train data.csv -o model.json\n"
          "  pla eval model.json data.csv\n"
          "  pla plot boundary model.json data.csv -o boundary.svg\n\n"
          "'pla COMMAND --help' lists a command's options. 'pla --version' gives the version.\n"
          "Exit status: 0 done, 1 bad data or a failed read or write, 2 bad usage.\n",
          out);
}

static const command *find_command(const char *name)
{
    for (size_t i = 0; COMMANDS[i]; i++)
        if (strcmp(name, COMMANDS[i]->name) == 0)
            return COMMANDS[i];
    return NULL;
}

static pla_status select_backend(const char *name, pla_error *error)
{
    if (name ? pla_backend_select(name) : pla_backend() != NULL)
        return PLA_OK;
    phrase available = {""};
    for (size_t i = 0; pla_backend_name(i); i++)
        if (pla_backend_available(pla_backend_name(i)))
            available = phrased("%s %s", available.text, pla_backend_name(i));
    return FAIL(error, PLA_ERROR_BACKEND, "%s names '%s', but this machine's backends are:%s",
                name ? "--backend" : "PLA_BACKEND", name ? name : getenv("PLA_BACKEND"),
                available.text);
}

/* Fills in what the user left unset. Asking reads several files, so only those who need to ask. */
static void fit_to_machine(const command *chosen, pla_options *options)
{
    /* The rest of a container is left for the rows, the model and the page cache. */
    enum { COPY_SHARE = 4 };
    if (chosen->groups & OPTIONS_MACHINE && options->threads == 0)
        options->threads = (usable_cores() - 1) / ranks_on_this_machine() + 1;
    if (chosen->groups & OPTIONS_RULE && options->copy_limit == SIZE_MAX)
        options->copy_limit = container_memory() / COPY_SHARE / ranks_on_this_machine();
}

static pla_status run_command(const command *chosen, int argc, char **argv, pla_error *error)
{
    settings s;
    TRY(parse_arguments(chosen, argc, argv, &s, error));
    if (s.help) {
        print_help(chosen);
        return PLA_OK;
    }
    if (IS_CLUSTER && chosen != &train_command)
        return MISUSE(error, "pla-mpi only trains; use 'pla %s'", chosen->name);
    s.mix |= IS_CLUSTER;
    TRY(select_backend(s.backend, error));
    fit_to_machine(chosen, &s.training);
    s.reading.threads = s.training.threads;
    return chosen->run(&s, error);
}

static pla_status run_without_command(const char *word, const char *next, pla_error *error)
{
    if (strcmp(word, "--version") == 0)
        printf("pla %s\n", pla_version());
    else if (strcmp(word, "--help") != 0 && strcmp(word, "-h") != 0 && strcmp(word, "help") != 0)
        return MISUSE(error, "'%s' is not a command", word);
    else if (next && find_command(next))
        print_help(find_command(next));
    else
        print_overview(stdout);
    return PLA_OK;
}

static int report_failure(const command *chosen, pla_status status, const pla_error *error)
{
    const int exit_status =
        status == PLA_ERROR_ARGUMENT || status == PLA_ERROR_BACKEND ? EXIT_USAGE : EXIT_FAILURE;
    if (!reports_failure())
        return exit_status;
    fputs("pla: ", stderr);
    print_text(stderr, error->message);
    fputs("\n", stderr);
    if (status == PLA_ERROR_ARGUMENT)
        fprintf(stderr, "Try 'pla %s%s--help'.\n", chosen ? chosen->name : "", chosen ? " " : "");
    return exit_status;
}

/* With this, building a report cannot fail part way and leave a field out. */
static void *allocate_for_json(size_t bytes)
{
    return reallocate(NULL, bytes);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    join_cluster();
    handle_signals();
    spare_address_space();
    json_set_alloc_funcs(allocate_for_json, free);

    const command *chosen = find_command(argv[1]);
    pla_error error;
    pla_output printed;
    pla_status status = open_output(&printed, NULL, &error);
    if (status == PLA_OK)
        status = chosen ? run_command(chosen, argc - 1, argv + 1, &error)
                        : run_without_command(argv[1], argv[2], &error);
    status = settle_status(close_output(&printed, status, &error), &error);
    return leave_cluster(status == PLA_OK ? EXIT_SUCCESS : report_failure(chosen, status, &error));
}
