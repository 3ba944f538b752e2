#include <ctype.h>
#include <netinet/in.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

#include "api/net/tcp.h"
#include "ops/config/settings.h"
#include "ops/config/settings_file.h"
#include "ops/config/settings_table.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define NONE WORDS(NULL)
#define SECRET "hunter2"

enum {
    CONFIG_FD = 100
};
#define CONFIG "/proc/self/fd/100"

static void write_config_bytes(const char *bytes, size_t length)
{
    int fd = memfd_create("config", 0);
    assert_int_equal(write(fd, bytes, length), length);
    assert_int_equal(dup2(fd, CONFIG_FD), CONFIG_FD);
    close(fd);
}

/* Returns the flags that read it. */
static const char *const *config(const char *text)
{
    static const char *const flags[] = {"--config", CONFIG, NULL};
    write_config_bytes(text, strlen(text));
    return flags;
}

static struct settings load(const char *const *flags, const char *const *environment)
{
    struct settings settings;
    struct settings_error error;
    if (!settings_load(&settings, flags, environment, &error)) {
        fail_msg("%s", error.text);
    }
    return settings;
}

static void expect_error(const char *const *flags, const char *const *environment,
                         const char *words)
{
    struct settings settings;
    struct settings_error error;
    assert_false(settings_load(&settings, flags, environment, &error));
    if (strstr(error.text, words) == NULL || strstr(error.text, SECRET) != NULL) {
        fail_msg("wanted '%s' and no secret in '%s'", words, error.text);
    }
}

static void has_the_products_defaults(void **state)
{
    (void)state;
    struct settings s = load(NONE, WORDS("HOME=/home/ann", "BARRICADE=1"));
    assert_null(s.database_url);
    assert_null(s.public_url);
    assert_string_equal(s.listen, "127.0.0.1:8080");
    assert_string_equal(s.dir, "/home/ann/.local/share/barricade");
    assert_false(s.sandbox);
    assert_true(s.rate_limits);
    assert_int_equal(s.turn_ms, 90000);
    assert_int_equal(s.fee_bps, 800);
    assert_int_equal(s.token_ttl_ms, INT64_C(30) * 24 * 3600 * 1000);
    assert_int_equal(s.log_level, LOG_LEVEL_INFO);
    settings_free(&s);

    s = load(NONE, WORDS("HOME=/home/ann", "XDG_DATA_HOME=/data"));
    assert_string_equal(s.dir, "/data/barricade");
    settings_free(&s);
}

static void a_flag_beats_a_variable_beats_the_file(void **state)
{
    (void)state;
    config("turn-ms = 3\nready-ms = 3\nstall-ms = 3\n");
    struct settings s =
        load(WORDS("--turn-ms", "9", "--turn-ms=1"),
             WORDS("BARRICADE_TURN_MS=2", "BARRICADE_READY_MS=2", ("BARRICADE_CONFIG=" CONFIG)));
    assert_int_equal(s.turn_ms, 1);
    assert_int_equal(s.ready_ms, 2);
    assert_int_equal(s.stall_ms, 3);
    settings_free(&s);
}

static void tidies_values(void **state)
{
    (void)state;
    struct settings s = load(WORDS("--sandbox", "--url", "wss://[::1]:8443/play/", "--dir=~/x",
                                   "--rate-limits", "off", "--staked-formats", " duel , duel,",
                                   "--log-level=WARN", "--listen", "[::]:0"),
                             WORDS("HOME=/home/ann"));
    assert_true(s.sandbox);
    assert_false(s.rate_limits);
    assert_string_equal(s.public_url, "wss://[::1]:8443/play");
    assert_string_equal(s.dir, "/home/ann/x");
    assert_string_equal(s.staked_formats, "duel,duel");
    assert_int_equal(s.log_level, LOG_LEVEL_WARN);
    settings_free(&s);

    struct sockaddr_storage address;
    assert_true(tcp_parse_address("localhost:81", &address));
    assert_int_equal(ntohl(((struct sockaddr_in *)&address)->sin_addr.s_addr), INADDR_LOOPBACK);
    assert_int_equal(ntohs(((struct sockaddr_in *)&address)->sin_port), 81);
}

