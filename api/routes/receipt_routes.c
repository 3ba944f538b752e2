#include <stdlib.h>

#include "api/rest/request.h"
#include "api/routes/handlers.h"
#include "api/state.h"
#include "engine/base/memory.h"
#include "ledger/seal/seal.h"
#include "lobby/audit/receipt.h"

void get_keys(struct rest_request *request)
{
    const struct keyring *ring = API(request)->options.keys;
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
    struct receipt_job *job = memory_zeroed(1, sizeof *job);
    job->keys = API(request)->options.keys;
    request_offload(request, rows, (struct offload){issue_receipt, send_receipt, free_job, job});
}

static bool can_sign(struct rest_request *request)
{
    bool signs = API(request)->options.keys->signs;
    if (!signs) {
        request_fail(request, problem_of(PROBLEM_NO_SIGNING_KEY));
    }
    return signs;
}

void get_receipt(struct rest_request *request)
{
    if (can_sign(request)) {
        receipt_find(request_read(request, on_receipt), request->path_id,
                     request->caller.player.id);
    }
}

void get_staff_receipt(struct rest_request *request)
{
    if (can_sign(request)) {
        receipt_find(request_read(request, on_receipt), request->path_id, 0);
    }
}

static void on_tip(struct rest_request *request, const PGresult *rows)
{
    if (PQntuples(rows) == 0) {
        request_fail(request, problem_of(PROBLEM_NOT_SEALED));
        return;
    }
    struct seal tip = seal_read(rows, 0);
    if (seal_verify(&tip, API(request)->options.keys) == SIGNATURE_VALID) {
        request_reply(request, 200, seal_head(&tip));
    } else {
        request_fail(request, problem_of(PROBLEM_SEAL_BROKEN));
    }
}

void get_staff_head(struct rest_request *request)
{
    if (can_sign(request)) {
        seal_find_tip(request_read(request, on_tip));
    }
}
