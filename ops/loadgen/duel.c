#include "ops/loadgen/duel.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

#include "ops/loadgen/dialect.h"
#include "ops/loadgen/pace.h"
#include "ops/loadgen/report.h"
#include "ops/loadgen/script.h"

static const struct dialect *dialect_of(const struct duel *duel)
{
    return duel->load->plan->dialect;
}

static void close_books(struct duel *duel)
{
    struct load *load = duel->load;
    duel->stage = DUEL_OVER;
    load->tally.over++;
    load->tally.owed -= duel->offered - duel->answered;
    load->tally.expiring -= duel->expiring;
    load->progress_ns = load_now_ns();
}

void duel_lose(struct duel *duel, const char *why)
{
    struct load *load = duel->load;
    if (duel->stage == DUEL_OVER || load->phase == PHASE_DONE) {
        return;
    }
    if (duel->stage != DUEL_PLAYING) {
        load_fail(load, "a match could not start: %s", why);
    } else if (load->tally.lost_matches++ == 0) {
        (void)fprintf(stderr, "barricade: lost match %s: %s\n", duel->id, why);
    }
    if (duel->stage != DUEL_NEW) {
        close_books(duel);
    }
}

static void on_open(void *context)
{
    struct player *player = context;
    if (dialect_of(player->duel)->greet != NULL) {
        dialect_of(player->duel)->greet(player);
    }
}

static void on_message(void *context, const struct websocket_message *message)
{
    struct player *player = context;
    dialect_of(player->duel)->hear(player, message);
}

static void on_closed(void *context, uint16_t code, const char *error)
{
    struct player *player = context;
    char why[LOAD_TEXT_SIZE];
    (void)snprintf(why, sizeof why, "the server closed a socket with code %u", code);
    duel_lose(player->duel, error != NULL ? error : why);
}

void player_connect(struct player *player, const char *url)
{
    struct ws_client_options options = {
        .url = url,
        .context = player,
        .on_open = on_open,
        .on_message = on_message,
        .on_closed = on_closed,
    };
    player->socket = ws_client_connect(player->duel->load->net, &options);
}

