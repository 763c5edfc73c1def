/* Sends a fleet's samples by remote write, as Prometheus does: one of each series at a time, 2,000
 * to a request. A node has 10 series, and a job 500 nodes.
 *
 * Usage: write_load URL SERIES FIRST_SECOND STEP TICKS [CHURN [FAULT_SECOND]]
 *
 * It waits for a tick whose time has yet to come. A series is noise around its own level and, on
 * one day in a hundred, is half as high again for 20 minutes. With a CHURN above 0, a node is
 * replaced by a new one every that many ticks. From FAULT_SECOND on, the last series is 1,000 times
 * as high. It prints the time of each tick that was acknowledged, and fails if the server goes
 * away.
 */
#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"
#include "base/time.h"
#include "prometheus/write_request.h"
#include "remote/http.h"

enum { METRICS = 10, NODES_IN_JOB = 500, BATCH = 2000, BUMP = 20 * FS_MINUTE };

static void post(FsHttp *http, const char *url, GByteArray *message)
{
    g_autoptr(GBytes) body = fs_write_request_pack(message);
    g_byte_array_set_size(message, 0);
    FsHttpRequest request = {url,
                             "application/x-protobuf",
                             g_bytes_get_data(body, NULL),
                             g_bytes_get_size(body),
                             "Content-Encoding: snappy",
                             600,
                             4096,
                             NULL};
    for (;; g_usleep(G_USEC_PER_SEC / 10)) {
        g_auto(FsHttpAnswer) answer = {0};
        g_autoptr(GError) error = NULL;
        if (!fs_http_send(http, &request, &answer, &error) || answer.status / 100 == 4) {
            fprintf(stderr, "%s\n", error ? error->message : answer.body->str);
            exit(1);
        }
        if (answer.status / 100 == 2)
            return;
    }
}

static double value_of(int64_t series, int64_t time)
{
    FsRandom own = fs_random_new((uint64_t)series), now = fs_random_fork(own, (uint64_t)time),
             period = fs_random_fork(own, (uint64_t)((time + 37 * series) / BUMP));
    double bump = fs_random_below(&period, 100 * FS_DAY / BUMP) == 0 ? 1.5 : 1;
    return round(100 * fs_random_between(&own, 10, 60) * (bump + 0.05 * fs_random_normal(&now))) /
           100;
}

static void add_series(GByteArray *message, int64_t series, int64_t generation, int64_t time,
                       double value)
{
    char name[32], instance[64], job[32];
    int64_t node = series / METRICS;
    g_snprintf(name, sizeof name, "node_metric_%d", (int)(series % METRICS));
    g_snprintf(instance, sizeof instance,
               "host-%" G_GINT64_FORMAT "-%" G_GINT64_FORMAT ".example.org:9100", node, generation);
    g_snprintf(job, sizeof job, "service-%" G_GINT64_FORMAT, node / NODES_IN_JOB);
    fs_write_request_add(
        message,
        (FsLabel[]){
            {"__name__", name}, {"env", "production"}, {"instance", instance}, {"job", job}},
        4, 1000 * time, value);
}

int main(int argc, char **argv)
{
    int64_t numbers[6] = {[5] = INT64_MAX};
    if (argc < 6 || argc > 8) {
        fputs("Usage: write_load URL SERIES FIRST_SECOND STEP TICKS [CHURN [FAULT_SECOND]]\n",
              stderr);
        return 2;
    }
    for (int i = 2; i < argc; i++)
        numbers[i - 2] = g_ascii_strtoll(argv[i], NULL, 10);
    int64_t count = numbers[0], first = numbers[1], step = numbers[2], ticks = numbers[3],
            churn = numbers[4], fault = numbers[5];
    g_autoptr(FsHttp) http = fs_http_new(&(FsHttpAccess){0});
    g_autoptr(GByteArray) message = g_byte_array_new();
    for (int64_t time = first; time < first + ticks * step; time += step) {
        g_usleep((gulong)MAX(time * G_USEC_PER_SEC - g_get_real_time(), 0));
        for (int64_t series = 0; series < count; series++) {
            add_series(message, series, churn ? (time / step + series / METRICS) / churn : 0, time,
                       value_of(series, time) * (series + 1 == count && time >= fault ? 1000 : 1));
            if ((series + 1) % BATCH == 0 || series + 1 == count)
                post(http, argv[1], message);
        }
        printf("%" G_GINT64_FORMAT "\n", time);
        fflush(stdout);
    }
    return 0;
}
