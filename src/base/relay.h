/* Lets parallel jobs write one file in the order of their numbers, in bounded memory. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct FsRelay FsRelay;

FsRelay *fs_relay_new(FILE *file);
void fs_relay_free(FsRelay *relay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsRelay, fs_relay_free)

/* Writes and empties the job's text if it is the job's turn. A large text waits for that. */
void fs_relay_offer(FsRelay *relay, size_t job, GString *text);

/* Waits for the job's turn, writes the text and passes the turn on. Every job that starts calls
 * this once. Returns the errno of the first write that failed, or 0. */
int fs_relay_finish(FsRelay *relay, size_t job, GString *text);
