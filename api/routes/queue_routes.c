#include "api/routes/handlers.h"
#include "api/routes/join.h"
#include "api/state.h"
#include "lobby/queue/tickets.h"
#include "lobby/store/seating.h"

static json_t *view_new_ticket(const struct terms *terms)
{
    return json_pack("{s:I, s:s, s:s, s:s, s:i, s:n, s:n}", "stake", (json_int_t)terms->stake,
                     "mode", mode_name(terms->mode), "format", format_name(terms->format), "clock",
                     clock_kind_name(terms->clock), "waited_ms", 0, "arena_id", "match_id");
}

static void on_ticket_taken(struct rest_request *request, const PGresult *rows)
{
    matchmaker_hurry(API(request));
    request_finish(request, pg_bool(rows, 0, 0));
}

static void on_player_status(struct rest_request *request, const PGresult *rows)
{
    struct terms terms;
    struct problem problem;
    if (!join_read_terms(request, &terms, &problem)) {
        request_fail(request, problem);
        return;
    }
    struct player_status player_status = seating_read_player_status(rows);
    struct eligibility_query eligibility_query = join_apply(request, &player_status, terms.stake);
    unsigned reasons = eligibility_check(&eligibility_query);
    if (reasons != 0) {
        join_refuse(request, &eligibility_query, reasons);
        return;
    }
    const char *memo = request_stage(request, 202, view_new_ticket(&terms));
    tickets_take(request_write(request, on_ticket_taken), &player_status, &terms, memo);
}

void post_queue(struct rest_request *request)
{
    seating_look_at_player(request_read(request, on_player_status), request->caller.player.id);
}

void get_queue(struct rest_request *request)
{
    tickets_show(request_show(request), request->caller.player.id);
}

static void on_cancellation(struct rest_request *request, const PGresult *rows)
{
    enum cancellation cancellation = tickets_read_cancellation(rows);
    if (cancellation == CANCELLATION_TOO_LATE) {
        request_fail(request, problem_of_refusal(REFUSAL_ALREADY_STARTED));
    } else {
        request_reply(request, 200,
                      json_pack("{s:b}", "cancelled", cancellation == CANCELLATION_DONE));
    }
}

void delete_queue(struct rest_request *request)
{
    tickets_cancel(request_write(request, on_cancellation), request->caller.player.id);
}
