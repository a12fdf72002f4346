/* From labels as they are spelled to classes. */
#ifndef PLA_IO_LABELS_H
#define PLA_IO_LABELS_H

#include "io/dictionary.h"
#include "io/schema.h"

/* In place of a spelling's number. */
enum { MISSING_LABEL = -1 };

/* In place of a class, for a spelling that is met only in dropped rows. */
enum { NO_CLASS = -1 };

/* Narrower than for features, since "None" and "Na" make good class names. */
bool pla_labels_are_missing(span text);

/* The number that a label spells, or NaN. `mark` is its file's decimal mark. */
double pla_labels_value(span text, char mark);

/* Whether `text` names one of the schema's classes. */
bool pla_labels_include(const pla_schema *schema, span text, char mark);

/* Whether two classes are numbers that differ only in their digits, as 250.1 and 250.10 do. They
 * must be in order. */
bool pla_labels_tie(const names *classes, char mark);

/* Sets each spelling's class in `class_of`, and lists the classes, starting with those of `known`
 * if there is one. A spelling whose entry is NO_CLASS is passed over. Fails if memory is short. */
bool pla_labels_to_classes(const names *spellings, char mark, const pla_schema *known,
                           int32_t *class_of, names *classes);

#endif
