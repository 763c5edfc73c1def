#include "server/upload.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

#include "server/call.h"

static bool fail_to_keep(GError **error)
{
    return fs_refuse(error, 507, "the server cannot keep the file: %s", g_strerror(errno));
}

bool fs_upload_begin(FsUpload *upload, const char *parent, const char *name, GError **error)
{
    if (!name || !*name || name[0] == '.' || strchr(name, '/') || strlen(name) > NAME_MAX)
        return fs_refuse(error, 400,
                         "name takes the file's name, without a folder or a leading dot");
    g_autofree char *folder = g_build_filename(parent, "upload-XXXXXX", NULL);
    if (!g_mkdtemp(folder))
        return fail_to_keep(error);
    upload->path = g_build_filename(folder, name, NULL);
    upload->folder = g_steal_pointer(&folder);
    return (upload->file = fopen(upload->path, "wxe")) || fail_to_keep(error);
}

bool fs_upload_add(FsUpload *upload, const char *data, size_t size, GError **error)
{
    return fwrite(data, 1, size, upload->file) == size || fail_to_keep(error);
}

bool fs_upload_end(FsUpload *upload, GError **error)
{
    return fclose(g_steal_pointer(&upload->file)) == 0 || fail_to_keep(error);
}

void fs_upload_clear(FsUpload *upload)
{
    if (upload->file)
        fclose(upload->file);
    if (upload->folder) {
        unlink(upload->path);
        rmdir(upload->folder);
    }
    g_free(upload->path);
    g_free(upload->folder);
    *upload = (FsUpload){0};
}
