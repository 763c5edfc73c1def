/* A parcel of an agent's journal, as the server takes it. The input is spliced into a real one, and
 * its first two bytes say where. */
#include <glib/gstdio.h>

#include "fuzz.h"
#include "journal/mirror.h"

static char *folder;
static FsJournal *journal;
static GBytes *real;

static void remove_journal(void)
{
    fs_journal_close(journal);
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_unlink(path);
    }
    g_rmdir(folder);
}

static void make_journal(void)
{
    folder = g_dir_make_tmp("forestall-fuzz-XXXXXX", NULL);
    g_autofree char *path = g_build_filename(folder, "journal.db", NULL);
    g_autofree char *owner = g_uuid_string_random();
    journal = fs_journal_open(path, FS_JOURNAL_SCRATCH, NULL);
    fs_journal_begin(journal);
    fs_journal_put(journal, "owner", owner, strlen(owner));
    FsEntry entry = fs_entry_new("notice", 1000);
    fs_journal_add(journal, &entry);
    FsJournalSlo slo = {.name = "shop", .unit = "ms", .targets = "db"};
    fs_journal_add_reading(journal, fs_journal_describe_slo(journal, &slo), 1000, 1);
    g_assert_true(fs_journal_commit(journal, NULL));
    bool is_all;
    int64_t reached;
    real = fs_mirror_pack(journal, "agent", 0, &is_all, NULL);
    g_assert_true(fs_mirror_apply(journal, real, &reached, NULL));
    atexit(remove_journal);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!journal)
        make_journal();
    if (size < 2)
        return 0;
    gsize length;
    const uint8_t *bytes = g_bytes_get_data(real, &length);
    guint from = data[0] % length, to = MIN(from + data[1], length);
    GByteArray *spliced = g_byte_array_append(g_byte_array_new(), bytes, from);
    g_byte_array_append(spliced, data + 2, (guint)size - 2);
    g_autoptr(GBytes) parcel =
        g_byte_array_free_to_bytes(g_byte_array_append(spliced, bytes + to, (guint)length - to));
    g_autofree char *owner = fs_mirror_owner(parcel);
    g_autoptr(GError) error = NULL;
    int64_t reached;
    bool is_applied = owner && fs_mirror_apply(journal, parcel, &reached, &error);
    g_assert_true(!owner || is_applied == !error);
    return 0;
}
