#include "lobby/seating/pairing.h"

#include <stdlib.h>

#include "engine/base/memory.h"

struct waiting_list {
    const struct ticket *tickets;
    size_t count;
    bool *taken;
};

static int64_t pairing_window(int64_t waited_ms)
{
    return PAIRING_WINDOW_START + waited_ms * PAIRING_WINDOW_PER_S / 1000;
}

static bool want_same_game(const struct ticket *a, const struct ticket *b)
{
    return a->arena_id == b->arena_id && a->terms.stake == b->terms.stake &&
           a->terms.mode == b->terms.mode && a->terms.format == b->terms.format &&
           a->terms.clock == b->terms.clock;
}

static int distance(const struct ticket *a, const struct ticket *b)
{
    return abs(a->rating - b->rating);
}

static bool accepts(const struct ticket *ticket, const struct ticket *other)
{
    for (size_t i = 0; i < ticket->excluded_count; i++) {
        if (ticket->excluded[i] == other->player_id) {
            return false;
        }
    }
    return distance(ticket, other) <= pairing_window(ticket->waited_ms) &&
           (ticket->last_opponent != other->player_id || ticket->waited_ms >= PAIRING_REPEAT_MS);
}

/* Both ways, so that an expert's long wait never lands a newcomer with them at once. */
static bool fits(const struct party *party, const struct ticket *ticket)
{
    for (int i = 0; i < party->count; i++) {
        const struct ticket *member = party->tickets[i];
        if (member == ticket || !accepts(member, ticket) || !accepts(ticket, member)) {
            return false;
        }
    }
    return true;
}

/* Of equals, the earliest. NULL if none fits. */
static const struct ticket *nearest(const struct waiting_list *list, size_t first,
                                    const struct party *party)
{
    const struct ticket *head = &list->tickets[first];
    const struct ticket *best = NULL;
    for (size_t i = first + 1; i < list->count && i - first <= PAIRING_LOOK_MAX; i++) {
        const struct ticket *ticket = &list->tickets[i];
        if (!want_same_game(head, ticket)) {
            break;
        }
        bool nearer = best == NULL || distance(head, ticket) < distance(head, best);
        if (!list->taken[i] && nearer && fits(party, ticket)) {
            best = ticket;
        }
    }
    return best;
}

static bool form_party(struct waiting_list *list, size_t first, struct party *party)
{
    *party = (struct party){{&list->tickets[first]}, 1};
    while (party->count < terms_seats(&list->tickets[first].terms)) {
        const struct ticket *next = nearest(list, first, party);
        if (next == NULL) {
            return false;
        }
        party->tickets[party->count++] = next;
    }
    for (int i = 0; i < party->count; i++) {
        list->taken[party->tickets[i] - list->tickets] = true;
    }
    return true;
}

size_t pairing_find(const struct ticket *tickets, size_t count, struct party *parties, size_t most)
{
    struct waiting_list list = {tickets, count, memory_zeroed(count, sizeof *list.taken)};
    for (size_t i = 0; i < count; i++) {
        list.taken[i] = tickets[i].is_away;
    }
    size_t found = 0;
    for (size_t first = 0; first < count && found < most; first++) {
        if (!list.taken[first] && form_party(&list, first, &parties[found])) {
            found++;
        }
    }
    free(list.taken);
    return found;
}

struct ticket_verdict ticket_judge(const struct policy *policy, struct player_status player_status,
                                   int64_t stake)
{
    /* Pairing keeps a person's accounts apart whether the game is rated or not. */
    struct eligibility_query query = {
        .policy = policy, .player_status = &player_status, .stake = stake, .rated = true};
    unsigned reasons = eligibility_check(&query) & ~(1U << INELIGIBLE_SEATED);
    unsigned own = reasons & ~(1U << INELIGIBLE_OPPONENT);
    return (struct ticket_verdict){reasons == 0 && player_status.match_id == 0,
                                   own != 0 ? ineligible_main_code(own) : NULL};
}
