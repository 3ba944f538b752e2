#include "ops/cli/status_command.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ledger/money/amount.h"
#include "ledger/pg/call.h"
#include "ledger/pg/schema.h"
#include "ops/cli/action_command.h"
#include "ops/cli/staff_client.h"
#include "ops/server/version.h"

#define LISTED "5"

enum {
    LISTED_MAX = 5,
    MIB = 1024 * 1024,
};

static json_t *read_database(const struct settings *settings)
{
    struct pg_error error;
    PGconn *connection = pg_session_open_to_read(settings->database_url, &error);
    PGresult *rows =
        connection != NULL && schema_check(connection, &error)
            ? pg_session_query(connection, "select ops_overview(" LISTED ")", NULL, 0, &error)
            : NULL;
    PQfinish(connection);
    if (rows == NULL) {
        (void)fprintf(stderr, "barricade: %s\n", error.text);
        return NULL;
    }
    json_t *overview = json_loads(pg_text(rows, 0, 0), 0, NULL);
    PQclear(rows);
    return overview;
}

/* `before`, and then a field of the server's. */
static void put(const char *before, const json_t *object, const char *key)
{
    (void)fputs(before, stdout);
    staff_client_print(stdout, rest_client_text(object, key));
}

static void put_money(int decimals, const char *before, const json_t *object, const char *key)
{
    char decimal[CURRENCY_DECIMAL_SIZE];
    printf("%s%s", before,
           currency_format(decimal, PG_INT(rest_client_number(object, key)), decimals));
}

static void put_seat(const char *before, const json_t *item, size_t seat)
{
    put(before, json_array_get(json_object_get(item, "seats"), seat), "username");
}

static void show_totals(int decimals, const json_t *overview)
{
    const json_t *totals = json_object_get(overview, "totals");
    put("As of ", overview, "at");
    printf("\n%" PRId64 " running, %" PRId64 " paused, %" PRId64 " ended in the last minute",
           rest_client_number(totals, "running"), rest_client_number(totals, "paused"),
           rest_client_number(totals, "ended_last_minute"));
    put_money(decimals, "; in escrow: ", totals, "escrow");

    const json_t *stop = json_object_get(overview, "staking_paused");
    if (json_is_object(stop)) {
        put("\nStaking is STOPPED, since ", stop, "at");
        put(" by ", stop, "by");
        put(": ", stop, "reason");
    }
    putchar('\n');
}

static void show_node(int decimals, const json_t *node)
{
    (void)decimals;
    put("", node, "id");
    put("  ", node, "status");
    put("  ", node, "socket_url");
    printf("  %" PRId64 " matches", rest_client_number(node, "matches"));
    if (json_is_number(json_object_get(node, "cpu_percent"))) {
        printf("  %.0f moves/s  %.1f%% CPU  %" PRId64 " MiB",
               json_number_value(json_object_get(node, "moves_per_s")),
               json_number_value(json_object_get(node, "cpu_percent")),
               rest_client_number(node, "memory_bytes") / MIB);
    }
    if (json_is_number(json_object_get(node, "move_p99_ms"))) {
        printf("  move p99 %" PRId64 " ms", rest_client_number(node, "move_p99_ms"));
    }
    put("  ", node, "version");
    if (json_is_string(json_object_get(node, "commit"))) {
        put(" (", node, "commit");
        putchar(')');
    }
    putchar('\n');
}

static void show_clock(int decimals, const json_t *match)
{
    int64_t remaining_ms = rest_client_number(match, "remaining_ms");
    put("", match, "id");
    printf("  %5.1f s %s", (double)llabs(remaining_ms) / 1000,
           remaining_ms < 0 ? "overdue" : "left");
    put_seat(" for ", match, (size_t)rest_client_number(match, "turn"));
    put_money(decimals, "  stake ", match, "stake");
    if (json_is_string(json_object_get(match, "cause"))) {
        put("  paused: ", match, "cause");
    }
    putchar('\n');
}

static void show_settlement(int decimals, const json_t *settlement)
{
    const json_t *result = json_object_get(settlement, "result");
    const json_t *winners = json_object_get(result, "winners");
    put("", settlement, "at");
    put("  ", settlement, "match_id");
    put("  ", result, "outcome");
    for (size_t i = 0; i < json_array_size(winners); i++) {
        put_seat(i == 0 ? " for " : " and ", settlement,
                 (size_t)json_integer_value(json_array_get(winners, i)));
    }
    put(" (", result, "reason");
    put_money(decimals, ")  paid ", settlement, "paid");
    put_money(decimals, "  fee ", settlement, "fee");
    putchar('\n');
}

static void show_incident(int decimals, const json_t *incident)
{
    (void)decimals;
    put("", incident, "began_at");
    put("  ", incident, "cause");
    put("  ", incident, "node");
    put(json_is_null(json_object_get(incident, "ended_at")) ? "  GOING ON" : "  until ", incident,
        "ended_at");
    putchar('\n');
}

static void show_intervention(int decimals, const json_t *intervention)
{
    (void)decimals;
    action_print_intervention(intervention);
}

static void show_section(int decimals, const char *title, const json_t *items, size_t most,
                         void (*show)(int decimals, const json_t *item))
{
    printf("\n%s%s\n", title, json_array_size(items) == 0 ? ": none" : "");
    for (size_t i = 0; i < json_array_size(items) && i < most; i++) {
        (void)fputs("  ", stdout);
        show(decimals, json_array_get(items, i));
    }
}

static size_t count_open(const json_t *interventions)
{
    size_t count = 0;
    while (json_is_null(json_object_get(json_array_get(interventions, count), "ended_at"))) {
        count++;
    }
    return count;
}

static void show_overview(const json_t *overview)
{
    int decimals = currency_decimals(rest_client_text(overview, "currency"));
    const json_t *orders = json_object_get(overview, "interventions");
    version_print();
    show_totals(decimals, overview);
    show_section(decimals, "Nodes", json_object_get(overview, "nodes"), SIZE_MAX, show_node);
    show_section(decimals, "Nearest deadlines",
                 json_object_get(json_object_get(overview, "matches"), "items"), LISTED_MAX,
                 show_clock);
    show_section(decimals, "Latest settlements", json_object_get(overview, "settlements"),
                 LISTED_MAX, show_settlement);
    show_section(decimals, "Latest incidents", json_object_get(overview, "incidents"), LISTED_MAX,
                 show_incident);
    show_section(decimals, "Interventions", orders, count_open(orders) + LISTED_MAX,
                 show_intervention);
}

int status_run(const struct settings *settings, const struct arguments *arguments)
{
    const char *format = arguments_option(arguments, "format");
    bool as_json = format != NULL && strcmp(format, "json") == 0;
    if (format != NULL && !as_json && strcmp(format, "text") != 0) {
        (void)fputs("barricade: --format must be text or json\n", stderr);
        return EXIT_USAGE;
    }
    json_t *overview = settings->staff_token != NULL
                           ? staff_client_call(settings, "overview?limit=" LISTED, NULL)
                           : read_database(settings);
    if (overview == NULL) {
        return EXIT_FAILURE;
    }
    if (as_json) {
        json_dumpf(overview, stdout, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6));
        putchar('\n');
    } else {
        show_overview(overview);
    }
    json_decref(overview);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
