/* Deliveries whose signature admission.c has checked. They may be repeated, and in any order. */
#include <string.h>
#include <time.h>

#include "api/auth/webhook.h"
#include "api/json/input.h"
#include "api/json/rfc3339.h"
#include "api/routes/handlers.h"
#include "lobby/accounts/responsible_gaming.h"

/* A verdict from the future would shut out every true one until then. */
static bool read_timestamp(const json_t *body, int64_t *unix_ms, struct problem *problem)
{
    const char *text = NULL;
    return input_text(body, "timestamp", REQUIRED, &text, problem) &&
           ((rfc3339_parse_time(text, unix_ms) &&
             *unix_ms / 1000 <= time(NULL) + WEBHOOK_TOLERANCE_S) ||
            problem_set(
                problem, PROBLEM_BAD_FIELD,
                "timestamp must be the RFC 3339 time of the verdict, and not in the future."));
}

static void on_verified(struct rest_request *request, const PGresult *rows)
{
    /* The provider is not shown the account, which holds more than it told us. */
    const char *refusal = action_read(rows).refusal;
    if (refusal != NULL) {
        request_fail(request, problem_named(refusal));
    } else {
        request_reply_text(request, "{\"status\":\"accepted\"}");
    }
}

static void take_verdict(struct rest_request *request, bool verified)
{
    const json_t *data = json_object_get(request->body, "data");
    struct verification verification = {0};
    const char *player_id = NULL;
    const char *person_id = NULL;
    int64_t decided_ms = 0;
    struct problem problem;
    if (!read_timestamp(request->body, &decided_ms, &problem) ||
        !input_text(data, "player_id", REQUIRED, &player_id, &problem) ||
        !input_text(data, "person_id", OPTIONAL, &person_id, &problem) ||
        (verified && !input_verification(data, &verification, &problem))) {
        request_fail(request, problem);
        return;
    }
    verification.player_id = id_parse(ID_PLAYER, player_id);
    responsible_gaming_verify((struct action){.call = request_write(request, on_verified)},
                              &verification, decided_ms, person_id);
}

void post_identity_webhook(struct rest_request *request)
{
    const char *type = NULL;
    struct problem problem;
    if (!input_text(request->body, "type", REQUIRED, &type, &problem)) {
        request_fail(request, problem);
    } else if (strcmp(type, "identity.verified") == 0 || strcmp(type, "identity.revoked") == 0) {
        take_verdict(request, strcmp(type, "identity.verified") == 0);
    } else {
        /* An error would only have the provider send it again for days. */
        request_reply_text(request, "{\"status\":\"ignored\"}");
    }
}
