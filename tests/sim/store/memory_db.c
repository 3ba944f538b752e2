#include "tests/sim/store/memory_db.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"
#include "ledger/money/amount.h"

void db_init(struct memory_db *db, const struct virtual_clock *clock)
{
    *db = (struct memory_db){.clock = clock};
    TAILQ_INIT(&db->live);
}

void db_free(struct memory_db *db)
{
    for (int64_t i = 0; i < db->match_count; i++) {
        free(db->matches[i]->events);
        free(db->matches[i]->unseated_versions);
        free(db->matches[i]);
    }
    free(db->matches);
    free(db->nodes);
    free(db->interventions);
}

struct match_row *db_match(const struct memory_db *db, int64_t id)
{
    return id >= 1 && id <= db->match_count ? db->matches[id - 1] : NULL;
}

struct node_row *db_node(const struct memory_db *db, int64_t id)
{
    for (size_t i = db->node_count; i-- > 0;) {
        if (db->nodes[i].id == id) {
            return &db->nodes[i];
        }
    }
    return NULL;
}

const struct event_row *db_last_event(const struct match_row *row)
{
    return row->event_count > 0 ? &row->events[row->event_count - 1] : NULL;
}

struct player_status db_player_status(const struct memory_db *db, int64_t player_id)
{
    const struct wallet_row *wallet = &db->wallets[player_id];
    struct player_status player_status = {
        .player_id = player_id,
        .version = wallet->version,
        .available = wallet->available,
        .match_id = wallet->match_id,
        .strikes = wallet->strikes,
        .region = "US",
        .age = 30,
    };
    for (int i = 0; i < wallet->strikes; i++) {
        player_status.strike_ages_ms[i] = db->clock->now_ms - wallet->struck_ms[i];
    }
    return player_status;
}

struct match_record db_load(const struct memory_db *db, int64_t id)
{
    const struct match_row *row = db_match(db, id);
    if (row == NULL) {
        return (struct match_record){0};
    }
    int64_t now_ms = db->clock->now_ms;
    struct match_record record = {
        .found = true,
        .roster = row->roster,
        .event_count = row->event_count,
        .decided = row->decided,
        .epoch = row->epoch,
        .owner = row->owner,
        .orphaned_ago_ms = row->orphaned_ms != NEVER_MS ? now_ms - row->orphaned_ms : 0,
        .handed_over = row->handed_over,
    };
    if (row->event_count > 0) {
        struct event *events = memory_resize(NULL, row->event_count, sizeof *events);
        for (uint32_t i = 0; i < row->event_count; i++) {
            events[i] = row->events[i].event;
        }
        record.events = events;
        record.last_event_ago_ms = now_ms - db_last_event(row)->at_ms;
    }
    const struct node_row *owner = db_node(db, row->owner);
    if (owner != NULL) {
        record.owner_beats = owner->beats;
        record.socket_url = owner->socket_url;
    }
    return record;
}

struct match_record db_query(const struct memory_db *db, struct match_query query)
{
    struct match_record record = db_load(db, query.match_id);
    struct roster roster = record.roster;
    if (record.found && status_is_lobby(roster.status) && roster.version == query.held_version) {
        record = (struct match_record){.found = true,
                                       .unchanged = true,
                                       .roster.version = roster.version,
                                       .epoch = record.epoch};
    }
    record.has_statuses = query.to_start && roster.status == STATUS_READYING;
    for (int seat = 0; record.has_statuses && seat < roster.count; seat++) {
        if (roster.seats[seat].id > 0) {
            record.player_statuses[seat] = db_player_status(db, roster.seats[seat].id);
        }
    }
    return record;
}

void db_fund(struct memory_db *db, int64_t player_id, int64_t change)
{
    assert(player_id >= 1 && player_id <= WALLETS_MAX);
    db->wallets[player_id].available += change;
    db->wallets[player_id].version++;
}

void db_set_status(struct memory_db *db, struct match_row *row, enum status status)
{
    assert(!status_is_over(row->roster.status));
    row->roster.status = status;
    if (status_is_over(status)) {
        TAILQ_REMOVE(&db->live, row, live);
    }
}

static struct match_row *open_lobby(struct memory_db *db, const struct roster *roster,
                                    int64_t owner)
{
    const struct node_row *node = db_node(db, owner);
    struct match_row *row = memory_zeroed(1, sizeof *row);
    row->roster = *roster;
    row->roster.id = ++db->match_count;
    row->owner = node != NULL && !node->retired ? owner : 0;
    row->epoch = 1;
    row->orphaned_ms = NEVER_MS;

    db->matches = memory_resize(db->matches, (size_t)db->match_count, sizeof(struct match_row *));
    db->matches[db->match_count - 1] = row;
    TAILQ_INSERT_TAIL(&db->live, row, live);
    return row;
}

