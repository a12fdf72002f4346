#include "io/formats/detect.h"

/* Formats that are not read, but that people try. Of equal magic, the first that fits is meant. */
static const struct {
    const char *magic, *inside, *advice;
} FOREIGN[] = {
    {"PK\3\4", ".npy",
     "a NumPy .npz archive; unzip it, then give the rows' .npy file, and the labels' with "
     "--labels"},
    {"PK\3\4", "xl/", "an Excel .xlsx workbook; save the sheet as CSV"},
    {"PK\3\4", "opendocument", "an OpenDocument spreadsheet; save the sheet as CSV"},
    {"PK\3\4", "", "a zip archive; unzip it first"},
    {"\xD0\xCF\x11\xE0", "", "an Excel .xls workbook; save the sheet as CSV"},
    {"MATLAB ", "MAT-file", "a MATLAB .mat file; save the matrix as CSV, with writematrix"},
    {"BZh", "1AY&SY", "compressed with bzip2 (.bz2); pipe it in: bzcat FILE | pla ... -"},
    {"\3757zXZ", "", "compressed with xz; pipe it in: xzcat FILE | pla ... -"},
    {"\x28\xB5\x2F\xFD", "", "compressed with zstd; pipe it in: zstdcat FILE | pla ... -"},
    {"\x89HDF", "", "an HDF5 file; save the rows as .npy or CSV"},
    {"PAR1\x15", "", "a Parquet file; save the rows as CSV"},
};

static bool contains(const source *in, const char *part)
{
    for (size_t at = 0; at < source_available(in); at++)
        if (strncmp(source_bytes(in) + at, part, strlen(part)) == 0)
            return true;
    return false;
}

static pla_status refuse_foreign(const source *in)
{
    for (size_t i = 0; i < sizeof FOREIGN / sizeof *FOREIGN; i++)
        if (strncmp(source_bytes(in), FOREIGN[i].magic, strlen(FOREIGN[i].magic)) == 0 &&
            contains(in, FOREIGN[i].inside))
            return REFUSE(in, 0, "this is %s", FOREIGN[i].advice);
    return PLA_OK;
}

/* Such as "1 |f colour=red size=s" or "1 | a:2 b:3", which would pass for two columns. */
static bool is_vowpal_wabbit(const char *text)
{
    const char *bar = text + strcspn(text, "|,;\t\r\n");
    span label = word_at(text, bar);
    if (*bar != '|' || span_end(label) == bar || !pla_number_is_spelled(label))
        return false;
    span features = pla_text_trim((span){bar + 1, strcspn(bar + 1, "|\r\n")});
    return span_has_any(features, " ") && (!is_blank(bar[1]) || span_has_any(features, ":="));
}

static pla_status open_text(table *t)
{
    source *in = &t->source;
    size_t origin = in->start;
    bool found = false;
    TRY(pla_arff_detect(t, &found));
    pla_source_seek(in, origin, 1);
    if (found)
        return pla_arff_open(t);
    if (t->hints.delimiter || t->hints.is_list)
        return pla_delimited_open(t);
    if (is_vowpal_wabbit(source_bytes(in)))
        return REFUSE(in, 1,
                      "this looks like Vowpal Wabbit's format, which is not read; convert it to "
                      "LIBSVM or CSV, or use --delimiter '|' if it is a table");
    TRY(pla_libsvm_detect(t, &found));
    pla_source_seek(in, origin, 1);
    return found ? pla_libsvm_open(t) : pla_delimited_open(t);
}

pla_status pla_table_open(table *t, const char *path, const hints *given, pla_error *error)
{
    *t = (table){.hints = *given};
    TRY(pla_source_open(&t->source, path, error));
    if (pla_array_detect(&t->source))
        return pla_array_open(t);
    TRY(refuse_foreign(&t->source));
    TRY(pla_source_begin_text(&t->source, given->encoding));
    t->source.held = true;
    TRY(open_text(t));
    t->source.held = false;
    return PLA_OK;
}
