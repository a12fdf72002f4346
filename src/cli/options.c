#include "cli/options.h"

#include "cli/machine.h"
#include "cli/option_table.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_LONG_OPTION = 256 };

pla_status choose(const char *word, const char *const *choices, const char *what, size_t *index,
                  pla_error *error)
{
    char list[128] = "";
    for (*index = 0; choices[*index]; ++*index) {
        if (strcmp(word, choices[*index]) == 0)
            return PLA_OK;
        const char *joint = choices[*index + 1] ? ", " : " or ";
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", *index ? joint : "",
                 choices[*index]);
    }
    return MISUSE(error, "%s must be %s, not '%s'", what, list, word);
}

static pla_status store_whole(void *field, size_t size, uint64_t value)
{
    if (size == sizeof(uint8_t))
        memcpy(field, &(uint8_t){(uint8_t)value}, size);
    else if (size == sizeof(uint32_t))
        memcpy(field, &(uint32_t){(uint32_t)value}, size);
    else
        memcpy(field, &value, size);
    return PLA_OK;
}

static pla_status set_whole(const option_entry *entry, const char *text, void *field,
                            pla_error *error)
{
    char *end;
    errno = 0;
    const uint64_t value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || value < entry->least ||
        value > entry->most)
        return MISUSE(error,
                      "--%s must be a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                      entry->name, entry->least, entry->most, text);
    return store_whole(field, entry->size, entry->kind == VALUE_MEBIBYTES ? value << 20 : value);
}

static pla_status set_real(const option_entry *entry, const char *text, double *field,
                           pla_error *error)
{
    char *end;
    *field = strtod(text, &end);
    if (*end || !isfinite(*field))
        return MISUSE(error, "--%s must be a number such as 0.5, not '%s'", entry->name, text);
    if (entry->kind == VALUE_POSITIVE && *field <= 0)
        return MISUSE(error, "--%s must be above 0, not '%s'", entry->name, text);
    if (entry->kind == VALUE_NONNEGATIVE && *field < 0)
        return MISUSE(error, "--%s must be at least 0, not '%s'", entry->name, text);
    if (entry->kind == VALUE_SHARE && (*field < 0 || *field > 1))
        return MISUSE(error, "--%s must be from 0 to 1, not '%s'", entry->name, text);
    if (entry->kind == VALUE_FRACTION && (*field <= 0 || *field >= 1))
        return MISUSE(error, "--%s must be a share between 0 and 1, such as 0.2, not '%s'",
                      entry->name, text);
    return PLA_OK;
}

static pla_status set_delimiter(const char *text, char *field, pla_error *error)
{
    if (strcmp(text, "tab") == 0 || strcmp(text, "\\t") == 0)
        *field = '\t';
    else if (strcmp(text, "space") == 0)
        *field = ' ';
    else if (strlen(text) == 1)
        *field = *text;
    else
        return MISUSE(error, "--delimiter must be one ASCII character, tab or space, not '%s'",
                      text);
    return PLA_OK;
}

static pla_status set_choice(const option_entry *entry, const char *text, void *field,
                             pla_error *error)
{
    char name[32];
    size_t index;
    snprintf(name, sizeof name, "--%s", entry->name);
    TRY(choose(text, entry->choices, name, &index, error));
    return store_whole(field, entry->size, entry->least + index);
}

bool was_given(const settings *s, const char *name)
{
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if (s->given[i] && strcmp(OPTIONS[i].name, name) == 0)
            return true;
    return false;
}

/* Elsewhere the last use wins, so that a script can override its own defaults. */
static pla_status check_clash(const settings *s, const option_entry *entry, pla_error *error)
{
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        if (!s->given[i] || OPTIONS[i].offset != entry->offset)
            continue;
        if (&OPTIONS[i] != entry)
            return MISUSE(error, "--%s contradicts --%s", entry->name, OPTIONS[i].name);
        if (entry->kind == VALUE_LIST)
            return MISUSE(error, "give --%s once, with commas between the columns", entry->name);
    }
    return PLA_OK;
}

static pla_status set_option(settings *s, const option_entry *entry, const char *text,
                             pla_error *error)
{
    void *field = (char *)s + entry->offset;
    if (entry->value && (!*text || strncmp(text, "--", 2) == 0))
        return MISUSE(error, "--%s needs a value", entry->name);
    TRY(check_clash(s, entry, error));
    s->given[entry - OPTIONS] = true;
    switch (entry->kind) {
    case VALUE_FLAG:
        return store_whole(field, entry->size, true);
    case VALUE_PRESET:
        return store_whole(field, entry->size, entry->least);
    case VALUE_CHOICE:
        return set_choice(entry, text, field, error);
    case VALUE_WHOLE:
    case VALUE_MEBIBYTES:
        return set_whole(entry, text, field, error);
    case VALUE_REAL:
    case VALUE_POSITIVE:
    case VALUE_NONNEGATIVE:
    case VALUE_SHARE:
    case VALUE_FRACTION:
        return set_real(entry, text, field, error);
    case VALUE_DELIMITER:
        return set_delimiter(text, field, error);
    case VALUE_TEXT:
    case VALUE_LIST:
        *(const char **)field = text;
    }
    return PLA_OK;
}

