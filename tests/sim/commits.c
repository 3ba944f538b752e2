#include "tests/sim/commits.h"

#include <string.h>

#include "engine/base/memory.h"
#include "ledger/money/amount.h"

enum {
    EVENTS_GROWTH = 32
};

static struct commit nothing_new(enum verdict verdict)
{
    return (struct commit){.verdict = verdict};
}

/* An account that is engaged elsewhere by now stays so. The computer has no engagement. */
static void release(struct tables *tables, const struct match_row *row, int seat)
{
    int64_t id = row->roster.seats[seat].id;
    if (id > 0 && tables->wallets[id].match_id == row->roster.id) {
        tables->wallets[id].match_id = 0;
    }
}

static void release_eliminated(struct tables *tables, const struct match_row *row, int seat)
{
    if (roster_seats_of(&row->roster, row->roster.seats[seat].id) == 1U << seat) {
        release(tables, row, seat);
    }
}

static void insert_events(struct tables *tables, struct match_row *row, const struct write *write)
{
    for (int i = 0; i < write->decision.count; i++) {
        if (row->event_count % EVENTS_GROWTH == 0) {
            row->events =
                memory_resize(row->events, row->event_count + EVENTS_GROWTH, sizeof *row->events);
        }
        const struct event *event = &write->decision.events[i];
        row->events[row->event_count++] =
            (struct event_row){*event, write->epoch, tables->clock->now_ms};
        if (event->kind == EVENT_ELIMINATED) {
            release_eliminated(tables, row, event->eliminated.seat);
        }
    }
}

static struct commit seq_is_taken(const struct match_row *row, const struct write *write)
{
    bool ours = row->events[write->decision.events[0].seq - 1].epoch == write->epoch;
    return nothing_new(ours && row->epoch == write->epoch ? VERDICT_COMMITTED : VERDICT_FENCED);
}

struct commit commits_append(struct tables *tables, const struct write *write, int32_t epoch_read)
{
    struct match_row *row = tables_match(tables, write->match_id);
    uint32_t seq = write->decision.events[0].seq;
    if (row != NULL && seq <= row->event_count) {
        return seq_is_taken(row, write);
    }
    if (row == NULL || write->epoch != epoch_read || row->roster.status != STATUS_PLAYING) {
        return nothing_new(VERDICT_FENCED);
    }
    insert_events(tables, row, write);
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

static enum verdict judge_wallets(const struct tables *tables, const struct match_row *row,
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
        const struct wallet_row *wallet = &tables->wallets[id];
        if ((starts || wallet_change(write, id) != 0) &&
            wallet->locked_until_ms > tables->clock->now_ms) {
            return VERDICT_BUSY;
        }
        if (starts && wallet->version != write->account_versions[seat]) {
            verdict = VERDICT_STALE;
        }
    }
    return verdict;
}

/* The ledger's constraints: each key once, no balance out of range, and a closed pot empty. */
static bool posting_fits(const struct tables *tables, const struct match_row *row,
                         const struct write *write)
{
    const struct posting *posting = &write->posting;
    if (posting->count == 0) {
        return true;
    }
    for (int seat = 0; seat < row->roster.count; seat++) {
        int64_t id = row->roster.seats[seat].id;
        if (!amount_valid(tables->wallets[id].available + wallet_change(write, id))) {
            return false;
        }
    }
    int64_t held = row->held + change_of(posting, (struct account){ACCOUNT_ESCROW, row->roster.id});
    return posting->kind == POSTING_STAKE ? !row->pot_opened && held >= 0
                                          : row->pot_opened && !row->pot_closed && held == 0;
}

static void add_to(struct tables *tables, struct account account, int64_t change)
{
    switch (account.kind) {
    case ACCOUNT_WALLET:
        tables_fund(tables, account.id, change);
        break;
    case ACCOUNT_ESCROW:
        tables_match(tables, account.id)->held += change;
        break;
    case ACCOUNT_FEES:
        tables->fees += change;
        break;
    }
}

static void post(struct tables *tables, struct match_row *row, const struct posting *posting)
{
    for (int i = 0; i < posting->count; i++) {
        add_to(tables, posting->transfers[i].debit, -posting->transfers[i].amount);
        add_to(tables, posting->transfers[i].credit, posting->transfers[i].amount);
        *(posting->kind == POSTING_STAKE ? &row->pot_opened : &row->pot_closed) = true;
    }
}

static void strike(struct wallet_row *wallet, int64_t now_ms)
{
    memmove(&wallet->struck_ms[1], &wallet->struck_ms[0], (STRIKES_MAX - 1) * sizeof(int64_t));
    wallet->struck_ms[0] = now_ms;
    wallet->strikes += wallet->strikes < STRIKES_MAX;
}

static void unseat(struct tables *tables, struct match_row *row, const struct write *write)
{
    row->unseated_versions =
        memory_resize(row->unseated_versions, row->unseated_count + 1, sizeof(int32_t));
    row->unseated_versions[row->unseated_count++] = write->version;
    for (int seat = 0; seat < SEATS_MAX; seat++) {
        if (write->unseating.seats & 1U << seat) {
            struct wallet_row *wallet = &tables->wallets[write->unseated_ids[seat]];
            wallet->match_id = 0;
            if (write->unseating.strike) {
                strike(wallet, tables->clock->now_ms);
            }
        }
    }
}

static void apply(struct tables *tables, struct match_row *row, const struct write *write)
{
    if (write->kind == WRITE_END) {
        tables_set_status(tables, row, STATUS_ENDED);
        for (int seat = 0; seat < row->roster.count; seat++) {
            release(tables, row, seat);
        }
    } else {
        tables_set_status(tables, row,
                          write->kind == WRITE_START ? STATUS_PLAYING : write->roster.status);
        memcpy(row->roster.seats, write->roster.seats, sizeof row->roster.seats);
        row->roster.count = write->roster.count;
        row->roster.version++;
    }
    if (write->kind == WRITE_UNSEAT) {
        unseat(tables, row, write);
    }
    insert_events(tables, row, write);
    post(tables, row, &write->posting);
}

struct commit commits_transact(struct tables *tables, const struct write *write)
{
    struct match_row *row = tables_match(tables, write->match_id);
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
    enum verdict verdict = judge_wallets(tables, row, write);
    if (verdict == VERDICT_BUSY && write->kind == WRITE_END) {
        row->decided = write->decision;
    }
    if (verdict != VERDICT_COMMITTED) {
        return nothing_new(verdict);
    }
    if (!posting_fits(tables, row, write)) {
        return nothing_new(VERDICT_REJECTED);
    }
    apply(tables, row, write);
    return (struct commit){VERDICT_COMMITTED, true};
}
