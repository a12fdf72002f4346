#include "command.h"

#include <sched.h>
#include <stdint.h>
#include <stdlib.h>

TestSuite(run, .init = enter_folder, .fini = remove_folder);

Test(run, a_filter_that_matches_nothing_is_an_error)
{
    write_file("r.json", "earlier");
    cr_expect_eq(BENCH("--benchmark_filter=no-such-row", "--benchmark_out=r.json"), 1);
    EXPECT_IN("out", "no row matches 'no-such-row'");
    cr_expect_str_eq(contents("r.json"), "earlier");
}

Test(run, bad_usage_is_refused)
{
    cr_expect_eq(BENCH("--benchmark_filter=("), 2);
    cr_expect_eq(BENCH("--quik"), 2);
    EXPECT_IN("out", "--quik");
    cr_expect_eq(BENCH("--label", "y"), 2);
    cr_expect_eq(BENCH("--data", "x.csv", "--max-epochs", "0"), 2);
    cr_expect_eq(BENCH("compare", x86_file), 2);
    cr_expect_eq(BENCH("compare", x86_file, x86_file, "--fail-above", "ten"), 2);
    setenv("PLA_BACKEND", "abacus", 1);
    cr_expect_eq(BENCH("--quick"), 2);
}

Test(run, rows_are_listed_without_being_run)
{
    cr_expect_eq(BENCH("--benchmark_list_tests", "--benchmark_filter=-^(limit|dot|axpy|rows)"), 0);
    EXPECT_IN("out", "train/main/fashion-60000x784-f32-e10/textbook\n");
    EXPECT_NOT_IN("out", "dot-f32");
}

Test(run, this_build_gives_the_recorded_checksums)
{
    cr_assert_eq(BENCH("--benchmark_filter=train/small|dot-f32/short/31?/",
                       "--benchmark_out=r.json", "--benchmark_repetitions=2"),
                 0, "%s", contents("out"));
    EXPECT_IN("r.json", "\"name\": \"dot-f32/short/31/scalar_median\"");
    EXPECT_IN("r.json", "\"repetitions\": 2");
    EXPECT_NOT_IN("r.json", "host_name");
    EXPECT_NOT_IN("r.json", "/pla-bench");
    cr_expect_eq(BENCH("compare", "r.json", aarch64_file, "--tables"), 0);
    EXPECT_IN("out", "not timed equal");
    EXPECT_NOT_IN("out", "DIFFERS");
}

Test(run, every_kind_of_kernel_row_and_probe_runs)
{
    cr_expect_eq(BENCH("--full", "--benchmark_repetitions=1",
                       "--benchmark_filter=/L1/|peak|clock|page-end/3/|-by-16|narrow/3/|wide/33/"),
                 0, "%s", contents("out"));
    EXPECT_IN("out", "rows-f64/narrow/3/scalar");
}

Test(run, narrow_types_and_several_vectors_are_checked_beside_their_peers)
{
    cr_assert_eq(BENCH("--benchmark_repetitions=1", "--benchmark_filter=embedding|vectors/8/"), 0,
                 "%s", contents("out"));
    EXPECT_IN("out", "dot-f16/embedding/1536/f32-scalar");
    EXPECT_IN("out", "dot-bf16/embedding/1536/scalar");
    EXPECT_IN("out", "dot-i8/embedding/1536/scalar");
    EXPECT_IN("out", "rows-f32/vectors/8/scalar");
    cr_expect_eq(BENCH("--full", "--benchmark_repetitions=1", "--benchmark_filter=i8/memory/768/s"),
                 0, "%s", contents("out"));
}

