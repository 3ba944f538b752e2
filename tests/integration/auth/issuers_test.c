#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <openssl/rsa.h>
#include <string.h>
#include <time.h>

#include "api/auth/issuers.h"
#include "api/auth/key_cache.h"
#include "engine/base/memory.h"
#include "tests/integration/auth/site.h"
#include "tests/unit/auth/mint.h"

struct page {
    int status; /* 0 leaves requests unanswered */
    const char *cache_control;
    struct buffer body;
    int requests;
    uint64_t last_id;
    uint64_t last_ms;
};

struct rig {
    struct site site;
    struct page discovery;
    struct page keys;
    struct issuers *issuers;
    struct key_timing timing;
    int started;
    int finished;
    int verdicts[ID_TOKEN_UNAVAILABLE + 1];
    const char *detail;
    int errors;
    char error[128];
    bool close_on_error;
};

static EVP_PKEY *old_key;
static EVP_PKEY *new_key;

static int make_keys(void **state)
{
    (void)state;
    old_key = EVP_RSA_gen(2048);
    new_key = EVP_RSA_gen(2048);
    return old_key == NULL || new_key == NULL;
}

static int free_keys(void **state)
{
    (void)state;
    EVP_PKEY_free(old_key);
    EVP_PKEY_free(new_key);
    return 0;
}

static void reply(struct rig *rig, const struct page *page)
{
    const struct http_header header = {"Cache-Control", page->cache_control};
    http_reply(rig->site.server, page->last_id,
               &(struct http_response){.status = page->status,
                                       .headers = &header,
                                       .header_count = 1,
                                       .body = page->body.data,
                                       .body_bytes = page->body.bytes});
}

static void on_request(void *context, uint64_t id, const struct http_request *request)
{
    struct rig *rig = context;
    struct page *page = &rig->keys;
    if (strcmp(request->path, "/keys") != 0) {
        assert_string_equal(request->path, "/.well-known/openid-configuration");
        page = &rig->discovery;
    }
    page->requests++;
    page->last_id = id;
    page->last_ms = uv_now(&rig->site.loop);
    if (page->status != 0) {
        reply(rig, page);
    }
}

/* Takes over `document`. */
static void publish(struct page *page, json_t *document)
{
    char *text = json_dumps(document, JSON_ENCODE_ANY);
    buffer_release(&page->body);
    buffer_append_text(&page->body, text);
    free(text);
    json_decref(document);
}

static void publish_key(struct rig *rig, EVP_PKEY *key, const char *kid)
{
    publish(&rig->keys, json_pack("{s[o]}", "keys", mint_jwk(key, kid)));
}

static void publish_discovery(struct rig *rig, const char *issuer)
{
    publish(&rig->discovery,
            json_pack("{ss ss+}", "issuer", issuer, "jwks_uri", rig->site.url, "/keys"));
}

static void on_error(void *context, const char *issuer, const char *message)
{
    struct rig *rig = context;
    assert_string_equal(issuer, rig->site.url);
    rig->errors++;
    snprintf(rig->error, sizeof rig->error, "%s", message);
    if (rig->close_on_error) {
        issuers_close(rig->issuers);
    }
}

static void on_verdict(void *context, const struct id_token_verdict *verdict)
{
    struct rig *rig = context;
    rig->finished++;
    rig->verdicts[verdict->status]++;
    rig->detail = verdict->detail;
    if (verdict->status == ID_TOKEN_OK) {
        assert_string_equal(verdict->issuer, rig->site.url);
        assert_string_equal(verdict->subject, "ann");
    } else {
        assert_null(verdict->issuer);
        assert_null(verdict->subject);
    }
}

static void submit(struct rig *rig, EVP_PKEY *key, const char *kid, const char *changes, int times)
{
    json_int_t now_s = time(NULL);
    json_t *claims = json_pack("{ss ss ss sI sI}", "iss", rig->site.url, "aud", "web", "sub", "ann",
                               "iat", now_s, "exp", now_s + 3600);
    char *text = json_dumps(mint_change(claims, changes), 0);
    char header[64];
    snprintf(header, sizeof header, "{\"alg\":\"RS256\",\"kid\":\"%s\"}", kid);
    char *token = mint_token(key, header, text);
    int before = rig->finished;
    for (int i = 0; i < times; i++) {
        rig->started++;
        issuers_verify(rig->issuers, token, on_verdict, rig);
    }
    assert_int_equal(rig->finished, before);
    free(token);
    free(text);
    json_decref(claims);
}

