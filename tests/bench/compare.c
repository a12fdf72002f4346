#include "command.h"

TestSuite(compare, .init = enter_folder, .fini = remove_folder);

static const char short_3[] = "dot-f32/short/3/avx2";
static const char short_31[] = "dot-f32/short/31/avx2";

static json_t *with_short_times(double at_3, double at_31, double step)
{
    json_t *document = load_calm();
    set_times(document, short_3, at_3, step);
    set_times(document, short_31, at_31, step);
    return document;
}

Test(compare, a_file_passes_the_gate_against_itself)
{
    cr_expect_eq(BENCH("compare", x86_file, x86_file, "--fail-above", "0", "--tables"), 0);
    EXPECT_IN("out", "dot-f32/short avx2 2 1.000");
    EXPECT_IN("out", "only in A: 0; only in B: 0");
}

Test(compare, it_opens_with_a_verdict_and_fits_a_screen)
{
    json_t *b = load_calm();
    scale_times(b, "", 1 / 1.6);
    json_object_set_new(member(b, "facts"), "Name", json_string("the new one"));
    save(load_calm(), "a.json");
    save(b, "b.json");
    cr_assert_eq(BENCH("compare", "a.json", "b.json"), 0);
    const char verdict[] = "B is 1.60x as fast as A on one core (1.54x to 1.67x).\n";
    cr_expect_eq(strncmp(contents("out"), verdict, strlen(verdict)), 0, "%s", contents("out"));
    cr_expect(fits_a_screen("out"));
    EXPECT_IN("out", "A: AMD EPYC (family 25, model 1);");
    EXPECT_IN("out", "B: the new one;");
    EXPECT_IN("out", "kernels in cache GFLOP/s 45.8 73.3 1.60x");
    EXPECT_IN("out", "clock GHz 3.22 5.15 1.60x");
    EXPECT_IN("out", "vector width bits 256 256 1.00x");
    cr_assert_eq(BENCH("compare", "b.json", "a.json"), 0);
    EXPECT_IN("out", "so A leads by 1.60x");

    cr_assert_eq(BENCH("compare", "a.json", "b.json", "--format", "json"), 0);
    json_t *answer = load("out");
    cr_expect_float_eq(json_number_value(json_object_get(answer, "overall")), 1 / 1.6, 1e-6);
    cr_expect(json_is_false(json_object_get(answer, "inconclusive")));
    cr_expect_eq(json_array_size(json_object_get(answer, "rows")), 43);
    json_decref(answer);
}

Test(compare, the_recorded_busy_run_is_not_trusted)
{
    save(load_calm(), "calm.json");
    cr_assert_eq(BENCH("compare", "calm.json", x86_file, "--fail-above", "10"), 0);
    EXPECT_IN("out", "Inconclusive: B seems");
    EXPECT_IN("out", "Do not trust B's times: the machine was busy");
    EXPECT_IN("out", "0.46 GHz");
    EXPECT_IN("out", "363% of its limit");
    EXPECT_IN("out", "gate inconclusive");
    EXPECT_NOT_IN("out", "Do not trust A");
    cr_assert_eq(BENCH("compare", "calm.json", x86_file, "--format", "json"), 0);
    EXPECT_IN("out", "\"inconclusive\": true");
}

Test(compare, a_filter_picks_the_rows_of_the_verdict_and_the_gate)
{
    save(with_short_times(10, 10, 0), "a.json");
    save(with_short_times(20, 80, 0), "b.json");
    cr_expect_eq(BENCH("compare", "a.json", "b.json", "--filter", "short/31/"), 0);
    EXPECT_IN("out", "A leads by 8.00x");
    EXPECT_IN("out", "dot-f32/short/31 avx2");
    EXPECT_NOT_IN("out", "train/");
    cr_expect_eq(BENCH("compare", "a.json", "b.json", "--filter", "-short", "--fail-above", "9"),
                 0);
    EXPECT_IN("out", "gate passed");
    cr_expect_eq(BENCH("compare", "a.json", "b.json", "--filter", "nothing"), 1);
}

Test(compare, times_agree_with_their_ratio_when_the_work_differs)
{
    json_t *b = with_short_times(30, 30, 0);
    json_object_set_new(row_named(b, short_3), "items", json_real(6));
    save(with_short_times(20, 20, 0), "a.json");
    save(b, "b.json");
    cr_assert_eq(BENCH("compare", "a.json", "b.json", "--format", "csv"), 0);
    EXPECT_IN("out", "work,contender,A,B,B/A,p,B is,checksum\n");
    EXPECT_IN("out", "dot-f32/short/3,avx2,20.0 ns,15.0 ns,0.750,0.012,faster,equal\n");
}

Test(compare, means_are_geometric_and_the_gate_follows_its_threshold)
{
    save(with_short_times(10, 10, 0), "a.json");
    save(with_short_times(20, 80, 0), "b.json");
    cr_expect_eq(BENCH("compare", "a.json", "b.json", "--tables"), 0);
    EXPECT_IN("out", "dot-f32/short/31 avx2 10.0 ns 80.0 ns 8.000 0.012 slower equal");
    EXPECT_IN("out", "dot-f32/short avx2 2 4.000");
    cr_expect_eq(BENCH("compare", "a.json", "b.json", "--fail-above", "690%"), 1);
    EXPECT_IN("out", "8.000 0.012 REGRESSED");
    cr_expect_eq(BENCH("compare", "a.json", "b.json", "--fail-above", "710"), 0);
    cr_expect_eq(BENCH("compare", "b.json", "a.json", "--fail-above", "0"), 0);
}

