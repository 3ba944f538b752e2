#include "lobby/runtime/request_queue.h"

#include <stdlib.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"
#include "lobby/runtime/request_handlers.h"
#include "lobby/runtime/seat_connections.h"
#include "lobby/runtime/state.h"

/* Bytes that are read just after a deadline may have arrived before it. They get the benefit of
 * the doubt, until the sockets have been read through that deadline. */
static int64_t receipt_ms(const struct table *table, const struct match_request *request)
{
    struct receipt_time received =
        request->received.by_ms != 0 ? request->received : runtime_receipt_time(table->runtime);
    int64_t deadline_ms = table->match.roster.status == STATUS_READYING
                              ? table->check.deadline_ms
                              : match_turn_deadline_ms(&table->match);
    bool in_doubt = table->open && received.after_ms <= deadline_ms;
    return in_doubt ? min_ms(received.by_ms, deadline_ms) : received.by_ms;
}

static struct letter *letter_new(const struct table *table, const struct match_request *request)
{
    struct letter letter = {.request = *request, .received_ms = receipt_ms(table, request)};
    letter.request.move.received_ms = letter.received_ms;
    letter.request.move.lag_ms = places_lag_ms(table, places_seat_of(table, request->socket_id));
    return memory_copy(&letter, sizeof letter);
}

static void discard(struct table *table, struct letter *letter)
{
    TAILQ_REMOVE(&table->inbox, letter, queue);
    free(letter);
}

void request_queue_add(struct table *table, const struct match_request *request)
{
    bool attached = places_seat_of(table, request->socket_id) != SEAT_NONE;
    int waiting = 0;
    const struct letter *earlier = NULL;
    TAILQ_FOREACH (earlier, &table->inbox, queue) {
        if (earlier->request.player_id == request->player_id) {
            waiting++;
            if (earlier->request.kind == REQUEST_ATTACH) {
                attached = earlier->request.socket_id == request->socket_id;
            }
        }
    }
    if (waiting >= REQUEST_QUEUE_PER_PLAYER_MAX) {
        answer_refuse(table, request, REFUSAL_BACKLOG);
        return;
    }
    struct letter *letter = letter_new(table, request);
    letter->attached = attached;
    TAILQ_INSERT_TAIL(&table->inbox, letter, queue);
}

void request_queue_put_first(struct table *table, const struct match_request *request)
{
    struct letter *letter = letter_new(table, request);
    TAILQ_INSERT_HEAD(&table->inbox, letter, queue);
}

/* A move that comes during a hold can be refused at once, unless it may be the very move that is
 * being committed, sent again. */
static bool is_sure_to_be_refused(const struct table *table, const struct letter *letter)
{
    const struct pause *pause = &table->match.pause;
    const struct write *write = table->pending != NULL ? &table->pending->write : NULL;
    bool move_under_way = write != NULL && write->decision.events[0].kind == EVENT_MOVED &&
                          write->decision.events[0].moved.ply == letter->request.move.ply;
    return letter->request.kind == REQUEST_MOVE && pause->active && pause->owes_event &&
           letter->received_ms > pause->declared_ms && !move_under_way;
}

static bool must_wait(struct table *table, const struct letter *letter)
{
    const struct roster *roster = &table->match.roster;
    const struct match_request *request = &letter->request;
    if (status_is_over(roster->status)) {
        return false;
    }
    /* Any node may have changed a lobby. */
    if (status_is_lobby(roster->status) && !letter->attached &&
        letter->freshness != FRESHNESS_READ) {
        if (letter->freshness == FRESHNESS_NONE) {
            loader_request(table);
        }
        return true;
    }
    if (roster_seat_of(roster, request->player_id) == SEAT_NONE) {
        return false;
    }
    if (table->unconfirmed) {
        return true;
    }
    if (is_sure_to_be_refused(table, letter)) {
        /* Unless it repeats an earlier move: the answer is then an event, which takes a lease. */
        return request->move.ply < table->match.game.ply && !table_may_act(table);
    }
    bool may_write = request->kind != REQUEST_ATTACH && request->kind != REQUEST_READY;
    return (may_write && table->pending != NULL) || !table_may_act(table);
}

