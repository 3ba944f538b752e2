#include "ops/cli/demo_command.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/digest.h"
#include "engine/diagram.h"
#include "engine/game.h"
#include "lobby/seating/roster.h"
#include "ops/cli/demo_client.h"
#include "ops/cli/staff_client.h"

enum {
    PLAYERS = 2,
    STAKE = 500,
    /* Each player walls on these turns of the game, and otherwise runs. */
    WALLS_FROM_PLY = 6,
    WALLS_UNTIL_PLY = 10,
};

struct actor {
    char name[USERNAME_SIZE];
    const char *id;
    const char *token;
    struct demo_socket socket;
};

struct demo {
    struct demo_client client;
    struct actor actors[PLAYERS];
    struct actor *by_seat[PLAYERS];
    const char *match_id;
};

/* Under a new name each time, so that every run starts from the same balance. */
static void sign_in(struct demo *demo, struct actor *actor, const char *name)
{
    char suffix[DIGEST_SIZE];
    digest_random(suffix);
    (void)snprintf(actor->name, sizeof actor->name, "%s_%.6s", name, suffix);
    json_t *reply = demo_client_call(
        &demo->client, NULL, json_pack("{s:s}", "username", actor->name), "/v1/sandbox/sign-in");
    actor->token = rest_client_text(reply, "token");
    actor->id = rest_client_text(json_object_get(reply, "player"), "id");
}

static json_t *about_match(const struct demo *demo, const char *type)
{
    return json_pack("{s:s, s:s}", "type", type, "id", demo->match_id);
}

static void take_seats(struct demo *demo)
{
    sign_in(demo, &demo->actors[0], "amber");
    sign_in(demo, &demo->actors[1], "indigo");
    json_t *lobby =
        demo_client_call(&demo->client, demo->actors[0].token,
                         json_pack("{s:i, s:b}", "stake", STAKE, "private", true), "/v1/lobbies");
    demo->match_id = rest_client_text(lobby, "id");
    demo_client_call(&demo->client, demo->actors[1].token,
                     json_pack("{s:s}", "code", rest_client_text(lobby, "code")),
                     "/v1/lobbies/%s/join", demo->match_id);

    for (struct actor *actor = demo->actors; actor < demo->actors + PLAYERS; actor++) {
        demo_socket_open(&actor->socket, &demo->client, rest_client_text(lobby, "socket_url"));
        demo_socket_send(&actor->socket,
                         json_pack("{s:s, s:s}", "type", "auth", "token", actor->token));
        demo_socket_send(&actor->socket, about_match(demo, "attach"));
    }
}

static bool start(struct demo *demo)
{
    json_t *check = NULL;
    for (struct actor *actor = demo->actors; actor < demo->actors + PLAYERS; actor++) {
        check = demo_socket_await(&actor->socket, "ready_check");
        demo_socket_send(&actor->socket, about_match(demo, "ready"));
    }
    json_t *seats = json_object_get(demo_socket_await(&demo->actors[0].socket, "started"), "seats");
    if (demo->client.failed) {
        return false;
    }
    bool swapped =
        strcmp(rest_client_text(json_array_get(seats, 0), "player_id"), demo->actors[0].id) != 0;
    demo->by_seat[0] = &demo->actors[swapped];
    demo->by_seat[1] = &demo->actors[!swapped];
    printf("Match %s: %s (0) against %s (1), for %" PRId64 " each. Amounts are in cents.\n\n",
           demo->match_id, demo->by_seat[0]->name, demo->by_seat[1]->name,
           rest_client_number(check, "stake"));
    return true;
}

