#include "io/columns/plan.h"

/* An option that names columns, and the file that it is applied to. */
typedef struct selector {
    const char *option;
    const table *table;
    const pla_schema *known;
} selector;

static size_t count_named(const names *list, span name, size_t *column)
{
    size_t matches = 0;
    for (size_t j = 0; j < list->count; j++) {
        if (span_equal(names_at(list, j), name)) {
            *column = j;
            matches++;
        }
    }
    return matches;
}

/* How many columns `wanted` could mean. A name wins over a number. */
static size_t look_up(const table *t, span wanted, size_t *column)
{
    size_t matches = count_named(&t->names, wanted, column);
    size_t number = 0;
    size_t digits = 0;
    while (digits < wanted.length && is_digit(wanted.start[digits]) && number <= t->columns)
        number = number * 10 + (size_t)(wanted.start[digits++] - '0');
    if (matches || digits < wanted.length || number < 1 || number > t->columns)
        return matches;
    *column = number - 1;
    return 1;
}

/* A name that only the model knows gives NO_COLUMN. */
static pla_status find_column(const selector *s, span wanted, size_t *column)
{
    const table *t = s->table;
    size_t elsewhere = 0;
    *column = NO_COLUMN;
    size_t matches = look_up(t, wanted, column);
    if (matches > 1)
        return REFUSE(&t->source, 0, "%s: %zu columns are named \"%s\"; give a number", s->option,
                      matches, pla_text_show(wanted).text);
    if (matches || (s->known && count_named(&s->known->names, wanted, &elsewhere)))
        return PLA_OK;
    return REFUSE(&t->source, 0, "%s: there is no column \"%s\"; the file has %s columns 1 to %zu",
                  s->option, pla_text_show(wanted).text,
                  t->names.count ? "a header and" : "no header, and", t->columns);
}

/* One column, "A-B", or "A-" for all from A on. */
static pla_status find_range(const selector *s, span wanted, size_t *first, size_t *last)
{
    const table *t = s->table;
    bool single = look_up(t, wanted, first) > 0;
    for (size_t dash = 1; !single && dash < wanted.length; dash++) {
        span from = pla_text_trim((span){wanted.start, dash});
        span to = pla_text_trim((span){wanted.start + dash + 1, wanted.length - dash - 1});
        *last = t->columns - 1;
        if (wanted.start[dash] != '-' || look_up(t, from, first) != 1 ||
            (to.length && look_up(t, to, last) != 1))
            continue;
        return *first <= *last ? PLA_OK
                               : REFUSE(&t->source, 0, "%s: the range \"%s\" runs backwards",
                                        s->option, pla_text_show(wanted).text);
    }
    TRY(find_column(s, wanted, first));
    *last = *first;
    return PLA_OK;
}

/* --ignore wins over the others, so that "--categorical 2- --ignore 5" means what it says. */
static pla_status apply_list(plan *p, const selector *s, const char *list, wish asked)
{
    size_t first = 0;
    size_t last = 0;
    /* A name may itself hold a comma. */
    bool single = list && count_named(&s->table->names, span_of(list), &first);
    while (list && *list) {
        size_t length = single ? strlen(list) : strcspn(list, ",");
        TRY(find_range(s, pla_text_trim((span){list, length}), &first, &last));
        for (size_t j = first; j != NO_COLUMN && j <= last; j++) {
            if (asked == WISH_CATEGORY && p->wishes[j] == WISH_NUMBER)
                return REFUSE(&s->table->source, 0,
                              "%s is given to both --numeric and --categorical",
                              pla_table_column(s->table, j).text);
            p->wishes[j] = (uint8_t)asked;
        }
        list += length + (list[length] == ',');
    }
    return PLA_OK;
}

pla_status pla_plan_start(plan *p, const table *t, const pla_read_options *options,
                          const pla_schema *known)
{
    static const char *const unnamed[] = {"", "unnamed: 0", NULL};
    *p = (plan){.wishes = calloc(t->columns, sizeof *p->wishes),
                .slots = malloc(t->columns * sizeof *p->slots),
                .label = NO_COLUMN};
    if (!p->wishes || !p->slots)
        return source_out_of_memory(&t->source);
    for (size_t j = 0; j < t->columns; j++)
        p->slots[j] = NO_SLOT;
    TRY(apply_list(p, &(selector){"--numeric", t, known}, options->numeric, WISH_NUMBER));
    TRY(apply_list(p, &(selector){"--categorical", t, known}, options->categorical, WISH_CATEGORY));
    TRY(apply_list(p, &(selector){"--ignore", t, known}, options->ignore, WISH_IGNORE));
    if (options->label)
        TRY(find_column(&(selector){"--label", t, known}, pla_text_trim(span_of(options->label)),
                        &p->label));
    p->chosen = p->label != NO_COLUMN;
    if (p->chosen && p->wishes[p->label] == WISH_IGNORE)
        return REFUSE(&t->source, 0, "%s is given to both --label and --ignore",
                      pla_table_column(t, p->label).text);
    if (t->names.count > 1 && !p->wishes[0] && pla_text_is_one_of(names_at(&t->names, 0), unnamed))
        p->wishes[0] = WISH_ROW_NAMES;
    return PLA_OK;
}

bool pla_plan_is_label_name(span name)
{
    static const char *const words[] = {"label", "class", "target", NULL};
    return pla_text_is_one_of(name, words);
}

static void find_label(plan *p, const table *t)
{
    size_t last = NO_COLUMN;
    size_t named = NO_COLUMN;
    size_t matches = 0;
    for (size_t j = 0; j < t->columns; j++) {
        if (!plan_is_open(p, j))
            continue;
        last = j;
        if (t->names.count && pla_plan_is_label_name(names_at(&t->names, j))) {
            named = j;
            matches++;
        }
    }
    p->chosen = matches == 1;
    p->label = p->chosen ? named : last;
}

pla_status pla_plan_afresh(plan *p, const table *t, bool labelled)
{
    if (labelled && p->label == NO_COLUMN)
        find_label(p, t);
    for (size_t j = 0; j < t->columns; j++) {
        if (t->nominal && t->nominal[j] && !p->wishes[j])
            p->wishes[j] = WISH_CATEGORY;
        if (plan_is_open(p, j))
            p->slots[j] = (int32_t)p->width++;
    }
    if (p->width > PLA_MAX_FEATURES)
        return REFUSE_AS(PLA_ERROR_LIMIT, &t->source, 0, "%zu features are past the limit of %zu",
                         p->width, PLA_MAX_FEATURES);
    return PLA_OK;
}

void pla_plan_free(plan *p)
{
    free(p->wishes);
    free(p->slots);
    *p = (plan){0};
}
