#include "tests/sim/tables.h"

#include <assert.h>
#include <stdlib.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"

void tables_init(struct tables *tables, const struct timeline *clock)
{
    *tables = (struct tables){.clock = clock};
    TAILQ_INIT(&tables->live);
}

void tables_free(struct tables *tables)
{
    for (int64_t i = 0; i < tables->match_count; i++) {
        free(tables->matches[i]->events);
        free(tables->matches[i]->unseated_versions);
        free(tables->matches[i]);
    }
    free(tables->matches);
    free(tables->nodes);
    free(tables->interventions);
}

struct match_row *tables_match(const struct tables *tables, int64_t id)
{
    return id >= 1 && id <= tables->match_count ? tables->matches[id - 1] : NULL;
}

struct node_row *tables_node(const struct tables *tables, int64_t id)
{
    for (size_t i = tables->node_count; i-- > 0;) {
        if (tables->nodes[i].id == id) {
            return &tables->nodes[i];
        }
    }
    return NULL;
}

const struct event_row *tables_last_event(const struct match_row *row)
{
    return row->event_count > 0 ? &row->events[row->event_count - 1] : NULL;
}

struct player_status tables_player_status(const struct tables *tables, int64_t player_id)
{
    const struct wallet_row *wallet = &tables->wallets[player_id];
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
        player_status.strike_ages_ms[i] = tables->clock->now_ms - wallet->struck_ms[i];
    }
    return player_status;
}

struct match_record tables_load(const struct tables *tables, int64_t id)
{
    const struct match_row *row = tables_match(tables, id);
    if (row == NULL) {
        return (struct match_record){0};
    }
    int64_t now_ms = tables->clock->now_ms;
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
        record.last_event_ago_ms = now_ms - tables_last_event(row)->at_ms;
    }
    for (int seat = 0; row->roster.status == STATUS_READYING && seat < row->roster.count; seat++) {
        int64_t player_id = row->roster.seats[seat].id;
        if (player_id > 0) {
            record.player_statuses[seat] = tables_player_status(tables, player_id);
        }
    }
    const struct node_row *owner = tables_node(tables, row->owner);
    if (owner != NULL) {
        record.owner_beats = owner->beats;
        record.socket_url = owner->socket_url;
    }
    return record;
}

void tables_fund(struct tables *tables, int64_t player_id, int64_t change)
{
    assert(player_id >= 1 && player_id <= WALLETS_MAX);
    tables->wallets[player_id].available += change;
    tables->wallets[player_id].version++;
}

void tables_set_status(struct tables *tables, struct match_row *row, enum status status)
{
    assert(!status_is_over(row->roster.status));
    row->roster.status = status;
    if (status_is_over(status)) {
        TAILQ_REMOVE(&tables->live, row, live);
    }
}

static struct match_row *open_lobby(struct tables *tables, const struct roster *roster,
                                    int64_t owner)
{
    const struct node_row *node = tables_node(tables, owner);
    struct match_row *row = memory_zeroed(1, sizeof *row);
    row->roster = *roster;
    row->roster.id = ++tables->match_count;
    row->owner = node != NULL && !node->retired ? owner : 0;
    row->epoch = 1;
    row->orphaned_ms = NEVER_MS;

    tables->matches =
        memory_resize(tables->matches, (size_t)tables->match_count, sizeof(struct match_row *));
    tables->matches[tables->match_count - 1] = row;
    TAILQ_INSERT_TAIL(&tables->live, row, live);
    return row;
}

int64_t tables_change_seating(struct tables *tables, const struct roster *wanted,
                              const struct player_status *player_status, int64_t owner)
{
    struct wallet_row *wallet = &tables->wallets[player_status->player_id];
    bool joins = roster_seat_of(wanted, player_status->player_id) != SEAT_NONE;
    if (joins && (wallet->version != player_status->version || wallet->match_id != 0)) {
        return 0;
    }
    struct match_row *row = tables_match(tables, wanted->id);
    if (wanted->version == 1) {
        row = open_lobby(tables, wanted, owner);
    } else if (row->roster.version == wanted->version - 1 && status_is_lobby(row->roster.status)) {
        tables_set_status(tables, row, wanted->status);
        row->roster = *wanted;
    } else {
        return 0;
    }
    wallet->match_id = joins ? row->roster.id : 0;
    return row->roster.id;
}
