#include "engine/ai/beam.h"

#include "engine/ai/splitmix.h"
#include "engine/board.h"

enum {
    SPECIAL_WORTH = 120,
    LEADER_WEIGHT = 4, /* a side's best runner counts this many times as much as its average */
};

/* The last walls are worth most: a rival who faces none can take any road. */
static const int STOCK_WORTH[WALLS_MAX / 2 + 1] = {0,    260,  470,  650,  810, 960,
                                                   1100, 1230, 1350, 1460, 1560};

struct side {
    int best;
    int total;
    int stock;
    int seats;
};

static int turns_until(const struct position *position, int seat)
{
    return (seat - position->turn + position->seat_count) % position->seat_count;
}

static void side_add(struct side *side, const struct position *position, int seat, int steps)
{
    const struct position_seat *runner = &position->seats[seat];
    int pace = -EVAL_STEP * steps - EVAL_STEP * turns_until(position, seat) / position->seat_count;
    side->best = side->seats == 0 || pace > side->best ? pace : side->best;
    side->total += pace;
    side->stock += STOCK_WORTH[runner->walls_left];
    if (runner->specials_left > 0) {
        side->stock += SPECIAL_WORTH * (runner->specials_left + 1);
    }
    side->seats++;
}

static int side_pace(const struct side *side)
{
    return (LEADER_WEIGHT * side->best + side->total / side->seats) / (LEADER_WEIGHT + 1);
}

/* For `seat` and its partner, against everyone else. Plus or minus EVAL_WON once over. */
static int eval_of(const struct position *position, int seat)
{
    unsigned ours = format_side((enum format)position->format, seat);
    int distances[SEATS_MAX];
    position_distances(position, distances);
    struct side us = {0};
    struct side them = {0};
    for (int other = 0; other < position->seat_count; other++) {
        if (!position_is_in(position, other)) {
            continue;
        }
        bool is_ours = (ours >> other & 1) != 0;
        int steps = distances[other];
        if (steps == 0) {
            return is_ours ? EVAL_WON : -EVAL_WON;
        }
        side_add(is_ours ? &us : &them, position, other, steps);
    }
    if (us.seats == 0 || them.seats == 0) {
        return us.seats > 0 ? EVAL_WON : -EVAL_WON;
    }
    int stock_lead = us.stock - them.stock * us.seats / them.seats;
    return side_pace(&us) - side_pace(&them) + stock_lead;
}

static void add_cutting(struct walls *walls, const struct cutting_walls *paths)
{
    walls->centres[HORIZONTAL] |= paths->cutting.centres[HORIZONTAL];
    walls->centres[VERTICAL] |= paths->cutting.centres[VERTICAL];
}

static struct walls walls_against(const struct position *position, unsigned targets)
{
    struct passages passages = board_passages(position->walls);
    struct walls walls = {0};
    for (unsigned rest = targets & position->still_in; rest != 0; rest &= rest - 1) {
        int seat = __builtin_ctz(rest);
        const struct position_seat *runner = &position->seats[seat];
        struct cutting_walls paths =
            board_cutting_walls(&passages, runner->square, position_goal_squares(position, seat));
        add_cutting(&walls, &paths);
        if (position->mode == MODE_FLAG && !runner->has_flag) {
            enum direction home = (runner->goal + DIRECTIONS / 2) % DIRECTIONS;
            paths = board_cutting_walls(&passages, paths.end, board_edge(home));
            add_cutting(&walls, &paths);
        }
    }
    return walls;
}

int eval_moves(const struct position *position, unsigned targets, struct move out[MOVES_MAX])
{
    int count = position_legal_moves(position, out);
    struct walls cutting = walls_against(position, targets);
    int kept = 0;
    for (int i = 0; i < count; i++) {
        struct move move = out[i];
        bool places = move.kind == MOVE_KIND_WALL || move.kind == MOVE_KIND_SHIFT;
        if (!places || walls_have(cutting, move.kind == MOVE_KIND_WALL ? move.at : move.to)) {
            out[kept++] = move;
        }
    }
    return kept > 0 ? kept : count;
}

