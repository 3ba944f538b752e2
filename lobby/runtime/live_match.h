/* One lobby or match in this node's memory, and the means by which it waits, writes and takes
 * notes.
 *
 * An open one is ours to run, or is over and only answering its requests. Any other is a place for
 * requests to wait while we find out whose the match is.
 *
 * A live match changes nothing outside itself but the stats. It reads its node through a
 * `node_view`, and leaves what it wants of the node in `needs`, which the registry carries out. */
#pragma once

#include "lobby/match/heartbeat.h"
#include "lobby/runtime/handover.h"
#include "lobby/runtime/incident_detector.h"
#include "lobby/runtime/intervention_set.h"
#include "lobby/runtime/request_queue.h"

/* What a live match knows of its node. */
struct node_view {
    const struct runtime_options *options;
    const struct lease *lease;
    const struct incident_detector *incidents;
    const struct handover *handover;
    const struct intervention_set *interventions;
    struct runtime_stats *stats;

    int64_t heard_through_ms;      /* the time that deadlines are judged by; see runtime_step */
    int64_t oldest_token_ms;       /* see runtime_await_tokens */
    size_t seats;                  /* of the open matches */
    bool mass_disconnect_possible; /* there are enough staked players for one */
};

/* What a live match wants of its node. */
struct match_needs {
    int64_t wake_ms;          /* to be advanced again then, or NEVER_MS */
    bool parked;              /* and when the node is healthy for longer, or has checked a token */
    int64_t renewal_after_ms; /* a renewal of the lease that is sent after this, or NEVER_MS */
    bool commit;              /* `pending` is to be queued */
    bool load;                /* a fresh record */
};

struct seat_connection {
    uint64_t socket_id; /* 0 if none */
    uint64_t address;
    int64_t closed_ms; /* when its last socket closed, or was replaced */
    bool local;
    bool hints;           /* the socket wants them with each turn of its own */
    bool shown_connected; /* what the others were last told */
    struct heartbeat heartbeat;
};

/* The computer's turn. Nothing of it is stored, so a new owner simply asks again. */
struct ai_turn {
    uint32_t seq; /* of the last request */
    bool answered;
    struct move move;
    struct walls blocked;
};

struct live_match {
    const struct node_view *node;
    int64_t id;
    struct match_needs needs;

    bool open;
    bool unconfirmed; /* adopted; an earlier owner's last write could still land */
    int32_t epoch;
    struct match match;
    struct ready_check check;
    struct seat_connection connections[SEATS_MAX]; /* an account uses that of its first seat */
    bool awaits_any_input;                         /* a forfeit waits to hear from a socket */
    struct ai_turn ai;
    struct request_queue requests;

    struct pending_write *pending; /* the one write under way */
    bool resends;                  /* it did not commit, and goes again at retry_ms */
    int64_t retry_ms;

    bool load_sent;
    bool owed_record;   /* a write was stale, or the last record came during one: decide nothing */
    int64_t seen_owner; /* while not open: as of the last load */
    int64_t seen_beats;
};

static inline int64_t live_match_now_ms(const struct live_match *live)
{
    return options_now_ms(live->node->options);
}

/* When input that is read now counts as received: a stall is not charged to its sender. */
struct receipt_time node_view_receipt_time(const struct node_view *node);

/* These four are for use within match_step_advance. Each that returns false has seen to it that
 * the match is advanced again when the answer may have changed. */

/* Whether `at_ms` has come. */
bool live_match_reached(struct live_match *live, int64_t at_ms);

/* Whether `deadline_ms` has passed, and the node was healthy when it did. */
bool live_match_may_enforce(struct live_match *live, int64_t deadline_ms);

/* Whether each token that came by `at_ms` has been checked. */
bool live_match_knows_senders(struct live_match *live, int64_t at_ms);

/* Whether the node holds its lease, and so may act as the owner. */
bool live_match_may_act(struct live_match *live);

/* Starts the match's one write. The id and the epoch are filled in. */
void live_match_write(struct live_match *live, const struct write *write);

struct intervention_effect live_match_interventions(const struct live_match *live);

/* Adds to a seat's timeline. Fills in who, the state of the match and of the seat's socket, and the
 * time unless the note has one. */
void live_match_note(const struct live_match *live, int seat, struct note note);
