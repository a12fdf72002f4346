#include "io/columns/rules.h"

#include "io/columns/doubts.h"
#include "io/columns/profile.h"

enum {
    /* A shorter run such as 1, 2, 3, 4 is common in examples typed by hand. */
    SHORTEST_COUNTER = 8,
    /* Out of order, fewer small numbers may be consecutive by chance. */
    SHORTEST_SHUFFLED_COUNTER = 16,
    /* Consecutive numbers within these may be ages or years. */
    OLDEST_AGE = 120,
    FIRST_YEAR = 1500,
    LAST_YEAR = 2200,
    /* Typical record numbers have six digits or more, unlike counts and wages. */
    LEAST_RECORD_NUMBER = 100000,
    /* They exceed every other column by more than a price exceeds a floor area. */
    DWARFING_RATIO = 500,
    /* Words in under a tenth of a column's cells are strays. */
    STRAY_IS_ONE_IN = 10
};

/* Whether the first column of a file without a header is far larger than any other. */
static pla_status find_dwarfing(frame *f, bool *dwarfs)
{
    size_t width = f->plan->width;
    double first = 0;
    TRY(pla_profile_typical_sizes(f, 1, &first));
    if (first < LEAST_RECORD_NUMBER || width < 2)
        return PLA_OK;
    double *sizes = calloc(width, sizeof *sizes);
    pla_status status = sizes ? pla_profile_typical_sizes(f, width, sizes) : frame_out_of_memory(f);
    *dwarfs = status == PLA_OK;
    for (size_t slot = 1; *dwarfs && slot < width; slot++)
        *dwarfs = first > DWARFING_RATIO * sizes[slot];
    free(sizes);
    return status;
}

/* Unix times from 2001 to 2033, in seconds or a thousandth, millionth or billionth of one. */
static bool are_times(const integers *n)
{
    static const double units[] = {1e9, 1e12, 1e15, 1e18};
    for (size_t k = 0; k < sizeof units / sizeof *units; k++)
        if (n->least >= units[k] && n->most < 2 * units[k])
            return true;
    return false;
}

static bool is_counter(const integers *n, size_t rows)
{
    bool ages = n->least > 1 && n->most <= OLDEST_AGE;
    bool years = n->least >= FIRST_YEAR && n->most <= LAST_YEAR;
    size_t shortest = n->ascending ? SHORTEST_COUNTER : SHORTEST_SHUFFLED_COUNTER;
    return n->all && rows >= shortest && n->distinct == rows &&
           n->most - n->least + 1 == (double)rows && !ages && !years && !are_times(n);
}

/* Prices are mostly round, and a file sorted by a number is likely to measure it. */
static bool are_record_numbers(const integers *n, size_t rows)
{
    return n->all && rows >= SHORTEST_COUNTER && hardly_repeat(n->distinct, rows) &&
           !n->ascending && 2 * n->round < rows && !are_times(n);
}

/* What the rules know of a column. */
typedef struct facts {
    size_t numbers, truths, words; /* cells */
    vocabulary vocabulary;
    bool doubtful_mark;
    bool named_id;
    bool leads_and_dwarfs;
    integers integers;
} facts;

static pla_status find_facts(frame *f, size_t column, const bool *may_count, facts *c)
{
    const table *t = f->table;
    size_t slot = (size_t)f->plan->slots[column];
    tally *odd = f->tallies[slot];
    *c = (facts){.numbers = f->count,
                 .named_id =
                     t->names.count && pla_profile_names_identifier(names_at(&t->names, column))};
    if (column == 0 && !t->names.count)
        TRY(find_dwarfing(f, &c->leads_and_dwarfs));
    if (odd) {
        c->truths = odd->cells[WORD_TRUTH];
        c->words = odd->cells[WORD_OTHER];
        c->numbers -= tally_cells(odd);
        TRY(pla_profile_words(f, odd, &c->vocabulary));
        /* "1.500" is a fraction if others show the mark, or if all are written so. */
        c->doubtful_mark = odd->doubtful && t->notation.mark != '.' &&
                           (t->notation.mark || odd->doubtful < c->numbers);
    }
    bool suspect = f->plan->wishes[column] == WISH_NONE &&
                   (c->named_id || c->words || c->leads_and_dwarfs || may_count[slot]);
    return suspect && c->numbers ? pla_profile_integers(f, slot, &c->integers) : PLA_OK;
}

