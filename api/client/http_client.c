/* A transfer is added to libcurl's multi handle, which asks for sockets to be watched and for a
 * timer. Each event is handed back to it, and then finished transfers are collected. However a
 * transfer ends, it is reported from the close callback of a handle of its own: that comes once,
 * from the loop, and even after the fetcher has closed. */
#include "api/client/http_client.h"

#include <arpa/inet.h>
#include <assert.h>
#include <curl/curl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/queue.h>

#include "api/net/buffer.h"
#include "api/net/http/http_writer.h"
#include "engine/base/memory.h"

enum {
    IDLE_CONNECTIONS_MAX = 8
};

/* An option that did not take could be a safeguard left off. */
#define SET(easy, option, value) require(curl_easy_setopt(easy, option, value) == CURLE_OK)

struct transfer {
    LIST_ENTRY(transfer) link;
    uv_idle_t ending;
    CURL *easy;
    struct curl_slist *request_headers;
    size_t header_room_bytes;
    size_t body_room_bytes;
    bool too_large;
    struct buffer head; /* names and values, each ending in a NUL */
    struct buffer body;
    struct fetch_result result;
    void (*done)(void *context, const struct fetch_result *result);
    void *context;
};

struct watch {
    LIST_ENTRY(watch) link;
    uv_poll_t poll;
    curl_socket_t socket;
    struct fetcher *fetcher;
};

struct fetcher {
    uv_loop_t *loop;
    CURLM *multi; /* NULL once closed */
    uv_timer_t timer;
    LIST_HEAD(, transfer) transfers;
    size_t transfer_count;
    LIST_HEAD(, watch) watches;
};

static void require(bool succeeded)
{
    if (!succeeded) {
        abort();
    }
}

static bool is_loopback(const char *host)
{
    struct in_addr address;
    if (inet_pton(AF_INET, host, &address) == 1) {
        return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    }
    return strcasecmp(host, "localhost") == 0 || strcmp(host, "[::1]") == 0;
}

static enum fetch_url_kind classify(const char *url, bool *loopback)
{
    bool secure = strncasecmp(url, "https://", strlen("https://")) == 0;
    if (!secure && strncasecmp(url, "http://", strlen("http://")) != 0) {
        return FETCH_URL_INVALID;
    }
    CURLU *parsed = curl_url();
    require(parsed != NULL);
    char *host = NULL;
    enum fetch_url_kind kind = FETCH_URL_INVALID;
    if (curl_url_set(parsed, CURLUPART_URL, url, 0) == CURLUE_OK &&
        curl_url_get(parsed, CURLUPART_HOST, &host, 0) == CURLUE_OK) {
        *loopback = is_loopback(host);
        kind = secure ? FETCH_URL_HTTPS : *loopback ? FETCH_URL_LOOPBACK_HTTP : FETCH_URL_HTTP;
    }
    curl_free(host);
    curl_url_cleanup(parsed);
    return kind;
}

enum fetch_url_kind fetch_url_kind(const char *url)
{
    bool loopback = false;
    return classify(url, &loopback);
}

