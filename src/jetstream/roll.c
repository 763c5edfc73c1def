#include "jetstream/roll.h"

#include <pthread.h>

#include "base/error.h"
#include "base/random.h"
#include "base/wire.h"

enum { BEAT_MS = 500, NAP_MS = 50, SETTLING_MS = 700, ABSENT_MS = 5000, JOINING_MS = 15000 };

typedef struct {
    FsPresence presence;
    bool is_leaving;
    int64_t heard; /* in milliseconds */
} Member;

struct FsRoll {
    const FsNats *link;
    uint64_t id;
    char *subject;
    natsSubscription *beats;
    pthread_t thread;
    atomic_bool is_leaving;
    pthread_mutex_t lock; /* over the rest */
    FsPresence own;
    GArray *members;
    int64_t hearing_since, heard_itself;
};

static int64_t steady_milliseconds(void)
{
    return g_get_monotonic_time() / 1000;
}

static void pass_member(FsWire *wire, Member *member)
{
    FsPresence *presence = &member->presence;
    FS_WIRE(wire, presence->id);
    FS_WIRE(wire, member->is_leaving);
    FS_WIRE(wire, presence->is_worker);
    FS_WIRE(wire, presence->pages);
    FS_WIRE(wire, presence->wants_warnings);
    FS_WIRE(wire, presence->is_watched);
    FS_WIRE(wire, presence->newest);
    FS_WIRE(wire, presence->waiting);
    FS_WIRE(wire, presence->imports);
    FS_WIRE(wire, presence->failed_imports);
}

static void beat(FsRoll *roll)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    pthread_mutex_lock(&roll->lock);
    pass_member(&(FsWire){.out = bytes}, &(Member){roll->own, roll->is_leaving, 0});
    pthread_mutex_unlock(&roll->lock);
    /* The library would keep it until the connection is back, when it would be a lie. */
    if (natsConnection_Status(roll->link->connection) == NATS_CONN_STATUS_CONNECTED)
        natsConnection_Publish(roll->link->connection, roll->subject, bytes->data, (int)bytes->len);
}