static void each_flag_fills_the_field_of_its_name(void **state)
{
    (void)state;
    struct settings s = load(
        WORDS("--turn-ms=1", "--reconnect-ms=2", "--ready-ms=3", "--rtt-max-ms=4", "--silence-ms=5",
              "--return-ms=6", "--outage-void-ms=7", "--database-silence-ms=8", "--stall-ms=9",
              "--crowd-min=10", "--commit-window-ms=11", "--stake-min=12", "--stake-max=13",
              "--fee-bps=14", "--token-ttl-ms=15", "--lease-ms=1016"),
        NONE);
    const int64_t fields[] = {
        s.turn_ms,    s.reconnect_ms, s.ready_ms,         s.rtt_max_ms,
        s.silence_ms, s.return_ms,    s.outage_void_ms,   s.database_silence_ms,
        s.stall_ms,   s.crowd_min,    s.commit_window_ms, s.stake_min,
        s.stake_max,  s.fee_bps,      s.token_ttl_ms,     s.lease_ms - 1000,
    };
    for (size_t i = 0; i < sizeof fields / sizeof fields[0]; i++) {
        assert_int_equal(fields[i], i + 1);
    }
    settings_free(&s);
}

static void refuses_wrong_values(void **state)
{
    (void)state;
    const char *const *flags =
        WORDS("--turn-ms=0", "--turn-ms=86400001", "--turn-ms=-5", "--turn-ms=1.5", "--turn-ms=5s",
              "--turn-ms=", "--turn-ms=0x10", "--turn-ms=18446744073709551617", "--lease-ms=999",
              "--fee-bps=10001", "--stake-max=1000000000001", "--stake-max=1,000",
              "--sandbox=maybe", "--currency=usd", "--currency=USDT", "--listen=8080",
              "--listen=:8080", "--listen=127.0.0.1:65536", "--listen=::1:80", "--listen=[:80",
              "--public-url=example.com", "--public-url=https://", "--public-url=http://a:0",
              "--public-url=http://a/?b", "--public-url=http://a\r\nb",
              "--staked-formats=duel,chess", "--log-level=loud", "--dir=", "--database-url=");
    for (; *flags != NULL; flags++) {
        expect_error(WORDS(*flags), NONE, " must be ");
    }
}

static void an_error_names_the_source_and_what_is_allowed(void **state)
{
    (void)state;
    expect_error(WORDS("--turn-ms", "soon"), NONE,
                 "flag --turn-ms: turn-ms must be a whole number from 1 to 86400000, not \"soon\"");
    expect_error(WORDS("--sandbox"), WORDS("BARRICADE_SANDBOX=maybe"),
                 "variable BARRICADE_SANDBOX: sandbox must be on or off");
    expect_error(config("\r\n\r\ncurrency = 1\r\n"), NONE, CONFIG " line 3: currency must be");
    expect_error(
        WORDS("--stake-min=60000"), NONE,
        "stake-min 60000 (flag --stake-min) must not exceed stake-max 50000 (the default)");
    expect_error(WORDS("--turn"), NONE, "unknown flag --turn;");
    expect_error(WORDS("--"), NONE, "unknown flag --;");
    expect_error(WORDS("--dir", "--sandbox"), NONE, "flag --dir needs a value");
    expect_error(WORDS("--config=/nowhere"), NONE, "flag --config: cannot read /nowhere");
    expect_error(WORDS("--config=/"), NONE, "flag --config: cannot read /");
}

