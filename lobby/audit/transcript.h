/* A match's record, which is what the chain hashes, and how to read it back. The replay works from
 * the very bytes that were hashed. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "ledger/money/settlement.h"
#include "lobby/match/event.h"
#include "lobby/seating/roster.h"

/* Reads a record: rows in PostgreSQL's text form for composite values, one a line, such as
 *
 *     (2,moved,,"{0,1}")
 *
 * A record is input. The first thing wrong with it sets `failed`, and the rest reads as NULL.
 * Text that needs an escape is wrong: no match or settlement has any. */

enum {
    ROW_WORD_SIZE = 96
};

struct row_reader {
    const char *next;
    bool failed;
};

/* Each takes one field. Whether the last of a row was taken shows in row_end. */
void row_word(struct row_reader *reader, char word[ROW_WORD_SIZE]); /* "" for NULL */
/* Never negative, unless `max` is INT64_MAX. */
int64_t row_number(struct row_reader *reader, int64_t if_null, int64_t max);
int row_numbers(struct row_reader *reader, int64_t *numbers, int room); /* returns their count */

/* Whether another row follows. */
bool row_begins(const struct row_reader *reader);
void row_end(struct row_reader *reader);

/* The record of the match with this id, or NULL. An event's time is in microseconds since the
 * lobby opened. */
#define TRANSCRIPT_SQL(id)                                                                     \
    "(select row(m.id, to_json(m.created_at) #>> '{}', m.players, m.stake, m.fee_bps, m.mode," \
    "            m.format, m.clock, m.seat_count, m.rules_version, m.turn_ms, m.reconnect_ms," \
    "            m.ready_ms, m.rtt_max_ms, m.silence_ms, m.return_ms, m.outage_void_ms)::text" \
    "        || E'\\n' || array_to_string(array("                                              \
    "     select row(e.seq, (date_part('epoch', e.at - m.created_at) * 1e6)::bigint, e.kind,"  \
    "                e.turn, e.remaining_ms, e.seat, e.ply, e.used_ms, e.move, e.cause,"       \
    "                e.symptom_ms, e.away_s, e.outcome, e.reason, e.winners)::text"            \
    "     from match_events e where e.match_id = m.id order by e.seq), E'\\n')"                \
    " from matches m where m.id = " id ")"

/* What a settlement's transaction paid out of a match's pot. */
struct payment {
    struct settlement paid;
    int64_t misdirected; /* from elsewhere, or to anyone but the players and the fees */
};

/* Each takes the next row, and returns false if it does not read. */
bool transcript_read_terms(struct row_reader *reader, struct roster *roster);
bool transcript_read_event(struct row_reader *reader, struct event *event, int64_t *at_ms);

/* False if `record` is not that of a payout or a refund of this match. */
bool transcript_read_payment(const char *record, const struct roster *roster,
                             struct payment *payment);
