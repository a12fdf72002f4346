/* The bytes of a file, standard input or memory, unzipped and, on request, converted to UTF-8. */
#ifndef PLA_IO_SOURCE_H
#define PLA_IO_SOURCE_H

#include "core/base/error.h"
#include "io/text.h"

#include <iconv.h>
#include <zlib.h>

/* So many NULs follow the bytes, so that a parser may read a word at a time. */
enum { SOURCE_PADDING = 8 };

typedef struct source {
    shown name;
    pla_error *error;
    bool is_file;
    int descriptor; /* of a file */
    span memory;    /* otherwise, the bytes still to come */
    bool drained;   /* all of either has been read */
    size_t stored;  /* bytes so far, as they are in the file */
    size_t total;   /* bytes so far, after unzipping */
    bool can_map;   /* a regular file that is not compressed, read from its start */
    size_t length;  /* of such a file */

    buffer zipped; /* has data only if the file is gzipped */
    z_stream inflater;
    bool between_members;

    pla_status failure; /* of reading ahead, to be reported when those bytes are needed */
    pla_error cause;

    buffer bytes;
    size_t start; /* the first byte not yet consumed */
    bool ended;   /* `bytes` reaches the end of the file */
    bool held;    /* keep consumed bytes, so that `start` can be set back */

    size_t line;        /* the number of the line last read */
    size_t line_length; /* of the current text, which begins at `start` */
    size_t line_end;    /* that and its line break */

    const char *encoding; /* set while `converter` is open */
    iconv_t converter;
    buffer encoded;
} source;

/* A source must be closed even if opening it failed. Closing a zeroed one does nothing. */
pla_status pla_source_open(source *in, const char *path, pla_error *error);
pla_status pla_source_open_memory(source *in, span bytes, pla_error *error);
void pla_source_close(source *in);

/* Reads until `count` unconsumed bytes are at hand or the file ends. This may move them. Memory
 * follows what the file really holds, not `count`. */
pla_status pla_source_fill(source *in, size_t count);

/* As pla_source_fill, and returns whether there are `count` bytes. A failure is put off. */
bool pla_source_read_ahead(source *in, size_t count);

/* Consumes `count` bytes, and makes them all the text of `piece`, which is zeroed or an earlier
 * piece. Fails if memory is short. */
bool pla_source_take(source *in, size_t count, source *piece);

/* Puts bytes before the unconsumed ones. `bytes` is exchanged for a buffer to free. */
pla_status pla_source_put_back(source *in, buffer *bytes);

static inline const char *source_bytes(const source *in)
{
    return (const char *)in->bytes.data + in->start;
}

static inline size_t source_available(const source *in)
{
    return in->bytes.size - in->start;
}

/* Takes all that is left as text: converts it from `encoding`, if any, and skips a BOM. */
pla_status pla_source_begin_text(source *in, const char *encoding);

/* Makes the next line the current text. Lines end with LF, CRLF or CR. Each may start with a BOM,
 * as after joining files. */
pla_status pla_source_next_line(source *in, bool *found);

/* Adds the next line to the current text. */
pla_status pla_source_join_line(source *in, bool *found);

static inline span source_text(const source *in)
{
    return (span){source_bytes(in), in->line_length};
}

/* Goes to a byte of a held source, at which line `line` starts. */
void pla_source_seek(source *in, size_t offset, size_t line);

/* Describes a failure as "FILE: line N: ...". Line 0 is left out. */
__attribute__((format(printf, 3, 4))) void pla_source_describe(const source *in, size_t line,
                                                               const char *format, ...);

#define REFUSE_AS(status, in, line, ...) (pla_source_describe(in, line, __VA_ARGS__), (status))
#define REFUSE(in, line, ...) REFUSE_AS(PLA_ERROR_DATA, in, line, __VA_ARGS__)
#define NOT_UTF8 "is not UTF-8; name the file's encoding with --encoding, such as windows-1252"

static inline pla_status source_out_of_memory(const source *in)
{
    return REFUSE_AS(PLA_ERROR_MEMORY, in, 0, "out of memory after reading %s; allow more memory",
                     pla_text_show_size((double)in->total).text);
}

#endif
