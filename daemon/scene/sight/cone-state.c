#include "daemon/scene/sight/cone-state.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"
#include "protocol/field.h"
#include "sight/slice.h"

/* After a jump of the clock, only so many ticks are played through, within so many slices. */
#define MISSED_TICKS_MAX (60 * GOO_TICKS_PER_SECOND)
#define MISSED_SLICES_MAX 30

#define EVENT_COST 16

static bool cone_sees(const struct cone_state *cone, size_t slot)
{
	return cone->seen[slot / 64] >> slot % 64 & 1;
}

static void make_due(struct cone_states *states, struct cone_state *cone)
{
	if (!cone->due)
		TAILQ_INSERT_TAIL(&states->due, cone, due_link);
	cone->due = true;
}

static void make_not_due(struct cone_states *states, struct cone_state *cone)
{
	if (cone->due)
		TAILQ_REMOVE(&states->due, cone, due_link);
	cone->due = false;
}

static void drop_question(struct cone_states *states)
{
	sight_view_release(states->question.view);
	states->question.view = NULL;
	states->question.cone = NULL;
	states->question.target = NULL;
}

/* Notes that a target that was seen no longer is, or the other way round. */
static void flip(struct cone_states *states, struct cone_state *cone, struct target_state *target)
{
	const char *name = cone->name;
	struct buffer fields = {0};

	cone->seen[target->slot / 64] ^= UINT64_C(1) << target->slot % 64;
	target->seer_count += cone_sees(cone, target->slot) ? 1 : -1;
	if (!states->scene->listener)
		return;

	field_text(&fields, "cone", name);
	field_text(&fields, "target", target->subject.name);
	scene_emit(states->scene,
		   cone_sees(cone, target->slot) ? EVENT_SIGHT_ENTER : EVENT_SIGHT_LEAVE, name,
		   memory_check(fields.failed ? NULL : fields.data));
	buffer_finish(&fields);
}

struct cone_state *cone_state_create(struct cone_states *states, const char *space)
{
	struct cone_state *cone = memory_new(sizeof(*cone));

	states->count++;
	cone->walls = wall_index_obtain(states->indexes, space);
	TAILQ_INSERT_TAIL(&states->all, cone, link);
	return cone;
}

void cone_state_destroy(struct cone_states *states, struct cone_state *cone)
{
	if (states->question.cone == cone)
		drop_question(states);
	states->count--;
	make_not_due(states, cone);
	TAILQ_REMOVE(&states->all, cone, link);
	wall_index_release(cone->walls);
	memory_refund(cone->region_bytes);
	sight_region_finish(&cone->region);
	for (size_t word = 0; word < ARRAY_LENGTH(cone->seen); word++) {
		if (!cone->seen[word])
			continue;
		TAILQ_INSERT_TAIL(&states->removed, cone, link);
		return;
	}
	free(cone);
}

const struct sight_cone *cone_state_shape(const struct cone_states *states, struct cone_state *cone)
{
	struct sight_cone *shape = &cone->shape;
	double heading = turning_heading(&cone->turning, states->time_ns);

	if (heading != shape->facing)
		*shape = sight_cone_make(shape->eye, heading, shape->fov, shape->range);
	return shape;
}

void cone_state_outdate(struct cone_states *states, struct cone_state *cone)
{
	cone->outdated = true;
	cone->region_outdated = true;
	memset(cone->far, 0, sizeof(cone->far));
	make_due(states, cone);
}

static bool tracks(const struct cone_state *cone, const struct target_state *target)
{
	return cone->track[0] && strcmp(cone->track, target->subject.name) == 0;
}

static void forget_target(void *data, const struct target_state *target)
{
	struct cone_states *states = data;

	if (states->question.target == target)
		drop_question(states);
}

static void announce_cone_gone(struct cone_states *states, struct cone_state *cone, int64_t *budget)
{
	for (size_t word = 0; word < ARRAY_LENGTH(cone->seen); word++)
		for (; cone->seen[word]; *budget -= EVENT_COST)
			flip(states, cone,
			     states->targets->slots[word * 64 +
						    (size_t)__builtin_ctzll(cone->seen[word])]);
	TAILQ_REMOVE(&states->removed, cone, link);
	free(cone);
}

static void announce_target_gone(struct cone_states *states, struct target_state *target,
				 int64_t *budget)
{
	for (struct cone_state *cone = TAILQ_FIRST(&states->all); target->seer_count > 0;
	     cone = TAILQ_NEXT(cone, link), *budget -= 1) {
		if (!cone_sees(cone, target->slot))
			continue;
		flip(states, cone, target);
		*budget -= EVENT_COST;
		if (tracks(cone, target)) {
			turning_give_up(&cone->turning, states->time_ns);
			states->ticking = true;
		}
	}
	target_state_release(states->targets, target);
}

