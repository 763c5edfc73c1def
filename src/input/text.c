#include "input/text.h"

#include <errno.h>
#include <string.h>
#include <uchardet.h>

#include "input/complaint.h"

enum { FIRST_WINDOW = 64 << 10, LONGEST_CHARACTER = 8 };

typedef struct {
    FsText text;
    FsArchive *archive;
    bool ended;        /* the archive has no more bytes */
    bool returns_only; /* lines end with a bare carriage return */
    char *buffer;
    size_t capacity;
    size_t held;       /* while filling: the bytes from text.lines on */
    size_t unfinished; /* between fills: the bytes after the window's last line */

    char *encoding; /* NULL for UTF-8 */
    GIConv converter;
    char *raw;
    size_t raw_size;
} Window;

static void make_room(Window *window, size_t size)
{
    char *old = NULL;
    if (size > window->capacity) {
        old = window->buffer;
        window->capacity = size;
        window->buffer = g_malloc(size + 2 * FS_TEXT_MARGIN + LONGEST_CHARACTER);
    }
    char *start = window->buffer + FS_TEXT_MARGIN;
    if (window->held > 0)
        memmove(start, window->text.lines, window->held);
    window->text.lines = start;
    g_free(old);
}

static bool read_bytes(Window *window, char *buffer, size_t *held, size_t size, GError **error)
{
    while (*held < size && !window->ended) {
        gssize count = fs_archive_read(window->archive, buffer + *held, size - *held, error);
        if (count < 0)
            return false;
        *held += (size_t)count;
        window->ended = count == 0;
    }
    return true;
}

static uint64_t last_line(const Window *window)
{
    uint64_t line = window->text.line;
    for (size_t at = 0; at < window->held; at++)
        line += window->text.lines[at] == '\n';
    return line;
}

static bool read_converted(Window *window, size_t size, GError **error)
{
    while (window->held < size && !(window->ended && window->raw_size == 0)) {
        if (!read_bytes(window, window->raw, &window->raw_size, FIRST_WINDOW, error))
            return false;
        char *in = window->raw, *out = window->text.lines + window->held;
        size_t room = size + LONGEST_CHARACTER - window->held;
        bool failed = g_iconv(window->converter, &in, &window->raw_size, &out, &room) == (gsize)-1;
        window->held = (size_t)(out - window->text.lines);
        if (failed && (errno == EILSEQ || (errno == EINVAL && window->ended)))
            return fs_fail_at(
                error, window->text.name, last_line(window),
                "the text starts as %s but does not go on so; give --encoding, or save it as UTF-8",
                window->encoding);
        memmove(window->raw, in, window->raw_size);
    }
    return true;
}

static bool is_utf8(const char *bytes, size_t size, bool is_whole)
{
    uint64_t seen = 0, word;
    for (size_t at = 0; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        seen |= word | (word - UINT64_C(0x0101010101010101)); /* top bits: NUL or not ASCII */
    }
    size_t plain = seen & UINT64_C(0x8080808080808080) ? 0 : size - size % sizeof word;
    const char *end;
    return g_utf8_validate_len(bytes + plain, size - plain, &end) ||
           (!is_whole && bytes + size - end < 4);
}

static char *detect_encoding(const Window *window)
{
    uchardet_t detector = uchardet_new();
    uchardet_handle_data(detector, window->text.lines, window->held);
    uchardet_data_end(detector);
    char *encoding = g_strdup(uchardet_get_charset(detector));
    uchardet_delete(detector);
    return encoding;
}

