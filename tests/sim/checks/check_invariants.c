#include "tests/sim/checks/check_invariants.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "lobby/audit/replay.h"
#include "tests/sim/checks/observe.h"
#include "tests/sim/checks/paths.h"
#include "tests/sim/world/world.h"

static void put_terms(FILE *out, const struct roster *roster)
{
    const struct terms *terms = &roster->terms;
    const struct timing *timing = &terms->timing;
    fprintf(out, "(%" PRId64 ",,\"", roster->id);
    for (int seat = 0; seat < roster->count; seat++) {
        fprintf(out, "%c%" PRId64, seat == 0 ? '{' : ',', roster->seats[seat].id);
    }
    fprintf(out, "}\",%" PRId64 ",%d,%s,%s,%s,%d,%d,%d,%d,%d,%d,%d,%d,%d)\n", terms->stake,
            terms->fee_bps, mode_name(terms->mode), format_name(terms->format),
            clock_kind_name(terms->clock), roster->count, terms->rules_version, timing->turn_ms,
            timing->reconnect_ms, timing->ready_ms, timing->rtt_max_ms, timing->silence_ms,
            timing->return_ms, timing->outage_void_ms);
}

/* SEAT_NONE is null. */
static void put_seat(FILE *out, int seat)
{
    if (seat != SEAT_NONE) {
        fputc('0' + seat, out);
    }
}

static void put_result(FILE *out, const struct result *result)
{
    put_seat(out, __builtin_ffs((int)result->quitter) - 1);
    fprintf(out, ",,,,,,,%s,%s,\"{", outcome_name(result->outcome), reason_name(result->reason));
    for (unsigned rest = result->winners; rest != 0; rest &= rest - 1) {
        fprintf(out, "%s%d", rest == result->winners ? "" : ",", __builtin_ctz(rest));
    }
    fputs("}\")\n", out);
}

static void put_event(FILE *out, const struct event_row *row)
{
    const struct event *event = &row->event;
    char move[MOVE_TEXT_SIZE];
    fprintf(out, "(%u,%" PRId64 "000,%s,", event->seq, row->at_ms, event_kind_name(event->kind));
    put_seat(out, event->turn);
    fprintf(out, ",%d,", event->remaining_ms);
    switch (event->kind) {
    case EVENT_STARTED:
    case EVENT_RESUMED:
        fputs(",,,,,,,,,)\n", out);
        break;
    case EVENT_MOVED:
        move_format(event->moved.move, move);
        fprintf(out, "%d,%d,%d,%s,,,,,,)\n", event->moved.seat, event->moved.ply,
                event->moved.used_ms, move);
        break;
    case EVENT_ELIMINATED:
        fprintf(out, "%d,,,,,,,,%s,)\n", event->eliminated.seat,
                reason_name(event->eliminated.reason));
        break;
    case EVENT_UNDONE:
        fprintf(out, ",%d,%d,,,,,,,)\n", event->undone.ply, event->undone.used_ms);
        break;
    case EVENT_PAUSED:
        fprintf(out, ",,,,%s,,,,,)\n", cause_name(event->paused.cause));
        break;
    case EVENT_ENDED:
        put_result(out, &event->ended);
        break;
    }
}

static void put_settlement(FILE *out, int64_t match_id, const struct posting *posting)
{
    static const char *const KINDS[] = {
        [ACCOUNT_WALLET] = "wallet", [ACCOUNT_ESCROW] = "escrow", [ACCOUNT_FEES] = "fees"};
    fprintf(out, "(1,%s,,%" PRId64 ",,,,)\n", posting->kind == POSTING_REFUND ? "refund" : "payout",
            match_id);
    for (int i = 0; i < posting->count; i++) {
        const struct transfer *transfer = &posting->transfers[i];
        fprintf(out, "(%d,%s,%" PRId64 ",%s,%" PRId64 ",%" PRId64 ")\n", i + 1,
                KINDS[transfer->debit.kind], transfer->debit.id, KINDS[transfer->credit.kind],
                transfer->credit.id, transfer->amount);
    }
}

/* Hands a finished match to the audit's replay, as the text that PostgreSQL would give it.
 * `settlement` closed its pot, and has no transfers if the game was free. */
