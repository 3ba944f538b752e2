/* A worker always ends one way: its thread closes the pipe as its last act, and the loop reads to
 * the end and joins it. To stop one early, the loop shuts its database socket down, which fails
 * whatever it waits for there, and discards what it still writes. */
#include "api/rest/worker.h"

#include <fcntl.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "engine/base/memory.h"

struct worker {
    struct workers *workers;
    struct work work;
    LIST_ENTRY(worker) link;
    uv_thread_t thread;
    uv_pipe_t pipe;
    char piece[WORKER_PIECE_BYTES];

    /* The thread's, until it is joined. */
    FILE *out;
    char out_buffer[WORKER_PIECE_BYTES];
    bool succeeded;
    struct pg_error error;

    /* Only the loop sets `stopped`, and only the thread `database`: a descriptor of our own, since
     * libpq may close its one at any time. */
    uv_mutex_t mutex;
    bool stopped;
    int database;
};

/* False if it has been stopped already. */
static bool expose_socket(struct worker *worker, const PGconn *connection)
{
    uv_mutex_lock(&worker->mutex);
    worker->database = fcntl(PQsocket(connection), F_DUPFD_CLOEXEC, 0);
    bool stoppable = worker->database >= 0;
    bool stopped = worker->stopped;
    uv_mutex_unlock(&worker->mutex);
    if (!stoppable) {
        worker->error = (struct pg_error){"out of file descriptors"};
    }
    return stoppable && !stopped;
}

static void run_thread(void *argument)
{
    struct worker *worker = argument;
    struct pg_session_options options = {.real_money = worker->workers->real_money,
                                         .pooler_checked = true};
    PGconn *connection =
        pg_session_open_with(worker->workers->database_url, options, &worker->error);
    worker->succeeded =
        connection != NULL && expose_socket(worker, connection) &&
        worker->work.run(worker->work.context, connection, worker->out, &worker->error);
    PQfinish(connection);
    if (!worker->succeeded) {
        /* So that an early failure can still be answered with a status. */
        __fpurge(worker->out);
    }
    (void)fclose(worker->out);
}

static void free_worker(uv_handle_t *handle)
{
    struct worker *worker = handle->data;
    if (worker->database >= 0) {
        close(worker->database);
    }
    uv_mutex_destroy(&worker->mutex);
    free(worker);
}

static void finish(struct worker *worker)
{
    struct workers *workers = worker->workers;
    uv_thread_join(&worker->thread);
    LIST_REMOVE(worker, link);
    workers->count--;
    uv_close((uv_handle_t *)&worker->pipe, free_worker);
    if (!worker->succeeded && !worker->stopped) {
        workers->on_error(workers->context, worker->error.text);
    }
    worker->work.on_done(worker->work.context, worker->succeeded && !worker->stopped);
}

static void stop_if_unwanted(struct worker *worker)
{
    const struct reply_target *target = worker->work.target;
    if (!worker->workers->closed && http_is_awaited(target->listener->server, target->connection)) {
        return;
    }
    uv_mutex_lock(&worker->mutex);
    worker->stopped = true;
    if (worker->database >= 0) {
        shutdown(worker->database, SHUT_RDWR);
    }
    uv_mutex_unlock(&worker->mutex);
    worker_resume(worker);
}

static void on_allocate(uv_handle_t *handle, size_t suggested_bytes, uv_buf_t *buffer)
{
    (void)suggested_bytes;
    struct worker *worker = handle->data;
    *buffer = uv_buf_init(worker->piece, sizeof worker->piece);
}

static void on_read(uv_stream_t *stream, ssize_t result, const uv_buf_t *buffer)
{
    struct worker *worker = stream->data;
    if (result < 0) {
        finish(worker);
    } else if (result > 0 && !worker->stopped) {
        uv_read_stop(stream);
        worker->work.on_piece(worker->work.context, buffer->base, (size_t)result);
        stop_if_unwanted(worker);
    }
}

void worker_resume(struct worker *worker)
{
    /* Fails only if it is reading already. */
    uv_read_start((uv_stream_t *)&worker->pipe, on_allocate, on_read);
}

struct worker *worker_start(struct workers *workers, struct work work)
{
    int ends[2];
    if (workers->closed || workers->count == WORKERS_MAX || pipe2(ends, O_CLOEXEC) < 0) {
        return NULL;
    }
    struct worker *worker = memory_zeroed(1, sizeof *worker);
    worker->workers = workers;
    worker->work = work;
    worker->database = -1;
    worker->out = fdopen(ends[1], "w");
    uv_pipe_init(workers->loop, &worker->pipe, 0);
    worker->pipe.data = worker;
    if (worker->out == NULL || uv_mutex_init(&worker->mutex) < 0 ||
        uv_pipe_open(&worker->pipe, ends[0]) < 0) {
        abort();
    }
    (void)setvbuf(worker->out, worker->out_buffer, _IOFBF, sizeof worker->out_buffer);

    if (uv_thread_create(&worker->thread, run_thread, worker) < 0) {
        (void)fclose(worker->out);
        uv_close((uv_handle_t *)&worker->pipe, free_worker);
        return NULL;
    }
    LIST_INSERT_HEAD(&workers->running, worker, link);
    workers->count++;
    worker_resume(worker);
    return worker;
}

void workers_tick(struct workers *workers)
{
    for (struct worker *each = LIST_FIRST(&workers->running); each != NULL;
         each = LIST_NEXT(each, link)) {
        stop_if_unwanted(each);
    }
}

void workers_close(struct workers *workers)
{
    workers->closed = true;
    workers_tick(workers);
}
