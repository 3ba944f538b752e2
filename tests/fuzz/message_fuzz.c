/* A socket message is either read whole or refused with a problem that is safe to send, and the
 * other text that clients control is read without a fault. */
// Uses: api
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "api/json/ids.h"
#include "api/json/rfc3339.h"
#include "api/rest/client_address.h"
#include "api/ws/message.h"
#include "tests/fuzz/fuzz.h"

const struct fuzz_seed fuzz_seeds[] = {
    FUZZ_SEED("{\"type\":\"move\",\"id\":\"m_12\",\"ply\":3,\"move\":\"e3h\"}"),
    FUZZ_SEED("{\"type\":\"attach\",\"id\":\"m_9007199254740991\",\"after\":0}"),
    FUZZ_SEED("{\"type\":\"auth\",\"token\":\"bar_\\u00e9\",\"x\":[[{\"y\":1e3}]]}"),
    FUZZ_SEED("{\"type\":\"pong\",\"n\":-9223372036854775808}"),
    FUZZ_SEED("{\"n\": 100000000000000, \"type\": \"pong\"}"),
    FUZZ_SEED("{\"type\":\"subscribe\",\"topic\":\"lobbies\"}"),
    FUZZ_SEED("2026-02-28T23:59:60.1234+05:30"),
    FUZZ_SEED("192.0.2.1:80, [2001:db8::1]:443, 10.0.0.1"),
    FUZZ_SEED("https://example.com:8443"),
    {0},
};

static void check_message(const char *text, size_t bytes)
{
    struct message message;
    struct problem problem;
    if (!message_parse(&(struct websocket_message){text, bytes, false}, &message, &problem)) {
        json_t *json = problem_json(&problem);
        assert(json != NULL && problem.status >= 400 && problem.status < 500);
        json_decref(json);
    } else if (message.kind == MESSAGE_REQUEST) {
        char id[ID_TEXT_SIZE];
        const char *sent = json_string_value(json_object_get(message.json, "id"));
        assert(strcmp(id_format(ID_MATCH, message.request.match_id, id), sent) == 0);
        assert(message.request.after >= AFTER_NOTHING);
    } else {
        assert(message.kind != MESSAGE_UNKNOWN);
        assert((message.kind == MESSAGE_AUTH) == (message.token != NULL));
    }
    json_decref(message.json);
}

/* Whatever the fast parser reads, the full one reads the same. */
static void check_fast_parser(const char *text, size_t bytes)
{
    struct websocket_message raw = {text, bytes, false};
    struct message fast;
    if (!message_parse_fast(&raw, &fast)) {
        return;
    }
    struct message parsed;
    struct problem problem;
    bool readable = message_parse(&raw, &parsed, &problem);
    const struct match_request *a = &fast.request;
    const struct match_request *b = &parsed.request;
    assert(readable && fast.kind == parsed.kind && fast.n == parsed.n);
    assert(a->kind == b->kind && a->match_id == b->match_id && strcmp(a->said, b->said) == 0);
    assert(a->move.ply == b->move.ply && a->move.readable == b->move.readable);
    assert(move_equal(a->move.move, b->move.move));
    json_decref(parsed.json);
}

static void check_headers(const char *text)
{
    struct proxy_settings proxies = {.location_header = "Where", .origins = "*"};
    bool parsed = cidr_parse("10.0.0.0/8", &proxies.trusted_proxies);
    assert(parsed);
    struct http_header headers[] = {{"X-Forwarded-For", text}, {"Where", text}, {"Origin", text}};
    struct http_request request = {.peer = "10.0.0.1", .headers = headers, .header_count = 3};
    struct peer peer;
    if (client_address_identify(&proxies, &request, &peer)) {
        assert(strcmp(peer.origin, text) == 0 && strpbrk(text, "\r\n, ") == NULL);
    }
    assert(peer.location[0] != '\0' && strlen(peer.location) < REGION_SIZE);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    char *text = calloc(1, bytes + 1);
    assert(text != NULL);
    memcpy(text, data, bytes);

    check_message(text, bytes);
    check_fast_parser((const char *)data, bytes);
    check_headers(text);
    int64_t unix_ms = 0;
    assert(!rfc3339_parse_date(text, &unix_ms) || !rfc3339_parse_time(text, &unix_ms));
    free(text);
    return 0;
}
