#include "chart/chart.h"

#include <criterion/criterion.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static char text[1 << 18];

static FILE *capture(void)
{
    memset(text, 0, sizeof text);
    return fmemopen(text, sizeof text - 1, "w");
}

static const char *drawn(chart figure, chart_series series)
{
    figure.series = &series;
    figure.series_count = 1;
    FILE *out = capture();
    chart_write(out, &figure);
    cr_assert(!ferror(out) && fclose(out) == 0, "the chart is too long");
    return text;
}

static const char *spanning(chart_scale scale, double low, double high)
{
    return drawn((chart){.x.scale = scale},
                 (chart_series){.count = 2, .x = (double[]){low, high}, .y = (double[]){7, 7}});
}

Test(chart, markup_controls_and_broken_utf8_are_escaped)
{
    static const char *const cases[][2] = {
        {"<a href=\"x\">&'", "&lt;a href=&quot;x&quot;&gt;&amp;&#39;"},
        {"é猫😀", "é猫😀"},
        {"\x01\n\x7f", "\ufffd\ufffd\ufffd"},
        {"\xc0\xbc", "\ufffd\ufffd"},           /* an overlong < */
        {"\xed\xa0\x80", "\ufffd\ufffd\ufffd"}, /* a surrogate */
        {"\xef\xbf\xbe", "\ufffd\ufffd\ufffd"}, /* not allowed in XML */
        {"\xe7\x8c", "\ufffd\ufffd"},           /* cut short */
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        FILE *out = capture();
        chart_escape(out, cases[i][0]);
        fclose(out);
        cr_expect_str_eq(text, cases[i][1]);
    }
}

Test(chart, ticks_are_round_and_suit_the_scale)
{
    cr_expect(strstr(spanning(CHART_LINEAR, 0, 0.7), ">0.3<"));
    cr_expect(strstr(spanning(CHART_LINEAR, -3e6, 3e6), ">\u22122M<"));
    cr_expect(strstr(spanning(CHART_LINEAR, 1000.001, 1000.008), ">1000.004<"));
    cr_expect_null(strstr(spanning(CHART_COUNT, 0, 2), ">0.5<"));
    cr_expect(strstr(spanning(CHART_LOG, 1, 1e6), ">100k<"));
    cr_expect(strstr(spanning(CHART_BYTES, 1024, 1 << 24), ">1 MiB<"));
}

Test(chart, extreme_and_missing_values_give_finite_coordinates)
{
    static const double values[] = {0, -1, DBL_MAX, -DBL_MAX, DBL_TRUE_MIN, 1e-310, NAN, INFINITY};
    for (int scale = CHART_LINEAR; scale <= CHART_BYTES; scale++)
        for (size_t i = 0; i < 64; i++) {
            spanning((chart_scale)scale, values[i / 8], values[i % 8]);
            cr_expect(!strstr(text, "nan") && !strstr(text, "inf"), "scale %d, pair %zu", scale, i);
        }
}

Test(chart, a_long_line_is_thinned_but_keeps_its_spike)
{
    enum { COUNT = 1000000 };
    static double x[COUNT];
    static double y[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        x[i] = (double)i;
    const chart figure = {.y = {.min = 0, .max = 1}};
    const size_t flat = strlen(drawn(figure, (chart_series){.count = COUNT, .x = x, .y = y}));
    y[COUNT / 3] = 1;
    cr_expect_gt(strlen(drawn(figure, (chart_series){.count = COUNT, .x = x, .y = y})), flat);
    cr_expect_lt(flat, 30000);
}

Test(chart, bars_show_their_categories_and_values)
{
    const char *const names[] = {"dot", "a<b"};
    drawn((chart){.x.unit = "x", .y = {.categories = names, .category_count = 2}},
          (chart_series){.mark = CHART_BARS, .count = 2, .y = (double[]){1.25, 31.5}});
    cr_expect(strstr(text, ">a&lt;b<") && strstr(text, ">1.25x<") && strstr(text, ">31.5x<"));
}

Test(chart, an_embedded_chart_has_a_view_box_and_no_size)
{
    cr_expect(strstr(drawn((chart){.height = 300, .embedded = true}, (chart_series){0}),
                     "viewBox=\"0 0 720 300\" role="));
}

Test(chart, notes_and_remarks_are_escaped)
{
    const chart figure = {.notes = (const char *[]){"a<b"}, .note_count = 1, .remark = "c&d"};
    cr_expect(strstr(drawn(figure, (chart_series){0}), ">a&lt;b<"));
    cr_expect(strstr(text, ">c&amp;d<"));
}
