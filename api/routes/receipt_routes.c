/* Signed receipts of matches, the ledger's signed head, and the keys to check them with. */
#include <stdlib.h>

#include "api/rest/request.h"
#include "api/routes/routes.h"
#include "engine/base/memory.h"
#include "ledger/seal/seal.h"
#include "lobby/audit/receipt.h"

static void get_keys(struct rest_request *request)
{
    const struct receipt_deps *deps = request->deps;
    const struct keyring *ring = deps->keys;
    json_t *keys = json_array();
    for (int i = 0; i < ring->count; i++) {
        char *pem = key_public_pem(&ring->keys[i]);
        json_array_append_new(keys, json_pack("{s:s, s:b, s:s}", "id", ring->keys[i].id, "signs",
                                              ring->signs && i == 0, "pem", pem));
        free(pem);
    }
    request_reply(request, 200, json_pack("{s:o}", "keys", keys));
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

static void send_receipt(struct rest_request *request, void *context)
{
    static const enum problem_kind PROBLEMS[] = {
        [RECEIPT_NOT_ENDED] = PROBLEM_NOT_ENDED,
        [RECEIPT_NOT_SEALED] = PROBLEM_NOT_SEALED,
        [RECEIPT_INVALID] = PROBLEM_SEAL_BROKEN,
    };
    const struct receipt_job *job = context;
    if (job->text != NULL) {
        request_reply_text(request, job->text);
    } else if (job->refusal == RECEIPT_NO_MATCH) {
        request_fail(request, problem_of_refusal(REFUSAL_NOT_FOUND));
    } else {
        request_fail(request, problem_of(PROBLEMS[job->refusal]));
    }
}

static void free_job(void *context)
{
    struct receipt_job *job = context;
    free(job->text);
    free(job);
}

static void on_receipt(struct rest_request *request, const PGresult *rows)
{
    const struct receipt_deps *deps = request->deps;
    struct receipt_job *job = memory_zeroed(1, sizeof *job);
    job->keys = deps->keys;
    request_offload(request, rows, (struct offload){issue_receipt, send_receipt, free_job, job});
}

static bool can_sign(struct rest_request *request)
{
    const struct receipt_deps *deps = request->deps;
    bool signs = deps->keys->signs;
    if (!signs) {
        request_fail(request, problem_of(PROBLEM_NO_SIGNING_KEY));
    }
    return signs;
}

static void get_receipt(struct rest_request *request)
{
    if (can_sign(request)) {
        receipt_find(request_read(request, on_receipt), request->path_id,
                     request->caller.player.id);
    }
}

static void get_staff_receipt(struct rest_request *request)
{
    if (can_sign(request)) {
        receipt_find(request_read(request, on_receipt), request->path_id, 0);
    }
}

static void on_tip(struct rest_request *request, const PGresult *rows)
{
    const struct receipt_deps *deps = request->deps;
    if (PQntuples(rows) == 0) {
        request_fail(request, problem_of(PROBLEM_NOT_SEALED));
        return;
    }
    struct seal tip = seal_read(rows, 0);
    if (seal_verify(&tip, deps->keys) == SIGNATURE_VALID) {
        request_reply(request, 200, seal_head(&tip));
    } else {
        request_fail(request, problem_of(PROBLEM_SEAL_BROKEN));
    }
}

static void get_staff_head(struct rest_request *request)
{
    if (can_sign(request)) {
        seal_find_tip(request_read(request, on_tip));
    }
}

const struct route RECEIPT_ROUTES[] = {
    {"GET", "/v1/keys", ACCESS_PUBLIC, get_keys},
    {"GET", "/v1/matches/{id}/receipt", ACCESS_PLAYER, get_receipt},
    {"GET", "/v1/staff/matches/{id}/receipt", ACCESS_FINANCE | ACCESS_AUDITOR, get_staff_receipt},
    {"GET", "/v1/staff/head", ACCESS_FINANCE | ACCESS_AUDITOR, get_staff_head},
    {0},
};
