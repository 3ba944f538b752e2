/* Renders one line of the log. Pure. */
#pragma once

#include <stdbool.h>
#include <time.h>

#include "ops/log/log.h"

enum {
    LOG_LINE_BYTES = 4096,      /* PIPE_BUF: a pipe never mixes such a write with another's */
    LOG_LINE_TEXT_BYTES = 1024, /* one value, escaped */
};

struct log_entry {
    struct timespec time;
    enum log_level level;
    const char *message;
    const struct log_field *fields;
};

/* Valid UTF-8 whose only control character is the newline that ends it. */
struct log_line_text {
    char text[LOG_LINE_BYTES];
    size_t length;
};

/* As JSON, or as text for a `terminal`. Fields that do not fit give way to a `truncated` field. */
void log_line_render(struct log_line_text *line, const struct log_entry *entry, bool terminal);
