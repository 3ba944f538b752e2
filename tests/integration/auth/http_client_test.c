#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <curl/curl.h>
#include <openssl/ec.h>
#include <openssl/ssl.h>
#include <string.h>
#include <unistd.h>

#include "api/client/http_client.h"
#include "api/net/buffer.h"
#include "engine/base/memory.h"
#include "tests/integration/auth/site.h"

struct rig {
    struct site site;
    struct http_client *client;
    int requests;
    int started;
    int finished;
    int outcomes[HTTP_CLIENT_CLOSED + 1];

    /* Of the last result. */
    const char *detail;
    int status;
    struct buffer body;
    char echo[64];
};

static void on_request(void *context, uint64_t id, const struct http_request *request)
{
    struct rig *rig = context;
    rig->requests++;
    const char *note = http_request_header(request, "Note");
    char echo[64];
    snprintf(echo, sizeof echo, "%s [%s]", request->method, note != NULL ? note : "absent");
    struct http_header header = {"Echo", echo};
    struct http_response response = {.status = 201,
                                     .headers = &header,
                                     .header_count = 1,
                                     .body = request->body,
                                     .body_bytes = request->body_bytes};
    struct buffer padding = {0};
    if (strcmp(request->path, "/redirect") == 0) {
        response.status = 307;
        header = (struct http_header){"Location", request->query};
    } else if (strcmp(request->path, "/long-header") == 0) {
        buffer_printf(&padding, "%0*d", HTTP_CLIENT_HEADER_BYTES, 0);
        header.value = padding.data;
    }
    if (strcmp(request->path, "/stall") != 0) {
        http_reply(rig->site.server, id, &response);
    }
    buffer_release(&padding);
}

static void on_done(void *context, const struct http_client_result *result)
{
    struct rig *rig = context;
    rig->finished++;
    rig->outcomes[result->outcome]++;
    rig->detail = result->detail;
    rig->status = result->response.status;
    buffer_release(&rig->body);
    buffer_append(&rig->body, result->response.body, result->response.body_bytes);
    const char *echo = http_response_header(&result->response, "echo");
    snprintf(rig->echo, sizeof rig->echo, "%s", echo != NULL ? echo : "");
}

/* A URL that is only a path is the site's. */
static void start(struct rig *rig, struct http_client_request request)
{
    struct buffer url = {0};
    buffer_printf(&url, "%s%s", request.url[0] == '/' ? rig->site.url : "", request.url);
    request.url = url.data;
    int before = rig->finished;
    rig->started++;
    http_client_send(rig->client, &request, on_done, rig);
    assert_int_equal(rig->finished, before);
    buffer_release(&url);
}

static void expect(struct rig *rig, struct http_client_request request,
                   enum http_client_outcome outcome)
{
    int before = rig->outcomes[outcome];
    start(rig, request);
    site_await(&rig->site, &rig->finished, rig->finished + 1);
    if (rig->outcomes[outcome] != before + 1) {
        fail_msg("%s: %s", request.url, rig->detail);
    }
}

static int set_up(void **state)
{
    struct rig *rig = memory_zeroed(1, sizeof *rig);
    site_open(&rig->site, on_request, rig);
    rig->client = http_client_new(&rig->site.loop);
    *state = rig;
    return 0;
}

static int tear_down(void **state)
{
    struct rig *rig = *state;
    http_client_close(rig->client);
    site_close(&rig->site);
    http_client_free(rig->client);
    assert_int_equal(rig->finished, rig->started);
    buffer_release(&rig->body);
    free(rig);
    return 0;
}

/* A loopback port of our own, on which nothing listens yet. */
static int bind_port(const char *scheme, char url[SITE_URL_BYTES])
{
    int descriptor = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t bytes = sizeof address;
    assert_int_equal(bind(descriptor, (struct sockaddr *)&address, bytes), 0);
    assert_int_equal(getsockname(descriptor, (struct sockaddr *)&address, &bytes), 0);
    snprintf(url, SITE_URL_BYTES, "%s://127.0.0.1:%d/", scheme, ntohs(address.sin_port));
    return descriptor;
}

static void headers_and_bodies_go_both_ways(void **state)
{
    struct rig *rig = *state;
    struct http_header note = {"Note", "hello"};
    struct http_client_request request = {.method = HTTP_CLIENT_POST,
                                          .url = "/",
                                          .headers = &note,
                                          .header_count = 1,
                                          .body = "a\0b",
                                          .body_bytes = 3};
    expect(rig, request, HTTP_CLIENT_ANSWERED);
    assert_int_equal(rig->status, 201);
    assert_string_equal(rig->echo, "POST [hello]");
    assert_int_equal(rig->body.bytes, 3);
    assert_memory_equal(rig->body.data, "a\0b", 3);

    note.value = "";
    request.body = NULL;
    request.body_bytes = 0;
    expect(rig, request, HTTP_CLIENT_ANSWERED);
    assert_string_equal(rig->echo, "POST []");

    expect(rig, (struct http_client_request){.url = "/"}, HTTP_CLIENT_ANSWERED);
    assert_string_equal(rig->echo, "GET [absent]");
}

static void other_schemes_and_unsafe_headers_are_not_sent(void **state)
{
    struct rig *rig = *state;
    char url[SITE_URL_BYTES];
    snprintf(url, sizeof url, "gopher://%s/", net_server_address(rig->site.server));
    expect(rig, (struct http_client_request){.url = url}, HTTP_CLIENT_INVALID);
    expect(rig, (struct http_client_request){.url = net_server_address(rig->site.server)},
           HTTP_CLIENT_INVALID);
    const struct http_header split = {"Note", "a\r\nOther: b"};
    expect(rig, (struct http_client_request){.url = "/", .headers = &split, .header_count = 1},
           HTTP_CLIENT_INVALID);
    assert_int_equal(rig->requests, 0);
}