static void check_audit_replay(const struct match_model *model, const struct posting *settlement)
{
    const struct match_row *row = model->row;
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    assert(out != NULL);
    put_terms(out, &row->roster);
    for (uint32_t i = 0; i < row->event_count; i++) {
        put_event(out, &row->events[i]);
    }
    fputc('\0', out);
    long second = ftell(out);
    put_settlement(out, row->roster.id, settlement);
    fclose(out);

    struct replay replay;
    bool passed = replay_run(&replay, text, settlement->count > 0 ? text + second : NULL);
    CHECK(model->world, passed, "audit", row->roster.id, "%s", replay.error);
    match_free(&replay.match);
    free(text);
}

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
    const struct memory_db *db = &world->db;
    int64_t sum = db->fees;
    for (int player = 1; player <= world->spec.players; player++) {
        int64_t available = db->wallets[player].available;
        CHECK(world, available >= 0 && available == world->balances[player], "payout", id,
              "player %d has %" PRId64 " and should have %" PRId64, player, available,
              world->balances[player]);
        sum += available;
    }
    const struct match_row *row = NULL;
    TAILQ_FOREACH (row, &db->live, live) {
        sum += row->held;
    }
    CHECK(world, sum == world->funds, "conservation", id, "%" PRId64 " of %" PRId64 " is left", sum,
          world->funds);
}

