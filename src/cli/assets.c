#include "cli/assets.h"

#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n" #name "_end:\n.popsection"); \
    extern const char name[], name##_end[] // NOLINT(bugprone-macro-parentheses): a declarator

EMBED(page_html, FS_WEB_FOLDER "/index.html");
EMBED(page_script, FS_WEB_FOLDER "/app.js");
EMBED(page_style, FS_WEB_FOLDER "/app.css");
EMBED(page_icon, FS_WEB_FOLDER "/icon.svg");
EMBED(api_description, FS_API_DESCRIPTION);

#define BYTES(name) name, (size_t)((uintptr_t)name##_end - (uintptr_t)(name))

static void asset_clear(void *asset)
{
    g_free((char *)((FsAsset *)asset)->data);
}

GArray *fs_assets_load(const char *folder, GError **error)
{
    const FsAsset embedded[] = {
        {"/index.html", "text/html; charset=utf-8", BYTES(page_html)},
        {"/app.js", "text/javascript; charset=utf-8", BYTES(page_script)},
        {"/app.css", "text/css; charset=utf-8", BYTES(page_style)},
        {"/icon.svg", "image/svg+xml", BYTES(page_icon)},
        {"/api/v1/openapi.yaml", "text/yaml; charset=utf-8", BYTES(api_description)},
    };
    g_autoptr(GArray) assets = g_array_new(true, true, sizeof(FsAsset));
    g_array_set_clear_func(assets, asset_clear);
    for (size_t i = 0; i < G_N_ELEMENTS(embedded); i++) {
        FsAsset asset = embedded[i];
        g_autofree char *path =
            folder && asset.data != api_description ? g_strconcat(folder, asset.path, NULL) : NULL;
        if (!path)
            asset.data = g_memdup2(asset.data, asset.size);
        else if (!g_file_get_contents(path, (char **)&asset.data, &asset.size, error))
            return NULL;
        g_array_append_val(assets, asset);
    }
    return g_steal_pointer(&assets);
}
