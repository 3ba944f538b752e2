#include "tests/sim/world/socket.h"

#include <inttypes.h>
#include <stdlib.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"
#include "tests/sim/checks/observe.h"
#include "tests/sim/world/world.h"

enum {
    SOCKETS_GROWTH = 256
};

struct packet {
    struct task task;
    struct socket *socket;
    int64_t arrived_ms;
    union {
        struct up up;
        struct down down;
    };
};

struct socket *socket_open(struct client *client, struct node *node, int64_t match_id)
{
    struct world *world = node->world;
    if (world->socket_count % SOCKETS_GROWTH == 0) {
        world->sockets = memory_resize(world->sockets, world->socket_count + SOCKETS_GROWTH,
                                       sizeof(struct socket *));
    }
    struct socket *socket = memory_zeroed(1, sizeof *socket);
    world->sockets[world->socket_count++] = socket;
    *socket = (struct socket){
        .socket_id = world->socket_count,
        .client = client,
        .node = node,
        .life = node->life,
        .match_id = match_id,
        .open = true,
        .knocked_ms = NEVER_MS,
    };
    return socket;
}

struct socket *socket_of(const struct world *world, uint64_t socket_id)
{
    return world->sockets[socket_id - 1];
}

static struct packet *dispatch(struct socket *socket, int64_t *last_ms, void (*run)(void *subject))
{
    struct world *world = socket->node->world;
    int64_t lag_ms = rng_between(&world->rng, socket->client->lag_ms / 2, socket->client->lag_ms);
    lag_ms = socket->client->lag_is_steady ? socket->client->lag_ms : lag_ms;
    *last_ms = max_ms(*last_ms, world_now_ms(world) + lag_ms);

    struct packet *packet = memory_resize(NULL, 1, sizeof *packet);
    packet->task = (struct task){.run = run, .drop = free, .subject = packet};
    packet->socket = socket;
    virtual_clock_schedule(&world->clock, &packet->task, *last_ms);
    return packet;
}

static void tell_closed(struct socket *socket);

static void request(const struct packet *packet, enum match_request_kind kind)
{
    const struct socket *socket = packet->socket;
    const struct up *up = &packet->up;
    runtime_request(socket->node->runtime,
                    &(struct match_request){
                        .kind = kind,
                        .match_id = socket->match_id,
                        .player_id = socket->client->id,
                        .socket_id = socket->socket_id,
                        .has_seat = socket->node->world->db.wallets[socket->client->id].match_id ==
                                    socket->match_id,
                        .address = socket->client->address,
                        .after = up->number,
                        .move = {.ply = up->number, .readable = !up->unreadable, .move = up->move},
                    });
}

static void read_attach(const struct packet *packet)
{
    struct socket *socket = packet->socket;
    struct node *node = socket->node;
    /* A new socket cannot sign in. */
    if (runtime_database_is_away(node->runtime) && socket->trips.pings == 0) {
        socket->open = false;
        tell_closed(socket);
        return;
    }
    socket->shown_seq = packet->up.number;
    request(packet, REQUEST_ATTACH);
}

static void note_pong(struct socket *socket, int64_t n)
{
    struct trips *trips = &socket->trips;
    for (int i = 0; i < TRIPS_OPEN_MAX; i++) {
        if (trips->open[i].n == n + 1) {
            trips->open[i].n = 0;
            trips->recent_ms[trips->pongs++ % TRIPS_RECENT] =
                world_now_ms(socket->node->world) - trips->open[i].sent_ms;
        }
    }
}

bool socket_owes_pong(const struct socket *socket, int64_t for_ms)
{
    bool owes = false;
    for (int i = 0; i < TRIPS_OPEN_MAX; i++) {
        owes |= socket->trips.open[i].n != 0 &&
                socket->trips.open[i].sent_ms + for_ms <= world_now_ms(socket->node->world);
    }
    return owes;
}

int64_t socket_lag_credit_ms(const struct socket *socket)
{
    int64_t credit_ms = socket->seated && socket->trips.pongs > 0 ? LAG_CREDIT_MAX_MS : 0;
    for (int i = 0; i < socket->trips.pongs && i < TRIPS_RECENT; i++) {
        credit_ms = min_ms(credit_ms, socket->trips.recent_ms[i]);
    }
    return credit_ms;
}

static void hand_to_runtime(const struct packet *packet)
{
    struct socket *socket = packet->socket;
    struct runtime *runtime = socket->node->runtime;
    if (socket->seated && packet->up.kind != UP_CLOSE) {
        runtime_heard(runtime, socket->match_id, socket->socket_id);
    }
    switch (packet->up.kind) {
    case UP_ATTACH:
        read_attach(packet);
        break;
    case UP_READY:
        request(packet, REQUEST_READY);
        break;
    case UP_MOVE:
        observe_move_read(socket, &packet->up, packet->arrived_ms);
        request(packet, REQUEST_MOVE);
        break;
    case UP_RESIGN:
        observe_resignation_read(socket, packet->arrived_ms);
        request(packet, REQUEST_RESIGN);
        break;
    case UP_UNDO:
        observe_undo_read(socket, packet->arrived_ms);
        request(packet, REQUEST_UNDO);
        break;
    case UP_PONG:
        note_pong(socket, packet->up.number);
        runtime_pong(runtime, socket->match_id, socket->socket_id, packet->up.number);
        break;
    case UP_CLOSE:
        socket->open = socket->seated = false;
        runtime_closed(runtime, socket->match_id, socket->socket_id, 0);
        break;
    }
}

