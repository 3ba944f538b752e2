#include "tests/integration/store/ask.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    PATIENCE_S = 30,
    BATCH_MAX = 8,
};

struct answer {
    int calls;
    bool ok;
    size_t count;
    struct loaded *loaded;
    struct lease_reply lease;
    struct listed_interventions interventions;
    struct listed listed;
    bool others_alive;
};

static void await(struct subject *subject, const struct answer *answer)
{
    assert_int_equal(answer->calls, 0);
    time_t give_up = time(NULL) + PATIENCE_S;
    while (answer->calls == 0 && time(NULL) < give_up) {
        subject->turn(subject);
    }
    assert_int_equal(answer->calls, 1);
    assert_true(answer->ok);
}

static void on_written(void *context, bool ok)
{
    struct answer *answer = context;
    answer->calls++;
    answer->ok = ok;
}

void ask_batch(struct subject *subject, struct write *writes, size_t count)
{
    struct write *batch[BATCH_MAX];
    assert_in_range(count, 1, BATCH_MAX);
    for (size_t i = 0; i < count; i++) {
        batch[i] = &writes[i];
    }
    struct store *store = subject->store;
    struct answer answer = {0};
    (writes[0].kind == WRITE_EVENT ? store->append : store->transact)(store, batch, count,
                                                                      on_written, &answer);
    await(subject, &answer);
}

enum verdict ask_write(struct subject *subject, struct write write)
{
    write.verdict = (enum verdict) - 1;
    ask_batch(subject, &write, 1);
    return write.verdict;
}

static void on_loaded(void *context, bool ok, const struct match_record *records)
{
    struct answer *answer = context;
    on_written(answer, ok);
    for (size_t i = 0; ok && i < answer->count; i++) {
        struct loaded *loaded = &answer->loaded[i];
        *loaded = (struct loaded){.record = records[i]};
        for (uint32_t n = 0; n < records[i].event_count && n < ASK_EVENTS_MAX; n++) {
            loaded->events[n] = records[i].events[n];
        }
        if (records[i].socket_url != NULL) {
            snprintf(loaded->socket_url, sizeof loaded->socket_url, "%s", records[i].socket_url);
        }
        loaded->record.events = NULL;
        loaded->record.socket_url = NULL;
    }
}

void ask_load_all(struct subject *subject, const struct match_query *queries, size_t count,
                  struct loaded *out)
{
    struct answer answer = {.count = count, .loaded = out};
    subject->store->load(subject->store, queries, count, on_loaded, &answer);
    await(subject, &answer);
}

struct loaded ask_load(struct subject *subject, int64_t id)
{
    struct loaded loaded = {0};
    ask_load_all(subject, &(struct match_query){.match_id = id, .to_start = true}, 1, &loaded);
    return loaded;
}

static void on_renewed(void *context, bool ok, const struct lease_reply *reply)
{
    struct answer *answer = context;
    on_written(answer, ok);
    if (ok) {
        answer->lease = *reply;
        answer->lease.interventions = NULL;
        assert_in_range(reply->intervention_count, 0, ASK_INTERVENTIONS_MAX);
        for (size_t i = 0; i < reply->intervention_count; i++) {
            answer->interventions.interventions[answer->interventions.count++] =
                reply->interventions[i];
        }
    }
}

static struct answer renew(struct subject *subject, int64_t node, int64_t lease_ms)
{
    struct answer answer = {0};
    struct lease_request request = {node, node == 1 ? "ws://one" : "ws://other", lease_ms};
    subject->store->renew(subject->store, &request, on_renewed, &answer);
    await(subject, &answer);
    return answer;
}

struct lease_reply ask_renew(struct subject *subject, int64_t node, int64_t lease_ms)
{
    return renew(subject, node, lease_ms).lease;
}

struct listed_interventions ask_interventions(struct subject *subject, int64_t node)
{
    return renew(subject, node, ASK_LEASE_MS).interventions;
}

struct overdue_node ask_until_overdue(struct subject *subject, int64_t node)
{
    struct overdue_node overdue = {0};
    time_t give_up = time(NULL) + PATIENCE_S;
    while (overdue.node == 0 && time(NULL) < give_up) {
        overdue = ask_renew(subject, node, ASK_LEASE_MS).overdue;
    }
    assert_int_not_equal(overdue.node, 0);
    return overdue;
}

static int by_id(const void *a, const void *b)
{
    return (int)(((const struct owned_match *)a)->match_id -
                 ((const struct owned_match *)b)->match_id);
}

static void on_listed(void *context, bool ok, const struct owned_match *held, size_t count)
{
    struct answer *answer = context;
    on_written(answer, ok && count <= ASK_LISTED_MAX);
    if (answer->ok && count > 0) {
        answer->listed.count = count;
        memcpy(answer->listed.held, held, count * sizeof *held);
        qsort(answer->listed.held, count, sizeof *held, by_id);
    }
}

struct listed ask_adopt(struct subject *subject, int64_t node, struct overdue_node overdue)
{
    struct answer answer = {0};
    subject->store->adopt(subject->store, node, overdue, on_listed, &answer);
    await(subject, &answer);
    return answer.listed;
}

struct listed ask_list_owned(struct subject *subject, int64_t node)
{
    struct answer answer = {0};
    subject->store->list_owned(subject->store, node, on_listed, &answer);
    await(subject, &answer);
    return answer.listed;
}