/* The wall or the step that leaves the mover furthest ahead. */
static struct move choose_move(const struct game *game)
{
    int seat = game_turn(game);
    bool walls = game->ply >= WALLS_FROM_PLY && game->ply < WALLS_UNTIL_PLY;
    struct move moves[MOVES_MAX];
    int count = game_legal_moves(game, moves);
    struct move best = moves[0];
    int best_lead = INT_MIN;
    for (int i = 0; i < count; i++) {
        struct position after = game->position;
        position_play(&after, moves[i]);
        bool is_wall =
            position_walls_left(&after, seat) < position_walls_left(&game->position, seat);
        int lead = position_distance(&after, 1 - seat) - position_distance(&after, seat);
        if (is_wall == walls && lead > best_lead) {
            best = moves[i];
            best_lead = lead;
        }
    }
    return best;
}

static void play(struct demo *demo)
{
    struct game game;
    game_init(&game, MODE_CLASSIC, FORMAT_DUEL);
    while (game_turn(&game) != SEAT_NONE && !demo->client.failed) {
        char text[MOVE_TEXT_SIZE];
        struct move move = choose_move(&game);
        move_format(move, text);
        json_t *message = about_match(demo, "move");
        json_object_update_new(message, json_pack("{s:i, s:s}", "ply", game.ply, "move", text));
        demo_socket_send(&demo->by_seat[game_turn(&game)]->socket, message);

        printf("%s ",
               rest_client_text(demo_socket_await(&demo->actors[0].socket, "moved"), "move"));
        game_play(&game, move);
    }
    char board[DIAGRAM_SIZE];
    diagram_draw(&game.position, board);
    printf("\n\n%s\n", board);
    game_free(&game);
}

static void show_result(struct demo *demo)
{
    json_t *ended = demo_socket_await(&demo->actors[0].socket, "ended");
    const json_t *result = json_object_get(ended, "result");
    const json_t *settlement = json_object_get(ended, "settlement");
    const json_t *payouts = json_object_get(settlement, "payouts");
    if (ended == NULL) {
        return;
    }
    printf("Result: %s by %s. Pot %" PRId64 ", fee %" PRId64 ".\n",
           rest_client_text(result, "outcome"), rest_client_text(result, "reason"),
           rest_client_number(settlement, "pot"), rest_client_number(settlement, "fee"));
    for (size_t i = 0; i < json_array_size(payouts); i++) {
        const json_t *payout = json_array_get(payouts, i);
        printf("%s is paid %" PRId64 ".\n",
               demo->by_seat[rest_client_number(payout, "seat") != 0]->name,
               rest_client_number(payout, "amount"));
    }
}

static void show_books(struct demo *demo)
{
    json_t *page = demo_client_call(&demo->client, demo->actors[0].token, NULL,
                                    "/v1/matches/%s/ledger", demo->match_id);
    const json_t *lines = json_object_get(page, "items");
    printf("\n%-10s %-8s %-16s %-16s %6s\n", "Ledger", "kind", "from", "to", "amount");
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *line = json_array_get(lines, i);
        printf("%-10s %-8s %-16s %-16s %6" PRId64 "\n", rest_client_text(line, "transaction_id"),
               rest_client_text(line, "kind"), rest_client_text(line, "debit"),
               rest_client_text(line, "credit"), rest_client_number(line, "amount"));
    }
    printf("\n");
    for (struct actor *actor = demo->actors; actor < demo->actors + PLAYERS; actor++) {
        json_t *wallet = demo_client_call(&demo->client, actor->token, NULL, "/v1/wallet");
        printf("%s (%s) now has %" PRId64 ".\n", actor->name, actor->id,
               rest_client_number(wallet, "available"));
    }
}

int demo_run(const struct settings *settings)
{
    char base_url[STAFF_CLIENT_URL_SIZE];
    staff_client_base_url(settings, base_url);
    struct demo demo = {0};
    demo_client_open(&demo.client, base_url);

    take_seats(&demo);
    if (start(&demo)) {
        play(&demo);
        show_result(&demo);
    }
    if (!demo.client.failed) {
        show_books(&demo);
    }
    bool failed = demo.client.failed;
    demo_client_close(&demo.client);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
