#include "daemon/input/policy.h"

#include <stdlib.h>

#include "common/text.h"
#include "daemon/memory.h"

#define DEFAULT_DEBOUNCE_US 25000
#define DEFAULT_STICK_DEAD_ZONE 0.15
#define DEFAULT_AIM_DEAD_ZONE 0.01
#define LONG_AGO_US (INT64_MIN / 2)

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

static struct binding bind_button(const struct section *button, const struct policy *before)
{
	const struct value *debounce = options_get(&button->options, BUTTON_OPTION_DEBOUNCE);
	struct binding binding = {
		.name = button->name,
		.code = (unsigned)button->options.values[BUTTON_OPTION_CODE].integer,
		.request = section_text(button, BUTTON_OPTION_REQUEST),
		.debounce_us = debounce ? debounce->duration_ns / 1000 : DEFAULT_DEBOUNCE_US,
		.released_us = LONG_AGO_US,
	};

	for (size_t i = 0; i < before->binding_count; i++)
		if (before->bindings[i].code == binding.code)
			binding.released_us = before->bindings[i].released_us;
	return binding;
}

void policy_update(struct policy *policy, const struct settings *settings,
		   const struct identity *identity, int rotate)
{
	const struct section *section = find_section(&settings->devices, identity);
	struct policy before = *policy;
	size_t capacity = 0;

	*policy = (struct policy){0};
	read_section(policy, section);
	choose_calibration(policy, section, identity, rotate);
	for (size_t i = 0; i < settings->buttons.count; i++) {
		const struct section *button = &settings->buttons.items[i];

		if (!button_is_on(button, &settings->devices, identity))
			continue;
		policy->bindings =
			memory_reserve(policy->bindings, &capacity, policy->binding_count + 1,
				       sizeof(struct binding));
		policy->bindings[policy->binding_count++] = bind_button(button, &before);
	}
	policy_finish(&before);
}

void policy_finish(struct policy *policy)
{
	free(policy->bindings);
	*policy = (struct policy){0};
}

/*
 * Bounce, on closing or on opening, is a short gap in the contact. So a press counts when the
 * switch was open for long enough before it. The times are the kernel's: being late changes no
 * verdict.
 */
bool binding_take(struct binding *binding, bool down, int64_t time_us)
{
	if (!down)
		binding->released_us = time_us;
	return down && time_us - binding->released_us >= binding->debounce_us;
}
