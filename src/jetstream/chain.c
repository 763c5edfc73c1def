#include "jetstream/chain.h"

#include "base/error.h"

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
    fs_message_set_number(message, chain->last ? "Nats-Expected-Last-Sequence" : "Nats-Expected-Last-Subject-Sequence", chain->last);
    chain->last++;
    fs_message_set_number(message, FS_WRITER_HEADER, chain->writer);
    g_ptr_array_add(chain->unsure, message);
    chain->unsure_bytes += (size_t)natsMsg_GetDataLength(message);
    return (chain->unsure->len < MOST_UNSURE && chain->unsure_bytes < MOST_UNSURE_BYTES) ||
           fs_chain_flush(chain, error);
}

static natsStatus publish(const FsChain *chain, natsMsg *message, jsErrCode *code)
{
    return js_PublishMsg(NULL, chain->link->js, message, NULL, code);
}

/* An answer may have been lost, so a refusal can mean that the message is there already. */
static bool make_sure(const FsChain *chain, natsMsg *message, uint64_t sequence, GError **error)
{
    FsTries tries = fs_tries_begin(chain->link);
    while (fs_tries_go_on(&tries, publish(chain, message, &tries.code))) {
    }
    if (tries.code != JSStreamWrongLastSequenceErr)
        return fs_tries_end(&tries, error);
    g_autoptr(natsMsg) stored = NULL;
    return fs_stream_get(chain->link, chain->stream, sequence, &stored, error) &&
           ((stored && fs_message_number(stored, FS_WRITER_HEADER) == chain->writer) ||
            fs_fail(error, FS_ERROR_BUSY, "another process has begun to write to %s; try again",
                    chain->link->place));
}

/* The answer to the last speaks for all. */
bool fs_chain_flush(FsChain *chain, GError **error)
{
    natsMsg **messages = (natsMsg **)chain->unsure->pdata;
    size_t count = chain->unsure->len;
    for (size_t i = 0; i + 1 < count; i++)
        natsConnection_PublishMsg(chain->link->connection, messages[i]);
    bool is_sure = count > 1 && publish(chain, messages[count - 1], NULL) == NATS_OK, done = true;
    for (size_t i = 0; !is_sure && done && i < count; i++)
        done = make_sure(chain, messages[i], chain->last - count + 1 + i, error);
    g_ptr_array_set_size(chain->unsure, 0);
    chain->unsure_bytes = 0;
    return done;
}
