#include "lobby/line.h"

#include <stddef.h>

void line_read(struct line *line, const struct match *match, uint32_t seq)
{
    line->count = 0;
    line->departures = 0;
    for (const struct event *event = match->events; seq > 0; event++, seq--) {
        if (event->kind == EVENT_MOVED) {
            line->moves[line->count++] = event->moved.move;
        } else if (event->kind == EVENT_UNDONE) {
            line->count = event->undone.ply;
        } else if (event->kind == EVENT_ELIMINATED) {
            line->departed[line->departures].ply = line->count;
            line->departed[line->departures++].seat = event->eliminated.seat;
        }
    }
}

static struct game replay(const struct match *match, const struct line *line)
{
    struct game game;
    game_init(&game, match->roster.terms.mode, match->roster.terms.format);
    for (int gone = 0; game.ply < line->count || gone < line->departures;) {
        if (gone < line->departures && line->departed[gone].ply == game.ply) {
            game_eliminate(&game, line->departed[gone++].seat);
        } else {
            game_play(&game, line->moves[game.ply]);
        }
    }
    return game;
}

struct game line_game(const struct match *match, uint32_t seq)
{
    struct line line;
    line_read(&line, match, seq);
    return replay(match, &line);
}

struct position line_position(const struct match *match, int ply)
{
    struct line line;
    line_read(&line, match, match->seq);
    line.count = ply;
    while (line.departures > 0 && line.departed[line.departures - 1].ply > ply) {
        line.departures--;
    }
    struct game game = replay(match, &line);
    game_free(&game);
    return game.position;
}

const struct event *line_move_at(const struct match *match, int64_t ply)
{
    for (uint32_t i = match->seq; ply < match->game.ply && i-- > 0;) {
        if (match->events[i].kind == EVENT_MOVED && match->events[i].moved.ply == ply) {
            return &match->events[i];
        }
    }
    return NULL;
}

int line_undo_ply(const struct match *match, int64_t player_id)
{
    unsigned seats = roster_seats_of(&match->roster, player_id);
    int ply = match->game.ply - 1;
    for (uint32_t i = match->seq; i-- > 0 && match->events[i].kind != EVENT_ELIMINATED;) {
        const struct event *event = &match->events[i];
        if (event->kind != EVENT_MOVED || event->moved.ply != ply) {
            continue;
        }
        if (seats & 1U << event->moved.seat && event->moved.move.kind != MOVE_KIND_SKIP) {
            return ply;
        }
        ply--;
    }
    return -1;
}
