/* What finance decides: held withdrawals, suspense, refused events, and proposals to move money. */
#include <stdlib.h>

#include "api/json/input.h"
#include "api/json/rfc3339.h"
#include "api/payments/payments.h"
#include "api/rest/pagination.h"
#include "api/rest/staff_action.h"
#include "engine/base/names.h"

/* A statement for each filter, so that the short queues are read by their own indexes. */
#define LIST(json, table, filter) \
    "select " json " from " table " item where " filter " and id < $1 order by id desc limit $2"

static void get_staff_withdrawals(struct rest_request *request)
{
    static const char *const NAMES[] = {"all", "pending", "held"};
    static const char *const LISTS[] = {
        LIST("staff_withdrawal_json(item, $3)", "withdrawals", "true"),
        LIST("staff_withdrawal_json(item, $3)", "withdrawals", "ended_at is null"),
        LIST("staff_withdrawal_json(item, $3)", "withdrawals",
             "ended_at is null and status = 'held'"),
    };
    const struct payment_deps *deps = request->deps;
    struct pagination page;
    int filter = pagination_read_status(request, NAMES, sizeof NAMES / sizeof NAMES[0],
                                        "all, pending or held");
    if (filter >= 0 && pagination_read(request, ID_WITHDRAWAL, &page)) {
        PG_SEND(pagination_show(request), LISTS[filter], PG_INT(page.before), PG_INT(page.size + 1),
                deps->ages);
    }
}

static void get_suspense(struct rest_request *request)
{
    struct pagination page;
    if (pagination_read(request, ID_DEPOSIT, &page)) {
        PG_SEND(pagination_show(request), LIST("deposit_json(item)", "deposits", "in_suspense > 0"),
                PG_INT(page.before), PG_INT(page.size + 1));
    }
}

static void get_proposals(struct rest_request *request)
{
    static const char *const NAMES[] = {"all", "pending"};
    struct pagination page;
    int filter =
        pagination_read_status(request, NAMES, sizeof NAMES / sizeof NAMES[0], "all or pending");
    if (filter >= 0 && pagination_read(request, ID_PROPOSAL, &page)) {
        PG_SEND(pagination_show(request),
                filter > 0 ? LIST("proposal_json(item)", "proposals", "decided_at is null")
                           : LIST("proposal_json(item)", "proposals", "true"),
                PG_INT(page.before), PG_INT(page.size + 1));
    }
}

static void get_refused_events(struct rest_request *request)
{
    static const char *const NAMES[] = {"open", "all"};
    struct pagination page;
    int filter =
        pagination_read_status(request, NAMES, sizeof NAMES / sizeof NAMES[0], "open or all");
    if (filter >= 0 && pagination_read(request, ID_REFUSED_EVENT, &page)) {
        PG_SEND(pagination_show(request),
                filter > 0
                    ? LIST("refused_event_json(item)", "refused_events", "true")
                    : LIST("refused_event_json(item)", "refused_events", "closed_at is null"),
                PG_INT(page.before), PG_INT(page.size + 1));
    }
}

static void post_event_dismissal(struct rest_request *request)
{
    if (staff_action_check_reason(request)) {
        STAFF_ACTION_SEND(request, "staff_dismiss_event($2, $3, $4)", PG_INT(request->path_id));
    }
}

static void post_withdrawal_decision(struct rest_request *request)
{
    const struct payment_deps *deps = request->deps;
    const json_t *holds = input_field(request->body, "holds");
    bool approved = false;
    if (holds != NULL && !json_is_array(holds)) {
        struct problem problem;
        problem_set(&problem, PROBLEM_BAD_FIELD, "holds must be a list.");
        request_fail(request, problem);
    } else if (staff_action_read_switch(request, "approved", &approved)) {
        char *seen = json_dumps(holds, JSON_COMPACT);
        STAFF_ACTION_SEND(request, "staff_decide_withdrawal($2, $3, $4, $5, $6, $7)",
                          PG_INT(request->path_id), PG_BOOL(approved), seen, deps->ages);
        free(seen);
    }
}

