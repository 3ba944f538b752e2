#include "tests/sim/audit.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tests/sim/fairness.h"
#include "tests/sim/paths.h"
#include "tests/sim/record.h"
#include "tests/sim/world.h"

enum {
    /* Replaying after every move would take most of the run. */
    REPLAY_EVERY_EVENTS = 16
};

static bool events_equal(const struct event *a, const struct event *b)
{
    if (a->seq != b->seq || a->kind != b->kind || a->turn != b->turn ||
        a->remaining_ms != b->remaining_ms) {
        return false;
    }
    switch (a->kind) {
    case EVENT_MOVED:
        return move_equal(a->moved.move, b->moved.move) && a->moved.seat == b->moved.seat &&
               a->moved.ply == b->moved.ply && a->moved.used_ms == b->moved.used_ms;
    case EVENT_ELIMINATED:
        return a->eliminated.seat == b->eliminated.seat &&
               a->eliminated.reason == b->eliminated.reason;
    case EVENT_UNDONE:
        return a->undone.ply == b->undone.ply && a->undone.used_ms == b->undone.used_ms;
    case EVENT_PAUSED:
        return a->paused.cause == b->paused.cause;
    case EVENT_ENDED:
        return a->ended.outcome == b->ended.outcome && a->ended.reason == b->ended.reason &&
               a->ended.winners == b->ended.winners && a->ended.quitter == b->ended.quitter;
    default:
        return true;
    }
}

static void check_money(struct world *world, int64_t id)
{
    const struct tables *tables = &world->tables;
    int64_t sum = tables->fees;
    for (int player = 1; player <= world->plan.players; player++) {
        int64_t available = tables->wallets[player].available;
        CHECK(world, available >= 0 && available == world->balances[player], "payout", id,
              "player %d has %" PRId64 " and should have %" PRId64, player, available,
              world->balances[player]);
        sum += available;
    }
    const struct match_row *row = NULL;
    TAILQ_FOREACH (row, &tables->live, live) {
        sum += row->held;
    }
    CHECK(world, sum == world->funds, "conservation", id, "%" PRId64 " of %" PRId64 " is left", sum,
          world->funds);
}

static void note_start(struct dossier *dossier)
{
    struct world *world = dossier->world;
    const struct roster *roster = &dossier->row->roster;
    world->started++;
    TRACE(world, roster->id, "is %s, %s, on the %s clock, for %" PRId64,
          mode_name(roster->terms.mode), format_name(roster->terms.format),
          clock_kind_name(roster->terms.clock), roster->terms.stake);
    for (int seat = 0; seat < roster->count; seat++) {
        int64_t player_id = roster->seats[seat].id;
        TRACE(world, roster->id, "seat %d is player %" PRId64, seat, player_id);
        if (player_id > 0) {
            world->balances[player_id] -= roster->terms.stake;
        }
    }
}

static void note_end(struct dossier *dossier, const struct result *result)
{
    const struct roster *roster = &dossier->row->roster;
    dossier->ended = true;
    for (int seat = 0; roster->terms.stake > 0 && seat < roster->count; seat++) {
        dossier->world->balances[roster->seats[seat].id] +=
            rulebook_payout(&dossier->book, result, seat);
    }
}

/* An account is held to a match for just as long as it is in it. */
static void check_engagements(const struct dossier *dossier)
{
    const struct roster *roster = &dossier->row->roster;
    for (int seat = 0; seat < roster->count; seat++) {
        int64_t id = roster->seats[seat].id;
        if (id > 0 && rulebook_chair(&dossier->book, seat) == seat) {
            bool held = dossier->world->tables.wallets[id].match_id == roster->id;
            CHECK(dossier->world,
                  held == (!dossier->ended && rulebook_is_person_in(&dossier->book, seat)),
                  "engagement", roster->id, "player %" PRId64 " is %s", id, held ? "held" : "free");
        }
    }
}

