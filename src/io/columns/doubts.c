#include "io/columns/doubts.h"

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
    if (outcome == RECORD_NUMBERS)
        return pla_text_format("column %zu has large whole numbers that hardly repeat, like an ID",
                               column + 1);
    if (outcome == DOUBTFUL_MARK)
        return pla_text_format(
            "%.140s: a number such as 1.500 is ambiguous, since its point could be a "
            "decimal mark or a thousands separator",
            pla_table_place(t, odd->doubtful_line, column).text);
    span text = span_of(odd->first_word[stray_kind(odd)].data);
    const char *cause = outcome == UNITS ? "has a unit, which must be removed from a number"
                                         : "is not a finite number, but others there are";
    return pla_text_format("%.130s: \"%.70s\" %s%s",
                           pla_table_place(t, odd->first_line[stray_kind(odd)], column).text,
                           pla_text_show(text).text, cause,
                           column == 0 && *text.start == '#' ? " (a comment starts \"# \")" : "");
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

pla_status pla_doubts_refuse(const frame *f, const uint8_t *roles)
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
        return REFUSE(&t->source, 0,
                      "%s: this looks like a header; move it to the top, or remove it",
                      pla_table_place(t, header, SIZE_MAX).text);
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

pla_status pla_doubts_refuse_featureless(const table *t, const uint8_t *roles)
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
