/*
 * Which cone sees which mark. A mark that moves is tested against each cone once, and a cone that
 * changes tests each mark once, or if it only turns, each in range; nothing else is looked at.
 * Gazes with tests to make wait in a queue.
 */
#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"
#include "daemon/scene/sight-private.h"
#include "protocol/field.h"

#define EVENT_COST 16

static bool gaze_sees(const struct gaze *gaze, size_t slot)
{
	return gaze->seen[slot / 64] >> slot % 64 & 1;
}

static void make_due(struct sight *sight, struct gaze *gaze)
{
	if (!gaze->due)
		TAILQ_INSERT_TAIL(&sight->due_gazes, gaze, due_link);
	gaze->due = true;
}

static void make_not_due(struct sight *sight, struct gaze *gaze)
{
	if (gaze->due)
		TAILQ_REMOVE(&sight->due_gazes, gaze, due_link);
	gaze->due = false;
}

static void drop_question(struct sight *sight)
{
	sight_view_release(sight->question.view);
	sight->question.view = NULL;
	sight->question.gaze = NULL;
	sight->question.mark = NULL;
}

/* Notes that a mark that was seen no longer is, or the other way round. */
static void flip(struct sight *sight, struct gaze *gaze, const struct mark *mark)
{
	const char *name = gaze->cone->object.name;
	struct buffer fields = {0};

	gaze->seen[mark->slot / 64] ^= UINT64_C(1) << mark->slot % 64;
	if (sight->closing)
		return;
	field_text(&fields, "cone", name);
	field_text(&fields, "target", mark->subject.name);
	scene_emit(sight->scene, gaze_sees(gaze, mark->slot) ? "sight.enter" : "sight.leave", name,
		   memory_check(fields.failed ? NULL : fields.data));
	buffer_finish(&fields);
}

struct gaze *gaze_create(struct sight *sight, const struct cone *cone)
{
	struct gaze *gaze = memory_new(sizeof(*gaze));

	gaze->cone = cone;
	gaze->realm = realm_obtain(sight, cone->space);
	TAILQ_INSERT_TAIL(&sight->gazes, gaze, link);
	return gaze;
}

void gaze_destroy(struct sight *sight, struct gaze *gaze)
{
	for (size_t word = 0; word < ARRAY_LENGTH(gaze->seen); word++)
		while (gaze->seen[word])
			flip(sight, gaze,
			     sight->slots[word * 64 + (size_t)__builtin_ctzll(gaze->seen[word])]);
	if (sight->question.gaze == gaze)
		drop_question(sight);
	shown_forget_gaze(sight, gaze);
	make_not_due(sight, gaze);
	TAILQ_REMOVE(&sight->gazes, gaze, link);
	realm_release(gaze->realm);
	sight_region_finish(&gaze->region);
	free(gaze);
}

const struct sight_cone *gaze_shape(const struct sight *sight, struct gaze *gaze)
{
	struct sight_cone *shape = &gaze->shape;
	double heading = turning_heading(&gaze->turning, sight->time_ns);

	if (heading != shape->facing)
		*shape = sight_cone_make(shape->eye, heading, shape->fov, shape->range);
	return shape;
}

void gaze_outdate(struct sight *sight, struct gaze *gaze)
{
	gaze->outdated = true;
	gaze->region_outdated = true;
	memset(gaze->far, 0, sizeof(gaze->far));
	make_due(sight, gaze);
}

static bool tracks(const struct gaze *gaze, const struct mark *mark)
{
	return gaze->cone->track[0] && strcmp(gaze->cone->track, mark->subject.name) == 0;
}

void gazes_forget_mark(struct sight *sight, const struct mark *mark)
{
	if (sight->question.mark == mark)
		drop_question(sight);
	for (struct gaze *gaze = TAILQ_FIRST(&sight->gazes); gaze; gaze = TAILQ_NEXT(gaze, link)) {
		if (!gaze_sees(gaze, mark->slot))
			continue;
		flip(sight, gaze, mark);
		if (tracks(gaze, mark)) {
			turning_give_up(&gaze->turning, sight->time_ns);
			sight->ticking = true;
		}
	}
}

void gazes_tick(struct sight *sight)
{
	sight->ticking = false;
	for (struct gaze *gaze = TAILQ_FIRST(&sight->gazes); gaze; gaze = TAILQ_NEXT(gaze, link)) {
		if (!gaze->nearby)
			continue;
		sight->ticking |= turning_moves(&gaze->turning, sight->time_ns);
		if (turning_heading(&gaze->turning, sight->time_ns) != gaze->swept_facing) {
			gaze->outdated = true;
			make_due(sight, gaze);
		}
	}
}

