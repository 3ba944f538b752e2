#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "api/auth/jwt.h"
#include "tests/unit/auth/mint.h"

enum {
    NOW_S = 10000
};

static const char *const client_ids[] = {"web", "phone", NULL};

/* `word` is in the refusal, or is NULL if there must be none. */
static void expect(const char *changes, const char *word)
{
    json_t *claims =
        mint_change(mint_json("{'aud':'web','iat':10000,'exp':13600,'sub':'ann'}"), changes);
    char subject[CLAIMS_SUBJECT_BYTES_MAX + 1] = "";
    const char *fault = claims_check(claims, client_ids, NOW_S, subject);
    if (word == NULL ? fault != NULL : fault == NULL || strstr(fault, word) == NULL) {
        fail_msg("%s: %s", changes, fault != NULL ? fault : "accepted");
    }
    assert_string_equal(subject, word ? "" : json_string_value(json_object_get(claims, "sub")));
    json_decref(claims);
}

static bool names(const char *text, const char *issuer_url)
{
    json_t *claims = mint_json(text);
    bool named = claims_name_issuer(claims, issuer_url);
    json_decref(claims);
    return named;
}

static void the_issuer_is_exact_but_for_googles_alias(void **state)
{
    (void)state;
    assert_true(names("{'iss':'https://id.example'}", "https://id.example"));
    assert_false(names("{'iss':'https://id.example/'}", "https://id.example"));
    assert_false(names("{'iss':'https://ID.example'}", "https://id.example"));
    assert_false(names("{'iss':'id.example'}", "https://id.example"));
    assert_false(names("{'iss':['https://id.example']}", "https://id.example"));
    assert_false(names("{}", "https://id.example"));
    assert_true(names("{'iss':'accounts.google.com'}", "https://accounts.google.com"));
    assert_true(names("{'iss':'https://accounts.google.com'}", "https://accounts.google.com"));
    assert_false(names("{'iss':'accounts.google.com'}", "https://id.example"));
}

static void the_audience_and_the_party_are_ours(void **state)
{
    (void)state;
    expect("{}", NULL);
    expect("{'aud':['phone']}", NULL);
    expect("{'azp':'phone'}", NULL);
    expect("{'aud':['other','web'],'azp':'web'}", NULL);
    expect("{'aud':null}", "(aud)");
    expect("{'aud':'webs'}", "(aud)");
    expect("{'aud':[]}", "(aud)");
    expect("{'aud':['web',1],'azp':'web'}", "(aud)");
    expect("{'aud':'other','azp':'web'}", "(aud)");
    expect("{'aud':['other','web']}", "(azp)");
    expect("{'aud':['other','web'],'azp':'other'}", "(azp)");
    expect("{'azp':'other'}", "(azp)");
    expect("{'azp':['web']}", "(azp)");
}

static void times_hold_within_the_skew(void **state)
{
    (void)state;
    expect("{'exp':9701}", NULL);
    expect("{'exp':9700.5}", NULL);
    expect("{'exp':9700}", "expired");
    expect("{'exp':-9223372036854775808}", "expired");
    expect("{'iat':10300}", NULL);
    expect("{'iat':10301}", "future");
    expect("{'iat':1e300}", "future");
    expect("{'nbf':10300}", NULL);
    expect("{'nbf':10301}", "(nbf)");
    expect("{'nbf':'0'}", "(nbf)");
    expect("{'iat':null}", "lacks");
    expect("{'exp':null}", "lacks");
    expect("{'exp':'13600'}", "lacks");
}

static void the_subject_is_short_ascii(void **state)
{
    (void)state;
    expect("{'sub':'auth0|a b~'}", NULL);
    expect("{'sub':null}", "(sub)");
    expect("{'sub':''}", "(sub)");
    expect("{'sub':12}", "(sub)");
    expect("{'sub':'a\\nb'}", "(sub)");
    expect("{'sub':'\\u00e9'}", "(sub)");
    char changes[300];
    snprintf(changes, sizeof changes, "{'sub':'%0255d'}", 0);
    expect(changes, NULL);
    snprintf(changes, sizeof changes, "{'sub':'%0256d'}", 0);
    expect(changes, "(sub)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_issuer_is_exact_but_for_googles_alias),
        cmocka_unit_test(the_audience_and_the_party_are_ours),
        cmocka_unit_test(times_hold_within_the_skew),
        cmocka_unit_test(the_subject_is_short_ascii),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
