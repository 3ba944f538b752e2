/* The files of api/web, which are built into the program: the players' page at /, and the staff's
 * at /staff/. They hold no data, so anyone may fetch them. */
#pragma once

#include <stdbool.h>

#include "api/auth/issuers.h"
#include "api/rest/reply.h"

/* False, with nothing sent, if the path is not one of theirs. A players' page that comes back from
 * an issuer may also reach that issuer's token endpoint, and waits until that is known. */
bool static_files_serve(struct reply_target *target, const struct http_request *http,
                        const char *players_policy, struct issuers *issuers);

/* The same for a form that an issuer has the browser post to /, so that an ID token is never part
 * of an address. The players' page is sent with the form in a meta element, and judges it. Any
 * origin may post one, since nothing is done with it here. */
bool static_files_serve_posted(struct reply_target *target, const struct http_request *http,
                               const char *players_policy);

/* The Content-Security-Policy of the players' page, which also reaches the socket of whichever node
 * has the match, and the issuers. Release with free(). */
char *static_files_policy(const char *socket_url, const struct issuer_config *issuers,
                          size_t count);