static void settle(struct rig *rig)
{
    site_await(&rig->site, &rig->finished, rig->started);
}

static enum id_token_status judge(struct rig *rig, EVP_PKEY *key, const char *kid)
{
    memset(rig->verdicts, 0, sizeof rig->verdicts);
    submit(rig, key, kid, "{}", 1);
    settle(rig);
    return rig->verdicts[ID_TOKEN_OK]        ? ID_TOKEN_OK
           : rig->verdicts[ID_TOKEN_REFUSED] ? ID_TOKEN_REFUSED
                                             : ID_TOKEN_UNAVAILABLE;
}

static void retime(struct rig *rig)
{
    issuers_set_timing(rig->issuers, &rig->timing);
}

/* Leaves the old key cached, but no longer fresh. */
static void cache_a_stale_key(struct rig *rig)
{
    rig->timing.shortest_ms = 0;
    retime(rig);
    rig->keys.cache_control = "max-age=0";
    assert_int_equal(judge(rig, old_key, "old"), ID_TOKEN_OK);
}

static int set_up(void **state)
{
    struct rig *rig = memory_zeroed(1, sizeof *rig);
    site_open(&rig->site, on_request, rig);
    rig->discovery = rig->keys = (struct page){.status = 200, .cache_control = "max-age=3600"};
    publish_discovery(rig, rig->site.url);
    publish_key(rig, old_key, "old");

    char second[2 * SITE_URL_BYTES];
    snprintf(second, sizeof second, "%s/second", rig->site.url);
    const struct issuer_config configs[] = {
        {second, (const char *const[]){"second", NULL}},
        {rig->site.url, (const char *const[]){"phone", "web", NULL}},
    };
    rig->issuers = issuers_new(&rig->site.loop, configs, 2, on_error, rig);
    rig->timing = key_timing_default;
    rig->timing.pause_ms = 1;
    rig->timing.request_ms = SITE_PATIENCE_MS;
    retime(rig);
    *state = rig;
    return 0;
}

static int tear_down(void **state)
{
    struct rig *rig = *state;
    issuers_close(rig->issuers);
    site_close(&rig->site);
    issuers_free(rig->issuers);
    assert_int_equal(rig->finished, rig->started);
    buffer_release(&rig->discovery.body);
    buffer_release(&rig->keys.body);
    free(rig);
    return 0;
}

static void one_fetch_serves_all_who_wait_and_all_who_follow(void **state)
{
    struct rig *rig = *state;
    submit(rig, old_key, "old", "{}", 20);
    settle(rig);
    assert_int_equal(rig->verdicts[ID_TOKEN_OK], 20);
    assert_int_equal(judge(rig, old_key, "old"), ID_TOKEN_OK);
    assert_int_equal(judge(rig, new_key, "old"), ID_TOKEN_REFUSED);
    assert_non_null(strstr(rig->detail, "signature"));
    assert_int_equal(rig->discovery.requests, 1);
    assert_int_equal(rig->keys.requests, 1);
    assert_int_equal(rig->errors, 0);
}

static void wrong_claims_are_refused_without_a_request(void **state)
{
    struct rig *rig = *state;
    const char *cases[][2] = {
        {"{'iss':'other'}", "(iss)"}, {"{'aud':'second'}", "(aud)"}, {"{'exp':1}", "(exp)"}};
    for (int i = 0; i < 3; i++) {
        submit(rig, old_key, "old", cases[i][0], 1);
        settle(rig);
        assert_int_equal(rig->verdicts[ID_TOKEN_REFUSED], i + 1);
        assert_non_null(strstr(rig->detail, cases[i][1]));
    }
    assert_int_equal(rig->discovery.requests, 0);
}

static void a_new_key_works_at_once_and_ends_the_old(void **state)
{
    struct rig *rig = *state;
    assert_int_equal(judge(rig, old_key, "old"), ID_TOKEN_OK);
    publish_key(rig, new_key, "new");
    assert_int_equal(judge(rig, new_key, "new"), ID_TOKEN_OK);
    assert_int_equal(judge(rig, old_key, "old"), ID_TOKEN_REFUSED);
    assert_int_equal(rig->discovery.requests, 1);
}

