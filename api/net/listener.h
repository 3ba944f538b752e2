/* Opening a listening socket, and naming the ends of a connection. */
#pragma once

#include <netinet/in.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <uv.h>

enum {
    LISTENER_BACKLOG = 4096
};

struct listener {
    int descriptor; /* the caller's to close */
    uint16_t port;
    char address[INET6_ADDRSTRLEN + sizeof "[]:65535"];
};

/* IPV4:PORT, [IPV6]:PORT, or localhost:PORT for 127.0.0.1. Nothing is looked up. */
bool listener_parse_address(const char *text, struct sockaddr_storage *address);

/* Binds and listens on such an address. Returns NULL, or why it could not. */
const char *listener_open(struct listener *listener, const char *address);

/* The IP address of the other end, or "" if it has gone. IPv4 reads the same on an IPv6 socket. */
void listener_name_peer(const uv_tcp_t *tcp, char name[INET6_ADDRSTRLEN]);
