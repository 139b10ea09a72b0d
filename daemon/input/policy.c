#include "daemon/input/policy.h"

#include <stdlib.h>

#include "common/text.h"
#include "daemon/memory.h"

#define DEFAULT_STICK_DEAD_ZONE 0.15
#define DEFAULT_AIM_DEAD_ZONE 0.01

static const struct section *find_section(const struct sections *devices,
					  const struct identity *identity)
{
	static const struct section none = {.name = ""};

	for (size_t i = devices->count; i-- > 0;)
		if (identity_matches(identity,
				     section_text(&devices->items[i], DEVICE_OPTION_MATCH)))
			return &devices->items[i];
	return &none;
}

/* Each of the three says by itself how the device lies, so only one is ever applied. */
static void choose_calibration(struct policy *policy, const struct section *section,
			       const struct identity *identity, int rotate)
{
	const char *text = section_text(section, DEVICE_OPTION_CALIBRATION);

	policy->steering = calibration_turned(0);
	if (text && calibration_parse(text, &policy->steering, NULL) == 0)
		policy->placement = policy->steering;
	else if (identity->calibrated)
		policy->placement = identity->calibration;
	else
		policy->placement = calibration_turned(rotate);
}

static void read_section(struct policy *policy, const struct section *section)
{
	const struct options *options = &section->options;
	const char *pointer = section_text(section, DEVICE_OPTION_POINTER);
	const struct value *accel = options_get(options, DEVICE_OPTION_ACCEL);
	const struct value *speed = options_get(options, DEVICE_OPTION_SPEED);
	const struct value *zone = options_get(options, DEVICE_OPTION_DEAD_ZONE);

	policy->section = section->name;
	policy->pointer_chosen = pointer != NULL;
	policy->pointer = pointer ? pointer : DEFAULT_POINTER;
	if (text_equal(policy->pointer, "none"))
		policy->pointer = NULL;
	policy->ignore = options_flag(options, DEVICE_OPTION_IGNORE);
	policy->forward = options_flag(options, DEVICE_OPTION_FORWARD);
	policy->flat = accel && accel->choice == ACCEL_FLAT;
	policy->speed = speed ? speed->number : 0;
	policy->stick_dead_zone = zone ? zone->length.amount / 100 : DEFAULT_STICK_DEAD_ZONE;
	policy->aim_dead_zone = zone ? zone->length.amount / 100 : DEFAULT_AIM_DEAD_ZONE;
}

static bool button_is_on(const struct section *button, const struct sections *devices,
			 const struct identity *identity)
{
	const char *wanted = section_text(button, BUTTON_OPTION_DEVICE);
	const struct section *named = wanted ? sections_find(devices, wanted) : NULL;
	const struct value *virtual = options_get(&button->options, BUTTON_OPTION_VIRTUAL);

	if (virtual && !virtual->boolean && identity_is_virtual(identity))
		return false;
	if (named)
		wanted = section_text(named, DEVICE_OPTION_MATCH);
	return !wanted || identity_matches(identity, wanted);
}

void policy_update(struct policy *policy, const struct settings *settings,
		   const struct identity *identity, int rotate)
{
	const struct section *section = find_section(&settings->devices, identity);

	policy_finish(policy);
	read_section(policy, section);
	choose_calibration(policy, section, identity, rotate);
	policy->buttons = memory_resize(NULL, settings->buttons.count + 1, sizeof(bool));
	for (size_t i = 0; i < settings->buttons.count; i++)
		policy->buttons[i] =
			button_is_on(&settings->buttons.items[i], &settings->devices, identity);
}

void policy_finish(struct policy *policy)
{
	free(policy->buttons);
	*policy = (struct policy){0};
}
