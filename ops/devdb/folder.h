/* The files of a devdb, as laid out in ops/devdb/devdb.h, and the user that they belong to.
 */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "ledger/pg/session.h"

/* Inside postgres/. The data is made under one name and renamed when whole. */
#define DEVDB_FOLDER_DATA "data"
#define DEVDB_FOLDER_DRAFT "data.new"
/* Only names the socket. */
#define DEVDB_FOLDER_PORT "5432"

struct devdb_folder {
    char *path; /* absolute */
    int top;
    int home; /* postgres/ */
    int lock;
    int log;
    uid_t uid; /* who runs the server: the caller, unless that is root */
    gid_t gid;
};

/* Whether it fails or not, end with devdb_folder_close. Without `create`, data must be there. */
bool devdb_folder_open(struct devdb_folder *folder, const char *dir, bool create,
                       struct pg_error *error);
void devdb_folder_close(struct devdb_folder *folder);

/* Takes the folder for this process, unless another has it. */
bool devdb_folder_take(const struct devdb_folder *folder);

/* Opens or creates a file at the top, for appending. Returns its descriptor, or -1. */
int devdb_folder_file(const struct devdb_folder *folder, const char *name, struct pg_error *error);

/* The major version of PostgreSQL that wrote the data, or 0 if there is none. */
int devdb_folder_version(const struct devdb_folder *folder);

/* Removes what a killed program leaves behind. Call it only when none of its processes lives. */
void devdb_folder_clean(const struct devdb_folder *folder);

/* Durably turns the draft into the data. */
bool devdb_folder_publish(const struct devdb_folder *folder, struct pg_error *error);

/* Writes "PATH: what: cause" and returns false. `cause` may be NULL. */
bool devdb_folder_fail(const struct devdb_folder *folder, struct pg_error *error, const char *what,
                       const char *cause);

/* The same, with the last complaint in postgres.log as the cause. */
bool devdb_folder_fail_from_log(const struct devdb_folder *folder, struct pg_error *error,
                                const char *what);
