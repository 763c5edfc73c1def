#include "input/catalog.h"

#include <string.h>

#include "input/description.h"

enum {
    DEEPEST_ARCHIVE = 4,
    MOST_MEMBERS = 1 << 22,
    MOST_SECTIONS = 100000,
    USUAL_COMPRESSION = 6,
    MOST_CELLS_RESERVED = 64 << 20,
};

typedef struct {
    FsCatalog *catalog;
    bool read_ahead;
    size_t members;
} Builder;

/* A file, or a member of an archive. */
typedef struct {
    const char *name, *path, *folders;
    FsPathKind kind;
    int depth;
} Item;

static uint64_t current_order(const Builder *builder)
{
    return builder->catalog->order + builder->members * FS_ORDER_STEP;
}

static bool skip(const Builder *builder, const char *what, const char *name)
{
    fs_tally_add(builder->catalog->reading->skipped, what, 1, current_order(builder), "%s", name);
    return true;
}

static bool skip_other_file(const Builder *builder, const char *name)
{
    return skip(builder,
                fs_path_is_workbook(name) ? "workbooks, which have to be saved as CSV"
                                          : "files that are not tables",
                name);
}

/* The part that the item's path alone describes. */
static FsPart part_from_path(FsCatalog *catalog, const Item *item)
{
    g_autofree char *node = fs_path_node(item->path), *place = fs_path_place(item->folders);
    g_autofree char *origin = fs_path_place(catalog->file->origin);
    char *slash = strrchr(place, '/');
    if (slash)
        *slash = '\0';
    GStringChunk *names = catalog->names;
    return (FsPart){
        .node = g_string_chunk_insert(names, node),
        .site = {slash ? g_string_chunk_insert_const(names, place) : "",
                 g_string_chunk_insert_const(names, slash ? slash + 1 : place),
                 g_string_chunk_insert_const(names, origin)},
        .catalog = catalog,
    };
}

static void estimate(FsPart *part, const FsTable *table, size_t keys, uint64_t rows)
{
    size_t values =
        part->values ? part->values->len : fs_layout_count(&table->layout, FS_ROLE_VALUE);
    part->series = MAX(keys, 1) * values;
    part->bytes = rows * (1 + values) * FS_SHEET_CELL;
}

static void take_cell(const FsTable *table, FsNameKind kind, uint32_t id, const char **cell)
{
    const FsColumn *column = table->layout.serving[kind];
    if (column)
        *cell = fs_dictionary_cell(table->nodes, id, column->index);
}

static FsPart named(FsPart part, FsSeriesName name)
{
    if (*name.node) {
        part.node = name.node;
        part.site.origin = "";
    }
    part.is_placed_by_name = *name.datacenter || *name.cluster;
    if (part.is_placed_by_name) {
        part.site.datacenter = name.datacenter;
        part.site.cluster = name.cluster;
    }
    return part;
}

static void add_pooled_parts(FsCatalog *catalog, FsTable *table, FsPart of_file)
{
    of_file.table = table;
    if (table->layout.serving[FS_NAME_NODE])
        of_file.site.origin = "";
    for (uint32_t id = 0; id < table->shelves->len; id++) {
        const FsOwner *owner =
            table->owners ? &g_array_index(table->owners->list, FsOwner, id) : NULL;
        FsPart part = owner ? named(of_file, owner->name) : of_file;
        part.values = owner ? owner->values : NULL;
        part.shelf = &g_array_index(table->shelves, FsShelf, id);
        take_cell(table, FS_NAME_NODE, id, &part.node);
        part.node = *part.node ? part.node : of_file.node;
        take_cell(table, FS_NAME_DATACENTER, id, &part.site.datacenter);
        take_cell(table, FS_NAME_CLUSTER, id, &part.site.cluster);
        estimate(&part, table, part.shelf->keys, part.shelf->rows);
        g_array_append_val(catalog->parts, part);
    }
}

static bool add_replies(Builder *builder, FsText *text, FsPart of_file, GError **error)
{
    FsCatalog *catalog = builder->catalog;
    of_file.file = g_string_chunk_insert(catalog->names, text->name);
    FsLegends legends = fs_legends_new(catalog->reading, of_file.file, of_file.node,
                                       current_order(builder), catalog->names);
    GArray *series = g_array_new(false, false, sizeof(FsReplySeries));
    g_ptr_array_add(catalog->replies, series);
    if (!fs_replies_read(text, &legends, series, error))
        return false;
    fs_replies_describe(&legends, text);
    catalog->table_count++;
    for (guint i = 0; i < series->len; i++) {
        const FsReplySeries *reply = &g_array_index(series, FsReplySeries, i);
        FsPart part = named(of_file, reply->name);
        part.reply = reply;
        part.shelf = &reply->shelf;
        part.series = 1;
        part.bytes = reply->shelf.rows * 2 * FS_SHEET_CELL;
        if (fs_metric_is_wanted((const char *const *)catalog->reading->metrics, reply->name.metric))
            g_array_append_val(catalog->parts, part);
    }
    return series->len > 0 || skip(builder, "replies without samples", text->name);
}

