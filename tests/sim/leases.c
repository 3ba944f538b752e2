#include "tests/sim/leases.h"

#include "engine/base/instant.h"
#include "engine/base/memory.h"
#include "tests/sim/interventions.h"

static bool holds_lease(const struct tables *tables, const struct node_row *node)
{
    return node != NULL && !node->retired && node->lease_until_ms > tables->clock->now_ms;
}

struct lease_reply leases_renew(struct tables *tables, const struct lease_request *request)
{
    int64_t now_ms = tables->clock->now_ms;
    struct node_row *node = tables_node(tables, request->node);
    if (node == NULL) {
        tables->nodes = memory_resize(tables->nodes, tables->node_count + 1, sizeof *node);
        node = &tables->nodes[tables->node_count++];
        *node = (struct node_row){request->node, request->socket_url, .beats = -1};
    }
    struct lease_reply reply = {.held = !node->retired};
    if (reply.held) {
        node->beats++;
        node->renewed_ms = now_ms;
        node->lease_until_ms = now_ms + request->lease_ms;
    }
    for (size_t i = 0; i < tables->node_count && reply.overdue.node == 0; i++) {
        const struct node_row *other = &tables->nodes[i];
        if (!other->retired && other->lease_until_ms < now_ms) {
            reply.overdue = (struct overdue_node){other->id, other->beats};
        }
    }
    const struct match_row *row = NULL;
    TAILQ_FOREACH (row, &tables->live, live) {
        reply.orphans |= row->owner == 0;
    }
    interventions_direct(tables, request->node, &reply);
    return reply;
}

static void orphan(struct match_row *row, bool planned, int64_t last_seen_ms)
{
    const struct event_row *last = tables_last_event(row);
    bool owner_wrote = last != NULL && last->epoch == row->epoch;
    if (row->orphaned_ms == NEVER_MS || owner_wrote) {
        row->orphaned_ms = last_seen_ms;
    }
    row->owner = 0;
    row->epoch++;
    row->handed_over = planned && owner_wrote;
}

bool leases_retire(struct tables *tables, int64_t node, bool planned)
{
    struct node_row *retiring = tables_node(tables, node);
    if (retiring != NULL) {
        retiring->retired = true;
        struct match_row *row = NULL;
        TAILQ_FOREACH (row, &tables->live, live) {
            if (row->owner == node) {
                orphan(row, planned, planned ? tables->clock->now_ms : retiring->renewed_ms);
            }
        }
    }
    bool others_alive = false;
    for (size_t i = 0; i < tables->node_count; i++) {
        others_alive |= holds_lease(tables, &tables->nodes[i]);
    }
    return others_alive;
}

static void list(struct holdings *holdings, const struct match_row *row)
{
    holdings->held = memory_resize(holdings->held, holdings->count + 1, sizeof *holdings->held);
    holdings->held[holdings->count++] = (struct owned_match){row->roster.id, row->roster.version};
}

struct holdings leases_adopt(struct tables *tables, int64_t node, struct overdue_node overdue)
{
    struct holdings adopted = {0};
    if (!holds_lease(tables, tables_node(tables, node))) {
        return adopted;
    }
    const struct node_row *dead = tables_node(tables, overdue.node);
    if (dead != NULL && dead->beats == overdue.beats && !dead->retired) {
        leases_retire(tables, dead->id, false);
    }
    struct match_row *row = NULL;
    TAILQ_FOREACH (row, &tables->live, live) {
        if (row->owner == 0 && adopted.count < STORE_ADOPT_MAX) {
            row->owner = node;
            list(&adopted, row);
        }
    }
    return adopted;
}

struct holdings leases_survey(const struct tables *tables, int64_t node)
{
    struct holdings owned = {0};
    const struct match_row *row = NULL;
    TAILQ_FOREACH (row, &tables->live, live) {
        if (row->owner == node) {
            list(&owned, row);
        }
    }
    return owned;
}
