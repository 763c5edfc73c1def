#include "input/dialect.h"

#include "input/splitter.h"

static bool is_named(const GPtrArray *names, size_t column, const char *name)
{
    return column < names->len && g_ascii_strcasecmp(names->pdata[column], name) == 0;
}

static bool has(const GPtrArray *names, const char *name)
{
    for (size_t column = 0; column < names->len; column++)
        if (is_named(names, column, name))
            return true;
    return false;
}

static bool is_perfmon(const GPtrArray *names)
{
    for (size_t column = 0; column < names->len; column++)
        if (g_ascii_strncasecmp(names->pdata[column], "(PDH-", 5) == 0)
            return true;
    return false;
}

static void rename_column(GPtrArray *names, size_t column, char *name)
{
    g_free(names->pdata[column]);
    names->pdata[column] = name;
}

/* sadf writes in capitals the names of the columns that say which CPU or device a row is for. */
static bool is_in_capitals(const char *name)
{
    return *name && strspn(name, G_CSET_A_2_Z) == strlen(name);
}

static const char *adapt_sadf(GPtrArray *names, size_t row_width)
{
    bool is_horizontal = false, has_devices = false;
    for (size_t column = 3; column < names->len; column++) {
        char *name = names->pdata[column];
        if (g_str_has_suffix(name, "[...]")) {
            name[strlen(name) - strlen("[...]")] = '\0';
            is_horizontal = true;
        }
        has_devices |= is_in_capitals(name) && !g_str_equal(name, "CPU");
        /* TCP's and NFS's would be one metric. */
        if (g_str_equal(name, "retrans/s") && is_named(names, column - 1, "estres/s"))
            rename_column(names, column, g_strdup("retrseg/s"));
    }
    if (is_horizontal && (has_devices || row_width > names->len))
        return "sadf -h gives one name to the columns of several devices; export without -h";
    /* Interrupts have a column for all processors, and then one for each. */
    if (is_named(names, names->len - 1, "CPU*")) {
        rename_column(names, names->len - 1, g_strdup("intr/s"));
        for (int cpu = 0; names->len < MIN(row_width, FS_MOST_COLUMNS); cpu++)
            g_ptr_array_add(names, g_strdup_printf("intr/s{CPU=\"%d\"}", cpu));
    }
    return NULL;
}

/* esxtop repeats a counter's path for things of one name. */
static void number_repeats(GPtrArray *names)
{
    g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t column = 0; column < names->len; column++) {
        char *name = names->pdata[column];
        guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(uses, name));
        g_hash_table_insert(uses, name, GUINT_TO_POINTER(earlier + 1));
        if (earlier > 0 && *name)
            rename_column(names, column, g_strdup_printf("%s#%u", name, earlier));
    }
}

static bool is_export(const GPtrArray *names)
{
    static const char *const own[] = {"timestamp", "node", "metric", "value"};
    for (size_t column = 0; column < G_N_ELEMENTS(own); column++)
        if (column >= names->len || !g_str_equal(names->pdata[column], own[column]))
            return false;
    return true;
}

const char *fs_dialect_find(GPtrArray *names, size_t row_width, FsDialect *dialect)
{
    *dialect = FS_PLAIN;
    if (is_named(names, 1, "interval") &&
        ((is_named(names, 0, "hostname") && is_named(names, 2, "timestamp")) ||
         (is_named(names, 0, "host") && is_named(names, 2, "time")))) {
        *dialect = FS_INTERVALS;
        return adapt_sadf(names, row_width);
    }
    if (is_perfmon(names)) {
        *dialect = FS_PERFMON;
        number_repeats(names);
    } else if (has(names, "_measurement") || has(names, "_field") ||
               (is_named(names, 1, "result") && is_named(names, 2, "table"))) {
        *dialect = FS_FLUX;
    } else if (is_export(names)) {
        *dialect = FS_EXPORT;
    }
    return NULL;
}

static FsNameMeaning flux_meaning(FsCell name, FsNameMeaning usual)
{
    static const char *const bookkeeping[] = {"table", "_start", "_stop", NULL};
    if (fs_cell_is_one_of(name, bookkeeping))
        return (FsNameMeaning){FS_NAME_IGNORED, 0};
    if (fs_name_is(name, "result")) /* a label only where a query has several */
        return (FsNameMeaning){FS_NAME_REMARK, FS_RANK_CERTAIN};
    if (fs_name_is(name, "_measurement"))
        return (FsNameMeaning){FS_NAME_FAMILY, FS_RANK_CERTAIN};
    if (fs_name_is(name, "_field"))
        return (FsNameMeaning){FS_NAME_METRIC, FS_RANK_CERTAIN};
    /* The other names are the user's tags and fields. */
    bool is_own = usual.kind == FS_NAME_METRIC || usual.kind == FS_NAME_UNIT ||
                  (usual.kind == FS_NAME_VALUE && *name.text != '_');
    return is_own ? (FsNameMeaning){0} : usual;
}

FsNameMeaning fs_dialect_meaning(FsDialect dialect, const GPtrArray *names, size_t column,
                                 FsNameMeaning usual)
{
    const char *name = names->pdata[column];
    if (dialect == FS_FLUX)
        return flux_meaning((FsCell){name, strlen(name)}, usual);
    if ((dialect == FS_EXPORT && usual.rank == 0 && usual.kind >= FS_NAME_NODE &&
         usual.kind <= FS_NAME_UNIT) ||
        (dialect == FS_INTERVALS && column == 0))
        return (FsNameMeaning){usual.kind, FS_RANK_CERTAIN};
    if (dialect != FS_INTERVALS)
        return usual;
    /* The list of USB devices measures nothing. */
    if (column == 1 || is_named(names, 6, "idvendor") || is_named(names, 4, "idvendor"))
        return (FsNameMeaning){FS_NAME_IGNORED, 0};

    bool is_device = (column == 3 && is_named(names, column, "cpu")) ||
                     (is_in_capitals(name) && g_str_equal(names->pdata[0], "hostname"));
    return is_device ? (FsNameMeaning){FS_NAME_LABEL, FS_RANK_CERTAIN} : usual;
}

bool fs_is_annotation(FsCell start)
{
    for (const char *const *word = (const char *[]){"#datatype", "#group", "#default", NULL}; *word;
         word++) {
        size_t length = strlen(*word);
        if (start.length >= length && memcmp(start.text, *word, length) == 0 &&
            (start.length == length || strchr(",;\t", start.text[length])))
            return true;
    }
    return false;
}

void fs_annotation_read(const FsRows *row, GPtrArray *defaults)
{
    bool has_defaults = fs_name_is(fs_rows_cell(row, 0, 0), "#default");
    g_ptr_array_set_size(defaults, 0);
    for (size_t column = 0; has_defaults && column < MIN(row->width, FS_MOST_COLUMNS); column++) {
        FsCell cell = fs_rows_cell(row, 0, column);
        g_ptr_array_add(defaults, g_strndup(cell.text, cell.length));
    }
}
