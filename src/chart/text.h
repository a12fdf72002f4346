/* Measuring and placing untrusted text. */
#ifndef PLA_CHART_TEXT_H
#define PLA_CHART_TEXT_H

#include <stddef.h>
#include <stdio.h>

typedef struct text_style {
    double size;
    const char *anchor; /* start, middle or end */
    const char *colour;
    double room;  /* longer text is cut short with an ellipsis; 0 means no limit */
    double angle; /* degrees, clockwise */
    int weight;   /* 0 means normal */
} text_style;

/* The bytes in the character at `text`, or 0 for a control character or anything but UTF-8. */
size_t printable_length(const char *text);

/* An estimate, since the viewer picks the font. NULL has no width. */
double text_width(const char *text, double size);

/* Writes a <text> element with its baseline at y, or nothing for NULL. */
void text_write(FILE *out, double x, double y, const char *text, text_style style);

#endif
