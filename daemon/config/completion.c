#include "daemon/config/completion.h"

#include <string.h>

#include "common/text.h"
#include "daemon/config/kinds.h"
#include "daemon/config/screens.h"
#include "daemon/scene/schedule/hours.h"

static bool is(const struct section *section, const char *kind)
{
	return strcmp(section->kind->name, kind) == 0;
}

/* The key that a section cannot do without, if it has none. */
static const char *missing_key(const struct section *section)
{
	static const char *const required[][2] = {
		{"device", "match"},
		{"button", "code"},
		{"button", "request"},
	};

	for (size_t i = 0; i < ARRAY_LENGTH(required); i++)
		if (is(section, required[i][0]) && !section_value(section, required[i][1]))
			return required[i][1];
	if (is(section, "schedule") && !(section->hours && section->hours->span_count))
		return "hours";
	if (is(section, "rule") && (!section->trigger || !section->request_count))
		return section->trigger ? "request" : "on";
	if (is(section, "picture") && section->file_count == 0)
		return "file";
	return is(section, "timer") && !section->duration.text ? "duration" : NULL;
}

int settings_check_style(const struct settings *settings, const char *name, struct problem *problem)
{
	struct nearest nearest = {.word = name};

	if (*name == '\0' || text_equal(name, "plain") || text_equal(name, "classic") ||
	    sections_find(&settings->styles, name))
		return 0;
	nearest_offer(&nearest, "plain");
	nearest_offer(&nearest, "classic");
	for (size_t i = 0; i < settings->styles.count; i++)
		nearest_offer(&nearest, settings->styles.items[i].name);
	return problem_set(problem, -EINVAL, "there is no [style %s]%s", name,
			   nearest_hint(&nearest, ""));
}

static int check_styles(const struct settings *settings, const struct section *section,
			struct problem *problem)
{
	for (size_t depth = 0; section; depth++) {
		const struct value *style = section_value(section, "style");

		if (!style || text_equal(style->text, "plain"))
			break;
		if (depth > settings->styles.count)
			return problem_set(problem, -EINVAL, "%s: [style %s] is based on itself",
					   section->origin, section->name);
		if (settings_check_style(settings, style->text, problem))
			return problem_prefix(problem, "%s: ", section->origin);
		section = sections_find(&settings->styles, style->text);
	}
	return 0;
}

/* Clients make spaces and named images, so what needs one could not start with the daemon. */
static int forbid(const struct settings *settings, const struct section *section, const char *key,
		  struct problem *problem)
{
	const char *name = section_inherited_text(settings, section, key);
	const char *kind = section->kind->name;
	bool icon = strcmp(key, "icon") == 0;

	if (*name == '\0' || (icon && configured_images_have(settings->images, name)))
		return 0;
	return problem_set(problem, -EINVAL,
			   "%s: [%s %s] starts before a client can make its %s; "
			   "give it that with 'oozectl %s set'%s",
			   section_giver(settings, section, key)->origin, kind, section->name, key,
			   kind, icon ? ", or name a picture file" : "");
}

bool settings_have_persistent_timer(const struct settings *settings, const char *pattern)
{
	for (size_t i = 0; i < settings->timers.count; i++) {
		const struct section *timer = &settings->timers.items[i];
		const struct value *persist =
			text_match(pattern, timer->name)
				? section_inherited(settings, timer, "persist")
				: NULL;

		if (persist && persist->boolean)
			return true;
	}
	return false;
}

static struct section *box_of(const struct settings *settings, const struct section *section)
{
	return (struct section *)sections_find(&settings->boxes,
					       section_inherited_text(settings, section, "in"));
}

static int check_box(const struct settings *settings, const struct section *section,
		     struct problem *problem)
{
	const char *name = section_inherited_text(settings, section, "in");
	const struct section *box = box_of(settings, section);