static void on_ended(uv_handle_t *handle)
{
    struct transfer *transfer = handle->data;
    struct http_response *response = &transfer->result.response;
    struct http_header *headers = memory_zeroed(1, (response->header_count + 1) * sizeof *headers);
    const char *text = transfer->head.data;
    for (size_t i = 0; i < response->header_count; i++) {
        headers[i].name = text;
        headers[i].value = strchr(text, '\0') + 1;
        text = strchr(headers[i].value, '\0') + 1;
    }
    if (transfer->result.outcome == FETCH_ANSWERED) {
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

static void end(struct fetcher *fetcher, struct transfer *transfer, enum fetch_outcome outcome,
                const char *detail)
{
    if (transfer->easy != NULL) {
        curl_multi_remove_handle(fetcher->multi, transfer->easy);
        curl_easy_cleanup(transfer->easy);
        curl_slist_free_all(transfer->request_headers);
        LIST_REMOVE(transfer, link);
        fetcher->transfer_count--;
    }
    transfer->result.outcome = outcome;
    transfer->result.detail = detail;
    uv_idle_init(fetcher->loop, &transfer->ending);
    transfer->ending.data = transfer;
    uv_close((uv_handle_t *)&transfer->ending, on_ended);
}

static void keep_head(struct transfer *transfer)
{
    long status = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &status);
    transfer->result.response.status = (int)status;

    const int last_request = -1;
    struct curl_header *header = NULL;
    while ((header = curl_easy_nextheader(transfer->easy, CURLH_HEADER, last_request, header))) {
        buffer_append(&transfer->head, header->name, strlen(header->name) + 1);
        buffer_append(&transfer->head, header->value, strlen(header->value) + 1);
        transfer->result.response.header_count++;
    }
}

static void conclude(struct fetcher *fetcher, struct transfer *transfer, CURLcode code)
{
    if (transfer->too_large) {
        end(fetcher, transfer, FETCH_TOO_LARGE, "The response is too large");
    } else if (code == CURLE_OK) {
        keep_head(transfer);
        end(fetcher, transfer, FETCH_ANSWERED, "Answered");
    } else if (code == CURLE_UNSUPPORTED_PROTOCOL) {
        end(fetcher, transfer, FETCH_FAILED,
            "The answer is not HTTP, or redirects away from https");
    } else {
        end(fetcher, transfer, code == CURLE_OPERATION_TIMEDOUT ? FETCH_TIMED_OUT : FETCH_FAILED,
            curl_easy_strerror(code));
    }
}

static void drive(struct fetcher *fetcher, curl_socket_t socket, int events)
{
    int left = 0;
    curl_multi_socket_action(fetcher->multi, socket, events, &left);
    for (CURLMsg *message; (message = curl_multi_info_read(fetcher->multi, &left)) != NULL;) {
        if (message->msg == CURLMSG_DONE) {
            char *transfer = NULL;
            curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer);
            conclude(fetcher, (struct transfer *)transfer, message->data.result);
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
    struct fetcher *fetcher = context;
    if (delay_ms < 0) {
        uv_timer_stop(&fetcher->timer);
    } else {
        /* Never 0: libuv would run a timer that restarts itself so without polling in between. */
        uv_timer_start(&fetcher->timer, on_timer, delay_ms > 0 ? (uint64_t)delay_ms : 1, 0);
    }
    return 0;
}

static void on_ready(uv_poll_t *poll, int status, int events)
{
    struct watch *watch = poll->data;
    if (status < 0) {
        /* libuv does not say what the error is. libcurl learns it by trying the socket. */
        events = UV_READABLE | UV_WRITABLE;
    }
    drive(watch->fetcher, watch->socket,
          (events & UV_READABLE ? CURL_CSELECT_IN : 0) |
              (events & UV_WRITABLE ? CURL_CSELECT_OUT : 0));
}

static void on_watch_closed(uv_handle_t *handle)
{
    free(handle->data);
}

static void unwatch(struct watch *watch)
{
    LIST_REMOVE(watch, link);
    uv_close((uv_handle_t *)&watch->poll, on_watch_closed);
}

static int on_watch_wanted(CURL *easy, curl_socket_t socket, int what, void *context, void *known)
{
    (void)easy;
    struct fetcher *fetcher = context;
    struct watch *watch = known;
    if (what == CURL_POLL_REMOVE) {
        if (watch != NULL) {
            unwatch(watch);
        }
        return 0;
    }
    if (watch == NULL) {
        watch = memory_zeroed(1, sizeof *watch);
        if (uv_poll_init_socket(fetcher->loop, &watch->poll, socket) != 0) {
            free(watch);
            return 0; /* This transfer times out. An error here would end all the others too. */
        }
        watch->poll.data = watch;
        watch->socket = socket;
        watch->fetcher = fetcher;
        LIST_INSERT_HEAD(&fetcher->watches, watch, link);
        curl_multi_assign(fetcher->multi, socket, watch);
    }
    uv_poll_start(&watch->poll,
                  (what & CURL_POLL_IN ? UV_READABLE : 0) |
                      (what & CURL_POLL_OUT ? UV_WRITABLE : 0),
                  on_ready);
    return 0;
}

static bool take_room(struct transfer *transfer, size_t *room_bytes, size_t bytes)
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
    (void)data;
    struct transfer *transfer = context;
    return take_room(transfer, &transfer->header_room_bytes, size * count) ? size * count : 0;
}

static size_t on_body(const char *data, size_t size, size_t count, void *context)
{
    struct transfer *transfer = context;
    if (!take_room(transfer, &transfer->body_room_bytes, size * count)) {
        return 0;
    }
    buffer_append(&transfer->body, data, size * count);
    return size * count;
}

static void add_header(struct transfer *transfer, const char *line)
{
    transfer->request_headers = curl_slist_append(transfer->request_headers, line);
    require(transfer->request_headers != NULL);
}

static void set_message(struct transfer *transfer, const struct fetch_request *request)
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
    if (request->method == FETCH_POST) {
        SET(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body_bytes);
        SET(easy, CURLOPT_COPYPOSTFIELDS, request->body_bytes > 0 ? request->body : "");
    }
}