static void read_up(void *subject)
{
    struct packet *packet = subject;
    if (packet->socket->open) {
        hand_to_runtime(packet);
    }
    free(packet);
}

static void trace_up(const struct socket *socket, const struct up *up)
{
    static const char *const NAMES[] = {
        [UP_ATTACH] = "attach", [UP_READY] = "ready", [UP_MOVE] = "move", [UP_RESIGN] = "resign",
        [UP_PONG] = "pong",     [UP_CLOSE] = "close", [UP_UNDO] = "undo",
    };
    char text[TRACE_TEXT_SIZE] = "";
    char move[MOVE_TEXT_SIZE];
    if (up->kind == UP_MOVE) {
        move_format(up->move, move);
        snprintf(text, sizeof text, " %s at ply %" PRId64, up->unreadable ? "?" : move, up->number);
    } else if (up->kind == UP_ATTACH && up->number != AFTER_NOTHING) {
        snprintf(text, sizeof text, " after %" PRId64, up->number);
    }
    TRACE(socket->node->world, socket->match_id,
          "player %" PRId64 " to %s, socket %" PRIu64 ": %s%s", socket->client->id,
          socket->node->name, socket->socket_id, NAMES[up->kind], text);
}

static void arrive_up(void *subject)
{
    struct packet *packet = subject;
    struct socket *socket = packet->socket;
    struct world *world = socket->node->world;
    if (socket->severed || socket->life != socket->node->life) {
        free(packet);
        return;
    }
    if (world->trace.out != NULL) {
        trace_up(socket, &packet->up);
    }
    packet->arrived_ms = world_now_ms(world);
    observe_arrived(socket, packet->up.kind);
    packet->task.run = read_up;
    node_post(socket->node, socket->life, &packet->task);
}

void socket_send(struct socket *socket, struct up up)
{
    dispatch(socket, &socket->up_ms, arrive_up)->up = up;
}

static void arrive_down(void *subject)
{
    struct packet *packet = subject;
    if (!packet->socket->severed) {
        client_receive(packet->socket->client, packet->socket, &packet->down);
    }
    free(packet);
}

static void tell_closed(struct socket *socket)
{
    dispatch(socket, &socket->down_ms, arrive_down)->down = (struct down){.closed = true};
}

static struct view view_of(const struct match *match, int64_t player_id, int64_t now_ms)
{
    return (struct view){
        .status = match->roster.status,
        .seq = match->seq,
        .ply = match->game.ply,
        .seats = roster_seats_of(&match->roster, player_id),
        .still_in = match->game.position.still_in,
        .turn = match_turn(match),
        .remaining_ms = match_remaining_ms(match, now_ms),
    };
}

void socket_tell(struct socket *socket, const struct outgoing *outgoing)
{
    struct world *world = socket->node->world;
    struct down down = {.kind = outgoing->kind, .n = outgoing->n, .code = outgoing->code};
    if (outgoing->kind == OUTGOING_REDIRECT) {
        down.node = outgoing->socket_url[0] - 'A';
        world->totals.redirects++;
        TRACE(world, socket->match_id, "%s redirects player %" PRId64 " to %s", socket->node->name,
              socket->client->id, outgoing->socket_url);
    } else if (outgoing->kind == OUTGOING_REFUSED) {
        world->totals.refusals++;
        TRACE(world, socket->match_id, "%s refuses player %" PRId64 ": %s", socket->node->name,
              socket->client->id, outgoing->code);
    } else if (outgoing->kind == OUTGOING_PING) {
        int slot = socket->trips.pings++ % TRIPS_OPEN_MAX;
        socket->trips.open[slot].n = outgoing->n + INT64_C(1);
        socket->trips.open[slot].sent_ms = world_now_ms(world);
    } else if (outgoing->kind != OUTGOING_CONNECTION) {
        down.view = view_of(outgoing->match, socket->client->id, outgoing->now_ms);
    }
    if (outgoing->event != NULL) {
        down.event = *outgoing->event;
    }
    dispatch(socket, &socket->down_ms, arrive_down)->down = down;
}

void socket_reset(struct socket *socket)
{
    socket_send(socket, (struct up){.kind = UP_CLOSE});
    tell_closed(socket);
}

void socket_reset_all(struct node *node)
{
    struct world *world = node->world;
    for (int id = 1; id <= world->spec.players; id++) {
        struct socket *socket = world->clients[id].socket;
        if (socket != NULL && socket->node == node && socket->open) {
            socket->open = socket->seated = false;
            tell_closed(socket);
        }
    }
}
