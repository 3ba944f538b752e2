#include "api/routes/download.h"

#include <stdlib.h>
#include <string.h>

#include "api/state.h"
#include "engine/base/memory.h"

enum {
    DISPOSITION_SIZE = 96
};

struct download {
    struct rest_request *request;
    struct download_file file;
    void *subject;
    struct worker *worker;
    bool begun;
};

static bool write_file(void *context, PGconn *connection, FILE *out, struct pg_error *error)
{
    const struct download *download = context;
    return download->file.write(connection, download->subject, out, error);
}

static void on_taken(void *context)
{
    const struct download *download = context;
    worker_resume(download->worker);
}

static void begin_once(struct download *download)
{
    if (download->begun) {
        return;
    }
    download->begun = true;
    char disposition[DISPOSITION_SIZE];
    (void)snprintf(disposition, sizeof disposition, "attachment; filename=\"%s.%s\"",
                   download->file.name, download->file.extension);
    reply_begin(&download->request->target, download->file.content_type, disposition,
                (struct http_flow){on_taken, download});
}

static void on_piece(void *context, const char *data, size_t bytes)
{
    struct download *download = context;
    const struct reply_target *target = &download->request->target;
    begin_once(download);
    http_continue(target->listener->server, target->connection, data, bytes);
}

static void free_download(struct download *download)
{
    free(download->subject);
    free(download);
}

static void on_done(void *context, bool whole)
{
    struct download *download = context;
    struct rest_request *request = download->request;
    if (whole || download->begun) {
        begin_once(download);
        http_end(request->target.listener->server, request->target.connection, whole);
        request_free(request);
    } else {
        request_reject(request, problem_of(PROBLEM_UNAVAILABLE));
    }
    free_download(download);
}

void download_start(struct rest_request *request, struct download_file file)
{
    struct download *download = memory_zeroed(1, sizeof *download);
    download->request = request;
    download->file = file;
    download->subject =
        memcpy(memory_zeroed(1, file.subject_bytes), file.subject, file.subject_bytes);
    struct work work = {&request->target, download, write_file, on_piece, on_done};
    download->worker = worker_start(&API(request)->workers, work);
    if (download->worker == NULL) {
        free_download(download);
        request_reject(request, problem_of(PROBLEM_BUSY));
    }
}