	if (*name && !box)
		return problem_set(problem, -EINVAL,
				   "%s: [%s %s] has in=%s, but there is no [box %s]",
				   section->origin, section->kind->name, section->name, name, name);
	for (size_t depth = 0; box && depth < settings->boxes.count;
	     depth++, box = box_of(settings, box))
		if (box == section)
			return problem_set(problem, -EINVAL, "%s: [box %s] is inside itself",
					   section->origin, section->name);
	return 0;
}

/* Any part of a panel can move the rest, so one that is protected makes all of them so. */
static void protect_panels(struct settings *settings)
{
	FOR_EACH_SECTION(section, settings) {
		if (!section->kind->drawn || !(section->protected || is(section, "timer")))
			continue;
		for (struct section *box = section; (box = box_of(settings, box));)
			box->protected |= !box->protected_given;
	}
	FOR_EACH_SECTION(section, settings) {
		if (!section->kind->drawn || section->protected_given)
			continue;
		for (const struct section *box = section; (box = box_of(settings, box));)
			section->protected |= box->protected;
	}
}

static int complete_drawn(const struct settings *settings, struct section *section,
			  struct problem *problem)
{
	const char *timer = section_inherited_text(settings, section, "timer");
	const struct value *pressable = section_inherited(settings, section, "pressable");

	if (forbid(settings, section, "icon", problem) ||
	    forbid(settings, section, "space", problem) || check_box(settings, section, problem))
		return -EINVAL;
	if (is(section, "timer"))
		return 0;
	if (!section->protected_given)
		section->protected = (pressable && pressable->choice != PRESSABLE_NO) ||
				     (*timer && (text_match("*/continue", timer) ||
						 settings_have_persistent_timer(settings, timer)));
	return 0;
}

static int check_schedule(const struct settings *settings, const char *pattern,
			  struct problem *problem)
{
	struct nearest nearest = {.word = pattern};

	for (size_t i = 0; i < settings->schedules.count; i++) {
		if (text_match(pattern, settings->schedules.items[i].name))
			return 0;
		nearest_offer(&nearest, settings->schedules.items[i].name);
	}
	return problem_set(problem, -EINVAL, "there is no [schedule %s]%s", pattern,
			   nearest_hint(&nearest, ""));
}

int settings_check_during(const struct settings *settings, const struct value *during,
			  struct problem *problem)
{
	if (!during || *during->text == '\0')
		return 0;
	if (text_is_pattern(during->text))
		return problem_set(problem, -EINVAL, "during= takes one schedule, and no pattern");
	return check_schedule(settings, during->text + (*during->text == '!'), problem);
}

static int check_timing(const struct settings *settings, const struct section *section,
			struct problem *problem)
{
	if (section_value(section, "within") && !section_value(section, "count"))
		return problem_set(problem, -EINVAL, "it has within=, so it needs count=");
	if (section->trigger && trigger_is_on_schedule(section->trigger) &&
	    check_schedule(settings, section->trigger->pattern, problem))
		return -EINVAL;
	return settings_check_during(settings, section_value(section, "during"), problem);
}

int settings_complete(struct settings *settings, struct problem *problem)
{
	FOR_EACH_SECTION(section, settings) {
		if (missing_key(section))
			return problem_set(
				problem, -EINVAL, "%s: [%s %s] needs %s=", section->origin,
				section->kind->name, section->name, missing_key(section));
		if (check_styles(settings, section, problem))
			return -EINVAL;
		if (check_timing(settings, section, problem))
			return problem_set(problem, -EINVAL, "%s: [%s %s]: %s", section->origin,
					   section->kind->name, section->name, problem->message);
		if (screens_check_name(
			    settings, section_inherited_text(settings, section, "screen"), problem))
			return problem_prefix(problem, "%s: ", section->origin);
	}
	if (screens_complete(settings, problem))
		return -EINVAL;
	FOR_EACH_SECTION(section, settings) {
		if (section->kind->drawn && complete_drawn(settings, section, problem))
			return -EINVAL;
		if (section->file_count > 0 && section_decode_files(settings, section, problem))
			return problem_prefix(problem, "%s: ", section->origin);
	}
	protect_panels(settings);
	return 0;
}
