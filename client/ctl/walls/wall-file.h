/* Wall files: a row of x1 y1 x2 y2 for each wall, as people and spreadsheets save them. */
#pragma once

#include "client/ooze-sight.h"
#include "common/problem.h"

struct wall_file {
	struct ooze_point *points; /* two for each wall; free() them */
	size_t point_count;
};

/* Reads any bytes. A problem's message begins with the number of its line, if it has one. */
int wall_file_parse(const char *bytes, size_t size, struct wall_file *file,
		    struct problem *problem);
