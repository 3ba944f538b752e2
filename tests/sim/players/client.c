#include "tests/sim/players/client.h"

#include <inttypes.h>
#include <string.h>

#include "engine/base/instant.h"
#include "tests/sim/world/world.h"

static void pass_on(struct client *client, enum news news)
{
    if (client->on_news != NULL) {
        client->on_news(client->context, news);
    }
}

static void keep_up_in(struct client *client, int64_t delay_ms)
{
    struct world *world = client->world;
    virtual_clock_schedule(&world->clock, &client->upkeep, world_now_ms(world) + delay_ms);
}

static void hang_up(struct client *client)
{
    client_send(client, (struct up){.kind = UP_CLOSE});
    client->socket = NULL;
}

static void keep_up(void *subject)
{
    struct client *client = subject;
    if (client->away || client->match_id == 0) {
        return;
    }
    int64_t left_ms = client->heard_ms + CLIENT_PATIENCE_MS - world_now_ms(client->world);
    if (client->socket != NULL && left_ms > 0) {
        keep_up_in(client, left_ms);
    } else {
        hang_up(client);
        client_connect(client, NULL);
    }
}

void client_init(struct client *client, struct world *world, int64_t id)
{
    *client = (struct client){
        .world = world,
        .id = id,
        .address = (uint64_t)id,
        .lag_ms = world->spec.lag_ms,
        .upkeep = {.run = keep_up, .subject = client},
    };
}

void client_enter(struct client *client, int64_t match_id, struct node *node)
{
    client->match_id = match_id;
    client->view = (struct view){.status = STATUS_OPEN, .turn = SEAT_NONE};
    client_connect(client, node);
}

void client_forget(struct client *client)
{
    hang_up(client);
    client->match_id = 0;
}

static bool accepts(const struct node *node)
{
    return node->runtime != NULL && node->drained_ms == NEVER_MS &&
           node->history.unreachable_ms <= world_now_ms(node->world);
}

/* As a load balancer would. */
static struct node *any_node(struct world *world)
{
    int first = rng_below(&world->rng, world->spec.nodes);
    for (int i = 0; i < world->spec.nodes; i++) {
        struct node *node = &world->nodes[(first + i) % world->spec.nodes];
        if (accepts(node)) {
            return node;
        }
    }
    return NULL;
}

void client_connect(struct client *client, struct node *node)
{
    node = node != NULL ? node : any_node(client->world);
    client->away = false;
    client->socket = NULL;
    if (node == NULL || !accepts(node)) {
        keep_up_in(client, CLIENT_RETRY_MS);
        return;
    }
    client->socket = socket_open(client, node, client->match_id);
    client->newest_viewer = client->socket->socket_id;
    client->heard_ms = world_now_ms(client->world);
    int64_t after = client->view.seq > 0 ? (int64_t)client->view.seq : AFTER_NOTHING;
    client_send(client, (struct up){.kind = UP_ATTACH, .number = after});
    keep_up_in(client, CLIENT_PATIENCE_MS);
}

void client_leave(struct client *client, bool silently)
{
    TRACE(client->world, client->match_id, "player %" PRId64 " %s", client->id,
          silently ? "goes silent" : "leaves");
    client->away = true;
    if (silently) {
        client->socket = NULL;
    }
    hang_up(client);
}

void client_send(struct client *client, struct up up)
{
    if (client->socket != NULL) {
        socket_send(client->socket, up);
    }
}

static void follow_event(struct view *view, const struct down *down)
{
    const struct event *event = &down->event;
    view->seq = event->seq;
    view->seats = down->view.seats;
    view->turn = event->turn;
    view->remaining_ms = event->remaining_ms;
    view->ply += event->kind == EVENT_MOVED;
    if (event->kind == EVENT_UNDONE) {
        view->ply = event->undone.ply;
    } else if (event->kind == EVENT_ELIMINATED) {
        view->still_in &= ~(1U << event->eliminated.seat);
        return;
    }
    view->status = event->kind == EVENT_PAUSED  ? STATUS_PAUSED
                   : event->kind == EVENT_ENDED ? STATUS_ENDED
                                                : STATUS_PLAYING;
}

static void note_view(struct client *client)
{
    if (status_is_over(client->view.status) || client->view.seats == 0) {
        client_forget(client);
    }
    pass_on(client, client->match_id != 0 ? NEWS_VIEW : NEWS_FREE);
}

static void note_refusal(struct client *client, const char *code)
{
    client->refusal = code;
    if (strcmp(code, "not_seated") == 0 || strcmp(code, "lobby_closed") == 0) {
        client_forget(client);
    }
    pass_on(client, client->match_id != 0 ? NEWS_REFUSED : NEWS_FREE);
}

void client_receive(struct client *client, struct socket *socket, const struct down *down)
{
    if (socket != client->socket) {
        return;
    }
    client->heard_ms = world_now_ms(client->world);
    if (down->closed) {
        client->socket = NULL;
        keep_up_in(client, CLIENT_RETRY_MS);
        pass_on(client, NEWS_CUT_OFF);
        return;
    }
    switch (down->kind) {
    case OUTGOING_PING:
        client_send(client, (struct up){.kind = UP_PONG, .number = down->n});
        break;
    case OUTGOING_STATE:
    case OUTGOING_LOBBY:
    case OUTGOING_SYNCED:
        client->view = down->view;
        note_view(client);
        break;
    case OUTGOING_EVENT:
        if (down->event.seq == client->view.seq + 1) {
            follow_event(&client->view, down);
            note_view(client);
        }
        break;
    case OUTGOING_READY_CHECK:
        pass_on(client, NEWS_READY_CHECK);
        break;
    case OUTGOING_REDIRECT:
        hang_up(client);
        client_connect(client, &client->world->nodes[down->node]);
        break;
    case OUTGOING_REFUSED:
        note_refusal(client, down->code);
        break;
    case OUTGOING_SUPERSEDED: /* by an older socket of its own, whose attach was slower */
        hang_up(client);
        client_connect(client, socket->node);
        break;
    case OUTGOING_AWAITING_HOST:
    case OUTGOING_CONNECTION:
    case OUTGOING_UNSEATED:
    case OUTGOING_PRESENCE:
    case OUTGOING_PAUSED:
        break;
    }
}
