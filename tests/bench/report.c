#include "command.h"

#include <unistd.h>

TestSuite(report, .init = enter_folder, .fini = remove_folder);

Test(report, a_page_has_its_charts_and_fetches_nothing)
{
    cr_assert_eq(BENCH("report", x86_file, aarch64_file, "-o", "page.html"), 0);
    EXPECT_IN("page.html", "aria-label=\"Training against the peers\"");
    EXPECT_IN("page.html", "aria-label=\"Scalar against vector\"");
    EXPECT_IN("page.html", "aria-label=\"Roofline\"");
    EXPECT_IN("page.html", "Its times are meaningless");
    EXPECT_NOT_IN("page.html", "DIFFERS");
    EXPECT_NOT_IN("page.html", "src=");
    EXPECT_NOT_IN("page.html", "href=\"http");
    EXPECT_NOT_IN("page.html", "url(");
}

Test(report, the_ratio_is_to_the_fastest_peer_that_competes)
{
    json_t *document = load(x86_file);
    set_times(document, "dot-f32/short/31/avx2", 10, 0);
    set_times(document, "dot-f32/short/31/sse2", 8, 1);
    set_times(document, "dot-f32/short/31/plain-avx2", 5, 0);
    set_times(document, "dot-f32/short/31/plain-sse2", 40, 0);
    set_times(document, "dot-f32/short/31/openblas", 50, 0);
    set_times(document, "dot-f32/short/31/blis", 30, 0);
    set_times(document, "dot-f32/short/31/scalar", 31.7, 0);
    save(document, "r.json");
    cr_assert_eq(BENCH("report", "r.json"), 0);
    EXPECT_IN("out", "31/avx2 10.0 ns 0.0% 3.17x 0.50x\n");
    EXPECT_IN("out", "31/sse2 10.0 ns noisy 20.0% 3.17x 4.00x\n"); /* the BLAS is wider */
    EXPECT_NOT_IN("out", "MISSED");
    EXPECT_NOT_IN("out", "x*");
}

Test(report, a_narrower_peer_is_marked_beside_its_ratio)
{
    json_t *document = load_calm();
    json_object_set_new(member(document, "facts"), "OpenBLAS", json_string("0.3, core Nehalem"));
    set_times(document, "dot-f32/short/31/avx2", 10, 0);
    set_times(document, "dot-f32/short/31/sse2", 20, 0);
    set_times(document, "dot-f32/short/31/openblas", 5, 0);
    save(document, "r.json");
    cr_assert_eq(BENCH("report", "r.json"), 0);
    EXPECT_IN("out", "31/avx2 10.0 ns 0.0% 2.82x 0.50x*\n");
    EXPECT_IN("out", "31/sse2 20.0 ns 0.0% 1.41x 0.25x\n");
    EXPECT_IN("out", "* OpenBLAS 0.3, core Nehalem, has narrower code than avx2");
    cr_assert_eq(BENCH("report", "r.json", "--chart", "training"), 0);
    EXPECT_IN("out", "over the BLAS loop (narrower)");
}

Test(report, several_machines_share_each_chart_and_only_common_work_is_drawn)
{
    json_t *b = load_calm();
    scale_times(b, "", 0.5);
    json_object_set_new(row_named(b, "train/small/classes4-500x100-u8-e10/avx2"), "skipped",
                        json_string("no luck"));
    save(load_calm(), "a.json");
    save(b, "b.json");
    const char *const charts[] = {"short", "roofline", "backends", "training"};
    for (size_t i = 0; i < 4; i++) {
        cr_assert_eq(BENCH("report", "a.json", "b.json", "a.json", "--chart", charts[i]), 0);
        EXPECT_IN("out", i == 1 ? ">C L1" : ">C: AMD");
        EXPECT_NOT_IN("out", "classes4");
    }
    EXPECT_IN("out", "noisy10-1000x33");
    cr_assert_eq(BENCH("report", "a.json", "b.json", "a.json", "-o", "page.html"), 0);
    EXPECT_IN("page.html", "</h1>\n<p class=\"verdict\">B is 2.00x as fast as A");
    EXPECT_IN("page.html", "C is 1.00x as fast as A");
}

Test(report, a_kernel_is_shown_against_the_limit_that_binds_it)
{
    json_t *document = load(x86_file);
    set_times(document, "dot-f32/cache/L1/avx2", 200, 0);
    set_times(document, "limit/load/L1/avx2", 100, 0);
    set_times(document, "limit/peak/f32/avx2", 1, 0);
    set_times(document, "limit/clock/add/scalar", 32, 0);
    save(json_incref(document), "r.json");
    cr_assert_eq(BENCH("report", "r.json"), 0);
    EXPECT_IN("out", "dot-f32/cache/L1 avx2 20.5 81.9 5.12 50% bandwidth");
    EXPECT_IN("out", "clock GHz 2.00");

    const json_t *peak = json_object_get(row_named(document, "limit/peak/f32/avx2"), "flops");
    set_times(document, "limit/peak/f32/avx2", json_number_value(peak) / 25.6, 0);
    json_object_set_new(row_named(document, "dot-f32/cache/L1/avx2"), "cycles", json_real(512));
    save(document, "r.json");
    cr_assert_eq(BENCH("report", "r.json"), 0);
    EXPECT_IN("out", "dot-f32/cache/L1 avx2 20.5 81.9 4.00 80% peak");
}

Test(report, text_from_a_file_stays_text_in_every_format)
{
    json_t *document = load(x86_file);
    json_object_set_new(member(document, "facts"), "CPU", json_string("=<b>\"a\",|\033[2J"));
    save(document, "r.json");
    const char *const paths[] = {"r.html", "r.md", "r.csv", "r.txt"};
    for (size_t i = 0; i < 4; i++) {
        cr_assert_eq(BENCH("report", "r.json", "-o", paths[i]), 0);
        EXPECT_NOT_IN(paths[i], "\033");
    }
    cr_assert_eq(BENCH("report", "r.json", "--chart", "training", "-o", "r.svg"), 0);
    EXPECT_IN("r.svg", "=&lt;b&gt;");
    EXPECT_IN("r.html", "=&lt;b&gt;");
    EXPECT_NOT_IN("r.html", "=<b>");
    EXPECT_IN("r.md", "| CPU | =\\<b\\>\"a\",\\|?\\[2J |");
    EXPECT_IN("r.csv", "\n\"'=<b>\"\"a\"\",|?[2J\",no,");
}

Test(report, a_failure_leaves_earlier_files_whole)
{
    write_file("old.svg", "earlier");
    cr_expect_eq(BENCH("report", x86_file, "--chart", "sizes", "-o", "old.svg"), 1);
    EXPECT_IN("out", "lacks the rows");
    cr_expect_str_eq(contents("old.svg"), "earlier");

    save(load(x86_file), "r.json");
    cr_assert_eq(symlink("r.json", "link"), 0);
    cr_expect_eq(BENCH("report", "r.json", "-o", "link"), 2);
    EXPECT_IN("r.json", "\"benchmarks\"");
    cr_expect_eq(BENCH("report", "r.json", "-o", "/dev/full"), 1);
}

Test(report, a_core_is_named_or_said_to_be_unknown)
{
    cr_assert_eq(BENCH("report", x86_file, aarch64_file), 0);
    EXPECT_IN("out", ", CPUID 0x");
    EXPECT_IN("out", "a core of unknown kind");
}
