#include "engine/ai/beam.h"

#include "engine/ai/eval.h"
#include "engine/ai/splitmix.h"

enum {
    ROOT_WIDTH = 32,
    WIDTH = 8,
    LINES_MAX = ROOT_WIDTH + PAWN_MOVES_MAX,
    DECIDED = EVAL_WON / 2,
    BEYOND = 2 * EVAL_WON,
    /* A draw is taken only by a side that is this far behind. */
    DRAW = -4 * EVAL_STEP,
    RETURN_COST = 3 * EVAL_STEP / 2,
    PROGRESS_WORTH = 10,
    TIE_BLUR = 4,
};

struct beam {
    int seat;
    unsigned side;
    struct search_budget *effort;
};

struct move_history {
    struct move move;
    int score; /* for whoever makes the move */
    int bias;  /* at the root: what is added to the search's opinion */
    bool draws;
};

/* The best first, with at most `width` that are not pawn moves. */
struct lines {
    struct move_history all[LINES_MAX];
    int count;
    int others;
    int width;
};

static void sink_into_place(struct move_history *all, int last, struct move_history line)
{
    for (; last > 0 && all[last - 1].score < line.score; last--) {
        all[last] = all[last - 1];
    }
    all[last] = line;
}

static void lines_add(struct lines *lines, struct move_history line)
{
    sink_into_place(lines->all, lines->count++, line);
    if (line.move.kind == MOVE_KIND_PAWN || ++lines->others < lines->width) {
        return;
    }
    int worst = lines->count - 1;
    while (lines->all[worst].move.kind == MOVE_KIND_PAWN) {
        worst--;
    }
    lines->others--;
    for (lines->count--; worst < lines->count; worst++) {
        lines->all[worst] = lines->all[worst + 1];
    }
}

static struct position after(const struct position *position, struct move move)
{
    struct position next = *position;
    position_play(&next, move);
    return next;
}

/* A nearer end counts for more. */
static int judge(const struct beam *beam, const struct position *position, int ply)
{
    int score = eval_of(position, beam->seat);
    int delay = ply * EVAL_STEP;
    return score > DECIDED ? score - delay : score < -DECIDED ? score + delay : score;
}

static bool is_decided(int score)
{
    return score > DECIDED || score < -DECIDED;
}

static void list_lines(const struct beam *beam, const struct position *position, int ply, int sign,
                       struct lines *lines)
{
    struct move moves[MOVES_MAX];
    int count = eval_moves(position, sign > 0 ? ~beam->side : beam->side, moves);
    for (int i = 0; i < count; i++) {
        struct position next = after(position, moves[i]);
        lines_add(lines,
                  (struct move_history){moves[i], .score = sign * judge(beam, &next, ply + 1)});
    }
    search_budget_spend(beam->effort, count + WIDTH);
}

/* The score for the beam's side. The depth bounds the recursion. */
static int search(const struct beam *beam, const struct position *position, int ply, int depth,
                  int alpha, int beta)
{
    int sign = (beam->side >> position->turn & 1) != 0 ? 1 : -1;
    struct lines lines = {.width = WIDTH};
    list_lines(beam, position, ply, sign, &lines);
    if (depth == 1 || lines.all[0].score > DECIDED) {
        return sign * lines.all[0].score;
    }
    for (int i = 0; i < lines.count && alpha < beta && !beam->effort->spent; i++) {
        struct position next = after(position, lines.all[i].move);
        int score = search(beam, &next, ply + 1, depth - 1, alpha, beta);
        alpha = sign > 0 && score > alpha ? score : alpha;
        beta = sign < 0 && score < beta ? score : beta;
    }
    return sign > 0 ? alpha : beta;
}

/* Of moves that the search finds equal, one that gets on is best and one that goes back worst. */
static struct move_history root_line(const struct beam *beam, const struct game *game,
                                     struct move move, int blur)
{
    struct position next = after(&game->position, move);
    struct move_history line = {move, .score = judge(beam, &next, 1), .bias = blur};
    if (move.kind == MOVE_KIND_PAWN) {
        line.bias += PROGRESS_WORTH * (position_distance(&game->position, beam->seat) -
                                       position_distance(&next, beam->seat));
        int seen = game_occurrences(game, &next);
        line.draws = seen + 1 >= GAME_OCCURRENCES_MAX;
        line.bias -= seen > 0 && line.score > DRAW ? RETURN_COST : 0;
    }
    line.score = line.draws ? DRAW : line.score + line.bias;
    return line;
}

static void list_root(const struct beam *beam, const struct game *game, struct walls blocked,
                      struct beam_style style, uint64_t seed, struct lines *lines)
{
    struct move moves[MOVES_MAX];
    bool hurries = splitmix_below(&seed, 100) < style.hurry_chance;
    int count = eval_moves(&game->position, hurries ? 0 : ~beam->side, moves);
    for (int attempt = 0; attempt < 2 && lines->count == 0; attempt++) {
        for (int i = 0; i < count; i++) {
            if (moves[i].kind != MOVE_KIND_WALL || !walls_have(blocked, moves[i].at)) {
                int blur = TIE_BLUR + (moves[i].kind == MOVE_KIND_PAWN ? 0 : style.wall_blur);
                lines_add(lines, root_line(beam, game, moves[i], splitmix_below(&seed, blur)));
            }
        }
        /* A pawn that is hemmed in, with every useful wall blocked, must place a useless one. */
        count = lines->count == 0 ? position_legal_moves(&game->position, moves) : 0;
    }
}

/* Brings the best line to the front. False if looking deeper is of no use. */
static bool deepen(const struct beam *beam, const struct position *position, int depth,
                   struct lines *lines)
{
    int best = 0;
    int best_score = -BEYOND;
    for (int i = 0; i < lines->count; i++) {
        const struct move_history *line = &lines->all[i];
        struct position next = after(position, line->move);
        int score = line->draws ? DRAW
                                : line->bias + search(beam, &next, 1, depth - 1,
                                                      best_score - line->bias, BEYOND);
        if (beam->effort->spent) {
            break;
        }
        if (score > best_score) {
            best = i;
            best_score = score;
        }
    }
    /* When all is lost against best play, the move that last looked good is the best try. */
    if (best_score < -DECIDED && depth > position->seat_count) {
        return false;
    }
    struct move_history line = lines->all[best];
    line.score = BEYOND + depth;
    sink_into_place(lines->all, best, line);
    return !is_decided(best_score) && !beam->effort->spent;
}

struct move beam_choose(const struct game *game, struct walls blocked, struct beam_style style,
                        uint64_t seed, struct search_budget *effort)
{
    const struct position *position = &game->position;
    struct beam beam = {position->turn, format_side((enum format)position->format, position->turn),
                        effort};
    struct lines lines = {.width = ROOT_WIDTH};
    list_root(&beam, game, blocked, style, seed, &lines);
    if (lines.count == 0) {
        return move_skip();
    }
    bool open = lines.count > 1 && lines.all[0].score < DECIDED;
    for (int depth = 2; open && depth <= style.depth; depth++) {
        open = deepen(&beam, position, depth, &lines);
    }
    return lines.all[0].move;
}
