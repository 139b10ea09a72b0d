#include "daemon/output/drm/plane-policy.h"

#include <sys/param.h>

#include "common/clock.h"

#define POLL_NS (50 * NS_PER_MS)
#define SLOW_POLL_NS (250 * NS_PER_MS)
/* A program that has opened the card takes a while to set its mode. */
#define ALERT_NS (2 * NS_PER_SECOND)
#define PARK_AFTER_NS (5 * NS_PER_SECOND)
#define TRIM_AFTER_NS (10 * NS_PER_SECOND)
/* The console's return switches the plane off, so a quick handover is given time to finish. */
#define HANDOVER_GRACE_NS NS_PER_SECOND
/* It takes a marquee as well, which should last while a slow game loads. */
#define SPARE_GRACE_NS (10 * NS_PER_SECOND)
#define SEARCH_FIRST_NS (100 * NS_PER_MS)
#define SEARCH_LAST_NS (10 * NS_PER_SECOND)
#define RETRY_FIRST_NS (500 * NS_PER_MS)
#define RETRY_LAST_NS (30 * NS_PER_SECOND)
/* weston switches the plane off twice on its way back from another VT. */
#define FREE_REMOVALS 3
#define FIGHT_OVER_NS (2 * NS_PER_SECOND)

static int64_t doubled(int64_t first_ns, unsigned times, int64_t last_ns)
{
	return times > 16 ? last_ns : MIN(first_ns << times, last_ns);
}

static struct decision act(enum action action)
{
	return (struct decision){action, ROUTE_PLANE, REASON_PENDING, NEVER};
}

static struct decision rest(enum route route, enum reason reason)
{
	return (struct decision){ACTION_NONE, route, reason, NEVER};
}

static bool is_abandoned(const struct display_state *seen)
{
	return !seen->obstacle && seen->has_fbdev && !seen->has_master &&
	       seen->content == CONTENT_NOTHING;
}

static void note(struct plane_policy *policy, const struct display_state *seen, int64_t now_ns)
{
	const struct display_state *last = &policy->last;

	if (seen->situation != last->situation || seen->has_master != last->has_master ||
	    seen->content != last->content) {
		policy->search = policy->refusal = (struct backoff){0};
		policy->removals = 0;
		policy->tested = false;
	} else if (last->plane == PLANE_ON && seen->plane != PLANE_ON && seen->has_buffer) {
		policy->removals =
			now_ns - policy->placed_ns > FIGHT_OVER_NS ? 1 : policy->removals + 1;
	}
	if (!seen->too_large || !box_equal(seen->wanted, last->wanted))
		policy->trim_ns = now_ns + TRIM_AFTER_NS;
	if (last->shown && !seen->shown)
		policy->park_ns = now_ns + PARK_AFTER_NS;
	if (!is_abandoned(seen))
		policy->restore_ns = 0;
	else if (!policy->restore_ns)
		policy->restore_ns =
			now_ns + (seen->spare_is_lit ? SPARE_GRACE_NS : HANDOVER_GRACE_NS);
	policy->last = *seen;
}

/* Whether a plane that is on shows all that is drawn, with no more done to it. */
static bool suffices(const struct display_state *seen)
{
	return seen->plane == PLANE_ON && !seen->too_small &&
	       (seen->has_lease || !seen->needs_lease);
}

static bool must_remove(const struct plane_policy *policy, const struct display_state *seen,
			int64_t now_ns)
{
	if (!seen->has_buffer)
		return false;
	if (seen->obstacle || !seen->has_mode || seen->buffer_is_stale ||
	    policy->kind == OUTPUT_FBDEV)
		return true;
	if (!seen->shown && now_ns >= policy->park_ns)
		return true;
	return !suffices(seen) && seen->content == CONTENT_CONSOLE;
}