static bool takes(const command *chosen, const option_entry *entry)
{
    return entry->group & (chosen->groups | OPTIONS_HELP);
}

/* The entry for a code from getopt_long, or NULL. */
static const option_entry *find_entry(const command *chosen, int code)
{
    if (code >= FIRST_LONG_OPTION)
        return &OPTIONS[code - FIRST_LONG_OPTION];
    for (size_t i = 0; code && i < OPTION_COUNT; i++)
        if (OPTIONS[i].letter == code && takes(chosen, &OPTIONS[i]))
            return &OPTIONS[i];
    return NULL;
}

static pla_status explain_refusal(const command *chosen, int code, const char *typed,
                                  pla_error *error)
{
    const option_entry *entry = find_entry(chosen, code);
    if (entry)
        return MISUSE(error, "--%s %s value", entry->name, entry->value ? "needs a" : "takes no");
    if (code)
        return MISUSE(error, "%s has no option -%c", chosen->name, code);
    return MISUSE(error, "%s has no option %s", chosen->name, typed);
}

static pla_status parse_options(const command *chosen, int argc, char **argv, settings *s,
                                pla_error *error)
{
    struct option known[MAX_OPTIONS + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if (takes(chosen, &OPTIONS[i]))
            known[count++] = (struct option){OPTIONS[i].name, OPTIONS[i].value != NULL, NULL,
                                             FIRST_LONG_OPTION + (int)i};
    for (int code; (code = getopt_long(argc, argv, ":ho:", known, NULL)) != -1;) {
        const option_entry *entry = find_entry(chosen, code);
        if (!entry)
            return explain_refusal(chosen, code == 'o' ? code : optopt, argv[optind - 1], error);
        TRY(set_option(s, entry, optarg, error));
    }
    return PLA_OK;
}

static pla_status settle_rule(settings *s, pla_error *error)
{
    pla_options *o = &s->training;
    if (was_given(s, "alpha") && !o->penalty)
        return MISUSE(error, "--alpha needs --penalty");
    if (was_given(s, "l1-ratio") && o->penalty != PLA_PENALTY_ELASTICNET)
        return MISUSE(error, "--l1-ratio needs --penalty elasticnet");
    if (o->early_stopping > 0 && !was_given(s, "patience"))
        o->patience = USUAL_PATIENCE;
    if (s->stream && !was_given(s, "order"))
        o->order = PLA_ORDER_CYCLIC;
    return PLA_OK;
}

pla_status parse_arguments(const command *chosen, int argc, char **argv, settings *s,
                           pla_error *error)
{
    *s = (settings){.reading = PLA_READ_OPTIONS_INIT,
                    .training = PLA_OPTIONS_INIT,
                    .split = PLA_SPLIT_INIT,
                    .recipe = PLA_RECIPE_INIT,
                    .frames = 9,
                    .rows = 1000};
    s->training.threads = 0; /* unset */
    s->recipe.gap = s->recipe.flip = NAN;
    TRY(parse_options(chosen, argc, argv, s, error));

    s->operands = argv + optind;
    s->operand_count = (size_t)(argc - optind);
    if (s->help)
        return PLA_OK;
    if (s->operand_count < chosen->least_operands)
        return MISUSE(error, "%s needs %s", chosen->name, chosen->operands);
    if (s->operand_count > chosen->most_operands)
        return MISUSE(error, "unexpected argument '%s'", s->operands[chosen->most_operands]);
    return settle_rule(s, error);
}

pla_status allow_only(const settings *s, unsigned groups, const char *user, pla_error *error)
{
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if (s->given[i] && !(OPTIONS[i].group & groups))
            return MISUSE(error, "--%s does not apply to %s", OPTIONS[i].name, user);
    return PLA_OK;
}

static const char *heading_of(unsigned group)
{
    switch (group) {
    case OPTIONS_RULE:
        return "The learning rule";
    case OPTIONS_READING:
        return "Reading data";
    case OPTIONS_MACHINE:
        return "Speed (results do not depend on these)";
    default:
        return "Options";
    }
}

void print_help(const command *chosen)
{
    printf("Usage: pla %s %s%s[OPTIONS]\n\n%s", chosen->name, chosen->operands,
           *chosen->operands ? " " : "", chosen->description);
    const char *heading = "";
    for (const option_entry *entry = OPTIONS; entry < OPTIONS + OPTION_COUNT; entry++) {
        if (!takes(chosen, entry))
            continue;
        if (strcmp(heading, heading_of(entry->group)) != 0)
            printf("\n%s:\n", heading_of(entry->group));
        heading = heading_of(entry->group);
        int width = entry->letter ? printf("  -%c, ", entry->letter) : printf("      ");
        width += printf("--%s %s", entry->name, entry->value ? entry->value : "");
        printf("%*s%s\n", 27 - width, "", entry->help);
    }
    printf("\nExamples:\n%s", chosen->examples);
}