static int by_id(const void *left, const void *right)
{
    const FsPresence *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

static void hear(FsRoll *roll, const natsMsg *message)
{
    g_autoptr(GBytes) bytes = fs_message_bytes(message);
    FsWire wire = fs_wire_reading(bytes);
    Member member = {.heard = steady_milliseconds()};
    pass_member(&wire, &member);
    pthread_mutex_lock(&roll->lock);
    for (guint i = roll->members->len; i-- > 0;) {
        Member known = g_array_index(roll->members, Member, i);
        if (known.presence.id == member.presence.id || member.heard - known.heard > ABSENT_MS)
            g_array_remove_index_fast(roll->members, i);
    }
    if (!wire.broken && !member.is_leaving)
        g_array_append_val(roll->members, member);
    if (member.presence.id == roll->own.id) {
        if (member.heard - roll->heard_itself > ABSENT_MS / 2)
            roll->hearing_since = member.heard;
        roll->heard_itself = member.heard;
    }
    pthread_mutex_unlock(&roll->lock);
}

static void *keep(void *data)
{
    FsRoll *roll = data;
    for (int64_t due = 0; !roll->is_leaving;) {
        if (steady_milliseconds() >= due) {
            beat(roll);
            due = steady_milliseconds() + BEAT_MS;
        }
        g_autoptr(natsMsg) message = NULL;
        natsStatus status =
            natsSubscription_NextMsg(&message, roll->beats, MAX(due - steady_milliseconds(), 1));
        if (status == NATS_OK)
            hear(roll, message);
        else if (status != NATS_TIMEOUT)
            g_usleep(NAP_MS * 1000);
    }
    beat(roll);
    return NULL;
}

static bool is_heard(FsRoll *roll)
{
    g_autoptr(GArray) call = fs_roll_call(roll);
    return call->len > 0;
}

FsRoll *fs_roll_join(const FsNats *link, FsPresence own, GError **error)
{
    g_autofree char *subject = g_strconcat(link->address.name, ".roll", NULL);
    natsSubscription *beats = fs_nats_subscribe(link, subject, error);
    if (!beats)
        return NULL;
    own.id = (uint64_t)(g_get_real_time() / 1000) << 20 | (g_random_int() & 0xfffff);
    FsRoll *roll = g_new(FsRoll, 1);
    *roll = (FsRoll){link,
                     own.id,
                     g_steal_pointer(&subject),
                     beats,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .own = own,
                     .members = g_array_new(false, false, sizeof(Member))};
    if (pthread_create(&roll->thread, NULL, keep, roll) != 0)
        g_error("cannot start a thread");
    for (int64_t until = steady_milliseconds() + JOINING_MS; !is_heard(roll);
         g_usleep(NAP_MS * 1000)) {
        if (steady_milliseconds() < until)
            continue;
        fs_fail(error, FS_ERROR_SYSTEM,
                "%s does not pass on heartbeats; this user must be allowed to publish and "
                "subscribe to %s",
                link->place, roll->subject);
        fs_roll_leave(roll);
        return NULL;
    }
    return roll;
}

void fs_roll_leave(FsRoll *roll)
{
    if (!roll)
        return;
    roll->is_leaving = true;
    pthread_join(roll->thread, NULL);
    g_array_unref(roll->members);
    g_free(roll->subject);
    g_free(roll);
}

void fs_roll_update(FsRoll *roll, FsPresence own)
{
    pthread_mutex_lock(&roll->lock);
    own.id = roll->own.id;
    roll->own = own;
    pthread_mutex_unlock(&roll->lock);
}

uint64_t fs_roll_id(const FsRoll *roll)
{
    return roll->id;
}

GArray *fs_roll_call(FsRoll *roll)
{
    GArray *call = g_array_new(false, false, sizeof(FsPresence));
    int64_t now = steady_milliseconds();
    pthread_mutex_lock(&roll->lock);
    bool is_sure =
        now - roll->heard_itself < ABSENT_MS / 2 && now - roll->hearing_since > SETTLING_MS;
    for (size_t i = 0; is_sure && i < roll->members->len; i++)
        g_array_append_val(call, g_array_index(roll->members, Member, i).presence);
    pthread_mutex_unlock(&roll->lock);
    g_array_sort(call, by_id);
    return call;
}

FsPresence fs_roll_sum(const GArray *call)
{
    FsPresence sum = {0};
    for (size_t i = 0; i < call->len; i++) {
        const FsPresence *one = &g_array_index(call, FsPresence, i);
        sum.id = !sum.pages && one->pages ? one->id : sum.id;
        sum.is_worker |= one->is_worker;
        sum.pages |= one->pages;
        sum.wants_warnings |= one->wants_warnings;
        sum.is_watched |= one->is_watched;
        sum.newest = MAX(sum.newest, one->newest);
        sum.waiting += one->waiting;
        sum.imports += one->imports;
        sum.failed_imports += one->failed_imports;
    }
    return sum;
}

/* Rendezvous hashing with a bound on the load. */
void fs_roll_deal(const GArray *call, uint64_t *owners, size_t shards)
{
    const FsPresence *all = (const FsPresence *)call->data;
    g_autofree size_t *loads = g_new0(size_t, call->len + 1);
    size_t workers = 0;
    for (size_t i = 0; i < call->len; i++)
        workers += all[i].is_worker;
    for (size_t shard = 0; shard < shards; shard++) {
        size_t best = call->len;
        uint64_t highest = 0;
        for (size_t i = 0; i < call->len; i++) {
            FsRandom random = fs_random_fork(fs_random_new(all[i].id), shard);
            uint64_t draw = fs_random_next(&random);
            if (all[i].is_worker && loads[i] * workers < shards && draw >= highest)
                best = i, highest = draw;
        }
        loads[best]++;
        owners[shard] = best < call->len ? all[best].id : 0;
    }
}
