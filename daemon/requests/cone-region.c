/* `cone region`, in slices: first the region is found, then it is written out. */
#include <stdlib.h>

#include "daemon/memory.h"
#include "daemon/requests/cone-snapshot.h"
#include "daemon/requests/handlers.h"
#include "sight/region.h"
#include "sight/slice.h"

#define VERTEX_COST 80 /* printing two doubles */

struct region_job {
	struct cone_snapshot snapshot;
	bool begun;
	bool surveyed;
	size_t written_count;
	struct sight_region region;
	struct sight_survey survey;
};

/* Returns as sight_survey_run() does. */
static int survey_some(struct region_job *job, int64_t *budget)
{
	if (!cone_snapshot_prepare(&job->snapshot, budget))
		return 1;
	if (!job->begun)
		sight_survey_init(&job->survey, &job->region, job->snapshot.view,
				  &job->snapshot.pose.shape, 0);
	job->begun = true;
	return sight_survey_run(&job->survey, budget);
}

static void write_piece(struct call *call, const struct sight_region *region, size_t index,
			int64_t *budget)
{
	struct sight_point vertices[SIGHT_PIECE_VERTICES_MAX];
	size_t count = sight_region_vertices(region, index, vertices);

	for (size_t i = 0; i < count; i++) {
		struct buffer *fields = call_item(call);
		field_number(fields, "x", vertices[i].x);
		field_number(fields, "y", vertices[i].y);
		*budget -= VERTEX_COST;
	}
}

static int step(struct call *call, void *data)
{
	struct region_job *job = data;
	struct sight_slice slice = sight_slice_begin(1);
	int status = job->surveyed ? 0 : survey_some(job, &slice.budget);

	while (status > 0 && sight_slice_renew(&slice))
		status = survey_some(job, &slice.budget);
	if (status < 0)
		return memory_refuse(&call->problem);
	job->surveyed = status == 0;
	while (job->surveyed && job->written_count < job->region.count &&
	       (slice.budget > 0 || sight_slice_renew(&slice)))
		write_piece(call, &job->region, job->written_count++, &slice.budget);
	if (!job->surveyed || job->written_count < job->region.count)
		return call_again(call);
	field_number(call_ok(call), "area", job->region.area);
	return 0;
}

static void finish(void *data)
{
	struct region_job *job = data;

	cone_snapshot_finish(&job->snapshot);
	sight_region_finish(&job->region);
	free(job);
}

int handle_cone_region(struct call *call)
{
	const struct cone *cone = object_table_require(
		&cones_of(call->scene)->table, call->request->arguments[0].text, &call->problem);
	if (!cone)
		return -ENOENT;

	struct region_job *job = memory_new(sizeof(*job));
	cone_snapshot_init(&job->snapshot, cone);
	return call_continue(call, step, finish, job);
}
