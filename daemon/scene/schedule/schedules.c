#include "daemon/scene/schedule/schedules.h"

#include <sys/param.h>

struct schedules {
	struct object_table table;
	int64_t next_change; /* the earliest of them all */
};

static struct schedules *schedules_of(const struct scene *scene)
{
	return scene_state(scene, &schedule_kind);
}

struct object_table *schedules_table(const struct scene *scene)
{
	return &schedules_of(scene)->table;
}

static const struct object_type type = {"schedule", sizeof(struct schedule), .limit = SIZE_MAX};

static void init(struct scene *scene)
{
	schedules_of(scene)->next_change = INT64_MAX;
}

static void move_to(struct schedule *schedule, int64_t instant)
{
	struct period period = schedule->hours ? hours_period(schedule->hours, instant) : NO_PERIOD;
	bool active = period.begin <= instant;
	bool goes_on = active && schedule->active && period.id == schedule->period.id;

	schedule->has_ended = schedule->active && !goes_on;
	schedule->has_begun = active && !goes_on;
	schedule->active = active;
	schedule->period = period;
}

/* All are up to date before the first event, and those that end come before those that begin. */
static void update(struct scene *scene, int64_t instant, bool only_due)
{
	struct schedules *schedules = schedules_of(scene);

	schedules->next_change = INT64_MAX;
	FOR_EACH_OBJECT(struct schedule, schedule, &schedules->table) {
		if (!only_due || schedule_next_change(schedule) <= instant)
			move_to(schedule, instant);
		schedules->next_change =
			MIN(schedules->next_change, schedule_next_change(schedule));
	}
	FOR_EACH_OBJECT(const struct schedule, schedule, &schedules->table)
		if (schedule->has_ended)
			scene_emit_named(scene, EVENT_SCHEDULE_ENDED, schedule->object.name);
	FOR_EACH_OBJECT(struct schedule, schedule, &schedules->table) {
		if (schedule->has_begun)
			scene_emit_named(scene, EVENT_SCHEDULE_BEGAN, schedule->object.name);
		schedule->has_ended = schedule->has_begun = false;
		if (!schedule->hours)
			object_table_remove(&schedules->table, schedule);
	}
	scene_emit(scene, EVENT_SCHEDULE_UPDATED, "", "");
}

void schedules_update(struct scene *scene)
{
	update(scene, scene_date_ns(scene) / NS_PER_SECOND, false);
}

void schedules_unconfigure(struct scene *scene)
{
	FOR_EACH_OBJECT(struct schedule, schedule, schedules_table(scene))
		schedule->hours = NULL;
}

void schedules_configure(struct scene *scene, const char *name, const struct hours *hours)
{
	struct schedule *schedule = object_table_find(schedules_table(scene), name);

	if (!schedule)
		schedule = object_table_add(schedules_table(scene), name);
	schedule->hours = hours;
}

static int64_t next_wake_ns(const struct scene *scene)
{
	int64_t instant = schedules_of(scene)->next_change;

	return instant >= NEVER / NS_PER_SECOND ? NEVER
						: instant * NS_PER_SECOND - scene->date_offset_ns;
}

/* Time that passes leaves no period out, however fast. A step of the date does. */
static void advance(struct scene *scene, int64_t from_ns)
{
	while (next_wake_ns(scene) <= scene->now_ns)
		update(scene, schedules_of(scene)->next_change, true);
}

const struct scene_kind schedule_kind = {
	.size = sizeof(struct schedules),
	.tables = {{offsetof(struct schedules, table), .type = &type, .no_undo = true}},
	.init = init,
	.advance = advance,
	.next_wake_ns = next_wake_ns,
	.date_changed = schedules_update,
};

bool schedules_allow(const struct scene *scene, const char *during)
{
	if (*during == '\0')
		return true;

	bool outside = *during == '!';
	const struct schedule *schedule =
		object_table_find(schedules_table(scene), during + outside);

	return outside != (schedule && schedule->active);
}

int schedules_require(const struct scene *scene, const struct value *during,
		      struct problem *problem)
{
	if (!during || *during->text == '\0')
		return 0;
	return object_table_require(schedules_table(scene), during->text + (*during->text == '!'),
				    problem)
		       ? 0
		       : -ENOENT;
}
