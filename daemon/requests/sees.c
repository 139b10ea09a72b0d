/* `sees`, in slices. Cones, targets and pointers are copied first, so the answer is of one moment.
 */
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "daemon/memory.h"
#include "daemon/requests/cone-snapshot.h"
#include "daemon/requests/handlers.h"
#include "daemon/scene/sight/target.h"
#include "sight/slice.h"

#define REPLY_BYTES_MAX ((size_t)64 << 20)

/* Each is a list with an entry for each thing asked about. */
enum column {
	COLUMN_VISIBLE,
	COLUMN_REASON,
	COLUMN_WALL,
	COLUMN_SEGMENT,
	COLUMN_COUNT
};

struct sees_job {
	struct cone_snapshot *snapshots;
	size_t snapshot_count;
	size_t snapshot_capacity;
	struct subject *subjects; /* for those arguments that are names */
	size_t subject_count;
	size_t subject_capacity;
	bool explain;

	size_t snapshot_index;
	size_t argument_index;
	size_t subject_index;
	bool probing;
	struct buffer columns[COLUMN_COUNT];
	size_t reply_bytes;
	struct sight_probe probe; /* large, so it comes last and is not zeroed */
};

static bool is_point(const struct value *argument)
{
	return strchr(argument->text, ',') != NULL;
}

static struct buffer *next_entry(struct sees_job *job, enum column column)
{
	struct buffer *buffer = &job->columns[column];

	if (buffer->length > 0)
		buffer_append(buffer, ",", 1);
	return buffer;
}

/* No name begins with a dash, so that stands for none. */
static void record(struct sees_job *job, bool seen, const char *reason,
		   const struct sight_wall *wall)
{
	buffer_append_text(next_entry(job, COLUMN_VISIBLE), seen ? "1" : "0");
	job->argument_index++;
	if (!job->explain)
		return;
	buffer_append_text(next_entry(job, COLUMN_REASON), reason);
	buffer_append_text(next_entry(job, COLUMN_WALL), wall ? wall->run->name : "-");
	if (wall)
		number_format_integer(next_entry(job, COLUMN_SEGMENT), (int64_t)wall->number);
	else
		buffer_append_text(next_entry(job, COLUMN_SEGMENT), "-");
}

static void record_verdict(struct sees_job *job, enum sight_verdict verdict, int64_t *budget)
{
	static const char *const reasons[] = {
		[SIGHT_SEEN] = "seen",
		[SIGHT_OUT_OF_RANGE] = "out-of-range",
		[SIGHT_OUTSIDE_ARC] = "outside-arc",
		[SIGHT_BLOCKED] = "blocked",
	};

	job->probing = verdict == SIGHT_UNDECIDED;
	if (job->probing)
		return;

	bool name_wall = job->explain && verdict == SIGHT_BLOCKED;
	record(job, verdict == SIGHT_SEEN, reasons[verdict],
	       name_wall ? sight_probe_blocker(&job->probe, budget) : NULL);
}

static void ask(struct sees_job *job, const struct cone_snapshot *snapshot,
		const struct value *argument, int64_t *budget)
{
	const struct cone_pose *cone = &snapshot->pose;
	struct sight_disc disc = {0};

	*budget -= job->explain ? 4 : 1;
	if (is_point(argument)) {
		disc.center.x = length_resolve(argument->point.x, cone->transform.width);
		disc.center.y = length_resolve(argument->point.y, cone->transform.height);
	} else {
		const struct subject *subject = &job->subjects[job->subject_index++];
		if (!subject_locate(subject, cone->walls->object.name, &cone->transform, &disc)) {
			record(job, false,
			       subject->kind == SUBJECT_TARGET ? "other-space" : "hidden", NULL);
			return;
		}
	}
	record_verdict(job,
		       sight_probe_start(&job->probe, snapshot->view, &cone->shape, disc, budget),
		       budget);
}

static void write_answer(struct call *call, struct sees_job *job,
			 const struct cone_snapshot *snapshot)
{
	static const char *const keys[COLUMN_COUNT] = {"visible", "reason", "wall", "segment"};
	bool listing = text_is_pattern(call->request->arguments[0].text);
	struct buffer *fields = listing ? call_item(call) : call_ok(call);

	if (listing)
		field_text(fields, "cone", snapshot->name);
	for (size_t i = 0; i < (job->explain ? COLUMN_COUNT : 1); i++) {
		struct buffer *column = &job->columns[i];
		field_text(fields, keys[i], memory_check(column->failed ? NULL : column->data));
		job->reply_bytes += column->length;
		buffer_truncate(column, 0);
	}
}

static int step(struct call *call, void *data)
{
	const struct request *request = call->request;
	struct sees_job *job = data;
	struct sight_slice slice = sight_slice_begin(1);

	while (job->snapshot_index < job->snapshot_count) {
		struct cone_snapshot *snapshot = &job->snapshots[job->snapshot_index];

		while (slice.budget <= 0 || !cone_snapshot_prepare(snapshot, &slice.budget))
			if (!sight_slice_renew(&slice))
				return call_again(call);
		if (job->probing)
			record_verdict(job, sight_probe_resume(&job->probe, &slice.budget),
				       &slice.budget);
		else
			ask(job, snapshot, &request->arguments[1 + job->argument_index],
			    &slice.budget);
		if (1 + job->argument_index < request->argument_count)
			continue;

		write_answer(call, job, snapshot);
		if (job->reply_bytes > REPLY_BYTES_MAX)
			return problem_set(
				&call->problem, -E2BIG,
				"the answer is over 64 MiB: ask about fewer cones at once");
		job->snapshot_index++;
		job->argument_index = 0;
		job->subject_index = 0;
	}
	return 0;
}

static void finish(void *data)
{
	struct sees_job *job = data;

	for (size_t i = 0; i < job->snapshot_count; i++)
		cone_snapshot_finish(&job->snapshots[i]);
	for (size_t i = 0; i < COLUMN_COUNT; i++)
		buffer_finish(&job->columns[i]);
	free(job->snapshots);
	free(job->subjects);
	free(job);
}

static int add_snapshot(void *cone, void *data)
{
	struct sees_job *job = data;

	job->snapshots = memory_reserve(job->snapshots, &job->snapshot_capacity,
					job->snapshot_count + 1, sizeof(*job->snapshots));
	cone_snapshot_init(&job->snapshots[job->snapshot_count++], cone);
	return 0;
}

static int add_subject(struct call *call, struct sees_job *job, const char *name)
{
	job->subjects = memory_reserve(job->subjects, &job->subject_capacity,
				       job->subject_count + 1, sizeof(*job->subjects));
	return subject_find(call->scene, name, &job->subjects[job->subject_count++],
			    &call->problem);
}

int handle_sees(struct call *call)
{
	const struct request *request = call->request;
	struct sees_job *job = memory_resize(NULL, 1, sizeof(*job));

	memset(job, 0, offsetof(struct sees_job, probe));
	job->explain = options_flag(&request->options, SEES_OPTION_EXPLAIN);

	int error = object_table_each(&cones_of(call->scene)->table, request->arguments[0].text,
				      add_snapshot, job, &call->problem);
	for (size_t i = 1; !error && i < request->argument_count; i++)
		if (!is_point(&request->arguments[i]))
			error = add_subject(call, job, request->arguments[i].text);
	if (!error)
		return call_continue(call, step, finish, job);
	finish(job);
	return error;
}
