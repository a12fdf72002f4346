#include "shell.h"

#include <string.h>

SHELL_SUITE(usage);

Test(usage, every_command_has_help_with_examples)
{
    static const char *const names[] = {"train", "predict", "eval", "plot", "generate", "backends"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        contains(run("pla --help"), names[i]);
        contains(run("pla %s --help", names[i]), "Examples:\n  pla ");
        cr_expect_str_eq(run("pla help %s", names[i]), run("pla %s -h", names[i]));
        cr_expect_str_empty(run("pla %s --help | awk 'length > 80'", names[i]));
    }
    run("pla --version | grep -Ex 'pla [0-9]+\\.[0-9]+\\.[0-9]+'");
}

Test(usage, a_bad_command_line_ends_with_2_and_names_the_cause)
{
    static const char *const cases[][2] = {
        {"pla", "Usage:"},
        {"pla trian d", "'trian' is not a command"},
        {"pla train", "needs DATA"},
        {"pla eval m a b", "unexpected argument 'b'"},
        {"pla predict m", "needs MODEL DATA"},
        {"pla train d --speed 3", "no option --speed"},
        {"pla train d --max 3", "--max"},
        {"pla train d -x", "no option -x"},
        {"pla eval m d -o f", "no option -o"},
        {"pla predict m d --eta 1", "no option --eta"},
        {"pla train d --eta", "--eta needs a value"},
        {"pla train d -o", "--output needs a value"},
        {"pla train d -o --json", "--output needs a value"},
        {"pla train d -o ''", "--output needs a value"},
        {"pla train d --json=yes", "takes no value"},
        {"pla train d --eta 0", "above 0"},
        {"pla train d --eta nan", "a number"},
        {"pla train d --eta 0,5", "a number"},
        {"pla train d --margin -1", "at least 0"},
        {"pla train d --seed -1", "whole number"},
        {"pla train d --seed 18446744073709551616", "whole number"},
        {"pla train d --max-epochs 0", "from 1"},
        {"pla train d --max-updates 5x", "whole number"},
        {"pla train d --threads 0", "from 1"},
        {"pla train d --order sorted", "shuffle, cyclic, reshuffle or random"},
        {"pla train d --header --no-header", "contradicts"},
        {"pla train d --ignore a --ignore b", "once"},
        {"pla train d --delimiter ab", "one ASCII character"},
        {"pla train d --test-labels l", "needs --test"},
        {"pla train d --trace-by epoch", "needs --trace"},
        {"pla train d -o - --json", "standard output"},
        {"pla train - --test -", "only one input"},
        {"pla predict m d --scores --distance", "not both"},
        {"pla plot pie d", "boundary, updates"},
        {"pla plot boundary d", "takes MODEL DATA"},
        {"pla plot learning t --eta 2", "does not apply to plot learning"},
        {"pla plot learning t -o t.png", "SVG"},
        {"pla generate spirals", "separable, noisy or moons"},
        {"pla generate separable | pla train - --batch --order random", "batch"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        refused(cases[i][0], 2, cases[i][1]);
    cr_expect_str_empty(run("ls -A"));
}

Test(usage, an_unknown_backend_is_an_error)
{
    run("pla generate separable -o d.csv");
    refused("pla train d.csv --backend mmx", 2, "--backend names 'mmx'");
    refused("PLA_BACKEND=mmx pla train d.csv", 2, "PLA_BACKEND names 'mmx'");
    refused("PLA_BACKEND=mmx pla backends", 2, "scalar");
    member_is(run_json("PLA_BACKEND=mmx pla train d.csv --backend scalar --json"), "backend",
              "\"scalar\"");
    contains(run("PLA_BACKEND=scalar pla backends | grep scalar"), "in use");
}

Test(usage, backends_and_threads_do_not_change_the_model)
{
    run("pla generate noisy --features 37 -o d.csv; pla train d.csv --max-epochs 5 -o best.json");
    const json_t *backends = run_json("pla backends --json");
    cr_assert_geq(json_array_size(backends), 5);
    for (size_t i = 0; i < json_array_size(backends); i++) {
        const json_t *backend = json_array_get(backends, i);
        const outcome result = shell("pla train d.csv --max-epochs 5 --backend %s --threads %zu "
                                     "-o m.json; cmp m.json best.json",
                                     json_string_value(json_object_get(backend, "name")), i + 1);
        cr_expect_eq(result.status, json_is_true(json_object_get(backend, "available")) ? 0 : 2);
    }
}

Test(usage, threads_default_to_the_cores_that_the_process_may_use)
{
    if (shell("taskset -c 0 true").status != 0)
        cr_skip_test("taskset cannot pin a process here");
    member_is(run_json("pla generate separable | taskset -c 0 pla train - --json"), "threads", "1");
}

Test(usage, messages_cannot_steer_a_terminal)
{
    refused("pla train \"$(printf 'a\\033[2J\\302\\233\\377')\"", 1, "a\\x1B[2J\\xC2\\x9B\\xFF");
}
