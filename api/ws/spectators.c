#include "api/ws/spectators.h"

#include <assert.h>
#include <stdlib.h>

#include "api/json/ids.h"
#include "api/rest/capacity.h"
#include "api/state.h"
#include "api/ws/outbound.h"
#include "engine/base/memory.h"
#include "lobby/match/heartbeat.h"

/* An account that watches something. */
struct patron {
    int64_t player_id;
    UT_hash_handle hh;
    LIST_HEAD(, spectator) spectators;
};

void spectators_init(struct spectators *gallery)
{
    TAILQ_INIT(&gallery->by_ping);
    TAILQ_INIT(&gallery->due);
}

struct box *spectators_find(const struct spectators *gallery, int64_t match_id)
{
    struct box *box = NULL;
    HASH_FIND(hh, gallery->boxes, &match_id, sizeof match_id, box);
    return box;
}

static struct patron *find_patron(const struct session *session)
{
    struct patron *patron = NULL;
    HASH_FIND(hh, session->api->gallery.patrons, &session->player_id, sizeof session->player_id,
              patron);
    return patron;
}

/* `of_patron` leads to the account's others. */
static struct spectator *first_of_account(const struct session *session)
{
    struct patron *patron = find_patron(session);
    return patron != NULL ? LIST_FIRST(&patron->spectators) : NULL;
}

static struct spectator *find_spectator(const struct session *session, int64_t match_id)
{
    struct spectator *spectator = first_of_account(session);
    while (spectator != NULL &&
           (spectator->session != session || spectator->box->match_id != match_id)) {
        spectator = LIST_NEXT(spectator, of_patron);
    }
    return spectator;
}

static bool has_room(const struct session *session, int64_t match_id, struct problem *problem)
{
    int of_account = 0;
    int of_socket = 0;
    for (const struct spectator *spectator = first_of_account(session); spectator != NULL;
         spectator = LIST_NEXT(spectator, of_patron)) {
        of_account++;
        of_socket += spectator->session == session;
    }
    if (of_socket >= SPECTATORS_PER_SOCKET_MAX || of_account >= SPECTATORS_PER_ACCOUNT_MAX) {
        return problem_set(problem, PROBLEM_WATCHING_TOO_MANY,
                           "A socket watches %d matches at most, and an account %d. Detach first.",
                           SPECTATORS_PER_SOCKET_MAX, SPECTATORS_PER_ACCOUNT_MAX);
    }
    const struct spectators *gallery = &session->api->gallery;
    bool has_box = HASH_COUNT(gallery->boxes) < SPECTATORS_BOXES_MAX ||
                   spectators_find(gallery, match_id) != NULL;
    *problem = problem_of(PROBLEM_GALLERY_FULL);
    return has_box && gallery->spectators < SPECTATORS_SPECTATORS_MAX &&
           gallery->spectators < capacity_free_seats(&session->api->capacity);
}

static struct box *get_box(struct spectators *gallery, const struct roster *roster)
{
    struct box *box = spectators_find(gallery, roster->id);
    if (box == NULL) {
        box = memory_zeroed(1, sizeof *box);
        box->match_id = roster->id;
        box->roster = *roster;
        HASH_ADD(hh, gallery->boxes, match_id, sizeof box->match_id, box);
    }
    return box;
}

static struct patron *get_patron(const struct session *session)
{
    struct patron *patron = find_patron(session);
    if (patron == NULL) {
        patron = memory_zeroed(1, sizeof *patron);
        patron->player_id = session->player_id;
        HASH_ADD(hh, session->api->gallery.patrons, player_id, sizeof patron->player_id, patron);
    }
    return patron;
}

static struct spectator *add_spectator(struct session *session, const struct roster *roster)
{
    struct spectators *gallery = &session->api->gallery;
    struct spectator *spectator = memory_zeroed(1, sizeof *spectator);
    spectator->session = session;
    spectator->box = get_box(gallery, roster);
    spectator->patron = get_patron(session);
    spectator->ping_ms = api_now_ms() + HEARTBEAT_PING_EVERY_MS;
    LIST_INSERT_HEAD(&spectator->box->spectators, spectator, in_box);
    LIST_INSERT_HEAD(&spectator->patron->spectators, spectator, of_patron);
    TAILQ_INSERT_TAIL(&gallery->by_ping, spectator, by_ping);
    spectator->box->unwelcomed++;
    gallery->spectators++;
    return spectator;
}

