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

struct devdb_url devdb_url(const struct devdb *cluster, const char *database)
{
    /* libpq splits a host at commas. Such a path, or a long one, goes through our descriptor. */
    char host[HOST_SIZE];
    if (snprintf(host, sizeof host, "%s/postgres", cluster->folder.path) >= HOST_SIZE ||
        strchr(host, ',') != NULL) {
        snprintf(host, sizeof host, "/proc/%d/fd/%d", getpid(), cluster->folder.home);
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

static bool accepts_connections(const struct devdb *cluster)
{
    struct devdb_url url = devdb_url(cluster, DEVDB_DATABASE "?connect_timeout=2");
    return PQping(url.text) == PQPING_OK;
}

static bool find_programs(const struct devdb *cluster, struct devdb_programs *programs, int version,
                          struct pg_error *error)
{
    if (devdb_programs_find(programs, version)) {
        return true;
    }
    char what[128];
    snprintf(what, sizeof what, "needs the server programs of PostgreSQL %d%s",
             version != 0 ? version : DEVDB_PROGRAMS_VERSION_MIN,
             version != 0 ? ", which wrote its data" : " or later");
    return devdb_folder_fail(&cluster->folder, error, what,
                             "install them, or put initdb and postgres on the PATH");
}

/* Trust is safe here: the socket lies in a folder that only its owner can enter. */
static bool create_data(struct devdb *cluster, const char *initdb, struct pg_error *error)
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
    pid_t pid = devdb_process_start(&cluster->folder, argv, SIGKILL, error);
    if (pid == 0) {
        return false;
    }
    bool succeeded = false;
    if (!devdb_process_wait(pid, START_WAIT_MS, &succeeded)) {
        devdb_process_end(pid, SIGKILL);
    }
    return succeeded ? devdb_folder_publish(&cluster->folder, error)
                     : devdb_folder_fail_from_log(&cluster->folder, error, "initdb failed");
}

static bool run_server(struct devdb *cluster, const char *postgres, struct pg_error *error)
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
    cluster->pid = devdb_process_start(&cluster->folder, argv, SIGQUIT, error);
    if (cluster->pid == 0) {
        return false;
    }
    for (int waited_ms = 0; waited_ms < START_WAIT_MS && devdb_pid(cluster) != 0;
         waited_ms += POLL_MS) {
        if (accepts_connections(cluster)) {
            return true;
        }
        uv_sleep(POLL_MS);
    }
    devdb_stop(cluster);
    return devdb_folder_fail_from_log(&cluster->folder, error, "PostgreSQL did not start");
}

bool devdb_start(struct devdb *cluster, struct pg_error *error)
{
    assert(cluster->taken);
    if (devdb_pid(cluster) != 0) {
        return true;
    }
    int version = devdb_folder_version(&cluster->folder);
    struct devdb_programs programs;
    return find_programs(cluster, &programs, version, error) &&
           (version != 0 || create_data(cluster, programs.initdb, error)) &&
           run_server(cluster, programs.postgres, error);
}

void devdb_stop(struct devdb *cluster)
{
    if (devdb_pid(cluster) != 0) {
        devdb_process_end(cluster->pid, SIGINT); /* PostgreSQL's fast shutdown */
        cluster->pid = 0;
    }
    if (cluster->taken) {
        struct pg_error ignored; /* the next start meets the same trouble, and reports it */
        devdb_process_clear(&cluster->folder, &ignored);
    }
}

pid_t devdb_pid(struct devdb *cluster)
{
    if (cluster->pid != 0 && devdb_process_wait(cluster->pid, 0, NULL)) {
        cluster->pid = 0;
    }
    return cluster->pid;
}

/* Takes the folder and starts its server. A visitor is also content with another's server. */
static bool reach_server(struct devdb *cluster, bool visitor, struct pg_error *error)
{
    int wait_ms = visitor ? START_WAIT_MS : TAKE_WAIT_MS;
    for (int waited_ms = 0; waited_ms < wait_ms; waited_ms += POLL_MS) {
        cluster->taken = devdb_folder_take(&cluster->folder);
        if (cluster->taken) {
            return devdb_start(cluster, error);
        }
        if (visitor && accepts_connections(cluster)) {
            return true;
        }
        uv_sleep(POLL_MS);
    }
    return devdb_folder_fail(&cluster->folder, error, "another barricade is using this folder",
                             "stop it, or choose another with --dir");
}

static struct devdb *open_as(const char *dir, bool visitor, struct pg_error *error)
{
    struct devdb *cluster = memory_zeroed(1, sizeof *cluster);
    if (!devdb_folder_open(&cluster->folder, dir, !visitor, error) ||
        !reach_server(cluster, visitor, error)) {
        devdb_close(cluster);
        return NULL;
    }
    return cluster;
}

struct devdb *devdb_open(const char *dir, struct pg_error *error)
{
    return open_as(dir, false, error);
}

struct devdb *devdb_visit(const char *dir, struct pg_error *error)
{
    return open_as(dir, true, error);
}

void devdb_close(struct devdb *cluster)
{
    devdb_stop(cluster);
    devdb_folder_close(&cluster->folder);
    free(cluster);
}
