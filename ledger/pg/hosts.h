/* A connection string, taken apart so that its hosts can be tried one at a time.
 * Left to itself, libpq blocks on DNS and waits for ever on a silent host. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <libpq-fe.h>

enum {
    PG_HOSTS_MAX = 16,
    PG_APPLICATION_NAME_SIZE = 64
};

/* Each field is "" where the string leaves it to libpq's default. */
struct pg_host {
    const char *name; /* a DNS name, an address or a socket's directory */
    const char *address;
    const char *port;
};

struct pg_hosts {
    const char *error; /* NULL, or why the string is of no use; never quotes it */
    struct pg_host list[PG_HOSTS_MAX];
    size_t count;
    size_t preferred;            /* the host that last worked */
    bool reads_only;             /* so a session that may not write will do */
    bool tries_once;             /* so each attempt is patient */
    bool real_money;             /* so a remote host must encrypt, unless `names_sslmode` */
    bool names_sslmode;          /* the string itself, and not a variable or a service file */
    uint64_t connect_timeout_ms; /* 0 if not given */
    char application_name[PG_APPLICATION_NAME_SIZE];
    PQconninfoOption *options;
    PQconninfoOption *defaults;
};

/* Needs pg_hosts_free, even after a problem. */
void pg_hosts_init(struct pg_hosts *hosts, const char *url, const char *name);
void pg_hosts_free(struct pg_hosts *hosts);

/* Starts to connect to `host` alone, with the string's other options. For PQfinish. */
PGconn *pg_hosts_connect(const struct pg_hosts *hosts, const struct pg_host *host);
