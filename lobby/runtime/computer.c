#include "lobby/runtime/computer.h"

#include "engine/visibility.h"
#include "lobby/runtime/state.h"

static void ask(struct table *table, int64_t now_ms)
{
    const struct match *match = &table->match;
    int seat = match_turn(match);
    struct game seen = match->game;
    seen.position = visibility_of(&seen.position, seat);
    struct ai_request ai_request = {
        .match_id = table->id,
        .seq = match->seq,
        .level = player_computer_level(&match->roster.seats[seat]),
        .remaining_ms = match_remaining_ms(match, now_ms),
        .game = &seen,
        .blocked = table->thought.blocked,
    };
    table->runtime->options.request_ai_move(table->runtime->options.context, &ai_request);
}

struct decision computer_decide(struct table *table, int64_t now_ms)
{
    const struct match *match = &table->match;
    struct thought *thought = &table->thought;
    int seat = match_turn(match);
    if (match->roster.status != STATUS_PLAYING ||
        player_computer_level(&match->roster.seats[seat]) == 0) {
        return (struct decision){0};
    }
    if (thought->seq != match->seq) {
        *thought = (struct thought){.seq = match->seq};
        ask(table, now_ms);
    }
    if (!thought->answered) {
        return (struct decision){0};
    }
    thought->answered = false;
    struct move_command command = {match->game.ply, true, thought->move, now_ms, 0};
    struct ruling ruling = referee_move(match, seat, &command);
    if (ruling.illegal == MOVE_WALL_BLOCKED) {
        walls_add(&thought->blocked, thought->move.at);
        ask(table, now_ms);
    }
    return ruling.decision;
}

void runtime_ai_reply(struct runtime *runtime, int64_t match_id, uint32_t seq, struct move move)
{
    struct table *table = table_find(runtime, match_id);
    if (table != NULL && table->open && table->thought.seq == seq) {
        table->thought.answered = true;
        table->thought.move = move;
        table_advance(table);
    }
}
