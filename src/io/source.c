#include "io/source.h"

#include <pla/io.h>

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK = 1 << 16, GZIP_FORMAT = 16 + MAX_WBITS };

static const char GZIP_MAGIC[] = "\x1F\x8B";
static const char BOM[] = "\xEF\xBB\xBF";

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

/* Reads a whole chunk as it is stored, or less at the end. */
static pla_status read_stored(source *in, char *room, size_t *count)
{
    *count = 0;
    if (!in->is_file) {
        *count = in->memory.length < CHUNK ? in->memory.length : CHUNK;
        memcpy(room, in->memory.start, *count);
        in->memory = (span){in->memory.start + *count, in->memory.length - *count};
    }
    while (in->is_file && *count < CHUNK && !in->drained) {
        ssize_t got = read(in->descriptor, room + *count, CHUNK - *count);
        if (got < 0 && errno != EINTR)
            return cannot_read(in);
        *count += got > 0 ? (size_t)got : 0;
        in->drained = got == 0;
    }
    in->stored += *count;
    return PLA_OK;
}

/* Members may follow each other, and zeros may pad them. Anything else would be lost data, which
 * zlib's own gzread passes over in silence. */
static pla_status inflate_some(source *in)
{
    z_stream *z = &in->inflater;
    if (in->between_members && *z->next_in == 0) {
        z->next_in++;
        z->avail_in--;
        return PLA_OK;
    }
    if (in->between_members && *z->next_in != (Bytef)*GZIP_MAGIC)
        return REFUSE(in, 0,
                      "other data follows the gzip data; unzip the first part, then join the two");
    if (in->between_members)
        (void)inflateReset(z);
    int code = inflate(z, Z_NO_FLUSH);
    in->between_members = code == Z_STREAM_END;
    if (code == Z_MEM_ERROR)
        return source_out_of_memory(in);
    return code == Z_OK || code == Z_STREAM_END ? PLA_OK
                                                : REFUSE(in, 0, "the gzip data is damaged");
}

static pla_status read_zipped(source *in, char *room, size_t *count)
{
    z_stream *z = &in->inflater;
    z->next_out = (Bytef *)room;
    for (z->avail_out = CHUNK; z->avail_out;) {
        if (!z->avail_in) {
            TRY(read_stored(in, in->zipped.data, &in->zipped.size));
            z->next_in = in->zipped.data;
            z->avail_in = (uInt)in->zipped.size;
        }
        if (!z->avail_in && !in->between_members)
            return REFUSE(in, 0, "the gzip data is cut short");
        if (!z->avail_in)
            break;
        TRY(inflate_some(in));
    }
    *count = CHUNK - z->avail_out;
    return PLA_OK;
}

static pla_status read_chunk(source *in, buffer *into)
{
    size_t count = 0;
    char *room = buffer_reserve(into, CHUNK + SOURCE_PADDING);
    if (!room)
        return source_out_of_memory(in);
    TRY(in->zipped.data ? read_zipped(in, room, &count) : read_stored(in, room, &count));
    into->size += count;
    in->total += count;
    in->ended = count < CHUNK;
    return PLA_OK;
}

static pla_status read_first_chunk(source *in)
{
    TRY(pla_source_fill(in, CHUNK));
    if (strncmp(source_bytes(in), GZIP_MAGIC, strlen(GZIP_MAGIC)) != 0)
        return PLA_OK;
    in->zipped = in->bytes;
    in->bytes = (buffer){0};
    in->inflater = (z_stream){.next_in = in->zipped.data, .avail_in = (uInt)in->zipped.size};
    in->total = 0;
    in->ended = in->can_map = false;
    if (inflateInit2(&in->inflater, GZIP_FORMAT) != Z_OK)
        return source_out_of_memory(in);
    return pla_source_fill(in, CHUNK);
}

pla_status pla_source_open(source *in, const char *path, pla_error *error)
{
    bool standard = strcmp(path, "-") == 0;
    *in = (source){.name = pla_text_show_path(standard ? "standard input" : path), .error = error};
    in->descriptor =
        standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    in->is_file = in->descriptor >= 0;
    if (!in->is_file)
        return cannot_read(in);
    struct stat file;
    in->can_map = fstat(in->descriptor, &file) == 0 && S_ISREG(file.st_mode) &&
                  lseek(in->descriptor, 0, SEEK_CUR) == 0;
    in->length = in->can_map ? (size_t)file.st_size : 0;
    return read_first_chunk(in);
}

pla_status pla_source_open_memory(source *in, span bytes, pla_error *error)
{
    *in = (source){.name = {"the text in memory"}, .error = error, .memory = bytes};
    return read_first_chunk(in);
}

void pla_source_close(source *in)
{
    if (in->is_file)
        (void)close(in->descriptor);
    if (in->zipped.data)
        (void)inflateEnd(&in->inflater);
    if (in->encoding)
        (void)iconv_close(in->converter);
    free(in->zipped.data);
    free(in->bytes.data);
    free(in->encoded.data);
    *in = (source){0};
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
        if (in->failure)
            return FAIL(in->error, in->failure, "%s", in->cause.message);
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

bool pla_source_read_ahead(source *in, size_t count)
{
    pla_error *error = in->error;
    if (in->failure)
        return false;
    in->error = &in->cause;
    in->failure = pla_source_fill(in, count);
    in->error = error;
    in->ended &= !in->failure;
    terminate(in);
    return source_available(in) >= count;
}

bool pla_source_take(source *in, size_t count, source *piece)
{
    piece->bytes.size = 0;
    if (!buffer_reserve(&piece->bytes, count + SOURCE_PADDING) ||
        !buffer_append(&piece->bytes, source_bytes(in), count))
        return false;
    in->start += count;
    piece->ended = true;
    terminate(piece);
    pla_source_seek(piece, 0, 1);
    return true;
}

pla_status pla_source_put_back(source *in, buffer *bytes)
{
    if (!buffer_append(bytes, source_bytes(in), source_available(in) + SOURCE_PADDING))
        return source_out_of_memory(in);
    buffer spent = in->bytes;
    in->bytes = *bytes;
    in->bytes.size -= SOURCE_PADDING;
    in->start = 0;
    *bytes = spent;
    return PLA_OK;
}

static size_t skip_boms(source *in)
{
    size_t start = in->start;
    while (*source_bytes(in) == *BOM && strncmp(source_bytes(in), BOM, strlen(BOM)) == 0)
        in->start += strlen(BOM);
    return in->start - start;
}

pla_status pla_source_begin_text(source *in, const char *encoding)
{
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
    (void)skip_boms(in);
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
        return REFUSE(
            in, in->line + 1,
            "a NUL byte: this is not UTF-8 text, .npy or IDX; if it is other text, name its "
            "encoding, such as --encoding UTF-16");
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
    TRY(pla_source_join_line(in, found));
    size_t skipped = skip_boms(in);
    in->line_length -= skipped;
    in->line_end -= skipped;
    return PLA_OK;
}

void pla_source_seek(source *in, size_t offset, size_t line)
{
    in->start = offset;
    in->line = line - 1;
    in->line_length = 0;
    in->line_end = 0;
}
