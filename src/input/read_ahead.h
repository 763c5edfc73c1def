/* A thread that fills parcels ahead of the one that uses them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *path; /* of a member that starts here */
    bool is_link;
    GError *error;
    size_t size;
    char bytes[256 << 10];
} FsParcel;

/* Fills an empty parcel. False if it is the last. */
typedef bool (*FsParcelFill)(void *context, FsParcel *parcel);

typedef struct FsReadAhead FsReadAhead;

/* NULL if no thread can be started. */
FsReadAhead *fs_read_ahead_new(FsParcelFill fill, void *context);
void fs_read_ahead_free(FsReadAhead *ahead);

/* Waits for the next parcel, which lasts until the next call. After the last, gives that again. */
FsParcel *fs_read_ahead_take(FsReadAhead *ahead);
