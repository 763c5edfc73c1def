/* The service in the guest of the libvirt experiments. A request is three numbers in 32 bytes:
 * microseconds of work, records to read from the disk through the page cache, and the KiB that
 * should have leaked by now. The answer is one byte. */
#include <err.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { PORT = 81, RECORD = 64 << 10, PAGE = 4 << 10, MOST_LEAKED = 512 << 20, REQUEST = 32 };
enum { LONG_GAP = 500 }; /* microseconds */

static int disk;
static long records;
static char *heap;
static size_t leaked;

static void leak(size_t bytes)
{
    bytes = bytes < MOST_LEAKED ? bytes / PAGE * PAGE : MOST_LEAKED;
    if (bytes < leaked) {
        madvise(heap + bytes, leaked - bytes, MADV_DONTNEED);
        leaked = bytes;
    }
    for (; leaked < bytes; leaked += PAGE)
        heap[leaked] = 1;
}

static void read_record(long index)
{
    static char record[RECORD];
    if (pread(disk, record, RECORD, index * RECORD) != RECORD)
        err(1, "cannot read the disk");
}

static long microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* Costs the host the same however fast it emulates: a long gap is time that the guest was denied.
 */
static void work(long left)
{
    for (long before = microseconds(), now; left > 0; before = now) {
        now = microseconds();
        left -= now - before < LONG_GAP ? now - before : 0;
    }
}

static void serve(char *request)
{
    work(strtol(request, &request, 10));
    for (long reads = strtol(request, &request, 10); reads > 0; reads--)
        read_record(random() % records);
    leak(strtoul(request, NULL, 10) << 10);
}

static void load_records(void)
{
    disk = open("/dev/vda", O_RDONLY);
    if (disk < 0)
        err(1, "cannot open the disk");
    records = lseek(disk, 0, SEEK_END) / RECORD;
    for (long i = 0; i < records; i++)
        read_record(i);
    posix_fadvise(disk, 0, 0, POSIX_FADV_RANDOM);
}

static int start_listening(void)
{
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(PORT)};
    if (setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) ||
        bind(listener, (struct sockaddr *)&address, sizeof address) || listen(listener, 8))
        err(1, "cannot listen");
    return listener;
}

int main(void)
{
    heap = mmap(NULL, MOST_LEAKED, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (heap == MAP_FAILED)
        err(1, "cannot reserve memory");
    madvise(heap, MOST_LEAKED, MADV_NOHUGEPAGE);
    load_records();

    /* A migration leaves the old connection dead but open, so a new one replaces it. */
    struct pollfd sockets[] = {{start_listening(), POLLIN, 0}, {-1, POLLIN, 0}};
    int *client = &sockets[1].fd;
    while (poll(sockets, 2, -1) > 0) {
        char request[REQUEST + 1] = "";
        if (sockets[0].revents) {
            close(*client);
            *client = accept(sockets[0].fd, NULL, NULL);
        } else if (recv(*client, request, REQUEST, MSG_WAITALL) == REQUEST) {
            serve(request);
            send(*client, ".", 1, MSG_NOSIGNAL);
        } else {
            close(*client);
            *client = -1;
        }
    }
    err(1, "cannot wait for requests");
}
