/* Checks for the settings whose text has a grammar of its own. Each asks the module that will read
 * the text later, so the two cannot disagree. */
#pragma once

#include <stdbool.h>

bool settings_check_regions(const char *text);
bool settings_check_networks(const char *text);
bool settings_check_issuers(const char *text);
bool settings_check_client_ids(const char *text);
bool settings_check_webhook_secret(const char *text);
bool settings_check_header_name(const char *text);
bool settings_check_terms_version(const char *text);
bool settings_check_endpoint(const char *text);
bool settings_check_link(const char *text);
