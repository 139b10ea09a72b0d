#include "sight/index/run.h"

#include <stdlib.h>
#include <string.h>

size_t sight_segment_count(size_t point_count, enum sight_joining joining)
{
	if (joining == SIGHT_JOIN_PAIRS)
		return point_count / 2;
	return joining == SIGHT_JOIN_CLOSED ? point_count : point_count - 1;
}

struct sight_run *sight_run_create(const char *name, size_t first_number, const void *points,
				   struct sight_point (*point_at)(const void *points, size_t index),
				   size_t point_count, enum sight_joining joining)
{
	size_t count = sight_segment_count(point_count, joining);
	size_t name_size = strlen(name) + 1;
	struct sight_run *run = malloc(sizeof(*run) + name_size);
	struct sight_segment *segments = calloc(count, sizeof(*segments));

	if (!run || !segments) {
		free(run);
		free(segments);
		return NULL;
	}
	*run = (struct sight_run){
		.references = 1,
		.first_number = first_number,
		.count = count,
		.segments = segments,
		.removed_in = UINT64_MAX,
	};
	memcpy(run->name, name, name_size);
	for (size_t i = 0; i < count; i++) {
		size_t from = joining == SIGHT_JOIN_PAIRS ? 2 * i : i;
		segments[i].from = point_at(points, from);
		segments[i].to = point_at(points, from + 1 < point_count ? from + 1 : 0);
	}
	return run;
}

static struct sight_point segment_end(const void *segments, size_t index)
{
	const struct sight_segment *segment = (const struct sight_segment *)segments + index / 2;

	return index % 2 ? segment->to : segment->from;
}

struct sight_run *sight_run_copy(const struct sight_run *run)
{
	return sight_run_create(run->name, run->first_number, run->segments, segment_end,
				2 * run->count, SIGHT_JOIN_PAIRS);
}

void sight_run_release(struct sight_run *run)
{
	if (--run->references > 0)
		return;
	free(run->segments);
	free(run);
}
