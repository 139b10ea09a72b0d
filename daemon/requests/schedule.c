/* The requests on schedules. */
#include "daemon/requests/handlers.h"
#include "daemon/scene/schedule/schedules.h"
#include "daemon/store/date.h"

static void describe(struct buffer *fields, const struct scene *scene, const void *object)
{
	const struct schedule *schedule = object;
	char next[DATE_TEXT_SIZE];

	field_text(fields, "name", schedule->object.name);
	field_boolean(fields, "active", schedule->active);
	if (schedule_next_change(schedule) == INT64_MAX)
		return;
	date_format((time_t)schedule_next_change(schedule), next);
	field_text(fields, "next", next);
}

int handle_schedule_get(struct call *call)
{
	return call_describe(call, schedules_table(call->scene), describe);
}
