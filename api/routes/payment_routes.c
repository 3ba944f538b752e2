/* Money in and out. The provider's deliveries have had their signature checked by admission.c. */
#include <string.h>
#include <strings.h>

#include "api/json/input.h"
#include "api/rest/pagination.h"
#include "api/routes/handlers.h"
#include "api/state.h"
#include "ledger/payments/payments.h"

void post_withdrawal(struct exchange *exchange)
{
    struct problem problem;
    int64_t amount = 0;
    if (input_payment(exchange->body, "amount", &amount, &problem)) {
        payments_withdraw(exchange_act(exchange), exchange->caller.player.id, amount,
                          exchange->api->options.review);
    } else {
        exchange_fail(exchange, problem);
    }
}

void get_withdrawals(struct exchange *exchange)
{
    struct page page;
    if (page_read(exchange, ID_WITHDRAWAL, &page)) {
        payments_withdrawals(page_show(exchange), exchange->caller.player.id, page.before,
                             page.size + 1);
    }
}

/* Money may have moved at the provider all the same, so the operator is told as well. */
static void refuse_event(struct exchange *exchange, struct problem problem)
{
    const struct api_options *options = &exchange->api->options;
    const json_t *data = json_object_get(exchange->body, "data");
    const char *subject = json_string_value(json_object_get(data, "id"));
    if (subject == NULL) {
        subject = json_string_value(json_object_get(data, "reference"));
    }
    options->on_event_refused(options->context,
                              json_string_value(json_object_get(exchange->body, "type")),
                              subject != NULL ? subject : "", problem.code);
    exchange_fail(exchange, problem);
}

static void on_event(struct exchange *exchange, const PGresult *rows)
{
    struct action_result result = action_read(rows);
    if (result.refusal != NULL) {
        refuse_event(exchange, problem_named(result.refusal));
    } else {
        exchange_reply_text(exchange, result.reply);
    }
}

static struct action event_action(struct exchange *exchange)
{
    return (struct action){.call = exchange_write(exchange, on_event)};
}

/* Every event states an amount and its currency. */
struct event_data {
    const json_t *fields;
    int64_t amount;
    bool second; /* of the two types that one reader takes */
};

static bool take_deposit(struct exchange *exchange, struct event_data data, struct problem *problem)
{
    struct deposit deposit = {.amount = data.amount};
    if (!input_reference(data.fields, "reference", REQUIRED, &deposit.reference, problem) ||
        !input_reference(data.fields, "player_id", REQUIRED, &deposit.named_player, problem)) {
        return false;
    }
    deposit.player_id = id_parse(ID_PLAYER, deposit.named_player);
    payments_deposit(event_action(exchange), &deposit);
    return true;
}

static bool take_chargeback(struct exchange *exchange, struct event_data data,
                            struct problem *problem)
{
    struct chargeback chargeback = {.amount = data.amount, .reversed = data.second};
    if (!input_reference(data.fields, "reference", REQUIRED, &chargeback.reference, problem) ||
        !input_reference(data.fields, "deposit_reference", REQUIRED, &chargeback.deposit_reference,
                         problem)) {
        return false;
    }
    payments_chargeback(event_action(exchange), &chargeback);
    return true;
}

static bool take_outcome(struct exchange *exchange, struct event_data data, struct problem *problem)
{
    struct order_outcome outcome = {.amount = data.amount, .paid = !data.second};
    if (!input_id(data.fields, "id", ID_WITHDRAWAL, REQUIRED, &outcome.withdrawal_id, problem) ||
        !input_reference(data.fields, "reference", OPTIONAL, &outcome.reference, problem)) {
        return false;
    }
    payments_outcome(event_action(exchange), &outcome);
    return true;
}

static const struct event_type {
    const char *name;
    bool (*take)(struct exchange *exchange, struct event_data data, struct problem *problem);
    bool second;
} EVENT_TYPES[] = {
    {"deposit.succeeded", take_deposit, false},     {"chargeback.created", take_chargeback, false},
    {"chargeback.reversed", take_chargeback, true}, {"withdrawal.paid", take_outcome, false},
    {"withdrawal.failed", take_outcome, true},      {"refund.paid", take_outcome, false},
    {"refund.failed", take_outcome, true},
};

static bool take_event(struct exchange *exchange, const struct event_type *type,
                       struct problem *problem)
{
    const char *ours = exchange->api->options.currency;
    const char *currency = NULL;
    struct event_data data = {json_object_get(exchange->body, "data"), 0, type->second};
    if (!json_is_object(data.fields)) {
        return problem_set(problem, PROBLEM_BAD_FIELD, "data must be an object.");
    }
    return input_payment(data.fields, "amount", &data.amount, problem) &&
           input_text(data.fields, "currency", REQUIRED, &currency, problem) &&
           (strcasecmp(currency, ours) == 0 ||
            problem_set(problem, PROBLEM_WRONG_CURRENCY, "These books hold only %s.", ours)) &&
           type->take(exchange, data, problem);
}

void post_payments_webhook(struct exchange *exchange)
{
    const char *name = NULL;
    struct problem problem;
    if (!input_text(exchange->body, "type", REQUIRED, &name, &problem)) {
        exchange_fail(exchange, problem);
        return;
    }
    for (size_t i = 0; i < sizeof EVENT_TYPES / sizeof EVENT_TYPES[0]; i++) {
        if (strcmp(name, EVENT_TYPES[i].name) == 0) {
            if (!take_event(exchange, &EVENT_TYPES[i], &problem)) {
                refuse_event(exchange, problem);
            }
            return;
        }
    }
    /* An error would only have the provider send it again for days. */
    exchange_reply_text(exchange, "{\"status\":\"ignored\"}");
}
