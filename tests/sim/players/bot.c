#include "tests/sim/players/bot.h"

#include "engine/base/instant.h"
#include "tests/sim/players/moves.h"
#include "tests/sim/world/world.h"

enum {
    DRAWN_MATCH_EVERY = 24,
    LOBBY_PATIENCE_MS = 40000,
};

static struct rng *rng_of(const struct bot *bot)
{
    return &bot->client->world->rng;
}

static const struct roster *roster_of(const struct bot *bot)
{
    return &db_match(&bot->client->world->db, bot->client->match_id)->roster;
}

static void schedule(struct bot *bot, struct task *task, int64_t least_ms, int64_t most_ms)
{
    struct world *world = bot->client->world;
    virtual_clock_schedule(&world->clock, task,
                           world_now_ms(world) + rng_between(&world->rng, least_ms, most_ms));
}

static void intend(struct bot *bot, void (*act)(void *subject), int64_t least_ms, int64_t most_ms)
{
    bot->next.run = act;
    schedule(bot, &bot->next, least_ms, most_ms);
}

/* A node that can serve a REST call, or NULL if the one that it tried cannot. */
static struct node *reach_node(struct bot *bot)
{
    struct world *world = bot->client->world;
    struct node *node = &world->nodes[rng_below(&world->rng, world->spec.nodes)];
    return node_is_running(node) && runtime_is_ready(node->runtime) &&
                   fake_store_fault(&node->fake_store, POOL_RECORDS) == POOL_FAULT_COUNT
               ? node
               : NULL;
}

static void begin_commit(struct bot *bot)
{
    bot->committing = true;
    schedule(bot, &bot->commit, 0, 2 * bot->client->world->spec.database_latency_ms);
}

static bool decide_on_a_seat(struct bot *bot, struct node *node)
{
    struct world *world = node->world;
    const struct match_row *row = NULL;
    TAILQ_FOREACH (row, &world->db.live, live) {
        if (row->roster.status == STATUS_OPEN && !rng_one_in(&world->rng, 8)) {
            return seating_join(&bot->seating, world, bot->client->id, row->roster.id);
        }
    }
    return seating_open(&bot->seating, node, bot->client->id, game_spec_draw(&world->rng));
}

static void look_for_a_seat(void *subject)
{
    struct bot *bot = subject;
    struct world *world = bot->client->world;
    if (world->started >= bot->matches_wanted) {
        return;
    }
    if (world->balances[bot->client->id] < WORLD_FUNDS / 10 && rng_one_in(&world->rng, 2)) {
        world_fund(world, bot->client->id, WORLD_FUNDS);
    }
    struct node *node = reach_node(bot);
    if (node != NULL && !bot->committing && decide_on_a_seat(bot, node)) {
        begin_commit(bot);
    } else {
        intend(bot, look_for_a_seat, 1000, 8000);
    }
}

static void leave_lobby(void *subject)
{
    struct bot *bot = subject;
    struct client *client = bot->client;
    if (reach_node(bot) != NULL && !bot->committing &&
        seating_leave(&bot->seating, client->world, client->id, client->match_id)) {
        begin_commit(bot);
    }
    intend(bot, leave_lobby, 1000, LOBBY_PATIENCE_MS);
}

static void come_back(void *subject)
{
    struct bot *bot = subject;
    if (bot->client->away && bot->client->match_id != 0) {
        client_connect(bot->client, NULL);
    }
}

/* For a moment, for about as long as is allowed, or for far longer. */
static void walk_off(struct bot *bot)
{
    const struct timing *timing = &bot->client->world->spec.timing;
    client_leave(bot->client, rng_one_in(rng_of(bot), 3));
    switch (rng_below(rng_of(bot), 6)) {
    case 0:
        schedule(bot, &bot->comeback, timing->reconnect_ms - 1000, timing->reconnect_ms + 200);
        break;
    case 1:
        schedule(bot, &bot->comeback, timing->return_ms - 3000, timing->return_ms + 15000);
        break;
    case 2:
        schedule(bot, &bot->comeback, timing->return_ms, timing->return_ms * INT64_C(2));
        break;
    default:
        schedule(bot, &bot->comeback, 0, 4000);
        break;
    }
}

