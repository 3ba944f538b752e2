#include "api/ws/spectators.h"

#include <assert.h>
#include <stdlib.h>

#include "api/net/clock.h"
#include "api/ws/spectator_view.h"
#include "engine/base/memory.h"
#include "lobby/match/heartbeat.h"
#include "lobby/store/catalog.h"
#include "lobby/store/decode.h"

enum {
    WATCHED_PER_SOCKET_MAX = 16,
    WATCHED_PER_ACCOUNT_MAX = 64,
    WATCHED_MATCHES_MAX = 1000,
    SPECTATORS_MAX = 10000,

    BEAT_MS = 50,
    /* Matches that one round reads from their start. */
    LOADS_MAX = 32,
    /* Messages in one turn of the loop. A slice finishes the spectator that it is at. */
    SLICE_MESSAGES = 16,
    /* What it costs, in messages, to apply new events and to load a whole match. */
    APPLY_COST = SLICE_MESSAGES / 4,
    LOAD_COST = SLICE_MESSAGES,
};

static_assert((int)REPLAY_EVENTS_MAX <= (int)SPECTATOR_VIEW_EVENTS_MAX,
              "a view keeps what a replay needs");

/* One socket, watching one match. */
struct spectator {
    struct session *session;
    struct watched_match *watched;
    struct watching_account *account;
    LIST_ENTRY(spectator) of_match;
    LIST_ENTRY(spectator) of_account;
    TAILQ_ENTRY(spectator) by_ping;
    int64_t ping_ms;

    bool answered;  /* its attach */
    uint64_t round; /* when it attached */
    int64_t seq;    /* the last event that it has, or AFTER_NOTHING */
};

/* This and a watched match are freed with their last spectator. */
struct watching_account {
    int64_t player_id;
    UT_hash_handle hh;
    LIST_HEAD(, spectator) spectators;
};

struct watched_match {
    int64_t match_id;
    UT_hash_handle hh;
    struct roster roster; /* only to tell the players from everyone else */
    struct spectator_view view;
    LIST_HEAD(, spectator) spectators;
    size_t unanswered;

    uint64_t round;  /* the last that asked for this match */
    char *unapplied; /* what that round read, until it is in the view */
    bool current;    /* that round left no event unread */
    bool due;
    TAILQ_ENTRY(watched_match) by_turn;
    struct spectator *next_to_send;
};

enum broadcast_phase {
    BROADCAST_RESTING,
    BROADCAST_READING,
    BROADCAST_HEAD_START,
    BROADCAST_SENDING,
    BROADCAST_CLOSED,
};

struct spectators {
    struct spectators_options options;
    struct watched_match *matches;
    struct watching_account *accounts;
    size_t count;
    TAILQ_HEAD(, spectator) by_ping; /* soonest first */

    enum broadcast_phase phase;
    uint64_t round; /* rises as each read is sent */
    int64_t read_ms;
    TAILQ_HEAD(, watched_match) due; /* with something to send in this round */
    uv_timer_t beat;                 /* runs only while somebody watches */
    uv_idle_t slices;
};

static struct watched_match *find_match(const struct spectators *spectators, int64_t match_id)
{
    struct watched_match *watched = NULL;
    HASH_FIND(hh, spectators->matches, &match_id, sizeof match_id, watched);
    return watched;
}

static struct watching_account *find_account(const struct spectators *spectators, int64_t player_id)
{
    struct watching_account *account = NULL;
    HASH_FIND(hh, spectators->accounts, &player_id, sizeof player_id, account);
    return account;
}

/* `of_account` leads to the account's others. */
static struct spectator *first_of_account(const struct spectators *spectators,
                                          const struct session *session)
{
    struct watching_account *account = find_account(spectators, session->player_id);
    return account != NULL ? LIST_FIRST(&account->spectators) : NULL;
}

static struct spectator *find_spectator(const struct spectators *spectators,
                                        const struct session *session, int64_t match_id)
{
    struct spectator *spectator = first_of_account(spectators, session);
    while (spectator != NULL &&
           (spectator->session != session || spectator->watched->match_id != match_id)) {
        spectator = LIST_NEXT(spectator, of_account);
    }
    return spectator;
}

