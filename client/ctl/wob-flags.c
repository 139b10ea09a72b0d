#include "client/ctl/wob-flags.h"

#include <stdio.h>

#include "common/array.h"

#define NO_MEANING SIZE_MAX
#define MEMBER(name) offsetof(struct wob_flags, name)

static const struct wob_flag {
	char letter;
	const char *name;
	size_t member;
} wob_flag_table[] = {
	{'t', "timeout", MEMBER(timeout_ms)},
	{'m', "max", MEMBER(max)},
	{'W', "width", MEMBER(width)},
	{'H', "height", MEMBER(height)},
	{'a', "anchor", MEMBER(vertical)},
	{0, "bar-color", MEMBER(color)},
	{0, "background-color", MEMBER(background)},
	{0, "overflow-bar-color", MEMBER(overflow_color)},
	{'b', "border", NO_MEANING},
	{'c', "config", NO_MEANING},
	{'M', "margin", NO_MEANING},
	{'O', "output", NO_MEANING},
	{'o', "offset", NO_MEANING},
	{'p', "padding", NO_MEANING},
	{0, "border-color", NO_MEANING},
	{0, "overflow-background-color", NO_MEANING},
	{0, "overflow-border-color", NO_MEANING},
	{0, "overflow-mode", NO_MEANING},
};

/* `*value` is what the word has after its flag, or NULL. */
static const struct wob_flag *find_flag(const char *word, const char **value)
{
	for (size_t i = 0; word[0] == '-' && word[1] && i < ARRAY_LENGTH(wob_flag_table); i++) {
		const struct wob_flag *flag = &wob_flag_table[i];
		size_t length = strlen(flag->name);

		*value = word[2] ? word + 2 : NULL;
		if (word[1] == flag->letter)
			return flag;
		if (word[1] == '-' && strncmp(word + 2, flag->name, length) == 0 &&
		    strchr("=", word[2 + length])) {
			*value = word[2 + length] ? word + 3 + length : NULL;
			return flag;
		}
	}
	return NULL;
}

static void keep(struct wob_flags *flags, const struct wob_flag *flag, const char *value)
{
	bool anchor = flag->member == MEMBER(vertical);

	if (flag->member == NO_MEANING)
		complain(0, "warning: wob's --%s has no meaning here, and is ignored", flag->name);
	else if (anchor && (strcmp(value, "left") == 0 || strcmp(value, "right") == 0))
		flags->horizontal = value;
	else if (!anchor || strcmp(value, "center") != 0)
		*(const char **)((char *)flags + flag->member) = value;
}

int wob_flags_take(struct wob_flags *flags, char **argv)
{
	char **kept = argv;

	while (*argv) {
		const char *word = *argv++;
		const char *value = NULL;
		const struct wob_flag *flag = find_flag(word, &value);

		if (flag && !value && !*argv)
			return complain(STATUS_INVALID, "%s needs a value", word);
		if (flag) {
			keep(flags, flag, value ? value : *argv++);
		} else if (strcmp(word, "-v") != 0 && strcmp(word, "-vv") != 0) {
			*kept++ = argv[-1];
			if (*argv && argument_takes_next(&gauge_option_table, word))
				*kept++ = *argv++;
		}
	}
	*kept = NULL;
	return STATUS_DONE;
}

int wob_flags_apply(struct wob_flags *flags, struct options *options)
{
	const char *vertical = flags->vertical ? flags->vertical : "";
	const char *horizontal = flags->horizontal ? flags->horizontal : "";
	const char *const settings[][2] = {
		{"for", flags->timeout_ms ? flags->duration : NULL},
		{"size", flags->width || flags->height ? flags->size : NULL},
		{"at", *vertical || *horizontal ? flags->place : NULL},
		{"max", flags->max},
		{"color", flags->color},
		{"background", flags->background},
		{"overflow-color", flags->overflow_color},
	};
	struct problem problem;

	snprintf(flags->duration, sizeof(flags->duration), "%.28sms",
		 flags->timeout_ms ? flags->timeout_ms : "");
	snprintf(flags->size, sizeof(flags->size), "%sx%s", flags->width ? flags->width : "400",
		 flags->height ? flags->height : "50");
	snprintf(flags->place, sizeof(flags->place), "%s%s%s", vertical,
		 *vertical && *horizontal ? "-" : "", horizontal);
	for (size_t i = 0; i < ARRAY_LENGTH(settings); i++)
		if (settings[i][1] && options_set(options, &gauge_option_table, settings[i][0],
						  settings[i][1], &problem))
			return complain_of(&problem);
	return STATUS_DONE;
}
