#include "results/report.h"

#include "results/figures.h"
#include "results/plots.h"
#include "results/statistics.h"
#include "results/summary.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<link rel=\"icon\" href=\"data:,\">\n<title>pla benchmark report</title>\n<style>\n"
    "body{margin:0 auto;max-width:900px;padding:24px 16px 48px;background:#fff;color:#1f2328;"
    "font:16px/1.5 system-ui,Helvetica,Arial,sans-serif}\n"
    "h1{margin:.3em 0;font-size:2em;line-height:1.2}\n"
    "h2{margin:2em 0 .6em;padding-bottom:.2em;border-bottom:2px solid #1f2328;"
    "overflow-wrap:anywhere}\n"
    "p,figcaption{color:#57606a}\n"
    ".warning{padding:10px 14px;border-left:4px solid #d55e00;background:#fff4ec;color:#1f2328}\n"
    "figure{margin:20px 0;padding:6px 0;border:1px solid #d8dee4;border-radius:8px}\n"
    "figcaption{padding:0 16px 6px;font-size:14px}\n"
    "figure details{margin:0 16px}\n"
    "details{padding:6px 0}\nsummary{cursor:pointer;color:#0072b2;font-weight:600;font-size:14px}\n"
    ".scroll{overflow-x:auto}\n"
    "table{width:100%;margin:8px 0;border-collapse:collapse;font-size:13px;"
    "font-variant-numeric:tabular-nums}\n"
    "th,td{padding:4px 6px;border-bottom:1px solid #e6e9ed;text-align:left;white-space:nowrap}\n"
    "th{border-bottom-color:#8c959f}\ntr:hover td{background:#f6f8fa}\n.n{text-align:right}\n"
    ".facts td+td{white-space:normal;overflow-wrap:anywhere}\n"
    ".facts td{vertical-align:top}\n.facts tr:first-child{display:none}\n"
    ".cards{display:flex;flex-wrap:wrap;gap:12px;margin:16px 0}\n"
    ".cards div{flex:1 1 130px;padding:10px 16px;border-radius:8px;background:#f0f6fb}\n"
    ".cards b{display:block;color:#0072b2;font-size:30px;line-height:1.2}\n"
    ".cards small{display:block;color:#57606a;font-size:12px}\n"
    ".narrow{display:none}\n"
    "@media(max-width:600px){.wide{display:none}.narrow{display:block}body{padding:12px 10px}}\n"
    "</style>\n</head>\n<body>\n<h1>pla benchmark report</h1>\n"
    "<p>Perceptron training and its vector kernels, beside the textbook loop and BLAS. Every "
    "result "
    "of pla's was checked, bit for bit, against a plain loop. Times are medians, and include all "
    "preparation.</p>\n";

static const struct section {
    const char *name;
    void (*draw)(plot *p, const results *r);
    table (*numbers)(const results *r); /* NULL for the chart's own */
    const char *caption;
} sections[] = {
    {"training", plot_training, training_table,
     "Whole runs in file order, for the same number of epochs. A name gives the data, rows x "
     "features, the element type and the limit on epochs. Sparse rows have no BLAS loop."},
    {"backends", plot_backends, backends_table,
     "The same source and the same bits on each instruction set. A kernel's name ends in its "
     "length, or in the cache that holds its data."},
    {"sizes", plot_sizes, NULL,
     "Dashed verticals mark the size of each cache. Beyond L1, speed follows the bandwidth of the "
     "level that holds both vectors."},
    {"short", plot_short, NULL,
     "At the lengths of most rows, the cost of the call and of the last few elements decides."},
    {"roofline", plot_roofline, levels_table,
     "Lines are measured limits: load bandwidth, and then the peak f32 rate. Points are dot on the "
     "best backend, in f64 and f32, with its data in each level."},
};

static const struct section *section_named(const char *name)
{
    for (size_t i = 0; i < COUNT(sections); i++)
        if (strcmp(sections[i].name, name) == 0)
            return &sections[i];
    return NULL;
}

bool chart_exists(const char *name)
{
    return section_named(name) != NULL;
}

bool write_chart(FILE *out, const results *r, const char *name)
{
    plot p = {0};
    section_named(name)->draw(&p, r);
    if (p.figure.series_count > 0)
        chart_write(out, &p.figure);
    return p.figure.series_count > 0;
}

static void write_details(FILE *out, table t, bool open)
{
    if (table_is_empty(&t)) {
        table_free(t);
        return;
    }
    fprintf(out, "<details%s><summary>Table: %s</summary>\n", open ? " open" : "", t.title);
    table_write(out, FORMAT_HTML, t);
    fputs("</details>\n", out);
}

/* On a narrow chart, the value at the end of the longest bar takes a larger share. */
static void leave_room_for_values(plot *p)
{
    const double room = p->figure.x.scale == CHART_LOG ? 4 : 1.3;
    for (size_t k = 0; k < p->figure.series_count; k++)
        for (size_t i = 0; i < p->series[k].count; i++)
            p->figure.x.max = fmax(p->figure.x.max, room * p->y[k][i]);
}

