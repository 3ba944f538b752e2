/* The payment provider's events. The router has checked their signatures. They are safe to repeat,
 * and may come in any order. */
#include <string.h>
#include <strings.h>

#include "api/json/ids.h"
#include "api/json/input.h"
#include "api/payments/payments.h"

/* Money may have moved at the provider all the same, so the operator is told as well. */
static void refuse_event(struct rest_request *request, struct problem problem)
{
    const struct payment_deps *deps = request->deps;
    const json_t *data = json_object_get(request->body, "data");
    const char *subject = json_string_value(json_object_get(data, "id"));
    if (subject == NULL) {
        subject = json_string_value(json_object_get(data, "reference"));
    }
    deps->on_event_refused(deps->context, json_string_value(json_object_get(request->body, "type")),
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
    bool undone; /* the chargeback was reversed, or the payout failed */
};

static bool take_deposit(struct rest_request *request, struct event_data data,
                         struct problem *problem)
{
    const char *reference = NULL;
    const char *named_player = NULL; /* which may be no id of ours */
    if (!input_reference(data.fields, "reference", REQUIRED, &reference, problem) ||
        !input_reference(data.fields, "player_id", REQUIRED, &named_player, problem)) {
        return false;
    }
    ACTION_SEND(event_action(request), "receive_deposit($2, $3, $4, $5)", reference, named_player,
                PG_INT(id_parse(ID_PLAYER, named_player)), PG_INT(data.amount));
    return true;
}

static bool take_chargeback(struct rest_request *request, struct event_data data,
                            struct problem *problem)
{
    const char *reference = NULL;
    const char *deposit_reference = NULL;
    if (!input_reference(data.fields, "reference", REQUIRED, &reference, problem) ||
        !input_reference(data.fields, "deposit_reference", REQUIRED, &deposit_reference, problem)) {
        return false;
    }
    ACTION_SEND(event_action(request), "receive_chargeback($2, $3, $4, $5)", reference,
                deposit_reference, PG_INT(data.amount), PG_BOOL(data.undone));
    return true;
}

static bool take_outcome(struct rest_request *request, struct event_data data,
                         struct problem *problem)
{
    int64_t withdrawal_id = 0;
    const char *reference = NULL;
    if (!input_id(data.fields, "id", ID_WITHDRAWAL, REQUIRED, &withdrawal_id, problem) ||
        !input_reference(data.fields, "reference", OPTIONAL, &reference, problem)) {
        return false;
    }
    ACTION_SEND(event_action(request), "receive_outcome($2, $3, $4, $5)", PG_INT(withdrawal_id),
                PG_BOOL(!data.undone), PG_INT(data.amount), reference);
    return true;
}

static const struct provider_event {
    const char *name;
    bool (*take)(struct rest_request *request, struct event_data data, struct problem *problem);
    bool undone;
} EVENT_TYPES[] = {
    {"deposit.succeeded", take_deposit, false},     {"chargeback.created", take_chargeback, false},
    {"chargeback.reversed", take_chargeback, true}, {"withdrawal.paid", take_outcome, false},
    {"withdrawal.failed", take_outcome, true},      {"refund.paid", take_outcome, false},
    {"refund.failed", take_outcome, true},
};

static bool take_event(struct rest_request *request, const struct provider_event *type,
                       struct problem *problem)
{
    const struct payment_deps *deps = request->deps;
    const char *ours = deps->currency;
    const char *currency = NULL;
    struct event_data data = {json_object_get(request->body, "data"), 0, type->undone};
    if (!json_is_object(data.fields)) {
        return problem_set(problem, PROBLEM_BAD_FIELD, "data must be an object.");
    }
    return input_payment(data.fields, "amount", &data.amount, problem) &&
           input_text(data.fields, "currency", REQUIRED, &currency, problem) &&
           (strcasecmp(currency, ours) == 0 ||
            problem_set(problem, PROBLEM_WRONG_CURRENCY, "These books hold only %s.", ours)) &&
           type->take(request, data, problem);
}

void provider_event_take(struct rest_request *request)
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

const struct route PROVIDER_ROUTES[] = {
    {"POST", "/v1/webhooks/payments", ACCESS_PAYMENT_PROVIDER, provider_event_take},
    {0},
};
