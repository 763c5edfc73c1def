#include "fixture.h"

static void test_wide(void)
{
    expect_table("timestamp,value,label\n0,1.5,0\n", "t value 0=1.5\nt label 0=0\n");
    expect_table("Time,CPU [%],Mem (KB)\n0,1,2\n", "t CPU [%] <%> 0=1\nt Mem (KB) <KB> 0=2\n");
    expect_table("a, Host Name ,TIME,Cluster,data_center\n1,x,0,web,eu\n2,y,0,,\n",
                 "y a 0=2\neu:web:x a 0=1\n");
    expect_table("time,client,server\n0,1.5,2.5\n", "t client 0=1.5\nt server 0=2.5\n");
}

static void test_long(void)
{
    expect_table("metric,value,node,time,unit\nb,1,x,0,KB\na,2,x,0,\nb,3,x,60,KB\na,4,y,0,\n",
                 "x b <KB> 0=1 60=3\nx a 0=2\ny a 0=4\n");
    expect_table("time,metric,mode,cpu,value\n0,use,idle,0,1\n0,use,idle,1,2\n0,load,,,3\n",
                 "t use{cpu=\"0\",mode=\"idle\"} 0=1\nt use{cpu=\"1\",mode=\"idle\"} 0=2\n"
                 "t load 0=3\n");
    expect_table("time,metric,value,unit\n0,a,1,KB\n1,a,1,MB\n",
                 "error: t.csv: a of t is given both in \"KB\" and in \"MB\"");
}

static void test_labels_in_wide_tables(void)
{
    expect_table("time,device,r\n0,sda,1\n", "t r{device=\"sda\"} 0=1\n");
    expect_table(
        "time,state,pool,r\n0,ok,a,1\n1,bad,a,2\n2,ok,a,3\n0,bad,b,4\n1,ok,b,5\n2,ok,b,6\n",
        "t r{pool=\"a\"} 0=1 1=2 2=3\nt r{pool=\"b\"} 0=4 1=5 2=6\n"
        "1 text columns: t.csv: \"state\"\n");
    expect_table("time,cpu,idle\n0,0,5\n0,1,6\n1,0,7\n1,1,8\n",
                 "t idle{cpu=\"0\"} 0=5 1=7\nt idle{cpu=\"1\"} 0=6 1=8\n");
    expect_table(
        "time,state,cpu,r\n0,ok,1,1\n1,ok,1,2\n1,bad,2,3\n2,ok,1,4\n",
        "t cpu 0=1 1=2 2=1\nt r 0=1 1=3 2=4\n2 repeats\n1 text columns: t.csv: \"state\"\n");
}

static void test_order_repeats_and_gaps(void)
{
    expect_table("time,a,b,c\n2,1,NA,\n1,2,3,\n0,-,Inf,\n1,4,,\n",
                 "t a 1=4 2=1\nt b 1=3\n1 repeats\n1 empty columns: t.csv: \"c\"\n1 infinite "
                 "values: t.csv:4: \"Inf\"\n");
    expect_table("time,a\n", "1 tables without rows: t.csv\n");
}