/* The rules, in order. The first that applies decides. */
static int decide_column(const facts *c, wish asked, size_t rows)
{
    const integers *n = &c->integers;
    size_t filled = c->numbers + c->truths + c->words;
    bool whole = n->all || !c->numbers;
    bool unique = whole && hardly_repeat(c->vocabulary.distinct + n->distinct, filled);
    bool mostly_words = c->words && whole && c->words + c->truths > c->numbers;
    if (asked == WISH_CATEGORY)
        return PLA_COLUMN_CATEGORY;
    if (c->doubtful_mark)
        return DOUBTFUL_MARK;
    if (asked == WISH_NUMBER)
        return PLA_COLUMN_NUMBER;
    if (!filled)
        return PLA_COLUMN_EMPTY;
    if (c->named_id && unique && !c->truths)
        return PLA_COLUMN_IDENTIFIER;
    if (mostly_words && c->vocabulary.has_units)
        return UNITS;
    if (unique && c->vocabulary.distinct > (mostly_words ? FEW_VALUES : MANY_VALUES) &&
        c->words * STRAY_IS_ONE_IN >= filled && !c->vocabulary.has_units)
        return PLA_COLUMN_IDENTIFIER;
    if (mostly_words && n->distinct <= c->vocabulary.distinct)
        return PLA_COLUMN_CATEGORY;
    if (c->words || (c->truths && c->numbers))
        return STRAY_WORD;
    if (is_counter(n, rows))
        return PLA_COLUMN_COUNTER;
    if (c->leads_and_dwarfs && are_record_numbers(n, rows))
        return RECORD_NUMBERS;
    return PLA_COLUMN_NUMBER;
}

static pla_status decide(frame *f, const bool *may_count, uint8_t *roles)
{
    const table *t = f->table;
    const plan *p = f->plan;
    bool undecided = false;
    bool any_feature = false;
    for (size_t j = 0; j < t->columns; j++) {
        facts c;
        if (j == p->label) {
            roles[j] = PLA_COLUMN_LABEL;
        } else if (p->slots[j] == NO_SLOT) {
            roles[j] = p->wishes[j] == WISH_IGNORE ? PLA_COLUMN_IGNORED : PLA_COLUMN_ROW_NAMES;
        } else {
            TRY(find_facts(f, j, may_count, &c));
            roles[j] = (uint8_t)decide_column(&c, (wish)p->wishes[j], f->count);
        }
        undecided |= roles[j] >= STRAY_WORD;
        any_feature |= roles[j] < PLA_COLUMN_LABEL;
    }
    if (undecided)
        return pla_doubts_refuse(f, roles);
    /* With nothing else to learn from, 1, 2, 3 and so on is the feature. */
    bool counted = false;
    for (size_t j = 0; j < t->columns && !any_feature; j++) {
        counted |= roles[j] == PLA_COLUMN_COUNTER;
        roles[j] = roles[j] == PLA_COLUMN_COUNTER ? PLA_COLUMN_NUMBER : roles[j];
    }
    return any_feature || counted ? PLA_OK : pla_doubts_refuse_featureless(t, roles);
}

pla_status pla_rules_decide(frame *f, uint8_t *roles)
{
    bool *may_count = calloc(f->plan->width + 1, sizeof *may_count);
    pla_status status = may_count ? pla_profile_may_count(f, may_count) : frame_out_of_memory(f);
    if (status == PLA_OK)
        status = decide(f, may_count, roles);
    free(may_count);
    return status;
}
