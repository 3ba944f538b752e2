#include "ops/devdb/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <uv.h>

enum {
    HOME_FD = 3, /* as in DEVDB_PROCESS_HOME */
    LOCK_FD = 4,
    INHERITED_FDS = 5,
    POLL_MS = 10,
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
    for (int waited_ms = 0; waited_ms < CLEAR_WAIT_MS; waited_ms += POLL_MS) {
        if (flock(lock, LOCK_EX | LOCK_NB) == 0) {
            return lock;
        }
        kill_holders(lock);
        uv_sleep(POLL_MS);
    }
    close(lock);
    devdb_folder_fail(folder, error, "processes of an earlier PostgreSQL will not end", NULL);
    return -1;
}

bool devdb_process_clear(const struct devdb_folder *folder, struct pg_error *error)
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

pid_t devdb_process_start(const struct devdb_folder *folder, const char *const *argv,
                          int death_signal, struct pg_error *error)
{
    int lock = take_lock(folder, error);
    if (lock < 0) {
        return 0;
    }
    devdb_folder_sweep(folder);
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

bool devdb_process_wait(pid_t pid, int wait_ms, bool *succeeded)
{
    int status = 0;
    for (int waited_ms = 0; waitpid(pid, &status, WNOHANG) == 0; waited_ms += POLL_MS) {
        if (waited_ms >= wait_ms) {
            return false;
        }
        uv_sleep(POLL_MS);
    }
    if (succeeded != NULL) {
        *succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0;
    }
    return true;
}

void devdb_process_end(pid_t pid, int signal_number)
{
    kill(pid, signal_number);
    kill(pid, SIGCONT);
    if (!devdb_process_wait(pid, END_WAIT_MS, NULL)) {
        kill(pid, SIGKILL);
        devdb_process_wait(pid, END_WAIT_MS, NULL);
    }
}