static void test_saved_forms(void)
{
    static const char *const forms[] = {
        "time,a,b\n0,1.5,2\n60,3,4",
        "time;\ta;\tb\r\n0;\t1.5;\t2\r\n60;\t3;\t4\r\n",
        "\ufefftime\ta\tb\n0\t1,5\t2\n60\t3\t4\n",
        "time | a | b\r0 | 1.5 | 2\r60 | 3 | 4\r",
        "sep=;\ntime;a;b;;\n;;;;\n0;1,5;2;;\n\n60;3;4\n",
        "\"time\",\"a\",\"b\"\r\n\"0\",\"1,5\", \"2\"\r\n60,3,4,\r\n",
        "\ufeffsep=,\n\"time\",a,b\n0,1.5,2\n\ufeffsep=,\n\ufeff\"time\",a,b\n60,3,4\n",
        "\n,time,a,b\n,0,1.5,2\n,time,a,b\n,60,3,4\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        expect_table(forms[i], "t a 0=1.5 60=3\nt b 0=2 60=4\n");
    expect_table("Load report\nDate,2024-01-01\n\ntime,a\n# rebooted, twice\n0,1\n",
                 "t a 0=1\n1 comment lines: t.csv:5: \"# rebooted\"\n"
                 "2 lines above a header: t.csv:1: \"Load report\"\n");
    expect_table(",time,\"a,\n\"\"b\"\"\"\n7,0,1\n",
                 "t a, \"b\" 0=1\n1 columns without a name: t.csv: column 1\n");
}

static void test_formatted_numbers(void)
{
    static const char *const forms[] = {
        "t,a\n0,\"1,234\"\n1,\"-1,234,567.5\"\n2,0.25\n",
        "t;a\n0;1.234\n1;-1.234.567,5\n2;0,25\n",
        "t\ta\n0\t1\u00a0234\n1\t\u22121\u202f234\u202f567,5\n2\t0,25\n",
        "t;a\n0;1'234\n1;\u22121234567.5\n2;0.25\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        expect_table(forms[i], "t a 0=1234 1=-1234567.5 2=0.25\n");
    expect_table("t;a;b;ip\n0;1.234;1.234.567;10.100.200.201\n",
                 "t a 0=1234\nt b 0=1234567\n1 text columns: t.csv: \"ip\"\n");

    /* Too late to tell how the rows above were meant. */
    g_autoptr(GString) late = g_string_new("t;a\n");
    for (int row = 0; row < 10000; row++)
        g_string_append_printf(late, "%d;1.234\n", row);
    expect_table(g_string_append(late, "10000;1.234.567\n")->str,
                 "error: t.csv:6060: \"1.234\" implies a decimal comma");
}

static void test_captions(void)
{
    expect_table(
        "time,client,server\n,ms,ms\n0,1.5,2.5\nTotal,1.5,2.5\nEnd of report\n",
        "t client 0=1.5\nt server 0=2.5\n3 rows of units, totals or text: t.csv:2: \"ms\"\n");
    expect_table("| time | a |\n|---|---|\n| 0 | 1 |\n",
                 "t a 0=1\n1 rows of units, totals or text: t.csv:2: \"---\"\n");
}

static void test_columns_beside_a_long_table(void)
{
    expect_table("time,metric,value,Remarks\n0,a,1,\n1,a,2,checked\n",
                 "t a 0=1 1=2\n1 text columns: t.csv: \"Remarks\"\n");
    expect_table("time,metric,state,value\n0,a,up,1\n0,a,down,2\n1,a,up,3\n1,a,down,4\n",
                 "t a{state=\"up\"} 0=1 1=3\nt a{state=\"down\"} 0=2 1=4\n");
    g_autoptr(GString) table = g_string_new("time,metric,uuid,value\n");
    for (int row = 0; row < 100; row++)
        g_string_append_printf(table, "%d,a,u%d,1\n", row, row);
    expect_table(table->str, "error: t.csv:1: labels such as {uuid=\"u0\"} make each row a series");
}

static void test_spellings_of_names(void)
{
    g_autoptr(GString) table = g_string_new("time,node,metric,value\n");
    g_autoptr(GString) expected = g_string_new("B\u00fcro cpu");
    for (int row = 0; row < 30; row++) {
        const char *node = row == 0 ? "B\u00dcRO" : row == 9 ? "Bu\u0308ro" : "B\u00fcro";
        g_string_append_printf(table, "%d,%s,%s,1\n", row, node, row == 5 ? "CPU" : "cpu");
        g_string_append_printf(expected, " %d=1", row);
    }
    expect_table(table->str, g_string_append_c(expected, '\n')->str);
    expect_table("time,node,a\n0,aB,1\n0,Ab,2\n", "Ab a 0=2\naB a 0=1\n");
    expect_table("time,metric,value\n0,Mb,1\n1,MB,2\n60,Mb,3\n61,MB,4\n",
                 "t Mb 0=1 60=3\nt MB 1=2 61=4\n");
    put("f/2024-01/WEB.csv", "time,CPU\n0,1\n1,2\n");
    put("f/2024-02/web.csv", "time,cpu,b,B\n1,3,1,2\n2,4,,\n3,5,,\n");
    expect(LIST("f"), "web cpu 0=1 1=3 2=4 3=5\nweb b 1=1\nweb B 1=2\n1 repeats\n");
}

static void test_encodings(void)
{
    static const char text[] = "\ufefftime,Größe der Übertragung für Gäste\n0,1\n";
    static const char *const encodings[] = {"UTF-16LE", "UTF-16BE", "WINDOWS-1252"};
    for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
        gsize size;
        g_autofree char *bytes =
            g_convert(text + (i == 2 ? 3 : 0), -1, encodings[i], "UTF-8", NULL, &size, NULL);
        put_bytes("t.csv", bytes, (gssize)size);
        expect(LIST("t.csv"), "t Größe der Übertragung für Gäste 0=1\n");
    }
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        {"0,1\n60,2\n", "1: found no header with a time column"},
        {"a,b\n0,1\n", "1: found no header with a time column"},
        {"time,a,a\n0,1,2\n", "1: two columns are named \"a\""},
        {"time,state\n0,ok\n", "1: no named column holds numbers"},
        {"time,host,a\n0,x,1\n1, ,2\n", "3: the \"host\" cell is empty"},
        {"time,a\n0,1\n\n1,oops\n2,3\n", "4: \"oops\" in column \"a\" is not a number"},
        {"time,a,b\n0,1,2\n1,2", "3: the row has 2 cells but the header has 3"},
        {"date,a\n2024-01-01,1,10:00\n", "2: the row has 3 cells but the header has 2"},
        {"time,a\n1.77262E+12,1\n", "2: the time \"1.77262E+12\" has lost its last digits"},
        {"time,a\n0,1\n1,2,5\n", "3: the row has 3 cells but the header has 2"},
        {"time,a\n0,1\n1,\"2\n2,3\n", "3: a quote is misplaced or never closed"},
        {"time,a\n0,1\n#N/A,2\n", "3: the time \"#N/A\" cannot be read"},
        {"time,a\n0,1\n#time,b\n1,2\n", "3: this may be a comment or another table's header"},
        {"time,a,b\n,1,2\n2024-01-01,1,2\n", "2: the time \"\" is empty"},
        {"time,a\n0,1\nServer B\ntime,a\n0,2\n", "3: the row has 1 cell"},
        {"time,a\n0,1\nTotal,1\n1,2\n", "3: the time \"Total\" cannot be read"},
        {"time,a\n0,1\n1;2\n", "3: the row has 1 cell"},
        {"time,metric,value\n0,a,up\n", "2: \"up\" in column \"value\" is not a number"},
        {"time,a\n0,\"12,34.5\"\n", "2: \"12,34.5\" in column \"a\" is not a plain number"},
        {"time,a\n0,\"1,234\"\n", "2: the comma in \"1,234\" may mark decimals or thousands"},
        {"time;a;b\n0;1,5;1.25\n",
         "2: \"1,5\" implies a decimal comma while other numbers imply a point"},
        {"time;a\n0;1.234,5\n1;0.5\n", "2: \"1.234,5\" implies a decimal comma"},
        {"{\"status\":\"success\"}", " this is JSON"},
        {"time;a\n0;1.234\n1;998\n", " each point has three digits after it"},
        {"PAR1\x15\x04", " this is Parquet"},
        {"\xd0\xcf\x11\xe0", " this is a workbook"},
        {"<!DOCTYPE html>\n", " this is a web page"},
        {"Linux 6.1.0 (web-1) \t03/04/24 \t_x86_64_\t(4 CPU)\n", " this is a report of sar"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *expected = g_strconcat("error: t.csv:", cases[i][1], NULL);
        expect_table(cases[i][0], expected);
    }
}

/* What the first window cannot show. */
static void test_late_surprises(void)
{
    enum { ROWS = 20000 };
    g_autoptr(GString) start = g_string_new("time,a,late,note\n");
    for (int row = 0; row < ROWS; row++)
        g_string_append_printf(start, "%d,NA,,\n", row);
    g_autofree char *lines = g_strnfill(200000, '\n');
    g_autofree char *good = g_strconcat(start->str, "1,2,3,\"a", lines, "b\"\n", NULL);
    expect_table(good, "t a 1=2\nt late 1=3\n1 text columns: t.csv: \"note\"\n");
    g_autofree char *bad = g_strconcat(good, "2,x,3,\n", NULL);
    expect_table(bad, "error: t.csv:220003: \"x\" in column \"a\" is not a number");
}

static void test_limits(void)
{
    g_autoptr(GString) table = g_string_new("time");
    for (int column = 0; column < 250000; column++)
        g_string_append_printf(table, ",m%d", column);
    put("t.csv", table->str);
    expect_with(LIST("t.csv"), (FsInputOptions){0},
                "error: t.csv:1: the table has more than 250000");
    g_autofree char *line = g_strnfill(17 << 20, '1');
    g_string_printf(table, "time,a\n0,%s\n", line);
    expect_table(table->str, "error: t.csv:2: the line is longer than 16 MiB");
    g_string_assign(table, "time,a,id\n");
    for (int row = 0; g_test_thorough() && row <= 2000000; row++)
        g_string_append_printf(table, "%d,1,u%d\n", row, row);
    if (g_test_thorough())
        expect_table(table->str,
                     "error: t.csv:2000002: \"id\" holds more than 2000000 different texts");
}

static void test_choice_of_metrics(void)
{
    put("a.csv", "time,cpu user,mem\n0,1,2\n");
    put("b.csv", "time,metric,device,value\n0,reads,sda,1\n0,writes,sda,2\n0,writes,sdb,3\n");
    expect_with(LIST("a.csv", "b.csv"), (FsInputOptions){.metrics = LIST("cpu*", "reads", "*sdb*")},
                "a cpu user 0=1\nb reads{device=\"sda\"} 0=1\nb writes{device=\"sdb\"} 0=3\n");
}

static void test_estimates_and_totals(void)
{
    put("t.csv", "time,node,metric,value\n0,x,a,1\n0,x,b,\n0,x,a,3\n0,y,b,4\n");
    g_autoptr(FsInput) input = fs_input_open(LIST("t.csv"), &(FsInputOptions){0}, NULL);
    g_assert_cmpuint(fs_input_entry(input, 0)->series, ==, 2);
    g_assert_cmpuint(fs_input_entry(input, 0)->bytes, ==, 3 * 16);
    g_assert_cmpuint(fs_input_entry(input, 1)->series, ==, 1);
    g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func((GDestroyNotify)fs_node_free);
    g_assert_true(fs_input_load(input, 0, nodes, NULL) && fs_input_load(input, 1, nodes, NULL));
    FsInputTotals totals = fs_input_totals(input), expected = {1, 3, 1};
    g_assert_cmpmem(&totals, sizeof totals, &expected, sizeof expected);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_TEST(wide);
    ADD_TEST(long);
    ADD_TEST(labels_in_wide_tables);
    ADD_TEST(order_repeats_and_gaps);
    ADD_TEST(saved_forms);
    ADD_TEST(formatted_numbers);
    ADD_TEST(captions);
    ADD_TEST(columns_beside_a_long_table);
    ADD_TEST(spellings_of_names);
    ADD_TEST(encodings);
    ADD_TEST(refusals);
    ADD_TEST(late_surprises);
    ADD_TEST(limits);
    ADD_TEST(choice_of_metrics);
    ADD_TEST(estimates_and_totals);
    return g_test_run();
}
