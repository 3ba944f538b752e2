/* A player's report of outside help, and the flags that staff review. */
#include "api/json/input.h"
#include "api/rest/pagination.h"
#include "api/rest/staff_action.h"
#include "api/routes/handlers.h"
#include "lobby/social/flags.h"

void post_suspicion(struct rest_request *request)
{
    int64_t accused_id = 0;
    const char *note = NULL;
    struct problem problem;
    if (input_complaint(request->body, &accused_id, &note, &problem)) {
        flags_report(request_act(request), request->caller.player.id, request->path_id, accused_id,
                     note);
    } else {
        request_fail(request, problem);
    }
}

void get_flags(struct rest_request *request)
{
    static const char *const NAMES[] = {"open", "confirmed", "cleared"};
    int status = pagination_read_status(request, NAMES, sizeof NAMES / sizeof NAMES[0],
                                        "open, confirmed or cleared");
    int64_t player_id = 0;
    struct pagination page;
    if (status >= 0 && pagination_read_player(request, &player_id) &&
        pagination_read(request, ID_FLAG, &page)) {
        flags_list(pagination_show(request), NAMES[status], player_id, page.before, page.size + 1);
    }
}

void get_flag(struct rest_request *request)
{
    flags_read(request_read(request, request_reply_action), request->path_id);
}

void post_flag_decision(struct rest_request *request)
{
    bool confirmed = false;
    if (staff_action_read_switch(request, "confirmed", &confirmed)) {
        flags_decide(staff_action_of(request), request->path_id, confirmed);
    }
}