static void post_deposit_refund(struct rest_request *request)
{
    if (staff_action_check_reason(request)) {
        STAFF_ACTION_SEND(request, "staff_refund_deposit($2, $3, $4)", PG_INT(request->path_id));
    }
}

static void get_restitution(struct rest_request *request)
{
    const struct payment_deps *deps = request->deps;
    ACTION_SEND((struct action){.call = request_read(request, request_reply_action)},
                "read_restitution($2, $3)", PG_INT(request->path_id), deps->ages);
}

static void post_proposal_decision(struct rest_request *request)
{
    const char *digest = NULL;
    struct problem problem;
    bool approved = false;
    if (!input_reference(request->body, "digest", OPTIONAL, &digest, &problem)) {
        request_fail(request, problem);
    } else if (staff_action_read_switch(request, "approved", &approved)) {
        STAFF_ACTION_SEND(request, "staff_decide_proposal($2, $3, $4, $5, $6)",
                          PG_INT(request->path_id), PG_BOOL(approved), digest);
    }
}

/* A request's body, and the columns of its proposal as they are read from it. */
struct draft {
    const json_t *body;
    json_t *columns;
    struct problem problem;
};

static bool take_id(struct draft *draft, const char *key, enum id_kind kind, enum need need)
{
    int64_t id = 0;
    if (!input_id(draft->body, key, kind, need, &id, &draft->problem)) {
        return false;
    }
    return id == 0 || json_object_set_new(draft->columns, key, json_integer(id)) == 0;
}

static bool take_amount(struct draft *draft)
{
    int64_t amount = 0;
    return input_payment(draft->body, "amount", &amount, &draft->problem) &&
           json_object_set_new(draft->columns, "amount", json_integer(amount)) == 0;
}

static bool take_reference(struct draft *draft)
{
    const char *reference = NULL;
    return input_reference(draft->body, "reference", OPTIONAL, &reference, &draft->problem) &&
           (reference == NULL ||
            json_object_set_new(draft->columns, "reference", json_string(reference)) == 0);
}

static bool take_date(struct draft *draft)
{
    const char *date = NULL;
    int64_t unix_ms = 0;
    if (!input_text(draft->body, "date", OPTIONAL, &date, &draft->problem)) {
        return false;
    }
    if (date != NULL && (!rfc3339_parse_date(date, &unix_ms) || unix_ms < 0)) {
        return problem_set(&draft->problem, PROBLEM_BAD_FIELD,
                           "date must be a day since 1970, as YYYY-MM-DD.");
    }
    return date == NULL || json_object_set_new(draft->columns, "dated_on", json_string(date)) == 0;
}

/* The index in `names` of the field's value, or -1. */
static int take_choice(struct draft *draft, const char *key, const char *const *names, size_t count,
                       const char *allowed)
{
    int found = names_find(names, count, json_string_value(json_object_get(draft->body, key)));
    if (found < 0) {
        problem_set(&draft->problem, PROBLEM_BAD_FIELD, "%s must be %s.", key, allowed);
    } else {
        json_object_set_new(draft->columns, key, json_string(names[found]));
    }
    return found;
}

static int take_account(struct draft *draft, const char *key)
{
    static const char *const NAMES[] = {"wallet", "owed", "house",         "cash",
                                        "fees",   "bank", "provider_fees", "equity"};
    return take_choice(draft, key, NAMES, sizeof NAMES / sizeof NAMES[0],
                       "wallet, owed, house, cash, fees, bank, provider_fees or equity");
}

static bool take_transfer(struct draft *draft)
{
    enum {
        PERSONAL_ACCOUNTS = 2
    }; /* the first of take_account's */
    int debit = take_account(draft, "debit");
    int credit = debit >= 0 ? take_account(draft, "credit") : -1;
    if (credit < 0) {
        return false;
    }
    if (credit == debit) {
        return problem_set(&draft->problem, PROBLEM_BAD_FIELD, "debit and credit must differ.");
    }
    bool personal = debit < PERSONAL_ACCOUNTS || credit < PERSONAL_ACCOUNTS;
    return take_amount(draft) && (!personal || take_id(draft, "player_id", ID_PLAYER, REQUIRED)) &&
           take_id(draft, "corrects", ID_TRANSACTION, OPTIONAL) && take_reference(draft);
}

