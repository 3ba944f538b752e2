#include "ops/devdb/devdb.h"

#include <assert.h>
#include <ctype.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <uv.h>

#include "engine/base/memory.h"
#include "ops/devdb/folder.h"
#include "ops/devdb/process.h"
#include "ops/devdb/programs.h"

#define SUPERUSER "barricade"

enum {
    POLL_MS = 20,
    TAKE_WAIT_MS = 1000, /* a process that was just killed may still hold the folder */
    START_WAIT_MS = 120000,
    HOST_SIZE = 108 - (sizeof "/.s.PGSQL." DEVDB_FOLDER_PORT - 1), /* fits sockaddr_un */
};

struct devdb {
    struct devdb_folder folder;
    bool taken; /* false while visiting another process's server */
    pid_t pid;
};

struct devdb_url devdb_url(const struct devdb *devdb, const char *database)
{
    /* libpq splits a host at commas. Such a path, or a long one, goes through our descriptor. */
    char host[HOST_SIZE];
    if (snprintf(host, sizeof host, "%s/postgres", devdb->folder.path) >= HOST_SIZE ||
        strchr(host, ',') != NULL) {
        snprintf(host, sizeof host, "/proc/%d/fd/%d", getpid(), devdb->folder.home);
    }
    char encoded[3 * HOST_SIZE];
    char *end = encoded;
    for (const char *c = host; *c != '\0'; c++) {
        bool plain = isalnum((unsigned char)*c) || strchr("-._", *c) != NULL;
        end += plain ? sprintf(end, "%c", *c) : sprintf(end, "%%%02X", (unsigned char)*c);
    }
    *end = '\0';
    struct devdb_url url;
    int length =
        snprintf(url.text, sizeof url.text,
                 "postgresql://" SUPERUSER "@%s:" DEVDB_FOLDER_PORT "/%s", encoded, database);
    assert(length < DEVDB_URL_SIZE);
    return url;
}

static bool accepts_connections(const struct devdb *devdb)
{
    struct devdb_url url = devdb_url(devdb, DEVDB_DATABASE "?connect_timeout=2");
    return PQping(url.text) == PQPING_OK;
}

static bool find_programs(const struct devdb *devdb, struct devdb_programs *programs, int version,
                          struct pg_error *error)
{
    if (devdb_programs_find(programs, version)) {
        return true;
    }
    char what[128];
    snprintf(what, sizeof what, "needs the server programs of PostgreSQL %d%s",
             version != 0 ? version : DEVDB_PROGRAMS_VERSION_MIN,
             version != 0 ? ", which wrote its data" : " or later");
    return devdb_folder_fail(&devdb->folder, error, what,
                             "install them, or put initdb and postgres on the PATH");
}

/* Trust is safe here: the socket lies in a folder that only its owner can enter. */
static bool create_data(struct devdb *devdb, const char *initdb, struct pg_error *error)
{
    const char *argv[] = {
        initdb,
        ("--pgdata=" DEVDB_PROCESS_HOME "/" DEVDB_FOLDER_DRAFT),
        ("--username=" SUPERUSER),
        "--auth-local=trust",
        "--auth-host=reject",
        "--encoding=UTF8",
        "--locale=C",
        "--no-instructions",
        NULL,
    };
    pid_t pid = devdb_process_start(&devdb->folder, argv, SIGKILL, error);
    if (pid == 0) {
        return false;
    }
    bool succeeded = false;
    if (!devdb_process_wait(pid, START_WAIT_MS, &succeeded)) {
        devdb_process_end(pid, SIGKILL);
    }
    return succeeded ? devdb_folder_publish(&devdb->folder, error)
                     : devdb_folder_fail_from_log(&devdb->folder, error, "initdb failed");
}

static bool run_server(struct devdb *devdb, const char *postgres, struct pg_error *error)
{
    const char *argv[] = {
        postgres,
        ("-D" DEVDB_PROCESS_HOME "/" DEVDB_FOLDER_DATA),
        ("--unix_socket_directories=" DEVDB_PROCESS_HOME),
        ("--port=" DEVDB_FOLDER_PORT),
        "--unix_socket_permissions=0700",
        "--listen_addresses=",
        "--fsync=on",
        "--synchronous_commit=on",
        NULL,
    };
    /* SIGQUIT is PostgreSQL's immediate shutdown, which takes the backends with it. */
    devdb->pid = devdb_process_start(&devdb->folder, argv, SIGQUIT, error);
    if (devdb->pid == 0) {
        return false;
    }
    for (int waited_ms = 0; waited_ms < START_WAIT_MS && devdb_pid(devdb) != 0;
         waited_ms += POLL_MS) {
        if (accepts_connections(devdb)) {
            return true;
        }
        uv_sleep(POLL_MS);
    }
    devdb_stop(devdb);
    return devdb_folder_fail_from_log(&devdb->folder, error, "PostgreSQL did not start");
}

bool devdb_start(struct devdb *devdb, struct pg_error *error)
{
    assert(devdb->taken);
    if (devdb_pid(devdb) != 0) {
        return true;
    }
    int version = devdb_folder_version(&devdb->folder);
    struct devdb_programs programs;
    return find_programs(devdb, &programs, version, error) &&
           (version != 0 || create_data(devdb, programs.initdb, error)) &&
           run_server(devdb, programs.postgres, error);
}

void devdb_stop(struct devdb *devdb)
{
    if (devdb_pid(devdb) != 0) {
        devdb_process_end(devdb->pid, SIGINT); /* PostgreSQL's fast shutdown */
        devdb->pid = 0;
    }
    if (devdb->taken) {
        struct pg_error ignored; /* the next start meets the same trouble, and reports it */
        devdb_process_clear(&devdb->folder, &ignored);
    }
}

pid_t devdb_pid(struct devdb *devdb)
{
    if (devdb->pid != 0 && devdb_process_wait(devdb->pid, 0, NULL)) {
        devdb->pid = 0;
    }
    return devdb->pid;
}

/* Takes the folder and starts its server. A visitor is also content with another's server. */
static bool reach_server(struct devdb *devdb, bool visitor, struct pg_error *error)
{
    int wait_ms = visitor ? START_WAIT_MS : TAKE_WAIT_MS;
    for (int waited_ms = 0; waited_ms < wait_ms; waited_ms += POLL_MS) {
        devdb->taken = devdb_folder_take(&devdb->folder);
        if (devdb->taken) {
            return devdb_start(devdb, error);
        }
        if (visitor && accepts_connections(devdb)) {
            return true;
        }
        uv_sleep(POLL_MS);
    }
    return devdb_folder_fail(&devdb->folder, error, "another barricade is using this folder",
                             "stop it, or choose another with --dir");
}

static struct devdb *open_as(const char *dir, bool visitor, struct pg_error *error)
{
    struct devdb *devdb = memory_zeroed(1, sizeof *devdb);
    if (!devdb_folder_open(&devdb->folder, dir, !visitor, error) ||
        !reach_server(devdb, visitor, error)) {
        devdb_close(devdb);
        return NULL;
    }
    return devdb;
}

struct devdb *devdb_open(const char *dir, struct pg_error *error)
{
    return open_as(dir, false, error);
}

struct devdb *devdb_visit(const char *dir, struct pg_error *error)
{
    return open_as(dir, true, error);
}

void devdb_close(struct devdb *devdb)
{
    devdb_stop(devdb);
    devdb_folder_close(&devdb->folder);
    free(devdb);
}
