#include <signal.h>
#include <sys/resource.h>

#include "fixture.h"

#define EARLY "time,a\n0,1\n100,2\n"
#define LATE "time,a\n100,3\n200,4\n"

static void test_names_and_places(void)
{
    put("f/eu/north/web/2024/01/10.0.0.1.csv", EARLY);
    put("f/March/db/db.example.com.TSV", EARLY);
    put("f/2013-8/7", EARLY);
    expect(LIST("f"), "7 a 0=1 100=2\n:db:db.example.com a 0=1 100=2\n"
                      "eu/north:web:10.0.0.1 a 0=1 100=2\n");
}

static void test_one_node_over_time(void)
{
    put("f/eu/old/1.csv", EARLY);
    put("f/eu/new/1.csv", "time,b,a\n100,5,3\n200,6,4\n");
    expect(LIST("f"), "eu::1 b 100=5 200=6\neu::1 a 0=1 100=2 200=4\n1 repeats\n");
}

static void test_namesakes(void)
{
    put("f/first/web/1.csv", EARLY);
    put("f/first/db/1.csv", EARLY);
    expect(LIST("f"), "first:db:db/1 a 0=1 100=2\nfirst:web:web/1 a 0=1 100=2\n");
    expect(LIST("f/first/web", "f/first/db/1.csv"), "db/1 a 0=1 100=2\nweb/1 a 0=1 100=2\n");
    put("f/second/web/1.csv", LATE);
    expect(LIST("f"), "first:db:db/1 a 0=1 100=2\n:web:web/1 a 0=1 100=3 200=4\n1 repeats\n");
    expect_table("time,datacenter,cluster,node,a\n0,eu,web,1,1\n0,us,web,1,2\n",
                 "eu:web:eu/web/1 a 0=1\nus:web:us/web/1 a 0=2\n");
}

static void test_files_met_twice(void)
{
    put("f/web/1.csv", EARLY);
    g_assert_cmpint(symlink("..", "f/web/loop"), ==, 0);
    expect(LIST("f/web/1.csv", "f", "./f/", "f/web/../web/1.csv"), ":web:1 a 0=1 100=2\n");
}

static void test_other_files(void)
{
    put("f/1.csv", EARLY);
    put("f/.hidden.csv", "x");
    put("f/README", "time,a\n0,1\n");
    put("f/notes.txt", "Taken in March, by the night shift.\n");
    put("f/new.csv", "");
    expect(LIST("f"), "1 a 0=1 100=2\n1 empty files: f/new.csv\n"
                      "3 files that are not tables: f/.hidden.csv\n");
    expect(LIST("f/new.csv"), "error: f/new.csv: found no table");
    expect(LIST("absent"), "error: absent: No such file");
    put("f/2.txt", "0,1\n60,2\n");
    expect(LIST("f"), "error: f/2.txt:1: found no header");
}

static void test_archives(void)
{
    put("web/1.csv", EARLY);
    put("2.csv", LATE);
    put("__MACOSX/1.csv", "x");
    pack("2.csv.gz", LIST("2.csv"));
    expect(LIST("2.csv.gz"), "2 a 100=3 200=4\n");
    for (const char *const *path = LIST("a.tar", "a.tar.xz", "a.zip", "a.7z"); *path; path++) {
        pack(*path, LIST("web/1.csv", "__MACOSX/1.csv", "2.csv.gz"));
        g_autofree char *expected = g_strdup_printf(
            "2 a 100=3 200=4\n:web:1 a 0=1 100=2\n1 files that are not tables: %s/__MACOSX/1.csv\n",
            *path);
        expect(LIST(*path), expected);
    }
    pack("b.zip", LIST("a.tar"));
    pack("c.zip", LIST("b.zip"));
    pack("d.zip", LIST("c.zip"));
    pack("e.zip", LIST("d.zip"));
    expect(LIST("e.zip"), "error: e.zip/d.zip/c.zip/b.zip/a.tar: archives nest more than 4 deep");
    put("xl/workbook.xml", "<");
    pack("book.zip", LIST("xl/workbook.xml"));
    expect(LIST("book.zip"), "error: book.zip: this is a workbook");
}