static void note_event(struct dossier *dossier, const struct event *event)
{
    struct world *world = dossier->world;
    const struct match_row *row = dossier->row;
    struct rulebook *book = &dossier->book;
    int64_t id = row->roster.id;
    CHECK(world, !dossier->ended, "one ending", id, "event %u follows the end", event->seq);
    CHECK(world,
          event->seq <= row->event_count && events_equal(&row->events[event->seq - 1].event, event),
          "order", id, "event %u is out of order", event->seq);
    paths_count(dossier, event);
    int mover = game_turn(&book->game);
    bool allowed = rulebook_follow(book, event) &&
                   event->turn == (event->kind == EVENT_ENDED ? SEAT_NONE : game_turn(&book->game));
    CHECK(world, allowed, "result", id, "the rules do not allow #%u", event->seq);
    if (event->kind == EVENT_STARTED) {
        note_start(dossier);
    } else if (event->kind == EVENT_ENDED) {
        note_end(dossier, &event->ended);
    }
    if (event->kind != EVENT_MOVED) {
        check_engagements(dossier);
    }
    fairness_stored(dossier, event, mover);
}

void audit_written(struct node *node, const struct write *write, bool is_new, int32_t epoch_then)
{
    struct world *world = node->world;
    int64_t id = write->match_id;
    struct dossier *dossier = dossier_of(world, id);
    bool repeat = !is_new && write->verdict == VERDICT_COMMITTED;
    const char *verdict = repeat ? "committed already" : verdict_name(write->verdict);
    world->totals.writes[write->verdict]++;
    world->totals.repeated_writes += repeat;
    if (write->kind == WRITE_UNSEAT) {
        TRACE(world, id, "%s unseats seats 0x%x: %s", node->name, write->unseating.seats, verdict);
    }
    for (int i = 0; i < write->decision.count; i++) {
        const struct event *event = &write->decision.events[i];
        TRACE(world, id, "%s writes #%u in epoch %d, %s: %s", node->name, event->seq, write->epoch,
              trace_event(event).text, verdict);
    }
    CHECK(world, write->verdict != VERDICT_REJECTED, "constraints", id, "a write was rejected");
    if (!is_new) {
        return;
    }

    CHECK(world, write->epoch == epoch_then, "fencing", id,
          "node %s wrote in epoch %d, after epoch %d had begun", node->name, write->epoch,
          epoch_then);
    world->totals.landings_after_retirement += write->epoch != dossier->row->epoch;
    for (int i = 0; i < write->decision.count; i++) {
        note_event(dossier, &write->decision.events[i]);
    }
    if (write->kind == WRITE_UNSEAT) {
        world->totals.unseatings++;
        world_hint(world, id);
    } else if (write->kind != WRITE_EVENT) {
        check_money(world, id);
    }
    if (write->kind == WRITE_END) {
        record_audit(dossier, &write->posting);
    }
}

bool audit_same_position(const struct position *a, const struct position *b)
{
    return a->turn == b->turn && a->still_in == b->still_in &&
           memcmp(&a->walls, &b->walls, sizeof a->walls) == 0 &&
           memcmp(a->marked, b->marked, sizeof a->marked) == 0 &&
           memcmp(a->seats, b->seats, sizeof a->seats) == 0;
}

static bool matches_equal(const struct match *a, const struct match *b)
{
    bool equal =
        a->seq == b->seq && a->roster.status == b->roster.status && a->game.ply == b->game.ply &&
        audit_same_position(&a->game.position, &b->game.position) && a->undos == b->undos &&
        a->clock.allowed_ms == b->clock.allowed_ms && a->clock.refreshed == b->clock.refreshed &&
        memcmp(a->clock.banks_ms, b->clock.banks_ms, sizeof a->clock.banks_ms) == 0 &&
        a->pause.mass_disconnects == b->pause.mass_disconnects;
    for (uint32_t i = 0; equal && i < a->seq; i++) {
        equal = events_equal(&a->events[i], &b->events[i]);
    }
    for (int seat = 0; equal && seat < a->roster.count; seat++) {
        equal = a->roster.seats[seat].id == b->roster.seats[seat].id;
    }
    return equal;
}

static void check_replay(struct world *world, const struct match *live)
{
    struct match_record record = tables_load(&world->tables, live->roster.id);
    /* The store may be a write ahead. */
    if (record.event_count > live->seq) {
        record.roster.status = STATUS_PLAYING;
    }
    struct match replayed;
    bool restored = match_restore(&replayed, &record.roster, record.events, live->seq, 0);
    CHECK(world, restored && matches_equal(&replayed, live), "replay", live->roster.id,
          "the first %u stored events do not give the live state", live->seq);
    match_free(&replayed);
    free((void *)record.events);
}

