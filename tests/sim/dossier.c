#include "tests/sim/dossier.h"

#include <assert.h>
#include <stdlib.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"
#include "tests/sim/interventions.h"
#include "tests/sim/world.h"

void dossier_open(struct world *world, struct match_row *row)
{
    assert(row->roster.id == world->dossier_count + 1);
    struct dossier *dossier = memory_zeroed(1, sizeof *dossier);
    *dossier = (struct dossier){
        .world = world,
        .row = row,
        .opened_ms = world_now_ms(world),
        .owner = row->owner,
        .epoch = row->epoch,
        .lost_ms = NEVER_MS,
        .adopted_ms = LONG_AGO_MS,
        .answered_ms = NEVER_MS,
        .must_void_ms = NEVER_MS,
    };
    rulebook_open(&dossier->book, &row->roster);
    world->dossiers =
        memory_resize(world->dossiers, (size_t)row->roster.id, sizeof(struct dossier *));
    world->dossiers[world->dossier_count++] = dossier;
}

void dossier_free(struct dossier *dossier)
{
    rulebook_close(&dossier->book);
    free(dossier);
}

struct dossier *dossier_of(const struct world *world, int64_t match_id)
{
    return world->dossiers[match_id - 1];
}

bool dossier_is_current(const struct dossier *dossier, const struct node *node, uint32_t seq)
{
    const struct match_row *row = dossier->row;
    return row->owner == runtime_node(node->runtime) && row->event_count == seq;
}

bool dossier_is_running(const struct dossier *dossier)
{
    return dossier->row->roster.status == STATUS_PLAYING && !dossier->book.paused;
}

int64_t dossier_turn_deadline_ms(const struct dossier *dossier)
{
    if (!dossier_is_running(dossier) || dossier->answered_ms == NEVER_MS) {
        return NEVER_MS;
    }
    return dossier->answered_ms + tables_last_event(dossier->row)->event.remaining_ms;
}

int64_t dossier_most_grace_ms(const struct dossier *dossier)
{
    const struct terms *terms = &dossier->row->roster.terms;
    int mover = game_turn(&dossier->book.game);
    if (!rulebook_has_banks(&dossier->book) || mover == SEAT_NONE) {
        return 0;
    }
    int64_t to_limit_ms = terms->timing.turn_ms - rulebook_turn_ms(&dossier->book, mover);
    return terms->stake > 0 ? min_ms(LAG_CREDIT_MAX_MS, to_limit_ms) : LAG_CREDIT_MAX_MS;
}

int64_t dossier_absence_deadline_ms(const struct dossier *dossier, int seat)
{
    const struct timing *timing = &dossier->row->roster.terms.timing;
    const struct attendance *attendance = &dossier->seats[seat];
    bool silent_first = attendance->closed_ms - attendance->heard_ms > timing->silence_ms;
    int64_t gone_ms = silent_first ? attendance->heard_ms : attendance->closed_ms;
    return max_ms(gone_ms + timing->reconnect_ms, attendance->excused_until_ms);
}

void dossier_note_absence(struct dossier *dossier, int seat, int64_t at_ms)
{
    struct attendance *attendance = &dossier->seats[seat];
    int64_t deadline_ms = dossier_absence_deadline_ms(dossier, seat);
    if (at_ms - deadline_ms > attendance->overdue_ms) {
        attendance->overdue_ms = at_ms - deadline_ms;
        attendance->missed_ms = deadline_ms;
    }
}

bool dossier_was_undisturbed(const struct dossier *dossier)
{
    return dossier->world->faulty_until_ms < dossier->sent_ms - PAUSE_DELAY_MAX_MS;
}

bool dossier_was_ordered(const struct dossier *dossier, enum intervention_kind kind,
                         int64_t from_ms, int64_t until_ms)
{
    const struct tables *tables = &dossier->world->tables;
    for (size_t i = 0; i < tables->intervention_count; i++) {
        const struct intervention_row *row = &tables->interventions[i];
        if (row->kind == kind && intervention_covers(row, dossier->row) &&
            row->began_ms <= from_ms && row->ended_ms > until_ms) {
            return true;
        }
    }
    return false;
}
