#include "tests/sim/paths.h"

#include "tests/sim/world.h"

static void count_start(const struct rulebook *book, struct totals *totals)
{
    const struct roster *roster = book->roster;
    const struct terms *terms = &roster->terms;
    bool computer = rulebook_has_computer_in(book);
    totals->variants[terms->mode][terms->format][terms->stake > 0]++;
    totals->clocks[terms->clock][terms->stake > 0]++;
    totals->paths[PATH_COMPUTER] += computer;
    totals->paths[PATH_COMPUTER_AND_PEOPLE] +=
        computer && __builtin_popcount(roster_accounts(roster)) > 1;
    totals->paths[PATH_ONE_DEVICE] += !computer && roster_accounts(roster) == 1;
}

static void count_forfeit(const struct rulebook *book, int seat, enum reason reason, int64_t *paths)
{
    const struct terms *terms = &book->roster->terms;
    bool timeout = reason == REASON_TIMEOUT;
    paths[PATH_COMPUTER_TIMED_OUT] += timeout && rulebook_is_computer(book, seat);
    paths[PATH_STAKED_BANK_RAN_OUT] +=
        timeout && terms->stake > 0 && rulebook_turn_ms(book, seat) < terms->timing.turn_ms;
}

static void count_elimination(const struct rulebook *book, const struct event *event,
                              int64_t *paths)
{
    enum reason reason = event->eliminated.reason;
    bool out_of_turn = event->eliminated.seat != game_turn(&book->game);
    paths[PATH_OUT_BY_TIMEOUT] += reason == REASON_TIMEOUT;
    paths[PATH_OUT_OF_TURN_RESIGNED] += out_of_turn && reason == REASON_RESIGNED;
    paths[PATH_OUT_OF_TURN_ABSENT] += out_of_turn && reason == REASON_ABANDONED;
    paths[PATH_OUT_IN_A_PAUSE] += book->paused;
    count_forfeit(book, event->eliminated.seat, reason, paths);
}

static void count_ending(const struct rulebook *book, const struct result *result, int64_t *paths)
{
    const struct terms *terms = &book->roster->terms;
    bool any_out = __builtin_popcount(book->game.position.still_in) < book->roster->count;
    bool staked = terms->stake > 0;
    paths[PATH_DRAW_WITH_SEATS_OUT] += staked && any_out && result->outcome == OUTCOME_DRAW;
    paths[PATH_VOID_WITH_SEATS_OUT] += staked && any_out && result->outcome == OUTCOME_VOID;
    paths[PATH_UNEVEN_TEAM_SPLIT] +=
        terms->format == FORMAT_TEAMS &&
        rulebook_payout(book, result, 0) != rulebook_payout(book, result, 2);
    paths[PATH_COMPUTERS_WIN_TOGETHER] +=
        terms->format == FORMAT_FOUR && __builtin_popcount(result->winners) > 1;
    if (result->quitter != 0) {
        count_forfeit(book, __builtin_ctz(result->quitter), result->reason, paths);
    }
}

static bool anyone_plays_elsewhere(const struct dossier *dossier)
{
    const struct roster *roster = &dossier->row->roster;
    for (int seat = 0; seat < roster->count; seat++) {
        int64_t id = roster->seats[seat].id;
        if (id > 0 && dossier->world->tables.wallets[id].match_id != 0) {
            return true;
        }
    }
    return false;
}

void paths_count(const struct dossier *dossier, const struct event *event)
{
    const struct rulebook *book = &dossier->book;
    struct totals *totals = &dossier->world->totals;
    int64_t *paths = totals->paths;
    switch (event->kind) {
    case EVENT_STARTED:
        count_start(book, totals);
        break;
    case EVENT_MOVED:
        totals->moves++;
        paths[PATH_SMASH] += event->moved.move.kind == MOVE_KIND_SMASH;
        paths[PATH_SHIFT] += event->moved.move.kind == MOVE_KIND_SHIFT;
        break;
    case EVENT_ELIMINATED:
        count_elimination(book, event, paths);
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
        paths[PATH_OUT_AND_PLAYING_ELSEWHERE] += anyone_plays_elsewhere(dossier);
        count_ending(book, &event->ended, paths);
        break;
    }
}
