#include "tests/sim/scenarios/scenario.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"

enum {
    /* By then each node has been in touch for longer than a lease. */
    ORIGIN_MS = 100000,
    STAKE = 500,
    STORY_SIZE = 2048,
};

int scenario_setup(void **state)
{
    struct scenario *scenario = memory_zeroed(1, sizeof *scenario);
    scenario->spec = world_spec_default();
    scenario->game.stake = STAKE;
    scenario->trace = open_memstream(&scenario->trace_text, &scenario->trace_size);
    *state = scenario;
    return scenario->trace == NULL;
}

int scenario_teardown(void **state)
{
    struct scenario *scenario = *state;
    if (scenario->world != NULL) {
        world_free(scenario->world);
    }
    fclose(scenario->trace);
    free(scenario->trace_text);
    free(scenario);
    return 0;
}

static void print_trace(struct scenario *scenario)
{
    fflush(scenario->trace);
    fprintf(stderr, "The script's time 0 is %d.000 in this trace.\n%s", ORIGIN_MS / 1000,
            scenario->trace_text);
}

void scenario_run_to(struct scenario *scenario, int64_t ms)
{
    assert_true(ORIGIN_MS + ms >= world_now_ms(scenario->world));
    if (!world_run_until(scenario->world, ORIGIN_MS + ms)) {
        print_trace(scenario);
        fail_msg("%s: %s", scenario->world->failure.check, scenario->world->failure.detail);
    }
}

void scenario_open(struct scenario *scenario)
{
    scenario->world = world_new(&scenario->spec, 1, (struct trace){scenario->trace, 1});
    scenario->a = &scenario->world->nodes[0];
    scenario->b = &scenario->world->nodes[1];
    scenario_run_to(scenario, 0);
}

static void confirm(void *context, enum news news)
{
    if (news == NEWS_READY_CHECK) {
        client_send(context, (struct up){.kind = UP_READY});
    }
}

void scenario_seat_all(struct scenario *scenario)
{
    struct world *world = scenario->world;
    int64_t id = 0;
    for (int player = 1; player <= scenario->spec.players; player++) {
        struct seating seating;
        bool opens = id == 0 || db_match(&world->db, id)->roster.status != STATUS_OPEN;
        assert_true(opens ? seating_open(&seating, scenario->a, player, scenario->game)
                          : seating_join(&seating, world, player, id));
        id = seating_commit(&seating, world);
        struct client *client = &world->clients[player];
        client->on_news = confirm;
        client->context = client;
        client_enter(client, id, scenario->a);
    }
}

struct scenario *scenario_play(void **state)
{
    struct scenario *scenario = *state;
    scenario_open(scenario);
    scenario_seat_all(scenario);
    scenario_run_to(scenario, 0);
    assert_int_equal(scenario->world->started, scenario->world->db.match_count);
    return scenario;
}

struct client *scenario_client(struct scenario *scenario, int seat)
{
    return &scenario->world->clients[db_match(&scenario->world->db, 1)->roster.seats[seat].id];
}

void scenario_move(struct scenario *scenario, int seat, const char *move)
{
    struct client *client = scenario_client(scenario, seat);
    struct up up = {.kind = UP_MOVE, .number = client->view.ply};
    assert_true(move_parse(move, strlen(move), &up.move));
    client_send(client, up);
}

void scenario_expect(struct scenario *scenario, int64_t ms, const char *story)
{
    scenario_run_to(scenario, ms);
    const struct match_row *row = db_match(&scenario->world->db, 1);
    char told[STORY_SIZE] = "";
    for (uint32_t i = 1; i < row->event_count; i++) {
        int64_t at_ms = row->events[i].at_ms - ORIGIN_MS;
        size_t length = strlen(told);
        snprintf(told + length, sizeof told - length, "%" PRId64 ".%03" PRId64 " %s\n",
                 at_ms / 1000, at_ms % 1000, trace_event(&row->events[i].event).text);
    }
    if (strcmp(told, story) != 0) {
        print_trace(scenario);
        fail_msg("\nexpected:\n%sstored:\n%s", story, told);
    }
}

void scenario_expect_balances(struct scenario *scenario, int64_t first, int64_t second)
{
    const struct wallet_row *wallets = scenario->world->db.wallets;
    assert_int_equal(wallets[scenario_client(scenario, 0)->id].available, first);
    assert_int_equal(wallets[scenario_client(scenario, 1)->id].available, second);
}

void scenario_expect_four_balances(struct scenario *scenario, const int64_t balances[SEATS_MAX])
{
    for (int seat = 0; seat < SEATS_MAX; seat++) {
        int64_t id = scenario_client(scenario, seat)->id;
        assert_int_equal(scenario->world->db.wallets[id].available, balances[seat]);
    }
}