void request_queue_serve(struct table *table)
{
    struct letter *next = NULL;
    for (struct letter *letter = TAILQ_FIRST(&table->inbox); letter != NULL; letter = next) {
        if (must_wait(table, letter)) {
            return;
        }
        next = TAILQ_NEXT(letter, queue);
        answer_letter(table, letter);
        discard(table, letter);
    }
}

bool request_queue_is_clear_to_decide(const struct table *table)
{
    /* An adopted match's requests are waiting for that very decision, and a lobby's are not worth
     * letting strangers hold it up for. */
    return TAILQ_EMPTY(&table->inbox) || table->unconfirmed || !match_has_started(&table->match);
}

static void refresh(struct table *table, enum freshness from, enum freshness to)
{
    struct letter *letter = NULL;
    TAILQ_FOREACH (letter, &table->inbox, queue) {
        if (letter->freshness == from) {
            letter->freshness = to;
        }
    }
}

void request_queue_note_load_sent(struct table *table)
{
    refresh(table, FRESHNESS_NONE, FRESHNESS_ASKED);
}

void request_queue_note_loaded(struct table *table)
{
    refresh(table, FRESHNESS_ASKED, FRESHNESS_READ);
}

void request_queue_refuse_all(struct table *table, enum refusal refusal)
{
    struct letter *next = NULL;
    for (struct letter *letter = TAILQ_FIRST(&table->inbox); letter != NULL; letter = next) {
        next = TAILQ_NEXT(letter, queue);
        if (letter->freshness == FRESHNESS_READ) {
            answer_refuse(table, &letter->request, refusal);
            discard(table, letter);
        }
    }
}

void request_queue_answer_strangers(struct table *table, const struct roster *roster)
{
    struct letter *next = NULL;
    for (struct letter *letter = TAILQ_FIRST(&table->inbox); letter != NULL; letter = next) {
        next = TAILQ_NEXT(letter, queue);
        if (letter->freshness == FRESHNESS_READ &&
            roster_seat_of(roster, letter->request.player_id) == SEAT_NONE) {
            answer_stranger(table, letter, roster);
            discard(table, letter);
        }
    }
}

void request_queue_unwatch(struct table *table, uint64_t socket_id)
{
    struct letter *letter = NULL;
    TAILQ_FOREACH (letter, &table->inbox, queue) {
        letter->unwatched |= letter->request.socket_id == socket_id;
    }
}

void request_queue_redirect(struct table *table, const char *socket_url)
{
    uint64_t told = 0;
    const struct letter *letter = NULL;
    TAILQ_FOREACH (letter, &table->inbox, queue) {
        /* One redirect answers an attach and the commands sent behind it. */
        if (!letter->attached && letter->request.socket_id != told) {
            told = letter->request.socket_id;
            places_tell(table, told,
                        (struct outgoing){.kind = OUTGOING_REDIRECT, .socket_url = socket_url});
        }
    }
    request_queue_clear(table);
}

void request_queue_drop_closed(struct table *table)
{
    struct transport *transport = table->runtime->options.transport;
    struct letter *next = NULL;
    for (struct letter *letter = TAILQ_FIRST(&table->inbox); letter != NULL; letter = next) {
        next = TAILQ_NEXT(letter, queue);
        if (!transport->is_open(transport, letter->request.socket_id)) {
            discard(table, letter);
        }
    }
}

void request_queue_clear(struct table *table)
{
    struct letter *next = NULL;
    for (struct letter *letter = TAILQ_FIRST(&table->inbox); letter != NULL; letter = next) {
        next = TAILQ_NEXT(letter, queue);
        free(letter);
    }
    TAILQ_INIT(&table->inbox);
}
