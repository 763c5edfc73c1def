/* PREPARE's filter of false alarms: k of the last W predictions have to agree. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { FS_VOTES_NEEDED = 3, FS_VOTES_COUNTED = 4 };

/* Adds a vote to `votes`, which has a bit for each, and says whether enough are for an alert. */
static inline bool fs_vote(uint32_t *votes, bool for_alert, int needed, int counted)
{
    *votes = (*votes << 1 | for_alert) & ((1U << counted) - 1);
    return __builtin_popcount(*votes) >= needed;
}
