/* The payment provider's events. The router has checked their signatures. They are safe to repeat,
 * and may come in any order. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "api/json/ids.h"
#include "api/json/input.h"
#include "api/json/rfc3339.h"
#include "api/payments/payments.h"
#include "engine/base/memory.h"

static void on_refusal_kept(struct rest_request *request, const PGresult *rows)
{
    (void)rows;
    const struct payment_deps *deps = request->deps;
    const struct problem *problem = request->state;
    const char *type = json_string_value(json_object_get(request->body, "type"));
    const json_t *data = json_object_get(request->body, "data");
    const char *subject = json_string_value(json_object_get(data, "id"));
    if (subject == NULL) {
        subject = json_string_value(json_object_get(data, "reference"));
    }
    deps->on_event_refused(deps->context, type != NULL ? type : "", subject != NULL ? subject : "",
                           problem->code);
    request_fail(request, *problem);
}

static const char *event_text(const struct rest_request *request)
{
    return request->event_text != NULL ? request->event_text : "";
}

/* Money may have moved at the provider all the same, so the event is kept for finance. */
static void refuse_event(struct rest_request *request, struct problem problem)
{
    struct problem *kept = memory_zeroed(1, sizeof *kept);
    *kept = problem;
    request->state = kept;
    request->free_state = free;
    PG_SEND(request_write(request, on_refusal_kept), "select keep_refused_event($1, $2, $3)",
            event_text(request), kept->code, kept->detail);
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

/* Only a sandbox's cashier can bring an Idempotency-Key. */
static struct action event_action(struct rest_request *request)
{
    return (struct action){request_write(request, on_event), request_stage(request, 200, NULL)};
}

/* `function` has its arguments from $3 on. */
#define EVENT_SEND(request, function, ...)                                                    \
    ACTION_SEND(event_action(request), "event_result($2, " function ")", event_text(request), \
                __VA_ARGS__)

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
    const struct payment_deps *deps = request->deps;
    EVENT_SEND(request, "receive_deposit($3, $4, $5, $6, $7)", reference, named_player,
               PG_INT(id_parse(ID_PLAYER, named_player)), PG_INT(data.amount), deps->ages);
    return true;
}

static bool read_references(const json_t *fields, const char **reference,
                            const char **deposit_reference, struct problem *problem)
{
    return input_reference(fields, "reference", REQUIRED, reference, problem) &&
           input_reference(fields, "deposit_reference", REQUIRED, deposit_reference, problem);
}

static bool take_refund(struct rest_request *request, struct event_data data,
                        struct problem *problem)
{
    const char *reference = NULL;
    const char *deposit_reference = NULL;
    if (!read_references(data.fields, &reference, &deposit_reference, problem)) {
        return false;
    }
    EVENT_SEND(request, "receive_refund($3, $4, $5)", reference, deposit_reference,
               PG_INT(data.amount));
    return true;
}

static bool take_chargeback(struct rest_request *request, struct event_data data,
                            struct problem *problem)
{
    const char *reference = NULL;
    const char *deposit_reference = NULL;
    const char *reversal_reference = NULL;
    if (!read_references(data.fields, &reference, &deposit_reference, problem) ||
        (data.undone && !input_reference(data.fields, "reversal_reference", OPTIONAL,
                                         &reversal_reference, problem))) {
        return false;
    }
    const char *timestamp = json_string_value(json_object_get(request->body, "timestamp"));
    int64_t stamped_ms = 0;
    bool stamped = timestamp != NULL && rfc3339_parse_time(timestamp, &stamped_ms);
    EVENT_SEND(request, "receive_chargeback($3, $4, $5, $6, from_unix_ms($7), $8, $2)", reference,
               deposit_reference, PG_INT(data.amount), PG_BOOL(data.undone),
               stamped ? PG_INT(stamped_ms) : NULL, reversal_reference);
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
    EVENT_SEND(request, "receive_outcome($3, $4, $5, $6)", PG_INT(withdrawal_id),
               PG_BOOL(!data.undone), PG_INT(data.amount), reference);
    return true;
}

static const struct provider_event {
    const char *name;
    bool (*take)(struct rest_request *request, struct event_data data, struct problem *problem);
    bool undone;
} EVENT_TYPES[] = {
    {"deposit.succeeded", take_deposit, false},     {"deposit.refunded", take_refund, false},
    {"chargeback.created", take_chargeback, false}, {"chargeback.reversed", take_chargeback, true},
    {"withdrawal.paid", take_outcome, false},       {"withdrawal.failed", take_outcome, true},
    {"refund.paid", take_outcome, false},           {"refund.failed", take_outcome, true},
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
    struct problem problem = problem_of(PROBLEM_BAD_JSON);
    if (request->body == NULL || !input_text(request->body, "type", REQUIRED, &name, &problem)) {
        refuse_event(request, problem);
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

char *payment_ages_json(const struct policy *policy)
{
    json_t *ages = policy->anywhere ? json_pack("{s:i}", "*", policy->min_age) : json_object();
    for (int i = 0; i < policy->regions.count; i++) {
        const char *code = policy->regions.entries[i].code;
        json_object_set_new(ages, code,
                            json_integer(regions_age(&policy->regions, code, policy->min_age)));
    }
    return reply_text(ages);
}

const struct route PROVIDER_ROUTES[] = {
    {"POST", "/v1/webhooks/payments", ACCESS_PAYMENT_PROVIDER, provider_event_take},
    {0},
};
