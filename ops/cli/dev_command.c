/* `barricade dev`, and the use of its database by other commands. */
#include "ops/cli/commands.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <uv.h>

#include "ledger/pg/schema.h"
#include "ledger/seal/key.h"
#include "lobby/accounts/staff.h"
#include "lobby/accounts/tokens.h"

#define SERVE_ROLE "barricade_serve"

enum {
    WATCH_MS = 250,
    RETRY_MS = 5000
};

/* Restarts PostgreSQL if it dies. That blocks, so it has a thread beside the event loop. */
struct devdb_watchdog {
    struct devdb *devdb;
    struct log *log;
    int stop; /* an eventfd */
    uv_thread_t thread;
};

static bool restart(struct devdb_watchdog *watchdog)
{
    log_write(watchdog->log, LOG_LEVEL_WARN, "PostgreSQL has ended; starting it again");
    struct pg_error error;
    if (!devdb_start(watchdog->devdb, &error)) {
        log_write(watchdog->log, LOG_LEVEL_ERROR, "PostgreSQL did not start",
                  LOG_TEXT("error", error.text));
        return false;
    }
    log_write(watchdog->log, LOG_LEVEL_INFO, "PostgreSQL is back");
    return true;
}

static void watch_database(void *context)
{
    struct devdb_watchdog *watchdog = context;
    bool running = true;
    struct pollfd stop = {.fd = watchdog->stop, .events = POLLIN};
    while (poll(&stop, 1, running ? WATCH_MS : RETRY_MS) <= 0) {
        running = devdb_pid(watchdog->devdb) != 0 || restart(watchdog);
    }
    /* A server that this thread started would otherwise end with it, and not cleanly. */
    devdb_stop(watchdog->devdb);
}

static int serve_with_watchdog(struct devdb *devdb, const struct settings *settings,
                               struct log *log, const struct staff_link *links)
{
    struct devdb_watchdog watchdog = {.devdb = devdb, .log = log, .stop = eventfd(0, EFD_CLOEXEC)};
    if (watchdog.stop < 0 || uv_thread_create(&watchdog.thread, watch_database, &watchdog) != 0) {
        abort();
    }
    int code = serve_with_links(settings, log, links);
    eventfd_write(watchdog.stop, 1);
    uv_thread_join(&watchdog.thread);
    close(watchdog.stop);
    return code;
}

bool dev_key_path(const struct settings *settings, char path[PATH_MAX])
{
    path[0] = '\0';
    return settings->dir != NULL &&
           snprintf(path, PATH_MAX, "%s/signing-key.pem", settings->dir) < PATH_MAX &&
           access(path, F_OK) == 0;
}

static struct settings sandbox_on(const struct settings *settings, const struct devdb_url *url)
{
    struct settings sandbox = *settings;
    sandbox.sandbox = true;
    sandbox.database_url = url->text;
    return sandbox;
}

/* Only hashes of the last start's tokens are kept, so the members are replaced. */
static bool add_dev_staff(const struct settings *sandbox, struct staff_link *links,
                          struct pg_error *error)
{
    PGconn *connection = pg_session_open(sandbox->database_url, error);
    bool added = connection != NULL;
    for (struct staff_link *link = links; added && link->name != NULL; link++) {
        const struct staff_change change = {link->name, "barricade dev",
                                            "a new link to the staff pages"};
        token_new(link->token);
        /* At the first start there is nobody to revoke. Any other failure fails the addition too.
         */
        (void)staff_revoke(connection, &change, error);
        added = staff_add(connection, &change, link->role, link->token, sandbox->staff_token_ttl_ms,
                          error);
    }
    PQfinish(connection);
    return added;
}

static int migrate_and_serve(struct devdb *devdb, const struct settings *settings, struct log *log)
{
    struct devdb_url url = devdb_url(devdb, DEVDB_DATABASE);
    struct schema_change change;
    struct pg_error error;
    if (!schema_migrate(url.text, SERVE_ROLE, &change, &error)) {
        fprintf(stderr, "barricade: %s\nFor a new database, remove %s/postgres or change --dir.\n",
                error.text, settings->dir);
        return EXIT_FAILURE;
    }
    printf("Data:     %s\nDatabase: psql %s\n", settings->dir, url.text);
    fflush(stdout);
    struct settings sandbox = sandbox_on(settings, &url);
    char key_path[PATH_MAX];
    if (sandbox.signing_key == NULL) {
        if (!dev_key_path(settings, key_path) && !key_generate(key_path, &error)) {
            return command_fail(EXIT_FAILURE, error.text);
        }
        sandbox.signing_key = key_path;
    }
    struct staff_link links[] = {
        {.name = "dev", .role = ROLE_FINANCE},
        {.name = "dev-ops", .role = ROLE_OPS},
        {.name = "dev-support", .role = ROLE_SUPPORT},
        {0},
    };
    if (!add_dev_staff(&sandbox, links, &error)) {
        return command_fail(EXIT_FAILURE, error.text);
    }
    /* As in production, so that what works here needs no more privileges there. */
    struct devdb_url confined = devdb_url(devdb, DEVDB_DATABASE "?user=" SERVE_ROLE);
    sandbox.database_url = confined.text;
    return serve_with_watchdog(devdb, &sandbox, log, links);
}

static struct devdb *open_devdb(const char *dir,
                                struct devdb *(*open)(const char *, struct pg_error *))
{
    struct pg_error error = {"this user has no home folder; choose a folder with --dir"};
    struct devdb *devdb = dir != NULL ? open(dir, &error) : NULL;
    if (devdb == NULL) {
        fprintf(stderr, "barricade: %s\n", error.text);
    }
    return devdb;
}

int dev_run(const struct settings *settings, struct log *log)
{
    /* A URL left in the environment must never turn a real database into a sandbox. */
    if (settings->database_url != NULL) {
        log_write(log, LOG_LEVEL_WARN, "dev uses its own database and ignores database-url");
    }
    struct devdb *devdb = open_devdb(settings->dir, devdb_open);
    if (devdb == NULL) {
        return EXIT_FAILURE;
    }
    int code = migrate_and_serve(devdb, settings, log);
    devdb_close(devdb);
    return code;
}

bool dev_database_open(struct dev_database *dev, const struct settings *settings)
{
    dev->devdb = open_devdb(settings->dir, devdb_visit);
    if (dev->devdb == NULL) {
        fprintf(stderr, "Give --database-url, or the --dir of a `barricade dev`.\n");
        return false;
    }
    dev->url = devdb_url(dev->devdb, DEVDB_DATABASE);
    dev->settings = sandbox_on(settings, &dev->url);
    if (settings->signing_key == NULL && settings->public_key == NULL &&
        dev_key_path(settings, dev->key_path)) {
        dev->settings.signing_key = dev->key_path;
    }
    return true;
}

void dev_database_close(struct dev_database *dev)
{
    devdb_close(dev->devdb);
}
