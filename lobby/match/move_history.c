#include "lobby/match/move_history.h"

#include <stdlib.h>

#include "engine/base/memory.h"

enum {
    CHECKPOINT_EVERY_PLIES = 16
};

void move_history_read(struct move_history *line, const struct match *match, uint32_t seq)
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

static void depart(struct game *game, const struct move_history *line)
{
    for (int i = 0; i < line->departures; i++) {
        if (line->departed[i].ply == game->ply) {
            game_eliminate(game, line->departed[i].seat);
        }
    }
}

/* Plays on to `ply`. Whoever went out at that ply is still in. */
static void play_to(struct game *game, const struct move_history *line, int ply)
{
    while (game->ply < ply) {
        depart(game, line);
        game_play(game, line->moves[game->ply]);
    }
}

static struct game replay(const struct match *match, const struct move_history *line)
{
    struct game game;
    game_init(&game, match->roster.terms.mode, match->roster.terms.format);
    play_to(&game, line, line->count);
    depart(&game, line);
    return game;
}

static void drop_checkpoints(struct match *match, int kept)
{
    while (match->checkpoint_count > kept) {
        game_free(&match->checkpoints[--match->checkpoint_count]);
    }
}

void move_history_rewind(struct match *match)
{
    struct move_history line;
    move_history_read(&line, match, match->seq);
    int last = line.count / CHECKPOINT_EVERY_PLIES;
    drop_checkpoints(match, last + 1);
    match->checkpoints = memory_resize(match->checkpoints, (size_t)last + 1, sizeof(struct game));
    for (; match->checkpoint_count <= last; match->checkpoint_count++) {
        struct game *next = &match->checkpoints[match->checkpoint_count];
        if (match->checkpoint_count == 0) {
            game_init(next, match->roster.terms.mode, match->roster.terms.format);
        } else {
            game_copy(next, next - 1);
            play_to(next, &line, next->ply + CHECKPOINT_EVERY_PLIES);
        }
    }
    game_free(&match->game);
    game_copy(&match->game, &match->checkpoints[last]);
    play_to(&match->game, &line, line.count);
    depart(&match->game, &line);
}

void move_history_free(struct match *match)
{
    drop_checkpoints(match, 0);
    free(match->checkpoints);
}

struct game move_history_game(const struct match *match, uint32_t seq)
{
    struct move_history line;
    move_history_read(&line, match, seq);
    return replay(match, &line);
}

struct position move_history_position(const struct match *match, int ply)
{
    struct move_history line;
    move_history_read(&line, match, match->seq);
    line.count = ply;
    while (line.departures > 0 && line.departed[line.departures - 1].ply > ply) {
        line.departures--;
    }
    struct game game = replay(match, &line);
    game_free(&game);
    return game.position;
}

const struct event *move_history_move_at(const struct match *match, int64_t ply)
{
    for (uint32_t i = match->seq; ply < match->game.ply && i-- > 0;) {
        if (match->events[i].kind == EVENT_MOVED && match->events[i].moved.ply == ply) {
            return &match->events[i];
        }
    }
    return NULL;
}

int move_history_undo_ply(const struct match *match, int64_t player_id)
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
