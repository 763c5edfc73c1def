#include "agent/gauge.h"

#include <math.h>
#include <pthread.h>

#include "agent/child.h"
#include "base/error.h"
#include "base/option.h"
#include "remote/promql.h"

static bool probe(const FsSloConfig *slo, FsHttp *http, const atomic_bool *stop, double *value,
                  GError **error)
{
    g_auto(FsHttpAnswer) answer = {0};
    g_autoptr(GError) cause = NULL;
    g_autofree char *origin = fs_url_origin(slo->probe);
    if (fs_http_send(http,
                     &(FsHttpRequest){.url = slo->probe, .timeout = slo->timeout, .stop = stop},
                     &answer, &cause) &&
        answer.status >= 400)
        fs_fail(&cause,
                answer.status >= 500 || answer.status == 429 ? FS_ERROR_SYSTEM : FS_ERROR_INPUT,
                "%s answered %ld", origin, answer.status);
    if (!cause || cause->code == FS_ERROR_SYSTEM)
        *value = 1000 * (cause ? slo->timeout : answer.seconds);
    if (!cause)
        return true;
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

static bool run_program(const FsSloConfig *slo, const atomic_bool *stop, double *value,
                        GError **error)
{
    g_autofree char *output = fs_child_output(slo->program, slo->timeout, stop, error);
    double number = NAN;
    if (!output)
        return false;
    if (!fs_text_to_number(output, &number))
        return fs_fail(error, FS_ERROR_INPUT, "%s did not print one plain number", slo->program[0]);
    *value = number;
    return true;
}

FsSloReading fs_slo_read(const FsSloConfig *slo, FsHttp *http, const atomic_bool *stop)
{
    g_autoptr(GError) error = NULL;
    double value = NAN, lowest, highest;
    if (slo->probe)
        probe(slo, http, stop, &value, &error);
    else if (slo->program)
        run_program(slo, stop, &value, &error);
    else if (fs_promql_now(http, slo->prometheus, slo->promql, slo->timeout, stop, &lowest,
                           &highest, &error))
        value = CLAMP(slo->is_upper ? highest : lowest, -DBL_MAX, DBL_MAX);
    return (FsSloReading){value, error ? g_strdup(error->message) : NULL};
}

typedef struct {
    FsGauges *gauges;
    const FsSloConfig *slo;
    pthread_t thread;
    uint64_t asked, answered; /* rounds */
    int64_t began;            /* the reading under way, on the monotonic clock; or 0 */
    bool has_news;
    FsSloReading news;
} Gauge;

struct FsGauges {
    pthread_mutex_t lock;
    pthread_cond_t asking, answering;
    atomic_bool stop;
    uint64_t round;
    size_t count;
    Gauge *all;
    FsSloReading *readings;
};

static void *work(void *data)
{
    Gauge *gauge = data;
    FsGauges *gauges = gauge->gauges;
    g_autoptr(FsHttp) http = gauge->slo->program ? NULL : fs_http_new(&gauge->slo->access);
    pthread_mutex_lock(&gauges->lock);
    while (!gauges->stop) {
        if (gauge->answered == gauge->asked) {
            pthread_cond_wait(&gauges->asking, &gauges->lock);
            continue;
        }
        uint64_t round = gauge->asked;
        gauge->began = g_get_monotonic_time();
        pthread_mutex_unlock(&gauges->lock);
        FsSloReading reading = fs_slo_read(gauge->slo, http, &gauges->stop);
        pthread_mutex_lock(&gauges->lock);
        g_free(gauge->news.fault);
        gauge->news = reading;
        gauge->has_news = true;
        gauge->answered = round;
        gauge->began = 0;
        pthread_cond_signal(&gauges->answering);
    }
    pthread_mutex_unlock(&gauges->lock);
    return NULL;
}

FsGauges *fs_gauges_start(const FsAgentConfig *config)
{
    size_t count = config->slos->len;
    FsGauges *gauges = g_new(FsGauges, 1);
    *gauges = (FsGauges){PTHREAD_MUTEX_INITIALIZER,  PTHREAD_COND_INITIALIZER,
                         PTHREAD_COND_INITIALIZER,   .count = count,
                         .all = g_new(Gauge, count), .readings = g_new0(FsSloReading, count)};
    for (size_t i = 0; i < count; i++) {
        gauges->all[i] = (Gauge){.gauges = gauges, .slo = fs_config_slo(config, i)};
        if (pthread_create(&gauges->all[i].thread, NULL, work, &gauges->all[i]) != 0)
            g_error("cannot start a thread for each of %zu SLOs", count);
    }
    return gauges;
}

void fs_gauges_stop(FsGauges *gauges)
{
    pthread_mutex_lock(&gauges->lock);
    gauges->stop = true;
    pthread_cond_broadcast(&gauges->asking);
    pthread_mutex_unlock(&gauges->lock);
    for (size_t i = 0; i < gauges->count; i++) {
        pthread_join(gauges->all[i].thread, NULL);
        g_free(gauges->all[i].news.fault);
        g_free(gauges->readings[i].fault);
    }
    g_free(gauges->all);
    g_free(gauges->readings);
    g_free(gauges);
}

/* A probe that has been out for longer than its bound is a violation already. */
static double value_so_far(const Gauge *gauge)
{
    double milliseconds = (double)(g_get_monotonic_time() - gauge->began) / 1000;
    return gauge->slo->probe && gauge->began && milliseconds > gauge->slo->bound ? milliseconds
                                                                                 : NAN;
}

const FsSloReading *fs_gauges_read(FsGauges *gauges, double patience)
{
    int64_t until = g_get_monotonic_time() + (int64_t)(patience * 1e6);
    struct timespec deadline = {until / 1000000, until % 1000000 * 1000};
    pthread_mutex_lock(&gauges->lock);
    gauges->round++;
    for (Gauge *gauge = gauges->all; gauge < gauges->all + gauges->count; gauge++)
        gauge->asked = gauges->round;
    pthread_cond_broadcast(&gauges->asking);
    for (size_t i = 0; i < gauges->count; i++) {
        Gauge *gauge = &gauges->all[i];
        while (gauge->answered != gauge->asked &&
               pthread_cond_clockwait(&gauges->answering, &gauges->lock, CLOCK_MONOTONIC,
                                      &deadline) == 0)
            continue;
        g_free(gauges->readings[i].fault);
        gauges->readings[i] =
            gauge->has_news ? gauge->news : (FsSloReading){value_so_far(gauge), NULL};
        gauge->news.fault = NULL;
        gauge->has_news = false;
    }
    pthread_mutex_unlock(&gauges->lock);
    return gauges->readings;
}