Test(compare, noise_and_slower_peers_pass_the_gate)
{
    json_t *b = with_short_times(16, 16, 10);
    set_times(b, "dot-f32/short/31/openblas", 1e6, 0);
    save(with_short_times(10, 10, 10), "a.json");
    save(b, "b.json");
    cr_expect_eq(BENCH("compare", "a.json", "b.json", "--fail-above", "10", "--tables"), 0);
    EXPECT_IN("out", "1.200 0.676 within noise");
}

Test(compare, skipped_rows_are_listed_and_stay_out_of_the_mean)
{
    json_t *b = with_short_times(20, 80, 0);
    json_object_set_new(row_named(b, short_31), "skipped", json_string("no luck"));
    save(with_short_times(10, 10, 0), "a.json");
    save(b, "b.json");
    cr_expect_eq(BENCH("compare", "a.json", "b.json", "--tables"), 0);
    EXPECT_IN("out", "dot-f32/short/31/avx2 skipped in B: no luck");
    EXPECT_IN("out", "dot-f32/short avx2 1 2.000");
    cr_expect_eq(BENCH("compare", "a.json", "b.json", "--fail-above", "500"), 1);
    EXPECT_IN("out", "missing from B: 1");
    EXPECT_NOT_IN("out", "no luck");
}

Test(compare, a_wrong_result_fails_the_gate)
{
    json_t *b = load(x86_file);
    json_object_set_new(row_named(b, short_31), "skipped", json_string("WRONG RESULT"));
    save(b, "b.json");
    cr_expect_eq(BENCH("compare", x86_file, "b.json", "--fail-above", "10"), 1);
}

Test(compare, a_wrong_result_outside_the_filter_is_outside_the_gate)
{
    json_t *b = load(x86_file);
    json_object_set_new(row_named(b, short_31), "skipped", json_string("WRONG RESULT"));
    save(b, "b.json");
    cr_expect_eq(BENCH("compare", x86_file, "b.json", "--fail-above", "10", "--filter", "train"),
                 0);
    cr_expect_eq(BENCH("compare", x86_file, "b.json", "--fail-above", "10", "--filter", "short"),
                 1);
    EXPECT_IN("out", "wrong result: 1");
}

Test(compare, best_meets_best_across_architectures_and_the_rest_are_listed)
{
    json_t *as_if_native = load(aarch64_file);
    json_object_set_new(json_object_get(as_if_native, "pla"), "emulated", json_false());
    set_times(as_if_native, "dot-f32/short/3/neon", 30, 0);
    set_times(as_if_native, "dot-f32/short/31/neon", 30, 0);
    save(with_short_times(10, 10, 0), "a.json");
    save(as_if_native, "b.json");
    cr_expect_eq(BENCH("compare", "a.json", "b.json", "--tables"), 0);
    EXPECT_IN("out", "dot-f32/short avx2 : neon 2 3.000");
    EXPECT_IN("out", "dot-f32/short scalar 2");
    EXPECT_IN("out", "dot-f32/short/31/sse2 only in A");
    EXPECT_IN("out", "dot-f32/short/31/plain-neon only in B");
    EXPECT_NOT_IN("out", "dot-f32/short sse2");
    EXPECT_NOT_IN("out", "dot-f32/short/31/neon only");
    cr_expect_eq(BENCH("compare", "a.json", "b.json", "--fail-above", "1e9", "--filter", "short"),
                 0, "a backend that a machine lacks is not missing");
}

Test(compare, an_emulated_run_gives_checksums_and_no_ratios)
{
    cr_expect_eq(BENCH("compare", x86_file, aarch64_file, "--tables"), 0);
    EXPECT_IN("out", "Checksums: 10 equal, 0 different");
    EXPECT_IN("out", "Its times are meaningless");
    EXPECT_NOT_IN("out", "Geometric");
    cr_expect_eq(BENCH("compare", x86_file, aarch64_file, "--fail-above", "10"), 1);
}

Test(compare, a_differing_checksum_is_flagged_and_fails_the_gate)
{
    json_t *b = load(x86_file);
    json_object_set_new(row_named(b, "train/small/noisy10-1000x33-f64-e10/avx2"), "checksum",
                        json_string("0123456789abcdef"));
    save(b, "b.json");
    cr_expect_eq(BENCH("compare", x86_file, "b.json", "--fail-above", "10"), 1);
    EXPECT_IN("out", "DIFFERS");
    cr_expect_eq(BENCH("report", x86_file, "b.json", "-o", "page.html"), 0);
    EXPECT_IN("page.html", "<p class=\"warning\">Matched rows: 43;");
    EXPECT_IN("page.html", "equal, 1 different.");
}

static void expect_refused(const char *path, const char *cause)
{
    cr_expect_eq(BENCH("compare", x86_file, path), 1);
    EXPECT_IN("out", path);
    EXPECT_IN("out", cause);
}

Test(compare, a_damaged_or_foreign_file_is_refused_with_its_cause)
{
    expect_refused("absent.json", "No such file");
    write_file("cut.json", "{\"context\": {\"date\": \"20");
    expect_refused("cut.json", "cut short");
    write_file("foreign.json", "{\"context\": {}, \"benchmarks\": []}");
    expect_refused("foreign.json", "not a result file of pla-bench");
    write_file("newer.json", "{\"pla\": {\"format\": 2}}");
    expect_refused("newer.json", "needs a newer pla-bench");
    save(with_short_times(-1, 1, 0), "negative.json");
    expect_refused("negative.json", short_3);

    json_t *document = load(x86_file);
    json_array_clear(json_object_get(document, "benchmarks"));
    save(document, "empty.json");
    expect_refused("empty.json", "has no measurement");
    document = load(x86_file);
    json_object_del(row_named(document, short_3), "backend");
    save(document, "nameless.json");
    expect_refused("nameless.json", "lacks its backend");
}
