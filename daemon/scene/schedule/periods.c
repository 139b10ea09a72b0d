#include "daemon/scene/schedule/periods.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"

struct periods {
	void *marks; /* a tsearch() tree; each has its texts after it */
	struct period_marks open;
};

static struct periods *periods_of(const struct scene *scene)
{
	return scene_state(scene, &periods_kind);
}

static void finish(struct scene *scene)
{
	tdestroy(periods_of(scene)->marks, free);
}

const struct scene_kind periods_kind = {sizeof(struct periods), .finish = finish};

static int compare(const void *first, const void *second)
{
	const struct period_mark *a = first;
	const struct period_mark *b = second;
	int order = strcmp(a->period, b->period);

	return order ? order : strcmp(a->rule, b->rule);
}

static struct period_mark *find(const struct scene *scene, const char *rule, const char *period)
{
	struct period_mark key = {.rule = rule, .period = period};
	struct period_mark **found = tfind(&key, &periods_of(scene)->marks, compare);

	return found ? *found : NULL;
}

bool periods_have(const struct scene *scene, const char *rule, const char *period)
{
	return find(scene, rule, period) != NULL;
}

void periods_mark(struct scene *scene, const char *rule, const char *period, bool is_open)
{
	struct period_mark *mark = find(scene, rule, period);

	if (!mark) {
		mark = memory_new(sizeof(*mark) + strlen(rule) + strlen(period) + 2);

		char *first = (char *)(mark + 1);
		char *second = stpcpy(first, rule) + 1;
		stpcpy(second, period);
		*mark = (struct period_mark){first, second, .is_open = is_open};
		memory_check(tsearch(mark, &periods_of(scene)->marks, compare));
		if (is_open)
			LIST_INSERT_HEAD(periods_open(scene), mark, link);
	} else if (mark->is_open && !is_open) {
		mark->is_open = false;
		LIST_REMOVE(mark, link);
	}
}

struct period_marks *periods_open(const struct scene *scene)
{
	return &periods_of(scene)->open;
}
