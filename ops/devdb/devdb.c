#include "ops/devdb/devdb.h"

#include <assert.h>
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <grp.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <sys/wait.h>
#include <unistd.h>

#include <uv.h>

#include "engine/base/memory.h"
#include "ledger/pg/session.h"
#include "ops/devdb/folder.h"

/* Finds PostgreSQL's server programs, which distributions keep off the PATH. */

enum {
    DEVDB_PROGRAMS_VERSION_MIN = 15
};

struct devdb_programs {
    char initdb[PATH_MAX];
    char postgres[PATH_MAX];
};

/* Reads the first line that `program option` prints. */
static bool ask(const char *program, const char *option, char *line, int size)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return false;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    const char *argv[] = {program, option, NULL};
    pid_t pid = 0;
    bool started = posix_spawnp(&pid, program, &actions, NULL, (char *const *)argv, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);

    FILE *output = fdopen(ends[0], "r");
    if (output == NULL) {
        abort();
    }
    bool answered = fgets(line, size, output) != NULL;
    fclose(output);
    if (started) {
        waitpid(pid, NULL, 0);
    }
    if (answered) {
        line[strcspn(line, "\n")] = '\0';
    }
    return answered;
}

static bool locate(char path[PATH_MAX], const char *folder, size_t length, const char *name)
{
    return folder[0] == '/' &&
           snprintf(path, PATH_MAX, "%.*s/%s", (int)length, folder, name) < PATH_MAX &&
           access(path, X_OK) == 0;
}

static bool try_folder(struct devdb_programs *programs, const char *folder, size_t length,
                       int version)
{
    char line[128]; /* postgres (PostgreSQL) 15.4 */
    if (!locate(programs->initdb, folder, length, "initdb") ||
        !locate(programs->postgres, folder, length, "postgres") ||
        !ask(programs->postgres, "--version", line, sizeof line)) {
        return false;
    }
    long found = strtol(line + strcspn(line, "0123456789"), NULL, 10);
    return version == 0 ? found >= DEVDB_PROGRAMS_VERSION_MIN : found == version;
}

static bool try_debian(struct devdb_programs *programs, int version)
{
    glob_t folders = {0};
    bool found = false;
    if (glob("/usr/lib/postgresql/[1-9][0-9]/bin", 0, NULL, &folders) == 0) {
        for (size_t i = folders.gl_pathc; i > 0 && !found; i--) {
            const char *folder = folders.gl_pathv[i - 1];
            found = try_folder(programs, folder, strlen(folder), version);
        }
    }
    globfree(&folders);
    return found;
}

static bool try_pg_config(struct devdb_programs *programs, int version)
{
    char folder[PATH_MAX];
    return ask("pg_config", "--bindir", folder, sizeof folder) &&
           try_folder(programs, folder, strlen(folder), version);
}

static bool try_path(struct devdb_programs *programs, int version)
{
    const char *rest = getenv("PATH");
    while (rest != NULL && *rest != '\0') {
        size_t length = strcspn(rest, ":");
        if (try_folder(programs, rest, length, version)) {
            return true;
        }
        rest += length + strspn(rest + length, ":");
    }
    return false;
}

/*
 * Looks for the major `version`, or with 0 for any that is new enough: only in the `chosen` folder,
 * or with "" in Debian's folders (newest first), where pg_config points and on the PATH.
 */
static bool find_installed_programs(struct devdb_programs *programs, const char *chosen,
                                    int version)
{
    if (chosen[0] != '\0') {
        return try_folder(programs, chosen, strlen(chosen), version);
    }
    return try_debian(programs, version) || try_pg_config(programs, version) ||
           try_path(programs, version);
}

/* The processes of a devdb: starting them, waiting for them and clearing up after a crash. */

/*
 * Where a started program finds the folder's postgres/. Going through an inherited descriptor
 * keeps the socket's path short, and needs no right to enter the folders above.
 */
#define DEVDB_PROCESS_HOME "/proc/self/fd/3"

enum {
    HOME_FD = 3, /* as in DEVDB_PROCESS_HOME */
    LOCK_FD = 4,
    INHERITED_FDS = 5,
    PROCESS_POLL_MS = 10,
    END_WAIT_MS = 60000,
    CLEAR_WAIT_MS = 20000,
    EXIT_NOT_STARTED = 127,
};

