#include "lobby/queue/round.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "lobby/seating/roster.h"
#include "lobby/store/decode.h"
#include "lobby/store/encode.h"
#include "lobby/store/seating.h"

void round_ask_for_tickets(struct pg_call call, const struct policy *policy)
{
    PG_SEND(call, "select * from waiting_tickets($1, $2)",
            policy->pair_cap > 0 ? PG_INT(policy->pair_cap) : NULL, PG_INT(ROUND_TICKETS_MAX));
}

/* Both lists are numbers with a space between: `ids`, and in `frequent` an id and then its games.
 */
static void read_excluded(struct ticket *ticket, const char *ids, const char *frequent,
                          const struct policy *policy)
{
    ticket->excluded =
        memory_zeroed((strlen(ids) + strlen(frequent)) / 2 + 2, sizeof *ticket->excluded);
    for (char *end = NULL; *ids != '\0'; ids = end) {
        ticket->excluded[ticket->excluded_count++] = strtoll(ids, &end, 10);
    }
    for (char *end = NULL; *frequent != '\0'; frequent = end) {
        int64_t other = strtoll(frequent, &end, 10);
        if (pair_cap_reached(policy, ticket->terms.stake, strtoll(end, &end, 10))) {
            ticket->excluded[ticket->excluded_count++] = other;
        }
    }
}

/* False for a game that only a newer node knows. */
static bool read_ticket(const PGresult *rows, int row, struct ticket *ticket)
{
    ticket->id = pg_int(rows, row, 0);
    ticket->player_id = pg_int(rows, row, 1);
    ticket->arena_id = pg_int(rows, row, 2);
    ticket->terms.stake = pg_int(rows, row, 3);
    ticket->rating = (int)pg_int(rows, row, 7);
    ticket->waited_ms = pg_int(rows, row, 8);
    ticket->unseen_ms = pg_int(rows, row, 9);
    ticket->last_opponent = pg_int(rows, row, 10);
    ticket->seen_by = pg_int(rows, row, 13);
    return mode_parse(pg_text(rows, row, 4), &ticket->terms.mode) &&
           format_parse(pg_text(rows, row, 5), &ticket->terms.format) &&
           clock_kind_parse(pg_text(rows, row, 6), &ticket->terms.clock);
}

void round_read_tickets(struct round *round, const PGresult *rows, const struct terms *settings,
                        const struct policy *policy)
{
    round->tickets = memory_zeroed((size_t)PQntuples(rows), sizeof *round->tickets);
    for (int row = 0; row < PQntuples(rows); row++) {
        struct ticket ticket = {.terms = *settings};
        if (read_ticket(rows, row, &ticket)) {
            read_excluded(&ticket, pg_text(rows, row, 11), pg_text(rows, row, 12), policy);
            round->tickets[round->ticket_count++] = ticket;
        }
    }
}

/* Takes `item`. */
static void decide(struct round *round, const char *list, json_t *item)
{
    if (round->outcome == NULL) {
        round->outcome = json_pack("{s:[], s:[], s:[]}", "parties", "dismissals", "seen");
    }
    json_array_append_new(json_object_get(round->outcome, list), item);
}

static void dismiss(struct round *round, const struct ticket *ticket, const char *code,
                    int64_t unseen_ms)
{
    decide(round, "dismissals",
           json_pack("{s:I, s:s, s:I}", "ticket", (json_int_t)ticket->id, "code", code, "unseen_ms",
                     (json_int_t)unseen_ms));
}

void round_keep(struct round *round, const struct ticket *ticket, int64_t node)
{
    decide(round, "seen", json_integer(ticket->id));
    json_object_set_new(round->outcome, "node", json_integer(node));
}

void round_lapse(struct round *round, const struct ticket *ticket, int64_t unseen_ms)
{
    dismiss(round, ticket, "abandoned", unseen_ms);
}