static void a_key_newer_than_the_fetch_under_way_gets_the_next(void **state)
{
    struct rig *rig = *state;
    rig->keys.status = 0;
    submit(rig, old_key, "old", "{}", 1);
    site_await(&rig->site, &rig->keys.requests, 1);
    submit(rig, new_key, "new", "{}", 1);
    rig->keys.status = 200;
    reply(rig, &rig->keys);
    publish_key(rig, new_key, "new");
    settle(rig);
    assert_int_equal(rig->verdicts[ID_TOKEN_OK], 2);
    assert_int_equal(rig->keys.requests, 2);
}

static void unknown_keys_share_one_fetch_after_the_pause(void **state)
{
    struct rig *rig = *state;
    rig->timing.pause_ms = key_timing_default.pause_ms;
    retime(rig);
    assert_int_equal(judge(rig, old_key, "old"), ID_TOKEN_OK);
    uint64_t first_ms = rig->keys.last_ms;
    publish_key(rig, new_key, "new");
    submit(rig, old_key, "made-up", "{}", 300);
    submit(rig, new_key, "new", "{}", 1);
    submit(rig, old_key, "also-made-up", "{}", 300);
    settle(rig);
    assert_int_equal(rig->verdicts[ID_TOKEN_OK], 2);
    assert_int_equal(rig->verdicts[ID_TOKEN_REFUSED], 600);
    assert_int_equal(rig->keys.requests, 2);
    assert_true(rig->keys.last_ms - first_ms >= 2000);
}

static void the_queue_is_bounded_and_a_known_key_does_not_join_it(void **state)
{
    struct rig *rig = *state;
    assert_int_equal(judge(rig, old_key, "old"), ID_TOKEN_OK);
    rig->keys.status = 0;
    submit(rig, old_key, "made-up", "{}", KEY_CACHE_WAITERS_MAX + 5);
    submit(rig, old_key, "old", "{}", 1);
    site_await(&rig->site, &rig->keys.requests, 2);
    assert_int_equal(rig->verdicts[ID_TOKEN_OK], 2);
    assert_int_equal(rig->verdicts[ID_TOKEN_UNAVAILABLE], 5);
}

static void the_issuers_lifetime_counts_only_within_bounds(void **state)
{
    struct rig *rig = *state;
    rig->keys.cache_control = "no-store";
    assert_int_equal(judge(rig, old_key, "old"), ID_TOKEN_OK);
    assert_int_equal(judge(rig, old_key, "old"), ID_TOKEN_OK);
    assert_int_equal(rig->keys.requests, 1);

    rig->keys.cache_control = "max-age=999999";
    rig->timing.shortest_ms = rig->timing.longest_ms = 0;
    retime(rig);
    assert_int_equal(judge(rig, old_key, "made-up"), ID_TOKEN_REFUSED);
    assert_int_equal(judge(rig, old_key, "old"), ID_TOKEN_OK);
    assert_int_equal(rig->keys.requests, 3);
}

static void a_withdrawn_key_stops_working_when_its_time_is_up(void **state)
{
    struct rig *rig = *state;
    cache_a_stale_key(rig);
    publish(&rig->keys, mint_json("{'keys':[]}"));
    assert_int_equal(judge(rig, old_key, "old"), ID_TOKEN_REFUSED);
    assert_non_null(strstr(rig->error, "no RS256 key"));
}

static void cached_keys_outlast_an_outage_only_for_the_grace(void **state)
{
    struct rig *rig = *state;
    cache_a_stale_key(rig);
    rig->keys.status = 503;
    assert_int_equal(judge(rig, old_key, "old"), ID_TOKEN_OK);
    assert_string_equal(rig->error, "key set: HTTP status 503");
    assert_int_equal(judge(rig, new_key, "new"), ID_TOKEN_UNAVAILABLE);

    /* Now that the issuer is known to be down, nobody waits on it for a cached key. */
    rig->keys.status = 0;
    assert_int_equal(judge(rig, old_key, "old"), ID_TOKEN_OK);
    site_await(&rig->site, &rig->keys.requests, 4);
    rig->keys.status = 503;
    reply(rig, &rig->keys);

    rig->timing.grace_ms = 0;
    retime(rig);
    assert_int_equal(judge(rig, old_key, "old"), ID_TOKEN_UNAVAILABLE);
    rig->keys.status = 200;
    rig->keys.cache_control = "max-age=3600";
    assert_int_equal(judge(rig, old_key, "old"), ID_TOKEN_OK);
}

