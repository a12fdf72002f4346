#include "io/columns/label_check.h"

#include "io/columns/profile.h"
#include "io/columns/rules.h"
#include "io/labels.h"

#include <math.h>

/* A label that was chosen is trusted up to here, which covers one example of each letter. */
enum { MOST_SINGLE_CLASSES = 100 };

size_t pla_label_likelier(const frame *f)
{
    const table *t = f->table;
    size_t best = NO_COLUMN;
    size_t fewest = MANY_VALUES + 1;
    for (size_t j = 0; j < t->columns; j++) {
        int32_t slot = f->plan->slots[j];
        size_t count =
            slot == NO_SLOT ? 0 : pla_profile_few_values(f, (size_t)slot, MANY_VALUES + 1);
        if (count < 2 || count > MANY_VALUES || hardly_repeat(count, f->rows.count))
            continue;
        if (t->names.count && pla_plan_is_label_name(names_at(&t->names, j)))
            return j;
        if (count < fewest) {
            fewest = slot == 0 ? 0 : count; /* labels that are not last are mostly first */
            best = j;
        }
    }
    return best;
}

/* NULL if the labels look like classes. */
static const char *resemblance(const frame *f)
{
    const names *labels = &f->spellings.words;
    size_t count = labels->count;
    size_t numbers = 0;
    size_t fractions = 0;
    double least = INFINITY;
    double most = -INFINITY;
    for (size_t k = 0; k < count; k++) {
        double value = pla_labels_value(names_at(labels, k), f->table->notation.mark);
        numbers += (size_t)!isnan(value);
        fractions += !isnan(value) && value != floor(value);
        least = fmin(least, value);
        most = fmax(most, value);
    }
    bool unique = hardly_repeat(count, f->count);
    bool varied = count > (unique ? FEW_VALUES : MANY_VALUES);
    bool chosen = f->plan->chosen || f->table->kind == TABLE_OF_PAIRS;
    /* Numbers that stand for classes are close together. */
    bool scattered = numbers == count && most - least > 2 * (double)count;
    /* Before an empty column, which may be the labels', classes must show that they repeat. */
    bool displaced = f->table->padded && numbers == count && unique && count > 2;
    if ((varied && 2 * fractions > count) || (!chosen && varied && scattered))
        return "a measurement";
    if (unique && (count > (chosen ? MOST_SINGLE_CLASSES : MANY_VALUES) || (displaced && !chosen)))
        return "a measurement or an ID";
    return NULL;
}

/* An empty column may be where the labels were meant to be. */
static shown mention_empty(const frame *f)
{
    if (f->table->padded)
        return (shown){" (the empty column after it may be the labels')"};
    for (size_t slot = 0; slot < f->plan->width; slot++) {
        const tally *odd = f->tallies[slot];
        if (odd && odd->cells[WORD_GAP] == f->count)
            return pla_text_format(" (column %zu is empty, and is left out as by --ignore %zu)",
                                   odd->column + 1, odd->column + 1);
    }
    return (shown){""};
}

/* "cat # a note" beside "cat" is a class as easily as a comment. */
static pla_status refuse_comments(const frame *f)
{
    const names *labels = &f->spellings.words;
    for (size_t k = 0; k < labels->count; k++) {
        span label = names_at(labels, k);
        const char *mark = strstr(label.start, " # ");
        span before = pla_text_trim((span){label.start, mark ? (size_t)(mark - label.start) : 0});
        if (mark && pla_dictionary_find(&f->spellings, before) != NOT_FOUND)
            return REFUSE(
                &f->table->source, 0,
                "the label \"%s\" could be a class, or \"%s\" and a comment; put comments "
                "on lines of their own, or use --categorical %zu if it is a class",
                pla_text_show(label).text, pla_text_show(before).text, f->plan->label + 1);
    }
    return PLA_OK;
}

pla_status pla_label_refuse_many(const frame *f)
{
    return REFUSE_AS(PLA_ERROR_LIMIT, &f->table->source, 0,
                     "the labels take more values than the limit of %zu classes; choose others "
                     "with --label or --labels",
                     PLA_MAX_CLASSES);
}

pla_status pla_label_check(const frame *f)
{
    const table *t = f->table;
    size_t label = f->plan->label;
    bool paired = t->kind == TABLE_OF_PAIRS;
    if (!paired && f->plan->wishes[label] == WISH_CATEGORY)
        return PLA_OK;
    const char *kind = resemblance(f);
    if (!kind)
        return refuse_comments(f);
    size_t count = f->spellings.words.count;
    size_t likelier = pla_label_likelier(f);
    shown advice = {"choose the labels with --label or --labels"};
    shown insist = {""};
    if (likelier != NO_COLUMN)
        advice = pla_text_format("%.200s is likelier: try --label %zu",
                                 pla_table_column(t, likelier).text, likelier + 1);
    if (!paired && count <= PLA_MAX_CLASSES)
        insist = pla_text_format("; or, if they are classes, use --categorical %zu", label + 1);
    return REFUSE_AS(count > PLA_MAX_CLASSES ? PLA_ERROR_LIMIT : PLA_ERROR_DATA, &t->source, 0,
                     "%s has %zu different values in %zu rows, and looks like %s, not like "
                     "classes%s; %s%s",
                     paired ? "the label" : pla_table_column(t, label).text, count, f->count, kind,
                     mention_empty(f).text,
                     paired ? "if they are classes, give them with --labels" : advice.text,
                     insist.text);
}