/* A chart is drawn twice, since a wide one would shrink its text past reading on a phone. */
static void write_figure(FILE *out, plot *p, const char *caption, table numbers)
{
    p->figure.embedded = true;
    p->figure.width = 820;
    fputs("<figure>\n<div class=\"wide\">", out);
    chart_write(out, &p->figure);
    p->figure.width = 420;
    if (p->figure.y.categories)
        leave_room_for_values(p);
    else
        p->figure.height = 440;
    fputs("</div>\n<div class=\"narrow\">", out);
    chart_write(out, &p->figure);
    fprintf(out, "</div>\n<figcaption>%s</figcaption>\n", caption);
    write_details(out, numbers, false);
    fputs("</figure>\n", out);
}

/* Adds the line for the trial of `w`, unless an earlier file has. Returns whether all agree. */
static bool add_checksums(table *t, const results *files, size_t count, const results *owner,
                          const row *w)
{
    bool agree = true;
    for (const results *r = files; r != files + count; r++) {
        const row *twin = results_find(r, w->trial, r->backend);
        if (twin && twin->checksum && r < owner)
            return true;
        agree &= !twin || !twin->checksum || strcmp(twin->checksum, w->checksum) == 0;
    }
    cell_text(t, w->trial);
    for (const results *r = files; r != files + count; r++) {
        const row *twin = results_find(r, w->trial, r->backend);
        cell_text(t, twin ? twin->checksum : NULL);
    }
    cell_text(t, agree ? NULL : "DIFFERS");
    return agree;
}

static void write_checksums(FILE *out, const results *files, size_t count)
{
    table t = {.title = "Checksums of the trained models"};
    table_head(&t, "workload");
    for (size_t i = 0; i < count; i++) {
        char *heading = printed("%zu. %s", i + 1, files[i].backend);
        table_column(&t, count > 1 ? heading : files->backend, false);
        free(heading);
    }
    table_column(&t, "", false);
    bool agree = true;
    for (const results *r = files; r != files + count; r++)
        for (const row *w = r->rows; w != r->end; w++)
            if (w->checksum && is_training(w) && strcmp(w->contender, r->backend) == 0)
                agree &= add_checksums(&t, files, count, r, w);
    if (!agree)
        fputs("<p class=\"warning\">The machines did not all train the same models.</p>\n", out);
    write_details(out, t, count > 1 || files->emulated);
}

static void write_overview(FILE *out, const results *files, size_t count)
{
    static void (*const draw[])(plot *, const results *, size_t) = {plot_machine_training,
                                                                    plot_machine_sizes};
    static const char *const captions[] = {
        "Every machine makes the very same updates, so this compares equal work.",
        "Each step down is the edge of one of that machine's caches."};
    fputs("<h2>All machines</h2>\n", out);
    for (size_t i = 0; i < COUNT(draw); i++) {
        plot p = {0};
        draw[i](&p, files, count);
        if (p.figure.series_count > 1)
            write_figure(out, &p, captions[i], plot_table(&p));
    }
    write_checksums(out, files, count);
}

static void write_headlines(FILE *out, const results *r)
{
    static const struct {
        const char *group, *label;
    } headlines[] = {{"train/real", "training on real kinds of data"},
                     {"train/main", "training on the main workloads"},
                     {"train/pixels", "Fashion-MNIST"},
                     {"train/file", "training on the file"},
                     {"dot-f32/short", "short f32 dot"},
                     {"dot-f32/cache", "long f32 dot"}};
    fputs("<div class=\"cards\">\n", out);
    for (size_t i = 0; i < COUNT(headlines); i++) {
        mean ratios = {0};
        for (const row *w = r->rows; w != r->end; w++)
            if (strcmp(w->group, headlines[i].group) == 0 && strcmp(w->contender, r->backend) == 0)
                mean_add(&ratios, speedup(w, fastest_peer(w)));
        if (ratios.count > 0)
            fprintf(
                out,
                "<div>%s<b>%.2fx</b><small>the fastest peer's speed; %s%zu row%s</small></div>\n",
                headlines[i].label, mean_value(ratios),
                ratios.count > 1 ? "geometric mean of " : "", ratios.count,
                ratios.count > 1 ? "s" : "");
    }
    fputs("</div>\n", out);
}

static void write_timings(FILE *out, const results *r)
{
    for (const struct section *s = sections; s != sections + COUNT(sections); s++) {
        plot p = {0};
        s->draw(&p, r);
        if (p.figure.series_count > 0)
            write_figure(out, &p, s->caption, s->numbers ? s->numbers(r) : plot_table(&p));
        else if (s->numbers)
            write_details(out, s->numbers(r), false);
    }
    write_details(out, targets_table(r), false);
    write_details(out, ratios_table(r), false);
    write_details(out, limits_table(r), false);
}

void write_page(FILE *out, const results *files, size_t count)
{
    fputs(head, out);
    if (count > 1)
        write_overview(out, files, count);
    for (const results *r = files; r != files + count; r++) {
        fputs("<h2>", out);
        if (count > 1)
            fprintf(out, "%td. ", r - files + 1);
        chart_escape(out, r->cpu);
        fputs("</h2>\n", out);
        if (!r->emulated)
            write_headlines(out, r);
        fputs("<div class=\"facts\">", out);
        table_write(out, FORMAT_HTML, machine_table(r));
        fputs("</div>\n", out);
        if (r->emulated)
            fputs("<p class=\"warning\">This ran under an emulator. Its times are meaningless, and "
                  "are not shown.</p>\n",
                  out);
        else
            write_timings(out, r);
        if (count == 1)
            write_checksums(out, r, 1);
        write_details(out, skipped_table(r), true);
    }
    fputs("</body>\n</html>\n", out);
}