/* Opens the table that follows `count` others in the text. */
static FsTable *open_next(FsText *text, const char *stem, size_t count, uint64_t order,
                          FsReading *reading, GError **error)
{
    FsTable *table = NULL;
    if (count == MOST_SECTIONS)
        fs_fail_at(error, text->name, text->line, "the file holds more than %d tables; split it",
                   MOST_SECTIONS);
    else
        fs_table_open(text, stem, order, reading, &table, error);
    return table;
}

/* Takes the table, and reads it and any that follow it into the pool. */
static bool pool_tables(Builder *builder, FsText *text, FsTable *table, FsPart of_file,
                        GError **error)
{
    FsCatalog *catalog = builder->catalog;
    for (size_t count = 1; table; count++) {
        g_ptr_array_add(catalog->tables, table);
        if (!fs_table_read(table, text, NULL, error))
            return false;
        add_pooled_parts(catalog, table, of_file);
        if (text->length == 0)
            return true;
        table = open_next(text, of_file.node, count, table->order + 1, catalog->reading, error);
    }
    return false;
}

static uint64_t estimate_rows(const FsFile *file, const FsArchive *archive, const FsTable *table)
{
    return file->size * (fs_archive_is_compressed(archive) ? USUAL_COMPRESSION : 1) /
           table->row_size;
}

static bool add_table(Builder *builder, FsArchive *archive, const Item *item, GError **error)
{
    FsCatalog *catalog = builder->catalog;
    g_autoptr(FsText) text =
        fs_text_open(archive, item->name, catalog->reading->overrides->encoding, error);
    if (!text)
        return false;
    FsPart part = part_from_path(catalog, item);
    if (fs_replies_recognise(text))
        return add_replies(builder, text, part, error);
    g_autoptr(FsTable) table = NULL;
    g_autoptr(GError) fault = NULL;
    FsHeaderStatus status =
        fs_table_open(text, part.node, current_order(builder), catalog->reading, &table, &fault);
    if (status == FS_HEADER_NO_TABLE && item->kind == FS_PATH_UNSURE)
        return skip_other_file(builder, item->name);
    if (status != FS_HEADER_FOUND) {
        g_propagate_error(error, g_steal_pointer(&fault));
        return false;
    }
    catalog->table_count++;
    /* InfluxDB's later tables may have a host where the first has none. */
    if (item->depth == 0 && !catalog->file->is_pipe && !fs_table_names_nodes(table) &&
        table->layout.header.dialect != FS_FLUX) {
        estimate(&part, table, table->keys_seen, estimate_rows(catalog->file, archive, table));
        g_array_append_val(catalog->parts, part);
        return true;
    }
    if (item->depth == 0 && builder->read_ahead && fs_archive_is_compressed(archive))
        fs_archive_read_ahead(archive);
    return pool_tables(builder, text, g_steal_pointer(&table), part, error);
}

static bool add_item(Builder *builder, FsArchive *archive, const Item *item, GError **error);

static bool add_member(Builder *builder, FsArchive *archive, const Item *outer,
                       const FsMember *member, GError **error)
{
    if (g_str_equal(member->path, "[Content_Types].xml") ||
        g_str_has_suffix(member->path, ".iwa") || g_str_equal(member->path, "mimetype") ||
        g_str_has_prefix(member->path, "xl/"))
        return fs_fail_at(error, outer->name, 0,
                          "this is a workbook or a document, which cannot be read; save it as CSV");
    if (++builder->members == MOST_MEMBERS)
        return fs_fail_at(error, outer->name, 0, "holds more than %d files; split it",
                          MOST_MEMBERS);
    g_autofree char *path = g_utf8_make_valid(member->path, -1);
    g_autofree char *name = g_strconcat(outer->name, "/", path, NULL);
    g_autofree char *own_folders = g_path_get_dirname(member->path);
    g_autofree char *folders = g_build_filename(outer->folders, own_folders, NULL);
    Item item = {name, member->path, folders, fs_path_kind(member->path),
                 .depth = outer->depth + 1};
    if (item.kind == FS_PATH_NO_TABLE)
        return skip_other_file(builder, name);
    if (member->is_link)
        return skip(builder, "links in archives", name);
    g_autoptr(FsArchive) inner = fs_archive_open_member(archive, name, error);
    return inner && add_item(builder, inner, &item, error);
}