static void an_error_never_holds_a_password(void **state)
{
    (void)state;
    expect_error(WORDS("--database-url=postgres://u:" SECRET "@[db"), NONE, "database-url must");
    expect_error(WORDS("--database-url=postgres://u:a@" SECRET "@db"), NONE, "percent-encoded");
    expect_error(WORDS("--database-url=postgres://u:" SECRET "/a@db"), NONE, "percent-encoded");
    expect_error(WORDS("--database-url=" SECRET), NONE, "database-url must");
    expect_error(WORDS("--databse-url=postgres://u:" SECRET "@db"), NONE, "--databse-url");
    expect_error(WORDS("postgres://u:" SECRET "@db"), NONE, "unexpected argument");
    expect_error(WORDS("--url=postgres://u:" SECRET "@db"), NONE, "public-url must");
    expect_error(WORDS("--config=postgres://u:" SECRET "@db"), NONE, "cannot read");
    expect_error(config("database-url postgres://u:" SECRET "@db?a=b"), NONE, "line 1");
}

static void reads_files_as_people_save_them(void **state)
{
    (void)state;
    const char *const *texts =
        WORDS("turn-ms=5\ndatabase-url=postgres://u:a#b@db/x",
              "\xEF\xBB\xBFturn-ms = 5\r\ndatabase-url = postgres://u:a#b@db/x\r\n",
              "turn_ms=5\rdatabase_url=postgres://u:a#b@db/x\r",
              "# it's\n\n; so\n\tturn-ms\t=\t5  # short\n database-url = postgres://u:a#b@db/x \n",
              "BARRICADE_TURN_MS=\"5\"\nDatabase-URL='postgres://u:a#b@db/x' # main\n");
    for (; *texts != NULL; texts++) {
        struct settings s = load(config(*texts), NONE);
        assert_int_equal(s.turn_ms, 5);
        assert_string_equal(s.database_url, "postgres://u:a#b@db/x");
        settings_free(&s);
    }
}

static void refuses_files_that_it_could_misread(void **state)
{
    (void)state;
    expect_error(config("trun-ms = 5"), NONE, "line 1: unknown setting trun-ms");
    expect_error(config("turn-ms = 5\nturn_ms = 6"), NONE, "line 2: turn_ms is already set on");
    expect_error(config("[main]"), NONE, "line 1: a line must be `name = value`");
    expect_error(config("dir = \"/a"), NONE, "closing quote");
    expect_error(config("dir = \"/a\" b"), NONE, "closing quote");
    expect_error(config("dir =\xC2\xA0/a"), NONE, "line 1: it has a no-break space");
    expect_error(config("config = other"), NONE, "cannot name another");
    write_config_bytes("\xFF\xFE#\0", 4);
    expect_error(WORDS("--config", CONFIG), NONE, "save it as UTF-8");
    expect_error(config("dir = /caf\xE9"), NONE, "it is not UTF-8 text; save it as UTF-8");
    expect_error(WORDS("--config", "/dev/zero"), NONE, "larger than");
}

static void an_unknown_name_is_refused_with_the_nearest(void **state)
{
    (void)state;
    expect_error(WORDS("--fee-bsp=1"), NONE, "unknown flag --fee-bsp; the nearest is fee-bps,");
    expect_error(WORDS("-sandbox"), NONE, "unknown flag -sandbox; the nearest is sandbox,");
    expect_error(NONE, WORDS("BARRICADE_PAYMENT_SECRET=" SECRET),
                 "unknown variable BARRICADE_PAYMENT_SECRET; the nearest is payments-secret,");
    expect_error(config("region = GB"), NONE, "unknown setting region; the nearest is regions,");
    expect_error(WORDS("--colour-scheme"), NONE, "unknown flag --colour-scheme; --help lists");
    expect_error(WORDS("--turn-ms-file=/x"), NONE, "unknown flag --turn-ms-file;");
}

