#include "store/shelf.h"

#include "base/error.h"
#include "store/shelf_sqlite.h"

FsShelf *fs_shelf_open(const char *place, FsShelfAccess access, GError **error)
{
    if (!*place || strstr(place, "://")) {
        fs_fail(error, FS_ERROR_USAGE, "--db takes the path of a file, not \"%s\"", place);
        return NULL;
    }
    return fs_sqlite_shelf_open(place, access, error);
}

void fs_shelf_close(FsShelf *shelf)
{
    if (shelf)
        shelf->to->close(shelf);
}

bool fs_shelf_damaged(const FsShelf *shelf, const char *detail, GError **error)
{
    return fs_fail(error, FS_ERROR_STORE,
                   "%s is damaged (%s); restore it from a backup, or import into a new file",
                   shelf->place, detail);
}
