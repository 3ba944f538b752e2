/* A transfer is added to libcurl's multi handle, which asks for sockets to be watched and for a
 * timer. Each event is handed back to it, and then finished transfers are collected. However a
 * transfer ends, it is reported from the close callback of a handle of its own: that comes once,
 * from the loop, and even after the client has closed. */
#include "api/client/http_client.h"

#include <assert.h>
#include <curl/curl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "api/client/url.h"
#include "api/net/buffer.h"
#include "api/net/http/http_writer.h"
#include "engine/base/memory.h"

enum {
    IDLE_CONNECTIONS_MAX = 8
};

/* An option that did not take could be a safeguard left off. */
#define SET(easy, option, value) require(curl_easy_setopt(easy, option, value) == CURLE_OK)

struct http_transfer {
    LIST_ENTRY(http_transfer) link;
    uv_idle_t ending;
    CURL *easy;
    struct curl_slist *request_headers;
    size_t header_room_bytes;
    size_t body_room_bytes;
    bool too_large;
    bool status_only;
    bool has_status;             /* a final one; kept only if status_only */
    char error[CURL_ERROR_SIZE]; /* libcurl's own account, if the request is from a command */
    struct buffer head;          /* names and values, each ending in a NUL */
    struct buffer body;
    struct http_client_result result;
    void (*done)(void *context, const struct http_client_result *result);
    void *context;
};

struct polled_socket {
    LIST_ENTRY(polled_socket) link;
    uv_poll_t poll;
    curl_socket_t socket;
    struct http_client *client;
};

struct http_client {
    uv_loop_t *loop;
    CURLM *multi; /* NULL once closed */
    uv_timer_t timer;
    LIST_HEAD(, http_transfer) transfers;
    size_t transfer_count;
    LIST_HEAD(, polled_socket) sockets;
};

static void require(bool succeeded)
{
    if (!succeeded) {
        abort();
    }
}

static void on_ended(uv_handle_t *handle)
{
    struct http_transfer *transfer = handle->data;
    struct http_response *response = &transfer->result.response;
    struct http_header *headers = memory_zeroed(1, (response->header_count + 1) * sizeof *headers);
    const char *text = transfer->head.data;
    for (size_t i = 0; i < response->header_count; i++) {
        headers[i].name = text;
        headers[i].value = strchr(text, '\0') + 1;
        text = strchr(headers[i].value, '\0') + 1;
    }
    if (transfer->result.outcome == HTTP_CLIENT_ANSWERED) {
        response->headers = headers;
        response->content_type = http_response_header(response, "Content-Type");
        response->body = buffer_text(&transfer->body);
        response->body_bytes = transfer->body.bytes;
    }
    transfer->done(transfer->context, &transfer->result);
    free(headers);
    buffer_release(&transfer->head);
    buffer_release(&transfer->body);
    free(transfer);
}

static void end(struct http_client *client, struct http_transfer *transfer,
                enum http_client_outcome outcome, const char *detail)
{
    if (transfer->easy != NULL) {
        curl_multi_remove_handle(client->multi, transfer->easy);
        curl_easy_cleanup(transfer->easy);
        curl_slist_free_all(transfer->request_headers);
        LIST_REMOVE(transfer, link);
        client->transfer_count--;
    }
    transfer->result.outcome = outcome;
    transfer->result.detail = detail;
    uv_idle_init(client->loop, &transfer->ending);
    transfer->ending.data = transfer;
    uv_close((uv_handle_t *)&transfer->ending, on_ended);
}

static int status_of(const struct http_transfer *transfer)
{
    long status = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &status);
    return (int)status;
}

static void keep_head(struct http_transfer *transfer)
{
    transfer->result.response.status = status_of(transfer);
    curl_off_t wait_s = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_RETRY_AFTER, &wait_s);
    transfer->result.retry_after_s = wait_s > 0 ? wait_s : 0;

    const int last_request = -1;
    struct curl_header *header = NULL;
    while ((header = curl_easy_nextheader(transfer->easy, CURLH_HEADER, last_request, header))) {
        buffer_append(&transfer->head, header->name, strlen(header->name) + 1);
        buffer_append(&transfer->head, header->value, strlen(header->value) + 1);
        transfer->result.response.header_count++;
    }
}

