/*
 * The log: JSON lines on a pipe or file, readable text on a terminal. A thread of its own does the
 * writing, so a reader that stalls costs lines, which are counted and reported, and never time.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    LOG_BUFFER_BYTES = 256 * 1024, /* lines that may wait for the writer */
    LOG_CLOSE_WAIT_MS = 2000,
};

enum log_level {
    LOG_LEVEL_DEBUG,
    LOG_LEVEL_INFO,
    LOG_LEVEL_WARN,
    LOG_LEVEL_ERROR,
};

enum log_kind {
    LOG_KIND_TEXT,
    LOG_KIND_INT,
};

struct log_field {
    const char *key;
    enum log_kind kind;
    const char *text;
    int64_t number;
};

/* Keys are our own plain words. A text may be anyone's bytes, or NULL; a long one is cut. */
#define LOG_TEXT(key, value) ((struct log_field){(key), LOG_KIND_TEXT, (value), 0})
#define LOG_INT(key, value) ((struct log_field){(key), LOG_KIND_INT, NULL, (int64_t)(value)})

struct log;

/* Borrows `fd` until the process ends or log_close has drained it. Drops lines below `level`. */
struct log *log_open(int fd, enum log_level level);

/* Waits up to LOG_CLOSE_WAIT_MS for the last lines to leave. */
void log_close(struct log *log);

/* Whether such lines are kept, for a caller whose fields take time to make. */
bool log_is_on(const struct log *log, enum log_level level);

/* log_write(log, LOG_LEVEL_INFO, "message", LOG_TEXT("key", s), ...), from any thread. */
#define log_write(log, level, ...) LOG_WRITE_(log, level, __VA_ARGS__, {0})
#define LOG_WRITE_(log, level, message, ...) \
    log_write_fields(log, level, message, (const struct log_field[]){__VA_ARGS__})

/* `fields` ends with a NULL key. */
void log_write_fields(struct log *log, enum log_level level, const char *message,
                      const struct log_field *fields);

/* How many lines have been lost to a full buffer or a failed write. */
uint64_t log_dropped(struct log *log);

const char *log_level_name(enum log_level level);
