#include "ops/devdb/programs.h"

#include <fcntl.h>
#include <glob.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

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

bool devdb_programs_find(struct devdb_programs *programs, int version)
{
    return try_debian(programs, version) || try_pg_config(programs, version) ||
           try_path(programs, version);
}
