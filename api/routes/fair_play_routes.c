/* A player's report of outside help, and the flags that the database raises and staff review. */
#include "api/json/input.h"
#include "api/rest/pagination.h"
#include "api/rest/staff_action.h"
#include "api/routes/routes.h"

static void post_suspicion(struct rest_request *request)
{
    int64_t accused_id = 0;
    const char *note = NULL;
    struct problem problem;
    if (input_complaint(request->body, &accused_id, &note, &problem)) {
        ACTION_SEND(request_act(request), "report_outside_help($2, $3, $4, $5)",
                    PG_INT(request->caller.player.id), PG_INT(request->path_id), PG_INT(accused_id),
                    note);
    } else {
        request_fail(request, problem);
    }
}

static void get_flags(struct rest_request *request)
{
    static const char *const NAMES[] = {"open", "confirmed", "cleared"};
    int status = pagination_read_status(request, NAMES, sizeof NAMES / sizeof NAMES[0],
                                        "open, confirmed or cleared");
    int64_t player_id = 0;
    struct pagination page;
    if (status >= 0 && pagination_read_player(request, &player_id) &&
        pagination_read(request, ID_FLAG, &page)) {
        PG_SEND(pagination_show(request), "select list_flags($1, nullif($2::bigint, 0), $3, $4)",
                NAMES[status], PG_INT(player_id), PG_INT(page.before), PG_INT(page.size + 1));
    }
}

static void get_flag(struct rest_request *request)
{
    ACTION_SEND((struct action){.call = request_read(request, request_reply_action)},
                "read_flag($2)", PG_INT(request->path_id));
}

static void post_flag_decision(struct rest_request *request)
{
    bool confirmed = false;
    if (staff_action_read_switch(request, "confirmed", &confirmed)) {
        STAFF_ACTION_SEND(request, "staff_decide_flag($2, $3, $4, $5)", PG_INT(request->path_id),
                          PG_BOOL(confirmed));
    }
}

const struct route FAIR_PLAY_ROUTES[] = {
    {"POST", "/v1/matches/{id}/suspicions", ACCESS_PLAYER, post_suspicion},
    {"GET", "/v1/staff/flags", ACCESS_SUPPORT | ACCESS_FINANCE | ACCESS_AUDITOR, get_flags},
    {"GET", "/v1/staff/flags/{flag_id}", ACCESS_SUPPORT | ACCESS_FINANCE | ACCESS_AUDITOR,
     get_flag},
    {"POST", "/v1/staff/flags/{flag_id}/decision", ACCESS_SUPPORT | ACCESS_FINANCE,
     post_flag_decision},
    {0},
};
