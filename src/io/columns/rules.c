#include "io/columns/rules.h"

#include "io/columns/profile.h"
#include "io/labels.h"

#include <math.h>

enum {
    /* So few values may all differ in a small file, and still be classes or a category. */
    FEW_VALUES = 5,
    /* More than this is rare for classes, and too many for typing errors. */
    MANY_VALUES = 20,
    /* A label that was chosen is trusted up to here, which covers one example of each letter. */
    MOST_SINGLE_CLASSES = 100,
    /* A shorter run such as 1, 2, 3, 4 is common in examples typed by hand. */
    SHORTEST_COUNTER = 8,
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

/* The outcomes beyond pla_column_role: what the rules cannot tell. */
enum { STRAY_WORD = 0x80, UNITS, RECORD_NUMBERS, DOUBTFUL_MARK };

/* "Hardly repeat": under two cells a value, so that most of a new file's would be unseen. */
static bool hardly_repeat(size_t values, size_t cells)
{
    return 2 * values > cells;
}

/* Whether the first column of a file without a header is far larger than any other. */
static bool leads_and_dwarfs(const frame *f, size_t column)
{
    double size = column == 0 && !f->table->names.count ? pla_profile_typical_size(f, 0) : 0;
    bool dwarfs = size >= LEAST_RECORD_NUMBER && f->plan->width > 1;
    for (size_t slot = 1; dwarfs && slot < f->plan->width; slot++)
        dwarfs = size > DWARFING_RATIO * pla_profile_typical_size(f, slot);
    return dwarfs;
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
    return n->all && rows >= SHORTEST_COUNTER && n->distinct == rows &&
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
    size_t values;                 /* different words */
    bool doubtful_mark, has_units;
    bool named_id;
    bool leads_and_dwarfs;
    integers integers;
} facts;

static bool find_facts(const frame *f, size_t column, facts *c)
{
    const table *t = f->table;
    size_t slot = (size_t)f->plan->slots[column];
    const tally *odd = f->tallies[slot];
    *c = (facts){.numbers = f->rows.count,
                 .named_id =
                     t->names.count && pla_profile_names_identifier(names_at(&t->names, column)),
                 .leads_and_dwarfs = leads_and_dwarfs(f, column)};
    if (odd) {
        c->truths = odd->cells[WORD_TRUTH];
        c->words = odd->cells[WORD_OTHER];
        c->numbers -= odd->cells[WORD_GAP] + c->truths + c->words;
        for (size_t word = 0; word < odd->words.words.count; word++)
            c->values += tally_kind(odd, word) != WORD_GAP;
        c->has_units = pla_profile_has_units(odd);
        /* "1.500" is a fraction if others show the mark, or if all are written so. */
        c->doubtful_mark = odd->doubtful && t->notation.mark != '.' &&
                           (t->notation.mark || odd->doubtful < c->numbers);
    }
    bool suspect =
        f->plan->wishes[column] == WISH_NONE &&
        (c->named_id || c->words || c->leads_and_dwarfs || pla_profile_may_count(f, slot));
    return !suspect || pla_profile_integers(f, slot, &c->integers);
}

/* The rules, in order. The first that applies decides. */
static int decide_column(const facts *c, wish asked, size_t rows)
{
    const integers *n = &c->integers;
    size_t filled = c->numbers + c->truths + c->words;
    bool whole = n->all || !c->numbers;
    bool unique = whole && hardly_repeat(c->values + n->distinct, filled);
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
    if (mostly_words && c->has_units)
        return UNITS;
    if (unique && c->values > (mostly_words ? FEW_VALUES : MANY_VALUES) &&
        c->words * STRAY_IS_ONE_IN >= filled && !c->has_units)
        return PLA_COLUMN_IDENTIFIER;
    if (mostly_words && n->distinct <= c->values)
        return PLA_COLUMN_CATEGORY;
    if (c->words || (c->truths && c->numbers))
        return STRAY_WORD;
    if (is_counter(n, rows))
        return PLA_COLUMN_COUNTER;
    if (c->leads_and_dwarfs && are_record_numbers(n, rows))
        return RECORD_NUMBERS;
    return PLA_COLUMN_NUMBER;
}

/* Messages ----------------------------------------------------------------------------------- */

/* The columns whose outcome is from `least` to `most`, as an option takes them: "1,3-5". */
static shown list_columns(const table *t, const uint8_t *roles, int least, int most)
{
    shown list = {""};
    size_t used = 0;
    for (size_t j = 0, first = 0; j < t->columns && used < sizeof list.text; j++) {
        if (roles[j] < least || roles[j] > most) {
            first = j + 1;
        } else if (j + 1 == t->columns || roles[j + 1] < least || roles[j + 1] > most) {
            used += (size_t)snprintf(list.text + used, sizeof list.text - used,
                                     first < j ? "%s%zu-%zu" : "%s%zu", used ? "," : "", first + 1,
                                     j + 1);
        }
    }
    if (used >= sizeof list.text)
        memcpy(strrchr(list.text, ','), "", 1);
    return list;
}

static word_kind stray_kind(const tally *odd)
{
    return odd->cells[WORD_OTHER] ? WORD_OTHER : WORD_TRUTH;
}

static shown explain(const frame *f, size_t column, int outcome)
{
    const table *t = f->table;
    const tally *odd = f->tallies[f->plan->slots[column]];
    shown result;
    if (outcome == RECORD_NUMBERS) {
        (void)snprintf(result.text, sizeof result.text,
                       "column %zu has large whole numbers that hardly repeat, like an ID",
                       column + 1);
    } else if (outcome == DOUBTFUL_MARK) {
        (void)snprintf(result.text, sizeof result.text,
                       "%.140s: a number such as 1.500 is ambiguous, since its point could be a "
                       "decimal mark or a thousands separator",
                       pla_table_place(t, odd->doubtful_line, column).text);
    } else {
        size_t word = 0;
        while (tally_kind(odd, word) != stray_kind(odd))
            word++;
        span text = names_at(&odd->words.words, word);
        const char *cause = outcome == UNITS ? "has a unit, which must be removed from a number"
                                             : "is not a finite number, but others there are";
        (void)snprintf(result.text, sizeof result.text, "%.130s: \"%.70s\" %s%s",
                       pla_table_place(t, odd->first_line[stray_kind(odd)], column).text,
                       pla_text_show(text).text, cause,
                       column == 0 && *text.start == '#' ? " (a comment starts \"# \")" : "");
    }
    return result;
}

/* The line, if there is one, that has a stray word in every column of numbers. */
static size_t misplaced_header(const frame *f, const uint8_t *roles)
{
    size_t line = 0;
    size_t strays = 0;
    for (size_t j = 0; j < f->table->columns; j++) {
        if (roles[j] == PLA_COLUMN_NUMBER)
            return 0;
        if (roles[j] != STRAY_WORD)
            continue;
        size_t here = f->tallies[f->plan->slots[j]]->first_line[WORD_OTHER];
        if (strays++ && here != line)
            return 0;
        line = here;
    }
    return strays > 1 ? line : 0;
}

static pla_status refuse_undecided(const frame *f, const uint8_t *roles)
{
    enum { MOST_EXPLAINED = 3 }; /* the rest are in the cures, so that these fit a message */
    static const struct {
        int least, most;
        const char *lead, *tail;
    } cures[] = {{STRAY_WORD, RECORD_NUMBERS, "; leave out with --ignore ", ""},
                 {STRAY_WORD, UNITS, "; or mend the file, or use --categorical ", " for words"},
                 {RECORD_NUMBERS, RECORD_NUMBERS, "; or use --numeric ", " for a feature"},
                 {DOUBTFUL_MARK, DOUBTFUL_MARK, "; name the decimal mark of column ",
                  " with --decimal point or --decimal comma"}};
    const table *t = f->table;
    size_t header = misplaced_header(f, roles);
    if (header)
        return REFUSE(&t->source, header,
                      "this looks like a header; move it to the top, or remove it");
    pla_error text = {""};
    for (size_t j = 0, explained = 0; j < t->columns && explained < MOST_EXPLAINED; j++) {
        size_t used = strlen(text.message);
        if (roles[j] >= STRAY_WORD)
            (void)snprintf(text.message + used, sizeof text.message - used, "%s%s",
                           explained++ ? "; " : "", explain(f, j, roles[j]).text);
    }
    for (size_t k = 0; k < sizeof cures / sizeof *cures; k++) {
        size_t used = strlen(text.message);
        shown list = list_columns(t, roles, cures[k].least, cures[k].most);
        if (*list.text)
            (void)snprintf(text.message + used, sizeof text.message - used, "%s%s%s", cures[k].lead,
                           list.text, cures[k].tail);
    }
    return REFUSE(&t->source, 0, "%s", text.message);
}

static pla_status refuse_featureless(const table *t, const uint8_t *roles)
{
    shown unique = list_columns(t, roles, PLA_COLUMN_IDENTIFIER, PLA_COLUMN_IDENTIFIER);
    if (*unique.text)
        return REFUSE(&t->source, 0,
                      "no column is left for features, since identifiers are left out; use "
                      "--categorical %s to keep them, or --numeric if they are numbers",
                      unique.text);
    return REFUSE(&t->source, 0,
                  "no column is left for features, of the %zu found; check --delimiter, or give "
                  "the labels with --labels",
                  t->columns);
}

pla_status pla_rules_decide(const frame *f, uint8_t *roles)
{
    const table *t = f->table;
    const plan *p = f->plan;
    bool undecided = false;
    bool any_feature = false;
    for (size_t j = 0; j < t->columns; j++) {
        facts c;
        if (j == p->label)
            roles[j] = PLA_COLUMN_LABEL;
        else if (p->slots[j] == NO_SLOT)
            roles[j] = p->wishes[j] == WISH_IGNORE ? PLA_COLUMN_IGNORED : PLA_COLUMN_ROW_NAMES;
        else if (find_facts(f, j, &c))
            roles[j] = (uint8_t)decide_column(&c, (wish)p->wishes[j], f->rows.count);
        else
            return source_out_of_memory(&t->source);
        undecided |= roles[j] >= STRAY_WORD;
        any_feature |= roles[j] < PLA_COLUMN_LABEL;
    }
    if (undecided)
        return refuse_undecided(f, roles);
    /* With nothing else to learn from, 1, 2, 3 and so on is the feature. */
    bool counted = false;
    for (size_t j = 0; j < t->columns && !any_feature; j++) {
        counted |= roles[j] == PLA_COLUMN_COUNTER;
        roles[j] = roles[j] == PLA_COLUMN_COUNTER ? PLA_COLUMN_NUMBER : roles[j];
    }
    return any_feature || counted ? PLA_OK : refuse_featureless(t, roles);
}

/* Labels ------------------------------------------------------------------------------------- */

size_t pla_rules_likelier_label(const frame *f)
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
    bool unique = hardly_repeat(count, f->rows.count);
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
    shown result = {""};
    for (size_t slot = 0; slot < f->plan->width && !*result.text; slot++) {
        const tally *odd = f->tallies[slot];
        if (odd && odd->cells[WORD_GAP] == f->rows.count)
            (void)snprintf(result.text, sizeof result.text,
                           " (column %zu is empty, and is left out as by --ignore %zu)",
                           odd->column + 1, odd->column + 1);
    }
    return f->table->padded ? (shown){" (the empty column after it may be the labels')"} : result;
}