static bool take_goodwill(struct draft *draft)
{
    json_object_update_new(draft->columns,
                           json_pack("{s:s, s:s}", "debit", "house", "credit", "wallet"));
    return take_amount(draft) && take_id(draft, "player_id", ID_PLAYER, REQUIRED) &&
           take_id(draft, "match_id", ID_MATCH, REQUIRED);
}

static bool take_outcome(struct draft *draft)
{
    static const char *const NAMES[] = {"paid", "failed"};
    return take_id(draft, "withdrawal_id", ID_WITHDRAWAL, REQUIRED) &&
           take_choice(draft, "outcome", NAMES, sizeof NAMES / sizeof NAMES[0], "paid or failed") >=
               0 &&
           take_reference(draft);
}

static bool take_restitution(struct draft *draft)
{
    const char *digest = NULL;
    if (input_field(draft->body, "date") != NULL) {
        return problem_set(&draft->problem, PROBLEM_BAD_FIELD,
                           "date does not apply: a restitution counts on the day of its approval.");
    }
    return take_id(draft, "flag_id", ID_FLAG, REQUIRED) &&
           input_reference(draft->body, "digest", OPTIONAL, &digest, &draft->problem) &&
           (digest == NULL ||
            json_object_set_new(draft->columns, "digest", json_string(digest)) == 0);
}

static void post_proposal(struct rest_request *request)
{
    static const char *const KINDS[] = {"transfer", "goodwill", "withdrawal_outcome",
                                        "restitution"};
    static bool (*const TAKE[])(struct draft *) = {take_transfer, take_goodwill, take_outcome,
                                                   take_restitution};
    if (!staff_action_check_reason(request)) {
        return;
    }
    struct draft draft = {.body = request->body, .columns = json_object()};
    int kind = take_choice(&draft, "kind", KINDS, sizeof KINDS / sizeof KINDS[0],
                           "transfer, goodwill, withdrawal_outcome or restitution");
    bool ok = kind >= 0 && TAKE[kind](&draft) && take_date(&draft);
    char *proposal = reply_text(draft.columns);
    if (!ok) {
        request_fail(request, draft.problem);
    } else if (TAKE[kind] == take_restitution) {
        STAFF_ACTION_SEND(request, "staff_propose_restitution($2, $3, $4)", proposal);
    } else if (request->member.role != ROLE_FINANCE && TAKE[kind] != take_goodwill) {
        problem_set(&draft.problem, PROBLEM_FORBIDDEN,
                    "Your role may propose only goodwill and restitution.");
        request_fail(request, draft.problem);
    } else {
        STAFF_ACTION_SEND(request, "staff_propose($2, $3, $4)", proposal);
    }
    free(proposal);
}

const struct route APPROVAL_ROUTES[] = {
    {"GET", "/v1/staff/withdrawals", ACCESS_FINANCE | ACCESS_AUDITOR, get_staff_withdrawals},
    {"POST", "/v1/staff/withdrawals/{withdrawal_id}/decision", ACCESS_FINANCE,
     post_withdrawal_decision},
    {"GET", "/v1/staff/suspense", ACCESS_FINANCE | ACCESS_AUDITOR, get_suspense},
    {"POST", "/v1/staff/deposits/{deposit_id}/refund", ACCESS_FINANCE, post_deposit_refund},
    {"GET", "/v1/staff/refused-events", ACCESS_FINANCE | ACCESS_AUDITOR, get_refused_events},
    {"POST", "/v1/staff/refused-events/{event_id}/dismiss", ACCESS_FINANCE, post_event_dismissal},
    {"GET", "/v1/staff/proposals", ACCESS_FINANCE | ACCESS_AUDITOR, get_proposals},
    {"POST", "/v1/staff/proposals", ACCESS_FINANCE | ACCESS_SUPPORT, post_proposal},
    {"POST", "/v1/staff/proposals/{proposal_id}/decision", ACCESS_FINANCE, post_proposal_decision},
    {"GET", "/v1/staff/flags/{flag_id}/restitution",
     ACCESS_SUPPORT | ACCESS_FINANCE | ACCESS_AUDITOR, get_restitution},
    {0},
};
