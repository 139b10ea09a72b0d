/* mqtt.conf, and the password that it names. */
#pragma once

#include <limits.h>
#include <stdbool.h>

#include "common/problem.h"
#include "protocol/limit.h"

#define CABINET_NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

/* A text that is not set is empty. */
struct mqtt_settings {
	char host[256];
	int port;
	char name[LIMIT_NAME_BYTES + 1]; /* only CABINET_NAME_LETTERS, so it is one topic level */
	char user[256];
	char password_file[PATH_MAX];
	char password[1024];
	char ca_file[PATH_MAX]; /* TLS is used if it is set, which it is for any host but loopback
				 */
	bool credit;
	char state_dir[PATH_MAX];
};

/* Fills in the defaults too, but not the password. */
int mqtt_settings_parse(struct mqtt_settings *settings, const char *path, const char *text,
			size_t length, struct problem *problem);

int mqtt_settings_load(struct mqtt_settings *settings, const char *path, struct problem *problem);

/* Reads a file of fewer than `size` bytes, and ends it with a NUL. Returns its length. */
int read_small_file(const char *path, char *text, size_t size, struct problem *problem);
