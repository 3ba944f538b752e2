#include "tests/sim/world/node.h"

#include <assert.h>
#include <inttypes.h>

#include "engine/base/instant.h"
#include "tests/sim/checks/check_invariants.h"
#include "tests/sim/checks/observe.h"
#include "tests/sim/players/fake_ai.h"
#include "tests/sim/world/world.h"

enum {
    TURNS_PER_MS_MAX = 1000
};

static_assert(offsetof(struct node, transport) == 0, "the audience is cast back");

static int64_t now_ms(void *context)
{
    const struct node *node = context;
    return world_now_ms(node->world) + node->clock_offset_ms;
}

static uint64_t draw(void *context)
{
    return rng_next(&((struct node *)context)->world->rng);
}

static void request_ai_move(void *context, const struct ai_request *ai_request)
{
    fake_ai_request(context, ai_request);
}

static void count_incident(struct node *node, bool begins)
{
    struct history *history = &node->history;
    history->reports_open += begins ? 1 : -1;
    history->reported_ms = history->reports_open > 0 ? NEVER_MS : world_now_ms(node->world);
    observe_reported(node);
}

static void report(void *context, const struct report *report)
{
    struct node *node = context;
    struct world *world = node->world;
    switch (report->kind) {
    case REPORT_INCIDENT_BEGAN:
        TRACE(world, 0, "node %s declares an incident (%s), begun %" PRId64 " ms ago", node->name,
              cause_name(report->cause), report->value);
        if (!node->in_incident) { /* or this one takes over from a mass disconnect */
            count_incident(node, true);
        }
        node->in_incident = true;
        break;
    case REPORT_INCIDENT_ENDED:
        TRACE(world, 0, "node %s ends its incident", node->name);
        node->in_incident = false;
        count_incident(node, false);
        break;
    case REPORT_INTERVENTION_BEGAN:
    case REPORT_INTERVENTION_ENDED:
        TRACE(world, 0, "node %s %s order %" PRId64, node->name,
              report->kind == REPORT_INTERVENTION_BEGAN ? "follows" : "is done with",
              report->value);
        if (world->db.interventions[report->value - 1].kind == INTERVENTION_INCIDENT) {
            count_incident(node, report->kind == REPORT_INTERVENTION_BEGAN);
        }
        break;
    case REPORT_RETIRED:
        TRACE(world, 0, "node %s finds itself retired", node->name);
        break;
    case REPORT_DAMAGED:
        trace_fail(world, "replay", report->value, "node %s cannot replay it", node->name);
        break;
    case REPORT_REGISTERED:
    case REPORT_ADOPTED:
    case REPORT_REJECTED:
        break;
    }
}

static void send_message(struct transport *transport, const uint64_t *socket_ids, size_t count,
                         const struct outgoing *outgoing)
{
    struct node *node = (struct node *)transport;
    check_announced(node, outgoing);
    node->world->totals.paths[PATH_HOST_AWAITED] += outgoing->kind == OUTGOING_AWAITING_HOST;
    for (size_t i = 0; i < count; i++) {
        struct socket *socket = socket_of(node->world, socket_ids[i]);
        check_shown(socket, outgoing);
        socket_tell(socket, outgoing);
    }
}

static void seat(struct transport *transport, uint64_t socket_id, int64_t match_id, bool holds)
{
    struct socket *socket = socket_of(((struct node *)transport)->world, socket_id);
    assert(socket->match_id == match_id);
    socket->seated = holds;
    if (holds) {
        socket->trips = (struct trips){0};
        observe_seated(socket);
    }
}

/* A client has one socket, so there is no other to tell. */
static void on_vacated(struct transport *transport, int64_t player_id, int64_t match_id)
{
    (void)transport;
    (void)player_id;
    (void)match_id;
}

static bool is_open(struct transport *transport, uint64_t socket_id)
{
    return socket_of(((struct node *)transport)->world, socket_id)->open;
}

/* A client that lost its seat while it was away. It came to play, so it is sent off to do that. */
static void spectate(struct transport *transport, const struct match_request *attach,
                     const struct roster *roster)
{
    assert(roster_seat_of(roster, attach->player_id) == SEAT_NONE);
    assert(roster->code[0] == '\0' && !status_is_lobby(roster->status));
    send_message(transport, &attach->socket_id, 1,
                 &(struct outgoing){.kind = OUTGOING_REFUSED,
                                    .match_id = roster->id,
                                    .code = refusal_code(REFUSAL_NOT_SEATED)});
}

static void read_input(struct node *node)
{
    while (!STAILQ_EMPTY(&node->input)) {
        struct task *task = STAILQ_FIRST(&node->input);
        STAILQ_REMOVE_HEAD(&node->input, queue);
        task->run(task->subject);
    }
}