static void expect_error_or(const char *path, int threads, const char *whole)
{
    g_autofree char *result = read_with(LIST(path), (FsInputOptions){.threads = threads});
    if (!g_str_has_prefix(result, "error: "))
        g_assert_cmpstr(result, ==, whole); /* only padding or an index was lost */
}

static void test_damaged_archives(void)
{
    g_autoptr(GString) table = g_string_new("time,a\n");
    for (int row = 0; row < 200; row++)
        g_string_append_printf(table, "%d,%d\n", row, row * row);
    put("1.csv", table->str);
    put("2.csv", table->str);
    for (const char *const *path = LIST("a.tar", "a.tar.gz", "a.tar.xz", "a.zip", "a.csv.gz");
         *path; path++) {
        pack(*path, g_str_has_suffix(*path, "csv.gz") ? LIST("1.csv") : LIST("1.csv", "2.csv"));
        g_autofree char *whole = read_with(LIST(*path), (FsInputOptions){0}), *bytes = NULL;
        g_assert_false(g_str_has_prefix(whole, "error"));
        gsize size;
        g_file_get_contents(*path, &bytes, &size, NULL);
        for (int at = 16; at<(int)size; at += size> 4096 ? 16 : 3) {
            put_bytes(*path, bytes, at);
            expect_error_or(*path, at / 3 % 3, whole);
            if (!g_str_has_suffix(*path, "z"))
                continue; /* no checksum covers all of it */
            bytes[at] ^= 1;
            put_bytes(*path, bytes, (gssize)size);
            expect_error_or(*path, at / 3 % 3, whole);
            bytes[at] ^= 1;
        }
    }
}

static void test_joined_gzip_files(void)
{
    g_autoptr(GString) joined = g_string_new(NULL);
    for (const char *const *table = LIST(EARLY, LATE); *table; table++) {
        put("1.csv", *table);
        pack("1.csv.gz", LIST("1.csv"));
        g_autofree char *bytes = NULL;
        gsize size;
        g_file_get_contents("1.csv.gz", &bytes, &size, NULL);
        g_string_append_len(joined, bytes, (gssize)size);
    }
    put_bytes("1.csv.gz", joined->str, (gssize)joined->len + 1); /* and a zero of padding */
    expect(LIST("1.csv.gz"), "1 a 0=1 100=3 200=4\n1 repeats\n");
}

static void test_standard_input(void)
{
    int ends[2];
    g_assert_cmpint(pipe(ends), ==, 0);
    g_assert_cmpint(write(ends[1], EARLY, strlen(EARLY)), ==, strlen(EARLY));
    close(ends[1]);
    g_assert_cmpint(dup2(ends[0], STDIN_FILENO), ==, STDIN_FILENO);
    expect_with(LIST("-", "-"), (FsInputOptions){0}, "stdin a 0=1 100=2\n");
}

static void test_full_disk(void)
{
    put("t.csv", "time,node,a\n0,x,1\n");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){8, usual.rlim_max});
    g_autofree char *result = read_with(LIST("t.csv"), (FsInputOptions){.memory_budget = 1});
    setrlimit(RLIMIT_FSIZE, &usual);
    g_assert_true(g_str_has_prefix(result, "error: cannot keep samples in a temporary file"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_TEST(names_and_places);
    ADD_TEST(one_node_over_time);
    ADD_TEST(namesakes);
    ADD_TEST(files_met_twice);
    ADD_TEST(other_files);
    ADD_TEST(archives);
    ADD_TEST(damaged_archives);
    ADD_TEST(joined_gzip_files);
    ADD_TEST(standard_input);
    ADD_TEST(full_disk);
    return g_test_run();
}
