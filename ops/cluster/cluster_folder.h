/* The files of a cluster, as laid out in ops/cluster/cluster.h, and the user that they belong to.
 */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "ledger/pg/session.h"

/* Inside postgres/. The data is made under one name and renamed when whole. */
#define CLUSTER_FOLDER_DATA "data"
#define CLUSTER_FOLDER_DRAFT "data.new"
/* Only names the socket. */
#define CLUSTER_FOLDER_PORT "5432"

struct cluster_folder {
    char *path; /* absolute */
    int top;
    int home; /* postgres/ */
    int lock;
    int log;
    uid_t uid; /* who runs the server: the caller, unless that is root */
    gid_t gid;
};

/* Whether it fails or not, end with cluster_folder_close. Without `create`, data must be there. */
bool cluster_folder_open(struct cluster_folder *folder, const char *dir, bool create,
                         struct pg_error *error);
void cluster_folder_close(struct cluster_folder *folder);

/* Takes the folder for this process, unless another has it. */
bool cluster_folder_take(const struct cluster_folder *folder);

/* Opens or creates a file at the top, for appending. Returns its descriptor, or -1. */
int cluster_folder_file(const struct cluster_folder *folder, const char *name,
                        struct pg_error *error);

/* The major version of PostgreSQL that wrote the data, or 0 if there is none. */
int cluster_folder_version(const struct cluster_folder *folder);

/* Removes what a killed program leaves behind. Call it only when none of its processes lives. */
void cluster_folder_sweep(const struct cluster_folder *folder);

/* Durably turns the draft into the data. */
bool cluster_folder_publish(const struct cluster_folder *folder, struct pg_error *error);

/* Writes "PATH: what: cause" and returns false. `cause` may be NULL. */
bool cluster_folder_fail(const struct cluster_folder *folder, struct pg_error *error,
                         const char *what, const char *cause);

/* The same, with the last complaint in postgres.log as the cause. */
bool cluster_folder_fail_from_log(const struct cluster_folder *folder, struct pg_error *error,
                                  const char *what);