static void the_variables_of_a_service_link_are_passed_over(void **state)
{
    (void)state;
    const char *const *services =
        WORDS("BARRICADE", "BARRICADE_OPS", "BARRICADE_DB_RW", "BARRICADE_0");
    for (; *services != NULL; services++) {
        const char *const *links = WORDS(
            "SERVICE_HOST=10.0.0.11", "SERVICE_HOST=fd00::b", "SERVICE_PORT=8080",
            "SERVICE_PORT_HTTP=8080", "SERVICE_PORT_HTTP_METRICS=9090", "PORT=tcp://10.0.0.11:8080",
            "PORT_8080_TCP=tcp://10.0.0.11:8080", "PORT_8080_TCP_PROTO=tcp",
            "PORT_8080_TCP_PORT=8080", "PORT_8080_TCP_ADDR=10.0.0.11", "PORT_53_UDP_ADDR=10.0.0.11",
            "PORT_9_SCTP_PORT=9", "PORT_80_TCP_PORT_START=80", "NAME=/web/barricade",
            "ENV_PG_MAJOR=18", "ENV_BARRICADE_TURN_MS=5");
        for (; *links != NULL; links++) {
            char variable[128];
            snprintf(variable, sizeof variable, "%s_%s", *services, *links);
            struct settings s = load(NONE, WORDS(variable, "BARRICADE_TURN_MS=7000"));
            assert_int_equal(s.turn_ms, 7000);
            settings_free(&s);
        }
    }
    const char *const *mistakes =
        WORDS("BARRICADE_PORT=8080", "BARRICADE_OPS_PORT=9090", "BARRICADE_HOST=0.0.0.0",
              "BARRICADE_DB_NAME=barricade", "BARRICADE_ENV=production", "BARRICADE_TRUN_MS=5",
              "BARRICADE_SUPPORT=tcp://a:1", "BARRICADE_LISTN=A_SERVICE_HOST=1");
    for (; *mistakes != NULL; mistakes++) {
        expect_error(NONE, WORDS("BARRICADE_SERVICE_HOST=10.0.0.11", *mistakes),
                     "unknown variable");
    }
}

static void a_secret_comes_from_its_file(void **state)
{
    (void)state;
    const char *const *texts = WORDS("postgres://u:a#b@db/x", "postgres://u:a#b@db/x\n",
                                     "\xEF\xBB\xBF\r\n postgres://u:a#b@db/x \t\r\n\r\n");
    for (; *texts != NULL; texts++) {
        config(*texts);
        struct settings s = load(NONE, WORDS("BARRICADE_DATABASE_URL_FILE=" CONFIG));
        assert_string_equal(s.database_url, "postgres://u:a#b@db/x");
        settings_free(&s);
    }

    config("database-url-file = /nowhere");
    struct settings s = load(WORDS("--config", CONFIG, "--database-url=postgres://db/y"), NONE);
    assert_string_equal(s.database_url, "postgres://db/y");
    settings_free(&s);
    expect_error(WORDS("--config", CONFIG), NONE, "line 1: cannot read the file of database-url");
}

static void refuses_a_secret_that_it_could_misread(void **state)
{
    (void)state;
    const char *const *flags = WORDS("--database-url-file", CONFIG);
    config(" \n");
    expect_error(flags, NONE, "it is empty");
    config("postgres://u:" SECRET "@db\n/x");
    expect_error(flags, NONE, "more than one line");
    config("postgres://u:" SECRET "@db/x\xC2\xA0");
    expect_error(flags, NONE, "no-break space");
    config(SECRET);
    expect_error(flags, NONE, "flag --database-url-file: database-url must be");
    expect_error(WORDS("--payments-secret-file=whsec_" SECRET), NONE, "No such file");
    expect_error(NONE,
                 WORDS("BARRICADE_DATABASE_URL=postgres://db", "BARRICADE_DATABASE_URL_FILE=/x"),
                 "already set by variable BARRICADE_DATABASE_URL");
    expect_error(config("database-url = postgres://db\ndatabase-url-file = /x"), NONE,
                 "already set on line 1");
}

/* A secret appears there by its file, and a setting without a default with a value that is allowed.
 */