static void follow(const struct sight *sight, struct gaze *gaze, bool seen)
{
	struct sight_point step = sight_minus(sight->question.probe.disc.center, gaze->shape.eye);

	if (!seen)
		turning_give_up(&gaze->turning, sight->time_ns);
	else if (step.x == 0 && step.y == 0)
		turning_chase(&gaze->turning, gaze_shape(sight, gaze)->facing, sight->time_ns);
	else
		turning_chase(&gaze->turning, sight_bearing(step), sight->time_ns);
}

static void conclude(struct sight *sight, struct gaze *gaze, const struct mark *mark,
		     enum sight_verdict verdict, int64_t *budget)
{
	bool seen = verdict == SIGHT_SEEN;

	gaze->far[mark->slot / 64] &= ~(UINT64_C(1) << mark->slot % 64);
	if (verdict == SIGHT_OUT_OF_RANGE)
		gaze->far[mark->slot / 64] |= UINT64_C(1) << mark->slot % 64;
	else
		gaze->nearby = true;
	if (tracks(gaze, mark))
		follow(sight, gaze, seen);
	if (seen != gaze_sees(gaze, mark->slot)) {
		flip(sight, gaze, mark);
		*budget -= EVENT_COST;
	}
}

/* Returns false if the budget ran out first; the question is then kept for the next slice. */
static bool test(struct sight *sight, struct gaze *gaze, struct mark *mark, int64_t *budget)
{
	struct sight_view *view = gaze->realm->index.view;
	enum sight_verdict verdict = SIGHT_OUT_OF_RANGE;
	struct sight_disc disc;

	*budget -= 1;
	if (mark->stamp <= gaze->far_known && gaze->far[mark->slot / 64] >> mark->slot % 64 & 1) {
		gaze->checked = mark->stamp;
		return true;
	}
	if (subject_locate(&mark->subject, gaze->realm->object.name, &gaze->transform, &disc))
		verdict =
			sight_probe_start(&sight->question.probe, view, &gaze->shape, disc, budget);
	if (verdict == SIGHT_UNDECIDED) {
		sight->question.view = sight_view_hold(view);
		sight->question.gaze = gaze;
		sight->question.mark = mark;
		sight->question.stamp = mark->stamp;
		return false;
	}
	gaze->checked = mark->stamp;
	conclude(sight, gaze, mark, verdict, budget);
	return true;
}

/* Returns whether no question is left open. */
static bool resume_question(struct sight *sight, int64_t *budget)
{
	if (!sight->question.view)
		return true;

	enum sight_verdict verdict = sight_probe_resume(&sight->question.probe, budget);
	if (verdict == SIGHT_UNDECIDED)
		return false;
	sight->question.gaze->checked = sight->question.stamp;
	conclude(sight, sight->question.gaze, sight->question.mark, verdict, budget);
	drop_question(sight);
	return true;
}

static struct mark *first_unchecked(struct sight *sight, const struct gaze *gaze)
{
	struct mark *first = NULL;

	if (gaze->checked == 0)
		return TAILQ_FIRST(&sight->marks);
	for (struct mark *mark = TAILQ_LAST(&sight->marks, mark_list);
	     mark && mark->stamp > gaze->checked; mark = TAILQ_PREV(mark, mark_list, link))
		first = mark;
	return first;
}

/* A pass is finished before another begins, so that a busy cone starves no mark. */
static void pass(struct sight *sight, struct gaze *gaze, int64_t *budget)
{
	double facing = gaze_shape(sight, gaze)->facing;

	if (gaze->outdated && !gaze->passing) {
		gaze->outdated = false;
		gaze->far_known = gaze->checked;
		gaze->checked = 0;
		gaze->nearby = false;
		gaze->swept_facing = facing;
	}
	gaze->passing = true;
	for (struct mark *mark = first_unchecked(sight, gaze); mark; mark = TAILQ_NEXT(mark, link))
		if (*budget <= 0 || !test(sight, gaze, mark, budget))
			return;
	gaze->passing = false;
	sight->ticking |= gaze->nearby && (facing != gaze->swept_facing ||
					   turning_moves(&gaze->turning, sight->time_ns));
}

void gazes_work(struct sight *sight, int64_t *budget)
{
	struct gaze *first_put_off = NULL;

	if (sight->announced_stamp != sight->stamp)
		for (struct gaze *gaze = TAILQ_FIRST(&sight->gazes); gaze;
		     gaze = TAILQ_NEXT(gaze, link))
			make_due(sight, gaze);
	sight->announced_stamp = sight->stamp;

	while (resume_question(sight, budget) && *budget > 0 &&
	       TAILQ_FIRST(&sight->due_gazes) != first_put_off) {
		struct gaze *gaze = TAILQ_FIRST(&sight->due_gazes);

		/* Old walls would make events that the new ones then take back. */
		*budget -= 1;
		if (!gaze->realm->behind)
			pass(sight, gaze, budget);
		else if (!first_put_off)
			first_put_off = gaze;
		make_not_due(sight, gaze);
		if (gaze->realm->behind || gaze->passing || gaze->outdated)
			make_due(sight, gaze);
	}
}
