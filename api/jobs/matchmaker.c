#include "api/jobs/matchmaker.h"

#include "api/routes/join.h"
#include "api/state.h"
#include "engine/base/instant.h"

static void begin_round(uv_timer_t *timer);

static void end_round(struct api *api)
{
    struct matchmaker *maker = &api->matchmaker;
    round_clear(&maker->round);
    maker->busy = false;
    if (!maker->closed) {
        uv_timer_start(&maker->timer, begin_round,
                       maker->wanted_soon ? MATCHMAKER_SOON_MS : MATCHMAKER_EVERY_MS, 0);
    }
}

static void on_committed(void *context, const struct pg_reply *reply)
{
    struct api *api = context;
    api->matchmaker.wanted_soon |=
        reply->status == PG_OK && api->matchmaker.round.party_count == ROUND_PARTIES_MAX;
    end_round(api);
}

static void commit(struct api *api)
{
    const struct round *round = &api->matchmaker.round;
    if (round_has_outcome(round)) {
        round_commit((struct pg_call){api->options.writes, on_committed, api, PG_NODE}, round);
    } else {
        end_round(api);
    }
}

static void on_player_statuses(void *context, const struct pg_reply *reply)
{
    struct api *api = context;
    if (reply->status != PG_OK || api->matchmaker.closed) {
        end_round(api);
        return;
    }
    round_judge(&api->matchmaker.round, reply->rows, &api->options.policy,
                runtime_node(api->runtime));
    commit(api);
}

/* Only time for which we were up ourselves counts against a player. */
static void take_attendance(struct api *api)
{
    struct matchmaker *maker = &api->matchmaker;
    int64_t now_ms = api_now_ms();
    if (now_ms - maker->read_ms > MATCHMAKER_GAP_MS) {
        maker->in_touch_since_ms = now_ms;
    }
    maker->read_ms = now_ms;

    /* A socket may have outlived its last mention by a round and a half. */
    int64_t lapse_ms = api->options.timing.reconnect_ms + 2 * (int64_t)MATCHMAKER_EVERY_MS;
    for (size_t i = 0; i < maker->round.ticket_count; i++) {
        const struct ticket *ticket = &maker->round.tickets[i];
        bool is_here = sockets_has_player(api->sockets, ticket->player_id);
        if (is_here && ticket->unseen_ms >= MATCHMAKER_EVERY_MS / 2) {
            round_keep(&maker->round, ticket);
        } else if (!is_here &&
                   min_ms(ticket->unseen_ms, now_ms - maker->in_touch_since_ms) >= lapse_ms) {
            round_lapse(&maker->round, ticket, lapse_ms);
        }
    }
}

static void on_tickets(void *context, const struct pg_reply *reply)
{
    struct api *api = context;
    struct round *round = &api->matchmaker.round;
    if (reply->status != PG_OK || api->matchmaker.closed) {
        end_round(api);
        return;
    }
    struct terms settings = join_terms(api);
    round_read_tickets(round, reply->rows, &settings);
    take_attendance(api);
    if (round_pair(round, capacity_free_seats(&api->capacity))) {
        round_ask_for_player_statuses(
            (struct pg_call){api->options.reads, on_player_statuses, api, PG_NODE}, round);
    } else {
        commit(api);
    }
}

static void begin_round(uv_timer_t *timer)
{
    struct api *api = timer->data;
    api->matchmaker.wanted_soon = false;
    if (!runtime_is_ready(api->runtime)) {
        end_round(api);
        return;
    }
    api->matchmaker.busy = true;
    round_ask_for_tickets((struct pg_call){api->options.reads, on_tickets, api, PG_NODE},
                          &api->options.policy);
}

void matchmaker_init(struct api *api, uv_loop_t *loop)
{
    struct matchmaker *maker = &api->matchmaker;
    maker->read_ms = LONG_AGO_MS;
    uv_timer_init(loop, &maker->timer);
    maker->timer.data = api;
    end_round(api);
}

void matchmaker_hurry(struct api *api)
{
    struct matchmaker *maker = &api->matchmaker;
    if (!maker->busy && !maker->wanted_soon && !maker->closed) {
        uv_timer_start(&maker->timer, begin_round, MATCHMAKER_SOON_MS, 0);
    }
    maker->wanted_soon = true;
}

void matchmaker_close(struct api *api)
{
    api->matchmaker.closed = true;
    uv_close((uv_handle_t *)&api->matchmaker.timer, NULL);
}
