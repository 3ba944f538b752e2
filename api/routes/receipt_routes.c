#include <stdlib.h>

#include "api/routes/handlers.h"
#include "api/routes/offload.h"
#include "api/state.h"
#include "engine/base/memory.h"
#include "ledger/seal/seal.h"
#include "lobby/audit/receipt.h"

void get_keys(struct exchange *exchange)
{
    const struct keyring *ring = exchange->api->options.keys;
    json_t *keys = json_array();
    for (int i = 0; i < ring->count; i++) {
        char *pem = key_public_pem(&ring->keys[i]);
        json_array_append_new(keys, json_pack("{s:s, s:b, s:s}", "id", ring->keys[i].id, "signs",
                                              ring->signs && i == 0, "pem", pem));
        free(pem);
    }
    exchange_reply(exchange, 200, json_pack("{s:o}", "keys", keys));
}

struct receipt_job {
    const struct keyring *keys;
    char *text; /* NULL if it is refused */
    enum receipt_refusal refusal;
};

static void issue_receipt(void *context, const PGresult *rows)
{
    struct receipt_job *job = context;
    json_t *receipt = receipt_issue(rows, job->keys, &job->refusal);
    job->text = receipt != NULL ? reply_text(receipt) : NULL;
}

static void send_receipt(struct exchange *exchange, void *context)
{
    static const enum problem_kind PROBLEMS[] = {
        [RECEIPT_NOT_ENDED] = PROBLEM_NOT_ENDED,
        [RECEIPT_NOT_SEALED] = PROBLEM_NOT_SEALED,
        [RECEIPT_UNSOUND] = PROBLEM_SEAL_BROKEN,
    };
    const struct receipt_job *job = context;
    if (job->text != NULL) {
        exchange_reply_text(exchange, job->text);
    } else if (job->refusal == RECEIPT_NO_MATCH) {
        exchange_fail(exchange, problem_of_refusal(REFUSAL_NOT_FOUND));
    } else {
        exchange_fail(exchange, problem_of(PROBLEMS[job->refusal]));
    }
}

static void free_job(void *context)
{
    struct receipt_job *job = context;
    free(job->text);
    free(job);
}

static void on_receipt(struct exchange *exchange, const PGresult *rows)
{
    struct receipt_job *job = memory_zeroed(1, sizeof *job);
    job->keys = exchange->api->options.keys;
    offload_start(exchange, rows, (struct offload){issue_receipt, send_receipt, free_job, job});
}

static bool can_sign(struct exchange *exchange)
{
    bool signs = exchange->api->options.keys->signs;
    if (!signs) {
        exchange_fail(exchange, problem_of(PROBLEM_NO_SIGNING_KEY));
    }
    return signs;
}

void get_receipt(struct exchange *exchange)
{
    if (can_sign(exchange)) {
        receipt_find(exchange_read(exchange, on_receipt), exchange->path_id,
                     exchange->caller.player.id);
    }
}

void get_staff_receipt(struct exchange *exchange)
{
    if (can_sign(exchange)) {
        receipt_find(exchange_read(exchange, on_receipt), exchange->path_id, 0);
    }
}

static void on_tip(struct exchange *exchange, const PGresult *rows)
{
    if (PQntuples(rows) == 0) {
        exchange_fail(exchange, problem_of(PROBLEM_NOT_SEALED));
        return;
    }
    struct seal tip = seal_read(rows, 0);
    if (seal_verify(&tip, exchange->api->options.keys) == KEY_VALID) {
        exchange_reply(exchange, 200, seal_head(&tip));
    } else {
        exchange_fail(exchange, problem_of(PROBLEM_SEAL_BROKEN));
    }
}

void get_staff_head(struct exchange *exchange)
{
    if (can_sign(exchange)) {
        seal_find_tip(exchange_read(exchange, on_tip));
    }
}