Test(run, a_file_of_narrow_rows_is_timed_as_it_is)
{
    static const char header[] =
        "\x93NUMPY\x01\x00\x40\x00{'descr': '<f2', 'fortran_order': False, "
        "'shape': (3, 2), }    \n";
    const uint16_t halves[] = {0x3c00, 0x4000, 0xbc00, 0x3800, 0x4200, 0xc000};
    FILE *file = fopen("x.npy", "w");
    cr_assert(file && fwrite(header, sizeof header - 1, 1, file) &&
              fwrite(halves, sizeof halves, 1, file) && fclose(file) == 0);
    write_file("y.txt", "a\nb\na\n");
    cr_expect_eq(BENCH("--data", "x.npy", "--labels", "y.txt"), 0, "%s", contents("out"));
    EXPECT_IN("out", "x.npy-3x2-f16-e100/textbook");
}

Test(run, absent_data_is_a_listed_skip)
{
    setenv("PLA_FASHION_MNIST", "nowhere", 1);
    cr_expect_eq(BENCH("--quick", "--benchmark_filter=fashion"), 0);
    EXPECT_IN("out", "train/pixels/fashion-60000x784-u8-e10/scalar Fashion-MNIST is absent");
}

Test(run, a_users_file_is_timed_and_its_folder_is_not_recorded)
{
    write_file("pets.csv", "kind,a,b\ncat,1,2\ndog,3,1\nfox,-1,-4\ncat,0,3\n");
    cr_assert_eq(BENCH("--data", "./pets.csv", "--label", "kind", "--benchmark_format=json"), 0,
                 "%s", contents("out"));
    EXPECT_IN("out", "\"train/file/pets.csv-4x2-");
    write_file("sparse.txt", "1 1:1 7:2\n-1 2:1\n1 1:0.5\n");
    cr_expect_eq(BENCH("--data", "sparse.txt", "--max-epochs", "3"), 0, "%s", contents("out"));
    cr_expect_eq(BENCH("--data", "sparse.txt", "--benchmark_out=sparse.txt"), 2);
    write_file("one.csv", "1,2,a\n3,4,a\n");
    cr_expect_eq(BENCH("--data", "one.csv"), 1);
    EXPECT_IN("out", "one class");
}

Test(run, gzipped_results_are_read_again)
{
    cr_assert_eq(BENCH("--benchmark_filter=dot-f32/short/31/", "--benchmark_out=r.json.gz"), 0);
    cr_expect_eq(*contents("r.json.gz"), '\x1f');
    cr_expect_eq(BENCH("report", "r.json.gz"), 0);
    EXPECT_IN("out", "dot-f32/short/31/scalar");
}

Test(run, peers_take_both_loop_orders_where_there_are_several_classes)
{
    cr_assert_eq(BENCH("--benchmark_filter=satellite|tfidf2|classes4", "--benchmark_repetitions=5",
                       "--benchmark_out=r.json"),
                 0, "%s", contents("out"));
    EXPECT_IN("r.json", "train/real/standin-satellite-6435x36-f64-e10/textbook-by-class");
    EXPECT_IN("r.json", "train/small/classes4-500x100-u8-e10/textbook-by-class");
    EXPECT_NOT_IN("r.json", "tfidf2-14397x30997-f64-e10/textbook-by-class");

    json_t *document = load("r.json");
    set_times(document, "train/real/standin-satellite-6435x36-f64-e10/textbook", 2, 0);
    set_times(document, "train/real/standin-satellite-6435x36-f64-e10/textbook-by-class", 1, 0);
    save(document, "r.json");
    cr_assert_eq(BENCH("report", "r.json", "--format", "csv"), 0);
    EXPECT_IN("out", ",textbook-by-class,");
    EXPECT_IN("out", ",1.000,0.0000,64350000000000,"); /* 64,350 visits in 1 ns */
}

