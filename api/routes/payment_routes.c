/* Money in and out. The provider's deliveries have had their signature checked by admission.c. */
#include <string.h>
#include <strings.h>

#include "api/json/input.h"
#include "api/rest/pagination.h"
#include "api/routes/handlers.h"
#include "api/state.h"
#include "ledger/payments/payments.h"

void post_withdrawal(struct rest_request *request)
{
    struct problem problem;
    int64_t amount = 0;
    if (input_payment(request->body, "amount", &amount, &problem)) {
        payments_withdraw(request_act(request), request->caller.player.id, amount,
                          API(request)->options.review);
    } else {
        request_fail(request, problem);
    }
}

void get_withdrawals(struct rest_request *request)
{
    struct pagination page;
    if (pagination_read(request, ID_WITHDRAWAL, &page)) {
        payments_withdrawals(pagination_show(request), request->caller.player.id, page.before,
                             page.size + 1);
    }
}

/* Money may have moved at the provider all the same, so the operator is told as well. */
static void refuse_event(struct rest_request *request, struct problem problem)
{
    const struct api_options *options = &API(request)->options;
    const json_t *data = json_object_get(request->body, "data");
    const char *subject = json_string_value(json_object_get(data, "id"));
    if (subject == NULL) {
        subject = json_string_value(json_object_get(data, "reference"));
    }
    options->on_event_refused(options->context,
                              json_string_value(json_object_get(request->body, "type")),
                              subject != NULL ? subject : "", problem.code);
    request_fail(request, problem);
}

static void on_event(struct rest_request *request, const PGresult *rows)
{
    struct action_result result = action_read(rows);
    if (result.refusal != NULL) {
        refuse_event(request, problem_named(result.refusal));
    } else {
        request_reply_text(request, result.reply);
    }
}

static struct action event_action(struct rest_request *request)
{
    return (struct action){.call = request_write(request, on_event)};
}

/* Every event states an amount and its currency. */
struct event_data {
    const json_t *fields;
    int64_t amount;
    bool second; /* of the two types that one reader takes */
};

static bool take_deposit(struct rest_request *request, struct event_data data,
                         struct problem *problem)
{
    struct deposit deposit = {.amount = data.amount};
    if (!input_reference(data.fields, "reference", REQUIRED, &deposit.reference, problem) ||
        !input_reference(data.fields, "player_id", REQUIRED, &deposit.named_player, problem)) {
        return false;
    }
    deposit.player_id = id_parse(ID_PLAYER, deposit.named_player);
    payments_deposit(event_action(request), &deposit);
    return true;
}

static bool take_chargeback(struct rest_request *request, struct event_data data,
                            struct problem *problem)
{
    struct chargeback chargeback = {.amount = data.amount, .reversed = data.second};
    if (!input_reference(data.fields, "reference", REQUIRED, &chargeback.reference, problem) ||
        !input_reference(data.fields, "deposit_reference", REQUIRED, &chargeback.deposit_reference,
                         problem)) {
        return false;
    }
    payments_chargeback(event_action(request), &chargeback);
    return true;
}

static bool take_outcome(struct rest_request *request, struct event_data data,
                         struct problem *problem)
{
    struct order_outcome outcome = {.amount = data.amount, .paid = !data.second};
    if (!input_id(data.fields, "id", ID_WITHDRAWAL, REQUIRED, &outcome.withdrawal_id, problem) ||
        !input_reference(data.fields, "reference", OPTIONAL, &outcome.reference, problem)) {
        return false;
    }
    payments_outcome(event_action(request), &outcome);
    return true;
}

static const struct event_type {
    const char *name;
    bool (*take)(struct rest_request *request, struct event_data data, struct problem *problem);
    bool second;
} EVENT_TYPES[] = {
    {"deposit.succeeded", take_deposit, false},     {"chargeback.created", take_chargeback, false},
    {"chargeback.reversed", take_chargeback, true}, {"withdrawal.paid", take_outcome, false},
    {"withdrawal.failed", take_outcome, true},      {"refund.paid", take_outcome, false},
    {"refund.failed", take_outcome, true},
};

static bool take_event(struct rest_request *request, const struct event_type *type,
                       struct problem *problem)
{
    const char *ours = API(request)->options.currency;
    const char *currency = NULL;
    struct event_data data = {json_object_get(request->body, "data"), 0, type->second};
    if (!json_is_object(data.fields)) {
        return problem_set(problem, PROBLEM_BAD_FIELD, "data must be an object.");
    }
    return input_payment(data.fields, "amount", &data.amount, problem) &&
           input_text(data.fields, "currency", REQUIRED, &currency, problem) &&
           (strcasecmp(currency, ours) == 0 ||
            problem_set(problem, PROBLEM_WRONG_CURRENCY, "These books hold only %s.", ours)) &&
           type->take(request, data, problem);
}

void post_payments_webhook(struct rest_request *request)
{
    const char *name = NULL;
    struct problem problem;
    if (!input_text(request->body, "type", REQUIRED, &name, &problem)) {
        request_fail(request, problem);
        return;
    }
    for (size_t i = 0; i < sizeof EVENT_TYPES / sizeof EVENT_TYPES[0]; i++) {
        if (strcmp(name, EVENT_TYPES[i].name) == 0) {
            if (!take_event(request, &EVENT_TYPES[i], &problem)) {
                refuse_event(request, problem);
            }
            return;
        }
    }
    /* An error would only have the provider send it again for days. */
    request_reply_text(request, "{\"status\":\"ignored\"}");
}