static void set_safeguards(CURL *easy, const struct fetch_request *request, bool loopback)
{
    SET(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    SET(easy, CURLOPT_REDIR_PROTOCOLS_STR, "https");
    SET(easy, CURLOPT_FOLLOWLOCATION, (long)(request->method == FETCH_GET));
    SET(easy, CURLOPT_MAXREDIRS, (long)FETCH_REDIRECTS_MAX);
    SET(easy, CURLOPT_SSL_VERIFYPEER, 1L);
    SET(easy, CURLOPT_SSL_VERIFYHOST, 2L);
    SET(easy, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
    SET(easy, CURLOPT_TIMEOUT_MS,
        request->timeout_ms > 0 ? (long)request->timeout_ms : FETCH_DEFAULT_TIMEOUT_MS);
    SET(easy, CURLOPT_NOSIGNAL, 1L);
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

static void launch(struct fetcher *fetcher, struct transfer *transfer,
                   const struct fetch_request *request, bool loopback)
{
    CURL *easy = curl_easy_init();
    require(easy != NULL);
    transfer->easy = easy;
    transfer->header_room_bytes = FETCH_HEADER_BYTES;
    transfer->body_room_bytes =
        request->response_bytes > 0 ? request->response_bytes : FETCH_DEFAULT_RESPONSE_BYTES;
    set_message(transfer, request);
    set_safeguards(easy, request, loopback);
    SET(easy, CURLOPT_PRIVATE, transfer);
    SET(easy, CURLOPT_HEADERFUNCTION, on_header);
    SET(easy, CURLOPT_HEADERDATA, transfer);
    SET(easy, CURLOPT_WRITEFUNCTION, on_body);
    SET(easy, CURLOPT_WRITEDATA, transfer);
    LIST_INSERT_HEAD(&fetcher->transfers, transfer, link);
    fetcher->transfer_count++;
    require(curl_multi_add_handle(fetcher->multi, easy) == CURLM_OK);
}

void fetch_start(struct fetcher *fetcher, const struct fetch_request *request,
                 void (*done)(void *context, const struct fetch_result *result), void *context)
{
    struct transfer *transfer = memory_zeroed(1, sizeof *transfer);
    transfer->done = done;
    transfer->context = context;
    bool loopback = false;
    if (fetcher->multi == NULL) {
        end(fetcher, transfer, FETCH_CLOSED, "Shutting down");
    } else if (classify(request->url, &loopback) == FETCH_URL_INVALID) {
        end(fetcher, transfer, FETCH_INVALID, "The URL is not a valid http or https URL");
    } else if (!http_headers_are_safe(request->headers, request->header_count, NULL)) {
        end(fetcher, transfer, FETCH_INVALID, "A header is unsafe to send");
    } else if (fetcher->transfer_count == FETCH_TRANSFERS_MAX) {
        end(fetcher, transfer, FETCH_BUSY, "Too many requests are under way");
    } else {
        launch(fetcher, transfer, request, loopback);
    }
}

struct fetcher *fetcher_new(uv_loop_t *loop)
{
    signal(SIGPIPE, SIG_IGN);
    require(curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK); /* counted, so safe to repeat */
    struct fetcher *fetcher = memory_zeroed(1, sizeof *fetcher);
    fetcher->loop = loop;
    uv_timer_init(loop, &fetcher->timer);
    fetcher->timer.data = fetcher;
    fetcher->multi = curl_multi_init();
    require(fetcher->multi != NULL);
    curl_multi_setopt(fetcher->multi, CURLMOPT_SOCKETFUNCTION, on_watch_wanted);
    curl_multi_setopt(fetcher->multi, CURLMOPT_SOCKETDATA, fetcher);
    curl_multi_setopt(fetcher->multi, CURLMOPT_TIMERFUNCTION, on_timer_wanted);
    curl_multi_setopt(fetcher->multi, CURLMOPT_TIMERDATA, fetcher);
    curl_multi_setopt(fetcher->multi, CURLMOPT_MAXCONNECTS, (long)IDLE_CONNECTIONS_MAX);
    return fetcher;
}

void fetcher_close(struct fetcher *fetcher)
{
    if (fetcher->multi == NULL) {
        return;
    }
    while (!LIST_EMPTY(&fetcher->transfers)) {
        end(fetcher, LIST_FIRST(&fetcher->transfers), FETCH_CLOSED, "Shutting down");
    }
    /* Some versions close their last sockets without a word, so let go of them first. */
    while (!LIST_EMPTY(&fetcher->watches)) {
        curl_multi_assign(fetcher->multi, LIST_FIRST(&fetcher->watches)->socket, NULL);
        unwatch(LIST_FIRST(&fetcher->watches));
    }
    curl_multi_setopt(fetcher->multi, CURLMOPT_SOCKETFUNCTION, NULL);
    curl_multi_cleanup(fetcher->multi);
    fetcher->multi = NULL;
    uv_close((uv_handle_t *)&fetcher->timer, NULL);
}

void fetcher_free(struct fetcher *fetcher)
{
    if (fetcher != NULL) {
        assert(fetcher->multi == NULL);
        free(fetcher);
        curl_global_cleanup();
    }
}
