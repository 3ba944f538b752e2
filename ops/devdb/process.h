/* The processes of a devdb: starting them, waiting for them and clearing up after a crash. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "ledger/pg/session.h"
#include "ops/devdb/folder.h"

/*
 * Where a started program finds the folder's postgres/. Going through an inherited descriptor
 * keeps the socket's path short, and needs no right to enter the folders above.
 */
#define DEVDB_PROCESS_HOME "/proc/self/fd/3"

/*
 * Ends whatever is left of an earlier program of this folder, then runs `argv` as the folder's
 * user, in a session of its own, writing to the folder's log. It gets `death_signal` when the
 * calling thread ends. Returns its id, or 0.
 */
pid_t devdb_process_start(const struct devdb_folder *folder, const char *const *argv,
                          int death_signal, struct pg_error *error);

/* Whether `pid` ended within `wait_ms`. If so it is reaped, and `succeeded` (or NULL) says how. */
bool devdb_process_wait(pid_t pid, int wait_ms, bool *succeeded);

/* Sends `signal_number`, then SIGKILL if that does not do it, and reaps `pid`. */
void devdb_process_end(pid_t pid, int signal_number);

/* Returns true once no program of this folder has a process left, killing those that linger. */
bool devdb_process_clear(const struct devdb_folder *folder, struct pg_error *error);