int64_t db_change_seating(struct memory_db *db, const struct roster *wanted,
                          const struct player_status *player_status, int64_t owner)
{
    struct wallet_row *wallet = &db->wallets[player_status->player_id];
    bool joins = roster_seat_of(wanted, player_status->player_id) != SEAT_NONE;
    if (joins && (wallet->version != player_status->version || wallet->match_id != 0)) {
        return 0;
    }
    struct match_row *row = db_match(db, wanted->id);
    if (wanted->version == 1) {
        row = open_lobby(db, wanted, owner);
    } else if (row->roster.version == wanted->version - 1 && status_is_lobby(row->roster.status)) {
        db_set_status(db, row, wanted->status);
        row->roster = *wanted;
    } else {
        return 0;
    }
    wallet->match_id = joins ? row->roster.id : 0;
    return row->roster.id;
}

void db_add_intervention(struct memory_db *db, struct intervention_row row)
{
    row.began_ms = db->clock->now_ms;
    db->interventions = memory_resize(db->interventions, db->intervention_count + 1, sizeof row);
    db->interventions[db->intervention_count++] = row;
}

bool intervention_covers(const struct intervention_row *row, const struct match_row *match)
{
    return (row->node == 0 || row->node == match->owner) &&
           (row->match_id == 0 || row->match_id == match->roster.id);
}

static bool is_for(const struct memory_db *db, const struct intervention_row *row, int64_t node)
{
    const struct match_row *match = db_match(db, row->match_id);
    return row->ended_ms > db->clock->now_ms && (row->node == 0 || row->node == node) &&
           (match == NULL || (match->owner == node && match->roster.status != STATUS_ENDED));
}

/* Fills in the reply's interventions, which the caller frees. */
static void list_interventions(const struct memory_db *db, int64_t node, struct lease_reply *reply)
{
    struct intervention *interventions = NULL;
    size_t count = 0;
    for (size_t i = 0; i < db->intervention_count; i++) {
        const struct intervention_row *row = &db->interventions[i];
        if (is_for(db, row, node)) {
            interventions = memory_resize(interventions, count + 1, sizeof *interventions);
            interventions[count++] =
                (struct intervention){(int64_t)i + 1, row->kind, row->seconded, row->match_id,
                                      db->clock->now_ms - row->began_ms};
        }
    }
    reply->interventions = interventions;
    reply->intervention_count = count;
}

static bool holds_lease(const struct memory_db *db, const struct node_row *node)
{
    return node != NULL && !node->retired && node->lease_until_ms > db->clock->now_ms;
}

struct lease_reply db_renew_lease(struct memory_db *db, const struct lease_request *request)
{
    int64_t now_ms = db->clock->now_ms;
    struct node_row *node = db_node(db, request->node);
    if (node == NULL) {
        db->nodes = memory_resize(db->nodes, db->node_count + 1, sizeof *node);
        node = &db->nodes[db->node_count++];
        *node = (struct node_row){request->node, request->socket_url, .beats = -1};
    }
    struct lease_reply reply = {.held = !node->retired};
    if (reply.held) {
        node->beats++;
        node->renewed_ms = now_ms;
        node->lease_until_ms = now_ms + request->lease_ms;
    }
    for (size_t i = 0; i < db->node_count && reply.overdue.node == 0; i++) {
        const struct node_row *other = &db->nodes[i];
        if (!other->retired && other->lease_until_ms < now_ms) {
            reply.overdue = (struct overdue_node){other->id, other->beats};
        }
    }
    const struct match_row *row = NULL;
    TAILQ_FOREACH (row, &db->live, live) {
        reply.orphans |= row->owner == 0;
    }
    list_interventions(db, request->node, &reply);
    return reply;
}

static void orphan(struct match_row *row, bool planned, int64_t last_seen_ms)
{
    const struct event_row *last = db_last_event(row);
    bool owner_wrote = last != NULL && last->epoch == row->epoch;
    if (row->orphaned_ms == NEVER_MS || owner_wrote) {
        row->orphaned_ms = last_seen_ms;
    }
    row->owner = 0;
    row->epoch++;
    row->handed_over = planned && owner_wrote;
}

bool db_retire(struct memory_db *db, int64_t node, bool planned)
{
    struct node_row *retiring = db_node(db, node);
    if (retiring != NULL) {
        retiring->retired = true;
        struct match_row *row = NULL;
        TAILQ_FOREACH (row, &db->live, live) {
            if (row->owner == node) {
                orphan(row, planned, planned ? db->clock->now_ms : retiring->renewed_ms);
            }
        }
    }
    bool others_alive = false;
    for (size_t i = 0; i < db->node_count; i++) {
        others_alive |= holds_lease(db, &db->nodes[i]);
    }
    return others_alive;
}