bool cone_states_announce_removals(struct cone_states *states, int64_t *budget)
{
	for (struct cone_state *cone, *next = TAILQ_FIRST(&states->removed); (cone = next);) {
		if (*budget <= 0)
			return false;
		next = TAILQ_NEXT(cone, link);
		announce_cone_gone(states, cone, budget);
	}
	while (!TAILQ_EMPTY(&states->targets->removed)) {
		if (*budget <= 0)
			return false;
		announce_target_gone(states, TAILQ_FIRST(&states->targets->removed), budget);
	}
	return true;
}

static void walls_changed(void *data, const struct wall_index *walls, int64_t *budget)
{
	struct cone_states *states = data;

	for (struct cone_state *cone = TAILQ_FIRST(&states->all); cone;
	     cone = TAILQ_NEXT(cone, link))
		if (cone->walls == walls)
			cone_state_outdate(states, cone);
	*budget -= (int64_t)states->count / 4;
}

void cone_states_init(struct cone_states *states, struct scene *scene, struct wall_indexes *indexes,
		      struct target_states *targets)
{
	*states = (struct cone_states){scene, indexes, targets, .time_ns = scene->now_ns};
	TAILQ_INIT(&states->all);
	TAILQ_INIT(&states->due);
	TAILQ_INIT(&states->removed);
	indexes->changed = walls_changed;
	indexes->data = states;
	targets->leaving = forget_target;
	targets->data = states;
}

static void turn_all(struct cone_states *states)
{
	states->ticking = false;
	for (struct cone_state *cone = TAILQ_FIRST(&states->all); cone;
	     cone = TAILQ_NEXT(cone, link)) {
		if (!cone->nearby)
			continue;
		states->ticking |= turning_moves(&cone->turning, states->time_ns);
		if (turning_heading(&cone->turning, states->time_ns) != cone->swept_facing) {
			cone->outdated = true;
			make_due(states, cone);
		}
	}
}

static void follow(const struct cone_states *states, struct cone_state *cone, bool seen)
{
	struct sight_point step = sight_minus(states->question.probe.disc.center, cone->shape.eye);

	if (!seen)
		turning_give_up(&cone->turning, states->time_ns);
	else if (step.x == 0 && step.y == 0)
		turning_chase(&cone->turning, cone_state_shape(states, cone)->facing,
			      states->time_ns);
	else
		turning_chase(&cone->turning, sight_bearing(step), states->time_ns);
}

static void conclude(struct cone_states *states, struct cone_state *cone,
		     struct target_state *target, enum sight_verdict verdict, int64_t *budget)
{
	bool seen = verdict == SIGHT_SEEN;

	cone->far[target->slot / 64] &= ~(UINT64_C(1) << target->slot % 64);
	if (verdict == SIGHT_OUT_OF_RANGE)
		cone->far[target->slot / 64] |= UINT64_C(1) << target->slot % 64;
	else
		cone->nearby = true;
	if (tracks(cone, target))
		follow(states, cone, seen);
	if (seen != cone_sees(cone, target->slot)) {
		flip(states, cone, target);
		*budget -= EVENT_COST;
	}
}

/* Returns false if the budget ran out first; the question is then kept for the next slice. */
static bool test(struct cone_states *states, struct cone_state *cone, struct target_state *target,
		 int64_t *budget)
{
	struct sight_view *view = cone->walls->index.view;
	enum sight_verdict verdict = SIGHT_OUT_OF_RANGE;
	struct sight_disc disc;

	*budget -= 1;
	if (target->stamp <= cone->far_known &&
	    cone->far[target->slot / 64] >> target->slot % 64 & 1) {
		cone->checked = target->stamp;
		return true;
	}
	if (subject_locate(&target->subject, cone->walls->object.name, &cone->transform, &disc))
		verdict = sight_probe_start(&states->question.probe, view, &cone->shape, disc,
					    budget);
	if (verdict == SIGHT_UNDECIDED) {
		states->question.view = sight_view_hold(view);
		states->question.cone = cone;
		states->question.target = target;
		states->question.stamp = target->stamp;
		return false;
	}
	cone->checked = target->stamp;
	conclude(states, cone, target, verdict, budget);
	return true;
}

/* Returns whether no question is left open. */
static bool resume_question(struct cone_states *states, int64_t *budget)
{
	if (!states->question.view)
		return true;

	enum sight_verdict verdict = sight_probe_resume(&states->question.probe, budget);
	if (verdict == SIGHT_UNDECIDED)
		return false;
	states->question.cone->checked = states->question.stamp;
	conclude(states, states->question.cone, states->question.target, verdict, budget);
	drop_question(states);
	return true;
}