static void check_live(const struct dossier *dossier, const struct match *live)
{
    const struct rulebook *book = &dossier->book;
    CHECK(dossier->world, audit_same_position(&live->game.position, &book->game.position), "replay",
          live->roster.id, "the live board is not that of the stored events");
    for (int seat = 0; seat < live->roster.count; seat++) {
        CHECK(dossier->world, live->clock.banks_ms[seat] == book->banks_ms[seat], "banks",
              live->roster.id, "seat %d has %d ms, and should have %" PRId64, seat,
              live->clock.banks_ms[seat], book->banks_ms[seat]);
    }
}

void audit_announced(struct node *node, const struct outgoing *outgoing)
{
    bool has_seq = outgoing->kind == OUTGOING_EVENT || outgoing->kind == OUTGOING_STATE ||
                   outgoing->kind == OUTGOING_SYNCED;
    if (!has_seq || outgoing->match->seq == 0) {
        return;
    }
    struct world *world = node->world;
    int64_t id = outgoing->match_id;
    struct dossier *dossier = dossier_of(world, id);
    const struct match_row *row = dossier->row;
    const struct match *live = outgoing->match;
    const struct event *event =
        outgoing->event != NULL ? outgoing->event : &live->events[live->seq - 1];
    TRACE(world, id, "%s announces %s#%u", node->name,
          outgoing->event != NULL ? "" : "the state at ", event->seq);

    bool stored =
        live->seq <= row->event_count && events_equal(event, &row->events[event->seq - 1].event);
    CHECK(world, stored, "announced before stored", id, "node %s announced #%u, %s", node->name,
          event->seq, trace_event(event).text);
    CHECK(world, live->seq >= dossier->announced_seq, "announced survives", id,
          "node %s is at #%u after #%u was announced", node->name, live->seq,
          dossier->announced_seq);
    /* Any node may show a match that is over, even before its owner has heard that it is. */
    CHECK(world, live->roster.status == STATUS_ENDED || row->owner == runtime_node(node->runtime),
          "fencing", id, "node %s announced #%u without owning the match", node->name, event->seq);
    if (row->owner == runtime_node(node->runtime)) {
        dossier->announced_seq = live->seq;
    }

    if (stored && live->seq == row->event_count) {
        check_live(dossier, live);
    }
    /* The last move is announced a moment before the result that was stored with it. */
    bool mid_decision = live->roster.status == STATUS_PLAYING && match_turn(live) == SEAT_NONE;
    if (stored && !mid_decision && event->seq == live->seq &&
        (event->kind != EVENT_MOVED || event->seq % REPLAY_EVERY_EVENTS == 0)) {
        check_replay(world, live);
    }
}

void audit_shown(struct socket *socket, const struct outgoing *outgoing)
{
    struct world *world = socket->node->world;
    if (!socket->open) {
        return; /* a request can outlive its socket, and its answer then reaches nobody */
    }
    if (outgoing->kind == OUTGOING_STATE) {
        socket->shown_seq = outgoing->match->seq;
    } else if (outgoing->kind == OUTGOING_EVENT || outgoing->kind == OUTGOING_SYNCED) {
        int64_t seq = outgoing->event != NULL ? outgoing->event->seq : outgoing->match->seq;
        CHECK(world, seq <= socket->shown_seq + (outgoing->event != NULL), "no gaps",
              socket->match_id, "socket %" PRIu64 " went from #%" PRId64 " to #%" PRId64,
              socket->socket_id, socket->shown_seq, seq);
        socket->shown_seq = seq > socket->shown_seq ? seq : socket->shown_seq;
    }
}

bool audit_is_drained(const struct world *world)
{
    for (int i = 0; i < world->plan.nodes; i++) {
        const struct runtime *runtime = world->nodes[i].runtime;
        if (runtime != NULL && runtime_match_count(runtime) > 0) {
            return false;
        }
    }
    return TAILQ_EMPTY(&world->tables.live);
}

void audit_close(struct world *world)
{
    for (int64_t id = 1; id <= world->tables.match_count; id++) {
        const struct match_row *row = tables_match(&world->tables, id);
        CHECK(world, status_is_over(row->roster.status) && row->held == 0, "drains", id,
              "it is still %s, with %" PRId64 " in escrow", status_name(row->roster.status),
              row->held);
    }
    for (int player = 1; player <= world->plan.players; player++) {
        int64_t id = world->tables.wallets[player].match_id;
        CHECK(world, id == 0, "drains", id, "player %d is still engaged", player);
    }
    CHECK(world, audit_is_drained(world), "drains", 0, "a node still has a table");
    check_money(world, 0);
}
