#include <netinet/in.h>
#include <poll.h>
#include <unistd.h>

#include "../pipeline/small_fleet.h"
#include "server/server.h"

/* The answer is more than the sockets hold, so the server has to wait for the client. */
enum { ANSWER_BYTES = 32 << 20, TICK_MS = 10 };

#define SHORT 0.3
#define LONG 600.0

#define ASK_FOR_ANSWER "GET /large HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
#define BEGIN_UPLOAD                                                                               \
    "POST /api/v1/files?name=a.csv HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999\r\n\r\n"

typedef struct {
    char *folder;
    FsAsset assets[2];
    FsServerOptions options;
    FsServer *server;
    int client;
} Bench;

static void set_up(Bench *bench, const void *limits)
{
    bench->folder = g_dir_make_tmp("limits-XXXXXX", NULL);
    g_autofree char *place = g_build_filename(bench->folder, "fleet.db", NULL);
    static const FsScanOptions scoring = {.threads = 1};
    bench->assets[0] = (FsAsset){"/large", "text/plain", g_malloc0(ANSWER_BYTES), ANSWER_BYTES};
    bench->options = (FsServerOptions){
        .library = fs_library_new(fs_shelf_open(place, FS_SHELF_CREATE, NULL), &scoring, true),
        .assets = bench->assets,
        .scratch = bench->folder,
        .limits = *(const FsTimeLimits *)limits};
    int listener = fs_server_listen("127.0.0.1:0", false, NULL);
    struct sockaddr_in address;
    g_assert_cmpint(getsockname(listener, (void *)&address, &(socklen_t){sizeof address}), ==, 0);
    bench->server = fs_server_start(listener, &bench->options, NULL);
    bench->client = socket(AF_INET, SOCK_STREAM, 0);
    g_assert_cmpint(connect(bench->client, (void *)&address, sizeof address), ==, 0);
}

/* The folder can go only if no part of an upload is left. */
static void tear_down(Bench *bench, const void *limits G_GNUC_UNUSED)
{
    close(bench->client);
    fs_server_stop(bench->server);
    fs_library_free(bench->options.library);
    g_assert_cmpint(g_rmdir(bench->folder), ==, 0);
    g_free(bench->folder);
    g_free((char *)bench->assets[0].data);
}

static void say(const Bench *bench, const char *text)
{
    send(bench->client, text, strlen(text), MSG_NOSIGNAL);
}

/* Sends `drip` again and again. Returns the seconds until it was cut off, or else `most`. */
static double dawdle(const Bench *bench, const char *drip, double most)
{
    g_autoptr(GTimer) timer = g_timer_new();
    while (g_timer_elapsed(timer, NULL) < most) {
        say(bench, drip);
        fs_server_tick(bench->server);
        if (poll(&(struct pollfd){bench->client, POLLRDHUP, 0}, 1, TICK_MS) > 0)
            return g_timer_elapsed(timer, NULL);
    }
    return most;
}

static void test_slow_request(Bench *bench, const void *limits G_GNUC_UNUSED)
{
    say(bench, "GET /");
    g_assert_cmpfloat(dawdle(bench, "a", 30), <, 30);
}

static void test_slow_upload(Bench *bench, const void *limits G_GNUC_UNUSED)
{
    say(bench, BEGIN_UPLOAD);
    double seconds = dawdle(bench, "a", 30);
    g_assert_cmpfloat(seconds, >, SHORT / 2);
    g_assert_cmpfloat(seconds, <, 30);
}

static void test_upload_outlasts_request_limit(Bench *bench, const void *limits G_GNUC_UNUSED)
{
    say(bench, BEGIN_UPLOAD);
    /* Nothing is cut without a tick, so the headers have time to arrive. */
    g_usleep((gulong)(2 * SHORT * G_USEC_PER_SEC));
    g_assert_cmpfloat(dawdle(bench, "a", 2 * SHORT), ==, 2 * SHORT);
}

static size_t take_answer_late(const Bench *bench)
{
    say(bench, ASK_FOR_ANSWER);
    g_assert_cmpint(poll(&(struct pollfd){bench->client, POLLIN, 0}, 1, -1), ==, 1);
    dawdle(bench, "", 2 * SHORT);
    size_t total = 0;
    char piece[1 << 16];
    for (ssize_t size; (size = recv(bench->client, piece, sizeof piece, 0)) > 0;)
        total += (size_t)size;
    return total;
}

static void test_answer_not_taken(Bench *bench, const void *limits G_GNUC_UNUSED)
{
    g_assert_cmpuint(take_answer_late(bench), <, ANSWER_BYTES);
}

static void test_answer_outlasts_request_limit(Bench *bench, const void *limits G_GNUC_UNUSED)
{
    g_assert_cmpuint(take_answer_late(bench), >, ANSWER_BYTES);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *path;
        FsTimeLimits limits;
        void (*run)(Bench *bench, const void *limits);
    } tests[] = {
        {"/limits/request", {SHORT, LONG, LONG}, test_slow_request},
        {"/limits/upload", {LONG, SHORT, LONG}, test_slow_upload},
        {"/limits/long-upload", {SHORT, LONG, SHORT}, test_upload_outlasts_request_limit},
        {"/limits/answer", {LONG, LONG, SHORT}, test_answer_not_taken},
        {"/limits/long-answer", {SHORT, SHORT, LONG}, test_answer_outlasts_request_limit},
    };
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(tests); i++)
        g_test_add(tests[i].path, Bench, &tests[i].limits, set_up, tests[i].run, tear_down);
    return g_test_run();
}