void player_send(struct player *player, const char *format, ...)
{
    char text[2 * LOAD_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    int bytes = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    assert(bytes >= 0 && (size_t)bytes < sizeof text);
    ws_client_send(player->duel->load->net, player->socket, text, (size_t)bytes);
}

void duel_enrolled(struct duel *duel)
{
    duel->load->tally.enrolled++;
    duel->load->progress_ns = load_now_ns();
}

void duel_seat(struct duel *duel)
{
    duel->stage = DUEL_SEATING;
    duel->seating_ns = load_now_ns();
    dialect_of(duel)->seat(duel);
}

static void begin_turn(struct duel *duel, int64_t turn_ms)
{
    duel->turn_began_ns = load_now_ns();
    duel->turn_ns = turn_ms * NS_PER_MS;
}

void player_started(struct player *player, int seat, int64_t turn_ms)
{
    struct duel *duel = player->duel;
    struct load *load = duel->load;
    duel->by_seat[seat] = player;
    if (duel->stage != DUEL_SEATING || duel->by_seat[!seat] == NULL) {
        return;
    }
    duel->stage = DUEL_PLAYING;
    begin_turn(duel, turn_ms);
    load->tally.started++;
    report_started(load);
    load->progress_ns = duel->turn_began_ns;
    samples_add(&load->tally.seating, duel->turn_began_ns - duel->seating_ns);
    if (load->phase == PHASE_ENDING) {
        duel_finish(duel);
    }
}

static void send_move(struct duel *duel)
{
    if (duel->ply == SCRIPT_PLIES) {
        load_fail(duel->load, "a match has run out of moves; raise --matches or lower --rate");
        return;
    }
    char text[MOVE_TEXT_SIZE];
    move_format(duel->script->moves[duel->ply], text);
    duel->in_flight = true;
    duel->sent_ns = load_now_ns();
    dialect_of(duel)->move(duel->by_seat[duel->ply % DUEL_PLAYERS], duel->ply, text);
}

static void send_if_owed(struct duel *duel)
{
    if (!duel->in_flight && duel->answered < duel->offered && duel->load->phase < PHASE_ENDING) {
        duel->paced = true;
        send_move(duel);
    }
}

void duel_offer(struct duel *duel, bool last)
{
    if (duel->stage != DUEL_PLAYING) {
        return;
    }
    struct stats *tally = &duel->load->tally;
    int64_t due_ns = pace_due_ns(duel, duel->offered++);
    if (pace_in_window(duel->load, due_ns)) {
        samples_add(&tally->send_lag, load_now_ns() - due_ns);
    }
    duel->expiring = last;
    tally->expiring += last;
    tally->owed++;
    send_if_owed(duel);
}

void duel_keep_alive(struct duel *duel, int64_t now_ns)
{
    if (duel->stage == DUEL_PLAYING && duel->offered == 0 && !duel->in_flight &&
        duel->turn_ns > 0 && now_ns - duel->turn_began_ns > duel->turn_ns / 2) {
        send_move(duel);
    }
}

static void count_answer(struct duel *duel, int64_t now_ns)
{
    struct load *load = duel->load;
    int64_t due_ns = pace_due_ns(duel, duel->answered++);
    load->progress_ns = now_ns;
    load->tally.owed--;
    load->tally.told_in_window += load->phase == PHASE_MEASURING;
    if (pace_in_window(load, due_ns)) {
        samples_add(&load->tally.latency, now_ns - due_ns);
        load->tally.walls += duel->script->moves[duel->ply].kind == MOVE_KIND_WALL;
    }
}

void player_told(struct player *player, int64_t ply, int64_t turn_ms)
{
    struct duel *duel = player->duel;
    if (duel->stage != DUEL_PLAYING || !duel->in_flight || ply != duel->ply ||
        player == duel->by_seat[ply % DUEL_PLAYERS]) {
        return;
    }
    begin_turn(duel, turn_ms);
    if (duel->paced) {
        count_answer(duel, duel->turn_began_ns);
    }
    duel->ply++;
    duel->in_flight = false;
    send_if_owed(duel);
}

void duel_resumed(struct duel *duel, int64_t turn_ms)
{
    if (duel->stage != DUEL_PLAYING) {
        return;
    }
    duel->load->tally.pauses++;
    begin_turn(duel, turn_ms);
    if (duel->in_flight) {
        send_move(duel);
    }
}

static void count_expiry(struct duel *duel)
{
    struct stats *tally = &duel->load->tally;
    int64_t now_ns = load_now_ns();
    int64_t deadline_ns = duel->turn_began_ns + duel->turn_ns;
    samples_add(&tally->expiry, now_ns - deadline_ns);
    /* We may have heard of the turn late, but it cannot have begun before we sent the last move. */
    tally->early_timeouts += now_ns < duel->sent_ns + duel->turn_ns;
    if (tally->first_deadline_ns == 0 || deadline_ns < tally->first_deadline_ns) {
        tally->first_deadline_ns = deadline_ns;
    }
    if (deadline_ns > tally->last_deadline_ns) {
        tally->last_deadline_ns = deadline_ns;
    }
    tally->last_expired_ns = now_ns;
}

void duel_ended(struct duel *duel, bool by_timeout)
{
    if (duel->stage != DUEL_PLAYING) {
        return;
    }
    if (by_timeout && duel->expiring && duel->answered == duel->offered) {
        count_expiry(duel);
    } else if (duel->load->phase < PHASE_ENDING) {
        duel_lose(duel, by_timeout ? "a turn ran out between its moves" : "the server ended it");
        return;
    }
    close_books(duel);
}

void duel_finish(struct duel *duel)
{
    if (duel->stage != DUEL_PLAYING) {
        return;
    }
    if (dialect_of(duel)->resign != NULL) {
        dialect_of(duel)->resign(duel);
    } else {
        close_books(duel);
    }
}
