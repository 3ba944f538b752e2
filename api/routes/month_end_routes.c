/* Reconciling a provider's statement, and closing a period. Both read all the cash or all the
 * postings, which may take longer than a pool allows a statement, so they run on a worker. */
#include <stdlib.h>
#include <string.h>

#include "api/json/input.h"
#include "api/json/rfc3339.h"
#include "api/rest/request.h"
#include "api/rest/worker.h"
#include "api/routes/routes.h"
#include "engine/base/memory.h"
#include "ledger/books/period.h"
#include "ledger/reconcile/reconcile.h"

enum {
    PARTS_MAX = 500,
    FINDINGS_LISTED_MAX = 200, /* of each outcome */
    OPTION_NAME_SIZE = 32,
};

/* `state` is the request's, and is freed with it. */
static void start_work(struct rest_request *request, void *state, void (*free_state)(void *state),
                       struct work work)
{
    const struct report_deps *deps = request->deps;
    if (request->state != NULL) {
        request->free_state(request->state);
    }
    request->state = state;
    request->free_state = free_state;
    work.target = &request->target;
    work.context = request;
    if (worker_start(deps->workers, work) == NULL) {
        request_reject(request, problem_of(PROBLEM_BUSY));
    }
}

static bool is_base64(const char *text)
{
    size_t digits =
        strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/");
    size_t padding = strspn(text + digits, "=");
    return text[digits + padding] == '\0' && padding <= 2 && (digits + padding) % 4 == 0;
}

static void post_part(struct rest_request *request)
{
    const char *upload = NULL;
    const char *data = NULL;
    int64_t part = 0;
    struct problem problem;
    if (!input_reference(request->body, "upload", REQUIRED, &upload, &problem) ||
        !input_within(request->body, "part", 1, PARTS_MAX, &part, &problem) ||
        !input_text(request->body, "data", REQUIRED, &data, &problem) ||
        !(is_base64(data) || problem_set(&problem, PROBLEM_BAD_FIELD, "data must be base64."))) {
        request_fail(request, problem);
        return;
    }
    ACTION_SEND(request_act(request), "put_statement_part($2, $3, $4, decode($5, 'base64'))",
                PG_INT(request->member.id), upload, PG_INT(part), data);
}

struct reconciling {
    struct reconcile_request wanted;
    const char *upload;
    int64_t parts;
    int status;
    json_t *reply;
};

static void free_reconciling(void *state)
{
    struct reconciling *reconciling = state;
    json_decref(reconciling->reply);
    free(reconciling);
}

/* The reader's message may be longer than a problem's own detail. */
static void refuse(struct reconciling *reconciling, enum problem_kind kind, const char *detail)
{
    struct problem problem = problem_of(kind);
    reconciling->status = problem.status;
    reconciling->reply = problem_json(&problem);
    json_object_set_new(reconciling->reply, "detail",
                        json_string(detail != NULL ? detail : problem.detail));
}

static bool reconcile_bytes(PGconn *connection, struct reconciling *reconciling, const char *bytes,
                            size_t size, struct pg_error *error)
{
    char *text = NULL;
    size_t length = 0;
    reconciling->wanted.out = open_memstream(&text, &length);
    if (reconciling->wanted.out == NULL) {
        abort();
    }
    struct statement_error cause;
    enum reconcile_result result =
        reconcile_run(connection, &reconciling->wanted, bytes, size, &cause);
    (void)fclose(reconciling->wanted.out);
    if (result == RECONCILE_FAILED) {
        pg_error_set(error, "%s", cause.text);
    } else if (result == RECONCILE_UNCLEAR) {
        refuse(reconciling, PROBLEM_STATEMENT_UNCLEAR, cause.text);
    } else {
        reconciling->status = 200;
        reconciling->reply = json_loadb(text, length, 0, NULL);
    }
    free(text);
    return result != RECONCILE_FAILED;
}

static bool run_reconciliation(void *context, PGconn *connection, FILE *out, struct pg_error *error)
{
    (void)out;
    const struct rest_request *request = context;
    struct reconciling *reconciling = request->state;
    const char *params[] = {PG_INT(request->member.id), reconciling->upload,
                            PG_INT(reconciling->parts)};
    PGresult *rows =
        pg_session_query(connection,
                         "select string_agg(data, '' order by part) from statement_parts "
                         "where member_id = $1 and upload = $2 "
                         "having count(*) = $3 and max(part) = $3",
                         params, sizeof params / sizeof *params, error);
    bool ok = rows != NULL;
    size_t size = 0;
    unsigned char *bytes = PQntuples(rows) == 1
                               ? PQunescapeBytea((const unsigned char *)pg_text(rows, 0, 0), &size)
                               : NULL;
    PQclear(rows);
    if (bytes != NULL) {
        ok = reconcile_bytes(connection, reconciling, (const char *)bytes, size, error);
    } else {
        refuse(reconciling, PROBLEM_UPLOAD_INCOMPLETE, NULL);
    }
    PQfreemem(bytes);
    return ok;
}

static void on_reconciled(void *context, bool whole)
{
    struct rest_request *request = context;
    const struct reconciling *reconciling = request->state;
    if (whole && reconciling->reply != NULL) {
        request_reply(request, reconciling->status, json_incref(reconciling->reply));
    } else {
        request_reject(request, problem_of(PROBLEM_UNAVAILABLE));
    }
}