static void a_silent_issuer_times_out(void **state)
{
    struct rig *rig = *state;
    rig->discovery.status = 0;
    rig->timing.request_ms = 50;
    retime(rig);
    assert_int_equal(judge(rig, old_key, "old"), ID_TOKEN_UNAVAILABLE);
    assert_int_equal(rig->errors, 1);
}

static void expect_error(struct rig *rig, const char *words)
{
    assert_int_equal(judge(rig, old_key, "old"), ID_TOKEN_UNAVAILABLE);
    if (strstr(rig->error, words) == NULL) {
        fail_msg("wanted \"%s\", got \"%s\"", words, rig->error);
    }
}

static void bad_documents_are_reported_and_recovered_from(void **state)
{
    struct rig *rig = *state;
    buffer_printf(&rig->discovery.body, "%*s", KEY_CACHE_DOCUMENT_BYTES, "");
    expect_error(rig, "discovery document: The response is too large");
    buffer_release(&rig->discovery.body);
    expect_error(rig, "discovery document: It is not JSON");
    publish_discovery(rig, "other");
    expect_error(rig, "Its issuer is not");
    assert_int_equal(rig->keys.requests, 0);

    publish_discovery(rig, rig->site.url);
    buffer_printf(&rig->keys.body, "%*s", KEY_CACHE_DOCUMENT_BYTES, "");
    expect_error(rig, "key set: The response is too large");
    publish(&rig->keys, json_string("keys"));
    expect_error(rig, "key set: It is not JSON");
    publish_key(rig, old_key, "old");
    assert_int_equal(judge(rig, old_key, "old"), ID_TOKEN_OK);
    assert_int_equal(rig->errors, 5);
}

static void a_close_fails_what_waits_and_what_follows(void **state)
{
    struct rig *rig = *state;
    rig->keys.status = 0;
    submit(rig, old_key, "old", "{}", 3);
    site_await(&rig->site, &rig->keys.requests, 1);
    issuers_close(rig->issuers);
    assert_int_equal(rig->finished, 0);
    settle(rig);
    assert_int_equal(rig->verdicts[ID_TOKEN_UNAVAILABLE], 3);
    assert_int_equal(judge(rig, old_key, "old"), ID_TOKEN_UNAVAILABLE);
    assert_int_equal(rig->errors, 0);
}

static void a_close_may_come_before_the_first_request(void **state)
{
    struct rig *rig = *state;
    submit(rig, old_key, "old", "{}", 1);
    issuers_close(rig->issuers);
    settle(rig);
    assert_int_equal(rig->verdicts[ID_TOKEN_UNAVAILABLE], 1);
    assert_int_equal(rig->discovery.requests, 0);
}

static void the_error_handler_may_close(void **state)
{
    struct rig *rig = *state;
    rig->close_on_error = true;
    rig->discovery.status = 404;
    expect_error(rig, "HTTP status 404");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(one_fetch_serves_all_who_wait_and_all_who_follow, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(wrong_claims_are_refused_without_a_request, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_new_key_works_at_once_and_ends_the_old, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_key_newer_than_the_fetch_under_way_gets_the_next, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(unknown_keys_share_one_fetch_after_the_pause, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(the_queue_is_bounded_and_a_known_key_does_not_join_it,
                                        set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_issuers_lifetime_counts_only_within_bounds, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_withdrawn_key_stops_working_when_its_time_is_up, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(cached_keys_outlast_an_outage_only_for_the_grace, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_silent_issuer_times_out, set_up, tear_down),
        cmocka_unit_test_setup_teardown(bad_documents_are_reported_and_recovered_from, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_close_fails_what_waits_and_what_follows, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_close_may_come_before_the_first_request, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(the_error_handler_may_close, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, make_keys, free_keys);
}