static void size_and_time_are_bounded(void **state)
{
    struct rig *rig = *state;
    struct http_client_request request = {.method = HTTP_CLIENT_POST,
                                          .url = "/",
                                          .body = "1234",
                                          .body_bytes = 4,
                                          .response_bytes = 4};
    expect(rig, request, HTTP_CLIENT_ANSWERED);
    request.response_bytes = 3;
    expect(rig, request, HTTP_CLIENT_TOO_LARGE);
    expect(rig, (struct http_client_request){.url = "/long-header"}, HTTP_CLIENT_TOO_LARGE);
    expect(rig, (struct http_client_request){.url = "/stall", .timeout_ms = 50},
           HTTP_CLIENT_TIMED_OUT);
}

static void a_refused_connection_fails(void **state)
{
    char url[SITE_URL_BYTES];
    int port = bind_port("http", url);
    expect(*state, (struct http_client_request){.url = url}, HTTP_CLIENT_FAILED);
    close(port);
}

static void a_loopback_host_is_reached_without_the_proxy(void **state)
{
    char url[SITE_URL_BYTES];
    int port = bind_port("http", url);
    setenv("http_proxy", url, 1);
    expect(*state, (struct http_client_request){.url = "/"}, HTTP_CLIENT_ANSWERED);
    unsetenv("http_proxy");
    close(port);
}

static void no_redirect_leads_to_plain_http(void **state)
{
    struct rig *rig = *state;
    expect(rig, (struct http_client_request){.url = "/redirect?/"}, HTTP_CLIENT_FAILED);
    expect(rig, (struct http_client_request){.method = HTTP_CLIENT_POST, .url = "/redirect?/"},
           HTTP_CLIENT_ANSWERED);
    assert_int_equal(rig->status, 307);
    assert_int_equal(rig->requests, 2);
}

/* Offers one connection a self-signed certificate for the right address. */
static void serve_tls(void *listener)
{
    EVP_PKEY *key = EVP_EC_gen("P-256");
    X509 *certificate = X509_new();
    X509_NAME *name = X509_get_subject_name(certificate);
    X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, (const unsigned char *)"127.0.0.1", -1, -1,
                               0);
    X509_set_issuer_name(certificate, name);
    X509_gmtime_adj(X509_getm_notBefore(certificate), 0);
    X509_gmtime_adj(X509_getm_notAfter(certificate), 3600);
    X509_set_pubkey(certificate, key);
    X509_sign(certificate, key, EVP_sha256());
    SSL_CTX *settings = SSL_CTX_new(TLS_server_method());
    SSL_CTX_use_certificate(settings, certificate);
    SSL_CTX_use_PrivateKey(settings, key);

    int peer = accept(*(int *)listener, NULL, NULL);
    SSL *connection = SSL_new(settings);
    SSL_set_fd(connection, peer);
    SSL_accept(connection);
    SSL_free(connection);
    close(peer);
    SSL_CTX_free(settings);
    X509_free(certificate);
    EVP_PKEY_free(key);
}

static void a_redirect_to_https_is_followed_and_its_certificate_checked(void **state)
{
    struct rig *rig = *state;
    char url[SITE_URL_BYTES];
    int listener = bind_port("https", url);
    assert_int_equal(listen(listener, 1), 0);
    uv_thread_t thread;
    assert_int_equal(uv_thread_create(&thread, serve_tls, &listener), 0);
    char path[2 * SITE_URL_BYTES];
    snprintf(path, sizeof path, "/redirect?%s", url);
    expect(rig, (struct http_client_request){.url = path}, HTTP_CLIENT_FAILED);
    assert_string_equal(rig->detail, curl_easy_strerror(CURLE_PEER_FAILED_VERIFICATION));
    uv_thread_join(&thread);
    close(listener);
}

static void transfers_are_bounded_and_a_close_ends_them_all(void **state)
{
    struct rig *rig = *state;
    for (int i = 0; i < HTTP_CLIENT_TRANSFERS_MAX; i++) {
        start(rig, (struct http_client_request){.url = "/stall", .timeout_ms = SITE_PATIENCE_MS});
    }
    expect(rig, (struct http_client_request){.url = "/"}, HTTP_CLIENT_BUSY);
    site_await(&rig->site, &rig->requests, 1);
    http_client_close(rig->client);
    assert_int_equal(rig->finished, 1);
    site_await(&rig->site, &rig->outcomes[HTTP_CLIENT_CLOSED], HTTP_CLIENT_TRANSFERS_MAX);
    expect(rig, (struct http_client_request){.url = "/"}, HTTP_CLIENT_CLOSED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(headers_and_bodies_go_both_ways, set_up, tear_down),
        cmocka_unit_test_setup_teardown(other_schemes_and_unsafe_headers_are_not_sent, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(size_and_time_are_bounded, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_refused_connection_fails, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_loopback_host_is_reached_without_the_proxy, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(no_redirect_leads_to_plain_http, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_redirect_to_https_is_followed_and_its_certificate_checked,
                                        set_up, tear_down),
        cmocka_unit_test_setup_teardown(transfers_are_bounded_and_a_close_ends_them_all, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