static struct target_state *first_unchecked(struct cone_states *states,
					    const struct cone_state *cone)
{
	struct target_state *first = NULL;

	if (cone->checked == 0)
		return TAILQ_FIRST(&states->targets->list);
	for (struct target_state *target = TAILQ_LAST(&states->targets->list, target_list);
	     target && target->stamp > cone->checked;
	     target = TAILQ_PREV(target, target_list, link))
		first = target;
	return first;
}

/* A pass is finished before another begins, so that a busy cone starves no target. */
static void pass(struct cone_states *states, struct cone_state *cone, int64_t *budget)
{
	double facing = cone_state_shape(states, cone)->facing;

	if (cone->outdated && !cone->passing) {
		cone->outdated = false;
		cone->far_known = cone->checked;
		cone->checked = 0;
		cone->nearby = false;
		cone->swept_facing = facing;
	}
	cone->passing = true;
	for (struct target_state *target = first_unchecked(states, cone); target;
	     target = TAILQ_NEXT(target, link))
		if (*budget <= 0 || !test(states, cone, target, budget))
			return;
	cone->passing = false;
	states->ticking |= cone->nearby && (facing != cone->swept_facing ||
					    turning_moves(&cone->turning, states->time_ns));
}

void cone_states_work(struct cone_states *states, int64_t *budget)
{
	struct cone_state *first_put_off = NULL;

	if (!cone_states_announce_removals(states, budget))
		return;
	if (states->announced_stamp != states->targets->stamp)
		for (struct cone_state *cone = TAILQ_FIRST(&states->all); cone;
		     cone = TAILQ_NEXT(cone, link))
			make_due(states, cone);
	states->announced_stamp = states->targets->stamp;

	while (resume_question(states, budget) && *budget > 0 &&
	       TAILQ_FIRST(&states->due) != first_put_off) {
		struct cone_state *cone = TAILQ_FIRST(&states->due);

		/* Old walls would make events that the new ones then take back. */
		*budget -= 1;
		if (!cone->walls->behind)
			pass(states, cone, budget);
		else if (!first_put_off)
			first_put_off = cone;
		make_not_due(states, cone);
		if (cone->walls->behind || cone->passing || cone->outdated)
			make_due(states, cone);
	}
}

static int64_t time_of_tick_ns(int64_t tick)
{
	int64_t rest_ns = tick % GOO_TICKS_PER_SECOND * NS_PER_SECOND;

	return tick / GOO_TICKS_PER_SECOND * NS_PER_SECOND +
	       (rest_ns + GOO_TICKS_PER_SECOND - 1) / GOO_TICKS_PER_SECOND;
}

/* Plays the ticks from `first` up to but not including `last`, as far as that stays cheap. */
static void make_up_ticks(struct cone_states *states, int64_t first, int64_t last)
{
	int64_t count = last - first < MISSED_TICKS_MAX ? last - first : MISSED_TICKS_MAX;
	struct sight_slice slice =
		sight_slice_begin(count < MISSED_SLICES_MAX ? count : MISSED_SLICES_MAX);

	for (int64_t tick = last - count; tick < last && states->ticking && slice.budget > 0;
	     tick++) {
		states->time_ns = time_of_tick_ns(tick);
		slice.budget -= (int64_t)states->count;
		turn_all(states);
		do
			cone_states_work(states, &slice.budget);
		while (sight_slice_renew(&slice));
	}
}

void cone_states_advance(struct cone_states *states, int64_t from_ns)
{
	int64_t first = goo_ticks_until(from_ns) + 1;
	int64_t last = goo_ticks_until(states->scene->now_ns);

	if (states->ticking && first < last && !states->has_backlog)
		make_up_ticks(states, first, last);
	states->time_ns = states->scene->now_ns;
	if (states->ticking && first <= last)
		turn_all(states);
}

bool cone_states_have_work(const struct cone_states *states)
{
	return !TAILQ_EMPTY(&states->indexes->behind) || !TAILQ_EMPTY(&states->due) ||
	       !TAILQ_EMPTY(&states->removed) || !TAILQ_EMPTY(&states->targets->removed);
}

int64_t cone_states_next_wake_ns(const struct cone_states *states)
{
	int64_t now_ns = states->scene->now_ns;

	if (states->has_backlog || cone_states_have_work(states))
		return now_ns;
	return states->ticking ? time_of_tick_ns(goo_ticks_until(now_ns) + 1) : NEVER;
}
