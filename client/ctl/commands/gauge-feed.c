/*
 * `gauge feed`, which reads wob's lines: `VALUE`, `VALUE STYLE`, or `VALUE BACKGROUND BORDER BAR`
 * with or without a # before each colour. Like wob, it outlives a bad line; it also outlives the
 * daemon.
 */
#include <stdio.h>

#include "client/ctl/command.h"
#include "client/ctl/upload.h"
#include "client/ctl/wob-flags.h"
#include "common/text.h"

#define LINE_BYTES 256

struct feed {
	struct context *context;
	const char *name;
	struct options options; /* of the command line */
	const char *icon_file;
	char icon[LIMIT_NAME_BYTES + 1];
	bool styled; /* the last line changed the gauge's looks */
	const char *screen;
	bool warned;
};

struct reading {
	double value;
	struct ooze_option looks[3]; /* the first has no key if the line has none */
};

static int parse_reading(const struct words *words, struct reading *reading,
			 struct problem *problem)
{
	char *const *word = words->items;
	struct value value;
	int error = value_parse(&gauge_option_table.fields[GAUGE_OPTION_VALUE], word[0], &value,
				problem);

	if (error)
		return error;
	*reading = (struct reading){.value = value.number};
	if (words->count == 2) {
		reading->looks[0] = (struct ooze_option)OOZE_TEXT("style", word[1]);
	} else if (words->count == 4) {
		reading->looks[0] = (struct ooze_option)OOZE_TEXT("background", word[1]);
		reading->looks[1] = (struct ooze_option)OOZE_TEXT("color", word[3]);
	} else if (words->count != 1) {
		return problem_set(problem, -EINVAL, "the form is VALUE, or VALUE STYLE");
	}
	return 0;
}

/* A style's looks stay on a gauge, so after one the gauge is made anew, within the same frame. */
static int send_reading(struct feed *feed, double value, const struct ooze_option *looks)
{
	struct ooze *ooze = feed->context->ooze;
	struct ooze_option options[OPTIONS_MAX + 1];

	options_for_library(&gauge_option_table, &feed->options, options);
	if (!feed->styled && !looks)
		return ooze_gauge_set(ooze, feed->name, value, options);

	ooze_begin(ooze);
	if (feed->styled) {
		ooze_gauge_set(ooze, feed->name, value, NULL);
		ooze_gauge_remove(ooze, feed->name);
	}
	ooze_gauge_set(ooze, feed->name, value, options);
	if (looks)
		ooze_gauge_set(ooze, feed->name, value, looks);

	int error = ooze_commit(ooze);
	if (!error)
		feed->styled = looks != NULL;
	return error;
}

/* The daemon lacks the icon at first, and again after a restart. */
static int send_with_icon(struct feed *feed, double value, const struct ooze_option *looks)
{
	int error = send_reading(feed, value, looks);

	if (error != -ENOENT || !feed->icon_file ||
	    upload_icon(feed->context, feed->icon_file, feed->icon) != STATUS_DONE)
		return error;
	return send_reading(feed, value, looks);
}

/* Sets `*fatal` if no later line could do better. */
static int show(struct feed *feed, const struct reading *reading, size_t line_number, bool *fatal)
{
	struct context *context = feed->context;
	const struct ooze_option *looks = reading->looks[0].key ? reading->looks : NULL;
	int error = send_with_icon(feed, reading->value, looks);

	if (error == -EINVAL && looks) {
		const char *why = ooze_error(context->ooze);
		const char *cause = strstr(why, ": "); /* after the batch's own line number */

		complain(0, "warning: line %zu: %s", line_number, cause ? cause + 2 : why);
		error = send_with_icon(feed, reading->value, NULL);
	}
	*fatal = error && status_for_error(error) != STATUS_UNREACHABLE;
	if (error)
		return context_fail(context, error);
	if (!feed->warned)
		context_warn_if_unseen(context, feed->screen);
	feed->warned = true;
	return STATUS_DONE;
}

/* Returns its length, which is LINE_BYTES if it was cut, or -1 at the end of the input. */
static int read_line(char line[LINE_BYTES + 1])
{
	int length = 0;
	int byte = getchar();

	if (byte == EOF)
		return -1;
	for (; byte != EOF && byte != '\n'; byte = getchar())
		if (length < LINE_BYTES)
			line[length++] = (char)byte;
	line[length] = '\0';
	return length;
}

static int read_lines(struct feed *feed)
{
	char line[LINE_BYTES + 1];
	struct words words = {0};
	int status = STATUS_DONE;
	bool fatal = false;
	size_t number = 0;

	for (int length; !fatal && (length = read_line(line)) >= 0;) {
		struct problem problem;
		struct reading reading;
		int error = length == LINE_BYTES
				    ? problem_set(&problem, -EINVAL, "the line is too long")
				    : words_split(&words, line, (size_t)length, &problem);

		number++;
		if (!error && words.count == 0)
			continue;
		if (!error)
			error = parse_reading(&words, &reading, &problem);

		int result =
			error ? complain(STATUS_INVALID, "line %zu: %s", number, problem.message)
			      : show(feed, &reading, number, &fatal);
		status = result == STATUS_DONE ? status : result;
	}
	words_finish(&words);
	return status;
}

static int run_feed(struct context *context, const struct arguments *arguments)
{
	struct feed feed = {context, arguments->operands[0], .options = arguments->options,
			    .screen = arguments_text(arguments, "screen") ?: ""};
	const char *icon = arguments_text(arguments, "icon");

	if (text_is_pattern(feed.name))
		return complain(STATUS_INVALID, "'gauge feed' takes one name, not a pattern");
	if (arguments_value(arguments, "value"))
		return complain(STATUS_INVALID, "the values come from standard input, not --value");
	if (!arguments_value(arguments, "for"))
		options_set(&feed.options, &gauge_option_table, "for", "1s", NULL);

	int status = context_connect_with(context, OOZE_RECONNECT);
	if (status == STATUS_DONE && icon && image_file_is_path(icon)) {
		feed.icon_file = icon;
		feed.options.values[GAUGE_OPTION_ICON].text = feed.icon;
		status = upload_icon(context, icon, feed.icon);
	}
	return status == STATUS_DONE ? read_lines(&feed) : status;
}

int command_gauge_feed(struct context *context, const struct arguments *unparsed)
{
	struct arguments arguments = {.words = unparsed->words};
	struct wob_flags flags = {0};
	int status = wob_flags_take(&flags, arguments.words);

	if (status == STATUS_DONE)
		status = arguments_parse(context, &arguments);
	if (status == STATUS_DONE)
		status = wob_flags_apply(&flags, &arguments.options);
	return status == STATUS_DONE ? run_feed(context, &arguments) : status;
}
