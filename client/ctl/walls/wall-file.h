/* Wall files: a row of x1 y1 x2 y2 for each wall, as people and spreadsheets save them. */
#pragma once

#include "client/ooze-sight.h"
#include "common/buffer.h"
#include "common/problem.h"
#include "protocol/limit.h"

/* The column `split-as`, which `ooze-walls --split` writes. */
enum wall_role {
	WALL_ROLE_WALL,
	WALL_ROLE_OPEN,
	WALL_ROLE_TARGET,
};

/* Rows in a row that have the same name and role. */
struct wall_object {
	char name[LIMIT_NAME_BYTES + 1];
	enum wall_role role;
	size_t first; /* among the file's `named` points */
	size_t count;
};

struct point_list {
	struct ooze_point *points; /* two for each row */
	size_t count;
	size_t capacity;
};

struct wall_file {
	struct point_list plain;
	struct point_list named;
	struct buffer objects; /* of struct wall_object */
};

/*
 * Reads any bytes. Without `split`, all that blocks sight is plain, and the rest is left out. A
 * problem's message begins with the number of its line, if it has one.
 */
int wall_file_parse(const char *bytes, size_t size, bool split, struct wall_file *file,
		    struct problem *problem);
void wall_file_finish(struct wall_file *file);
