/* The shapes that tools export, beyond the samples in tests/data/formats. */
#include "fixture.h"

static void expect_json(const char *text, const char *expected)
{
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');
    put("t.json", json);
    expect(LIST("t.json"), expected);
}

static void test_labels_in_names(void)
{
    expect_table("Time,\"up{job=\"\"web\"\", instance=\"\"a\"\", x=\"\"1,\\\"\"\"\"}\",b\n0,1,2\n",
                 "t b 0=2\n:web:a up{x=\"1,\\\"\"} 0=1\n");
    expect_table("Time;{__name__=\"up\", instance=\"a\"};{instance=\"b\"}\n0;1;2\n",
                 "a up 0=1\nb t 0=2\n");
    expect_table("Time;cpu.mean {cpu: cpu0, host: a}\n0;1\n", "a cpu.mean{cpu=\"cpu0\"} 0=1\n");
    expect_table("Time;m{namespace=\"shop\",pod=\"cart-5d9c7b6f4-x2k9q\"}\n0;1\n",
                 ":shop/cart:shop/cart-5d9c7b6f4-x2k9q m 0=1\n");
    expect_table("Time;m{b=\"1\", a=\"2\"}\n0;1\n", "t m{b=\"1\", a=\"2\"} 0=1\n");
    expect_table("Time;node;m{host=\"a\"}\n0;x;1\n", "x m{host=\"a\"} 0=1\n");
    expect_table(
        "Series;Time;Value\nm{host=\"a\"};0;1\nm{host=\"b\"};0;2\nn{host=\"a\"};0;3\nk;0;4\n",
        "a m 0=1\na n 0=3\nb m 0=2\nt k 0=4\n");
    put("f/1.csv", "Time;m{instance=\"a\",job=\"web\"}\n0;1\n");
    put("f/2.csv", "Time;n{instance=\"a\"}\n0;2\n");
    expect(LIST("f"), ":web:a m 0=1\n:web:a n 0=2\n");
}

static void test_legends_in_free_text(void)
{
    expect_table("Time,web-1 - CPU usage,web-2 - CPU usage\n0,1,2\n",
                 "web-1 CPU usage 0=1\nweb-2 CPU usage 0=2\n");
    expect_table("Time,cpu ash,cpu elm,mem ash,mem elm\n0,1,2,3,4\n",
                 "ash cpu 0=1\nash mem 0=3\nelm cpu 0=2\nelm mem 0=4\n");
    expect_table("Time,10.0.0.1,10.0.0.2\n0,1,2\n", "10.0.0.1 t 0=1\n10.0.0.2 t 0=2\n");
    expect_table("Time,Metric,Value\n0,a:9100 - up,1\n0,up - b:9100,2\n",
                 "a:9100 up 0=1\nb:9100 up 0=2\n");
    put("Load-data-2026-03-04 10_00_00.csv", "Time,web1,web2\n0,1,2\n");
    expect(LIST("Load-data-2026-03-04 10_00_00.csv"), "web1 Load 0=1\nweb2 Load 0=2\n");
    static const char *const metrics[] = {
        "disk read,disk write,net read,net write",
        "avg cpu,max cpu,avg memory,max memory",
        "p50 latency,p90 latency,p99 latency,p999 latency",
        "cpu0 load,cpu1 load,cpu2 load,cpu3 load",
        "eth0 bytes,eth1 bytes,eth0 errors,eth1 errors",
        "2xx requests,3xx requests,4xx requests,5xx requests",
        "Committed memory,Active memory,Dirty memory,Shared memory",
        "value-0,value-1,value-2,value-3",
        "x1,x2,x3,x4",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(metrics); i++) {
        g_auto(GStrv) names = g_strsplit(metrics[i], ",", -1);
        g_autofree char *table = g_strdup_printf("Time,%s\n0,1,1,1,1\n", metrics[i]);
        g_autofree char *expected = g_strdup_printf("t %s 0=1\nt %s 0=1\nt %s 0=1\nt %s 0=1\n",
                                                    names[0], names[1], names[2], names[3]);
        expect_table(table, expected);
    }
}

