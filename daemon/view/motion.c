#include "daemon/view/motion.h"

static void pass_time(struct motion *motion, int64_t fade_ns, int64_t until_ns)
{
	int64_t passed_ns = until_ns > motion->now_ns ? until_ns - motion->now_ns : 0;
	double step = fade_ns > 0 ? (double)passed_ns / (double)fade_ns : 1;
	double level = motion->level + (motion->on ? step : -step);

	/* Steps that add up to the whole fade must end it, however they were rounded. */
	motion->level = level < 1e-9 ? 0 : level > 1 - 1e-9 ? 1 : level;
	motion->now_ns += passed_ns;
}

void motion_advance(struct motion *motion, const struct placement *placement, bool on,
		    int64_t now_ns)
{
	bool was_due = motion->switch_ns > motion->now_ns && motion->switch_ns < now_ns;

	motion->gliding = false;
	if (on != motion->on) {
		pass_time(motion, placement->fade_ns, was_due ? motion->switch_ns : now_ns);
		motion->on = on;
		if (on && motion->level == 0)
			motion->scroll_key = 0;
		if (on)
			motion->blink_ns = 0;
	}
	if (motion->blink_ns != placement->blink_ns) {
		motion->blink_since_ns = motion->level > 0 ? now_ns : motion->now_ns;
		motion->blink_ns = placement->blink_ns;
	}
	pass_time(motion, placement->fade_ns, now_ns);
}

/* How long until the half of the blink that it is in ends. It is lit if `*lit`. */
static int64_t blink_wait_ns(const struct motion *motion, bool *lit)
{
	int64_t phase_ns = (motion->now_ns - motion->blink_since_ns) % motion->blink_ns;
	int64_t half_ns = (motion->blink_ns + 1) / 2;

	*lit = phase_ns < half_ns;
	return (*lit ? half_ns : motion->blink_ns) - phase_ns;
}

/* It starts quickly and ends slowly, so that a target that keeps changing is followed closely. */
static double glide_position(const struct motion *motion, const struct glide *glide)
{
	int64_t passed_ns = motion->now_ns - glide->since_ns;
	double left =
		passed_ns < motion->glide_ns ? 1 - (double)passed_ns / (double)motion->glide_ns : 0;

	return glide->to + (glide->from - glide->to) * left * left * left;
}

double motion_glide(struct motion *motion, enum glide_channel channel, double target)
{
	struct glide *glide = &motion->glides[channel];

	if (motion->glide_ns == 0)
		*glide = (struct glide){target, .to = target};
	else if (target != glide->to)
		*glide = (struct glide){glide_position(motion, glide), target, motion->now_ns};

	double position = glide_position(motion, glide);
	if (position == target)
		glide->from = target;
	motion->gliding |= position != target;
	return position;
}

double motion_scroll(struct motion *motion, double speed, uint64_t key)
{
	if (key != motion->scroll_key)
		motion->scrolled = 0;
	else
		motion->scrolled +=
			speed * (double)(motion->now_ns - motion->scrolled_ns) / NS_PER_SECOND;
	motion->scrolled_ns = motion->now_ns;
	motion->scroll_key = key;
	return motion->scrolled;
}

double motion_opacity(struct motion *motion, const struct placement *placement)
{
	double opacity = motion_glide(motion, GLIDE_OPACITY, placement->opacity);
	bool lit = true;

	if (motion->blink_ns > 0)
		blink_wait_ns(motion, &lit);
	return lit ? opacity * motion->level : 0;
}

int64_t motion_next_change_ns(const struct motion *motion)
{
	bool lit = true;

	if (motion->level != (motion->on ? 1 : 0))
		return motion->now_ns;
	return motion->on && motion->blink_ns > 0 ? motion->now_ns + blink_wait_ns(motion, &lit)
						  : NEVER;
}
