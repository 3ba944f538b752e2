/* `barricade ops` and `status`. */
#include "ops/cli/commands.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jansson.h>

#include "api/client/rest_client.h"
#include "api/json/ids.h"
#include "engine/base/memory.h"
#include "engine/base/text.h"
#include "ledger/money/amount.h"
#include "ledger/pg/call.h"
#include "ledger/pg/schema.h"
#include "lobby/accounts/staff.h"
#include "ops/config/settings.h"
#include "ops/server/version.h"

/* A server's staff routes, for commands. Calls block. */

struct staff_client_request {
    struct http_client *client;
    const char *base_url;
    bool has_effect;
    json_t *reply;
};

/* Prints a server's text without its control characters, which a terminal would obey. */
static void staff_client_print(FILE *out, const char *text)
{
    text_print(out, text, '?');
}

static void explain(const struct staff_client_request *request,
                    const struct rest_client_reply *response)
{
    const json_t *problem = response->json;
    const char *code = rest_client_text(problem, "code");
    if (code[0] == '\0') {
        (void)fprintf(stderr, "barricade: %s answered %d, and not as Barricade does; check --url\n",
                      request->base_url, response->status);
        return;
    }
    (void)fputs("barricade: ", stderr);
    staff_client_print(stderr, response->status == 401
                                   ? "The staff token is wrong, expired or revoked."
                                   : rest_client_text(problem, "detail"));
    (void)fputs(" (", stderr);
    staff_client_print(stderr, code);
    (void)fputs(")\n", stderr);
}

static void on_response(void *context, const struct rest_client_reply *response)
{
    struct staff_client_request *request = context;
    if (response->error != NULL) {
        (void)fprintf(stderr, "barricade: no answer from %s: %s\n", request->base_url,
                      response->error);
    } else if (response->status == 200 && json_is_object(response->json)) {
        request->reply = json_incref(response->json);
    } else {
        explain(request, response);
    }
    if (request->has_effect && (response->error != NULL || response->status >= 500)) {
        (void)fputs("It may have been done all the same; look before you repeat it.\n", stderr);
    }
    http_client_close(request->client);
}

/* POSTs `body`, which it takes, to /v1/staff/`path`, or GETs if that is NULL. Returns the reply, or
 * NULL after saying what went wrong. */
static json_t *staff_client_call(const struct settings *settings, const char *path, json_t *body)
{
    char base_url[SETTINGS_URL_SIZE];
    settings_base_url(settings, base_url);
    uv_loop_t loop;
    if (uv_loop_init(&loop) != 0) {
        abort();
    }
    char *url = memory_printf("%s/v1/staff/%s", base_url, path);
    struct staff_client_request request = {http_client_new(&loop), base_url,
                                           .has_effect = body != NULL};
    rest_client_send(request.client, url, settings->staff_token, body, on_response, &request);
    uv_run(&loop, UV_RUN_DEFAULT);

    http_client_free(request.client);
    uv_loop_close(&loop);
    free(url);
    return request.reply;
}

enum {
    PATH_SIZE = 96
};

/* A POST to `before`, the operand, and `after`. */
struct staff_post {
    const char *before;
    enum id_kind operand; /* 0 if the path has none */
    const char *after;
    json_t *fields; /* besides the reason; taken */
    void (*show)(const json_t *reply);
};

static bool check_token(const struct settings *settings)
{
    if (settings->staff_token == NULL) {
        (void)fputs("barricade: set BARRICADE_STAFF_TOKEN to a token from `barricade staff add`\n",
                    stderr);
    }
    return settings->staff_token != NULL;
}

static bool check_id(const char *name, enum id_kind kind, const char *text)
{
    bool ok = text != NULL && id_parse(kind, text) != 0;
    if (!ok) {
        (void)fprintf(stderr, "barricade: %s must be an id such as %c_12\n", name, (char)kind);
    }
    return ok;
}

static bool check_reason(const char *reason)
{
    bool ok = reason != NULL && staff_reason_valid(reason);
    if (!ok) {
        (void)fprintf(stderr, "barricade: --reason must say why, in one line of up to %d bytes\n",
                      STAFF_REASON_MAX);
    }
    return ok;
}