static void note_start(struct match_model *model)
{
    struct world *world = model->world;
    const struct roster *roster = &model->row->roster;
    world->started++;
    world->last_started_ms = world_now_ms(world);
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

static void note_end(struct match_model *model, const struct result *result)
{
    const struct roster *roster = &model->row->roster;
    model->ended = true;
    for (int seat = 0; roster->terms.stake > 0 && seat < roster->count; seat++) {
        model->world->balances[roster->seats[seat].id] += rules_payout(&model->rules, result, seat);
    }
}

/* An account is held to a match for just as long as it is in it. */
static void check_engagements(const struct match_model *model)
{
    const struct roster *roster = &model->row->roster;
    for (int seat = 0; seat < roster->count; seat++) {
        int64_t id = roster->seats[seat].id;
        if (id > 0 && rules_first_seat(&model->rules, seat) == seat) {
            bool held = model->world->db.wallets[id].match_id == roster->id;
            CHECK(model->world, held == (!model->ended && rules_is_person_in(&model->rules, seat)),
                  "engagement", roster->id, "player %" PRId64 " is %s", id, held ? "held" : "free");
        }
    }
}

static void note_event(struct match_model *model, const struct event *event)
{
    struct world *world = model->world;
    const struct match_row *row = model->row;
    struct model_rules *rules = &model->rules;
    int64_t id = row->roster.id;
    CHECK(world, !model->ended, "one ending", id, "event %u follows the end", event->seq);
    CHECK(world,
          event->seq <= row->event_count && events_equal(&row->events[event->seq - 1].event, event),
          "order", id, "event %u is out of order", event->seq);
    paths_count(model, event);
    int mover = game_turn(&rules->game);
    bool allowed =
        rules_follow(rules, event) &&
        event->turn == (event->kind == EVENT_ENDED ? SEAT_NONE : game_turn(&rules->game));
    CHECK(world, allowed, "result", id, "the rules do not allow #%u", event->seq);
    if (event->kind == EVENT_STARTED) {
        note_start(model);
    } else if (event->kind == EVENT_ENDED) {
        note_end(model, &event->ended);
    }
    if (event->kind != EVENT_MOVED) {
        check_engagements(model);
    }
    observe_stored(model, event, mover);
}

void check_written(struct node *node, const struct write *write, bool is_new, int32_t epoch_then)
{
    struct world *world = node->world;
    int64_t id = write->match_id;
    struct match_model *model = model_of(world, id);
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
    world->totals.landings_after_retirement += write->epoch != model->row->epoch;
    for (int i = 0; i < write->decision.count; i++) {
        note_event(model, &write->decision.events[i]);
    }
    if (write->kind == WRITE_UNSEAT) {
        world->totals.unseatings++;
        world_notify(world, id);
    } else if (write->kind != WRITE_EVENT) {
        check_money(world, id);
    }
    if (write->kind == WRITE_END) {
        check_audit_replay(model, &write->posting);
    }
}

bool same_position(const struct position *a, const struct position *b)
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
        same_position(&a->game.position, &b->game.position) && a->undos == b->undos &&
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
    struct match_record record = db_load(&world->db, live->roster.id);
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

static void check_live(const struct match_model *model, const struct match *live)
{
    const struct model_rules *rules = &model->rules;
    CHECK(model->world, same_position(&live->game.position, &rules->game.position), "replay",
          live->roster.id, "the live board is not that of the stored events");
    for (int seat = 0; seat < live->roster.count; seat++) {
        CHECK(model->world, live->clock.banks_ms[seat] == rules->banks_ms[seat], "banks",
              live->roster.id, "seat %d has %d ms, and should have %" PRId64, seat,
              live->clock.banks_ms[seat], rules->banks_ms[seat]);
    }
}

void check_announced(struct node *node, const struct outgoing *outgoing)
{
    bool has_seq = outgoing->kind == OUTGOING_EVENT || outgoing->kind == OUTGOING_STATE ||
                   outgoing->kind == OUTGOING_SYNCED;
    if (!has_seq || outgoing->match->seq == 0) {
        return;
    }
    struct world *world = node->world;
    int64_t id = outgoing->match_id;
    struct match_model *model = model_of(world, id);
    const struct match_row *row = model->row;
    const struct match *live = outgoing->match;
    const struct event *event =
        outgoing->event != NULL ? outgoing->event : &live->events[live->seq - 1];
    TRACE(world, id, "%s announces %s#%u", node->name,
          outgoing->event != NULL ? "" : "the state at ", event->seq);

    bool stored =
        live->seq <= row->event_count && events_equal(event, &row->events[event->seq - 1].event);
    CHECK(world, stored, "announced before stored", id, "node %s announced #%u, %s", node->name,
          event->seq, trace_event(event).text);
    CHECK(world, live->seq >= model->announced_seq, "announced survives", id,
          "node %s is at #%u after #%u was announced", node->name, live->seq, model->announced_seq);
    /* Any node may show a match that is over, even before its owner has heard that it is. */
    CHECK(world, live->roster.status == STATUS_ENDED || row->owner == runtime_node(node->runtime),
          "fencing", id, "node %s announced #%u without owning the match", node->name, event->seq);
    if (row->owner == runtime_node(node->runtime)) {
        model->announced_seq = live->seq;
    }

    if (stored && live->seq == row->event_count) {
        check_live(model, live);
    }
    /* The last move is announced a moment before the result that was stored with it. */
    bool mid_decision = live->roster.status == STATUS_PLAYING && match_turn(live) == SEAT_NONE;
    if (stored && !mid_decision && event->seq == live->seq &&
        (event->kind != EVENT_MOVED || event->seq % REPLAY_EVERY_EVENTS == 0)) {
        check_replay(world, live);
    }
}

void check_shown(struct socket *socket, const struct outgoing *outgoing)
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

bool is_drained(const struct world *world)
{
    for (int i = 0; i < world->spec.nodes; i++) {
        const struct runtime *runtime = world->nodes[i].runtime;
        if (runtime != NULL && runtime_match_count(runtime) > 0) {
            return false;
        }
    }
    return TAILQ_EMPTY(&world->db.live);
}

void check_progress(struct world *world)
{
    CHECK(world, world_now_ms(world) - world->last_started_ms < START_GAP_MAX_MS, "progress", 0,
          "matches stopped starting");
}

void check_end_of_run(struct world *world)
{
    for (int64_t id = 1; id <= world->db.match_count; id++) {
        const struct match_row *row = db_match(&world->db, id);
        CHECK(world, status_is_over(row->roster.status) && row->held == 0, "drains", id,
              "it is still %s, with %" PRId64 " in escrow", status_name(row->roster.status),
              row->held);
    }
    for (int player = 1; player <= world->spec.players; player++) {
        int64_t id = world->db.wallets[player].match_id;
        CHECK(world, id == 0, "drains", id, "player %d is still engaged", player);
    }
    CHECK(world, is_drained(world), "drains", 0, "a node still has a table");
    check_money(world, 0);
}