static void conclude(struct http_client *client, struct http_transfer *transfer, CURLcode code)
{
    if (transfer->has_status || (code == CURLE_OK && !transfer->too_large)) {
        keep_head(transfer);
        end(client, transfer, HTTP_CLIENT_ANSWERED, "Answered");
    } else if (transfer->too_large) {
        end(client, transfer, HTTP_CLIENT_TOO_LARGE, "The response is too large");
    } else if (code == CURLE_UNSUPPORTED_PROTOCOL) {
        end(client, transfer, HTTP_CLIENT_FAILED,
            "The answer is not HTTP, or redirects away from https");
    } else {
        end(client, transfer,
            code == CURLE_OPERATION_TIMEDOUT ? HTTP_CLIENT_TIMED_OUT : HTTP_CLIENT_FAILED,
            transfer->error[0] != '\0' ? transfer->error : curl_easy_strerror(code));
    }
}

static void drive(struct http_client *client, curl_socket_t socket, int events)
{
    int left = 0;
    curl_multi_socket_action(client->multi, socket, events, &left);
    for (CURLMsg *message; (message = curl_multi_info_read(client->multi, &left)) != NULL;) {
        if (message->msg == CURLMSG_DONE) {
            char *transfer = NULL;
            curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer);
            conclude(client, (struct http_transfer *)transfer, message->data.result);
        }
    }
}

static void on_timer(uv_timer_t *timer)
{
    drive(timer->data, CURL_SOCKET_TIMEOUT, 0);
}

static int on_timer_wanted(CURLM *multi, long delay_ms, void *context)
{
    (void)multi;
    struct http_client *client = context;
    if (delay_ms < 0) {
        uv_timer_stop(&client->timer);
    } else {
        /* Never 0: libuv would run a timer that restarts itself so without polling in between. */
        uv_timer_start(&client->timer, on_timer, delay_ms > 0 ? (uint64_t)delay_ms : 1, 0);
    }
    return 0;
}

static void on_ready(uv_poll_t *poll, int status, int events)
{
    struct polled_socket *polled = poll->data;
    if (status < 0) {
        /* libuv does not say what the error is. libcurl learns it by trying the socket. */
        events = UV_READABLE | UV_WRITABLE;
    }
    drive(polled->client, polled->socket,
          (events & UV_READABLE ? CURL_CSELECT_IN : 0) |
              (events & UV_WRITABLE ? CURL_CSELECT_OUT : 0));
}

static void on_poll_closed(uv_handle_t *handle)
{
    free(handle->data);
}

static void stop_polling(struct polled_socket *polled)
{
    LIST_REMOVE(polled, link);
    uv_close((uv_handle_t *)&polled->poll, on_poll_closed);
}

static int on_poll_wanted(CURL *easy, curl_socket_t socket, int what, void *context, void *known)
{
    (void)easy;
    struct http_client *client = context;
    struct polled_socket *polled = known;
    if (what == CURL_POLL_REMOVE) {
        if (polled != NULL) {
            stop_polling(polled);
        }
        return 0;
    }
    if (polled == NULL) {
        polled = memory_zeroed(1, sizeof *polled);
        if (uv_poll_init_socket(client->loop, &polled->poll, socket) != 0) {
            free(polled);
            return 0; /* This transfer times out. An error here would end all the others too. */
        }
        polled->poll.data = polled;
        polled->socket = socket;
        polled->client = client;
        LIST_INSERT_HEAD(&client->sockets, polled, link);
        curl_multi_assign(client->multi, socket, polled);
    }
    uv_poll_start(&polled->poll,
                  (what & CURL_POLL_IN ? UV_READABLE : 0) |
                      (what & CURL_POLL_OUT ? UV_WRITABLE : 0),
                  on_ready);
    return 0;
}

static bool take_room(struct http_transfer *transfer, size_t *room_bytes, size_t bytes)
{
    if (bytes > *room_bytes) {
        transfer->too_large = true;
        return false;
    }
    *room_bytes -= bytes;
    return true;
}