static bool has_room(const struct spectators *spectators, const struct session *session,
                     int64_t match_id, struct problem *problem)
{
    int of_account = 0;
    int of_socket = 0;
    for (const struct spectator *spectator = first_of_account(spectators, session);
         spectator != NULL; spectator = LIST_NEXT(spectator, of_account)) {
        of_account++;
        of_socket += spectator->session == session;
    }
    if (of_socket >= WATCHED_PER_SOCKET_MAX || of_account >= WATCHED_PER_ACCOUNT_MAX) {
        return problem_set(problem, PROBLEM_WATCHING_TOO_MANY,
                           "A socket watches %d matches at most, and an account %d. Detach first.",
                           WATCHED_PER_SOCKET_MAX, WATCHED_PER_ACCOUNT_MAX);
    }
    bool match_fits = HASH_COUNT(spectators->matches) < WATCHED_MATCHES_MAX ||
                      find_match(spectators, match_id) != NULL;
    *problem = problem_of(PROBLEM_SPECTATORS_FULL);
    return match_fits && spectators->count < SPECTATORS_MAX &&
           spectators->count < seat_capacity_left(spectators->options.capacity);
}

static struct spectator *add_spectator(struct spectators *spectators, struct session *session,
                                       const struct roster *roster)
{
    struct watched_match *watched = find_match(spectators, roster->id);
    if (watched == NULL) {
        watched = memory_zeroed(1, sizeof *watched);
        watched->match_id = roster->id;
        watched->roster = *roster;
        watched->view.outbound = spectators->options.outbound;
        HASH_ADD(hh, spectators->matches, match_id, sizeof watched->match_id, watched);
    }
    struct watching_account *account = find_account(spectators, session->player_id);
    if (account == NULL) {
        account = memory_zeroed(1, sizeof *account);
        account->player_id = session->player_id;
        HASH_ADD(hh, spectators->accounts, player_id, sizeof account->player_id, account);
    }
    struct spectator *spectator = memory_zeroed(1, sizeof *spectator);
    spectator->session = session;
    spectator->watched = watched;
    spectator->account = account;
    spectator->ping_ms = api_now_ms() + HEARTBEAT_PING_EVERY_MS;
    LIST_INSERT_HEAD(&watched->spectators, spectator, of_match);
    LIST_INSERT_HEAD(&account->spectators, spectator, of_account);
    TAILQ_INSERT_TAIL(&spectators->by_ping, spectator, by_ping);
    watched->unanswered++;
    spectators->count++;
    return spectator;
}

static void remove_spectator(struct spectators *spectators, struct spectator *spectator)
{
    struct watched_match *watched = spectator->watched;
    struct watching_account *account = spectator->account;
    if (watched->next_to_send == spectator) {
        watched->next_to_send = LIST_NEXT(spectator, of_match);
    }
    watched->unanswered -= !spectator->answered;
    spectators->count--;
    LIST_REMOVE(spectator, of_match);
    LIST_REMOVE(spectator, of_account);
    TAILQ_REMOVE(&spectators->by_ping, spectator, by_ping);
    free(spectator);
    if (LIST_EMPTY(&account->spectators)) {
        assert(spectators->accounts != NULL);
        HASH_DELETE(hh, spectators->accounts, account);
        free(account);
    }
    if (LIST_EMPTY(&watched->spectators)) {
        if (watched->due) {
            TAILQ_REMOVE(&spectators->due, watched, by_turn);
        }
        assert(spectators->matches != NULL);
        HASH_DELETE(hh, spectators->matches, watched);
        spectator_view_free(&watched->view);
        free(watched->unapplied);
        free(watched);
    }
}

/* Frees `watched`. */
static void refuse_all(struct spectators *spectators, struct watched_match *watched,
                       enum refusal refusal)
{
    struct match_request attach = {.match_id = watched->match_id};
    struct problem problem = problem_of_refusal(refusal);
    struct spectator *next = NULL;
    for (struct spectator *spectator = LIST_FIRST(&watched->spectators); spectator != NULL;
         spectator = next) {
        next = LIST_NEXT(spectator, of_match);
        outbound_refuse(spectators->options.outbound, spectator->session, &attach, &problem);
        remove_spectator(spectators, spectator);
    }
}

/* The broadcast. Each step of a slice returns its cost, in messages. */

static int ping(struct spectators *spectators, struct spectator *spectator)
{
    spectator->ping_ms = api_now_ms() + HEARTBEAT_PING_EVERY_MS;
    TAILQ_REMOVE(&spectators->by_ping, spectator, by_ping);
    TAILQ_INSERT_TAIL(&spectators->by_ping, spectator, by_ping);

    /* Once per socket, however much it watches. The runtime pings one that holds a seat. A session
     * counts whole ticks, so its last ping may be a tick older than it seems. */
    if (spectator->session->match_id == 0) {
        session_ping_if_due(spectator->session, HEARTBEAT_PING_EVERY_MS - SESSION_TICK_MS);
    }
    return 1;
}

