#include "shell.h"

SHELL_SUITE(generate);

Test(generate, the_seed_decides_the_rows)
{
    cr_expect_str_eq(run("pla generate moons --seed 3"), run("pla generate moons --seed 3"));
    cr_expect_str_neq(run("pla generate moons --seed 3"), run("pla generate moons --seed 4"));
}

Test(generate, updates_stay_under_the_bound_from_the_planted_separator)
{
    for (int seed = 0; seed < 5; seed++) {
        run("pla generate separable --features 9 --gap 0.2 --seed %d -o d --separator s", seed);
        member_is(run_json("pla eval s d --json"), "errors", "0");
        /* With the offset of 0.3 as a weight, the separator's squared norm is 1.09. */
        const json_t *report = run_json("pla train d --json");
        const double ratio = number(report, "radius") / 0.2;
        member_is(report, "stop", "\"separated\"");
        cr_expect_leq(number(report, "updates"), ratio * ratio * 1.09);
    }
}

Test(generate, only_moons_with_a_positive_gap_separate)
{
    member_is(run_json("pla generate moons | pla train - --json"), "stop", "\"separated\"");
    member_is(run_json("pla generate moons --gap -0.3 | pla train - --json"), "stop",
              "\"max-epochs\"");
}

Test(generate, every_format_holds_the_same_rows)
{
    static const char *const ways[][2] = {{"-o d.npy", "d.npy"},
                                          {"--format npy > d", "d"},
                                          {"-o x.npy --labels y.npy", "x.npy --labels y.npy"},
                                          {"-o x.csv --labels y.csv", "x.csv --labels y.csv"}};
    const json_t *model = run_json("pla generate noisy --type f32 | pla train - -o -");
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        const json_t *other =
            run_json("pla generate noisy --type f32 %s; pla train %s -o -", ways[i][0], ways[i][1]);
        cr_expect(json_equal(json_object_get(model, "weights"), json_object_get(other, "weights")),
                  "%s", ways[i][0]);
    }
}

Test(generate, the_type_is_the_one_asked_for)
{
    run("pla generate noisy --type f32 -o a.npy && head -c 64 a.npy | grep -aq f4");
    run("pla generate noisy --type f64 -o a.npy && head -c 64 a.npy | grep -aq f8");
}

Test(generate, an_impossible_recipe_is_refused)
{
    refused("pla generate separable --gap 9", 2, "gap");
    refused("pla generate separable --gap -1", 2, "gap");
    refused("pla generate separable --flip 0.1", 2, "noisy");
    refused("pla generate noisy --flip 2", 2, "from 0 to 1");
    refused("pla generate moons --features 3", 2, "2 features");
}

Test(generate, the_format_comes_from_the_name_without_gz)
{
    run("pla generate noisy -o x.npy --labels y.csv; pla generate noisy -o X.npy.gz --labels Y.gz");
    run("gzip -dc X.npy.gz | cmp - x.npy; gzip -dc Y.gz | cmp - y.csv");
    refused("pla plot margins m.json x.npy -o p.png.gz", 2, "misnamed");
}

Test(generate, every_output_can_be_gzipped_and_read_again)
{
    run("for z in '' .gz; do pla generate noisy -o d$z --separator s$z;"
        "pla train d$z --max-epochs 3 -o m$z --trace t$z; pla predict m$z d$z -o p$z;"
        "pla plot learning t$z -o l$z; done");
    run("for f in d s m t p l; do gzip -dc $f.gz | cmp - $f; done");
    refused("head -c -4 t.gz | pla plot learning -", 1, "cut short");
}