static size_t on_header(const char *data, size_t size, size_t count, void *context)
{
    struct http_transfer *transfer = context;
    transfer->has_status = transfer->status_only && status_of(transfer) >= 200;
    if (transfer->has_status && (data[0] == '\r' || data[0] == '\n')) {
        return 0; /* The head is over, and so is the transfer. */
    }
    return take_room(transfer, &transfer->header_room_bytes, size * count) ? size * count : 0;
}

static size_t on_body(const char *data, size_t size, size_t count, void *context)
{
    struct http_transfer *transfer = context;
    if (!take_room(transfer, &transfer->body_room_bytes, size * count)) {
        return 0;
    }
    buffer_append(&transfer->body, data, size * count);
    return size * count;
}

static void add_header(struct http_transfer *transfer, const char *line)
{
    transfer->request_headers = curl_slist_append(transfer->request_headers, line);
    require(transfer->request_headers != NULL);
}

static void set_message(struct http_transfer *transfer, const struct http_client_request *request)
{
    /* To libcurl, "Name:" leaves a header out and "Name;" sends it empty. */
    add_header(transfer, "Expect:");
    for (size_t i = 0; i < request->header_count; i++) {
        const struct http_header *header = &request->headers[i];
        struct buffer line = {0};
        if (header->value[strspn(header->value, " \t")] == '\0') {
            buffer_printf(&line, "%s;", header->name);
        } else {
            buffer_printf(&line, "%s: %s", header->name, header->value);
        }
        add_header(transfer, line.data);
        buffer_release(&line);
    }
    CURL *easy = transfer->easy;
    SET(easy, CURLOPT_URL, request->url);
    SET(easy, CURLOPT_USERAGENT, "barricade");
    SET(easy, CURLOPT_HTTPHEADER, transfer->request_headers);
    if (request->method == HTTP_CLIENT_POST) {
        SET(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body_bytes);
        SET(easy, CURLOPT_COPYPOSTFIELDS, request->body_bytes > 0 ? request->body : "");
    }
}

