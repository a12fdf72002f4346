#include "io/labels.h"

#include "io/number.h"

#include <math.h>

typedef struct entry {
    span text;
    double value; /* NaN where the text decides */
    size_t rank;  /* known classes first, and then spellings by arrival */
} entry;

bool pla_labels_are_missing(span text)
{
    static const char *const words[] = {"", "?", "nan", "n/a", "#n/a", "<na>", NULL};
    if (text.length && is_digit(text.start[text.length - 1]))
        return false;
    return pla_text_is_one_of(text, words) || span_equal(text, span_of("NA"));
}

bool pla_labels_are_named(span name)
{
    static const char *const words[] = {"label", "labels",  "class",    "classes", "target",
                                        "y",     "outcome", "category", NULL};
    return pla_text_is_one_of(name, words);
}

double pla_labels_value(span text, char mark)
{
    notation style = {.mark = (char)(memchr(text.start, ',', text.length) ? mark : 0)};
    double value = 0;
    return pla_number_read(text, &style, &value) ? NAN : value;
}

bool pla_labels_include(const pla_schema *schema, span text, char mark)
{
    double value = pla_labels_value(text, mark);
    for (size_t k = 0; k < schema->classes.count; k++) {
        span name = names_at(&schema->classes, k);
        if (span_equal(name, text) || pla_labels_value(name, schema->mark) == value)
            return true;
    }
    return false;
}

static int compare_labels(const entry *a, const entry *b)
{
    if (!isnan(a->value) && !isnan(b->value))
        return (a->value > b->value) - (a->value < b->value);
    if (!isnan(a->value) || !isnan(b->value))
        return isnan(a->value) ? 1 : -1;
    return strcmp(a->text.start, b->text.start);
}

static int compare_entries(const void *left, const void *right)
{
    const entry *a = left;
    const entry *b = right;
    int order = compare_labels(a, b);
    return order ? order : (a->rank > b->rank) - (a->rank < b->rank);
}

/* Labels compare by value only if the first `deciding` are all numbers. */
static void sort_entries(entry *entries, size_t count, size_t deciding)
{
    bool by_value = true;
    for (size_t i = 0; i < deciding; i++)
        by_value &= !isnan(entries[i].value);
    for (size_t i = 0; i < count && !by_value; i++)
        entries[i].value = NAN;
    qsort(entries, count, sizeof *entries, compare_entries);
}

static bool number_classes(const entry *entries, size_t count, size_t known, int32_t *class_of,
                           names *classes)
{
    size_t current = 0;
    for (size_t i = 0; i < count; i++) {
        const entry *e = &entries[i];
        if (i == 0 || compare_labels(e - 1, e) != 0) {
            current = e->rank < known ? e->rank : classes->count;
            if (e->rank >= known && !pla_names_add(classes, e->text))
                return false;
        }
        if (e->rank >= known)
            class_of[e->rank - known] = (int32_t)current;
    }
    return true;
}

bool pla_labels_to_classes(const names *spellings, char mark, const pla_schema *known,
                           int32_t *labels, size_t count, names *classes)
{
    size_t given = known ? known->classes.count : 0;
    entry *entries = malloc((given + spellings->count + 1) * sizeof *entries);
    int32_t *class_of = calloc(spellings->count + 1, sizeof *class_of);
    bool done = entries && class_of && (!known || pla_names_copy(classes, &known->classes));
    if (done) {
        size_t used = 0;
        for (; used < given; used++) {
            span text = names_at(&known->classes, used);
            entries[used] = (entry){text, pla_labels_value(text, known->mark), used};
        }
        /* A spelling met only in dropped rows makes no class. */
        for (size_t i = 0; i < count; i++)
            class_of[labels[i]] = 1;
        for (size_t i = 0; i < spellings->count; i++) {
            span text = names_at(spellings, i);
            if (class_of[i])
                entries[used++] = (entry){text, pla_labels_value(text, mark), given + i};
        }
        sort_entries(entries, used, known ? given : used);
        done = number_classes(entries, used, given, class_of, classes);
    }
    for (size_t i = 0; done && i < count; i++)
        labels[i] = class_of[labels[i]];
    free(entries);
    free(class_of);
    return done;
}
