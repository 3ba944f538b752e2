/* The staff log, and what support reads of a player or a match, and does about it. */
#include "api/json/input.h"
#include "api/rest/pagination.h"
#include "api/rest/staff_action.h"
#include "api/routes/routes.h"
#include "lobby/accounts/staff.h"

static void get_staff_member(struct rest_request *request)
{
    const struct member *member = &request->member;
    request_reply(request, 200,
                  json_pack("{s:o, s:s, s:s}", "id", id_json(ID_STAFF, member->id), "name",
                            member->name, "role", role_name(member->role)));
}

static void on_log(struct rest_request *request, const PGresult *rows)
{
    json_t *items = json_array();
    for (int row = 0; row < PQntuples(rows); row++) {
        json_array_append_new(items,
                              json_pack("{s:o, s:s, s:s, s:s, s:s?, s:s}", "id",
                                        id_json(ID_STAFF_ACTION, pg_int(rows, row, 0)), "at",
                                        pg_text(rows, row, 1), "actor", pg_text(rows, row, 2),
                                        "action", pg_text(rows, row, 3), "subject",
                                        pg_text(rows, row, 4), "reason", pg_text(rows, row, 5)));
    }
    request_reply(request, 200, pagination_json(items, PQntuples(rows), request->page_size));
}

static void get_staff_log(struct rest_request *request)
{
    struct pagination page;
    if (pagination_read(request, ID_STAFF_ACTION, &page)) {
        PG_SEND(request_read(request, on_log),
                "select id, rfc3339(at), actor, action, subject, reason from staff_log "
                "where id < $1 order by id desc limit $2",
                PG_INT(page.before), PG_INT(page.size + 1));
    }
}

static void get_staff_player(struct rest_request *request)
{
    PG_SEND(request_show(request), "select account_json($1), await_standby()",
            PG_INT(request->path_id));
}

static void post_staff_verification(struct rest_request *request)
{
    bool verified = false;
    if (!staff_action_read_switch(request, "verified", &verified)) {
        return;
    }
    struct verification verification = {.player_id = request->path_id};
    struct problem problem;
    if (!verified || input_verification(request->body, &verification, &problem)) {
        STAFF_ACTION_SEND(request, "staff_verify($2, $3, $4, $5, nullif($6, ''))",
                          PG_INT(verification.player_id), verification.birth_date,
                          verification.region);
    } else {
        request_fail(request, problem);
    }
}

static void post_staff_suspension(struct rest_request *request)
{
    bool suspended = false;
    if (staff_action_read_switch(request, "suspended", &suspended)) {
        STAFF_ACTION_SEND(request, "staff_suspend($2, $3, $4, $5)", PG_INT(request->path_id),
                          PG_BOOL(suspended));
    }
}

static void post_staff_staking(struct rest_request *request)
{
    bool paused = false;
    if (staff_action_read_switch(request, "paused", &paused)) {
        STAFF_ACTION_SEND(request, "staff_pause_staking($2, $3, $4)", PG_BOOL(paused));
    }
}

enum {
    PLAYERS_FOUND_MAX = 20
};

static void on_timeline(struct rest_request *request, const PGresult *rows)
{
    const char *timeline = pg_text(rows, 0, 0);
    if (timeline != NULL) {
        request_reply_text(request, timeline);
    } else {
        request_fail(request, problem_of_refusal(REFUSAL_NOT_FOUND));
    }
}

static void get_timeline(struct rest_request *request)
{
    PG_SEND(request_read(request, on_timeline), "select match_timeline($1)",
            PG_INT(request->path_id));
}

static bool is_printable_ascii(const char *text)
{
    while (*text >= ' ' && *text <= '~') {
        text++;
    }
    return *text == '\0';
}

static void get_staff_players(struct rest_request *request)
{
    char wanted[QUERY_VALUE_SIZE];
    request_query(request, "q", wanted);
    if (wanted[0] == '\0' || !is_printable_ascii(wanted)) {
        struct problem problem;
        problem_set(&problem, PROBLEM_BAD_FIELD,
                    "q must be a player's id, or the start of a name: letters, digits and _.");
        request_fail(request, problem);
        return;
    }
    PG_SEND(request_show(request), "select find_players($1, $2, $3)",
            PG_INT(id_parse(ID_PLAYER, wanted)), wanted, PG_INT(PLAYERS_FOUND_MAX));
}

static void get_staff_player_matches(struct rest_request *request)
{
    struct pagination page;
    if (pagination_read(request, ID_MATCH, &page)) {
        PG_SEND(pagination_show(request),
                "select staff_match_json(m) from matches m where id = any (array("
                "select match_id from appearances where player_id = $1 and match_id < $2 "
                "order by match_id desc limit $3)) order by id desc",
                PG_INT(request->path_id), PG_INT(page.before), PG_INT(page.size + 1));
    }
}

const struct route STAFF_ROUTES[] = {
    {"GET", "/v1/staff/me", ACCESS_STAFF, get_staff_member},
    {"GET", "/v1/staff/log", ACCESS_AUDITOR, get_staff_log},
    {"GET", "/v1/staff/players/{player_id}", ACCESS_SUPPORT | ACCESS_AUDITOR, get_staff_player},
    {"POST", "/v1/staff/players/{player_id}/verification", ACCESS_SUPPORT, post_staff_verification},
    {"POST", "/v1/staff/players/{player_id}/suspension", ACCESS_SUPPORT, post_staff_suspension},
    {"POST", "/v1/staff/staking", ACCESS_OPS, post_staff_staking},
    {"GET", "/v1/staff/players", ACCESS_SUPPORT | ACCESS_OPS | ACCESS_AUDITOR, get_staff_players},
    {"GET", "/v1/staff/players/{player_id}/matches", ACCESS_SUPPORT | ACCESS_OPS | ACCESS_AUDITOR,
     get_staff_player_matches},
    {"GET", "/v1/staff/matches/{id}/timeline", ACCESS_SUPPORT | ACCESS_OPS | ACCESS_AUDITOR,
     get_timeline},
    {0},
};