static bool add_item(Builder *builder, FsArchive *archive, const Item *item, GError **error)
{
    FsMember member;
    if (!fs_archive_next(archive, &member, error))
        return false;
    if (!member.path)
        return skip(builder, "empty files", item->name);
    if (!fs_archive_is_bundle(archive))
        return add_table(builder, archive, item, error);
    if (item->depth == DEEPEST_ARCHIVE)
        return fs_fail_at(error, item->name, 0,
                          "archives nest more than %d deep; unpack the outer ones first",
                          DEEPEST_ARCHIVE);
    if (item->depth == 0 && builder->read_ahead)
        fs_archive_read_ahead(archive);
    while (member.path)
        if (!add_member(builder, archive, item, &member, error) ||
            !fs_archive_next(archive, &member, error))
            return false;
    return true;
}

bool fs_catalog_build(FsCatalog *catalog, const FsFile *file, size_t index, FsReading *reading,
                      bool read_ahead, FsProgress *progress, GError **error)
{
    *catalog = (FsCatalog){
        .file = file,
        .reading = reading,
        .order = (uint64_t)index * MOST_MEMBERS * FS_ORDER_STEP,
        .parts = g_array_new(false, false, sizeof(FsPart)),
        .tables = g_ptr_array_new_with_free_func((GDestroyNotify)fs_table_free),
        .replies = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
        .names = g_string_chunk_new(64),
    };
    Builder builder = {catalog, read_ahead, 0};
    if (file->kind == FS_PATH_NO_TABLE)
        return skip_other_file(&builder, file->name);
    Item item = {file->name, file->path ? file->path : file->name, file->folders, file->kind, 0};
    g_autoptr(FsArchive) archive = fs_archive_open(file->path, file->name, progress, error);
    if (!archive || !add_item(&builder, archive, &item, error))
        return false;
    if (catalog->tables->len == 0 && !fs_archive_is_bundle(archive))
        fs_archive_skip_rest(archive, file->size);
    return true;
}

void fs_catalog_clear(FsCatalog *catalog)
{
    if (!catalog->file)
        return;
    g_array_unref(catalog->parts);
    g_ptr_array_unref(catalog->tables);
    g_ptr_array_unref(catalog->replies);
    g_string_chunk_free(catalog->names);
}

static bool load_file(const FsPart *part, GPtrArray *tracks, GError **error)
{
    const FsCatalog *catalog = part->catalog;
    const FsFile *file = catalog->file;
    FsMember member;
    g_autoptr(FsArchive) archive = fs_archive_open(file->path, file->name, NULL, error);
    if (!archive || !fs_archive_next(archive, &member, error))
        return false;
    if (!member.path)
        return fs_fail_at(error, file->name, 0, "changed while it was being read; try again");
    g_autoptr(FsText) text =
        fs_text_open(archive, file->name, catalog->reading->overrides->encoding, error);
    for (size_t count = 0; text && (count == 0 || text->length > 0); count++) {
        g_autoptr(FsTable) table =
            open_next(text, part->node, count, catalog->order + count, catalog->reading, error);
        if (!table)
            return false;
        if (fs_table_names_nodes(table))
            return fs_fail_at(
                error, file->name, table->layout.header.line,
                "this table names nodes and the first does not; put each in a file of its own");
        /* Room to spare is never touched, and so costs less than growing. */
        uint64_t rows = count == 0 ? estimate_rows(file, archive, table) : 0;
        size_t width = fs_table_sheet_width(table);
        g_auto(FsSheet) sheet =
            fs_sheet_new(width, MIN(rows + rows / 8, MOST_CELLS_RESERVED / width));
        if (!fs_table_read(table, text, &sheet, error) ||
            !fs_tracks_from_sheet(table, &sheet, NULL, file->name, tracks, error))
            return false;
    }
    return text;
}

bool fs_part_load(const FsPart *part, GPtrArray *tracks, GError **error)
{
    if (!part->shelf)
        return load_file(part, tracks, error);
    FsReading *reading = part->catalog->reading;
    FsTable *table = part->table;
    g_auto(FsSheet) sheet = fs_sheet_new(!table         ? 2
                                         : part->values ? table->first_value + part->values->len
                                                        : fs_table_sheet_width(table),
                                         0);
    if (!fs_pool_fetch(reading->pool, part->shelf, &sheet, error))
        return false;
    if (table)
        return fs_tracks_from_sheet(table, &sheet, part->values, table->name, tracks, error);
    reading->samples += sheet.count;
    g_ptr_array_add(tracks, fs_track_of_series(&sheet, part->reply->name.metric, part->reply->unit,
                                               part->file));
    return true;
}