static void on_retired(void *context, bool ok, bool others_alive)
{
    struct answer *answer = context;
    on_written(answer, ok);
    answer->others_alive = others_alive;
}

bool ask_retire(struct subject *subject, int64_t node)
{
    struct answer answer = {0};
    subject->store->retire(subject->store, node, on_retired, &answer);
    await(subject, &answer);
    return answer.others_alive;
}

static void join(struct subject *subject, struct roster *roster, int64_t player_id, int64_t owner)
{
    struct player_status player_status = subject->player_status(subject, player_id);
    assert_int_equal(roster_join(roster, &(struct player){.id = player_id}, NULL), REFUSAL_NONE);
    assert_true(subject->change_seating(subject, roster, &player_status, owner));
}

static struct roster new_roster(struct terms terms)
{
    terms.fee_bps = 800;
    terms.rules_version = RULES_VERSION;
    terms.timing = (struct timing){90000, 60000, 20000, 1000, 15000, 120000, 600000};
    return roster_new(0, &terms);
}

struct roster make_lobby(struct subject *subject, int64_t owner, int64_t player_id, int64_t stake)
{
    struct roster roster = new_roster((struct terms){.stake = stake});
    join(subject, &roster, player_id, owner);
    return roster;
}

struct roster make_lobby_with(struct subject *subject, int64_t player_id, struct terms terms,
                              struct company company)
{
    struct roster roster = new_roster(terms);
    struct player_status player_status = subject->player_status(subject, player_id);
    roster_open(&roster, &(struct player){.id = player_id}, &company);
    assert_true(subject->change_seating(subject, &roster, &player_status, 1));
    while (roster.status == STATUS_OPEN) {
        join(subject, &roster, ++player_id, 1);
    }
    return roster;
}

struct roster make_full_lobby(struct subject *subject, int64_t owner, int64_t player_id,
                              int64_t stake)
{
    struct roster roster = make_lobby(subject, owner, player_id, stake);
    join(subject, &roster, player_id + 1, owner);
    return roster;
}

struct roster make_match(struct subject *subject, int64_t owner, int64_t player_id)
{
    struct roster roster = make_full_lobby(subject, owner, player_id, ASK_STAKE);
    assert_int_equal(ask_write(subject, write_start(subject, &roster)), VERDICT_COMMITTED);
    return roster;
}

struct write write_event(const struct roster *roster, struct event event)
{
    return (struct write){
        .kind = WRITE_EVENT, .match_id = roster->id, .epoch = 1, .decision = {1, {event}}};
}

struct write write_start(struct subject *subject, const struct roster *roster)
{
    struct write write =
        write_event(roster, (struct event){.seq = 1, .kind = EVENT_STARTED, .remaining_ms = 90000});
    write.kind = WRITE_START;
    write.version = roster->version;
    write.roster = *roster;
    int64_t wallets[SEATS_MAX];
    roster_player_ids(roster, wallets);
    write.posting = posting_stake(roster->id, terms_pot(&roster->terms), wallets);
    for (int seat = 0; seat < roster->count; seat++) {
        if (wallets[seat] > 0) {
            write.account_versions[seat] = subject->player_status(subject, wallets[seat]).version;
        }
    }
    return write;
}

struct write write_move(const struct roster *roster, uint32_t seq)
{
    return write_event(roster, (struct event){.seq = seq,
                                              .kind = EVENT_MOVED,
                                              .turn = 1,
                                              .remaining_ms = 90000,
                                              .moved = {move_wall(20), 0, 0, 1234, 0}});
}

struct write write_out(const struct roster *roster, uint32_t seq, int seat)
{
    return write_event(roster, (struct event){seq, EVENT_ELIMINATED, 1, 4000,
                                              .eliminated = {seat, REASON_ABANDONED}});
}

struct write write_end(const struct roster *roster, uint32_t seq, unsigned winners)
{
    struct result won = {OUTCOME_WIN, REASON_RESIGNED, winners, 0};
    struct result voided = {OUTCOME_VOID, REASON_INCIDENT, 0, 0};
    struct write write = write_event(roster, (struct event){.seq = seq,
                                                            .kind = EVENT_ENDED,
                                                            .turn = SEAT_NONE,
                                                            .ended = winners != 0 ? won : voided});
    struct pot pot = terms_pot(&roster->terms);
    struct settlement settlement =
        winners != 0 ? settlement_win(pot, winners) : settlement_refund(pot, 3);
    int64_t wallets[SEATS_MAX];
    roster_player_ids(roster, wallets);
    write.kind = WRITE_END;
    write.posting = posting_settle(roster->id, &settlement, wallets);
    return write;
}

struct write write_unseat(const struct roster *roster, unsigned seats, bool strike)
{
    struct write write = {
        .kind = WRITE_UNSEAT,
        .match_id = roster->id,
        .epoch = 1,
        .version = roster->version,
        .roster = *roster,
        .unseating = {seats, strike, {"not_ready", "not_ready"}},
    };
    roster_player_ids(roster, write.unseated_ids);
    roster_unseat(&write.roster, seats);
    return write;
}

struct write in_epoch(struct write write, int32_t epoch)
{
    write.epoch = epoch;
    return write;
}
