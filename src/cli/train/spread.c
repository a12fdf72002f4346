#include "cli/train/spread.h"

#include "cli/machine.h"
#include "cli/print.h"

#include <stdlib.h>

static int ascending(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

spread spread_of(const pla_trial *trials, size_t count, measure what, size_t whole)
{
    uint64_t *values = allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = what == MEASURE_UPDATES ? trials[i].report.updates : trials[i].test_errors;
    qsort(values, count, sizeof *values, ascending);

    const uint64_t middle_pair = values[(count - 1) / 2] + values[count / 2];
    spread s = {whole, .median = (double)middle_pair / 2, .least = values[0],
                .most = values[count - 1]};
    s.bin_width = (s.most - s.least) / MOST_BINS + 1;
    s.bin_count = (size_t)((s.most - s.least) / s.bin_width) + 1;
    for (size_t i = 0; i < count; i++) {
        s.mean += (double)values[i];
        s.bins[(values[i] - s.least) / s.bin_width]++;
    }
    s.mean /= (double)count;
    free(values);
    return s;
}

static double scaled(const spread *s, double count)
{
    return s->whole ? count / (double)s->whole : count;
}

static double bin_first(const spread *s, size_t bin)
{
    return (double)(s->least + bin * s->bin_width);
}

static double bin_last(const spread *s, size_t bin)
{
    return bin + 1 == s->bin_count ? (double)s->most : bin_first(s, bin + 1) - 1;
}

static phrase shown(const spread *s, double count, int decimals)
{
    return s->whole ? phrased("%.2f%%", 100 * scaled(s, count)) : phrased("%.*f", decimals, count);
}

void print_spread(FILE *out, const char *name, spread s)
{
    static const char bar[] = "########################################";
    fprintf(out, "\n%s: mean %s, median %s\n", name, shown(&s, s.mean, 2).text,
            shown(&s, s.median, 1).text);
    size_t tallest = 1;
    for (size_t i = 0; i < s.bin_count; i++)
        tallest = s.bins[i] > tallest ? s.bins[i] : tallest;
    for (size_t i = 0; i < s.bin_count; i++) {
        phrase range = shown(&s, bin_first(&s, i), 0);
        if (bin_last(&s, i) > bin_first(&s, i))
            range = phrased("%s to %s", range.text, shown(&s, bin_last(&s, i), 0).text);
        const size_t length = (s.bins[i] * (sizeof bar - 1) + tallest - 1) / tallest;
        fprintf(out, "%20s %8zu |%.*s\n", range.text, s.bins[i], (int)length, bar);
    }
}

void add_spread(json_t *report, const char *name, spread s)
{
    json_t *bins = json_array();
    for (size_t i = 0; i < s.bin_count; i++)
        json_array_append_new(bins, json_pack("{sf sf so}", "from", scaled(&s, bin_first(&s, i)),
                                              "to", scaled(&s, bin_last(&s, i)), "runs",
                                              json_count(s.bins[i])));
    add_measure(report, phrased("mean_%s", name).text, scaled(&s, s.mean));
    add_measure(report, phrased("median_%s", name).text, scaled(&s, s.median));
    json_object_set_new(report, phrased("%s_histogram", name).text, bins);
}