static void the_example_has_every_setting_with_its_default(void **state)
{
    (void)state;
    static struct settings_file example;
    assert_true(settings_file_read(&example, "../ops/deploy/barricade.conf"));
    for (const struct setting *setting = settings_table; setting->name != NULL; setting++) {
        char entry[512];
        snprintf(entry, sizeof entry, "\n# %s\n#%s%s =%s%s%s", setting->help, setting->name,
                 setting->secret ? "-file" : "",
                 setting->fallback == NULL || setting->fallback[0] != '\0' ? " " : "",
                 setting->fallback != NULL ? setting->fallback : "",
                 setting->fallback != NULL ? "\n" : "");
        if (strstr(example.text, entry) == NULL && strcmp(setting->name, "config") != 0) {
            fail_msg("ops/deploy/barricade.conf lacks:%s", entry);
        }
    }

    for (char *c = example.text; (c = strstr(c, "\n#")) != NULL; c++) {
        const char *name = c + 2;
        struct settings_name found = settings_name_find(name, strcspn(name, " \n"), false);
        if (islower((unsigned char)*name) && !found.names_file) {
            c[1] = ' ';
        }
    }
    struct settings s = load(config(example.text),
                             WORDS("BARRICADE_TRUSTED_PROXIES=127.0.0.1",
                                   "BARRICADE_PAYMENTS_SECRET=whsec_MDEyMzQ1Njc4OWFiY2RlZg==",
                                   "BARRICADE_IDENTITY_SECRET=whsec_ZmVkY2JhOTg3NjU0MzIxMA=="));
    assert_false(s.sandbox);
    assert_non_null(s.terms_url);
    settings_free(&s);
}

/* --help is the reference for settings. */
static void the_help_has_every_setting_in_order(void **state)
{
    (void)state;
    char *help = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&help, &size);
    assert_non_null(out);
    settings_table_print(out);
    fclose(out);

    const char *rest = help;
    for (const struct setting *setting = settings_table; setting->name != NULL; setting++) {
        bool has_alias = setting->alias != NULL;
        bool has_default = setting->fallback != NULL && setting->fallback[0] != '\0';
        char entry[512];
        int length =
            snprintf(entry, sizeof entry, "  --%s%s%s: %s%s%s%s\n      %s\n", setting->name,
                     has_alias ? ", --" : "", has_alias ? setting->alias : "",
                     settings_value_allowed(setting).text, has_default ? " (default " : "",
                     has_default ? setting->fallback : "", has_default ? ")" : "", setting->help);
        if (setting->secret) {
            snprintf(entry + length, sizeof entry - (size_t)length,
                     "  --%s-file: a path\n      A file that holds it\n", setting->name);
        }
        if (strncmp(rest, entry, strlen(entry)) != 0) {
            fail_msg("--help lacks:\n%s", entry);
        }
        rest += strlen(entry);
    }
    assert_string_equal(rest, "");
    free(help);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(has_the_products_defaults),
        cmocka_unit_test(a_flag_beats_a_variable_beats_the_file),
        cmocka_unit_test(tidies_values),
        cmocka_unit_test(each_flag_fills_the_field_of_its_name),
        cmocka_unit_test(refuses_wrong_values),
        cmocka_unit_test(an_error_names_the_source_and_what_is_allowed),
        cmocka_unit_test(an_error_never_holds_a_password),
        cmocka_unit_test(reads_files_as_people_save_them),
        cmocka_unit_test(refuses_files_that_it_could_misread),
        cmocka_unit_test(an_unknown_name_is_refused_with_the_nearest),
        cmocka_unit_test(the_variables_of_a_service_link_are_passed_over),
        cmocka_unit_test(a_secret_comes_from_its_file),
        cmocka_unit_test(refuses_a_secret_that_it_could_misread),
        cmocka_unit_test(the_example_has_every_setting_with_its_default),
        cmocka_unit_test(the_help_has_every_setting_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
