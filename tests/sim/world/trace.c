#include "tests/sim/world/trace.h"

#include <inttypes.h>
#include <stdarg.h>

#include "tests/sim/world/world.h"

bool trace_shows(const struct trace *trace, int64_t match_id)
{
    return match_id == 0 || match_id == trace->match_id || trace->match_id == TRACE_EVERY_MATCH;
}

void trace_line(const struct world *world, int64_t match_id, const char *format, ...)
{
    FILE *out = world->trace.out;
    int64_t now_ms = world_now_ms(world);
    fprintf(out, "%5" PRId64 ".%03" PRId64 "  ", now_ms / 1000, now_ms % 1000);
    if (match_id != 0) {
        fprintf(out, "  match %" PRId64 ": ", match_id);
    }
    va_list arguments;
    va_start(arguments, format);
    vfprintf(out, format, arguments);
    va_end(arguments);
    fputc('\n', out);
}

void trace_fail(struct world *world, const char *check, int64_t match_id, const char *format, ...)
{
    struct failure *failure = &world->failure;
    if (failure->check != NULL) {
        return;
    }
    *failure = (struct failure){check, match_id, world_now_ms(world), ""};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->detail, sizeof failure->detail, format, arguments);
    va_end(arguments);
    TRACE(world, match_id, "FAILED %s: %s", check, failure->detail);
}

#define SAY(...) snprintf(trace_text.text, sizeof trace_text.text, __VA_ARGS__)

static struct trace_text name_seats(unsigned seats)
{
    struct trace_text trace_text;
    int length = SAY("seat%s", __builtin_popcount(seats) > 1 ? "s" : "");
    for (unsigned rest = seats; rest != 0; rest &= rest - 1) {
        trace_text.text[length++] = rest == seats ? ' ' : '+';
        trace_text.text[length++] = (char)('0' + __builtin_ctz(rest));
    }
    trace_text.text[length] = '\0';
    return trace_text;
}

struct trace_text trace_event(const struct event *event)
{
    struct trace_text trace_text = {""};
    char move[MOVE_TEXT_SIZE];
    switch (event->kind) {
    case EVENT_STARTED:
    case EVENT_RESUMED:
        SAY("%s, seat %d has %d", event_kind_name(event->kind), event->turn, event->remaining_ms);
        break;
    case EVENT_MOVED:
        move_format(event->moved.move, move);
        SAY("seat %d moved %s after %d", event->moved.seat, move, event->moved.used_ms);
        break;
    case EVENT_ELIMINATED:
        SAY("seat %d is out (%s), seat %d has %d", event->eliminated.seat,
            reason_name(event->eliminated.reason), event->turn, event->remaining_ms);
        break;
    case EVENT_UNDONE:
        SAY("undone to ply %d, seat %d has %d", event->undone.ply, event->turn,
            event->remaining_ms);
        break;
    case EVENT_PAUSED:
        SAY("paused (%s), seat %d has %d", cause_name(event->paused.cause), event->turn,
            event->remaining_ms);
        break;
    case EVENT_ENDED:
        if (event->ended.winners != 0) {
            SAY("%.20s won (%s)", name_seats(event->ended.winners).text,
                reason_name(event->ended.reason));
        } else {
            SAY("%s (%s)", outcome_name(event->ended.outcome), reason_name(event->ended.reason));
        }
        break;
    }
    return trace_text;
}