static int send_events(struct spectator *spectator)
{
    struct spectator_view *view = &spectator->watched->view;
    int cost = 0;
    for (; spectator->seq < view->match.seq; cost++) {
        session_send_text(spectator->session,
                          spectator_view_event(view, (uint32_t)++spectator->seq));
    }
    return cost;
}

static int answer_attach(struct spectator *spectator)
{
    struct spectator_view *view = &spectator->watched->view;
    spectator->answered = true;
    spectator->watched->unanswered--;
    if (!attach_is_replayed(&view->match, spectator->seq, false)) {
        spectator->seq = view->match.seq;
        session_send_text(spectator->session, spectator_view_state(view));
        return 1;
    }
    int cost = send_events(spectator);
    session_send_text(spectator->session, spectator_view_synced(view));
    return cost + 1;
}

static int catch_up(struct spectators *spectators, struct spectator *spectator)
{
    const struct watched_match *watched = spectator->watched;
    int cost = 0;
    if (spectator->answered) {
        cost = send_events(spectator);
    } else if (watched->current && spectator->round < watched->round) {
        /* From a read that began after its attach, so it is not behind what REST showed. */
        cost = answer_attach(spectator);
    }
    if (spectator->answered && match_result(&watched->view.match) != NULL) {
        remove_spectator(spectators, spectator);
    }
    return cost;
}

static int apply_read(struct spectators *spectators, struct watched_match *watched)
{
    bool is_first = !match_has_started(&watched->view.match);
    struct match_record record =
        is_first ? record_decode(watched->unapplied) : record_decode_events(watched->unapplied);
    free(watched->unapplied);
    watched->unapplied = NULL;
    const struct match *live = runtime_find(spectators->options.runtime, watched->match_id);
    if (live != NULL && live->seq < watched->view.match.seq + record.event_count) {
        /* A commit reached our read before the runtime that made it. The players hear first. */
        watched->current = false;
    } else if (spectator_view_apply(&watched->view, &record, spectators->read_ms)) {
        watched->current = is_first || record.event_count < SPECTATOR_VIEW_EVENTS_MAX;
    } else {
        refuse_all(spectators, watched, REFUSAL_DAMAGED);
    }
    record_free(&record);
    return is_first ? LOAD_COST : APPLY_COST;
}

static int step_match(struct spectators *spectators, struct watched_match *watched)
{
    struct spectator *spectator = watched->next_to_send;
    if (watched->unapplied != NULL) {
        return apply_read(spectators, watched);
    }
    if (spectator != NULL) {
        watched->next_to_send = LIST_NEXT(spectator, of_match);
        return catch_up(spectators, spectator);
    }
    spectator_view_forget_clock(&watched->view);
    watched->due = false;
    TAILQ_REMOVE(&spectators->due, watched, by_turn);
    return 0;
}

static void on_slice(uv_idle_t *idle)
{
    struct spectators *spectators = idle->data;
    bool sending = spectators->phase == BROADCAST_SENDING;
    for (int cost = 0; cost < SLICE_MESSAGES;) {
        struct spectator *to_ping = TAILQ_FIRST(&spectators->by_ping);
        if (to_ping != NULL && to_ping->ping_ms <= api_now_ms()) {
            cost += ping(spectators, to_ping);
        } else if (sending && !TAILQ_EMPTY(&spectators->due)) {
            cost += step_match(spectators, TAILQ_FIRST(&spectators->due));
        } else {
            spectators->phase = sending ? BROADCAST_RESTING : spectators->phase;
            uv_idle_stop(idle);
            return;
        }
    }
}

static void queue_due_matches(struct spectators *spectators, const PGresult *rows)
{
    for (int row = 0; row < PQntuples(rows); row++) {
        struct match_news news = catalog_read_news(rows, row);
        struct watched_match *watched = find_match(spectators, news.match_id);
        /* Not one that was freed and added again during the read. */
        if (watched != NULL && watched->round == spectators->round) {
            watched->unapplied = memory_copy_text(news.text != NULL ? news.text : "");
        }
    }
    for (struct watched_match *each = spectators->matches; each != NULL; each = each->hh.next) {
        if (each->round == spectators->round && (each->unapplied != NULL || each->unanswered > 0)) {
            each->current = true;
            each->due = true;
            each->next_to_send = LIST_FIRST(&each->spectators);
            TAILQ_INSERT_TAIL(&spectators->due, each, by_turn);
        }
    }
}

