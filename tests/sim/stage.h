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

#include "tests/sim/faults.h"
#include "tests/sim/seating.h"
#include "tests/sim/world.h"

struct stage {
    struct plan plan; /* the defaults; change it before stage_open */
    struct wish wish; /* a classic duel for 500; likewise */
    struct world *world;
    struct node *a;
    struct node *b;
    FILE *trace;
    char *trace_text;
    size_t trace_size;
};

int stage_setup(void **state);
int stage_teardown(void **state);
#define STAGE_TEST(test) cmocka_unit_test_setup_teardown(test, stage_setup, stage_teardown)

/* The world at time 0, with no lobby yet. */
void stage_open(struct stage *stage);

/* Seats the players, a lobby at a time. They confirm every ready check. */
void stage_seat_all(struct stage *stage);

/* Both of those, and the start. */
struct stage *stage_play(void **state);

/* Runs all that is due up to and at `ms`. */
void stage_run_to(struct stage *stage, int64_t ms);

struct client *stage_client(struct stage *stage, int seat);

/* Sends `move` at the ply that the player knows of. */
void stage_move(struct stage *stage, int seat, const char *move);

/* Runs to `ms`, and compares every stored event after `started`, a line each. */
void stage_expect(struct stage *stage, int64_t ms, const char *story);

void stage_expect_balances(struct stage *stage, int64_t first, int64_t second);

/* Of all four seats. */
void stage_expect_four_balances(struct stage *stage, const int64_t balances[SEATS_MAX]);