static void test_units_in_cells(void)
{
    expect_table("t,a,b,c,d\n0,512 B,900 \u00b5s,999,1.5 kb/s\n1,1.5 KiB,2 mins,1.2 K,2 Mb/s\n",
                 "t a <B> 0=512 1=1536\nt b <s> 0=0.0009 1=120\nt c 0=999 1=1200\n"
                 "t d <bit/s> 0=1500 1=2000000\n");
    expect_table("t,a,b,c\n0,12 req/s,$3.50,21.5\u00b0C\n1,1.2K req/s,$4,-3 \u00b0C\n",
                 "t a <req/s> 0=12 1=1200\nt b <$> 0=3.5 1=4\nt c <\u00b0C> 0=21.5 1=-3\n");
    expect_table("t,wait [ms],used_mb\n0,12,900 MB\n1,1.5 s,1.2 GB\n",
                 "t wait [ms] <ms> 0=12 1=1500\nt used_mb 0=900 1=1200\n");
    expect_table("t,metric,value\n0,a,5%\n0,b,2 KiB\n0,c,7\n",
                 "t a <%> 0=5\nt b <B> 0=2048\nt c 0=7\n");
    expect_table("t,metric,window,value\n0,a,5 min,1\n", "t a{window=\"5 min\"} 0=1\n");
    expect_table("t,a,rack,code\n0,1,1b,5xx\n", "t a 0=1\n2 text columns: t.csv: \"rack\"\n");
    expect_table("t,a\n0,12\n1,15 ms\n",
                 "error: t.csv:3: \"15 ms\" in column \"a\" and the cells above");
    expect_table("t,a\n0,1 s\n1,2 s\n2,5 MB\n",
                 "error: t.csv:4: \"5 MB\" in column \"a\" is in another kind");
}

static void test_sadf(void)
{
    expect_table("a;-1;0;LINUX-RESTART\t(2 CPU)\n"
                 "# hostname;interval;timestamp;CPU;%user\na;60;60;-1;1,50\na;60;60;0;2,00\n"
                 "a;-1;70;COM one; two\n"
                 "# hostname;interval;timestamp;DEV;tps\na;60;60;sda;3,00\n"
                 "# hostname;interval;timestamp;tps\na;60;60;4,00\na;-1;70;LINUX-RESTART\t(2 CPU)\n"
                 "# hostname;interval;timestamp;INTR;CPU*\na;60;60;sum;5,00;6,00\n"
                 "# hostname;interval;timestamp;call/s;retrans/s\na;60;60;0,00;7,00\n"
                 "# hostname;interval;timestamp;estres/s;retrans/s\na;60;60;0,00;8,00\n"
                 "# hostname;interval;timestamp;manufact;product;BUS;idvendor;idprod;maxpower\n"
                 "a;60;60;1;1d6b;2;0;Linux;Hub\n",
                 "a %user 60=1.5\na %user{CPU=\"0\"} 60=2\na tps{DEV=\"sda\"} 60=3\na tps 60=4\n"
                 "a intr/s{INTR=\"sum\"} 60=5\na intr/s{CPU=\"0\",INTR=\"sum\"} 60=6\n"
                 "a call/s 60=0\na retrans/s 60=7\na estres/s 60=0\na retrseg/s 60=8\n"
                 "1 lines above a header: t.csv:1: \"a;-1;0;LINUX-RESTART (2 CPU)\"\n"
                 "2 restarts and comments of sysstat: t.csv:5: \"COM one\"\n");
    expect_table("# hostname;interval;timestamp;CPU;%idle[...];kbavail\na;60;60;-1;1.50;2\n",
                 "a %idle 60=1.5\na kbavail 60=2\n");
    expect_table("# hostname;interval;timestamp;CPU;%idle[...]\na;60;60;-1;1.50;0;2.50\n",
                 "error: t.csv:1: sadf -h gives one name");
}

