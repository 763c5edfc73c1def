/* An INI file as sections of typed settings. Each error names the file and the line. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *key, *value;
    int line;
} FsSetting;

/* [kind] or [kind name]. */
typedef struct {
    const char *file;
    char *kind, *name; /* the name may be "" */
    int line;
    GArray *settings; /* of FsSetting */
} FsSection;

/* Of FsSection. `file` is the text's name, and outlives them. */
GPtrArray *fs_sections_parse(const char *file, const char *text, GError **error);
GPtrArray *fs_sections_load(const char *file, GError **error);

typedef enum {
    FS_FIELD_TEXT,    /* char * */
    FS_FIELD_PATH,    /* char *, from the file's folder */
    FS_FIELD_NAMES,   /* GStrv, with commas between */
    FS_FIELD_COMMAND, /* GStrv, quoted as in a shell */
    FS_FIELD_FLAG,    /* bool */
    FS_FIELD_COUNT,   /* int, from 1 */
    FS_FIELD_NUMBER,  /* double, like the rest */
    FS_FIELD_AMOUNT,  /* from 0 */
    FS_FIELD_BYTES,
    FS_FIELD_SECONDS, /* above 0 */
} FsFieldType;

typedef struct {
    const char *key;
    FsFieldType type;
    void *value; /* left alone if it is not set */
} FsField;

/* `fields` ends with one whose key is NULL. Any other key is an error. */
bool fs_section_read(const FsSection *section, const FsField *fields, GError **error);

/* Sets an error at the key's line, or with NULL at the section's, and returns false. */
bool fs_section_fail(const FsSection *section, const char *key, GError **error, const char *format,
                     ...) G_GNUC_PRINTF(4, 5);