Test(run, it_ends_in_one_screen_of_scores)
{
    setenv("PLA_FASHION_MNIST", "nowhere", 1);
    cr_assert_eq(
        BENCH("--quick", "--name", "my box", "--benchmark_repetitions=1", "--benchmark_out=r.json"),
        0, "%s", contents("out"));
    cr_expect(fits_a_screen("out"), "%s", contents("out"));
    const char *const lines[] = {
        "my box;",         "\n clock GHz ",          "\n kernels in cache ",
        "\n memory GB/s ", "\n dense training ",     "\n sparse training ",
        "\n prediction ",  "Fashion-MNIST is absent"};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++)
        EXPECT_IN("out", lines[i]);
    cr_assert_eq(BENCH("compare", "r.json", "r.json"), 0);
    cr_expect(fits_a_screen("out"), "%s", contents("out"));
    EXPECT_IN("out", "1.00x as fast as A on all cores");
    EXPECT_IN("out", "B: my box;");
}

Test(run, all_cores_count_the_work_of_every_cpu)
{
    cpu_set_t allowed;
    cr_assert_eq(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    cr_assert_eq(
        BENCH("--benchmark_filter=rows-f32/wide/784/(scalar|all)", "--benchmark_out=r.json"), 0);
    json_t *document = load("r.json");
    const json_t *one = row_named(document, "rows-f32/wide/784/scalar");
    const json_t *all = row_named(document, "rows-f32/wide/784/all-cores");
    cr_expect_eq(json_number_value(json_object_get(all, "items")),
                 CPU_COUNT(&allowed) * json_number_value(json_object_get(one, "items")));
    json_decref(document);
}

Test(run, waiting_on_the_other_cpus_is_a_warning)
{
    cr_assert_eq(BENCH("--benchmark_filter=dot-f32/cache/L1/", "--benchmark_repetitions=1",
                       "--benchmark_out=r.json"),
                 0);
    for (int crowded = 0; crowded < 2; crowded++) {
        json_t *document = load("r.json");
        for (size_t i = 0; i < json_array_size(member(document, "rows")); i++)
            json_object_del(json_array_get(member(document, "rows"), i), "waited");
        json_object_set_new(row_named(document, "dot-f32/cache/L1/all-cores"), "waited",
                            json_real(0.7 * crowded));
        save(document, "r.json");
        cr_assert_eq(BENCH("compare", "r.json", "r.json"), 0);
        cr_expect_eq(strstr(contents("out"), "busy on other CPUs") != NULL, crowded);
    }
}

static const char one_row[] = "--benchmark_filter=dot-f32/short/31/scalar";

Test(run, google_benchmarks_variables_act_as_its_flags_do)
{
    setenv("BENCHMARK_OUT", "r.json", 1);
    setenv("BENCHMARK_REPETITIONS", "3", 1);
    setenv("BENCHMARK_LIST_TESTS", "true", 1);
    cr_assert_eq(BENCH(one_row, "--benchmark_list_tests=no"), 0, "%s", contents("out"));
    EXPECT_IN("r.json", "\"repetitions\": 3");
    EXPECT_NOT_IN("r.json", "host_name");
    cr_expect_eq(BENCH("compare", "r.json", "r.json"), 0);
}

Test(run, a_minimum_time_may_have_its_unit)
{
    cr_expect_eq(BENCH(one_row, "--benchmark_min_time=0.001"), 0);
    cr_expect_eq(BENCH(one_row, "--benchmark_min_time=0.001s"), 0);
    cr_expect_eq(BENCH(one_row, "--benchmark_min_time=77x", "--benchmark_format=json"), 0);
    EXPECT_IN("out", "\"iterations\": 77,");
    cr_expect_eq(BENCH(one_row, "--benchmark_min_time=soon"), 2);
    cr_expect_eq(BENCH(one_row, "--benchmark_perf_counters=CYCLES"), 2);
    cr_expect_eq(BENCH(one_row, "--benchmark_out", "r.json"), 2);
}

Test(run, a_blas_that_would_crash_is_left_out)
{
    setenv("BLIS_ARCH_TYPE", "6", 1);
    setenv("OPENBLAS_CORETYPE", "SkylakeX", 1);
    cr_expect_eq(BENCH("--benchmark_filter=dot-f32/cache/L1"), 0, "%s", contents("out"));
}
