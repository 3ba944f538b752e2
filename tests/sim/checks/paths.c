#include "tests/sim/checks/paths.h"

#include "tests/sim/world/world.h"

static void count_start(const struct model_rules *rules, struct totals *totals)
{
    const struct roster *roster = rules->roster;
    const struct terms *terms = &roster->terms;
    bool computer = rules_has_computer_in(rules);
    totals->variants[terms->mode][terms->format][terms->stake > 0]++;
    totals->clocks[terms->clock][terms->stake > 0]++;
    totals->paths[PATH_COMPUTER] += computer;
    totals->paths[PATH_COMPUTER_AND_PEOPLE] +=
        computer && __builtin_popcount(roster_accounts(roster)) > 1;
    totals->paths[PATH_ONE_DEVICE] += !computer && roster_accounts(roster) == 1;
}

static void count_forfeit(const struct model_rules *rules, int seat, enum reason reason,
                          int64_t *paths)
{
    const struct terms *terms = &rules->roster->terms;
    bool timeout = reason == REASON_TIMEOUT;
    paths[PATH_COMPUTER_TIMED_OUT] += timeout && rules_is_computer(rules, seat);
    paths[PATH_STAKED_BANK_RAN_OUT] +=
        timeout && terms->stake > 0 && rules_turn_ms(rules, seat) < terms->timing.turn_ms;
}

static void count_elimination(const struct model_rules *rules, const struct event *event,
                              int64_t *paths)
{
    enum reason reason = event->eliminated.reason;
    bool out_of_turn = event->eliminated.seat != game_turn(&rules->game);
    paths[PATH_OUT_BY_TIMEOUT] += reason == REASON_TIMEOUT;
    paths[PATH_OUT_OF_TURN_RESIGNED] += out_of_turn && reason == REASON_RESIGNED;
    paths[PATH_OUT_OF_TURN_ABSENT] += out_of_turn && reason == REASON_ABANDONED;
    paths[PATH_OUT_IN_A_PAUSE] += rules->paused;
    count_forfeit(rules, event->eliminated.seat, reason, paths);
}

static void count_ending(const struct model_rules *rules, const struct result *result,
                         int64_t *paths)
{
    const struct terms *terms = &rules->roster->terms;
    bool any_out = __builtin_popcount(rules->game.position.still_in) < rules->roster->count;
    bool staked = terms->stake > 0;
    paths[PATH_DRAW_WITH_SEATS_OUT] += staked && any_out && result->outcome == OUTCOME_DRAW;
    paths[PATH_VOID_WITH_SEATS_OUT] += staked && any_out && result->outcome == OUTCOME_VOID;
    paths[PATH_UNEVEN_TEAM_SPLIT] +=
        terms->format == FORMAT_TEAMS &&
        rules_payout(rules, result, 0) != rules_payout(rules, result, 2);
    paths[PATH_COMPUTERS_WIN_TOGETHER] +=
        terms->format == FORMAT_FOUR && __builtin_popcount(result->winners) > 1;
    if (result->quitter != 0) {
        count_forfeit(rules, __builtin_ctz(result->quitter), result->reason, paths);
    }
}

static bool anyone_plays_elsewhere(const struct match_model *model)
{
    const struct roster *roster = &model->row->roster;
    for (int seat = 0; seat < roster->count; seat++) {
        int64_t id = roster->seats[seat].id;
        if (id > 0 && model->world->db.wallets[id].match_id != 0) {
            return true;
        }
    }
    return false;
}

void paths_count(const struct match_model *model, const struct event *event)
{
    const struct model_rules *rules = &model->rules;
    struct totals *totals = &model->world->totals;
    int64_t *paths = totals->paths;
    switch (event->kind) {
    case EVENT_STARTED:
        count_start(rules, totals);
        break;
    case EVENT_MOVED:
        totals->moves++;
        paths[PATH_SMASH] += event->moved.move.kind == MOVE_KIND_SMASH;
        paths[PATH_SHIFT] += event->moved.move.kind == MOVE_KIND_SHIFT;
        break;
    case EVENT_ELIMINATED:
        count_elimination(rules, event, paths);
        break;
    case EVENT_UNDONE:
        paths[PATH_UNDO]++;
        break;
    case EVENT_PAUSED:
        totals->pauses[event->paused.cause]++;
        break;
    case EVENT_RESUMED:
        break;
    case EVENT_ENDED:
        totals->matches++;
        totals->endings[event->ended.outcome][event->ended.reason]++;
        paths[PATH_OUT_AND_PLAYING_ELSEWHERE] += anyone_plays_elsewhere(model);
        count_ending(rules, &event->ended, paths);
        break;
    }
}