/* Moves the bytes read so far behind a converter, or marks the file as binary. */
static bool start_converting(Window *window, const char *stated, GError **error)
{
    g_autofree char *encoding = stated ? g_ascii_strup(stated, -1) : detect_encoding(window);
    bool is_wide = g_str_has_prefix(encoding, "UTF-16") || g_str_has_prefix(encoding, "UTF-32");
    window->text.is_binary = !is_wide && memchr(window->text.lines, '\0', window->held);
    if (window->text.is_binary) {
        window->held = 0;
        window->ended = true;
        return true;
    }
    if (!*encoding || (window->converter = g_iconv_open("UTF-8", encoding)) == (GIConv)-1)
        return true; /* stray bytes matter only in a name, which is checked where it is read */
    window->text.encoding = window->encoding = g_steal_pointer(&encoding);
    window->raw = g_memdup2(window->text.lines, FIRST_WINDOW);
    window->raw_size = window->held;
    window->held = 0;
    return read_converted(window, FIRST_WINDOW, error);
}

/* An object, or a list of them. A title may start with a bracket too. */
static bool starts_json(const char *at, const char *end)
{
    char start[3] = "";
    for (size_t count = 0; at < end && count < 2; at++)
        if (!g_ascii_isspace(*at))
            start[count++] = *at;
    return g_str_equal(start, "{\"") || g_str_equal(start, "{}") || g_str_equal(start, "[{");
}

FsText *fs_text_open(FsArchive *archive, const char *name, const char *encoding, GError **error)
{
    Window *window = g_new(Window, 1);
    *window = (Window){.text = {.name = name, .line = 1, .encoding = "UTF-8"}, .archive = archive};
    g_autoptr(FsText) text = &window->text;
    text->defaults = g_ptr_array_new_with_free_func(g_free);
    make_room(window, FIRST_WINDOW);
    if (!read_bytes(window, text->lines, &window->held, FIRST_WINDOW, error))
        return NULL;
    memcpy(text->signature, text->lines, MIN(window->held, sizeof text->signature));
    if ((encoding || !is_utf8(text->lines, window->held, window->ended)) &&
        !start_converting(window, encoding, error))
        return NULL;
    if (window->held >= 3 && memcmp(text->lines, "\ufeff", 3) == 0) {
        text->lines += 3;
        window->held -= 3;
    }
    text->is_json = starts_json(text->lines, text->lines + window->held);
    window->returns_only = window->held > 1 && !memchr(text->lines, '\n', window->held) &&
                           memchr(text->lines, '\r', window->held - 1);
    window->unfinished = window->held;
    return fs_text_fill(text, FIRST_WINDOW, error) ? g_steal_pointer(&text) : NULL;
}

void fs_text_free(FsText *text)
{
    Window *window = (Window *)text;
    if (!window)
        return;
    if (window->encoding)
        g_iconv_close(window->converter);
    g_ptr_array_unref(text->defaults);
    g_free(window->encoding);
    g_free(window->raw);
    g_free(window->buffer);
    g_free(window);
}

bool fs_text_fill(FsText *text, size_t size, GError **error)
{
    Window *window = (Window *)text;
    window->held = text->length + window->unfinished;
    for (size = MIN(size, FS_LONGEST_LINE); !text->is_last; size = MIN(2 * size, FS_LONGEST_LINE)) {
        make_room(window, size);
        if (!(window->encoding ? read_converted(window, size, error)
                               : read_bytes(window, text->lines, &window->held, size, error)))
            return false;
        for (size_t at = text->length; window->returns_only && at < window->held; at++)
            if (text->lines[at] == '\r')
                text->lines[at] = '\n';
        text->is_last = window->ended && window->raw_size == 0;
        if (text->is_last && !text->is_json && window->held > 0 &&
            text->lines[window->held - 1] != '\n')
            text->lines[window->held++] = '\n';
        const char *last = text->is_json && window->held > 0
                               ? text->lines + window->held - 1
                               : memrchr(text->lines, '\n', window->held);
        text->length = last ? (size_t)(last + 1 - text->lines) : 0;
        window->unfinished = window->held - text->length;
        if (last)
            break;
        if (window->held >= FS_LONGEST_LINE)
            return fs_fail_at(error, text->name, text->line,
                              "the line is longer than %d MiB; split the table by columns",
                              FS_LONGEST_LINE >> 20);
    }
    return true;
}
