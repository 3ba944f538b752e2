#include "ledger/pg/hosts.h"

#include <assert.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/text.h"

enum {
    PARAMETERS_MAX = 128,
    PORT_MAX = 65535
};

static const char MALFORMED[] =
    "the database URL is malformed: write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, and "
    "percent-encode any of @ / ? % in the password";

struct parameters {
    const char *keywords[PARAMETERS_MAX];
    const char *values[PARAMETERS_MAX];
    size_t count;
};

struct list {
    const char *items[PG_HOSTS_MAX];
    size_t count; /* may exceed the items kept */
};

static char *value_of(PQconninfoOption *options, const char *keyword)
{
    for (; options != NULL && options->keyword != NULL; options++) {
        if (strcmp(options->keyword, keyword) == 0) {
            return options->val;
        }
    }
    return NULL;
}

/* Cuts the option's value up in place. A service file outranks the defaults, and only libpq reads
 * it. */
static struct list split_option(struct pg_hosts *hosts, const char *keyword)
{
    char *rest = value_of(hosts->options, keyword);
    if (rest == NULL && value_of(hosts->options, "service") == NULL) {
        rest = value_of(hosts->defaults, keyword);
    }
    struct list list = {0};
    if (rest == NULL || rest[0] == '\0') {
        return list;
    }
    for (; rest != NULL; list.count++) {
        const char *item = strsep(&rest, ",");
        if (list.count < PG_HOSTS_MAX) {
            list.items[list.count] = item;
        }
    }
    return list;
}

static const char *item_for(const struct list *list, size_t host)
{
    return list->count == 0 ? "" : list->items[list->count == 1 ? 0 : host];
}

static bool is_port(const char *text)
{
    char *end = NULL;
    long port = strtol(text, &end, 10);
    return text[0] == '\0' || (*end == '\0' && port > 0 && port <= PORT_MAX);
}

static const char *list_hosts(struct pg_hosts *hosts)
{
    struct list names = split_option(hosts, "host");
    struct list addresses = split_option(hosts, "hostaddr");
    struct list ports = split_option(hosts, "port");
    size_t count = addresses.count > 0 ? addresses.count : names.count > 0 ? names.count : 1;
    if (count > PG_HOSTS_MAX) {
        return "the database URL names too many hosts";
    }
    if ((names.count > 0 && names.count != count) || (ports.count > 1 && ports.count != count)) {
        return "the database URL's lists of hosts, addresses and ports differ in length";
    }
    for (size_t i = 0; i < count; i++) {
        hosts->list[i] =
            (struct pg_host){item_for(&names, i), item_for(&addresses, i), item_for(&ports, i)};
        if (!is_port(hosts->list[i].port)) {
            return MALFORMED;
        }
    }
    hosts->count = count;
    return NULL;
}

static const char *read_connect_timeout(struct pg_hosts *hosts)
{
    const char *text = value_of(hosts->options, "connect_timeout");
    text = text != NULL ? text : value_of(hosts->defaults, "connect_timeout");
    if (text == NULL || text[0] == '\0') {
        return NULL;
    }
    char *end = NULL;
    long seconds = strtol(text, &end, 10);
    /* To libpq, 0 or less means for ever. */
    hosts->connect_timeout_ms =
        1000 * (uint64_t)(seconds > 0 && seconds < INT32_MAX ? seconds : INT32_MAX);
    return *end == '\0' ? NULL : "the database's connect_timeout must be a whole number of seconds";
}

/* A bare @ or / in a URL's password makes libpq take the rest of it for a host, port or database,
 * which error messages then quote. */
static bool url_spills_password(const char *url)
{
    if (!text_starts_with(url, "postgres://") && !text_starts_with(url, "postgresql://")) {
        return false;
    }
    const char *rest = strstr(url, "//") + 2;
    rest += strcspn(rest, "@/");
    rest += rest[0] == '@';
    return rest[strcspn(rest, "@?")] == '@';
}

/* In "host= password=x", the empty value swallows the next word. */
static bool option_spills_password(const PQconninfoOption *options)
{
    for (; options->keyword != NULL; options++) {
        if (options->val != NULL && strstr(options->keyword, "password") == NULL &&
            strstr(options->val, "password=") != NULL) {
            return true;
        }
    }
    return false;
}

void pg_hosts_init(struct pg_hosts *hosts, const char *url, const char *name)
{
    /* libpq's own complaint about the string would quote it, password and all. */
    *hosts = (struct pg_hosts){.options = PQconninfoParse(url, NULL), .defaults = PQconndefaults()};
    snprintf(hosts->application_name, sizeof hosts->application_name, "barricade %s", name);
    bool malformed = hosts->options == NULL || url_spills_password(url) ||
                     option_spills_password(hosts->options);
    hosts->error = malformed ? MALFORMED : list_hosts(hosts);
    if (hosts->error == NULL) {
        hosts->error = read_connect_timeout(hosts);
    }
    const char *sslmode = value_of(hosts->options, "sslmode");
    hosts->names_sslmode = sslmode != NULL && sslmode[0] != '\0';
}

void pg_hosts_free(struct pg_hosts *hosts)
{
    PQconninfoFree(hosts->options);
    PQconninfoFree(hosts->defaults);
    *hosts = (struct pg_hosts){0};
}

/* Replaces any earlier value. */
static void set(struct parameters *parameters, const char *keyword, const char *value)
{
    size_t i = 0;
    while (i < parameters->count && strcmp(parameters->keywords[i], keyword) != 0) {
        i++;
    }
    assert(i + 1 < PARAMETERS_MAX);
    parameters->keywords[i] = keyword;
    parameters->values[i] = value;
    parameters->count += i == parameters->count;
}

PGconn *pg_hosts_connect(const struct pg_hosts *hosts, const struct pg_host *host)
{
    struct parameters parameters = {0};
    set(&parameters, "target_session_attrs", hosts->reads_only ? "primary" : "read-write");
    /* Only a probe can tell an idle connection that its host has vanished. */
    set(&parameters, "keepalives_idle", "5");
    set(&parameters, "keepalives_interval", "2");
    set(&parameters, "keepalives_count", "3");
    for (const PQconninfoOption *option = hosts->options; option->keyword != NULL; option++) {
        if (option->val != NULL) {
            set(&parameters, option->keyword, option->val);
        }
    }
    set(&parameters, "host", host->name);
    set(&parameters, "hostaddr", host->address);
    set(&parameters, "port", host->port);
    set(&parameters, "application_name", hosts->application_name);
    set(&parameters, "client_encoding", "UTF8");

    PGconn *connection = PQconnectStartParams(parameters.keywords, parameters.values, 0);
    if (connection == NULL) {
        abort();
    }
    return connection;
}
