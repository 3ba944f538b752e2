/* Calls to a store that wait for their answers, and the writes that a runtime would make. Each call
 * fails the test unless it completes once, later, and well. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "tests/integration/store/subject.h"

enum {
    ASK_LEASE_MS = 600000,
    ASK_STAKE = 500,
    ASK_EVENTS_MAX = 8,
    ASK_LISTED_MAX = 8,
    ASK_URL_SIZE = 32,
};

/* A record that outlives its call. Its own two pointers are NULL. */
struct loaded {
    struct match_record record;
    struct event events[ASK_EVENTS_MAX];
    char socket_url[ASK_URL_SIZE];
};

enum {
    ASK_INTERVENTIONS_MAX = 4
};

struct listed_interventions {
    size_t count;
    struct intervention interventions[ASK_INTERVENTIONS_MAX];
};

struct listed {
    size_t count;
    struct owned_match held[ASK_LISTED_MAX]; /* by id */
};

/* All must be for one commit queue. */
void ask_batch(struct subject *subject, struct write *writes, size_t count);
enum verdict ask_write(struct subject *subject, struct write write);

void ask_load_all(struct subject *subject, const struct match_query *queries, size_t count,
                  struct loaded *out);
struct loaded ask_load(struct subject *subject, int64_t id);

struct lease_reply ask_renew(struct subject *subject, int64_t node, int64_t lease_ms);
struct listed_interventions ask_interventions(struct subject *subject, int64_t node);
struct listed ask_adopt(struct subject *subject, int64_t node, struct overdue_node overdue);
struct listed ask_list_owned(struct subject *subject, int64_t node);
bool ask_retire(struct subject *subject, int64_t node);

/* Renews `node` until it is told of an overdue one. */
struct overdue_node ask_until_overdue(struct subject *subject, int64_t node);

struct roster make_lobby(struct subject *subject, int64_t owner, int64_t player_id, int64_t stake);

/* A lobby of node 1's that `player_id` opens with `company`, and the next players fill. */
struct roster make_lobby_with(struct subject *subject, int64_t player_id, struct terms terms,
                              struct company company);

/* These seat `player_id` and the next player. A match is at seq 1, in epoch 1. */
struct roster make_full_lobby(struct subject *subject, int64_t owner, int64_t player_id,
                              int64_t stake);
struct roster make_match(struct subject *subject, int64_t owner, int64_t player_id);

/* Each is in epoch 1. */
struct write write_start(struct subject *subject, const struct roster *roster);
struct write write_event(const struct roster *roster, struct event event);
struct write write_move(const struct roster *roster, uint32_t seq);
struct write write_out(const struct roster *roster, uint32_t seq, int seat);
struct write write_end(const struct roster *roster, uint32_t seq, unsigned winners);
struct write write_unseat(const struct roster *roster, unsigned seats, bool strike);

struct write in_epoch(struct write write, int32_t epoch);
