#include "input/pool.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"

enum { LARGEST_BATCH = 64 << 20 };

struct FsPool {
    pthread_mutex_t lock;
    size_t batch_size, room;
    GPtrArray *kept;
    int file;
    uint64_t file_size;
};

FsPool *fs_pool_new(size_t budget, int threads)
{
    /* Each thread holds a batch twice while it sorts it. */
    size_t batch_size = MIN(budget / 8 / (size_t)MAX(threads / 2, 1), LARGEST_BATCH);
    FsPool *pool = g_new(FsPool, 1);
    *pool = (FsPool){PTHREAD_MUTEX_INITIALIZER, batch_size, budget / 4 * 3,
                     g_ptr_array_new_with_free_func(g_free), .file = -1};
    return pool;
}

void fs_pool_free(FsPool *pool)
{
    if (pool->file >= 0)
        close(pool->file);
    g_ptr_array_unref(pool->kept);
    g_free(pool);
}

size_t fs_pool_batch_size(const FsPool *pool)
{
    return pool->batch_size;
}

static bool fail_on_disk(GError **error)
{
    return fs_fail(error, FS_ERROR_SYSTEM,
                   "cannot keep samples in a temporary file in %s: %s; free some space there, or "
                   "set TMPDIR to another folder",
                   g_get_tmp_dir(), g_strerror(errno));
}

/* Finds the batch a place. If that is in memory, the pool now owns `bytes`. */
static bool claim(FsPool *pool, char *bytes, size_t size, FsPiece *start, GError **error)
{
    bool claimed = true;
    pthread_mutex_lock(&pool->lock);
    if (size <= pool->room) {
        pool->room -= size;
        g_ptr_array_add(pool->kept, bytes);
        *start = (FsPiece){.place = (uintptr_t)bytes};
    } else {
        if (pool->file < 0) {
            g_autofree char *path = g_build_filename(g_get_tmp_dir(), "forestall-XXXXXX", NULL);
            pool->file = g_mkstemp(path);
            claimed = (pool->file >= 0 && unlink(path) == 0) || fail_on_disk(error);
        }
        *start = (FsPiece){.place = pool->file_size, .on_disk = true};
        pool->file_size += size;
    }
    pthread_mutex_unlock(&pool->lock);
    return claimed;
}

static bool transfer(FsPool *pool, bool write, char *bytes, size_t size, uint64_t place,
                     GError **error)
{
    for (size_t done = 0; done < size;) {
        off_t offset = (off_t)(place + done);
        ssize_t count = write ? pwrite(pool->file, bytes + done, size - done, offset)
                              : pread(pool->file, bytes + done, size - done, offset);
        if (count <= 0)
            return fail_on_disk(error);
        done += (size_t)count;
    }
    return true;
}

/* Counts each shelf's arrivals, and lists the shelves that have any. Returns false if some shelf's
 * rows are not together. */
static bool count_arrivals(const uint32_t *owners, size_t count, FsShelf *shelves, GArray *touched)
{
    if (!owners) {
        shelves->arriving = (uint32_t)count;
        g_array_append_val(touched, (uint32_t){0});
        return true;
    }
    size_t runs = 0;
    for (size_t row = 0, end; row < count; row = end, runs++) {
        for (end = row + 1; end < count && owners[end] == owners[row];)
            end++;
        if (shelves[owners[row]].arriving == 0)
            g_array_append_val(touched, owners[row]);
        shelves[owners[row]].arriving += (uint32_t)(end - row);
    }
    return runs == touched->len;
}

/* A counting sort. It uses `arriving` as each shelf's cursor, and puts the counts back. */
static uint32_t *sort_rows(const uint32_t *owners, size_t count, FsShelf *shelves,
                           const GArray *touched)
{
    uint32_t *order = g_new0(uint32_t, count), end = 0;
    g_autofree uint32_t *counts = g_new(uint32_t, touched->len);
    for (guint i = 0; i < touched->len; i++) {
        FsShelf *shelf = &shelves[g_array_index(touched, uint32_t, i)];
        counts[i] = shelf->arriving;
        shelf->arriving = end;
        end += counts[i];
    }
    for (uint32_t row = 0; row < count; row++)
        order[shelves[owners[row]].arriving++] = row;
    for (guint i = 0; i < touched->len; i++)
        shelves[g_array_index(touched, uint32_t, i)].arriving = counts[i];
    return order;
}

static char *gather(char *out, const char *column, const uint32_t *order, size_t first, size_t rows)
{
    if (!order)
        return mempcpy(out, column + first * FS_SHEET_CELL, rows * FS_SHEET_CELL);
    for (size_t row = first; row < first + rows; row++, out += FS_SHEET_CELL)
        memcpy(out, column + (size_t)order[row] * FS_SHEET_CELL, FS_SHEET_CELL);
    return out;
}

bool fs_pool_store(FsPool *pool, FsSheet *sheet, const uint32_t *owners, FsShelf *shelves,
                   GError **error)
{
    if (sheet->count == 0)
        return true;
    g_autoptr(GArray) touched = g_array_new(false, false, sizeof(uint32_t));
    g_autofree uint32_t *order = count_arrivals(owners, sheet->count, shelves, touched)
                                     ? NULL
                                     : sort_rows(owners, sheet->count, shelves, touched);
    size_t size = touched->len * sizeof(FsPiece) + sheet->count * sheet->width * FS_SHEET_CELL;
    char *bytes = g_malloc(size), *out = bytes;
    FsPiece start;
    bool claimed = claim(pool, bytes, size, &start, error);
    g_autofree char *spilled = start.on_disk ? bytes : NULL;
    if (!claimed)
        return false;
    for (size_t i = 0, first = 0; i < touched->len; i++) {
        FsShelf *shelf = &shelves[g_array_index(touched, uint32_t, i)];
        FsPiece piece = {start.place + (uint64_t)(out - bytes), shelf->arriving, start.on_disk};
        out = mempcpy(out, &shelf->last, sizeof shelf->last);
        for (size_t column = 0; column < sheet->width; column++)
            out = gather(out, sheet->columns[column], order, first, piece.rows);
        first += piece.rows;
        shelf->last = piece;
        shelf->rows += piece.rows;
        shelf->arriving = 0;
    }
    sheet->count = 0;
    return !spilled || transfer(pool, true, spilled, size, start.place, error);
}

bool fs_pool_fetch(FsPool *pool, const FsShelf *shelf, FsSheet *sheet, GError **error)
{
    fs_sheet_reserve(sheet, shelf->rows);
    g_autofree char *buffer = NULL;
    sheet->count = shelf->rows;
    for (FsPiece piece = shelf->last; piece.rows > 0;) {
        size_t column_size = (size_t)piece.rows * FS_SHEET_CELL;
        size_t size = sizeof piece + sheet->width * column_size;
        const char *bytes = (const char *)(uintptr_t)piece.place;
        if (piece.on_disk) {
            bytes = buffer = g_realloc(buffer, size);
            if (!transfer(pool, false, buffer, size, piece.place, error))
                return false;
        }
        sheet->count -= piece.rows;
        for (size_t column = 0; column < sheet->width; column++)
            memcpy(fs_sheet_end(sheet, column), bytes + sizeof piece + column * column_size,
                   column_size);
        memcpy(&piece, bytes, sizeof piece);
    }
    sheet->count = shelf->rows;
    return true;
}