static int send_post(const struct settings *settings, const struct arguments *arguments,
                     struct staff_post post)
{
    const char *reason = arguments_option(arguments, "reason");
    bool has_operand = post.operand != 0;
    if ((has_operand && !check_id(arguments->spec->operand, post.operand, arguments->operand)) ||
        !check_reason(reason) || !check_token(settings)) {
        json_decref(post.fields);
        return EXIT_USAGE;
    }
    char path[PATH_SIZE];
    (void)snprintf(path, sizeof path, "%s%s%s", post.before, has_operand ? arguments->operand : "",
                   has_operand ? post.after : "");
    json_t *body = json_pack("{s:s}", "reason", reason);
    json_object_update_new(body, post.fields);

    json_t *reply = staff_client_call(settings, path, body);
    if (reply == NULL) {
        return EXIT_FAILURE;
    }
    post.show(reply);
    json_decref(reply);
    return EXIT_SUCCESS;
}

static void print_intervention(const json_t *intervention)
{
    const char *subject = rest_client_text(intervention, "node");
    subject = subject[0] != '\0' ? subject : rest_client_text(intervention, "match_id");
    const char *const words[] = {
        rest_client_text(intervention, "id"),         "  ",
        rest_client_text(intervention, "kind"),       "  ",
        rest_client_text(intervention, "status"),     "  ",
        subject[0] != '\0' ? subject : "every match", "  ",
        rest_client_text(intervention, "proposer"),   ": ",
        rest_client_text(intervention, "reason"),
    };
    for (size_t i = 0; i < sizeof words / sizeof words[0]; i++) {
        staff_client_print(stdout, words[i]);
    }
    putchar('\n');
}

static void show_intervention(const json_t *reply)
{
    print_intervention(reply);
    if (strcmp(rest_client_text(reply, "status"), "waiting") == 0) {
        (void)fputs("Nothing happens until a second member runs `barricade ops approve` on it.\n",
                    stderr);
    }
}

static void show_staking(const json_t *reply)
{
    puts(json_is_true(json_object_get(reply, "paused")) ? "Staking is stopped."
                                                        : "Staking is open.");
}

static void show_account(const json_t *reply)
{
    staff_client_print(stdout, rest_client_text(reply, "username"));
    puts(json_is_true(json_object_get(reply, "suspended")) ? " is suspended."
                                                           : " is not suspended.");
}

static void show_proposal(const json_t *reply)
{
    staff_client_print(stdout, rest_client_text(reply, "id"));
    puts(" waits for a member of finance to approve it.");
}

static struct staff_post staking(bool paused)
{
    return (struct staff_post){"staking", .fields = json_pack("{s:b}", "paused", paused),
                               .show = show_staking};
}

static struct staff_post decision(bool approved)
{
    return (struct staff_post){"interventions/", ID_INTERVENTION, "/decision",
                               json_pack("{s:b}", "approved", approved), show_intervention};
}

static struct staff_post suspension(bool suspended)
{
    return (struct staff_post){"players/", ID_PLAYER, "/suspension",
                               json_pack("{s:b}", "suspended", suspended), show_account};
}

int ops_stop_staking_run(const struct settings *settings, const struct arguments *arguments)
{
    return send_post(settings, arguments, staking(true));
}

int ops_start_staking_run(const struct settings *settings, const struct arguments *arguments)
{
    return send_post(settings, arguments, staking(false));
}

int ops_clear_run(const struct settings *settings, const struct arguments *arguments)
{
    return send_post(
        settings, arguments,
        (struct staff_post){"incidents/", ID_INTERVENTION, "/clear", NULL, show_intervention});
}

int ops_drain_run(const struct settings *settings, const struct arguments *arguments)
{
    return send_post(settings, arguments,
                     (struct staff_post){"nodes/", ID_NODE, "/drain", NULL, show_intervention});
}