static void list(struct owned_matches *owned_matches, const struct match_row *row)
{
    owned_matches->held =
        memory_resize(owned_matches->held, owned_matches->count + 1, sizeof *owned_matches->held);
    owned_matches->held[owned_matches->count++] =
        (struct owned_match){row->roster.id, row->roster.version};
}

struct owned_matches db_adopt(struct memory_db *db, int64_t node, struct overdue_node overdue)
{
    struct owned_matches adopted = {0};
    if (!holds_lease(db, db_node(db, node))) {
        return adopted;
    }
    const struct node_row *dead = db_node(db, overdue.node);
    if (dead != NULL && dead->beats == overdue.beats && !dead->retired) {
        db_retire(db, dead->id, false);
    }
    struct match_row *row = NULL;
    TAILQ_FOREACH (row, &db->live, live) {
        if (row->owner == 0 && adopted.count < STORE_ADOPT_MAX) {
            row->owner = node;
            list(&adopted, row);
        }
    }
    return adopted;
}

struct owned_matches db_list_owned(const struct memory_db *db, int64_t node)
{
    struct owned_matches owned = {0};
    const struct match_row *row = NULL;
    TAILQ_FOREACH (row, &db->live, live) {
        if (row->owner == node) {
            list(&owned, row);
        }
    }
    return owned;
}

enum {
    EVENTS_GROWTH = 32
};

static struct commit nothing_new(enum verdict verdict)
{
    return (struct commit){.verdict = verdict};
}

/* An account that is engaged elsewhere by now stays so. The computer has no engagement. */
static void release(struct memory_db *db, const struct match_row *row, int seat)
{
    int64_t id = row->roster.seats[seat].id;
    if (id > 0 && db->wallets[id].match_id == row->roster.id) {
        db->wallets[id].match_id = 0;
    }
}

static void release_eliminated(struct memory_db *db, const struct match_row *row, int seat)
{
    if (roster_seats_of(&row->roster, row->roster.seats[seat].id) == 1U << seat) {
        release(db, row, seat);
    }
}

static void insert_events(struct memory_db *db, struct match_row *row, const struct write *write)
{
    for (int i = 0; i < write->decision.count; i++) {
        if (row->event_count % EVENTS_GROWTH == 0) {
            row->events =
                memory_resize(row->events, row->event_count + EVENTS_GROWTH, sizeof *row->events);
        }
        const struct event *event = &write->decision.events[i];
        row->events[row->event_count++] =
            (struct event_row){*event, write->epoch, db->clock->now_ms};
        if (event->kind == EVENT_ELIMINATED) {
            release_eliminated(db, row, event->eliminated.seat);
        }
    }
}

static struct commit seq_is_taken(const struct match_row *row, const struct write *write)
{
    bool ours = row->events[write->decision.events[0].seq - 1].epoch == write->epoch;
    return nothing_new(ours && row->epoch == write->epoch ? VERDICT_COMMITTED : VERDICT_FENCED);
}

struct commit db_append(struct memory_db *db, const struct write *write, int32_t epoch_read)
{
    struct match_row *row = db_match(db, write->match_id);
    uint32_t seq = write->decision.events[0].seq;
    if (row != NULL && seq <= row->event_count) {
        return seq_is_taken(row, write);
    }
    if (row == NULL || write->epoch != epoch_read || row->roster.status != STATUS_PLAYING) {
        return nothing_new(VERDICT_FENCED);
    }
    insert_events(db, row, write);
    return (struct commit){VERDICT_COMMITTED, true};
}

static bool was_unseated(const struct match_row *row, int32_t version)
{
    for (size_t i = 0; i < row->unseated_count; i++) {
        if (row->unseated_versions[i] == version) {
            return true;
        }
    }
    return false;
}

static int64_t change_of(const struct posting *posting, struct account account)
{
    int64_t change = 0;
    for (int i = 0; i < posting->count; i++) {
        const struct transfer *transfer = &posting->transfers[i];
        if (transfer->credit.kind == account.kind && transfer->credit.id == account.id) {
            change += transfer->amount;
        }
        if (transfer->debit.kind == account.kind && transfer->debit.id == account.id) {
            change -= transfer->amount;
        }
    }
    return change;
}

static int64_t wallet_change(const struct write *write, int64_t id)
{
    return change_of(&write->posting, (struct account){ACCOUNT_WALLET, id});
}

static enum verdict judge_wallets(const struct memory_db *db, const struct match_row *row,
                                  const struct write *write)
{
    bool starts = write->kind == WRITE_START;
    const struct roster *roster = starts ? &write->roster : &row->roster;
    enum verdict verdict = VERDICT_COMMITTED;
    for (int seat = 0; seat < roster->count; seat++) {
        int64_t id = roster->seats[seat].id;
        if (id < 0) {
            continue;
        }
        const struct wallet_row *wallet = &db->wallets[id];
        if ((starts || wallet_change(write, id) != 0) &&
            wallet->locked_until_ms > db->clock->now_ms) {
            return VERDICT_BUSY;
        }
        if (starts && wallet->version != write->account_versions[seat]) {
            verdict = VERDICT_STALE;
        }
    }
    return verdict;
}

