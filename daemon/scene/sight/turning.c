#include "daemon/scene/sight/turning.h"

#include <math.h>

#include "protocol/limit.h"
#include "sight/cone.h"

static bool sweeps(const struct turning_plan *plan)
{
	return plan->sweep.from != plan->sweep.to && plan->period_ns > 0;
}

static double planned_heading(const struct turning *turning, int64_t now_ns)
{
	const struct turning_plan *plan = &turning->plan;

	if (!sweeps(plan))
		return plan->facing + plan->sweep.from;

	int64_t into_ns = (now_ns - turning->sweep_start_ns) % plan->period_ns;
	int64_t out_ns = into_ns < plan->period_ns - into_ns ? into_ns : plan->period_ns - into_ns;
	double share = 2 * (double)out_ns / (double)plan->period_ns;
	return plan->facing + plan->sweep.from + (plan->sweep.to - plan->sweep.from) * share;
}

/* As much of a turn, begun at `since_ns`, as there has been time for. */
static double turned(const struct turning *turning, double turn, int64_t now_ns)
{
	double seconds = (double)(now_ns - turning->since_ns) / (double)NS_PER_SECOND;

	return copysign(sight_min(fabs(turn), turning->plan.rate * seconds), turn);
}

double turning_heading(const struct turning *turning, int64_t now_ns)
{
	if (turning->chasing)
		return sight_wrap(turning->from + turned(turning, turning->turn, now_ns));

	double regained = sweeps(&turning->plan) ? turned(turning, turning->offset, now_ns) : 0;
	return sight_wrap(planned_heading(turning, now_ns) + (turning->offset - regained));
}

bool turning_moves(const struct turning *turning, int64_t now_ns)
{
	if (!turning->chasing)
		return sweeps(&turning->plan);
	return turning->plan.rate > 0 && turned(turning, turning->turn, now_ns) != turning->turn;
}

void turning_chase(struct turning *turning, double bearing, int64_t now_ns)
{
	turning->from = turning_heading(turning, now_ns);
	turning->turn = sight_short_turn(turning->from, bearing);
	turning->since_ns = now_ns;
	turning->chasing = true;
}

/* Follows the plan from here on, starting at this heading. */
static void resume_at(struct turning *turning, double heading, int64_t now_ns)
{
	turning->offset = sight_short_turn(sight_wrap(planned_heading(turning, now_ns)), heading);
	turning->since_ns = now_ns;
	turning->chasing = false;
}

void turning_give_up(struct turning *turning, int64_t now_ns)
{
	if (turning->chasing)
		resume_at(turning, turning_heading(turning, now_ns), now_ns);
}

void turning_set_plan(struct turning *turning, const struct turning_plan *plan, bool aimed,
		      int64_t now_ns)
{
	const struct turning_plan *old = &turning->plan;
	double heading = turning_heading(turning, now_ns);
	bool new_sweep = plan->sweep.from != old->sweep.from || plan->sweep.to != old->sweep.to ||
			 plan->period_ns != old->period_ns;

	turning->plan = *plan;
	if (new_sweep)
		turning->sweep_start_ns = now_ns;
	resume_at(turning, heading, now_ns);
	if (aimed || new_sweep)
		turning->offset = 0;
}
