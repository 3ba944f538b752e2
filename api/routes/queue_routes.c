#include "api/rest/join.h"
#include "api/routes/handlers.h"
#include "api/state.h"
#include "lobby/queue/tickets.h"
#include "lobby/store/seating.h"

static json_t *view_new_ticket(const struct terms *terms)
{
    return json_pack("{s:I, s:s, s:s, s:s, s:i, s:n, s:n}", "stake", (json_int_t)terms->stake,
                     "mode", mode_name(terms->mode), "format", format_name(terms->format), "clock",
                     clock_kind_name(terms->clock), "waited_ms", 0, "arena_id", "match_id");
}

static void on_ticket_taken(struct exchange *exchange, const PGresult *rows)
{
    matchmaker_hurry(exchange->api);
    exchange_finish(exchange, pg_bool(rows, 0, 0));
}

static void on_player_status(struct exchange *exchange, const PGresult *rows)
{
    struct terms terms;
    struct problem problem;
    if (!join_read_terms(exchange, &terms, &problem)) {
        exchange_fail(exchange, problem);
        return;
    }
    struct player_status player_status = seating_read_player_status(rows);
    struct eligibility_query eligibility_query = join_apply(exchange, &player_status, terms.stake);
    unsigned reasons = eligibility_check(&eligibility_query);
    if (reasons != 0) {
        join_refuse(exchange, &eligibility_query, reasons);
        return;
    }
    const char *memo = exchange_stage(exchange, 202, view_new_ticket(&terms));
    tickets_take(exchange_write(exchange, on_ticket_taken), &player_status, &terms, memo);
}

void post_queue(struct exchange *exchange)
{
    seating_look_at_player(exchange_read(exchange, on_player_status), exchange->caller.player.id);
}

void get_queue(struct exchange *exchange)
{
    tickets_show(exchange_show(exchange), exchange->caller.player.id);
}

static void on_cancellation(struct exchange *exchange, const PGresult *rows)
{
    enum cancellation cancellation = tickets_read_cancellation(rows);
    if (cancellation == CANCELLATION_TOO_LATE) {
        exchange_fail(exchange, problem_of_refusal(REFUSAL_ALREADY_STARTED));
    } else {
        exchange_reply(exchange, 200,
                       json_pack("{s:b}", "cancelled", cancellation == CANCELLATION_DONE));
    }
}

void delete_queue(struct exchange *exchange)
{
    tickets_cancel(exchange_write(exchange, on_cancellation), exchange->caller.player.id);
}
