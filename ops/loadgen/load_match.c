#include "ops/loadgen/load_match.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/base/memory.h"
#include "ops/loadgen/load_report.h"
#include "ops/loadgen/load_script.h"

static int64_t slot_due_ns(const struct load *load, int64_t slot)
{
    return load->pace_began_ns + slot * NS_PER_S / load->plan->rate;
}

/* When the match's offered move number `offer`, from 0, is due. */
static int64_t pace_due_ns(const struct load_match *match, int offer)
{
    return slot_due_ns(match->load, (int64_t)offer * match->load->plan->matches + match->index);
}

int64_t pace_window_start_ns(const struct load *load)
{
    return load->pace_began_ns + load->plan->warm_up_s * NS_PER_S;
}

int64_t pace_window_end_ns(const struct load *load)
{
    return pace_window_start_ns(load) + load->plan->window_s * NS_PER_S;
}

static bool pace_in_window(const struct load *load, int64_t at_ns)
{
    return at_ns >= pace_window_start_ns(load) && at_ns < pace_window_end_ns(load);
}

void load_fail(struct load *load, const char *format, ...)
{
    if (load->failed) {
        return;
    }
    load->failed = true;
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("barricade: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
}

static const struct load_protocol *protocol_of(const struct load_match *match)
{
    return match->load->plan->protocol;
}

static void mark_over(struct load_match *match)
{
    struct load *load = match->load;
    match->stage = LOAD_MATCH_OVER;
    load->stats.over++;
    load->stats.owed -= match->offered - match->answered;
    load->stats.expiring -= match->expiring;
    load->progress_ns = load_now_ns();
    for (int i = 0; load->plan->whole > 0 && i < LOAD_MATCH_PLAYERS; i++) {
        ws_client_disconnect(load->ws, match->players[i].socket, WEBSOCKET_NORMAL);
    }
}

void load_match_abandon(struct load_match *match, const char *why)
{
    struct load *load = match->load;
    if (match->stage == LOAD_MATCH_OVER || load->phase == PHASE_DONE) {
        return;
    }
    if (match->stage != LOAD_MATCH_PLAYING) {
        load_fail(load, "a match could not start: %s", why);
    } else if (load->stats.lost_matches++ == 0) {
        (void)fprintf(stderr, "barricade: lost match %s: %s\n", match->id, why);
    }
    if (match->stage != LOAD_MATCH_NEW) {
        mark_over(match);
    }
}

static void on_open(void *context)
{
    struct load_player *player = context;
    if (protocol_of(player->match)->on_open != NULL) {
        protocol_of(player->match)->on_open(player);
    }
}

static void on_message(void *context, const struct websocket_message *message)
{
    struct load_player *player = context;
    protocol_of(player->match)->on_message(player, message);
}

static void on_closed(void *context, uint16_t code, const char *error)
{
    struct load_player *player = context;
    char why[LOAD_TEXT_SIZE];
    (void)snprintf(why, sizeof why, "the server closed a socket with code %u", code);
    struct load_match *match = player->match;
    struct load *load = match->load;
    load_match_abandon(match, error != NULL ? error : why);
    if (--match->sockets == 0 && load->phase == PHASE_MEASURING && !load->failed &&
        load->stats.lost_matches == 0 && load->stats.seated < load->plan->whole) {
        load_match_seat(match);
    }
}

void load_player_connect(struct load_player *player, const char *url)
{
    struct ws_client_options options = {
        .url = url,
        .context = player,
        .on_open = on_open,
        .on_message = on_message,
        .on_closed = on_closed,
    };
    player->match->sockets++;
    player->socket = ws_client_connect(player->match->load->ws, &options);
}

void load_player_send(struct load_player *player, const char *format, ...)
{
    char text[2 * LOAD_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    int bytes = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    assert(bytes >= 0 && (size_t)bytes < sizeof text);
    ws_client_send(player->match->load->ws, player->socket, text, (size_t)bytes);
}

void load_match_signed_in(struct load_match *match)
{
    match->load->stats.signed_in++;
    match->load->progress_ns = load_now_ns();
}

void load_match_seat(struct load_match *match)
{
    struct load *load = match->load;
    match->script = &load->scripts[load->stats.seated++ % load->script_count];
    match->by_seat[0] = match->by_seat[1] = NULL;
    match->ply = 0;
    match->stage = LOAD_MATCH_SEATING;
    match->seating_ns = load_now_ns();
    protocol_of(match)->seat(match);
}

static void send_move(struct load_match *match);

static void begin_turn(struct load_match *match, int64_t turn_ms)
{
    match->turn_began_ns = load_now_ns();
    match->turn_ns = turn_ms * NS_PER_MS;
}

void load_player_started(struct load_player *player, int seat, int64_t turn_ms)
{
    struct load_match *match = player->match;
    struct load *load = match->load;
    match->by_seat[seat] = player;
    if (match->stage != LOAD_MATCH_SEATING || match->by_seat[!seat] == NULL) {
        return;
    }
    match->stage = LOAD_MATCH_PLAYING;
    begin_turn(match, turn_ms);
    load->stats.started++;
    report_started(load);
    load->progress_ns = match->turn_began_ns;
    samples_add(&load->stats.seating, match->turn_began_ns - match->seating_ns);
    if (load->phase == PHASE_ENDING) {
        load_match_finish(match);
    } else if (load->plan->whole > 0) {
        send_move(match);
    }
}

static void send_move(struct load_match *match)
{
    if (match->ply == SCRIPT_PLIES) {
        load_fail(match->load, "a match has run out of moves; raise --matches or lower --rate");
        return;
    }
    char text[MOVE_TEXT_SIZE];
    move_format(match->script->moves[match->ply], text);
    match->in_flight = true;
    match->sent_ns = load_now_ns();
    protocol_of(match)->move(match->by_seat[match->ply % LOAD_MATCH_PLAYERS], match->ply, text);
}

static void send_if_owed(struct load_match *match)
{
    if (!match->in_flight && match->answered < match->offered &&
        match->load->phase < PHASE_ENDING) {
        match->paced = true;
        send_move(match);
    }
}

/* A move is due. It is sent as soon as its player has been told of the one before. */
static void load_match_offer(struct load_match *match, bool last)
{
    if (match->stage != LOAD_MATCH_PLAYING) {
        return;
    }
    struct load_stats *stats = &match->load->stats;
    int64_t due_ns = pace_due_ns(match, match->offered++);
    if (pace_in_window(match->load, due_ns)) {
        samples_add(&stats->send_lag, load_now_ns() - due_ns);
    }
    match->expiring = last;
    stats->expiring += last;
    stats->owed++;
    send_if_owed(match);
}

void load_match_keep_alive(struct load_match *match, int64_t now_ns)
{
    if (match->stage == LOAD_MATCH_PLAYING && match->offered == 0 && !match->in_flight &&
        match->turn_ns > 0 && now_ns - match->turn_began_ns > match->turn_ns / 2) {
        send_move(match);
    }
}

static void count_answer(struct load_match *match, int64_t now_ns)
{
    struct load *load = match->load;
    int64_t due_ns = pace_due_ns(match, match->answered++);
    load->progress_ns = now_ns;
    load->stats.owed--;
    load->stats.told_in_window += load->phase == PHASE_MEASURING;
    if (pace_in_window(load, due_ns)) {
        samples_add(&load->stats.latency, now_ns - due_ns);
        load->stats.walls += match->script->moves[match->ply].kind == MOVE_KIND_WALL;
    }
}

/* In a whole match, each move is due as soon as the one before is told. */
static void play_on(struct load_match *match)
{
    struct load *load = match->load;
    load->progress_ns = match->turn_began_ns;
    load->stats.offered++;
    load->stats.told_in_window++;
    load->stats.walls += match->script->moves[match->ply - 1].kind == MOVE_KIND_WALL;
    samples_add(&load->stats.latency, match->turn_began_ns - match->sent_ns);
    if (match->ply < match->script->plies && load->phase < PHASE_ENDING) {
        send_move(match);
    } else if (protocol_of(match)->resign == NULL) {
        mark_over(match); /* such a server knows no endings */
    }
}

void load_player_saw_move(struct load_player *player, int64_t ply, int64_t turn_ms)
{
    struct load_match *match = player->match;
    if (match->stage != LOAD_MATCH_PLAYING || !match->in_flight || ply != match->ply ||
        player == match->by_seat[ply % LOAD_MATCH_PLAYERS]) {
        return;
    }
    begin_turn(match, turn_ms);
    if (match->paced) {
        count_answer(match, match->turn_began_ns);
    }
    match->ply++;
    match->in_flight = false;
    if (match->load->plan->whole > 0) {
        play_on(match);
    } else {
        send_if_owed(match);
    }
}

void load_match_resumed(struct load_match *match, int64_t turn_ms)
{
    if (match->stage != LOAD_MATCH_PLAYING) {
        return;
    }
    match->load->stats.pauses++;
    begin_turn(match, turn_ms);
    if (match->in_flight) {
        send_move(match);
    }
}

static void count_expiry(struct load_match *match)
{
    struct load_stats *stats = &match->load->stats;
    int64_t now_ns = load_now_ns();
    int64_t deadline_ns = match->turn_began_ns + match->turn_ns;
    samples_add(&stats->expiry, now_ns - deadline_ns);
    /* We may have heard of the turn late, but it cannot have begun before we sent the last move. */
    stats->early_timeouts += now_ns < match->sent_ns + match->turn_ns;
    if (stats->first_deadline_ns == 0 || deadline_ns < stats->first_deadline_ns) {
        stats->first_deadline_ns = deadline_ns;
    }
    if (deadline_ns > stats->last_deadline_ns) {
        stats->last_deadline_ns = deadline_ns;
    }
    stats->last_expired_ns = now_ns;
}

void load_player_saw_end(struct load_player *player, bool by_timeout)
{
    struct load_match *match = player->match;
    /* The winner may hear of it before the loser hears of the last move. */
    bool is_early = match->in_flight && match->ply == match->script->plies - 1 &&
                    player == match->by_seat[match->ply % LOAD_MATCH_PLAYERS];
    if (match->stage != LOAD_MATCH_PLAYING || is_early) {
        return;
    }
    if (by_timeout && match->expiring && match->answered == match->offered) {
        count_expiry(match);
    } else if (match->load->phase < PHASE_ENDING && match->ply < match->script->plies) {
        load_match_abandon(match,
                           by_timeout ? "a turn ran out between its moves" : "the server ended it");
        return;
    }
    mark_over(match);
}

void load_match_finish(struct load_match *match)
{
    if (match->stage != LOAD_MATCH_PLAYING) {
        return;
    }
    if (protocol_of(match)->resign != NULL) {
        protocol_of(match)->resign(match);
    } else {
        mark_over(match);
    }
}

/* Spreads them evenly over the rotation. */
static bool is_to_expire(const struct load_match *match)
{
    const struct load_plan *plan = match->load->plan;
    return (int64_t)match->index * plan->expiring % plan->matches < plan->expiring;
}

void pace_offer(struct load *load, int64_t until_ns)
{
    for (; slot_due_ns(load, load->next_slot) < until_ns; load->next_slot++) {
        struct load_match *match = &load->matches[load->next_slot % load->plan->matches];
        if (match->expiring) {
            continue;
        }
        bool counts = pace_in_window(load, slot_due_ns(load, load->next_slot));
        load->stats.offered += counts;
        load_match_offer(match, counts && is_to_expire(match));
    }
}

struct player_request {
    struct load_player *player;
    void (*on_reply)(struct load_player *player, const json_t *reply);
    char url[2 * LOAD_TEXT_SIZE];
};

static void on_response(void *context, const struct rest_client_reply *response)
{
    struct player_request *request = context;
    struct buffer why = {0};
    const json_t *reply = response->json;
    if (response->error != NULL) {
        buffer_printf(&why, "%s: %s", request->url, response->error);
    } else if (response->status == 429) {
        buffer_printf(&why, "the server limits our rate; start it with --rate-limits off");
    } else if (response->status >= 300 || reply == NULL) {
        buffer_printf(&why, "%s answered %d %s", request->url, response->status,
                      reply != NULL ? rest_client_text(reply, "code") : "without JSON");
    } else {
        request->on_reply(request->player, reply);
    }
    if (why.bytes > 0) {
        load_match_abandon(request->player->match, buffer_text(&why));
    }
    buffer_release(&why);
    free(request);
}

void load_player_request(struct load_player *player, json_t *body,
                         void (*on_reply)(struct load_player *player, const json_t *reply),
                         const char *path, ...)
{
    char filled[LOAD_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, path);
    (void)vsnprintf(filled, sizeof filled, path, arguments);
    va_end(arguments);

    struct load *load = player->match->load;
    struct player_request *request = memory_zeroed(1, sizeof *request);
    *request = (struct player_request){.player = player, .on_reply = on_reply};
    (void)snprintf(request->url, sizeof request->url, "%s%s", load->plan->url, filled);
    const char *token = player->token[0] != '\0' ? player->token : NULL;
    rest_client_send(load->http, request->url, token, body, on_response, request);
}
