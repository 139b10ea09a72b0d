/* The periods that each rule has met. They are stored, and never forgotten. */
#pragma once

#include <sys/queue.h>

#include "daemon/scene/scene.h"

struct period_mark {
	const char *rule;
	const char *period; /* the period's ID, a space, and its schedule's name */
	bool is_open;       /* a rule on its end has seen it begin, and has yet to fire */
	LIST_ENTRY(period_mark) link;
};

LIST_HEAD(period_marks, period_mark);

extern const struct scene_kind periods_kind;

bool periods_have(const struct scene *scene, const char *rule, const char *period);

/* Copies the texts. A mark that is closed never opens again. */
void periods_mark(struct scene *scene, const char *rule, const char *period, bool is_open);

struct period_marks *periods_open(const struct scene *scene);
