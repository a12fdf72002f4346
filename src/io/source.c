#include "io/source.h"

#include <pla/io.h>

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK = 1 << 16 };

void pla_source_describe(const source *in, size_t line, const char *format, ...)
{
    pla_error cause;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    if (line)
        describe(in->error, "%s: line %zu: %s", in->name.text, line, cause.message);
    else
        describe(in->error, "%s: %s", in->name.text, cause.message);
}

static pla_status cannot_read(const source *in)
{
    return FAIL(in->error, PLA_ERROR_IO, "cannot read %s: %s", in->name.text, strerror(errno));
}

pla_status pla_source_open(source *in, const char *path, pla_error *error)
{
    bool standard = strcmp(path, "-") == 0;
    *in = (source){.name = pla_text_show_path(standard ? "standard input" : path), .error = error};
    in->descriptor =
        standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (in->descriptor < 0)
        return cannot_read(in);
    struct stat file;
    bool whole = fstat(in->descriptor, &file) == 0 && S_ISREG(file.st_mode) &&
                 lseek(in->descriptor, 0, SEEK_CUR) == 0;
    in->stream = gzdopen(in->descriptor, "rb");
    if (!in->stream) {
        (void)close(in->descriptor);
        return source_out_of_memory(in);
    }
    TRY(pla_source_fill(in, CHUNK));
    in->can_map = whole && gzdirect(in->stream);
    in->length = whole ? (size_t)file.st_size : 0;
    return PLA_OK;
}

void pla_source_close(source *in)
{
    if (in->stream)
        (void)gzclose(in->stream);
    if (in->encoding)
        (void)iconv_close(in->converter);
    free(in->bytes.data);
    free(in->encoded.data);
    *in = (source){0};
}

static pla_status read_chunk(source *in, buffer *into)
{
    char *room = buffer_reserve(into, CHUNK + SOURCE_PADDING);
    if (!room)
        return source_out_of_memory(in);
    int count = gzread(in->stream, room, CHUNK);
    int code = Z_OK;
    (void)gzerror(in->stream, &code);
    if (code == Z_ERRNO)
        return cannot_read(in);
    if (code == Z_MEM_ERROR)
        return source_out_of_memory(in);
    if (code != Z_OK)
        return REFUSE(in, 0, "the gzip data is %s", code == Z_BUF_ERROR ? "cut short" : "damaged");
    into->size += (size_t)count;
    in->ended = count < CHUNK;
    return PLA_OK;
}

/* Moves `encoded` to `bytes`, but for a character that the next chunk will complete. */
static pla_status convert(source *in)
{
    char *from = in->encoded.data;
    int cause = E2BIG;
    while (cause == E2BIG) {
        size_t room = CHUNK;
        char *to = buffer_reserve(&in->bytes, room + SOURCE_PADDING);
        if (!to)
            return source_out_of_memory(in);
        cause = iconv(in->converter, &from, &in->encoded.size, &to, &room) == SIZE_MAX ? errno : 0;
        /* Some encodings hold a letter back, in case an accent follows. */
        if (!cause && in->ended && iconv(in->converter, NULL, NULL, &to, &room) == SIZE_MAX)
            cause = errno;
        in->bytes.size += CHUNK - room;
    }
    if (cause == EILSEQ || (cause && in->ended))
        return REFUSE(in, 0, "the text is not valid %s; check --encoding",
                      pla_text_show(span_of(in->encoding)).text);
    memmove(in->encoded.data, from, in->encoded.size);
    return PLA_OK;
}

static void terminate(source *in)
{
    memset((char *)in->bytes.data + in->bytes.size, 0, SOURCE_PADDING);
}

pla_status pla_source_fill(source *in, size_t count)
{
    while (source_available(in) < count && !in->ended) {
        if (in->start && !in->held) {
            memmove(in->bytes.data, source_bytes(in), source_available(in));
            in->bytes.size -= in->start;
            in->start = 0;
        }
        TRY(read_chunk(in, in->encoding ? &in->encoded : &in->bytes));
        if (in->encoding)
            TRY(convert(in));
        terminate(in);
    }
    return PLA_OK;
}

pla_status pla_source_begin_text(source *in, const char *encoding)
{
    static const char bom[] = "\xEF\xBB\xBF";
    if (encoding) {
        in->converter = iconv_open("UTF-8", encoding);
        if ((intptr_t)in->converter == -1)
            return errno == ENOMEM ? source_out_of_memory(in)
                                   : FAIL(in->error, PLA_ERROR_ARGUMENT,
                                          "unknown encoding \"%s\"; `iconv -l` lists them",
                                          pla_text_show(span_of(encoding)).text);
        in->encoding = encoding;
        in->encoded = in->bytes;
        in->bytes = (buffer){0};
        TRY(convert(in));
        terminate(in);
    }
    while (strncmp(source_bytes(in), bom, strlen(bom)) == 0)
        in->start += strlen(bom);
    return PLA_OK;
}

pla_status pla_source_join_line(source *in, bool *found)
{
    size_t at = in->line_end;
    for (;;) {
        at += strcspn(source_bytes(in) + at, "\r\n");
        if (at > PLA_MAX_LINE)
            return REFUSE_AS(PLA_ERROR_LIMIT, in, in->line + 1,
                             "the row is longer than the limit of %zu bytes", PLA_MAX_LINE);
        /* One byte more tells CRLF from CR. */
        if (at + 1 < source_available(in) || in->ended)
            break;
        TRY(pla_source_fill(in, at + 2));
    }
    const char *end = source_bytes(in) + at;
    if (!*end && at < source_available(in))
        return REFUSE(in, in->line + 1,
                      "a NUL byte: this is not UTF-8 text, .npy or IDX; unpack an archive, save a "
                      "spreadsheet as CSV, or name an encoding such as --encoding UTF-16");
    *found = *end || at > in->line_end;
    if (*found) {
        in->line++;
        in->line_length = at;
        in->line_end = at + (size_t)(*end != '\0') + (size_t)(end[0] == '\r' && end[1] == '\n');
    }
    return PLA_OK;
}

pla_status pla_source_next_line(source *in, bool *found)
{
    pla_source_seek(in, in->start + in->line_end, in->line + 1);
    return pla_source_join_line(in, found);
}

void pla_source_seek(source *in, size_t offset, size_t line)
{
    in->start = offset;
    in->line = line - 1;
    in->line_length = 0;
    in->line_end = 0;
}