static void set_safeguards(CURL *easy, const struct http_client_request *request, bool loopback)
{
    SET(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    SET(easy, CURLOPT_REDIR_PROTOCOLS_STR, "https");
    SET(easy, CURLOPT_FOLLOWLOCATION, (long)(request->method == HTTP_CLIENT_GET));
    SET(easy, CURLOPT_MAXREDIRS, (long)HTTP_CLIENT_REDIRECTS_MAX);
    SET(easy, CURLOPT_SSL_VERIFYPEER, 1L);
    SET(easy, CURLOPT_SSL_VERIFYHOST, 2L);
    SET(easy, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
    SET(easy, CURLOPT_TIMEOUT_MS,
        request->timeout_ms > 0 ? (long)request->timeout_ms : HTTP_CLIENT_DEFAULT_TIMEOUT_MS);
    SET(easy, CURLOPT_NOSIGNAL, 1L);
    /* A proxy's "200 Connection established" is no answer. */
    SET(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    /* Otherwise giving up on a transfer waits for its name lookup to return. */
    SET(easy, CURLOPT_QUICK_EXIT, 1L);
    if (loopback) {
        SET(easy, CURLOPT_PROXY, "");
    }
    /* Parsing the whole bundle of authorities would stall the loop on every new connection.
     * Where libcurl knows them as a folder too, only the one needed is read. */
    char *folder = NULL;
    if (curl_easy_getinfo(easy, CURLINFO_CAPATH, &folder) == CURLE_OK && folder != NULL) {
        SET(easy, CURLOPT_CAINFO, NULL);
    }
}

static void set_for_command(struct http_transfer *transfer)
{
    CURL *easy = transfer->easy;
    SET(easy, CURLOPT_FOLLOWLOCATION, 0L);
    SET(easy, CURLOPT_PROXY, "");
    /* libcurl may repeat a request that fails on a reused connection. */
    SET(easy, CURLOPT_FORBID_REUSE, 1L);
    SET(easy, CURLOPT_ERRORBUFFER, transfer->error);
    const char *file = getenv("SSL_CERT_FILE");
    const char *folder = getenv("SSL_CERT_DIR");
    if (file != NULL) {
        SET(easy, CURLOPT_CAINFO, file);
    }
    if (folder != NULL) {
        SET(easy, CURLOPT_CAPATH, folder);
    }
}

static void launch(struct http_client *client, struct http_transfer *transfer,
                   const struct http_client_request *request, bool loopback)
{
    CURL *easy = curl_easy_init();
    require(easy != NULL);
    transfer->easy = easy;
    transfer->status_only = request->status_only;
    transfer->header_room_bytes = HTTP_CLIENT_HEADER_BYTES;
    transfer->body_room_bytes =
        request->response_bytes > 0 ? request->response_bytes : HTTP_CLIENT_DEFAULT_RESPONSE_BYTES;
    set_message(transfer, request);
    set_safeguards(easy, request, loopback);
    if (request->from_command) {
        set_for_command(transfer);
    }
    SET(easy, CURLOPT_PRIVATE, transfer);
    SET(easy, CURLOPT_HEADERFUNCTION, on_header);
    SET(easy, CURLOPT_HEADERDATA, transfer);
    SET(easy, CURLOPT_WRITEFUNCTION, on_body);
    SET(easy, CURLOPT_WRITEDATA, transfer);
    LIST_INSERT_HEAD(&client->transfers, transfer, link);
    client->transfer_count++;
    require(curl_multi_add_handle(client->multi, easy) == CURLM_OK);
}

void http_client_send(struct http_client *client, const struct http_client_request *request,
                      void (*done)(void *context, const struct http_client_result *result),
                      void *context)
{
    struct http_transfer *transfer = memory_zeroed(1, sizeof *transfer);
    transfer->done = done;
    transfer->context = context;
    struct url url;
    if (client->multi == NULL) {
        end(client, transfer, HTTP_CLIENT_CLOSED, "Shutting down");
    } else if (!url_parse(request->url, "http", &url, NULL)) {
        end(client, transfer, HTTP_CLIENT_INVALID, "The URL is not a valid http or https URL");
    } else if (!http_headers_are_safe(request->headers, request->header_count, NULL)) {
        end(client, transfer, HTTP_CLIENT_INVALID, "A header is unsafe to send");
    } else if (client->transfer_count == HTTP_CLIENT_TRANSFERS_MAX) {
        end(client, transfer, HTTP_CLIENT_BUSY, "Too many requests are under way");
    } else {
        launch(client, transfer, request, url_is_loopback(&url));
    }
}

struct http_client *http_client_new(uv_loop_t *loop)
{
    signal(SIGPIPE, SIG_IGN);
    require(curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK); /* counted, so safe to repeat */
    struct http_client *client = memory_zeroed(1, sizeof *client);
    client->loop = loop;
    uv_timer_init(loop, &client->timer);
    client->timer.data = client;
    client->multi = curl_multi_init();
    require(client->multi != NULL);
    curl_multi_setopt(client->multi, CURLMOPT_SOCKETFUNCTION, on_poll_wanted);
    curl_multi_setopt(client->multi, CURLMOPT_SOCKETDATA, client);
    curl_multi_setopt(client->multi, CURLMOPT_TIMERFUNCTION, on_timer_wanted);
    curl_multi_setopt(client->multi, CURLMOPT_TIMERDATA, client);
    curl_multi_setopt(client->multi, CURLMOPT_MAXCONNECTS, (long)IDLE_CONNECTIONS_MAX);
    return client;
}

void http_client_close(struct http_client *client)
{
    if (client->multi == NULL) {
        return;
    }
    while (!LIST_EMPTY(&client->transfers)) {
        end(client, LIST_FIRST(&client->transfers), HTTP_CLIENT_CLOSED, "Shutting down");
    }
    /* Some versions close their last sockets without a word, so let go of them first. */
    while (!LIST_EMPTY(&client->sockets)) {
        curl_multi_assign(client->multi, LIST_FIRST(&client->sockets)->socket, NULL);
        stop_polling(LIST_FIRST(&client->sockets));
    }
    curl_multi_setopt(client->multi, CURLMOPT_SOCKETFUNCTION, NULL);
    curl_multi_cleanup(client->multi);
    client->multi = NULL;
    uv_close((uv_handle_t *)&client->timer, NULL);
}

void http_client_free(struct http_client *client)
{
    if (client != NULL) {
        assert(client->multi == NULL);
        free(client);
        curl_global_cleanup();
    }
}
