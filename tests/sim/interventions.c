#include "tests/sim/interventions.h"

#include "engine/base/memory.h"

void interventions_add(struct tables *tables, struct intervention_row row)
{
    row.began_ms = tables->clock->now_ms;
    tables->interventions =
        memory_resize(tables->interventions, tables->intervention_count + 1, sizeof row);
    tables->interventions[tables->intervention_count++] = row;
}

bool intervention_covers(const struct intervention_row *row, const struct match_row *match)
{
    return (row->node == 0 || row->node == match->owner) &&
           (row->match_id == 0 || row->match_id == match->roster.id);
}

static bool is_for(const struct tables *tables, const struct intervention_row *row, int64_t node)
{
    const struct match_row *match = tables_match(tables, row->match_id);
    return row->ended_ms > tables->clock->now_ms && (row->node == 0 || row->node == node) &&
           (match == NULL || (match->owner == node && match->roster.status != STATUS_ENDED));
}

void interventions_direct(const struct tables *tables, int64_t node, struct lease_reply *reply)
{
    struct intervention *interventions = NULL;
    size_t count = 0;
    for (size_t i = 0; i < tables->intervention_count; i++) {
        const struct intervention_row *row = &tables->interventions[i];
        if (is_for(tables, row, node)) {
            interventions = memory_resize(interventions, count + 1, sizeof *interventions);
            interventions[count++] =
                (struct intervention){(int64_t)i + 1, row->kind, row->seconded, row->match_id,
                                      tables->clock->now_ms - row->began_ms};
        }
    }
    reply->interventions = interventions;
    reply->intervention_count = count;
}
