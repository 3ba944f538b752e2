#include "api/payments/payout_sender.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "api/client/http_client.h"
#include "api/json/ids.h"
#include "engine/base/memory.h"

enum {
    /* From one node. */
    UNDER_WAY_MAX = 32
};

struct delivery {
    struct payout_sender *sender;
    int64_t withdrawal_id;
    int64_t attempt;
};

void payout_sender_init(struct payout_sender *sender, uv_loop_t *loop)
{
    sender->client = http_client_new(loop);
}

static void finish(struct delivery *delivery)
{
    struct payout_sender *sender = delivery->sender;
    free(delivery);
    if (--sender->under_way == 0 && sender->more) {
        payout_sender_tick(sender);
    }
}

/* If the report is lost, the payout only goes out once more. */
static void on_reported(void *context, const struct pg_reply *reply)
{
    (void)reply;
    finish(context);
}

static void on_response(void *context, const struct http_client_result *result)
{
    struct delivery *delivery = context;
    if (result->outcome == HTTP_CLIENT_CLOSED) {
        finish(delivery);
        return;
    }
    char refusal[sizeof "the provider answered -2147483648"];
    const char *error = result->detail;
    if (result->outcome == HTTP_CLIENT_ANSWERED) {
        (void)snprintf(refusal, sizeof refusal, "the provider answered %d",
                       result->response.status);
        error = result->response.status / 100 == 2 ? NULL : refusal;
    }
    const struct payout_sender *sender = delivery->sender;
    if (error != NULL) {
        sender->on_failure(sender->context, delivery->withdrawal_id, error);
    }
    PG_SEND(((struct pg_call){sender->writes, on_reported, delivery, PG_NODE}),
            "select report_payout($1, $2, $3, $4, $5)", PG_INT(delivery->withdrawal_id),
            PG_INT(delivery->attempt), error, PG_INT(sender->timing.retry_ms),
            PG_INT(result->retry_after_s));
}

static void deliver(struct payout_sender *sender, int64_t withdrawal_id, int64_t attempt,
                    const char *body)
{
    char id[ID_TEXT_SIZE];
    char timestamp[PG_INT_SIZE];
    char signature[WEBHOOK_SIGNATURE_SIZE];
    id_format(ID_WITHDRAWAL, withdrawal_id, id);
    pg_int_text(timestamp, time(NULL));
    webhook_sign(sender->secret, id, timestamp, body, strlen(body), signature);

    const struct http_header headers[] = {
        {"Content-Type", "application/json"},
        {"webhook-id", id},
        {"webhook-timestamp", timestamp},
        {"webhook-signature", signature},
    };
    struct http_client_request request = {
        .method = HTTP_CLIENT_POST,
        .url = sender->url,
        .headers = headers,
        .header_count = sizeof headers / sizeof headers[0],
        .body = body,
        .body_bytes = strlen(body),
        .timeout_ms = (uint32_t)sender->timing.timeout_ms,
        .status_only = true,
    };
    struct delivery *delivery = memory_zeroed(1, sizeof *delivery);
    *delivery = (struct delivery){sender, withdrawal_id, attempt};
    sender->under_way++;
    http_client_send(sender->client, &request, on_response, delivery);
}

static void report_paid(struct payout_sender *sender, int64_t withdrawal_id)
{
    struct delivery *delivery = memory_zeroed(1, sizeof *delivery);
    *delivery = (struct delivery){.sender = sender};
    sender->under_way++;
    PG_SEND(((struct pg_call){sender->writes, on_reported, delivery, PG_NODE}),
            "select receive_outcome(id, true, amount, null) from withdrawals where id = $1",
            PG_INT(withdrawal_id));
}

static void on_claimed(void *context, const struct pg_reply *reply)
{
    struct payout_sender *sender = context;
    int count = reply->status == PG_OK ? PQntuples(reply->rows) : 0;
    sender->claiming = false;
    sender->more = sender->under_way + count >= UNDER_WAY_MAX;
    for (int row = 0; row < count; row++) {
        if (sender->pays_itself) {
            report_paid(sender, pg_int(reply->rows, row, 0));
        } else {
            deliver(sender, pg_int(reply->rows, row, 0), pg_int(reply->rows, row, 1),
                    pg_text(reply->rows, row, 2));
        }
    }
}

void payout_sender_tick(struct payout_sender *sender)
{
    int room = UNDER_WAY_MAX - sender->under_way;
    if ((sender->url != NULL || sender->pays_itself) && !sender->closed && !sender->claiming &&
        room > 0 && runtime_is_ready(sender->runtime)) {
        sender->claiming = true;
        PG_SEND(((struct pg_call){sender->writes, on_claimed, sender, PG_NODE}),
                "select * from claim_payouts($1, $2, $3, $4)", PG_INT(room),
                PG_INT(sender->timing.timeout_ms), PG_INT(sender->timing.retry_ms), sender->ages);
    }
}

void payout_sender_close(struct payout_sender *sender)
{
    sender->closed = true;
    http_client_close(sender->client);
}

void payout_sender_free(struct payout_sender *sender)
{
    http_client_free(sender->client);
}
