/* Adds messages to streams. Thread-safe. */
#pragma once

#include "jetstream/link.h"

/* Headers with the sequence that the stream's last message must have, or the subject's. */
#define FS_EXPECTED "Nats-Expected-Last-Sequence"
#define FS_EXPECTED_OF_SUBJECT "Nats-Expected-Last-Subject-Sequence"

/* Tries with patience. `is_stored` is false if such a header did not hold, which may be because an
 * earlier try did store it. */
bool fs_nats_publish(const FsNats *link, natsMsg *message, bool *is_stored, GError **error);

/* Sends them in order, several at a time, and tries once. It fails unless all are stored. */
bool fs_nats_publish_all(const FsNats *link, natsMsg *const *messages, size_t count,
                         GError **error);
