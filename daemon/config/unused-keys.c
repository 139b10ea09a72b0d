#include "daemon/config/unused-keys.h"

#include <string.h>

#include "common/text.h"
#include "daemon/config/kinds.h"
#include "daemon/scene/widget/text.h"

static bool gives(const struct section *section, const char *key)
{
	const struct value *value = section_value(section, key);

	return value && *value->text;
}

/* A drop-in cannot take back the keys of an earlier heading, which it may leave with no effect. */
static bool gives_last(const struct section *section, const char *key)
{
	return gives(section, key) &&
	       !option_set_has(section->earlier,
			       (size_t)options_find(section->kind->table, key, strlen(key)));
}

static bool has(const struct settings *settings, const struct section *section, const char *key)
{
	return *section_inherited_text(settings, section, key);
}

/* A text that has no words yet may be given some that show the time. */
static bool uses_timer(const struct settings *settings, const struct section *section)
{
	const struct value *words = section_value(section, "text");

	return has(settings, section, "when") || (section->kind->table == &text_option_table &&
						  (!words || strstr(words->text, TEXT_TIME_MARK)));
}

/* Otherwise it may be only the looks of something that a client fills in and places. */
static bool is_whole(const struct section *section)
{
	return section->duration.text || section->file_count > 0 || gives(section, "text") ||
	       gives(section, "value") || gives(section, "timer") || gives(section, "at");
}

static int refuse(const char *key, const char *why, struct problem *problem)
{
	return problem_set(problem, -EINVAL, "%s= has no effect %s", key, why);
}

static int check_timer(const struct settings *settings, const struct section *section,
		       struct problem *problem)
{
	bool is_text = section->kind->table == &text_option_table;

	if (!gives_last(section, "timer") || uses_timer(settings, section))
		return 0;
	return refuse("timer",
		      is_text ? "without when=, or " TEXT_TIME_MARK " in the text"
			      : "without when=",
		      problem);
}

static int check_drawn(const struct settings *settings, const struct section *section,
		       struct problem *problem)
{
	const struct value *at = section_inherited(settings, section, "at");
	bool is_inside = has(settings, section, "in");
	bool follows = has(settings, section, "follow");
	bool is_anchored = !follows && (!at || at->place.anchor != ANCHOR_NONE);
	bool whole = is_whole(section);
	bool is_still = section->file_count == 1;
	const struct {
		const char *key;
		bool is_unused;
		const char *why;
	} keys[] = {
		{"at", is_inside, "with in=, since the box places its contents"},
		{"follow", is_inside, "with in=, since the box places its contents"},
		{"z", is_inside, "with in=; give it to the box"},
		{"order", whole && !is_inside, "without in="},
		{"offset", whole && !follows, "without follow="},
		{"align", whole && is_anchored, "without at=X,Y or follow="},
		{"each", is_still, "on one file; give several with slides="},
		{"fit", is_still && !has(settings, section, "size"), "without size="},
	};

	for (size_t i = 0; i < ARRAY_LENGTH(keys); i++)
		if (keys[i].is_unused && gives_last(section, keys[i].key))
			return refuse(keys[i].key, keys[i].why, problem);
	return check_timer(settings, section, problem);
}

/* Of the sections that match a device, only the last counts. Its name still serves a button. */
static int check_device(const struct sections *devices, const struct section *device,
			struct problem *problem)
{
	const char *match = section_text(device, DEVICE_OPTION_MATCH);

	for (const struct section *later = device + 1; later < devices->items + devices->count;
	     later++) {
		const char *other = section_text(later, DEVICE_OPTION_MATCH);

		if (!text_equal(other, match) && strcmp(other, "*") != 0)
			continue;
		FOR_EACH_OPTION(index, device->options.given)
			if (index != DEVICE_OPTION_MATCH && !options_get(&later->options, index))
				return problem_set(
					problem, -EINVAL,
					"%s= has no effect, since [device %s] comes later "
					"and matches the same devices",
					device_option_table.fields[index].name, later->name);
	}
	return 0;
}

int unused_keys_check_section(const struct settings *settings, const struct section *section,
			      struct problem *problem)
{
	if (section->kind->table == &device_option_table)
		return check_device(&settings->devices, section, problem);
	return section->kind->drawn ? check_drawn(settings, section, problem) : 0;
}

/* Only a request that makes something new is judged, since a change adds to what is there. */
int unused_keys_check_request(const struct settings *settings, const struct request *request,
			      struct problem *problem)
{
	for (const struct section_kind *kind = section_kinds; kind->name; kind++) {
		struct section made = {.kind = kind, .options = request->options};

		if (!kind->drawn || kind->table != request->spec->options ||
		    text_is_pattern(request->arguments[0].text) ||
		    sections_find(settings_list(settings, kind), request->arguments[0].text))
			continue;
		if (request->id == REQUEST_TIMER_START || gives(&made, "text") ||
		    gives(&made, "value") || gives(&made, "image") || gives(&made, "size"))
			return check_timer(settings, &made, problem);
	}
	return 0;
}
