#include "api/jobs/matchmaker.h"

#include "api/net/clock.h"
#include "engine/base/instant.h"

enum {
    /* Another node's word of a socket holds for this long. arena_has_choice() has it too. */
    SEEN_MS = 3 * PACER_EVERY_MS
};

static void end_round(struct matchmaker *maker)
{
    round_clear(&maker->round);
    pacer_done(&maker->pacer);
}

static void on_committed(void *context, const struct pg_reply *reply)
{
    struct matchmaker *maker = context;
    if (reply->status == PG_OK && maker->round.party_count == ROUND_PARTIES_MAX) {
        pacer_hurry(&maker->pacer);
    }
    end_round(maker);
}

static void commit(struct matchmaker *maker)
{
    const struct round *round = &maker->round;
    if (round_has_outcome(round)) {
        round_commit((struct pg_call){maker->writes, on_committed, maker, PG_NODE}, round);
    } else {
        end_round(maker);
    }
}

static void on_player_statuses(void *context, const struct pg_reply *reply)
{
    struct matchmaker *maker = context;
    if (reply->status != PG_OK || maker->pacer.closed) {
        end_round(maker);
        return;
    }
    round_judge(&maker->round, reply->rows, maker->rules->policy, runtime_node(maker->runtime));
    commit(maker);
}

/* Only time for which we were up ourselves counts against a player. */
static void check_presence(struct matchmaker *maker)
{
    int64_t now_ms = api_now_ms();
    if (now_ms - maker->read_ms > MATCHMAKER_GAP_MS) {
        maker->in_touch_since_ms = now_ms;
    }
    maker->read_ms = now_ms;

    /* A socket may have stayed open for a round and a half after its ticket was last kept alive. */
    int64_t lapse_ms = maker->rules->timing.reconnect_ms + 2 * (int64_t)PACER_EVERY_MS;
    int64_t node = runtime_node(maker->runtime);
    for (size_t i = 0; i < maker->round.ticket_count; i++) {
        struct ticket *ticket = &maker->round.tickets[i];
        bool is_here = maker->is_connected(maker->context, ticket->player_id);
        bool is_elsewhere =
            ticket->seen_by != 0 && ticket->seen_by != node && ticket->unseen_ms < SEEN_MS;
        /* An arena's ticket is issued unasked. Whoever asked for one may be polling for its game.
         */
        ticket->is_away = ticket->arena_id != 0 && !is_here && !is_elsewhere;
        if (is_here && (ticket->unseen_ms >= PACER_EVERY_MS / 2 || ticket->seen_by == 0)) {
            round_keep(&maker->round, ticket, node);
        } else if (!is_here &&
                   min_ms(ticket->unseen_ms, now_ms - maker->in_touch_since_ms) >= lapse_ms) {
            round_lapse(&maker->round, ticket, lapse_ms);
        }
    }
}

static void on_tickets(void *context, const struct pg_reply *reply)
{
    struct matchmaker *maker = context;
    struct round *round = &maker->round;
    if (reply->status != PG_OK || maker->pacer.closed) {
        end_round(maker);
        return;
    }
    struct terms settings = join_default_terms(maker->rules);
    round_read_tickets(round, reply->rows, &settings, maker->rules->policy);
    check_presence(maker);
    if (round_pair(round, seat_capacity_left(maker->capacity))) {
        round_ask_for_player_statuses(
            (struct pg_call){maker->reads, on_player_statuses, maker, PG_NODE}, round);
    } else {
        commit(maker);
    }
}

static void begin_round(void *context)
{
    struct matchmaker *maker = context;
    if (!runtime_is_ready(maker->runtime)) {
        end_round(maker);
        return;
    }
    round_ask_for_tickets((struct pg_call){maker->reads, on_tickets, maker, PG_NODE},
                          maker->rules->policy);
}

void matchmaker_init(struct matchmaker *maker, uv_loop_t *loop)
{
    maker->read_ms = LONG_AGO_MS;
    pacer_init(&maker->pacer, loop, begin_round, maker);
}

void matchmaker_hurry(struct matchmaker *maker)
{
    pacer_hurry(&maker->pacer);
}

void matchmaker_close(struct matchmaker *maker)
{
    pacer_close(&maker->pacer);
}
