#include "daemon/server/memory-check.h"

#include <sys/param.h>

#include "daemon/config/settings.h"
#include "daemon/scene/timer/once.h"
#include "daemon/scene/timer/timers.h"

enum {
	CREDIT_ONCE_IDS = 16 * LIMIT_ONCE_IDS,
};

/* All that a coin adds is its `once` ID. So many of those have room, whatever else there is. */
static bool is_credit(const struct call *call)
{
	const struct object_table *timers = timers_table(call->scene);
	int64_t ids = 0;

	if (call->request->id != REQUEST_TIMER_ADD)
		return false;

	const struct timer *paid = object_table_find(timers, call_name(call));
	if (!paid || !paid->options.persist)
		return false;
	if (sections_find(&(*call->services->settings)->timers, paid->object.name))
		return true;
	FOR_EACH_OBJECT(const struct timer, timer, timers)
		if (timer->options.persist)
			ids += MIN(once_list_count(timer->once), LIMIT_ONCE_IDS);
	return ids <= CREDIT_ONCE_IDS;
}

static int check_growth(struct call *call)
{
	enum memory_use use = call_memory_use(call, MEMORY_OBJECTS);

	if (!memory_fits(use, 0) && !is_credit(call))
		return memory_refuse(&call->problem);
	return 0;
}

/* What adds nothing is made even over the budget, unless it is part of a long batch. */
int request_check_memory(struct call *call, bool long_batch)
{
	bool grows = call->scene->undo_log.grows;

	call->scene->undo_log.grows = false;
	if (grows)
		return check_growth(call);
	if (!long_batch)
		return 0;
	return memory_require(call_memory_use(call, MEMORY_CHANGE), 0, &call->problem);
}