/* Kills the processes that inherited `lock`. Each backend leads its own group, so look at all. */
static void kill_holders(int lock)
{
    struct stat ours;
    DIR *processes = fstat(lock, &ours) == 0 ? opendir("/proc") : NULL;
    if (processes == NULL) {
        return;
    }
    for (struct dirent *entry; (entry = readdir(processes)) != NULL;) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        char path[64];
        snprintf(path, sizeof path, "/proc/%d/fd/%d", pid, LOCK_FD);
        struct stat theirs;
        if (pid > 0 && pid != getpid() && stat(path, &theirs) == 0 &&
            theirs.st_dev == ours.st_dev && theirs.st_ino == ours.st_ino) {
            kill(pid, SIGKILL);
        }
    }
    closedir(processes);
}

/*
 * Returns a descriptor that holds postgres.lock, or -1. The lock is free exactly when the last
 * process that inherited it has died: unlike a pid file, it is not fooled by a zombie or a reused
 * id, and it covers orphaned backends.
 */
static int take_lock(const struct devdb_folder *folder, struct pg_error *error)
{
    int lock = devdb_folder_file(folder, "postgres.lock", error);
    if (lock < 0) {
        return -1;
    }
    for (int waited_ms = 0; waited_ms < CLEAR_WAIT_MS; waited_ms += PROCESS_POLL_MS) {
        if (flock(lock, LOCK_EX | LOCK_NB) == 0) {
            return lock;
        }
        kill_holders(lock);
        uv_sleep(PROCESS_POLL_MS);
    }
    close(lock);
    devdb_folder_fail(folder, error, "processes of an earlier PostgreSQL will not end", NULL);
    return -1;
}

/* Returns true once no program of this folder has a process left, killing those that linger. */
static bool process_clear(const struct devdb_folder *folder, struct pg_error *error)
{
    int lock = take_lock(folder, error);
    if (lock >= 0) {
        close(lock);
    }
    return lock >= 0;
}

/* Makes fds[i] descriptor i, and closes all others. */
static bool arrange_descriptors(int fds[INHERITED_FDS])
{
    for (int i = 0; i < INHERITED_FDS; i++) {
        fds[i] = fcntl(fds[i], F_DUPFD_CLOEXEC, INHERITED_FDS);
    }
    for (int i = 0; i < INHERITED_FDS; i++) {
        if (dup2(fds[i], i) < 0) {
            return false;
        }
    }
    close_range(INHERITED_FDS, ~0U, 0);
    return true;
}

