/*
 * Callers append lines to one buffer while the writer empties the other. The descriptor stays
 * blocking: O_NONBLOCK would also change it for the shell and whoever else shares it.
 */
#include "ops/log/log.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/base/memory.h"
#include "ops/log/log_line.h"

struct log_buffer {
    char bytes[LOG_BUFFER_BYTES];
    size_t length;
};

struct log {
    int fd;
    bool terminal;
    enum log_level level;
    pthread_t writer;

    pthread_mutex_t mutex; /* guards the rest, but for the buffer that is being written */
    pthread_cond_t changed;
    struct log_buffer buffers[2];
    struct log_buffer *filling;
    uint64_t dropped;
    uint64_t unreported;
    bool closing;
    bool drained;
    bool abandoned; /* log_close gave up waiting, so the writer frees the log */
};

static void render(const struct log *log, struct log_line_text *line, enum log_level level,
                   const char *message, const struct log_field *fields)
{
    struct log_entry entry = {.level = level, .message = message, .fields = fields};
    clock_gettime(CLOCK_REALTIME, &entry.time);
    log_line_render(line, &entry, log->terminal);
}

static bool write_all(int fd, const char *bytes, size_t length)
{
    while (length > 0) {
        ssize_t written = write(fd, bytes, length);
        if (written >= 0) {
            bytes += written;
            length -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

/* Writes whole lines, at most LOG_LINE_BYTES at a time. Returns how many were lost. */
static uint64_t write_buffer(int fd, struct log_buffer *buffer)
{
    uint64_t lost = 0;
    const char *next = buffer->bytes;
    const char *end = next + buffer->length;
    while (next < end) {
        size_t most = end - next < LOG_LINE_BYTES ? (size_t)(end - next) : LOG_LINE_BYTES;
        const char *last = memrchr(next, '\n', most);
        if (!write_all(fd, next, (size_t)(last - next) + 1)) {
            for (const char *c = next; c <= last; c++) {
                lost += *c == '\n';
            }
        }
        next = last + 1;
    }
    buffer->length = 0;
    return lost;
}

static bool report_dropped(const struct log *log, uint64_t count)
{
    struct log_line_text line;
    render(log, &line, LOG_LEVEL_WARN, "log lines dropped",
           (const struct log_field[]){LOG_INT("count", count), {0}});
    return write_all(log->fd, line.text, line.length);
}

/* Called with the mutex, which it lets go of while it writes. */
static void write_round(struct log *log)
{
    struct log_buffer *full = log->filling;
    log->filling = &log->buffers[full == &log->buffers[0]];
    uint64_t unreported = log->unreported;
    pthread_mutex_unlock(&log->mutex);

    uint64_t lost = write_buffer(log->fd, full);
    bool reported = unreported > 0 && report_dropped(log, unreported);

    pthread_mutex_lock(&log->mutex);
    log->dropped += lost;
    log->unreported += lost;
    log->unreported -= reported ? unreported : 0;
}

static void destroy(struct log *log)
{
    pthread_cond_destroy(&log->changed);
    pthread_mutex_destroy(&log->mutex);
    free(log);
}

static void *run_writer(void *context)
{
    struct log *log = context;
    pthread_mutex_lock(&log->mutex);
    while (log->filling->length > 0 || !log->closing) {
        if (log->filling->length > 0) {
            write_round(log);
        } else {
            pthread_cond_wait(&log->changed, &log->mutex);
        }
    }
    log->drained = true;
    bool abandoned = log->abandoned;
    pthread_cond_broadcast(&log->changed);
    pthread_mutex_unlock(&log->mutex);
    if (abandoned) {
        destroy(log);
    }
    return NULL;
}

struct log *log_open(int fd, enum log_level level)
{
    struct log *log = memory_zeroed(1, sizeof *log);
    log->fd = fd;
    log->terminal = isatty(fd) == 1;
    log->level = level;
    log->filling = &log->buffers[0];
    if (pthread_mutex_init(&log->mutex, NULL) != 0 || pthread_cond_init(&log->changed, NULL) != 0 ||
        pthread_create(&log->writer, NULL, run_writer, log) != 0) {
        abort();
    }
    return log;
}

void log_close(struct log *log)
{
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += LOG_CLOSE_WAIT_MS / 1000;

    pthread_mutex_lock(&log->mutex);
    log->closing = true;
    pthread_cond_broadcast(&log->changed);
    for (int status = 0; !log->drained && status == 0;) {
        status = pthread_cond_clockwait(&log->changed, &log->mutex, CLOCK_MONOTONIC, &deadline);
    }
    bool drained = log->drained;
    if (!drained) {
        log->abandoned = true;
        pthread_detach(log->writer);
    }
    pthread_mutex_unlock(&log->mutex);
    if (drained) {
        pthread_join(log->writer, NULL);
        destroy(log);
    }
}

bool log_is_on(const struct log *log, enum log_level level)
{
    return level >= log->level;
}

void log_write_fields(struct log *log, enum log_level level, const char *message,
                      const struct log_field *fields)
{
    if (!log_is_on(log, level)) {
        return;
    }
    struct log_line_text line;
    render(log, &line, level, message, fields);

    pthread_mutex_lock(&log->mutex);
    struct log_buffer *buffer = log->filling;
    if (line.length <= sizeof buffer->bytes - buffer->length) {
        memcpy(buffer->bytes + buffer->length, line.text, line.length);
        buffer->length += line.length;
        pthread_cond_broadcast(&log->changed);
    } else {
        log->dropped++;
        log->unreported++;
    }
    pthread_mutex_unlock(&log->mutex);
}

uint64_t log_dropped(struct log *log)
{
    pthread_mutex_lock(&log->mutex);
    uint64_t dropped = log->dropped;
    pthread_mutex_unlock(&log->mutex);
    return dropped;
}
