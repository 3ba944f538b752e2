#include "tests/integration/ledger/books.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "ledger/books/installation.h"
#include "lobby/store/encode.h"
#include "lobby/store/seating.h"

PGconn *books_open(struct database *database)
{
    database_create_migrated(database);
    PGconn *connection = database_connect(database);
    struct pg_error error;
    assert_true(installation_claim(connection, "USD", true, &error));
    sql_run(connection, "select sandbox_sign_in('player' || n, sha256(n::text::bytea), 3600000,"
                        " 10000) from generate_series(1, 8) n");
    return connection;
}

static int64_t account_version(PGconn *connection, int64_t player_id)
{
    char sql[64];
    snprintf(sql, sizeof sql, "select version from wallets where id = %" PRId64, player_id);
    return sql_number(connection, sql);
}

struct roster books_lobby(PGconn *connection, int64_t stake)
{
    struct terms terms = {.stake = stake, .fee_bps = 800, .rules_version = RULES_VERSION};
    struct roster roster = roster_new(sql_number(connection, "select nextval('pot_ids')"), &terms);
    snprintf(roster.created_at, sizeof roster.created_at, "2026-01-01T00:00:00.000Z");
    return roster;
}

static bool change_seating(PGconn *connection, const struct roster *roster, int64_t player_id)
{
    struct player_status status = {.player_id = player_id,
                                   .version = account_version(connection, player_id)};
    char *item = seating_encode_change(&(struct seating_change){roster, &status, 0, NULL});
    char *sql = NULL;
    assert_true(asprintf(&sql, "select change_seating('[%s]')::int", item) > 0);
    bool changed = sql_number(connection, sql) == 1;
    free(sql);
    free(item);
    return changed;
}

bool books_join(PGconn *connection, struct roster *roster, int64_t player_id)
{
    assert_int_equal(roster_join(roster, &(struct player){.id = player_id}, NULL), REFUSAL_NONE);
    return change_seating(connection, roster, player_id);
}

bool books_leave(PGconn *connection, struct roster *roster, int64_t player_id)
{
    assert_int_equal(roster_leave(roster, player_id), REFUSAL_NONE);
    return change_seating(connection, roster, player_id);
}

struct roster books_full_lobby(PGconn *connection, int64_t stake, int64_t first, int64_t second)
{
    struct roster roster = books_lobby(connection, stake);
    assert_true(books_join(connection, &roster, first));
    assert_true(books_join(connection, &roster, second));
    return roster;
}

static struct pot pot_of(const struct roster *roster)
{
    return (struct pot){roster->terms.stake, roster->count, roster->terms.fee_bps};
}

struct write books_start(PGconn *connection, const struct roster *roster)
{
    int64_t wallets[SEATS_MAX];
    roster_player_ids(roster, wallets);
    struct write write = {
        .kind = WRITE_START,
        .match_id = roster->id,
        .epoch = 1,
        .decision = {1, {{.seq = 1, .kind = EVENT_STARTED}}},
        .posting = posting_stake(roster->id, pot_of(roster), wallets),
        .version = roster->version,
        .roster = *roster,
    };
    for (int seat = 0; seat < roster->count; seat++) {
        write.account_versions[seat] = account_version(connection, wallets[seat]);
    }
    return write;
}

struct write books_end(const struct roster *roster, uint32_t seq, unsigned winners)
{
    int64_t wallets[SEATS_MAX];
    roster_player_ids(roster, wallets);
    struct result result = {OUTCOME_DRAW, REASON_REPETITION, 0, 0};
    struct settlement settlement = settlement_refund(pot_of(roster), (1U << roster->count) - 1);
    if (winners != 0) {
        result = (struct result){OUTCOME_WIN, REASON_RESIGNED, winners, 0};
        settlement = settlement_win(pot_of(roster), winners);
    }
    return (struct write){
        .kind = WRITE_END,
        .match_id = roster->id,
        .epoch = 1,
        .decision = {1, {{.seq = seq, .kind = EVENT_ENDED, .turn = SEAT_NONE, .ended = result}}},
        .posting = posting_settle(roster->id, &settlement, wallets),
    };
}

void books_commit_batch(PGconn *connection, struct write *const *writes, size_t count,
                        const char *verdicts)
{
    char *batch = encode_transitions(writes, count);
    char *sql = NULL;
    assert_true(asprintf(&sql, "select * from commit_batch('%s') order by id", batch) > 0);
    sql_expect(connection, sql, verdicts);
    free(sql);
    free(batch);
}

void books_commit(PGconn *connection, struct write write, const char *verdicts)
{
    books_commit_batch(connection, (struct write *[]){&write}, 1, verdicts);
}

void books_play(PGconn *connection, int64_t stake, int64_t first, int64_t second, unsigned winners)
{
    struct roster roster = books_full_lobby(connection, stake, first, second);
    books_commit(connection, books_start(connection, &roster), "");
    books_commit(connection, books_end(&roster, 2, winners), "");
}

PGconn *books_open_busy(struct database *database)
{
    PGconn *connection = books_open(database);
    books_play(connection, 500, 1, 2, 0x1);
    books_play(connection, 99, 1, 2, 0x2);
    books_play(connection, 300, 3, 4, 0);

    struct roster roster = books_full_lobby(connection, 250, 3, 4);
    books_commit(connection, books_start(connection, &roster), "");
    sql_expect(connection,
               "select * from append_events('[{\"match_id\":4,\"epoch\":1,\"seq\":2,"
               "\"kind\":\"moved\",\"seat\":0,\"ply\":0,\"move\":\"e2\"}]')",
               "");

    books_play(connection, 0, 5, 6, 0x1);
    books_full_lobby(connection, 100, 5, 6);
    roster = books_lobby(connection, 100);
    assert_true(books_join(connection, &roster, 7));
    roster = books_lobby(connection, 100);
    assert_true(books_join(connection, &roster, 8));
    assert_true(books_leave(connection, &roster, 8));
    return connection;
}
