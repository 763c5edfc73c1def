#include "prevent/round.h"

FsRoom *fs_room_of(const FsRound *round, const FsWard *ward, const char *host)
{
    for (size_t i = 0; i < round->rooms->len; i++) {
        FsRoom *room = &g_array_index(round->rooms, FsRoom, i);
        if (room->pool == ward->bounds->pool && room->is_reachable &&
            g_strcmp0(room->name, host) == 0)
            return room;
    }
    return NULL;
}

/* Such a move keeps its room at the destination, but no longer holds up the others. */
bool fs_move_is_lost(const FsRound *round, const FsWard *ward)
{
    return round->now - ward->record.trial.began > 2 * round->policy->options.move_deadline;
}

int fs_moves_under_way(const FsRound *round)
{
    int count = (int)g_hash_table_size(round->promised);
    for (size_t i = 0; i < round->policy->count; i++)
        count += round->policy->wards[i].record.destination &&
                 !fs_move_is_lost(round, &round->policy->wards[i]);
    return count;
}

void fs_room_take(FsRoom *room, const FsWard *ward, FsResource resource, double limit)
{
    for (FsResource each = 0; each < FS_RESOURCES; each++)
        room->free[each] -= each == resource ? limit : ward->record.expected[each];
}

void fs_reserve_for_moves(const FsRound *round)
{
    for (const FsWard *ward = round->policy->wards;
         ward < round->policy->wards + round->policy->count; ward++) {
        FsRoom *room =
            ward->record.destination ? fs_room_of(round, ward, ward->record.destination) : NULL;
        if (room)
            fs_room_take(room, ward, ward->record.trial.resource, ward->record.trial.after);
    }
}

static bool is_near_its_group(const FsRound *round, const FsWard *ward, const char *host)
{
    for (const FsWard *other = round->policy->wards;
         other < round->policy->wards + round->policy->count; other++)
        if (other != ward && g_strcmp0(other->bounds->group, ward->bounds->group) == 0 &&
            (g_strcmp0(other->host, host) == 0 || g_strcmp0(other->record.destination, host) == 0 ||
             g_strcmp0(g_hash_table_lookup(round->promised, other), host) == 0))
            return true;
    return false;
}

FsRoom *fs_place(const FsRound *round, const FsWard *ward, FsResource resource, double limit)
{
    const FsWardBounds *bounds = ward->bounds;
    FsRoom *best = NULL;
    for (size_t i = 0; i < round->rooms->len && round->now >= ward->record.moves_from; i++) {
        FsRoom *room = &g_array_index(round->rooms, FsRoom, i), left = *room;
        fs_room_take(&left, ward, resource, limit);
        if (room->pool != bounds->pool || !room->is_reachable ||
            g_str_equal(room->name, ward->host) ||
            !(left.free[FS_CPU] >= 0 && left.free[FS_MEMORY] >= 0) ||
            (bounds->hosts && !g_strv_contains((const char *const *)bounds->hosts, room->name)) ||
            (bounds->group && is_near_its_group(round, ward, room->name)))
            continue;
        if (!best || room->free[resource] > best->free[resource])
            best = room;
    }
    return best;
}