bool round_pair(struct round *round, size_t seats)
{
    size_t most = seats / SEATS_MAX < ROUND_PARTIES_MAX ? seats / SEATS_MAX : ROUND_PARTIES_MAX;
    round->party_count = pairing_find(round->tickets, round->ticket_count, round->parties, most);
    return round->party_count > 0;
}

void round_ask_for_player_statuses(struct pg_call call, const struct round *round)
{
    json_t *parties = json_array();
    for (size_t i = 0; i < round->party_count; i++) {
        json_t *players = json_array();
        for (int seat = 0; seat < round->parties[i].count; seat++) {
            json_array_append_new(players,
                                  json_integer(round->parties[i].tickets[seat]->player_id));
        }
        json_array_append_new(parties, players);
    }
    seating_send_json(call, "select * from party_snapshot($1)", parties);
}

static bool may_play(struct round *round, const struct ticket *ticket,
                     const struct player_status *player_status, const struct policy *policy)
{
    struct ticket_verdict verdict = ticket_judge(policy, *player_status, ticket->terms.stake);
    if (verdict.code != NULL) {
        dismiss(round, ticket, verdict.code, 0);
    }
    return verdict.may_play;
}

static void open_paired_lobby(struct round *round, const struct party *party,
                              const struct roster *roster,
                              const struct player_status *player_statuses, int64_t owner)
{
    json_t *tickets = json_array();
    json_t *versions = json_array();
    for (int seat = 0; seat < party->count; seat++) {
        json_array_append_new(tickets, json_integer(party->tickets[seat]->id));
        json_array_append_new(versions, json_integer(player_statuses[seat].version));
    }
    char *lobby = encode_lobby(roster, owner);
    decide(round, "parties",
           json_pack("{s:o, s:o, s:o}", "lobby", json_loads(lobby, 0, NULL), "tickets", tickets,
                     "account_versions", versions));
    free(lobby);
}

static struct roster read_roster(const struct party *party, const PGresult *rows, int first_row)
{
    struct player players[SEATS_MAX];
    for (int seat = 0; seat < party->count; seat++) {
        players[seat].id = party->tickets[seat]->player_id;
        (void)snprintf(players[seat].username, USERNAME_SIZE, "%s",
                       pg_text(rows, first_row + seat, 2));
    }
    const struct ticket *head = party->tickets[0];
    struct roster roster = roster_new(pg_int(rows, first_row, 0), &head->terms);
    (void)snprintf(roster.created_at, sizeof roster.created_at, "%s", pg_text(rows, first_row, 1));
    roster_open_paired(&roster, head->arena_id != 0 ? ORIGIN_ARENA : ORIGIN_QUEUE, players);
    return roster;
}

void round_judge(struct round *round, const PGresult *rows, const struct policy *policy,
                 int64_t owner)
{
    int row = 0;
    for (size_t i = 0; i < round->party_count; i++) {
        const struct party *party = &round->parties[i];
        struct roster roster = read_roster(party, rows, row);
        struct player_status player_statuses[SEATS_MAX];
        bool all_may = true;
        for (int seat = 0; seat < party->count; seat++) {
            bool found = player_status_decode(pg_text(rows, row++, 3), &player_statuses[seat]);
            assert(found); /* a player is never deleted */
            all_may =
                may_play(round, party->tickets[seat], &player_statuses[seat], policy) && all_may;
        }
        if (all_may) {
            open_paired_lobby(round, party, &roster, player_statuses, owner);
        }
    }
}

bool round_has_outcome(const struct round *round)
{
    return round->outcome != NULL;
}

void round_commit(struct pg_call call, const struct round *round)
{
    seating_send_json(call, "select commit_round($1)", json_incref(round->outcome));
}

void round_clear(struct round *round)
{
    for (size_t i = 0; i < round->ticket_count; i++) {
        free(round->tickets[i].excluded);
    }
    free(round->tickets);
    json_decref(round->outcome);
    *round = (struct round){0};
}