static struct decision place(const struct plane_policy *policy, const struct display_state *seen,
			     enum action action, int64_t now_ns)
{
	if (now_ns < policy->refusal.until_ns)
		return rest(ROUTE_PLANE, REASON_REFUSED);
	/* Such a program may also end on a commit that fails, so it is left alone for good. */
	if (policy->removals > FREE_REMOVALS)
		return rest(ROUTE_PLANE, REASON_CONTESTED);
	if (seen->shown)
		return act(action);
	/* Taking master can fail a launch, which a mere question is not worth. */
	if (policy->tested || (action == ACTION_TAKE && !policy->refusal.failures))
		return rest(ROUTE_PLANE, REASON_NONE);
	if (seen->asked && action == ACTION_PLACE)
		return act(ACTION_TEST);
	return rest(ROUTE_PLANE, policy->refusal.failures ? REASON_REFUSED : REASON_IDLE);
}

static bool may_search(const struct plane_policy *policy, const struct display_state *seen,
		       int64_t now_ns)
{
	/* Finding that ooze-lease is not enabled disturbs nobody, and it may just have been
	 * enabled. */
	if (seen->asked && policy->search_failure == REASON_NO_LEASE &&
	    now_ns >= policy->searched_ns + SEARCH_FIRST_NS)
		return true;
	return (seen->shown || seen->asked) && now_ns >= policy->search.until_ns;
}

static struct decision above_program(const struct plane_policy *policy,
				     const struct display_state *seen, int64_t now_ns)
{
	if (policy->kind == OUTPUT_FBDEV)
		return rest(ROUTE_FBDEV, REASON_COVERED);
	if (seen->plane == PLANE_ABSENT)
		return rest(ROUTE_NONE, REASON_NO_PLANE);
	if (seen->plane == PLANE_BUSY)
		return rest(ROUTE_PLANE, REASON_PLANES_BUSY);
	if (!seen->has_master)
		return rest(ROUTE_PLANE, REASON_NO_MASTER);
	if (seen->has_lease)
		return place(policy, seen, ACTION_PLACE, now_ns);
	if (may_search(policy, seen, now_ns))
		return act(ACTION_LEASE);
	return rest(ROUTE_PLANE, policy->search.failures ? policy->search_failure : REASON_IDLE);
}

static struct decision beside_console(const struct plane_policy *policy,
				      const struct display_state *seen)
{
	if (policy->kind == OUTPUT_DRM)
		return rest(ROUTE_PLANE,
			    seen->plane == PLANE_ABSENT ? REASON_NO_PLANE : REASON_NO_PROGRAM);
	return rest(ROUTE_FBDEV, seen->fbdev_is_usable ? REASON_NONE : REASON_NO_FBDEV);
}

static struct decision choose(const struct plane_policy *policy, const struct display_state *seen,
			      int64_t now_ns)
{
	if (must_remove(policy, seen, now_ns))
		return act(ACTION_REMOVE);
	if (policy->restore_ns && now_ns >= policy->restore_ns)
		return act(ACTION_RESTORE_CONSOLE);
	if (seen->obstacle)
		return rest(ROUTE_NONE, seen->obstacle);
	if (!seen->has_mode || seen->asleep)
		return rest(ROUTE_NONE, REASON_SCREEN_OFF);
	if (seen->content == CONTENT_NOTHING)
		return rest(ROUTE_NONE, REASON_NO_PICTURE);
	if (suffices(seen)) {
		bool trims = seen->too_large && seen->shown && seen->has_lease &&
			     now_ns >= policy->trim_ns && now_ns >= policy->refusal.until_ns;

		return trims ? act(ACTION_PLACE) : rest(ROUTE_PLANE, REASON_NONE);
	}
	if (policy->take_master && policy->kind != OUTPUT_FBDEV && !seen->has_master &&
	    !seen->needs_lease && seen->plane == PLANE_OFF) {
		struct decision decision = place(policy, seen, ACTION_TAKE, now_ns);

		if (decision.action || !decision.reason || seen->content != CONTENT_CONSOLE ||
		    policy->kind == OUTPUT_DRM)
			return decision;
	}
	if (seen->content == CONTENT_CONSOLE)
		return beside_console(policy, seen);
	return above_program(policy, seen, now_ns);
}