static void wake_at(struct node *node, int64_t at_ms)
{
    virtual_clock_schedule(&node->world->clock, &node->turn,
                           max_ms(at_ms, node->history.frozen_ms));
}

static void turn(void *subject)
{
    struct node *node = subject;
    struct world *world = node->world;
    int64_t now = world_now_ms(world);
    node->turns_this_ms = node->poll_began_ms == now ? node->turns_this_ms + 1 : 0;
    CHECK(world, node->turns_this_ms < TURNS_PER_MS_MAX, "progress", 0, "node %s spins",
          node->name);

    if (!node->owes_step) {
        read_input(node);
    }
    node->owes_step = false;
    runtime_step(node->runtime, node->poll_began_ms + node->clock_offset_ms);
    node->heard_through_ms = node->poll_began_ms;
    node->poll_began_ms = now;

    if (runtime_is_drained(node->runtime) || now >= node->drained_ms + NODE_DRAIN_MAX_MS) {
        TRACE(world, 0, "node %s exits", node->name);
        node_stop(node);
    } else {
        bool idle = STAILQ_EMPTY(&node->input);
        wake_at(node, idle ? runtime_next_wake_ms(node->runtime) - node->clock_offset_ms : now);
    }
}

void node_init(struct node *node, struct world *world, int index)
{
    *node = (struct node){
        .transport = {send_message, seat, on_vacated, is_open, spectate},
        .world = world,
        .name = {(char)('A' + index)},
        .turn = {.run = turn, .subject = node},
        .history = {LONG_AGO_MS, LONG_AGO_MS, LONG_AGO_MS, LONG_AGO_MS, LONG_AGO_MS, LONG_AGO_MS,
                    LONG_AGO_MS, LONG_AGO_MS, LONG_AGO_MS, 0},
    };
    STAILQ_INIT(&node->input);
    fake_store_init(&node->fake_store, world, node);
}

void node_boot(struct node *node)
{
    assert(node->runtime == NULL);
    struct world *world = node->world;
    const struct world_spec *spec = &world->spec;
    TRACE(world, 0, "node %s starts", node->name);
    node->clock_offset_ms = rng_between(&world->rng, 0, INT64_C(1) << 30) *
                            1000; /* whole seconds, so that pings keep to round times */
    node->drained_ms = NEVER_MS;
    node->owes_step = node->in_incident = false;
    node->history.reports_open = 0;
    node->poll_began_ms = node->heard_through_ms = node->history.booted_ms = world_now_ms(world);
    node->history.frozen_ms = node->history.incident_ms = node->history.reported_ms = LONG_AGO_MS;
    node->runtime = runtime_new(&(struct runtime_options){
        .store = &node->fake_store.store,
        .transport = &node->transport,
        .now_ms = now_ms,
        .random = draw,
        .report = report,
        .request_ai_move = request_ai_move,
        .context = node,
        .socket_url = node->name,
        .policy = world->policy,
        .lease_ms = spec->lease_ms,
        .commit_window_ms = spec->commit_window_ms,
        .database_silence_ms = spec->database_silence_ms,
        .stall_ms = spec->stall_ms,
        .invite_ms = spec->invite_ms,
        .crowd_min = spec->crowd_min,
    });
    wake_at(node, world_now_ms(world));
}

void node_stop(struct node *node)
{
    if (node->runtime == NULL) {
        return;
    }
    runtime_free(node->runtime);
    node->runtime = NULL;
    node->life++;
    wake_at(node, NEVER_MS);
    while (!STAILQ_EMPTY(&node->input)) {
        struct task *task = STAILQ_FIRST(&node->input);
        STAILQ_REMOVE_HEAD(&node->input, queue);
        task_drop(task);
    }
    socket_reset_all(node);
}

void node_drain(struct node *node)
{
    assert(node_is_running(node));
    node->drained_ms = min_ms(node->drained_ms, world_now_ms(node->world));
    runtime_drain(node->runtime);
    wake_at(node, world_now_ms(node->world));
}

void node_freeze(struct node *node, int64_t until_ms, bool before_step)
{
    if (before_step && node_is_running(node) && !node->owes_step) {
        read_input(node);
        node->owes_step = true;
    }
    node->history.frozen_ms = max_ms(node->history.frozen_ms, until_ms);
    wake_at(node, until_ms);
}

void node_post(struct node *node, int life, struct task *task)
{
    if (node->runtime == NULL || life != node->life) {
        task_drop(task);
        return;
    }
    if (STAILQ_EMPTY(&node->input)) {
        wake_at(node, world_now_ms(node->world));
    }
    STAILQ_INSERT_TAIL(&node->input, task, queue);
}

bool node_is_running(const struct node *node)
{
    return node->runtime != NULL && node->history.frozen_ms < world_now_ms(node->world);
}
