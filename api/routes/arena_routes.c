/* Arena tournaments, which live in the database: see migrations/functions. Staff read them by
 * the players' handlers, with a caller whose id is 0. */
#include <string.h>
#include <time.h>

#include "api/json/input.h"
#include "api/json/rfc3339.h"
#include "api/json/views.h"
#include "api/rest/pagination.h"
#include "api/rest/staff_action.h"
#include "api/routes/join.h"
#include "api/routes/routes.h"
#include "lobby/store/seating.h"

enum {
    ARENA_NAME_MAX = 80,
    ARENA_DURATION_MIN_MS = 10 * 1000,
    ARENA_DURATION_MAX_MS = 12 * 60 * 60 * 1000,
    ARENA_NOTICE_MAX_DAYS = 366,
    ARENA_PLAYERS_MAX = 2000,
    /* Scheduled or under way. */
    ARENAS_OPEN_MAX = 100,
};

struct arena_plan {
    const char *name;
    enum mode mode;
    enum clock_kind clock;
    int64_t starts_unix_ms; /* a time that has passed means now */
    int64_t duration_ms;
};

static void get_arenas(struct rest_request *request)
{
    static const char *const NAMES[] = {"current", "upcoming", "running", "finished"};
    struct pagination page;
    int filter = pagination_read_status(request, NAMES, sizeof NAMES / sizeof NAMES[0],
                                        "current, upcoming, running or finished");
    if (filter >= 0 && pagination_read(request, ID_ARENA, &page)) {
        PG_SEND(pagination_show(request), "select list_arenas($1, $2, $3, $4)", NAMES[filter],
                PG_INT(request->caller.player.id), PG_INT(page.before), PG_INT(page.size + 1));
    }
}

static void on_view(struct rest_request *request, const PGresult *rows)
{
    if (PQgetisnull(rows, 0, 0)) {
        request_fail(request, problem_of(PROBLEM_UNKNOWN_ARENA));
    } else {
        request_reply_text(request, pg_text(rows, 0, 0));
    }
}

static void get_arena(struct rest_request *request)
{
    struct pagination page;
    if (pagination_read(request, ID_PLACE, &page)) {
        PG_SEND(request_read(request, on_view),
                "select arena_view($1, $2, $3, $4), await_standby()", PG_INT(request->path_id),
                PG_INT(request->caller.player.id),
                PG_INT(page.before == INT64_MAX ? 0 : page.before), PG_INT(page.size));
    }
}

static void on_games(struct rest_request *request, const PGresult *rows)
{
    if (PQntuples(rows) > 0 && PQgetisnull(rows, 0, 0)) {
        request_fail(request, problem_of(PROBLEM_UNKNOWN_ARENA));
    } else {
        pagination_reply(request, rows);
    }
}

static void get_arena_games(struct rest_request *request)
{
    static const char *const NAMES[] = {"all", "playing"};
    int status =
        pagination_read_status(request, NAMES, sizeof NAMES / sizeof NAMES[0], "all or playing");
    struct pagination page;
    int64_t player_id = 0;
    if (status >= 0 && pagination_read_player(request, &player_id) &&
        pagination_read(request, ID_MATCH, &page)) {
        PG_SEND(request_read(request, on_games),
                "select list_arena_games($1, $2, nullif($3::bigint, 0), $4, $5) "
                "union all select null where not exists (select from arenas where id = $1)",
                PG_INT(request->path_id), PG_BOOL(status > 0), PG_INT(player_id),
                PG_INT(page.before), PG_INT(page.size + 1));
    }
}

/* Only so that the player hears why not. Pairing and the start each judge them again. */
static void on_read_to_join(struct rest_request *request, const PGresult *rows)
{
    const struct arena_deps *deps = request->deps;
    const char *refusal = pg_text(rows, 0, 1);
    bool must_be_free = pg_bool(rows, 0, 2); /* joining would engage the player at once */
    struct player_status player_status = seating_read_player_status(rows);
    struct eligibility_query query = join_query(request, deps->policy, &player_status, 0);
    unsigned excused = must_be_free ? 0 : 1U << INELIGIBLE_SEATED;
    unsigned reasons = eligibility_check(&query) & ~excused;
    if (refusal != NULL) {
        request_fail(request, problem_named(refusal));
    } else if (reasons != 0) {
        join_refuse(request, &query, reasons);
    } else {
        ACTION_SEND(request_act(request), "join_arena($2, $3, nullif($4, ''), $5, $6)",
                    PG_INT(request->path_id), PG_INT(player_status.player_id),
                    player_status.location, PG_INT(ARENA_PLAYERS_MAX), PG_INT(ARENA_TOP_PLACES));
    }
}

static void post_arena_join(struct rest_request *request)
{
    PG_SEND(request_read(request, on_read_to_join), "select * from arena_snapshot($1, $2)",
            PG_INT(request->path_id), PG_INT(request->caller.player.id));
}

static void post_arena_pause(struct rest_request *request)
{
    ACTION_SEND(request_act(request), "pause_or_leave_arena($2, $3, 'paused', $4)",
                PG_INT(request->path_id), PG_INT(request->caller.player.id),
                PG_INT(ARENA_TOP_PLACES));
}

