#include "io/columns/profile.h"

#include "io/columns/batches.h"
#include "io/distinct.h"

#include <math.h>

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The range of a column's values so far. */
typedef struct range {
    double least, most;
} range;

static bool batch_may_count(const frame *f, size_t slot, range *seen)
{
    enum { RECENT = 256 };
    uint64_t recent[RECENT] = {0};
    if (f->before == 0)
        *seen = (range){INFINITY, 0};
    for (size_t i = 0; i < f->rows.count; i++) {
        double value = rows_cell(&f->rows, i, slot);
        if (!(value >= 0 && value <= 0x1p53) || value != floor(value))
            return false;
        *seen = (range){fmin(seen->least, value), fmax(seen->most, value)};
        uint64_t key = (uint64_t)value + 1;
        if (recent[key % RECENT] == key || seen->most - seen->least >= (double)f->count)
            return false;
        recent[key % RECENT] = key;
    }
    return seen->most - seen->least + 1 >= (double)frame_end(f); /* or some value was repeated */
}

pla_status pla_profile_may_count(frame *f, bool *may)
{
    size_t left = f->plan->width;
    range *seen = calloc(left + 1, sizeof *seen);
    pla_status status = seen ? PLA_OK : frame_out_of_memory(f);
    for (size_t row = 0; !status && left && row < f->count; row = frame_end(f)) {
        status = pla_batches_seek(f, row);
        for (size_t slot = 0; !status && slot < f->plan->width; slot++) {
            if (row && !may[slot])
                continue;
            may[slot] = batch_may_count(f, slot, &seen[slot]);
            left -= !may[slot];
        }
    }
    free(seen);
    return status;
}

/* Returns false at a fraction. `distinct` is right as long as the numbers ascend. */
static bool add_integers(const rows *r, size_t slot, integers *n)
{
    for (size_t i = 0; i < r->count; i++) {
        double value = rows_cell(r, i, slot);
        if (isnan(value))
            continue;
        if (value != floor(value))
            return false;
        if (!n->all)
            *n = (integers){true, value, value, true, .distinct = 1};
        n->ascending &= value >= n->most;
        n->distinct += value > n->most;
        n->round += fmod(value, 10) == 0;
        n->least = fmin(n->least, value);
        n->most = fmax(n->most, value);
    }
    return true;
}

static pla_status count_numbers(frame *f, size_t slot, distinct *keys, size_t *count)
{
    for (size_t row = 0; row < f->count; row++) {
        TRY(pla_batches_seek(f, row));
        double value = rows_cell(&f->rows, row - f->before, slot) + 0.0; /* -0 is 0 */
        uint64_t key = 0;
        memcpy(&key, &value, sizeof key);
        if (!isnan(value))
            TRY(pla_distinct_add(keys, key, frame_error(f)));
    }
    return pla_distinct_count(keys, count, frame_error(f));
}

pla_status pla_profile_integers(frame *f, size_t slot, integers *found)
{
    *found = (integers){0};
    for (size_t row = 0; row < f->count; row = frame_end(f)) {
        TRY(pla_batches_seek(f, row));
        if (!add_integers(&f->rows, slot, found)) {
            *found = (integers){0};
            return PLA_OK;
        }
    }
    if (!found->all || found->ascending)
        return PLA_OK;
    distinct keys = {.spools = f->spools};
    pla_status status = count_numbers(f, slot, &keys, &found->distinct);
    pla_distinct_free(&keys);
    return status;
}

pla_status pla_profile_typical_sizes(frame *f, size_t slots, double *typical)
{
    enum { ROWS_TO_TRY = 15 }; /* enough for a median that is right to a factor of ten */
    double(*sizes)[ROWS_TO_TRY] = calloc(slots, sizeof *sizes);
    pla_status status = sizes ? PLA_OK : frame_out_of_memory(f);
    for (size_t k = 0; !status && k < ROWS_TO_TRY; k++) {
        size_t row = (size_t)((uint64_t)k * f->count / ROWS_TO_TRY);
        status = pla_batches_seek(f, row);
        for (size_t slot = 0; !status && slot < slots; slot++)
            sizes[slot][k] = fmax(0, fabs(rows_cell(&f->rows, row - f->before, slot)));
    }
    for (size_t slot = 0; !status && slot < slots; slot++) {
        qsort(sizes[slot], ROWS_TO_TRY, sizeof **sizes, compare_doubles);
        typical[slot] = sizes[slot][ROWS_TO_TRY / 2];
    }
    free(sizes);
    return status;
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

/* Pages may repeat each other's words, which are then told apart by 64-bit hashes. */
static pla_status survey_words(frame *f, tally *t, distinct *keys, vocabulary *found)
{
    const char *first = t->first_word[WORD_OTHER].data;
    span shared = unit_of(first ? first : "");
    *found = (vocabulary){.has_units = shared.start != NULL};
    for (size_t page = 0; page < tally_pages(t); page++) {
        TRY(pla_batches_seek_page(f, t, page));
        for (size_t k = 0; k < t->words.words.count; k++) {
            span word = names_at(&t->words.words, k);
            if (tally_kind(t, k) == WORD_GAP)
                continue;
            span unit = found->has_units ? unit_of(word.start) : (span){NULL, 0};
            found->has_units = unit.start && shared.start && span_equal(unit, shared);
            found->distinct++;
            if (t->pages.size)
                TRY(pla_distinct_add(keys, word_hash(word), frame_error(f)));
        }
    }
    return t->pages.size ? pla_distinct_count(keys, &found->distinct, frame_error(f)) : PLA_OK;
}

pla_status pla_profile_words(frame *f, tally *t, vocabulary *found)
{
    distinct keys = {.spools = true};
    pla_status status = survey_words(f, t, &keys, found);
    pla_distinct_free(&keys);
    return status;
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
