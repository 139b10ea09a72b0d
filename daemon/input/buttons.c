#include "daemon/input/buttons.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/config/combination.h"
#include "daemon/input/changes.h"
#include "daemon/input/nodes/node.h"
#include "daemon/memory.h"

#define DEFAULT_DEBOUNCE_US 25000

/* A longer pause starts a sequence again. */
#define SEQUENCE_PAUSE_US 5000000

/* There is one for each of the settings' buttons, in their order. */
struct button {
	const struct section *section;
	struct combination keys;
	int64_t debounce_us;
	int64_t hold_us;

	uint16_t typed[COMBINATION_KEYS_MAX]; /* the latest presses, the newest last */
	int64_t typed_us;
	int64_t due_us; /* when a hold is long enough, or NEVER */
};

static int64_t option_us(const struct section *section, size_t index, int64_t default_us)
{
	const struct value *value = options_get(&section->options, index);

	return value ? value->duration_ns / 1000 : default_us;
}

static struct button make_button(const struct input *input, const struct section *section)
{
	struct button button = {.due_us = NEVER};
	struct combination keys = {0};

	combination_parse(section_text(section, BUTTON_OPTION_CODE), &keys, NULL);
	for (size_t i = 0; i < input->button_count; i++)
		if (strcmp(input->buttons[i].section->name, section->name) == 0 &&
		    memcmp(input->buttons[i].keys.codes, keys.codes, sizeof(keys.codes)) == 0)
			button = input->buttons[i];
	button.section = section;
	button.keys = keys;
	button.debounce_us = option_us(section, BUTTON_OPTION_DEBOUNCE, DEFAULT_DEBOUNCE_US);
	button.hold_us = option_us(section, BUTTON_OPTION_HOLD, 0);
	return button;
}

void buttons_configure(struct input *input)
{
	const struct sections *sections = &input->settings->buttons;
	struct button *buttons = memory_resize(NULL, sections->count + 1, sizeof(*buttons));

	for (size_t i = 0; i < sections->count; i++)
		buttons[i] = make_button(input, &sections->items[i]);
	free(input->buttons);
	input->buttons = buttons;
	input->button_count = sections->count;
}

void buttons_finish(struct input *input)
{
	free(input->buttons);
}

/* The keys of a chord may be on several devices: gpio-keys often makes one for each switch. */
static bool key_is_down(const struct input *input, size_t index, unsigned code)
{
	for (size_t i = 0; i < input->device_count; i++)
		if (input->devices[i]->policy.buttons[index] && input->devices[i]->keys.down[code])
			return true;
	return false;
}

/* Of a sequence, only the last key is held. */
static bool is_held(const struct input *input, size_t index)
{
	const struct combination *keys = &input->buttons[index].keys;

	for (unsigned i = keys->sequence ? keys->count - 1 : 0; i < keys->count; i++)
		if (!key_is_down(input, index, keys->codes[i]))
			return false;
	return true;
}

static bool ends_sequence(struct button *button, unsigned code, int64_t time_us)
{
	unsigned last = button->keys.count - 1;

	if (time_us - button->typed_us > SEQUENCE_PAUSE_US)
		memset(button->typed, 0, sizeof(button->typed));
	memmove(button->typed, button->typed + 1, last * sizeof(button->typed[0]));
	button->typed[last] = (uint16_t)code;
	button->typed_us = time_us;
	button->due_us = NEVER;
	if (memcmp(button->typed, button->keys.codes, sizeof(button->typed)) != 0)
		return false;
	memset(button->typed, 0, sizeof(button->typed));
	return true;
}

static void press(struct input *input, const struct button *button)
{
	changes_finish(input);
	input->listener.request(input->listener_data, button->section);
}

void buttons_advance(struct input *input, int64_t now_us)
{
	for (size_t i = 0; i < input->button_count; i++) {
		struct button *button = &input->buttons[i];

		if (button->due_us > now_us)
			continue;
		button->due_us = NEVER;
		if (is_held(input, i))
			press(input, button);
	}
}

int64_t buttons_next_hold_us(const struct input *input)
{
	int64_t next_us = NEVER;

	for (size_t i = 0; i < input->button_count; i++)
		next_us = MIN(next_us, input->buttons[i].due_us);
	return next_us;
}

/*
 * Bounce, on closing or on opening, is a short gap in the contact. So a press counts when the
 * switch was open for long enough before it, and a release does not cancel a hold by itself.
 */
void buttons_key(struct device *device, unsigned code, bool down, int64_t time_us)
{
	struct input *input = device->input;
	struct keys *keys = &device->keys;

	buttons_advance(input, time_us);
	keys->down_count += down - keys->down[code];
	keys->down[code] = down;
	if (!down)
		keys->released_us[code] = time_us;

	int64_t open_us = keys->released_us[code] ? time_us - keys->released_us[code] : NEVER;
	for (size_t i = 0; down && i < input->button_count; i++) {
		struct button *button = &input->buttons[i];

		if (!device->policy.buttons[i] || open_us < button->debounce_us)
			continue;
		if (button->keys.sequence
			    ? !ends_sequence(button, code, time_us)
			    : !combination_has(&button->keys, code) || !is_held(input, i))
			continue;
		if (button->hold_us)
			button->due_us = time_us + button->hold_us;
		else
			press(input, button);
	}
}

void buttons_list(const struct device *device, struct buffer *names)
{
	for (size_t i = 0; i < device->input->button_count; i++) {
		const struct button *button = &device->input->buttons[i];
		bool has_key = false;

		for (unsigned key = 0; key < button->keys.count; key++)
			has_key |= node_has(device->node, EV_KEY, button->keys.codes[key],
					    button->keys.codes[key]);
		if (has_key && device->policy.buttons[i])
			buffer_printf(names, "%s%s", names->length ? "," : "",
				      button->section->name);
	}
}
