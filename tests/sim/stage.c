#include "tests/sim/stage.h"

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

int stage_setup(void **state)
{
    struct stage *stage = memory_zeroed(1, sizeof *stage);
    stage->plan = plan_default();
    stage->wish.stake = STAKE;
    stage->trace = open_memstream(&stage->trace_text, &stage->trace_size);
    *state = stage;
    return stage->trace == NULL;
}

int stage_teardown(void **state)
{
    struct stage *stage = *state;
    if (stage->world != NULL) {
        world_free(stage->world);
    }
    fclose(stage->trace);
    free(stage->trace_text);
    free(stage);
    return 0;
}

static void print_trace(struct stage *stage)
{
    fflush(stage->trace);
    fprintf(stderr, "The script's time 0 is %d.000 in this trace.\n%s", ORIGIN_MS / 1000,
            stage->trace_text);
}

void stage_run_to(struct stage *stage, int64_t ms)
{
    assert_true(ORIGIN_MS + ms >= world_now_ms(stage->world));
    if (!world_run_until(stage->world, ORIGIN_MS + ms)) {
        print_trace(stage);
        fail_msg("%s: %s", stage->world->failure.check, stage->world->failure.detail);
    }
}

void stage_open(struct stage *stage)
{
    stage->world = world_new(&stage->plan, 1, (struct trace){stage->trace, 1});
    stage->a = &stage->world->nodes[0];
    stage->b = &stage->world->nodes[1];
    stage_run_to(stage, 0);
}

static void confirm(void *context, enum news news)
{
    if (news == NEWS_READY_CHECK) {
        client_send(context, (struct up){.kind = UP_READY});
    }
}

void stage_seat_all(struct stage *stage)
{
    struct world *world = stage->world;
    int64_t id = 0;
    for (int player = 1; player <= stage->plan.players; player++) {
        struct seating seating;
        bool opens = id == 0 || tables_match(&world->tables, id)->roster.status != STATUS_OPEN;
        assert_true(opens ? seating_open(&seating, stage->a, player, stage->wish)
                          : seating_join(&seating, world, player, id));
        id = seating_commit(&seating, world);
        struct client *client = &world->clients[player];
        client->on_news = confirm;
        client->context = client;
        client_enter(client, id, stage->a);
    }
}

struct stage *stage_play(void **state)
{
    struct stage *stage = *state;
    stage_open(stage);
    stage_seat_all(stage);
    stage_run_to(stage, 0);
    assert_int_equal(stage->world->started, stage->world->tables.match_count);
    return stage;
}

struct client *stage_client(struct stage *stage, int seat)
{
    return &stage->world->clients[tables_match(&stage->world->tables, 1)->roster.seats[seat].id];
}

void stage_move(struct stage *stage, int seat, const char *move)
{
    struct client *client = stage_client(stage, seat);
    struct up up = {.kind = UP_MOVE, .number = client->view.ply};
    assert_true(move_parse(move, strlen(move), &up.move));
    client_send(client, up);
}

void stage_expect(struct stage *stage, int64_t ms, const char *story)
{
    stage_run_to(stage, ms);
    const struct match_row *row = tables_match(&stage->world->tables, 1);
    char told[STORY_SIZE] = "";
    for (uint32_t i = 1; i < row->event_count; i++) {
        int64_t at_ms = row->events[i].at_ms - ORIGIN_MS;
        size_t length = strlen(told);
        snprintf(told + length, sizeof told - length, "%" PRId64 ".%03" PRId64 " %s\n",
                 at_ms / 1000, at_ms % 1000, trace_event(&row->events[i].event).text);
    }
    if (strcmp(told, story) != 0) {
        print_trace(stage);
        fail_msg("\nexpected:\n%sstored:\n%s", story, told);
    }
}

void stage_expect_balances(struct stage *stage, int64_t first, int64_t second)
{
    const struct wallet_row *wallets = stage->world->tables.wallets;
    assert_int_equal(wallets[stage_client(stage, 0)->id].available, first);
    assert_int_equal(wallets[stage_client(stage, 1)->id].available, second);
}

void stage_expect_four_balances(struct stage *stage, const int64_t balances[SEATS_MAX])
{
    for (int seat = 0; seat < SEATS_MAX; seat++) {
        int64_t id = stage_client(stage, seat)->id;
        assert_int_equal(stage->world->tables.wallets[id].available, balances[seat]);
    }
}
