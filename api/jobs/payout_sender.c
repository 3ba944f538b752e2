#include "api/jobs/payout_sender.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "api/client/http_client.h"
#include "api/json/ids.h"
#include "api/state.h"
#include "engine/base/memory.h"
#include "ledger/payments/payments.h"

struct delivery {
    struct api *api;
    int64_t withdrawal_id;
};

void payout_sender_init(struct api *api, uv_loop_t *loop)
{
    api->courier.client = http_client_new(loop);
}

static void finish(struct delivery *delivery)
{
    struct api *api = delivery->api;
    free(delivery);
    if (--api->courier.under_way == 0 && api->courier.more) {
        payout_sender_tick(api);
    }
}

/* If the report is lost, the order only goes out once more. */
static void on_reported(void *context, const struct pg_reply *reply)
{
    (void)reply;
    finish(context);
}

static void on_answer(void *context, const struct http_client_result *result)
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
    const struct api_options *options = &delivery->api->options;
    if (error != NULL) {
        options->on_order_trouble(options->context, delivery->withdrawal_id, error);
    }
    payments_report_order((struct pg_call){options->writes, on_reported, delivery, PG_NODE},
                          delivery->withdrawal_id, error, options->order_timing);
}

static void deliver(struct api *api, struct order order)
{
    char id[ID_TEXT_SIZE];
    char timestamp[PG_INT_SIZE];
    char signature[WEBHOOK_SIGNATURE_SIZE];
    id_format(ID_WITHDRAWAL, order.withdrawal_id, id);
    pg_int_text(timestamp, time(NULL));
    webhook_sign(&api->options.payments_secret, id, timestamp, order.body, strlen(order.body),
                 signature);

    const struct http_header headers[] = {
        {"Content-Type", "application/json"},
        {"webhook-id", id},
        {"webhook-timestamp", timestamp},
        {"webhook-signature", signature},
    };
    struct http_client_request request = {
        .method = HTTP_CLIENT_POST,
        .url = api->options.payouts_url,
        .headers = headers,
        .header_count = sizeof headers / sizeof headers[0],
        .body = order.body,
        .body_bytes = strlen(order.body),
        .timeout_ms = (uint32_t)api->options.order_timing.timeout_ms,
    };
    struct delivery *delivery = memory_zeroed(1, sizeof *delivery);
    *delivery = (struct delivery){api, order.withdrawal_id};
    api->courier.under_way++;
    http_client_send(api->courier.client, &request, on_answer, delivery);
}

static void on_claimed(void *context, const struct pg_reply *reply)
{
    struct api *api = context;
    int count = reply->status == PG_OK ? PQntuples(reply->rows) : 0;
    api->courier.claiming = false;
    api->courier.more = api->courier.under_way + count >= PAYOUT_SENDER_ORDERS_MAX;
    for (int row = 0; row < count; row++) {
        deliver(api, payments_read_order(reply->rows, row));
    }
}

void payout_sender_tick(struct api *api)
{
    struct payout_sender *courier = &api->courier;
    int room = PAYOUT_SENDER_ORDERS_MAX - courier->under_way;
    if (api->options.payouts_url != NULL && !courier->closed && !courier->claiming && room > 0 &&
        runtime_is_ready(api->runtime)) {
        courier->claiming = true;
        payments_claim_orders((struct pg_call){api->options.writes, on_claimed, api, PG_NODE}, room,
                              api->options.order_timing);
    }
}

void payout_sender_close(struct api *api)
{
    api->courier.closed = true;
    http_client_close(api->courier.client);
}

void payout_sender_free(struct api *api)
{
    http_client_free(api->courier.client);
}