static void post_arena_leave(struct rest_request *request)
{
    ACTION_SEND(request_act(request), "pause_or_leave_arena($2, $3, 'left', $4)",
                PG_INT(request->path_id), PG_INT(request->caller.player.id),
                PG_INT(ARENA_TOP_PLACES));
}

enum {
    DAY_MS = 24 * 60 * 60 * 1000,
    /* A form that was filled in with the present minute still means now. */
    START_GRACE_MS = 5 * 60 * 1000,
};

/* A misspelt start that was ignored would begin the arena at once. */
static bool check_fields(const json_t *body, struct problem *problem)
{
    static const char *const FIELDS[] = {"name",      "mode",        "clock",
                                         "starts_at", "duration_ms", "reason"};
    size_t known = 0;
    for (size_t i = 0; i < sizeof FIELDS / sizeof FIELDS[0]; i++) {
        known += json_object_get(body, FIELDS[i]) != NULL ? 1 : 0;
    }
    return known == json_object_size(body) ||
           problem_set(problem, PROBLEM_BAD_FIELD,
                       "Send only name, mode, clock, starts_at, duration_ms and reason.");
}

static bool read_name(const json_t *body, struct arena_plan *plan, struct problem *problem)
{
    return input_text(body, "name", REQUIRED, &plan->name, problem) &&
           ((staff_reason_valid(plan->name) && strlen(plan->name) <= ARENA_NAME_MAX) ||
            problem_set(problem, PROBLEM_BAD_FIELD, "name must be one line of 1 to %d bytes.",
                        ARENA_NAME_MAX));
}

static bool read_start(const json_t *body, struct arena_plan *plan, struct problem *problem)
{
    const char *text = NULL;
    if (!input_text(body, "starts_at", OPTIONAL, &text, problem)) {
        return false;
    }
    int64_t now_ms = (int64_t)time(NULL) * 1000;
    int64_t *start = &plan->starts_unix_ms;
    return text == NULL ||
           (rfc3339_parse_time(text, start) && *start >= now_ms - START_GRACE_MS &&
            *start <= now_ms + (int64_t)ARENA_NOTICE_MAX_DAYS * DAY_MS) ||
           problem_set(problem, PROBLEM_BAD_FIELD,
                       "starts_at must be an RFC 3339 time within the next %d days.",
                       ARENA_NOTICE_MAX_DAYS);
}

static bool read_plan(const json_t *body, struct arena_plan *plan, struct problem *problem)
{
    enum format format = FORMAT_DUEL;
    return check_fields(body, problem) && read_name(body, plan, problem) &&
           input_variant(body, &plan->mode, &format, problem) &&
           input_clock(body, &plan->clock, problem) && read_start(body, plan, problem) &&
           input_within(body, "duration_ms", ARENA_DURATION_MIN_MS, ARENA_DURATION_MAX_MS,
                        &plan->duration_ms, problem);
}

static void post_arena(struct rest_request *request)
{
    if (!staff_action_check_reason(request)) {
        return;
    }
    struct arena_plan plan = {0};
    struct problem problem;
    if (read_plan(request->body, &plan, &problem)) {
        STAFF_ACTION_SEND(
            request,
            "staff_schedule_arena($2, $3, $4, $5, $6, to_timestamp($7::bigint / 1000.0), $8, $9)",
            plan.name, mode_name(plan.mode), clock_kind_name(plan.clock),
            PG_INT(plan.starts_unix_ms), PG_INT(plan.duration_ms), PG_INT(ARENAS_OPEN_MAX));
    } else {
        request_fail(request, problem);
    }
}

static void post_arena_cancel(struct rest_request *request)
{
    if (staff_action_check_reason(request)) {
        STAFF_ACTION_SEND(request, "staff_cancel_arena($2, $3, $4)", PG_INT(request->path_id));
    }
}

const struct route ARENA_ROUTES[] = {
    {"GET", "/v1/arenas", ACCESS_PLAYER, get_arenas},
    {"GET", "/v1/arenas/{arena_id}", ACCESS_PLAYER, get_arena},
    {"GET", "/v1/arenas/{arena_id}/games", ACCESS_PLAYER, get_arena_games},
    {"POST", "/v1/arenas/{arena_id}/join", ACCESS_PLAYER, post_arena_join},
    {"POST", "/v1/arenas/{arena_id}/pause", ACCESS_PLAYER, post_arena_pause},
    {"POST", "/v1/arenas/{arena_id}/leave", ACCESS_PLAYER, post_arena_leave},
    {"GET", "/v1/staff/arenas", ACCESS_OPS | ACCESS_SUPPORT | ACCESS_AUDITOR, get_arenas},
    {"GET", "/v1/staff/arenas/{arena_id}", ACCESS_OPS | ACCESS_SUPPORT | ACCESS_AUDITOR, get_arena},
    {"POST", "/v1/staff/arenas", ACCESS_OPS | ACCESS_SUPPORT, post_arena},
    {"POST", "/v1/staff/arenas/{arena_id}/cancel", ACCESS_OPS | ACCESS_SUPPORT, post_arena_cancel},
    {0},
};