pla_status pla_rules_check_labels(const frame *f)
{
    const table *t = f->table;
    size_t label = f->plan->label;
    bool paired = t->kind == TABLE_OF_PAIRS;
    const char *kind = !paired && f->plan->wishes[label] == WISH_CATEGORY ? NULL : resemblance(f);
    if (!kind)
        return PLA_OK;
    size_t count = f->spellings.words.count;
    size_t likelier = pla_rules_likelier_label(f);
    shown advice = {"choose the labels with --label or --labels"};
    shown insist = {""};
    if (likelier != NO_COLUMN)
        (void)snprintf(advice.text, sizeof advice.text, "%.200s is likelier: try --label %zu",
                       pla_table_column(t, likelier).text, likelier + 1);
    if (!paired && count <= PLA_MAX_CLASSES)
        (void)snprintf(insist.text, sizeof insist.text,
                       "; or, if they are classes, use --categorical %zu", label + 1);
    return REFUSE_AS(count > PLA_MAX_CLASSES ? PLA_ERROR_LIMIT : PLA_ERROR_DATA, &t->source, 0,
                     "%s has %zu different values in %zu rows, and looks like %s, not like "
                     "classes%s; %s%s",
                     paired ? "the label" : pla_table_column(t, label).text, count, f->rows.count,
                     kind, mention_empty(f).text,
                     paired ? "if they are classes, give them with --labels" : advice.text,
                     insist.text);
}