enum {
    ROOT_WIDTH = 32,
    WIDTH = 8,
    LISTED_MAX = ROOT_WIDTH + PAWN_MOVES_MAX,
    DECIDED = EVAL_WON / 2,
    INFINITE = 2 * EVAL_WON,
    /* A draw is taken only by a side that is this far behind. */
    DRAW = -4 * EVAL_STEP,
    RETURN_COST = 3 * EVAL_STEP / 2,
    PROGRESS_WORTH = 10,
    TIE_NOISE = 4,
};

struct beam {
    int seat;
    unsigned side;
    struct search_budget *budget;
};

struct scored_move {
    struct move move;
    int score; /* for whoever makes the move */
    int bias;  /* at the root: what is added to the search's opinion */
    bool draws;
};

/* The best first, with at most `width` that are not pawn moves. */
struct move_list {
    struct scored_move all[LISTED_MAX];
    int count;
    int others;
    int width;
};

static void insert_sorted(struct scored_move *all, int last, struct scored_move scored)
{
    for (; last > 0 && all[last - 1].score < scored.score; last--) {
        all[last] = all[last - 1];
    }
    all[last] = scored;
}

static void move_list_add(struct move_list *list, struct scored_move scored)
{
    insert_sorted(list->all, list->count++, scored);
    if (scored.move.kind == MOVE_KIND_PAWN || ++list->others < list->width) {
        return;
    }
    int worst = list->count - 1;
    while (list->all[worst].move.kind == MOVE_KIND_PAWN) {
        worst--;
    }
    list->others--;
    for (list->count--; worst < list->count; worst++) {
        list->all[worst] = list->all[worst + 1];
    }
}

static struct position after(const struct position *position, struct move move)
{
    struct position next = *position;
    position_play(&next, move);
    return next;
}

/* A nearer end counts for more. */
static int evaluate(const struct beam *beam, const struct position *position, int ply)
{
    int score = eval_of(position, beam->seat);
    int delay = ply * EVAL_STEP;
    return score > DECIDED ? score - delay : score < -DECIDED ? score + delay : score;
}

static bool is_decided(int score)
{
    return score > DECIDED || score < -DECIDED;
}

static void list_moves(const struct beam *beam, const struct position *position, int ply, int sign,
                       struct move_list *list)
{
    struct move moves[MOVES_MAX];
    int count = eval_moves(position, sign > 0 ? ~beam->side : beam->side, moves);
    for (int i = 0; i < count; i++) {
        struct position next = after(position, moves[i]);
        move_list_add(
            list, (struct scored_move){moves[i], .score = sign * evaluate(beam, &next, ply + 1)});
    }
    search_budget_spend(beam->budget, count + WIDTH);
}

/* The score for the beam's side. The depth bounds the recursion. */
static int search(const struct beam *beam, const struct position *position, int ply, int depth,
                  int alpha, int beta)
{
    int sign = (beam->side >> position->turn & 1) != 0 ? 1 : -1;
    struct move_list list = {.width = WIDTH};
    list_moves(beam, position, ply, sign, &list);
    if (depth == 1 || list.all[0].score > DECIDED) {
        return sign * list.all[0].score;
    }
    for (int i = 0; i < list.count && alpha < beta && !beam->budget->spent; i++) {
        struct position next = after(position, list.all[i].move);
        int score = search(beam, &next, ply + 1, depth - 1, alpha, beta);
        alpha = sign > 0 && score > alpha ? score : alpha;
        beta = sign < 0 && score < beta ? score : beta;
    }
    return sign > 0 ? alpha : beta;
}

/* Of moves that the search finds equal, one that gets on is best and one that goes back worst. */
static struct scored_move score_root_move(const struct beam *beam, const struct game *game,
                                          struct move move, int noise)
{
    struct position next = after(&game->position, move);
    struct scored_move scored = {move, .score = evaluate(beam, &next, 1), .bias = noise};
    if (move.kind == MOVE_KIND_PAWN) {
        scored.bias += PROGRESS_WORTH * (position_distance(&game->position, beam->seat) -
                                         position_distance(&next, beam->seat));
        int seen = game_occurrences(game, &next);
        scored.draws = seen + 1 >= GAME_OCCURRENCES_MAX;
        scored.bias -= seen > 0 && scored.score > DRAW ? RETURN_COST : 0;
    }
    scored.score = scored.draws ? DRAW : scored.score + scored.bias;
    return scored;
}

