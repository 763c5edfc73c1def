/* Appends to a stream as its only writer. Every message names the sequence that it must follow, so
 * a flush succeeds only if the stream has the whole chain and nothing between. After another writer
 * has come between, some later messages may still be stored by chance: so one that must not stand
 * without the others is added after a flush. For one thread at a time. */
#pragma once

#include "jetstream/link.h"

typedef struct {
    const FsNats *link;
    const char *stream;
    uint64_t writer;   /* a random number in all its messages */
    uint64_t last;     /* the sequence of the last that was added */
    GPtrArray *unsure; /* the messages up to that which are not known to be stored */
    size_t unsure_bytes;
} FsChain;

#define FS_WRITER_HEADER "Writer"

FsChain fs_chain_after(const FsNats *link, const char *stream, uint64_t last);
void fs_chain_clear(FsChain *chain);

/* Takes the message. Both fail with FS_ERROR_BUSY if another writer has come between. */
bool fs_chain_add(FsChain *chain, natsMsg *message, GError **error);
bool fs_chain_flush(FsChain *chain, GError **error);
