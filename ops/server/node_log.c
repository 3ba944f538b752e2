#include "ops/server/node_log.h"

#include <string.h>

#include "engine/base/public_id.h"

enum {
    FIELDS_MAX = 10
};

/* Starts zeroed, and so always ends with a NULL key. */
struct log_line {
    struct log_field list[FIELDS_MAX + 1];
    char ids[FIELDS_MAX][ID_TEXT_SIZE];
    int count;
};

static void add(struct log_line *line, struct log_field field)
{
    line->list[line->count++] = field;
}

static void add_text(struct log_line *line, const char *key, const char *text)
{
    if (text != NULL) {
        add(line, LOG_TEXT(key, text));
    }
}

/* As the API writes it, so that one search finds both. */
static void add_id(struct log_line *line, const char *key, enum id_kind kind, int64_t id)
{
    add_text(line, key, id != 0 ? id_format(kind, id, line->ids[line->count]) : NULL);
}

void node_log_report(struct log *log, const struct report *report)
{
    static const struct {
        const char *message;
        const char *key;
        enum log_level level;
        enum id_kind id_kind; /* 0 if the value is a plain number */
        bool has_cause;
    } LINES[] = {
        [REPORT_REGISTERED] = {"holding a lease", "node", LOG_LEVEL_INFO, .id_kind = ID_NODE},
        [REPORT_RETIRED] = {"lost the lease", "matches", .level = LOG_LEVEL_WARN},
        [REPORT_ADOPTED] = {"adopted", "matches", .level = LOG_LEVEL_INFO},
        [REPORT_INCIDENT_BEGAN] = {"incident began", "ago_ms", LOG_LEVEL_WARN, .has_cause = true},
        [REPORT_INCIDENT_ENDED] = {"incident ended", "lasted_ms", LOG_LEVEL_INFO,
                                   .has_cause = true},
        [REPORT_INTERVENTION_BEGAN] = {"following an operator's order", "intervention",
                                       LOG_LEVEL_WARN, .id_kind = ID_INTERVENTION},
        [REPORT_INTERVENTION_ENDED] = {"an operator's order is over", "intervention",
                                       LOG_LEVEL_INFO, .id_kind = ID_INTERVENTION},
        [REPORT_DAMAGED] = {"a match does not replay", "match", LOG_LEVEL_ERROR,
                            .id_kind = ID_MATCH},
        [REPORT_REJECTED] = {"the database refuses a write", "match", LOG_LEVEL_ERROR,
                             .id_kind = ID_MATCH},
    };
    enum report_kind kind = report->kind;
    struct log_line line = {0};
    if (LINES[kind].id_kind != 0) {
        add_id(&line, LINES[kind].key, LINES[kind].id_kind, report->value);
    } else {
        add(&line, LOG_INT(LINES[kind].key, report->value));
    }
    add_text(&line, "cause", LINES[kind].has_cause ? cause_name(report->cause) : NULL);
    log_write_fields(log, LINES[kind].level, LINES[kind].message, line.list);
}

void node_log_event(struct log *log, const struct match *match, const struct event *event)
{
    /* Pauses come for all matches at once, and would crowd out the line that gives their cause. */
    static const struct {
        const char *message;
        enum log_level level;
    } LINES[] = {
        [EVENT_STARTED] = {"match started", LOG_LEVEL_INFO},
        [EVENT_MOVED] = {"moved", LOG_LEVEL_DEBUG},
        [EVENT_ELIMINATED] = {"a seat went out", LOG_LEVEL_INFO},
        [EVENT_UNDONE] = {"undone", LOG_LEVEL_DEBUG},
        [EVENT_PAUSED] = {"match paused", LOG_LEVEL_DEBUG},
        [EVENT_RESUMED] = {"match resumed", LOG_LEVEL_DEBUG},
        [EVENT_ENDED] = {"match ended", LOG_LEVEL_INFO},
    };
    if (!log_is_on(log, LINES[event->kind].level)) {
        return;
    }
    struct log_line line = {0};
    char move[MOVE_TEXT_SIZE];
    add_id(&line, "match", ID_MATCH, match->roster.id);
    add(&line, LOG_INT("seq", event->seq));
    if (event->kind == EVENT_STARTED) {
        add(&line, LOG_INT("stake", match->roster.terms.stake));
    } else if (event->kind == EVENT_MOVED) {
        move_format(event->moved.move, move);
        add_text(&line, "move", move);
        add(&line, LOG_INT("used_ms", event->moved.used_ms));
    } else if (event->kind == EVENT_ELIMINATED) {
        add(&line, LOG_INT("seat", event->eliminated.seat));
        add_text(&line, "reason", reason_name(event->eliminated.reason));
    } else if (event->kind == EVENT_PAUSED) {
        add_text(&line, "cause", cause_name(event->paused.cause));
    } else if (event->kind == EVENT_ENDED) {
        add_text(&line, "outcome", outcome_name(event->ended.outcome));
        add_text(&line, "reason", reason_name(event->ended.reason));
    }
    log_write_fields(log, LINES[event->kind].level, LINES[event->kind].message, line.list);
}

/* Reads are many and change nothing. A 429 or a 404 for no route can come at a flood's rate. */
static enum log_level level_of(const struct sent_reply *reply)
{
    const char *method = reply->log->method;
    if (reply->status == 500) {
        return LOG_LEVEL_ERROR;
    }
    bool changes = method != NULL && strcmp(method, "GET") != 0;
    return changes && reply->status != 429 ? LOG_LEVEL_INFO : LOG_LEVEL_DEBUG;
}

void node_log_reply(struct log *log, const struct sent_reply *reply)
{
    const struct request_log *request = reply->log;
    enum log_level level = level_of(reply);
    if (!log_is_on(log, level)) {
        return;
    }
    struct log_line line = {0};
    add_text(&line, "request", request->id);
    add_text(&line, "method", request->method);
    add_text(&line, "route", request->route);
    add(&line, LOG_INT("status", reply->status));
    add_text(&line, "code", reply->code);
    add_id(&line, "match", ID_MATCH, request->match_id);
    add_id(&line, "player", ID_PLAYER, request->player_id);
    add_id(&line, "member", ID_STAFF, request->member_id);
    add(&line, LOG_INT("took_ms", reply->took_ms));
    log_write_fields(log, level, "request", line.list);
}