static void reset_signals(void)
{
    for (int number = 1; number < NSIG; number++) {
        signal(number, SIG_DFL);
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static bool become_user(const struct devdb_folder *folder)
{
    return geteuid() == folder->uid ||
           (setgroups(0, NULL) == 0 && setgid(folder->gid) == 0 && setuid(folder->uid) == 0);
}

/* Runs between fork and exec, where only async-signal-safe calls are allowed. */
static _Noreturn void run_child(const struct devdb_folder *folder, const char *const *argv,
                                int death_signal, pid_t parent, int lock)
{
    /* The caller's PGPORT, PGDATA and locale must not reach the server. */
    static const char *const environment[] = {"PATH=/usr/bin:/bin", "LC_ALL=C", "TZ=UTC", NULL};
    int fds[INHERITED_FDS] = {
        [STDIN_FILENO] = open("/dev/null", O_RDONLY | O_CLOEXEC),
        [STDOUT_FILENO] = folder->log,
        [STDERR_FILENO] = folder->log,
        [HOME_FD] = folder->home,
        [LOCK_FD] = lock,
    };
    reset_signals();
    /* A change of user clears the death signal, so that comes after; then check for a near miss. */
    if (setsid() >= 0 && arrange_descriptors(fds) && chdir("/") == 0 && become_user(folder) &&
        prctl(PR_SET_PDEATHSIG, death_signal) == 0 && getppid() == parent) {
        execve(argv[0], (char *const *)argv, (char *const *)environment);
    }
    const char *words[] = {"FATAL: cannot run ", argv[0], ": ", strerrordesc_np(errno), "\n"};
    for (size_t i = 0; i < sizeof words / sizeof words[0]; i++) {
        if (write(STDERR_FILENO, words[i], strlen(words[i])) < 0) {
            break;
        }
    }
    _exit(EXIT_NOT_STARTED);
}

/*
 * Ends whatever is left of an earlier program of this folder, then runs `argv` as the folder's
 * user, in a session of its own, writing to the folder's log. It gets `death_signal` when the
 * calling thread ends. Returns its id, or 0.
 */
static pid_t process_start(const struct devdb_folder *folder, const char *const *argv,
                           int death_signal, struct pg_error *error)
{
    int lock = take_lock(folder, error);
    if (lock < 0) {
        return 0;
    }
    devdb_folder_clean(folder);
    pid_t parent = getpid();
    pid_t pid = fork();
    if (pid == 0) {
        run_child(folder, argv, death_signal, parent, lock);
    }
    if (pid < 0) {
        devdb_folder_fail(folder, error, "cannot start a process", strerror(errno));
    }
    close(lock);
    return pid < 0 ? 0 : pid;
}

/* Whether `pid` ended within `wait_ms`. If so it is reaped, and `succeeded` (or NULL) says how. */
static bool process_wait(pid_t pid, int wait_ms, bool *succeeded)
{
    int status = 0;
    for (int waited_ms = 0; waitpid(pid, &status, WNOHANG) == 0; waited_ms += PROCESS_POLL_MS) {
        if (waited_ms >= wait_ms) {
            return false;
        }
        uv_sleep(PROCESS_POLL_MS);
    }
    if (succeeded != NULL) {
        *succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0;
    }
    return true;
}

/* Sends `signal_number`, then SIGKILL if that does not do it, and reaps `pid`. */
static void process_end(pid_t pid, int signal_number)
{
    kill(pid, signal_number);
    kill(pid, SIGCONT);
    if (!process_wait(pid, END_WAIT_MS, NULL)) {
        kill(pid, SIGKILL);
        process_wait(pid, END_WAIT_MS, NULL);
    }
}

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
    const char *chosen = getenv("PGBIN");
    chosen = chosen != NULL ? chosen : "";
    if (find_installed_programs(programs, chosen, version)) {
        return true;
    }
    char what[128];
    snprintf(what, sizeof what, "needs the server programs of PostgreSQL %d%s",
             version != 0 ? version : DEVDB_PROGRAMS_VERSION_MIN,
             version != 0 ? ", which wrote its data" : " or later");
    return devdb_folder_fail(
        &devdb->folder, error, what,
        chosen[0] != '\0' ? "PGBIN must be the absolute path of their folder"
                          : "install them, or set PGBIN to the folder of initdb and postgres");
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
    pid_t pid = process_start(&devdb->folder, argv, SIGKILL, error);
    if (pid == 0) {
        return false;
    }
    bool succeeded = false;
    if (!process_wait(pid, START_WAIT_MS, &succeeded)) {
        process_end(pid, SIGKILL);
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
    devdb->pid = process_start(&devdb->folder, argv, SIGQUIT, error);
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
        process_end(devdb->pid, SIGINT); /* PostgreSQL's fast shutdown */
        devdb->pid = 0;
    }
    if (devdb->taken) {
        struct pg_error ignored; /* the next start meets the same trouble, and reports it */
        process_clear(&devdb->folder, &ignored);
    }
}

pid_t devdb_pid(struct devdb *devdb)
{
    if (devdb->pid != 0 && process_wait(devdb->pid, 0, NULL)) {
        devdb->pid = 0;
    }
    return devdb->pid;
}

/* Takes the folder and starts its server. With `may_share`, another's server will do. */
static bool reach_server(struct devdb *devdb, bool may_share, struct pg_error *error)
{
    int wait_ms = may_share ? START_WAIT_MS : TAKE_WAIT_MS;
    for (int waited_ms = 0; waited_ms < wait_ms; waited_ms += POLL_MS) {
        devdb->taken = devdb_folder_take(&devdb->folder);
        if (devdb->taken) {
            return devdb_start(devdb, error);
        }
        if (may_share && accepts_connections(devdb)) {
            return true;
        }
        uv_sleep(POLL_MS);
    }
    return devdb_folder_fail(&devdb->folder, error, "another barricade is using this folder",
                             "stop it, or choose another with --dir");
}

static struct devdb *open_as(const char *dir, bool may_share, struct pg_error *error)
{
    struct devdb *devdb = memory_zeroed(1, sizeof *devdb);
    if (!devdb_folder_open(&devdb->folder, dir, !may_share, error) ||
        !reach_server(devdb, may_share, error)) {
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
