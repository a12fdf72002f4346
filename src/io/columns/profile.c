#include "io/columns/profile.h"

#include <math.h>

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static void summarize(double *values, size_t count, integers *found)
{
    *found = (integers){.all = true, .ascending = true, .distinct = 1};
    for (size_t i = 0; i < count; i++) {
        found->ascending &= i == 0 || values[i] >= values[i - 1];
        found->round += fmod(values[i], 10) == 0;
    }
    if (!found->ascending)
        qsort(values, count, sizeof *values, compare_doubles);
    for (size_t i = 1; i < count; i++)
        found->distinct += values[i] != values[i - 1];
    found->least = values[0];
    found->most = values[count - 1];
}

bool pla_profile_may_count(const frame *f, size_t slot)
{
    enum { RECENT = 256 };
    const rows *r = &f->rows;
    uint32_t recent[RECENT] = {0};
    if (r->type == PLA_U8 && r->count > UINT8_MAX + 1)
        return false;
    double first = rows_cell(r, 0, slot);
    for (size_t i = 0; i < r->count; i++) {
        double value = rows_cell(r, i, slot);
        if (!(value >= 0 && fabs(value - first) < (double)r->count) || value != floor(value))
            return false;
        uint32_t key = (uint32_t)(value - first + (double)r->count); /* never 0 */
        if (recent[key % RECENT] == key)
            return false;
        recent[key % RECENT] = key;
    }
    return true;
}

bool pla_profile_integers(const frame *f, size_t slot, integers *found)
{
    const rows *r = &f->rows;
    size_t count = 0;
    *found = (integers){0};
    for (size_t i = 0; i < r->count; i++) {
        double value = rows_cell(r, i, slot);
        if (isnan(value))
            continue;
        if (value != floor(value))
            return true;
        count++;
    }
    if (count == 0)
        return true;
    double *values = malloc(count * sizeof *values);
    if (!values)
        return false;
    for (size_t i = 0, k = 0; k < count; i++) {
        values[k] = rows_cell(r, i, slot);
        k += (size_t)!isnan(values[k]);
    }
    summarize(values, count, found);
    free(values);
    return true;
}

double pla_profile_typical_size(const frame *f, size_t slot)
{
    enum { ROWS_TO_TRY = 15 }; /* enough for a median that is right to a factor of ten */
    const rows *r = &f->rows;
    double sizes[ROWS_TO_TRY] = {0};
    for (size_t k = 0; k < ROWS_TO_TRY; k++)
        sizes[k] =
            fmax(0, fabs(rows_cell(r, (size_t)((uint64_t)k * r->count / ROWS_TO_TRY), slot)));
    qsort(sizes, ROWS_TO_TRY, sizeof *sizes, compare_doubles);
    return sizes[ROWS_TO_TRY / 2];
}

size_t pla_profile_few_values(const frame *f, size_t slot, size_t most)
{
    enum { ROWS_TO_TRY = 2000 }; /* enough to meet any class that is worth learning */
    const rows *r = &f->rows;
    uint64_t seen[32 + 1];
    size_t count = 0;
    for (size_t i = 0; i < r->count && count < most; i += r->count / ROWS_TO_TRY + 1) {
        double value = rows_cell(r, i, slot);
        size_t k = 0;
        memcpy(&seen[count], &value, sizeof value);
        while (seen[k] != seen[count])
            k++;
        count += k == count;
    }
    return count;
}

/* What follows the number in "$5" or "12 kg". Its start is NULL for any other kind of word. */
static span unit_of(const char *word)
{
    /* The bytes of the signs of the dollar, the euro, the pound and the yen. */
    const char *number = word + strspn(word, "+- $\xE2\x82\xAC\xC2\xA3\xA5");
    const char *unit = number + strspn(number, "0123456789.,");
    if (!is_digit(*number) || strpbrk(unit, "0123456789"))
        return (span){NULL, 0};
    return span_of(unit);
}

bool pla_profile_has_units(const tally *t)
{
    span shared = {NULL, 0};
    for (size_t word = 0; word < t->words.words.count; word++) {
        if (tally_kind(t, word) == WORD_GAP)
            continue;
        span unit = unit_of(names_at(&t->words.words, word).start);
        if (!unit.start || (shared.start && !span_equal(unit, shared)))
            return false;
        shared = unit;
    }
    return shared.start != NULL;
}

/* Whether a word of a name starts at `at`: after a separator, or with a capital as in "userId". */
static bool starts_word(span name, size_t at)
{
    const char *c = name.start + at;
    return at == 0 || !is_letter(c[-1]) || (*c >= 'A' && *c <= 'Z' && c[-1] >= 'a');
}

bool pla_profile_names_identifier(span name)
{
    static const char *const whole[] = {"index",    "idx",    "row",     "rowid",   "rownames",
                                        "#",        "record", "case",    "subject", "patient",
                                        "customer", "user",   "account", NULL};
    static const char *const last[] = {"id",     "uid",  "no",  "no.", "nr",
                                       "number", "code", "key", NULL};
    static const char *const first[] = {"id", NULL};
    for (size_t at = 0; at < name.length; at++)
        if (starts_word(name, at) &&
            pla_text_is_one_of((span){name.start + at, name.length - at}, last))
            return true;
    return pla_text_is_one_of(name, whole) || (name.length > 2 && !is_letter(name.start[2]) &&
                                               pla_text_is_one_of((span){name.start, 2}, first));
}
