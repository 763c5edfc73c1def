#include "input/dictionary.h"

#include <string.h>

#include "base/formula.h"

/* An entry's text is its cells, each terminated, and then slack for a word-wide comparison. */
typedef struct Entry {
    struct Entry *follower; /* rows come in cycles, so this is the likeliest after itself */
    const char *text;
    uint32_t id, size;
    uint32_t ends[]; /* of each cell in the text */
} Entry;

struct FsDictionary {
    const size_t *columns;
    size_t width;
    bool is_exact;
    const GPtrArray *defaults;
    GPtrArray *entries;
    GHashTable *known;
    Entry *last;
    GString *scratch;
};

static guint hash_entry(const void *data)
{
    const Entry *entry = data;
    uint32_t hash = 2166136261; /* FNV-1a */
    for (uint32_t at = 0; at < entry->size; at++)
        hash = (hash ^ (unsigned char)entry->text[at]) * 16777619;
    return hash;
}

static gboolean entries_equal(const void *left, const void *right)
{
    const Entry *a = left, *b = right;
    return a->size == b->size && memcmp(a->text, b->text, a->size) == 0;
}

FsDictionary *fs_dictionary_new(const GArray *columns, bool is_exact)
{
    FsDictionary *dictionary = g_new(FsDictionary, 1);
    *dictionary = (FsDictionary){
        .columns = (const size_t *)columns->data,
        .width = columns->len,
        .is_exact = is_exact,
        .entries = g_ptr_array_new_with_free_func(g_free),
        .known = g_hash_table_new(hash_entry, entries_equal),
        .scratch = g_string_new(NULL),
    };
    return dictionary;
}

void fs_dictionary_finish(FsDictionary *dictionary)
{
    if (dictionary)
        g_clear_pointer(&dictionary->known, g_hash_table_unref);
}

void fs_dictionary_free(FsDictionary *dictionary)
{
    if (!dictionary)
        return;
    fs_dictionary_finish(dictionary);
    g_ptr_array_unref(dictionary->entries);
    g_string_free(dictionary->scratch, true);
    g_free(dictionary);
}

/* memcmp's call costs more than these few words. It may load past both ends. */
static inline bool bytes_equal(const char *a, const char *b, size_t length)
{
    for (;; a += 8, b += 8, length -= 8) {
        uint64_t left, right;
        memcpy(&left, a, sizeof left);
        memcpy(&right, b, sizeof right);
        if (length < 8)
            return (GUINT64_FROM_LE(left ^ right) & ((UINT64_C(1) << 8 * length) - 1)) == 0;
        if (left != right)
            return false;
    }
}

static inline bool row_matches(const FsDictionary *dictionary, const Entry *entry,
                               const FsRows *rows, size_t row)
{
    for (size_t index = 0, start = 0; index < dictionary->width; start = entry->ends[index++] + 1) {
        FsCell cell = fs_rows_cell(rows, row, dictionary->columns[index]);
        if (cell.length != entry->ends[index] - start ||
            !bytes_equal(cell.text, entry->text + start, cell.length))
            return false;
    }
    return true;
}

static bool rows_agree(const FsDictionary *dictionary, const FsRows *rows, size_t row)
{
    for (size_t index = 0; index < dictionary->width; index++) {
        FsCell cell = fs_rows_cell(rows, row, dictionary->columns[index]),
               above = fs_rows_cell(rows, row - 1, dictionary->columns[index]);
        if (cell.length != above.length || !bytes_equal(cell.text, above.text, cell.length))
            return false;
    }
    return true;
}

static Entry *add_entry(FsDictionary *dictionary, const Entry *probe)
{
    size_t head = sizeof(Entry) + dictionary->width * sizeof(uint32_t);
    Entry *entry = g_malloc0(head + probe->size + sizeof(uint64_t));
    entry->follower = entry;
    entry->text = memcpy((char *)entry + head, probe->text, probe->size);
    entry->id = dictionary->entries->len;
    entry->size = probe->size;
    for (size_t index = 0, start = 0; index < dictionary->width; start = entry->ends[index++] + 1)
        entry->ends[index] = (uint32_t)(start + strlen(entry->text + start));
    g_ptr_array_add(dictionary->entries, entry);
    g_hash_table_add(dictionary->known, entry);
    return entry;
}

static Entry *look_up(FsDictionary *dictionary, const FsRows *rows, size_t row)
{
    GString *text = g_string_truncate(dictionary->scratch, 0);
    for (size_t index = 0; index < dictionary->width; index++) {
        FsCell cell = fs_rows_cell(rows, row, dictionary->columns[index]);
        const GPtrArray *defaults = dictionary->defaults;
        if (cell.length == 0 && defaults && dictionary->columns[index] < defaults->len) {
            cell.text = defaults->pdata[dictionary->columns[index]];
            cell.length = strlen(cell.text);
        }
        if (!dictionary->is_exact)
            cell = fs_cell_trim_wide(cell);
        size_t guard = fs_is_formula(cell.text, cell.length) && cell.text[0] == '\'';
        for (size_t at = guard; at < cell.length; at++) {
            char byte = cell.text[at];
            g_string_append_c(text,
                              (dictionary->is_exact ? !byte : g_ascii_iscntrl(byte)) ? ' ' : byte);
        }
        g_string_append_c(text, '\0');
    }
    Entry probe = {.text = text->str, .size = (uint32_t)text->len};
    Entry *entry = g_hash_table_lookup(dictionary->known, &probe);
    return entry ? entry : add_entry(dictionary, &probe);
}

void fs_dictionary_use_defaults(FsDictionary *dictionary, const GPtrArray *defaults)
{
    if (dictionary)
        dictionary->defaults = defaults;
}

void fs_dictionary_read(FsDictionary *dictionary, const FsRows *rows, uint32_t *ids)
{
    const FsRows own = *rows; /* which a store to `ids` cannot change */
    Entry *last = dictionary->last;
    size_t row = 0;
    /* Equal cells mean the same only until the defaults change. */
    for (; dictionary->defaults && row < own.count; row++)
        ids[row] = row > 0 && rows_agree(dictionary, rows, row)
                       ? ids[row - 1]
                       : look_up(dictionary, rows, row)->id;
    for (; row < own.count; row++) {
        if (!last) {
            last = look_up(dictionary, rows, row);
        } else if (!row_matches(dictionary, last, &own, row)) {
            if (!row_matches(dictionary, last->follower, &own, row))
                last->follower = look_up(dictionary, rows, row);
            last = last->follower;
        }
        ids[row] = last->id;
    }
    dictionary->last = last;
}

size_t fs_dictionary_count(const FsDictionary *dictionary)
{
    return dictionary->entries->len;
}

const char *fs_dictionary_cell(const FsDictionary *dictionary, uint32_t id, size_t index)
{
    const Entry *entry = dictionary->entries->pdata[id];
    return entry->text + (index > 0 ? entry->ends[index - 1] + 1 : 0);
}