static int64_t next_look_ns(const struct plane_policy *policy, const struct display_state *seen,
			    int64_t now_ns)
{
	bool has_device = seen->obstacle == REASON_NONE || seen->obstacle == REASON_NO_SCREEN;
	int64_t wake_ns = policy->restore_ns ? policy->restore_ns : NEVER;

	if (seen->shown && has_device)
		wake_ns = MIN(wake_ns,
			      now_ns + (seen->obstacle || seen->asleep ? SLOW_POLL_NS : POLL_NS));
	if (!seen->shown && seen->has_buffer)
		wake_ns = MIN(wake_ns, policy->park_ns);
	if (now_ns < policy->alert_until_ns)
		wake_ns = MIN(wake_ns, now_ns + SLOW_POLL_NS);
	return wake_ns;
}

struct decision plane_policy_decide(struct plane_policy *policy, const struct display_state *seen,
				    int64_t now_ns)
{
	bool had_lease = policy->last.has_lease;

	note(policy, seen, now_ns);

	struct decision decision = choose(policy, seen, now_ns);
	/*
	 * A look reads the master and its picture before the lease. A program that leaves its VT in
	 * between passes for a new one, so only a look that began after that can tell.
	 */
	if (decision.action == ACTION_LEASE && had_lease)
		decision.action = ACTION_LOOK_AGAIN;
	if (decision.route == ROUTE_PLANE && decision.reason == REASON_NONE)
		decision.reason = seen->doubt;
	if (decision.action == ACTION_NONE)
		decision.wake_ns = next_look_ns(policy, seen, now_ns);
	return decision;
}

static void record_search(struct plane_policy *policy, int result, int64_t now_ns)
{
	struct backoff *search = &policy->search;

	/* A success backs off too: a lease that works changes the situation, which resets this. */
	policy->searched_ns = now_ns;
	policy->search_failure = result == -ENOTCONN ? REASON_NO_LEASE : REASON_LEASE_FAILED;
	search->until_ns = now_ns + doubled(SEARCH_FIRST_NS, search->failures++, SEARCH_LAST_NS);
}

static void record_commit(struct plane_policy *policy, enum action action, int result,
			  int64_t now_ns)
{
	struct backoff *refusal = &policy->refusal;

	policy->tested = result == 0;
	if (result < 0) {
		refusal->until_ns =
			now_ns + doubled(RETRY_FIRST_NS, refusal->failures++, RETRY_LAST_NS);
		return;
	}
	*refusal = (struct backoff){0};
	if (action != ACTION_TEST) {
		/* So that a plane which is off again by the next look counts as a removal. */
		policy->last.plane = PLANE_ON;
		policy->placed_ns = now_ns;
	}
}

void plane_policy_record(struct plane_policy *policy, enum action action, int result,
			 int64_t now_ns)
{
	if (action == ACTION_LEASE)
		record_search(policy, result, now_ns);
	else if (action == ACTION_TEST || action == ACTION_PLACE || action == ACTION_TAKE)
		record_commit(policy, action, result, now_ns);
	else if (action == ACTION_RESTORE_CONSOLE)
		policy->restore_ns = NEVER;
}

int64_t plane_policy_notice(struct plane_policy *policy, int64_t now_ns)
{
	policy->alert_until_ns = now_ns + ALERT_NS;
	if (policy->restore_ns == NEVER)
		policy->restore_ns = 0;
	/* One program can follow another between two looks. */
	policy->search.until_ns = MIN(policy->search.until_ns, policy->searched_ns + ALERT_NS);
	/* The kernel reports a close before it acts on it. */
	return now_ns + POLL_NS;
}
