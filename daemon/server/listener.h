/* The listening socket: handed over by systemd, or made here. */
#pragma once

#include "common/problem.h"

struct listener {
	int fd;
	int lock_fd;
	char *path; /* NULL if the socket is systemd's */
};

/* A stale socket file is replaced. One that another daemon answers on is refused. */
int listener_open(struct listener *listener, const char *path, struct problem *problem);
void listener_close(struct listener *listener);