static const char *option_of(const void *options, const char *name)
{
    return json_string_value(json_object_get(options, name));
}

/* A misspelt option that was ignored would give a wrong result that looks right. */
static bool check_options(json_t *options, struct problem *problem)
{
    static const char *const NAMES[] = {RECONCILE_OPTIONS};
    size_t known = 0;
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++) {
        known += option_of(options, NAMES[i]) != NULL;
    }
    return options == NULL || (json_is_object(options) && known == json_object_size(options)) ||
           problem_set(problem, PROBLEM_BAD_FIELD,
                       "options must hold only the command's options, each as a string.");
}

static void post_reconciliation(struct rest_request *request)
{
    struct reconciling asked = {.wanted = {.format = TABLE_WRITER_JSON,
                                           .listed_max = FINDINGS_LISTED_MAX,
                                           .member_id = request->member.id}};
    json_t *options = json_object_get(request->body, "options");
    struct statement_error error;
    struct problem problem;
    if (!input_reference(request->body, "upload", REQUIRED, &asked.upload, &problem) ||
        !input_within(request->body, "parts", 1, PARTS_MAX, &asked.parts, &problem) ||
        !check_options(options, &problem) ||
        !(reconcile_request_read(option_of, options, &asked.wanted, &error) ||
          problem_set(&problem, PROBLEM_STATEMENT_UNCLEAR, "%s", error.text))) {
        request_fail(request, problem);
        return;
    }
    start_work(request, memory_copy(&asked, sizeof asked), free_reconciling,
               (struct work){.run = run_reconciliation, .on_done = on_reconciled});
}

struct closing {
    struct period_close close; /* without a reason, only its checks are wanted */
    char through[QUERY_VALUE_SIZE];
    PGresult *rows;
};

static void free_closing(void *state)
{
    struct closing *closing = state;
    PQclear(closing->rows);
    free(closing);
}

static bool run_closing(void *context, PGconn *connection, FILE *out, struct pg_error *error)
{
    (void)out;
    const struct rest_request *request = context;
    struct closing *closing = request->state;
    closing->rows = closing->close.reason != NULL
                        ? period_close(connection, &closing->close, error)
                        : period_checks(connection, closing->through, error);
    return closing->rows != NULL;
}

static json_t *checks_json(const PGresult *rows)
{
    json_t *checks = json_array();
    for (int row = 0; row < PQntuples(rows); row++) {
        json_array_append_new(checks,
                              json_pack("{s:s, s:b, s:s}", "check", pg_text(rows, row, 0), "passed",
                                        pg_bool(rows, row, 1), "detail", pg_text(rows, row, 2)));
    }
    return json_pack("{s:o}", "checks", checks);
}

static void on_closing_done(void *context, bool whole)
{
    (void)whole;
    struct rest_request *request = context;
    const struct closing *closing = request->state;
    if (closing->rows == NULL) {
        request_reject(request, problem_of(PROBLEM_UNAVAILABLE));
    } else if (closing->close.reason != NULL) {
        request_reply_action(request, closing->rows);
    } else {
        request_reply(request, 200, checks_json(closing->rows));
    }
}

static void start_closing(struct rest_request *request, const struct closing *closing)
{
    start_work(request, memory_copy(closing, sizeof *closing), free_closing,
               (struct work){.run = run_closing, .on_done = on_closing_done});
}

static bool check_through(const char *through, struct problem *problem)
{
    int64_t day_ms = 0;
    return (through != NULL && rfc3339_parse_date(through, &day_ms)) ||
           problem_set(problem, PROBLEM_BAD_FIELD, "through must be a UTC day, as 2026-01-31.");
}

static bool read_reason(const json_t *body, const char *key, enum need need, const char **reason,
                        struct problem *problem)
{
    return input_text(body, key, need, reason, problem) &&
           (*reason == NULL || staff_reason_valid(*reason) ||
            problem_set(problem, PROBLEM_BAD_FIELD,
                        "%s must say why, in one line of up to %d bytes.", key, STAFF_REASON_MAX));
}

static void get_checks(struct rest_request *request)
{
    struct closing closing = {0};
    size_t taken = 0;
    struct problem problem;
    if (check_through(request_query_take(request, "through", closing.through, &taken), &problem)) {
        start_closing(request, &closing);
    } else {
        request_fail(request, problem);
    }
}

static void post_period(struct rest_request *request)
{
    struct closing closing = {.close.member_id = request->member.id};
    struct period_close *close = &closing.close;
    struct problem problem;
    if (!input_text(request->body, "through", REQUIRED, &close->through, &problem) ||
        !check_through(close->through, &problem) ||
        !read_reason(request->body, "reason", REQUIRED, &close->reason, &problem) ||
        !read_reason(request->body, "override", OPTIONAL, &close->override, &problem)) {
        request_fail(request, problem);
        return;
    }
    close->idempotency = request_stage(request, 200, NULL);
    start_closing(request, &closing);
}

const struct route MONTH_END_ROUTES[] = {
    {"POST", "/v1/staff/statement-parts", ACCESS_FINANCE, post_part},
    {"POST", "/v1/staff/reconciliations", ACCESS_FINANCE, post_reconciliation},
    {"GET", "/v1/staff/periods/checks", ACCESS_FINANCE | ACCESS_AUDITOR, get_checks},
    {"POST", "/v1/staff/periods", ACCESS_FINANCE, post_period},
    {0},
};