static void take_seat(struct bot *bot, int64_t id)
{
    struct client *client = bot->client;
    struct world *world = client->world;
    bot->stalls = rng_one_in(&world->rng, 40);
    bot->last_move = (struct up){.kind = UP_MOVE, .unreadable = true};
    client->lag_ms =
        rng_one_in(&world->rng, 25) ? rng_between(&world->rng, 200, 1200) : world->spec.lag_ms;
    struct node *owner = world_node_of(world, db_match(&world->db, id)->owner);
    client_enter(client, id, rng_one_in(&world->rng, 8) ? NULL : owner);
    intend(bot, leave_lobby, 1000, LOBBY_PATIENCE_MS);
    if (rng_one_in(&world->rng, 50)) {
        walk_off(bot);
    }
}

static void finish_commit(void *subject)
{
    struct bot *bot = subject;
    struct client *client = bot->client;
    bool joins = roster_seat_of(&bot->seating.roster, client->id) != SEAT_NONE;
    int64_t id = seating_commit(&bot->seating, client->world);
    bot->committing = false;
    if (id != 0 && joins) {
        take_seat(bot, id);
    } else if (id != 0 || joins) {
        client_forget(client);
        intend(bot, look_for_a_seat, 0, 2000);
    }
}

static void confirm(void *subject)
{
    struct bot *bot = subject;
    struct client *client = bot->client;
    struct world *world = client->world;
    client_send(client, (struct up){.kind = UP_READY});
    intend(bot, leave_lobby, 5000, LOBBY_PATIENCE_MS);
    switch (rng_below(&world->rng, 50)) {
    case 0: /* races the start */
        intend(bot, leave_lobby, 0, 2 * client->lag_ms);
        break;
    case 1:
        world_fund(world, client->id, -world->balances[client->id]);
        break;
    case 2:
        walk_off(bot);
        break;
    default:
        break;
    }
}

static struct up choose_move(struct bot *bot)
{
    struct client *client = bot->client;
    struct up up = {.kind = UP_MOVE, .number = client->view.ply};
    /* The stored game stands in for the player's own board. If it is ahead, any move is stale. */
    const struct game *game = &model_of(client->world, client->match_id)->rules.game;
    int whim = rng_below(rng_of(bot), 100);
    if (game_turn(game) == SEAT_NONE || whim < 1) {
        up.unreadable = true;
    } else if (client->match_id % DRAWN_MATCH_EVERY == 0) {
        up.move = moves_shuffle(game);
    } else if (whim < 4) {
        up.move = move_pawn(rng_below(rng_of(bot), BOARD_SQUARES));
    } else if (whim < 16) {
        up.move = move_wall(rng_below(rng_of(bot), BOARD_WALLS));
    } else if (whim < (game->position.seats[game_turn(game)].specials_left > 0 ? 26 : 17)) {
        up.move = moves_special(game, rng_of(bot));
    } else {
        up.move = moves_advance(game);
    }
    return up;
}

static void misbehave(struct bot *bot)
{
    struct client *client = bot->client;
    struct up early = bot->last_move;
    switch (rng_below(rng_of(bot), bot->stalls ? 12 : 150)) {
    case 0:
        walk_off(bot);
        break;
    case 1:
    case 2:
        client_send(client, bot->last_move);
        break;
    case 3: /* a second tab, and the first closes late */
        if (client->socket != NULL) {
            struct socket *older = client->socket;
            client_connect(client, older->node);
            socket_send(older, (struct up){.kind = UP_CLOSE});
        }
        break;
    case 4: /* out of turn */
        early.number++;
        client_send(client, early);
        break;
    default:
        break;
    }
}

static void resign(void *subject)
{
    struct bot *bot = subject;
    client_send(bot->client, (struct up){.kind = UP_RESIGN});
}

static void undo(void *subject)
{
    struct bot *bot = subject;
    client_send(bot->client, (struct up){.kind = UP_UNDO});
}

/* Now and then it asks where the match does not allow it. */
static bool regrets(struct bot *bot)
{
    bool alone = __builtin_popcount(roster_accounts(roster_of(bot))) == 1;
    return rng_one_in(rng_of(bot), alone ? 20 : 500);
}

