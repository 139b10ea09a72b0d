#include "daemon/scene/timer/usage.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "daemon/memory.h"

static void forget_ended(void *timers, void *ended)
{
	free(ended);
}

static void keep_ended(void *target, void *ended)
{
	struct timers *timers = target;

	buffer_append(&timers->ended_usage, ended, sizeof(struct ended_usage));
	if (timers->ended_usage.failed)
		memory_check(NULL);
	free(ended);
}

static void count_up(struct usage *usage, int64_t at_ns)
{
	at_ns = MAX(at_ns, usage->since_ns);
	usage->length_ns = MAX(usage_length_ns(usage, at_ns), 0);
	usage->since_ns = at_ns;
}

void usage_end(struct timers *timers, struct timer *timer)
{
	static const struct undo_action action = {forget_ended, keep_ended};
	struct usage *usage = &timer->usage;

	if (usage->kind == USAGE_NONE)
		return;
	count_up(usage, timer->since_ns);
	usage->is_counting = false;

	struct ended_usage *ended = memory_new(sizeof(*ended));
	memcpy(ended->timer, timer->object.name, sizeof(ended->timer));
	ended->usage = *usage;
	undo_log_record(&timers->scene->undo_log, &action, timers, ended);
	usage->kind = USAGE_NONE;
}

/* A client of the draw socket must not fill the disk, so it begins one a second at most. */
static void begin(struct timers *timers, struct timer *timer, enum usage_kind kind, const char *tag)
{
	struct scene *scene = timers->scene;
	struct usage *usage = &timer->usage;

	if (timer->object.by_draw_client || (scene->undo_log.by_draw_client && usage->date_ns &&
					     scene->now_ns - usage->began_ns < NS_PER_SECOND))
		return;
	usage_end(timers, timer);
	*usage = (struct usage){kind, .began_ns = scene->now_ns, .date_ns = scene_date_ns(scene),
				.since_ns = scene->now_ns};
	snprintf(usage->tag, sizeof(usage->tag), "%s", tag);
}

void usage_note_run(struct timers *timers, struct timer *timer, const char *tag)
{
	if (timer->usage.kind == USAGE_RUN ? *tag && strcmp(tag, timer->usage.tag) != 0
					   : *tag || timer->options.persist)
		begin(timers, timer, USAGE_RUN, tag);
}

void usage_note_input(struct timers *timers, struct timer *timer)
{
	if (timer->usage.kind == USAGE_NONE && timer->remaining_ns > 0)
		begin(timers, timer, USAGE_VISIT, "");
	if (timer->usage.kind != USAGE_VISIT)
		return;
	timer->usage.length_ns = timers->scene->now_ns - timer->usage.began_ns;
	timers->unsaved = MAX(timers->unsaved, UNSAVED_TIME);
}

/* A game counts while it may play, as it does in free play. */
void usage_follow(struct timers *timers, struct timer *timer)
{
	struct usage *usage = &timer->usage;

	if (usage->kind == USAGE_RUN ? timer->runs == 0 : timer->armed || !timer->options.log)
		usage_end(timers, timer);
	if (usage->kind != USAGE_RUN)
		return;
	count_up(usage, timer->since_ns);
	usage->is_counting = timer_state(timer) == TIMER_RUNNING ||
			     (timer->options.free_play && timer->holds == 0);
	if (usage->is_counting)
		timers->unsaved = MAX(timers->unsaved, UNSAVED_TIME);
}
