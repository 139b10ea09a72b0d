#include "daemon/scene/schedule/periods.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"

struct entry {
	struct period_mark mark;
	RB_ENTRY(entry) link;
	char texts[];
};

struct periods {
	RB_HEAD(entries, entry) entries;
	struct period_marks open;
};

static int compare(const struct entry *a, const struct entry *b)
{
	int order = strcmp(a->mark.period, b->mark.period);

	return order ? order : strcmp(a->mark.rule, b->mark.rule);
}

RB_GENERATE_INTERNAL(entries, entry, link, compare, __attribute__((unused)) static)

static void *create(struct scene *scene)
{
	return memory_new(sizeof(struct periods));
}

static void free_tree(struct entry *entry)
{
	if (!entry)
		return;
	free_tree(RB_LEFT(entry, link));
	free_tree(RB_RIGHT(entry, link));
	free(entry);
}

static void destroy(void *state)
{
	free_tree(RB_ROOT(&((struct periods *)state)->entries));
	free(state);
}

const struct scene_kind periods_kind = {create, .destroy = destroy};

static struct periods *periods_of(const struct scene *scene)
{
	return scene_state(scene, &periods_kind);
}

static struct entry *find(const struct scene *scene, const char *rule, const char *period)
{
	struct entry key = {.mark = {.rule = rule, .period = period}};

	return RB_FIND(entries, &periods_of(scene)->entries, &key);
}

bool periods_have(const struct scene *scene, const char *rule, const char *period)
{
	return find(scene, rule, period) != NULL;
}

void periods_mark(struct scene *scene, const char *rule, const char *period, bool is_open)
{
	struct entry *entry = find(scene, rule, period);

	if (!entry) {
		entry = memory_new(sizeof(*entry) + strlen(rule) + strlen(period) + 2);

		char *second = stpcpy(entry->texts, rule) + 1;
		stpcpy(second, period);
		entry->mark = (struct period_mark){entry->texts, second, .is_open = is_open};
		RB_INSERT(entries, &periods_of(scene)->entries, entry);
		if (is_open)
			LIST_INSERT_HEAD(periods_open(scene), &entry->mark, link);
	} else if (entry->mark.is_open && !is_open) {
		entry->mark.is_open = false;
		LIST_REMOVE(&entry->mark, link);
	}
}

struct period_marks *periods_open(const struct scene *scene)
{
	return &periods_of(scene)->open;
}