static void test_pmrep(void)
{
    expect_table(
        "Host,Interval,Time,\"kernel.all.load-1 minute\",\"disk.dev.read[sda]\"\n"
        "a,0,1970-01-01 01:00:00 UTC+1,2.130,\na,1,1970-01-01 05:30:01 UTC+5:30,2.120,9.998\n",
        "a kernel.all.load-1 minute 0=2.13 1=2.12\na disk.dev.read[sda] 1=9.998\n");
}

static void test_performance_logs(void)
{
    expect_table("\"(PDH-CSV 4.0) (UTC)(0)\",\"\\\\esx\\Vcpu(1:a)\\% "
                 "Used\",\"\\\\esx\\Vcpu(1:a)\\% Used\",\n"
                 "\"01/02/1970 00:00:00\",\"1.50\",\"2.50\",\n",
                 "esx Vcpu(1:a)\\% Used 86400=1.5\nesx Vcpu(1:a)\\% Used#1 86400=2.5\n");
    expect_table("\n\"(PDH-TSV 4.0) (India Standard "
                 "Time)(-330)\"\t\"\\\\A\\Memory\\Pages/sec\"\t\"A note\"\n"
                 "\"01/02/1970 05:30:00.000\"\t\"1\"\t\" \"\nExiting, please wait...\n",
                 "A Memory\\Pages/sec 86400=1\n1 empty columns: t.csv: \"A note\"\n"
                 "1 rows of units, totals or text: t.csv:4: \"Exiting, please wait...\"\n");
}

static void test_influxdb(void)
{
    expect_table(
        "#datatype,string,long,dateTime,double,string,string\n"
        ",result,table,_time,_value,_field,_measurement\n,,0,0,1,n,all\n,,1,0,5 days,up,all\n\n"
        "#datatype,string,long,string,string,string,double,dateTime,string,string\n"
        ",result,table,_measurement,_field,name,_value,_time,host,status\n"
        ",,2,diskio,reads,sda,2,0,a,200\n\n"
        ",result,table,_time,_measurement,host,used,free\n,_result,3,0,mem,a,3,4\n",
        "a diskio.reads{name=\"sda\",status=\"200\"} 0=2\na mem.used 0=3\na mem.free 0=4\n"
        "t all.n 0=1\n1 text values: t.csv:4: \"5 days\"\n");
}

static void test_influxdb_defaults(void)
{
    expect_table(
        "#default,mean,,,,,a\n,result,table,_time,_value,_field,host\n,,0,0,1,f,\n,,0,1,2,f,\n"
        "#default,max,,,,,a\n,result,table,_time,_value,_field,host\n,,0,0,3,f,\n,,0,1,4,f,\n"
        "#default,last,,b,,,g\n,result,table,host,_time,_value,_field\n,,0,,0,5,\n"
        "#group,false,false,true,false,false,true\n,result,table,host,_time,_value,_field\n,,0,,0,"
        "6,h\n",
        "a f{result=\"mean\"} 0=1 1=2\na f{result=\"max\"} 0=3 1=4\nb g 0=5\nt h 0=6\n");
}

static void test_tables_one_below_another(void)
{
    expect_table(
        "\"Time\",\"a\"\n\"0\",\"1\"\n\"Time\",\"b, c\"\n\"0\",\"2\"\n\n\"Time\",d,e\n0,3,4\n",
        "t a 0=1\nt b, c 0=2\nt d 0=3\nt e 0=4\n");
    expect_table("\"Time\",\"a\"\n\"0\",\"1\"\n\"b, c\",\"Time\"\n\"2\",\"0\"\n",
                 "t a 0=1\nt b, c 0=2\n");
    expect_table("time,a\n0,1\ntime,node,a\n0,x,1\n", "error: t.csv:3: this table names nodes");
    expect_table("time,a\n0,1\nServer B\ntime,b\n0,1\n", "error: t.csv:3: the row has 1 cell");
    expect_table("time,node,a\n0,x,1\nTotal,,1\n0,y,2\n(2 rows)\n",
                 "x a 0=1\ny a 0=2\n2 rows of units, totals or text: t.csv:3: \"Total\"\n");
    expect_table("node,time,a\nx,0,1\nx,,2\n", "error: t.csv:3: the time \"\" is empty");
}

