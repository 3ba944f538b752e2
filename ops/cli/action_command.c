#include "ops/cli/action_command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/json/ids.h"
#include "ledger/money/amount.h"
#include "lobby/accounts/staff.h"
#include "ops/cli/staff_client.h"

enum {
    PATH_SIZE = 96
};

/* A POST to `before`, the operand, and `after`. */
struct errand {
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

static int carry_out(const struct settings *settings, const struct arguments *arguments,
                     struct errand errand)
{
    const char *reason = arguments_option(arguments, "reason");
    bool has_operand = errand.operand != 0;
    if ((has_operand && !check_id(arguments->spec->operand, errand.operand, arguments->operand)) ||
        !check_reason(reason) || !check_token(settings)) {
        json_decref(errand.fields);
        return EXIT_USAGE;
    }
    char path[PATH_SIZE];
    (void)snprintf(path, sizeof path, "%s%s%s", errand.before,
                   has_operand ? arguments->operand : "", has_operand ? errand.after : "");
    json_t *body = json_pack("{s:s}", "reason", reason);
    json_object_update_new(body, errand.fields);

    json_t *reply = staff_client_call(settings, path, body);
    if (reply == NULL) {
        return EXIT_FAILURE;
    }
    errand.show(reply);
    json_decref(reply);
    return EXIT_SUCCESS;
}

void action_print_intervention(const json_t *intervention)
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
    action_print_intervention(reply);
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

static struct errand staking(bool paused)
{
    return (struct errand){"staking", .fields = json_pack("{s:b}", "paused", paused),
                           .show = show_staking};
}

static struct errand decision(bool approved)
{
    return (struct errand){"interventions/", ID_INTERVENTION, "/decision",
                           json_pack("{s:b}", "approved", approved), show_intervention};
}

static struct errand suspension(bool suspended)
{
    return (struct errand){"players/", ID_PLAYER, "/suspension",
                           json_pack("{s:b}", "suspended", suspended), show_account};
}

int action_stop_staking_run(const struct settings *settings, const struct arguments *arguments)
{
    return carry_out(settings, arguments, staking(true));
}

int action_start_staking_run(const struct settings *settings, const struct arguments *arguments)
{
    return carry_out(settings, arguments, staking(false));
}

int action_clear_run(const struct settings *settings, const struct arguments *arguments)
{
    return carry_out(
        settings, arguments,
        (struct errand){"incidents/", ID_INTERVENTION, "/clear", NULL, show_intervention});
}

int action_drain_run(const struct settings *settings, const struct arguments *arguments)
{
    return carry_out(settings, arguments,
                     (struct errand){"nodes/", ID_NODE, "/drain", NULL, show_intervention});
}

int action_void_run(const struct settings *settings, const struct arguments *arguments)
{
    return carry_out(settings, arguments,
                     (struct errand){"matches/", ID_MATCH, "/void", NULL, show_intervention});
}

int action_approve_run(const struct settings *settings, const struct arguments *arguments)
{
    return carry_out(settings, arguments, decision(true));
}

int action_reject_run(const struct settings *settings, const struct arguments *arguments)
{
    return carry_out(settings, arguments, decision(false));
}

int action_suspend_run(const struct settings *settings, const struct arguments *arguments)
{
    return carry_out(settings, arguments, suspension(true));
}

int action_reinstate_run(const struct settings *settings, const struct arguments *arguments)
{
    return carry_out(settings, arguments, suspension(false));
}

int action_declare_run(const struct settings *settings, const struct arguments *arguments)
{
    const char *node = arguments_option(arguments, "node");
    const char *match = arguments_option(arguments, "match");
    if ((node != NULL && !check_id("--node", ID_NODE, node)) ||
        (match != NULL && !check_id("--match", ID_MATCH, match))) {
        return EXIT_USAGE;
    }
    json_t *scope = json_pack("{s:s*, s:s*}", "node", node, "match_id", match);
    return carry_out(settings, arguments,
                     (struct errand){"incidents", .fields = scope, .show = show_intervention});
}

int action_goodwill_run(const struct settings *settings, const struct arguments *arguments)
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
    return carry_out(settings, arguments,
                     (struct errand){"proposals", .fields = fields, .show = show_proposal});
}

int action_list_run(const struct settings *settings, const struct arguments *arguments)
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
            action_print_intervention(json_array_get(items, i));
        }
        before = id_parse(ID_INTERVENTION, rest_client_text(page, "next"));
        id_format(ID_INTERVENTION, before, cursor);
        json_decref(page);
    }
    return EXIT_SUCCESS;
}