/* The ledger's constraints: each key once, no balance out of range, and a closed pot empty. */
static bool posting_fits(const struct memory_db *db, const struct match_row *row,
                         const struct write *write)
{
    const struct posting *posting = &write->posting;
    if (posting->count == 0) {
        return true;
    }
    for (int seat = 0; seat < row->roster.count; seat++) {
        int64_t id = row->roster.seats[seat].id;
        if (!amount_valid(db->wallets[id].available + wallet_change(write, id))) {
            return false;
        }
    }
    int64_t held = row->held + change_of(posting, (struct account){ACCOUNT_ESCROW, row->roster.id});
    return posting->kind == POSTING_STAKE ? !row->pot_opened && held >= 0
                                          : row->pot_opened && !row->pot_closed && held == 0;
}

static void add_to(struct memory_db *db, struct account account, int64_t change)
{
    switch (account.kind) {
    case ACCOUNT_WALLET:
        db_fund(db, account.id, change);
        break;
    case ACCOUNT_ESCROW:
        db_match(db, account.id)->held += change;
        break;
    case ACCOUNT_FEES:
        db->fees += change;
        break;
    }
}

static void post(struct memory_db *db, struct match_row *row, const struct posting *posting)
{
    for (int i = 0; i < posting->count; i++) {
        add_to(db, posting->transfers[i].debit, -posting->transfers[i].amount);
        add_to(db, posting->transfers[i].credit, posting->transfers[i].amount);
        *(posting->kind == POSTING_STAKE ? &row->pot_opened : &row->pot_closed) = true;
    }
}

static void strike(struct wallet_row *wallet, int64_t now_ms)
{
    memmove(&wallet->struck_ms[1], &wallet->struck_ms[0], (STRIKES_MAX - 1) * sizeof(int64_t));
    wallet->struck_ms[0] = now_ms;
    wallet->strikes += wallet->strikes < STRIKES_MAX;
}

static void unseat(struct memory_db *db, struct match_row *row, const struct write *write)
{
    row->unseated_versions =
        memory_resize(row->unseated_versions, row->unseated_count + 1, sizeof(int32_t));
    row->unseated_versions[row->unseated_count++] = write->version;
    for (int seat = 0; seat < SEATS_MAX; seat++) {
        if (write->unseating.seats & 1U << seat) {
            struct wallet_row *wallet = &db->wallets[write->unseated_ids[seat]];
            wallet->match_id = 0;
            if (write->unseating.strike) {
                strike(wallet, db->clock->now_ms);
            }
        }
    }
}

static void apply(struct memory_db *db, struct match_row *row, const struct write *write)
{
    if (write->kind == WRITE_END) {
        db_set_status(db, row, STATUS_ENDED);
        for (int seat = 0; seat < row->roster.count; seat++) {
            release(db, row, seat);
        }
    } else {
        db_set_status(db, row, write->kind == WRITE_START ? STATUS_PLAYING : write->roster.status);
        memcpy(row->roster.seats, write->roster.seats, sizeof row->roster.seats);
        row->roster.count = write->roster.count;
        row->roster.version++;
    }
    if (write->kind == WRITE_UNSEAT) {
        unseat(db, row, write);
    }
    insert_events(db, row, write);
    post(db, row, &write->posting);
}

struct commit db_transact(struct memory_db *db, const struct write *write)
{
    struct match_row *row = db_match(db, write->match_id);
    if (row->epoch != write->epoch) {
        return nothing_new(VERDICT_FENCED);
    }
    if (write->kind == WRITE_UNSEAT && was_unseated(row, write->version)) {
        return nothing_new(VERDICT_COMMITTED);
    }
    if (write->kind != WRITE_UNSEAT && write->decision.events[0].seq <= row->event_count) {
        return seq_is_taken(row, write);
    }
    if (write->kind == WRITE_END && row->roster.status != STATUS_PLAYING) {
        return nothing_new(VERDICT_REJECTED);
    }
    if (write->kind != WRITE_END && row->roster.version != write->version) {
        return nothing_new(VERDICT_STALE);
    }
    enum verdict verdict = judge_wallets(db, row, write);
    if (verdict == VERDICT_BUSY && write->kind == WRITE_END) {
        row->decided = write->decision;
    }
    if (verdict != VERDICT_COMMITTED) {
        return nothing_new(verdict);
    }
    if (!posting_fits(db, row, write)) {
        return nothing_new(VERDICT_REJECTED);
    }
    apply(db, row, write);
    return (struct commit){VERDICT_COMMITTED, true};
}
