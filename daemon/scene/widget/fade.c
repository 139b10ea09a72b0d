#include "daemon/scene/widget/fade.h"

static void pass_time(struct fade *fade, int64_t fade_ns, int64_t until_ns)
{
	int64_t passed_ns = until_ns > fade->seen_ns ? until_ns - fade->seen_ns : 0;
	double step = fade_ns > 0 ? (double)passed_ns / (double)fade_ns : 1;
	double level = fade->level + (fade->on ? step : -step);

	/* Steps that add up to the whole fade must end it, however they were rounded. */
	fade->level = level < 1e-9 ? 0 : level > 1 - 1e-9 ? 1 : level;
	fade->seen_ns += passed_ns;
}

void fade_update(struct fade *fade, const struct placement *placement, bool on, int64_t now_ns)
{
	bool was_due = fade->due_ns > fade->seen_ns && fade->due_ns < now_ns;

	if (on != fade->on) {
		pass_time(fade, placement->fade_ns, was_due ? fade->due_ns : now_ns);
		fade->on = on;
		if (on)
			fade->blink_ns = 0;
	}
	if (fade->blink_ns != placement->blink_ns) {
		fade->blink_since_ns = fade->level > 0 ? now_ns : fade->seen_ns;
		fade->blink_ns = placement->blink_ns;
	}
	pass_time(fade, placement->fade_ns, now_ns);
}

/* How long until the half of the blink that it is in ends. It is lit if `*lit`. */
static int64_t blink_wait_ns(const struct fade *fade, bool *lit)
{
	int64_t phase_ns = (fade->seen_ns - fade->blink_since_ns) % fade->blink_ns;
	int64_t half_ns = (fade->blink_ns + 1) / 2;

	*lit = phase_ns < half_ns;
	return (*lit ? half_ns : fade->blink_ns) - phase_ns;
}

double fade_opacity(const struct fade *fade, const struct placement *placement)
{
	bool lit = true;

	if (fade->blink_ns > 0)
		blink_wait_ns(fade, &lit);
	return lit ? placement->opacity * fade->level : 0;
}

int64_t fade_next_change_ns(const struct fade *fade)
{
	bool lit = true;

	if (fade->level != (fade->on ? 1 : 0))
		return fade->seen_ns;
	return fade->on && fade->blink_ns > 0 ? fade->seen_ns + blink_wait_ns(fade, &lit) : NEVER;
}
