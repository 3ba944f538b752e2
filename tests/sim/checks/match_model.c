#include "tests/sim/checks/match_model.h"

#include <assert.h>
#include <stdlib.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"
#include "tests/sim/store/memory_db.h"
#include "tests/sim/world/world.h"

void model_open(struct world *world, struct match_row *row)
{
    assert(row->roster.id == world->model_count + 1);
    struct match_model *model = memory_zeroed(1, sizeof *model);
    *model = (struct match_model){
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
    rules_open(&model->rules, &row->roster);
    world->models =
        memory_resize(world->models, (size_t)row->roster.id, sizeof(struct match_model *));
    world->models[world->model_count++] = model;
}

void model_free(struct match_model *model)
{
    rules_close(&model->rules);
    free(model);
}

struct match_model *model_of(const struct world *world, int64_t match_id)
{
    return world->models[match_id - 1];
}

bool model_is_current(const struct match_model *model, const struct node *node, uint32_t seq)
{
    const struct match_row *row = model->row;
    return row->owner == runtime_node(node->runtime) && row->event_count == seq;
}

bool model_is_running(const struct match_model *model)
{
    return model->row->roster.status == STATUS_PLAYING && !model->rules.paused;
}

int64_t model_turn_deadline_ms(const struct match_model *model)
{
    if (!model_is_running(model) || model->answered_ms == NEVER_MS) {
        return NEVER_MS;
    }
    return model->answered_ms + db_last_event(model->row)->event.remaining_ms;
}

int64_t model_most_grace_ms(const struct match_model *model)
{
    const struct terms *terms = &model->row->roster.terms;
    int mover = game_turn(&model->rules.game);
    if (!rules_has_banks(&model->rules) || mover == SEAT_NONE) {
        return 0;
    }
    int64_t to_limit_ms = terms->timing.turn_ms - rules_turn_ms(&model->rules, mover);
    return terms->stake > 0 ? min_ms(LAG_CREDIT_MAX_MS, to_limit_ms) : LAG_CREDIT_MAX_MS;
}

int64_t model_absence_deadline_ms(const struct match_model *model, int seat)
{
    const struct timing *timing = &model->row->roster.terms.timing;
    const struct seat_model *seat_model = &model->seats[seat];
    bool silent_first = seat_model->closed_ms - seat_model->heard_ms > timing->silence_ms;
    int64_t gone_ms = silent_first ? seat_model->heard_ms : seat_model->closed_ms;
    return max_ms(gone_ms + timing->reconnect_ms, seat_model->excused_until_ms);
}

void model_note_absence(struct match_model *model, int seat, int64_t at_ms)
{
    struct seat_model *seat_model = &model->seats[seat];
    int64_t deadline_ms = model_absence_deadline_ms(model, seat);
    if (at_ms - deadline_ms > seat_model->overdue_ms) {
        seat_model->overdue_ms = at_ms - deadline_ms;
        seat_model->missed_ms = deadline_ms;
    }
}

bool model_was_undisturbed(const struct match_model *model)
{
    return model->world->faulty_until_ms < model->sent_ms - PAUSE_DELAY_MAX_MS;
}

bool model_had_intervention(const struct match_model *model, enum intervention_kind kind,
                            int64_t from_ms, int64_t until_ms)
{
    const struct memory_db *db = &model->world->db;
    for (size_t i = 0; i < db->intervention_count; i++) {
        const struct intervention_row *row = &db->interventions[i];
        if (row->kind == kind && intervention_covers(row, model->row) && row->began_ms <= from_ms &&
            row->ended_ms > until_ms) {
            return true;
        }
    }
    return false;
}
