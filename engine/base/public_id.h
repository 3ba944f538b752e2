/* Ids as clients see them: a letter for the kind, an underscore, then the database's number.
 * For speed, api/ws writes a match's prefix itself in the messages of a move. */
#pragma once

#include <stdint.h>

enum id_kind {
    ID_MATCH = 'm',
    ID_PLAYER = 'p',
    ID_TRANSACTION = 't',
    ID_DEPOSIT = 'i',
    ID_WITHDRAWAL = 'w',
    ID_REFUSED_EVENT = 'e',
    ID_PROPOSAL = 'a',
    ID_AUDIT = 'u',
    ID_NODE = 'n',
    ID_INTERVENTION = 'v',
    ID_ARENA = 'r',
    ID_PLACE = 'k', /* in an arena's standings, as a cursor */
    ID_FLAG = 'f',
    ID_REPORT = 'c', /* a player's complaint about chat */
    ID_CHAT = 'l',   /* a line of it */
    ID_NOTICE = 'o', /* of a restitution, to one of its victims */
    ID_STAFF = 's',
    ID_STAFF_ACTION = 'd', /* an entry of the staff log */
};

enum {
    ID_TEXT_SIZE = 24
};

const char *id_format(enum id_kind kind, int64_t id, char text[ID_TEXT_SIZE]);

/* The same, as an argument: the text lasts until the end of the enclosing block. */
#define ID_TEXT(kind, id) id_format(kind, id, (char[ID_TEXT_SIZE]){0})
