/* The listening sockets: handed over by systemd, or made here. */
#pragma once

#include "common/problem.h"

struct listener {
	int fd;
	int lock_fd;
	char *path; /* NULL if the socket is systemd's */
};

struct listeners {
	struct listener full;
	struct listener draw; /* its `fd` is -1 if there is none */
};

/*
 * A stale socket file is replaced. One that another daemon answers on is refused. With no
 * `draw_path`, there is a draw socket only beside the default socket.
 */
int listeners_open(struct listeners *listeners, const char *path, const char *draw_path,
		   struct problem *problem);
void listeners_close(struct listeners *listeners);