static void list_root(const struct beam *beam, const struct game *game, struct walls blocked,
                      struct beam_style style, uint64_t seed, struct move_list *list)
{
    struct move moves[MOVES_MAX];
    bool hurries = splitmix_below(&seed, 100) < style.hurry_chance;
    int count = eval_moves(&game->position, hurries ? 0 : ~beam->side, moves);
    for (int attempt = 0; attempt < 2 && list->count == 0; attempt++) {
        for (int i = 0; i < count; i++) {
            if (moves[i].kind != MOVE_KIND_WALL || !walls_have(blocked, moves[i].at)) {
                int noise = TIE_NOISE + (moves[i].kind == MOVE_KIND_PAWN ? 0 : style.wall_noise);
                move_list_add(list,
                              score_root_move(beam, game, moves[i], splitmix_below(&seed, noise)));
            }
        }
        /* A pawn that is hemmed in, with every useful wall blocked, must place a useless one. */
        count = list->count == 0 ? position_legal_moves(&game->position, moves) : 0;
    }
}

/* Brings the best move to the front. False if looking deeper is of no use. */
static bool deepen(const struct beam *beam, const struct position *position, int depth,
                   struct move_list *list)
{
    int best = 0;
    int best_score = -INFINITE;
    for (int i = 0; i < list->count; i++) {
        const struct scored_move *scored = &list->all[i];
        struct position next = after(position, scored->move);
        int score = scored->draws ? DRAW
                                  : scored->bias + search(beam, &next, 1, depth - 1,
                                                          best_score - scored->bias, INFINITE);
        if (beam->budget->spent) {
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
    struct scored_move scored = list->all[best];
    scored.score = INFINITE + depth;
    insert_sorted(list->all, best, scored);
    return !is_decided(best_score) && !beam->budget->spent;
}

static struct move choose(const struct game *game, struct walls blocked, struct beam_style style,
                          uint64_t seed, struct search_budget *budget,
                          struct assessment *assessment)
{
    const struct position *position = &game->position;
    struct beam beam = {position->turn, format_side((enum format)position->format, position->turn),
                        budget};
    struct move_list list = {.width = ROOT_WIDTH};
    list_root(&beam, game, blocked, style, seed, &list);
    assessment_note(assessment, 1, list.count > 0 ? list.all[0].move : move_skip());
    bool open = list.count > 1 && list.all[0].score < DECIDED;
    for (int depth = 2; open && depth <= style.depth; depth++) {
        open = deepen(&beam, position, depth, &list);
        assessment_note(assessment, depth, list.all[0].move);
    }
    return assessment->best;
}

struct move beam_choose(const struct game *game, struct walls blocked, struct beam_style style,
                        uint64_t seed, struct search_budget *budget)
{
    return choose(game, blocked, style, seed, budget, &(struct assessment){0});
}

static int score_move(const struct beam *beam, const struct game *game, struct move move, int depth)
{
    struct scored_move root = score_root_move(beam, game, move, 0);
    struct position next = after(&game->position, move);
    return root.draws || depth == 1 || is_decided(root.score)
               ? root.score
               : root.bias + search(beam, &next, 1, depth - 1, -INFINITE, INFINITE);
}

void beam_judge(const struct game *game, int64_t nodes, struct assessment *assessment)
{
    struct search_budget budget = {.nodes_max = nodes};
    choose(game, (struct walls){0}, (struct beam_style){.depth = BEAM_DEPTH_MAX}, 0, &budget,
           assessment);
    int seat = game->position.turn;
    const struct beam beam = {seat, format_side((enum format)game->position.format, seat), &budget};
    bool is_best = !assessment_needs_played_score(assessment);
    assessment->logit = 3 * EVAL_STEP;
    int deepest = assessment->depth - budget.spent;
    budget = (struct search_budget){.nodes_max = nodes / 2};
    for (int depth = 1; depth == 1 || depth <= deepest; depth++) {
        int best = score_move(&beam, game, assessment->best, depth);
        int played = is_best ? best : score_move(&beam, game, assessment->played, depth);
        if (budget.spent && depth > 1) {
            break;
        }
        assessment->best_score = best;
        assessment->played_score = played;
    }
}
