#include "ops/devdb/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/base/memory.h"

enum {
    PATH_SHOWN_BYTES = 200, /* leaves room in an error for its cause */
    LOG_TAIL_BYTES = 2048,
    WALK_FDS_MAX = 16,
};

bool devdb_folder_fail(const struct devdb_folder *folder, struct pg_error *error, const char *what,
                       const char *cause)
{
    size_t length = strlen(folder->path);
    size_t skipped = length > PATH_SHOWN_BYTES ? length - PATH_SHOWN_BYTES : 0;
    snprintf(error->text, sizeof error->text, "%s%s: %s%s%s", skipped > 0 ? "..." : "",
             folder->path + skipped, what, cause != NULL ? ": " : "", cause != NULL ? cause : "");
    return false;
}

bool devdb_folder_fail_from_log(const struct devdb_folder *folder, struct pg_error *error,
                                const char *what)
{
    char tail[LOG_TAIL_BYTES + 1] = "";
    off_t size = lseek(folder->log, 0, SEEK_END);
    off_t from = size > LOG_TAIL_BYTES ? size - LOG_TAIL_BYTES : 0;
    const char *cause = "see postgres.log there";
    if (pread(folder->log, tail, LOG_TAIL_BYTES, from) > 0) {
        char *rest = tail;
        for (const char *line; (line = strsep(&rest, "\n")) != NULL;) {
            if (strstr(line, "FATAL:") || strstr(line, "PANIC:") || strstr(line, "error:")) {
                cause = line;
            }
        }
    }
    return devdb_folder_fail(folder, error, what, cause);
}

static bool make_folders(char *path)
{
    for (char *slash = path; *slash != '\0' && (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = '\0';
        mkdir(path, S_IRWXU); /* a failure that matters shows in the last step */
        *slash = '/';
    }
    return mkdir(path, S_IRWXU) == 0 || errno == EEXIST;
}

static bool open_folders(struct devdb_folder *folder, bool create, struct pg_error *error)
{
    if (create && !make_folders(folder->path)) {
        return devdb_folder_fail(folder, error, "cannot create the folder", strerror(errno));
    }
    folder->top = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->top >= 0 &&
        (!create || mkdirat(folder->top, "postgres", S_IRWXU) == 0 || errno == EEXIST)) {
        folder->home =
            openat(folder->top, "postgres", O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    }
    if (folder->home < 0 && (create || errno != ENOENT)) {
        return devdb_folder_fail(folder, error, "cannot use the folder", strerror(errno));
    }
    if (!create && devdb_folder_version(folder) == 0) {
        return devdb_folder_fail(folder, error, "no development database is here", NULL);
    }
    char *absolute = realpath(folder->path, NULL);
    if (absolute == NULL) {
        return devdb_folder_fail(folder, error, "cannot use the folder", strerror(errno));
    }
    free(folder->path);
    folder->path = absolute;
    return true;
}

/* PostgreSQL refuses to run as root, so root gives a new postgres/ away, and then acts as its
 * owner. */
static bool choose_user(struct devdb_folder *folder, struct pg_error *error)
{
    struct stat home;
    if (fstat(folder->home, &home) != 0 || fchmod(folder->home, S_IRWXU) != 0) {
        return devdb_folder_fail(folder, error, "cannot keep postgres/ private", strerror(errno));
    }
    folder->uid = home.st_uid;
    folder->gid = home.st_gid;
    if (folder->uid != 0) {
        return true;
    }
    const struct passwd *user = getpwnam("postgres");
    if (user == NULL && (user = getpwnam("nobody")) == NULL) {
        return devdb_folder_fail(folder, error, "PostgreSQL does not run as root",
                                 "add a user named postgres or nobody");
    }
    folder->uid = user->pw_uid;
    folder->gid = user->pw_gid;
    return fchown(folder->home, folder->uid, folder->gid) == 0 ||
           devdb_folder_fail(folder, error, "cannot give postgres/ to the server's user",
                             strerror(errno));
}

int devdb_folder_file(const struct devdb_folder *folder, const char *name, struct pg_error *error)
{
    int flags = O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC;
    int fd = openat(folder->top, name, flags, S_IRUSR | S_IWUSR);
    if (fd < 0) {
        devdb_folder_fail(folder, error, name, strerror(errno));
    }
    return fd;
}

bool devdb_folder_open(struct devdb_folder *folder, const char *dir, bool create,
                       struct pg_error *error)
{
    *folder =
        (struct devdb_folder){memory_copy_text(dir), .top = -1, .home = -1, .lock = -1, .log = -1};
    if (!open_folders(folder, create, error) || !choose_user(folder, error)) {
        return false;
    }
    folder->lock = devdb_folder_file(folder, "lock", error);
    folder->log = devdb_folder_file(folder, "postgres.log", error);
    return folder->lock >= 0 && folder->log >= 0;
}

void devdb_folder_close(struct devdb_folder *folder)
{
    const int fds[] = {folder->top, folder->home, folder->lock, folder->log};
    for (size_t i = 0; i < sizeof fds / sizeof fds[0]; i++) {
        if (fds[i] >= 0) {
            close(fds[i]);
        }
    }
    free(folder->path);
}

bool devdb_folder_take(const struct devdb_folder *folder)
{
    return flock(folder->lock, LOCK_EX | LOCK_NB) == 0;
}

int devdb_folder_version(const struct devdb_folder *folder)
{
    int fd = openat(folder->home, DEVDB_FOLDER_DATA "/PG_VERSION", O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return 0;
    }
    char text[8] = "";
    ssize_t length = read(fd, text, sizeof text - 1);
    close(fd);
    return length > 0 ? (int)strtol(text, NULL, 10) : 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)type;
    (void)place;
    return remove(path);
}

void devdb_folder_clean(const struct devdb_folder *folder)
{
    unlinkat(folder->home, DEVDB_FOLDER_DATA "/postmaster.pid", 0);
    unlinkat(folder->home, ".s.PGSQL." DEVDB_FOLDER_PORT ".lock", 0);
    char draft[PATH_MAX];
    snprintf(draft, sizeof draft, "/proc/self/fd/%d/" DEVDB_FOLDER_DRAFT, folder->home);
    nftw(draft, remove_entry, WALK_FDS_MAX, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

bool devdb_folder_publish(const struct devdb_folder *folder, struct pg_error *error)
{
    if (renameat(folder->home, DEVDB_FOLDER_DRAFT, folder->home, DEVDB_FOLDER_DATA) != 0 ||
        fsync(folder->home) != 0 || fsync(folder->top) != 0) {
        return devdb_folder_fail(folder, error, "cannot create postgres/data", strerror(errno));
    }
    return true;
}