static void on_read(void *context, const struct pg_reply *reply)
{
    struct spectators *spectators = context;
    if (spectators->phase == BROADCAST_CLOSED) {
        return;
    }
    if (reply->status == PG_OK) {
        queue_due_matches(spectators, reply->rows);
    }
    spectators->phase = BROADCAST_HEAD_START;
    spectators->read_ms = api_now_ms();
    uv_timer_again(&spectators->beat);
}

static void read_events(struct spectators *spectators)
{
    int64_t ids[WATCHED_MATCHES_MAX];
    int64_t seqs[WATCHED_MATCHES_MAX];
    size_t count = 0;
    int loads = 0;
    spectators->round++;
    for (struct watched_match *each = spectators->matches; each != NULL; each = each->hh.next) {
        if (match_has_started(&each->view.match) || loads++ < LOADS_MAX) {
            each->round = spectators->round;
            ids[count] = each->match_id;
            seqs[count++] = each->view.match.seq;
        }
    }
    spectators->phase = BROADCAST_READING;
    catalog_news((struct pg_call){spectators->options.reads, on_read, spectators, PG_NODE}, ids,
                 seqs, count, SPECTATOR_VIEW_EVENTS_MAX);
}

static void on_beat(uv_timer_t *timer)
{
    struct spectators *spectators = timer->data;
    if (spectators->phase == BROADCAST_HEAD_START) {
        spectators->phase = BROADCAST_SENDING;
    } else if (spectators->phase == BROADCAST_RESTING && spectators->matches == NULL) {
        uv_timer_stop(timer);
    } else if (spectators->phase == BROADCAST_RESTING &&
               !runtime_database_is_away(spectators->options.runtime)) {
        read_events(spectators);
    }
    /* In every phase, since pings do not wait for the database. */
    uv_idle_start(&spectators->slices, on_slice);
}

void spectators_attach(struct spectators *spectators, struct session *session,
                       const struct roster *roster, int64_t after)
{
    struct spectator *spectator = find_spectator(spectators, session, roster->id);
    struct problem problem;
    if (spectator == NULL && !has_room(spectators, session, roster->id, &problem)) {
        outbound_refuse(spectators->options.outbound, session,
                        &(struct match_request){.match_id = roster->id}, &problem);
        return;
    }
    if (spectator == NULL) {
        spectator = add_spectator(spectators, session, roster);
    }
    spectator->watched->unanswered += spectator->answered;
    spectator->answered = false;
    spectator->round = spectators->round;
    spectator->seq = after;
    if (spectators->phase != BROADCAST_CLOSED && !uv_is_active((uv_handle_t *)&spectators->beat)) {
        uv_timer_start(&spectators->beat, on_beat, 0, BEAT_MS);
    }
}

bool spectators_intercept(struct spectators *spectators, struct session *session,
                          const struct match_request *request)
{
    const struct watched_match *watched = find_match(spectators, request->match_id);
    if (watched == NULL || roster_seat_of(&watched->roster, session->player_id) != SEAT_NONE) {
        return false;
    }
    if (request->kind == REQUEST_ATTACH) {
        spectators_attach(spectators, session, &watched->roster, request->after);
    } else {
        struct problem problem = problem_of_refusal(REFUSAL_NOT_SEATED);
        outbound_refuse(spectators->options.outbound, session, request, &problem);
    }
    return true;
}

void spectators_detach(struct spectators *spectators, const struct session *session,
                       int64_t match_id)
{
    struct spectator *spectator = find_spectator(spectators, session, match_id);
    if (spectator != NULL) {
        remove_spectator(spectators, spectator);
    }
}

void spectators_detach_all(struct spectators *spectators, const struct session *session)
{
    struct spectator *next = NULL;
    for (struct spectator *spectator = first_of_account(spectators, session); spectator != NULL;
         spectator = next) {
        next = LIST_NEXT(spectator, of_account);
        if (spectator->session == session) {
            remove_spectator(spectators, spectator);
        }
    }
}

struct spectators *spectators_new(uv_loop_t *loop, const struct spectators_options *options)
{
    struct spectators *spectators = memory_zeroed(1, sizeof *spectators);
    spectators->options = *options;
    TAILQ_INIT(&spectators->by_ping);
    TAILQ_INIT(&spectators->due);
    uv_timer_init(loop, &spectators->beat);
    uv_idle_init(loop, &spectators->slices);
    spectators->beat.data = spectators;
    spectators->slices.data = spectators;
    return spectators;
}

void spectators_close(struct spectators *spectators)
{
    spectators->phase = BROADCAST_CLOSED;
    uv_close((uv_handle_t *)&spectators->beat, NULL);
    uv_close((uv_handle_t *)&spectators->slices, NULL);
}

void spectators_free(struct spectators *spectators)
{
    free(spectators);
}
