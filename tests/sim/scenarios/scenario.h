/* Scripted scenarios, on the same world and under the same checks as the random runs.
 *
 * Nothing has any latency, times are milliseconds since the matches started, and every match is
 * on node A. Match 1 is the one that is told of. A failed test prints its trace. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#include "tests/sim/players/seating.h"
#include "tests/sim/world/faults.h"
#include "tests/sim/world/world.h"

struct scenario {
    struct world_spec spec; /* the defaults; change it before scenario_open */
    struct game_spec game;  /* a classic duel for 500; likewise */
    struct world *world;
    struct node *a;
    struct node *b;
    FILE *trace;
    char *trace_text;
    size_t trace_size;
};

int scenario_setup(void **state);
int scenario_teardown(void **state);
#define SCENARIO_TEST(test) cmocka_unit_test_setup_teardown(test, scenario_setup, scenario_teardown)

/* The world at time 0, with no lobby yet. */
void scenario_open(struct scenario *scenario);

/* Seats the players, a lobby at a time. They confirm every ready check. */
void scenario_seat_all(struct scenario *scenario);

/* Both of those, and the start. */
struct scenario *scenario_play(void **state);

/* Runs all that is due up to and at `ms`. */
void scenario_run_to(struct scenario *scenario, int64_t ms);

struct client *scenario_client(struct scenario *scenario, int seat);

/* Sends `move` at the ply that the player knows of. */
void scenario_move(struct scenario *scenario, int seat, const char *move);

/* Runs to `ms`, and compares every stored event after `started`, a line each. */
void scenario_expect(struct scenario *scenario, int64_t ms, const char *story);

void scenario_expect_balances(struct scenario *scenario, int64_t first, int64_t second);

/* Of all four seats. */
void scenario_expect_four_balances(struct scenario *scenario, const int64_t balances[SEATS_MAX]);
