/* A loop, a pool and a database of its own for each test. Every wait is bounded. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "ledger/pg/pool.h"
#include "ledger/pg/session.h"
#include "tests/integration/support/database.h"

enum {
    RIG_PATIENCE_MS = 30000,
    RIG_TEXT_SIZE = 512
};

/* The pool's backends, to follow FROM. */
#define RIG_BACKENDS \
    "pg_stat_activity WHERE datname = current_database() AND application_name = 'barricade test'"

struct rig {
    struct database *database;
    PGconn *admin; /* opened by rig_admin */
    uv_loop_t loop;
    uv_timer_t tick;
    struct pg_pool_options options; /* change these before rig_open */
    struct pg_pool *pool;
    int replies;
    int errors;
    char last_error[RIG_TEXT_SIZE];
    int notifications;
    char heard[RIG_TEXT_SIZE]; /* each payload, or "(start)", and a space */
    int closes;
};

struct rig_reply {
    struct rig *rig;
    int calls;
    int order; /* among the rig's replies, from 1 */
    enum pg_status status;
    char sqlstate[8];
    char text[RIG_TEXT_SIZE]; /* the message, or else the first row's values joined by | */
};

int rig_setup(void **state);
int rig_teardown(void **state);
#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, rig_setup, rig_teardown)

void rig_open(struct rig *rig);
void rig_close(struct rig *rig);

/* Runs the loop until `*counter` reaches `value`. */
void rig_wait(struct rig *rig, const int *counter, int value);

/* Both check that no callback fires inside the call. */
void rig_send(struct rig *rig, struct rig_reply *reply, const char *sql, const char *const *params,
              int count);
struct rig_reply rig_ask(struct rig *rig, const char *sql);

/* Asks, and checks for PG_OK with `row`. */
void rig_expect(struct rig *rig, const char *sql, const char *row);

/* A connection outside the pool, which the rig owns. */
PGconn *rig_admin(struct rig *rig);

/* Runs `sql` outside the pool. */
void rig_sql(struct rig *rig, const char *sql);

/* Repeats `sql` outside the pool until it returns a row, with the loop running or stalled. */
void rig_await_row(struct rig *rig, const char *sql);
void rig_stall_until_row(struct rig *rig, const char *sql);
