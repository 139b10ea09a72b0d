#include "daemon/config/screens.h"

#include <stdio.h>
#include <string.h>

#include "common/text.h"
#include "daemon/screen.h"

static struct output_settings *output_of(struct settings *settings, size_t index)
{
	return index == 0 ? &settings->display : &settings->screen_outputs[index - 1];
}

static struct screen_claim claim_of(const struct output_settings *output)
{
	struct screen_claim claim = {.secondary = output->secondary};

	if (output_settings_use_devices(output)) {
		memcpy(claim.card, output->card, sizeof(claim.card));
		memcpy(claim.connector, output->connector, sizeof(claim.connector));
		memcpy(claim.framebuffer, output->framebuffer, sizeof(claim.framebuffer));
	}
	return claim;
}

/* The device that both name, or NULL. Two connectors may share a card. */
static const char *find_clash(const struct screen_claim *a, const struct screen_claim *b)
{
	if (*a->connector || *b->connector)
		return text_equal(a->connector, b->connector) ? a->connector : NULL;
	if (*a->card && text_equal(a->card, b->card))
		return a->card;
	return *a->framebuffer && text_equal(a->framebuffer, b->framebuffer) ? a->framebuffer
									     : NULL;
}

int screens_complete(struct settings *settings, struct problem *problem)
{
	for (size_t i = 1; i <= settings->screens.count; i++) {
		const struct section *section = &settings->screens.items[i - 1];
		struct output_settings *output = output_of(settings, i);

		snprintf(output->name, sizeof(output->name), "%s", section->name);
		output->secondary = true;
		/* Left to choose, it would take the game's screen. */
		if (output_settings_use_devices(output) && !*output->card && !*output->connector &&
		    !*output->framebuffer) {
			if (output->kind != OUTPUT_AUTO)
				return problem_set(problem, -EINVAL,
						   "%s: [screen %s] needs connector=, card= or "
						   "framebuffer=",
						   section->origin, section->name);
			output->kind = OUTPUT_WINDOW;
		}
		for (size_t k = 0; k < i; k++) {
			struct output_settings *other = output_of(settings, k);

			output->claims[k] = claim_of(other);
			other->claims[i - 1] = claim_of(output);

			const char *clash = find_clash(&output->claims[k], &other->claims[i - 1]);
			if (clash)
				return problem_set(
					problem, -EINVAL,
					"%s: [screen %s] names %s, as the screen '%s' does",
					section->origin, section->name, clash,
					k ? other->name : MAIN_SCREEN);
		}
	}
	return 0;
}

int screens_check_name(const struct settings *settings, const char *name, struct problem *problem)
{
	if (*name == '\0' || strcmp(name, MAIN_SCREEN) == 0 ||
	    sections_find(&settings->screens, name))
		return 0;
	problem_set(problem, -EINVAL, "there is no [screen %s]; the screens are: " MAIN_SCREEN,
		    name);
	for (size_t i = 0; problem && i < settings->screens.count; i++)
		problem_set(problem, -EINVAL, "%s, %s", problem->message,
			    settings->screens.items[i].name);
	return -EINVAL;
}
