/* The requests that wait at a table, in the order received. They wait for a record, for the
 * table's write, or for the lease; each keeps its time of receipt, so waiting costs it nothing. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

#include "lobby/runtime/live_match.h"
#include "lobby/runtime/runtime.h"

/* For each player, so that nobody can crowd out an opponent. */
enum {
    REQUEST_QUEUE_PER_PLAYER_MAX = 64
};

enum freshness {
    FRESHNESS_NONE,
    FRESHNESS_ASKED, /* a read was sent after the request came */
    FRESHNESS_READ,  /* and has been answered: the table knows of any join before the request */
};

struct letter {
    struct match_request request;
    int64_t received_ms;
    bool attached;  /* its socket held the seat, or was about to, when it came */
    bool unwatched; /* its socket has since asked not to watch */
    enum freshness freshness;
    TAILQ_ENTRY(letter) queue;
};

void request_queue_add(struct table *table, const struct match_request *request);
void request_queue_put_first(struct table *table, const struct match_request *request);

/* Within an advance of an open table: answers all that need wait no longer. */
void request_queue_serve(struct table *table);

/* False while a request waits that was received first, and could change what is decided. */
bool request_queue_is_clear_to_decide(const struct table *table);

void request_queue_note_load_sent(struct table *table);
void request_queue_note_loaded(struct table *table);

/* Each answers by a record. Requests that came after it was asked for wait for the next one. */
void request_queue_refuse_all(struct table *table, enum refusal refusal);
void request_queue_answer_strangers(struct table *table, const struct roster *roster);

void request_queue_unwatch(struct table *table, uint64_t socket_id);
void request_queue_redirect(struct table *table, const char *socket_url);
void request_queue_drop_closed(struct table *table);
void request_queue_clear(struct table *table);
