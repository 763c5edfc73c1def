#include "jetstream/chain.h"

#include "base/error.h"
#include "jetstream/publish.h"

enum { MOST_UNSURE = 256, MOST_UNSURE_BYTES = 4 << 20 };

FsChain fs_chain_after(const FsNats *link, const char *stream, uint64_t last)
{
    return (FsChain){link,
                     stream,
                     (uint64_t)g_random_int() << 32 | g_random_int() | 1,
                     last,
                     g_ptr_array_new_with_free_func((GDestroyNotify)natsMsg_Destroy),
                     0};
}

void fs_chain_clear(FsChain *chain)
{
    g_clear_pointer(&chain->unsure, g_ptr_array_unref);
}

bool fs_chain_add(FsChain *chain, natsMsg *message, GError **error)
{
    /* The server takes an expected sequence of 0 for no expectation. */
    fs_message_set_number(message, chain->last ? FS_EXPECTED : FS_EXPECTED_OF_SUBJECT, chain->last);
    chain->last++;
    fs_message_set_number(message, FS_WRITER_HEADER, chain->writer);
    g_ptr_array_add(chain->unsure, message);
    chain->unsure_bytes += (size_t)natsMsg_GetDataLength(message);
    return (chain->unsure->len < MOST_UNSURE && chain->unsure_bytes < MOST_UNSURE_BYTES) ||
           fs_chain_flush(chain, error);
}

/* An answer may have been lost, so a refusal can mean that the message is there already. */
static bool make_sure(const FsChain *chain, natsMsg *message, uint64_t sequence, GError **error)
{
    bool is_stored = false;
    if (!fs_nats_publish(chain->link, message, &is_stored, error))
        return false;
    if (is_stored)
        return true;
    g_autoptr(natsMsg) stored = NULL;
    return fs_stream_get(chain->link, chain->stream, sequence, &stored, error) &&
           ((stored && fs_message_number(stored, FS_WRITER_HEADER) == chain->writer) ||
            fs_fail(error, FS_ERROR_BUSY, "another process has begun to write to %s; try again",
                    chain->link->place));
}

bool fs_chain_flush(FsChain *chain, GError **error)
{
    natsMsg **messages = (natsMsg **)chain->unsure->pdata;
    size_t count = chain->unsure->len;
    bool is_sure = count > 1 && fs_nats_publish_all(chain->link, messages, count, NULL),
         done = true;
    for (size_t i = 0; !is_sure && done && i < count; i++)
        done = make_sure(chain, messages[i], chain->last - count + 1 + i, error);
    g_ptr_array_set_size(chain->unsure, 0);
    chain->unsure_bytes = 0;
    return done;
}