static void play(void *subject)
{
    struct bot *bot = subject;
    if (rng_one_in(rng_of(bot), 250)) {
        resign(bot);
        return;
    }
    if (regrets(bot)) {
        undo(bot);
        return;
    }
    if (rng_one_in(rng_of(bot), 20)) {
        client_send(bot->client, bot->last_move);
    }
    bot->last_move = choose_move(bot);
    client_send(bot->client, bot->last_move);
    misbehave(bot);
}

static void think(struct bot *bot)
{
    const struct client *client = bot->client;
    int64_t last_ms = max_ms(0, client->view.remaining_ms - 3 * client->lag_ms / 2);
    int whim = rng_below(rng_of(bot), 300);
    if (whim < 3 || (bot->stalls && whim < 100)) {
        intend(bot, play, max_ms(0, last_ms - 400), last_ms + 100);
    } else if (bot->stalls && terms_bank_ms(&roster_of(bot)->terms) > 0) { /* to empty its bank */
        intend(bot, play, last_ms * 3 / 4, last_ms * 9 / 10);
    } else if (whim < 4) {
        intend(bot, play, last_ms, last_ms + 20000);
    } else {
        intend(bot, play, 0, min_ms(last_ms / 2, 1500));
    }
}

static bool is_to_move(const struct view *view)
{
    return view->status == STATUS_PLAYING && view->turn != SEAT_NONE &&
           view->seats & 1U << view->turn;
}

static void fidget(struct bot *bot)
{
    if (rng_one_in(rng_of(bot), bot->client->view.status == STATUS_PAUSED ? 60 : 600)) {
        intend(bot, resign, 0, rng_one_in(rng_of(bot), 2) ? 50 : 3000);
    } else if (regrets(bot)) {
        intend(bot, undo, 0, 300);
    }
}

/* It goes to find another game, perhaps with this socket left open, or stays to meddle. */
static void be_out(struct bot *bot)
{
    struct client *client = bot->client;
    if (rng_one_in(rng_of(bot), 3)) {
        intend(bot, rng_one_in(rng_of(bot), 2) ? resign : play, 0, 3000);
        return;
    }
    if (rng_one_in(rng_of(bot), 3)) {
        client->socket = NULL;
    }
    client_forget(client);
    intend(bot, look_for_a_seat, 0, 2000);
}

static void follow_view(struct bot *bot)
{
    struct client *client = bot->client;
    const struct view *view = &client->view;
    if (status_is_lobby(view->status)) {
        return;
    }
    virtual_clock_schedule(&client->world->clock, &bot->next, NEVER_MS);
    if ((view->seats & view->still_in) == 0) {
        be_out(bot);
        return;
    }
    /* All players see the same seq, so all drop together. */
    bool cut_off_together = (client->match_id * 31 + view->seq) % 701 == 0;
    if (cut_off_together || (view->status == STATUS_PAUSED && rng_one_in(rng_of(bot), 25))) {
        if (!rng_one_in(rng_of(bot), 8)) {
            walk_off(bot);
            return;
        }
    }
    if (is_to_move(view)) {
        think(bot);
    } else {
        fidget(bot);
    }
}

static void on_news(void *context, enum news news)
{
    struct bot *bot = context;
    const struct view *view = &bot->client->view;
    switch (news) {
    case NEWS_VIEW:
        follow_view(bot);
        break;
    case NEWS_READY_CHECK:
        intend(bot, confirm, 0,
               rng_one_in(rng_of(bot), 25) ? 2 * bot->client->world->spec.timing.ready_ms : 1000);
        break;
    case NEWS_REFUSED:
        if (is_to_move(view)) {
            intend(bot, play, 200, 2000);
        }
        break;
    case NEWS_CUT_OFF:
        if (rng_one_in(rng_of(bot), 8)) {
            walk_off(bot);
        }
        break;
    case NEWS_FREE:
        intend(bot, look_for_a_seat, 0, 2000);
        break;
    }
}

void bot_start(struct bot *bot, struct client *client, int64_t matches_wanted)
{
    *bot = (struct bot){
        .client = client,
        .matches_wanted = matches_wanted,
        .next.subject = bot,
        .comeback = {.run = come_back, .subject = bot},
        .commit = {.run = finish_commit, .subject = bot},
    };
    client->on_news = on_news;
    client->context = bot;
    if (rng_one_in(rng_of(bot), 10)) {
        client->address = 1; /* behind one router */
    }
    intend(bot, look_for_a_seat, 0, 5000);
}
