/* A player's report of outside help, and the flags that staff review. */
#include "api/json/input.h"
#include "api/rest/pagination.h"
#include "api/rest/staff_action.h"
#include "api/routes/handlers.h"
#include "lobby/social/flags.h"

void post_suspicion(struct exchange *exchange)
{
    int64_t accused_id = 0;
    const char *note = NULL;
    struct problem problem;
    if (input_complaint(exchange->body, &accused_id, &note, &problem)) {
        flags_report(exchange_act(exchange), exchange->caller.player.id, exchange->path_id,
                     accused_id, note);
    } else {
        exchange_fail(exchange, problem);
    }
}

void get_flags(struct exchange *exchange)
{
    static const char *const NAMES[] = {"open", "confirmed", "cleared"};
    int status = page_read_status(exchange, NAMES, sizeof NAMES / sizeof NAMES[0],
                                  "open, confirmed or cleared");
    int64_t player_id = 0;
    struct page page;
    if (status >= 0 && page_read_player(exchange, &player_id) &&
        page_read(exchange, ID_FLAG, &page)) {
        flags_list(page_show(exchange), NAMES[status], player_id, page.before, page.size + 1);
    }
}

void get_flag(struct exchange *exchange)
{
    flags_read(exchange_read(exchange, exchange_reply_action), exchange->path_id);
}

void post_flag_decision(struct exchange *exchange)
{
    bool confirmed = false;
    if (staff_action_read_switch(exchange, "confirmed", &confirmed)) {
        flags_decide(staff_action_of(exchange), exchange->path_id, confirmed);
    }
}