static void test_prometheus_replies(void)
{
    expect_json(
        "{'status':'success','data':{'resultType':'matrix','result':["
        "{'values':[[0.5,'1'],[60,'NaN'],[120,'+Inf']],"
        " 'metric':{'__name__':'up','job':'web','instance':'a','value':'x'}},"
        "{'metric':{'instance':'b'},'value':[0,'2']},{'metric':{'code':'500'},'values':[[0,'3']]},"
        "{'metric':{},'histograms':[[0,{'count':'1','buckets':[[0,'1','2','1']]}]]}]}}",
        "b t 0=2\nt t{code=\"500\"} 0=3\n:web:a up{value=\"x\"} 0.5=1\n1 infinite values: t.json\n"
        "1 native histograms: t.json\n1 series without samples: t.json\n");
    expect_json("[{'metric':{'host':'a'},'values':[[0,'1']]}]\n[{'metric':{'host':'a'},'values':[["
                "1,'2']]}]",
                "a t 0=1 1=2\n");
    expect_json("{'status':'error','errorType':'timeout','error':'too slow'}",
                "error: t.json:1: the server answered with the error \"too slow\"");
    expect_json("{'resultType':'matrix',\n'result':[{'metric':{},'values':[[0,",
                "error: t.json:2: the JSON is cut short");
    expect_json("{'resultType':\n\nmatrix}", "error: t.json:3: the JSON is malformed");
    expect_json("{'panels':[]}", "error: t.json: this is JSON, but no reply");
    put("f/dashboard.json", "{\"panels\":[]}");
    put("f/book.xlsx", "");
    put("f/1.json", "{\"resultType\":\"vector\",\"result\":[{\"metric\":{},\"value\":[0,\"1\"]}]}");
    expect(LIST("f"), "1 1 0=1\n1 files that are not tables: f/dashboard.json\n"
                      "1 workbooks, which have to be saved as CSV: f/book.xlsx\n");
}

static void test_cloudwatch_replies(void)
{
    expect_json("{'MetricDataResults':["
                "{'Id':'a','Label':'AWS/EC2 i-0abc12 CPU','Timestamps':[60,0],'Values':[2,1]},"
                "{'Id':'b','Label':'Sum','Timestamps':['1970-01-01T01:00:00+01:00'],'Values':[3],"
                " 'Messages':[{'Code':'x','Value':'y'}]},"
                "{'Id':'c','Label':'Sum','Timestamps':[0],'Values':[4]},"
                "{'Id':'c','Label':'Sum','Timestamps':[60],'Values':[5]}],"
                "'Messages':[{'Code':'x','Value':'y'}]}",
                "i-0abc12 CPU 0=1 60=2\nt Sum{id=\"b\"} 0=3\nt Sum{id=\"c\"} 0=4 60=5\n");
    expect_json("[{'Label':'ash CPUUtilization','Timestamps':[0],'Values':[1]},"
                "{'Label':'elm CPUUtilization','Timestamps':[0],'Values':[2]}]",
                "ash CPUUtilization 0=1\nelm CPUUtilization 0=2\n");
    expect_json("{'Datapoints':[{'Timestamp':60,'Average':1,'Maximum':2,'Unit':'Percent'},"
                "{'Average':3,'Timestamp':0}],'Label':'CPU'}",
                "t CPU{statistic=\"Average\"} <Percent> 0=3 60=1\nt CPU{statistic=\"Maximum\"} "
                "<Percent> 60=2\n");
    expect_json("{'MetricDataResults':[{'Timestamps':[0,1],'Values':[1]}]}",
                "error: t.json:1: a series has 2 times but 1 values");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_TEST(labels_in_names);
    ADD_TEST(legends_in_free_text);
    ADD_TEST(units_in_cells);
    ADD_TEST(sadf);
    ADD_TEST(pmrep);
    ADD_TEST(performance_logs);
    ADD_TEST(influxdb);
    ADD_TEST(influxdb_defaults);
    ADD_TEST(tables_one_below_another);
    ADD_TEST(prometheus_replies);
    ADD_TEST(cloudwatch_replies);
    return g_test_run();
}