void spectators_admit(struct session *session, const struct roster *roster, int64_t after)
{
    struct spectator *spectator = find_spectator(session, roster->id);
    struct problem problem;
    if (spectator == NULL && !has_room(session, roster->id, &problem)) {
        notice_refuse(session, &(struct match_request){.match_id = roster->id}, &problem);
        return;
    }
    if (spectator == NULL) {
        spectator = add_spectator(session, roster);
    }
    spectator->box->unwelcomed += spectator->welcomed;
    spectator->welcomed = false;
    spectator->round = session->api->relay.round;
    spectator->seq = after;
    spectator_broadcast_wake(session->api);
}

bool spectators_intercept(struct session *session, const struct match_request *request)
{
    const struct box *box = spectators_find(&session->api->gallery, request->match_id);
    if (box == NULL || roster_seat_of(&box->roster, session->player_id) != SEAT_NONE) {
        return false;
    }
    if (request->kind == REQUEST_ATTACH) {
        spectators_admit(session, &box->roster, request->after);
    } else {
        struct problem problem = problem_of_refusal(REFUSAL_NOT_SEATED);
        notice_refuse(session, request, &problem);
    }
    return true;
}

static void free_box(struct spectators *gallery, struct box *box)
{
    if (box->due) {
        TAILQ_REMOVE(&gallery->due, box, by_turn);
    }
    HASH_DELETE(hh, gallery->boxes, box);
    spectator_view_free(&box->show);
    free(box->news);
    free(box);
}

void spectators_dismiss(struct spectators *gallery, struct spectator *spectator)
{
    struct box *box = spectator->box;
    struct patron *patron = spectator->patron;
    if (box->next_to_tell == spectator) {
        box->next_to_tell = LIST_NEXT(spectator, in_box);
    }
    box->unwelcomed -= !spectator->welcomed;
    gallery->spectators--;
    LIST_REMOVE(spectator, in_box);
    LIST_REMOVE(spectator, of_patron);
    TAILQ_REMOVE(&gallery->by_ping, spectator, by_ping);
    free(spectator);
    if (LIST_EMPTY(&patron->spectators)) {
        assert(gallery->patrons != NULL);
        HASH_DELETE(hh, gallery->patrons, patron);
        free(patron);
    }
    if (LIST_EMPTY(&box->spectators)) {
        free_box(gallery, box);
    }
}

bool spectators_detach(struct session *session, int64_t match_id, struct problem *problem)
{
    if (session->match_id == match_id) {
        return problem_set(problem, PROBLEM_FORBIDDEN,
                           "This socket holds your seat. Only a spectator can detach.");
    }
    struct spectator *spectator = find_spectator(session, match_id);
    if (spectator != NULL) {
        spectators_dismiss(&session->api->gallery, spectator);
    }
    runtime_unwatch(session->api->runtime, match_id, session->id);
    session_send(session,
                 json_pack("{s:s, s:o}", "type", "detached", "id", id_json(ID_MATCH, match_id)));
    return true;
}

void spectators_detach_all(struct session *session)
{
    struct spectator *next = NULL;
    for (struct spectator *spectator = first_of_account(session); spectator != NULL;
         spectator = next) {
        next = LIST_NEXT(spectator, of_patron);
        if (spectator->session == session) {
            spectators_dismiss(&session->api->gallery, spectator);
        }
    }
}

void spectators_evacuate(struct spectators *gallery, struct box *box, enum refusal refusal)
{
    struct match_request attach = {.match_id = box->match_id};
    struct problem problem = problem_of_refusal(refusal);
    struct spectator *next = NULL;
    for (struct spectator *spectator = LIST_FIRST(&box->spectators); spectator != NULL;
         spectator = next) {
        next = LIST_NEXT(spectator, in_box);
        notice_refuse(spectator->session, &attach, &problem);
        spectators_dismiss(gallery, spectator);
    }
}