int ops_void_run(const struct settings *settings, const struct arguments *arguments)
{
    return send_post(settings, arguments,
                     (struct staff_post){"matches/", ID_MATCH, "/void", NULL, show_intervention});
}

int ops_approve_run(const struct settings *settings, const struct arguments *arguments)
{
    return send_post(settings, arguments, decision(true));
}

int ops_reject_run(const struct settings *settings, const struct arguments *arguments)
{
    return send_post(settings, arguments, decision(false));
}

int ops_suspend_run(const struct settings *settings, const struct arguments *arguments)
{
    return send_post(settings, arguments, suspension(true));
}

int ops_reinstate_run(const struct settings *settings, const struct arguments *arguments)
{
    return send_post(settings, arguments, suspension(false));
}

int ops_declare_run(const struct settings *settings, const struct arguments *arguments)
{
    const char *node = arguments_option(arguments, "node");
    const char *match = arguments_option(arguments, "match");
    if ((node != NULL && !check_id("--node", ID_NODE, node)) ||
        (match != NULL && !check_id("--match", ID_MATCH, match))) {
        return EXIT_USAGE;
    }
    json_t *scope = json_pack("{s:s*, s:s*}", "node", node, "match_id", match);
    return send_post(settings, arguments,
                     (struct staff_post){"incidents", .fields = scope, .show = show_intervention});
}

int ops_goodwill_run(const struct settings *settings, const struct arguments *arguments)
{
    const char *match = arguments_option(arguments, "match");
    const char *digits = arguments_option(arguments, "amount");
    int64_t amount = 0;
    if (!check_id("PLAYER", ID_PLAYER, arguments->operand) ||
        !check_id("--match", ID_MATCH, match)) {
        return EXIT_USAGE;
    }
    if (digits == NULL || !amount_parse(digits, &amount) || amount == 0) {
        (void)fputs(
            "barricade: --amount must be a whole number of minor units, such as 500 for 5.00\n",
            stderr);
        return EXIT_USAGE;
    }
    json_t *fields = json_pack("{s:s, s:s, s:s, s:I}", "kind", "goodwill", "player_id",
                               arguments->operand, "match_id", match, "amount", (json_int_t)amount);
    return send_post(settings, arguments,
                     (struct staff_post){"proposals", .fields = fields, .show = show_proposal});
}

int ops_list_run(const struct settings *settings, const struct arguments *arguments)
{
    const char *status = arguments_option(arguments, "status");
    bool all = status != NULL && strcmp(status, "all") == 0;
    if (status != NULL && !all && strcmp(status, "open") != 0) {
        (void)fputs("barricade: --status must be open or all\n", stderr);
        return EXIT_USAGE;
    }
    if (!check_token(settings)) {
        return EXIT_USAGE;
    }
    int64_t before = INT64_MAX;
    char cursor[ID_TEXT_SIZE] = "";
    while (before != 0) {
        char path[PATH_SIZE];
        (void)snprintf(path, sizeof path, "interventions?status=%s&cursor=%s", all ? "all" : "open",
                       cursor);
        json_t *page = staff_client_call(settings, path, NULL);
        if (page == NULL) {
            return EXIT_FAILURE;
        }
        const json_t *items = json_object_get(page, "items");
        for (size_t i = 0; i < json_array_size(items); i++) {
            print_intervention(json_array_get(items, i));
        }
        before = id_parse(ID_INTERVENTION, rest_client_text(page, "next"));
        id_format(ID_INTERVENTION, before, cursor);
        json_decref(page);
    }
    return EXIT_SUCCESS;
}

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
    const json_t *away = json_object_get(match, "away");
    bool by_absence =
        json_is_object(away) && rest_client_number(away, "remaining_ms") == remaining_ms;
    put_seat(" for ", match,
             (size_t)(by_absence ? rest_client_number(away, "seat")
                                 : rest_client_number(match, "turn")));
    (void)fputs(by_absence ? " to come back" : "", stdout);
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

static void show_listed_intervention(int decimals, const json_t *intervention)
{
    (void)decimals;
    print_intervention(intervention);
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
                 show_listed_intervention);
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
