/* Ids as clients see them: a letter for the kind, then the database's number. */
#pragma once

#include <stdint.h>

#include <jansson.h>

enum id_kind {
    ID_MATCH = 'm',
    ID_PLAYER = 'p',
    ID_TRANSACTION = 't',
    ID_DEPOSIT = 'i',
    ID_WITHDRAWAL = 'w',
    ID_PROPOSAL = 'a',
    ID_AUDIT = 'u',
    ID_NODE = 'n',
    ID_INTERVENTION = 'v',
    ID_ARENA = 'r',
    ID_PLACE = 'k', /* in an arena's standings, as a cursor */
    ID_FLAG = 'f',
    ID_REPORT = 'c', /* a player's complaint about chat */
    ID_CHAT = 'l',   /* a line of it */
    ID_STAFF = 's',
    ID_STAFF_ACTION = 'd', /* an entry of the staff log */
};

enum {
    ID_TEXT_SIZE = 24
};

const char *id_format(enum id_kind kind, int64_t id, char text[ID_TEXT_SIZE]);

/* JSON null for 0. */
json_t *id_json(enum id_kind kind, int64_t id);

/* 0 unless `text` is exactly what id_format gives for an id of this kind. */
int64_t id_parse(enum id_kind kind, const char *text);
