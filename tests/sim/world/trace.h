/* The readable story of a run, and its first failure. A run is traced only when asked, and tracing
 * changes nothing, so a failed seed is simply run again for its trace. */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "lobby/match/event.h"

enum {
    TRACE_EVERY_MATCH = -1,
    TRACE_TEXT_SIZE = 160
};

struct trace {
    FILE *out;        /* NULL for no trace */
    int64_t match_id; /* whose lines to show, besides those of no match */
};

struct failure {
    const char *check; /* NULL if none failed */
    int64_t match_id;
    int64_t at_ms;
    char detail[TRACE_TEXT_SIZE];
};

struct world;

/* `id` is the match's, or 0. The other arguments are evaluated only if the line is shown. */
#define TRACE(world, id, ...)                                         \
    ((world)->trace.out != NULL && trace_shows(&(world)->trace, (id)) \
         ? trace_line((world), (id), __VA_ARGS__)                     \
         : (void)0)

/* Fails the run unless `holds`. */
#define CHECK(world, holds, check, id, ...) \
    ((holds) ? (void)0 : trace_fail((world), (check), (id), __VA_ARGS__))

bool trace_shows(const struct trace *trace, int64_t match_id);

__attribute__((format(printf, 3, 4))) void trace_line(const struct world *world, int64_t match_id,
                                                      const char *format, ...);

__attribute__((format(printf, 4, 5))) void trace_fail(struct world *world, const char *check,
                                                      int64_t match_id, const char *format, ...);

struct trace_text {
    char text[TRACE_TEXT_SIZE];
};

struct trace_text trace_event(const struct event *event);
