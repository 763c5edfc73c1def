#include "server/api.h"

/* Messages name the file as the user knows it. */
static void drop_folder(char **text, const char *folder)
{
    GString *shorter = g_string_new(*text);
    g_string_replace(shorter, folder, "", 0);
    g_free(*text);
    *text = g_string_free(shorter, false);
}

bool fs_api_files(FsCall *call, GError **error)
{
    g_autofree char *folder =
        g_strndup(call->upload, (size_t)(strrchr(call->upload, '/') + 1 - call->upload));
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    FsImported imported;
    fs_reader_close(&call->reader);
    if (!fs_library_import(call->library, call->upload, &imported, notes, error)) {
        drop_folder(&(*error)->message, folder);
        return false;
    }
    fs_json_integer(call->json, "nodes", (int64_t)imported.nodes);
    fs_json_integer(call->json, "samples", (int64_t)imported.samples);
    fs_json_open_array(call->json, "notes");
    for (size_t i = 0; i < notes->len; i++) {
        drop_folder((char **)&notes->pdata[i], folder);
        fs_json_text(call->json, NULL, notes->pdata[i]);
    }
    yajl_gen_array_close(call->json);
    return true;
}
