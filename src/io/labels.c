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

double pla_labels_value(span text, char mark)
{
    notation style = {.mark = (char)(memchr(text.start, ',', text.length) ? mark : 0)};
    double value = 0;
    return pla_number_read(text, &style, &value) ? NAN : value;
}

/* Files write the same fraction with more or fewer digits, and arrays may hold it as a float. */
static bool are_close(double a, double b)
{
    return a == b || (a != floor(a) && b != floor(b) && (float)a == (float)b);
}

bool pla_labels_include(const pla_schema *schema, span text, char mark)
{
    double value = pla_labels_value(text, mark);
    for (size_t k = 0; k < schema->classes.count; k++) {
        span name = names_at(&schema->classes, k);
        if (span_equal(name, text) || are_close(pla_labels_value(name, schema->mark), value))
            return true;
    }
    return false;
}

bool pla_labels_tie(const names *classes, char mark)
{
    bool tie = false;
    double previous = NAN;
    for (size_t k = 0; k < classes->count; k++) {
        double value = pla_labels_value(names_at(classes, k), mark);
        if (isnan(value))
            return false;
        tie |= value == previous;
        previous = value;
    }
    return tie;
}

/* The next digit of a number, or 0 at its exponent or its end. */
static char next_digit(const char **at)
{
    while (**at && !is_digit(**at) && !is_letter(**at))
        ++*at;
    return (char)(is_digit(**at) ? *(*at)++ : 0);
}

static char first_digit(const char **at)
{
    char digit = next_digit(at);
    while (digit == '0')
        digit = next_digit(at);
    return digit;
}

/* Numbers of one value still differ if they have other digits: long integers round alike, and 250.1
 * and 250.10 are different codes. Only a whole number's last zeros do not count. */
static int compare_digits(const char *a, const char *b, double value)
{
    char past_end = value == floor(value) ? '0' : '\0';
    for (char x = first_digit(&a), y = first_digit(&b); x || y;) {
        int order = (x ? x : past_end) - (y ? y : past_end);
        if (order)
            return value < 0 ? -order : order;
        x = next_digit(&a);
        y = next_digit(&b);
    }
    return 0;
}

static int compare_labels(const entry *a, const entry *b)
{
    if (a->value == b->value)
        return compare_digits(a->text.start, b->text.start, a->value);
    if (!isnan(a->value) && !isnan(b->value))
        return a->value > b->value ? 1 : -1;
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

/* The class of the model that a fraction with no exact match stands for, if just one is close. */
static size_t close_class(const entry *entries, size_t count, size_t at, size_t known)
{
    double value = entries[at].value;
    size_t found = NOT_FOUND;
    size_t matches = 0;
    if (!known || value == floor(value))
        return NOT_FOUND;
    while (at > 0 && are_close(entries[at - 1].value, value))
        at--;
    for (; at < count && are_close(entries[at].value, value); at++) {
        matches += entries[at].rank < known;
        found = entries[at].rank < known ? entries[at].rank : found;
    }
    return matches == 1 ? found : NOT_FOUND;
}

static bool number_classes(const entry *entries, size_t count, size_t known, int32_t *class_of,
                           names *classes)
{
    size_t current = 0;
    for (size_t i = 0; i < count; i++) {
        const entry *e = &entries[i];
        if (i == 0 || compare_labels(e - 1, e) != 0)
            current = e->rank < known ? e->rank : close_class(entries, count, i, known);
        if (current == NOT_FOUND) {
            current = classes->count;
            if (!pla_names_add(classes, e->text))
                return false;
        }
        if (e->rank >= known)
            class_of[e->rank - known] = (int32_t)current;
    }
    return true;
}

bool pla_labels_to_classes(const names *spellings, char mark, const pla_schema *known,
                           int32_t *class_of, names *classes)
{
    size_t given = known ? known->classes.count : 0;
    entry *entries = malloc((given + spellings->count + 1) * sizeof *entries);
    bool done = entries && (!known || pla_names_copy(classes, &known->classes));
    if (done) {
        size_t used = 0;
        for (; used < given; used++) {
            span text = names_at(&known->classes, used);
            entries[used] = (entry){text, pla_labels_value(text, known->mark), used};
        }
        for (size_t i = 0; i < spellings->count; i++) {
            span text = names_at(spellings, i);
            if (class_of[i] != NO_CLASS)
                entries[used++] = (entry){text, pla_labels_value(text, mark), given + i};
        }
        sort_entries(entries, used, known ? given : used);
        done = number_classes(entries, used, given, class_of, classes);
    }
    free(entries);
    return done;
}
