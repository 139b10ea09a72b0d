/*
 * A step is chosen by the error's identifier, or by whoever reports the error, and never by the
 * words of its message. An error with neither gets a general step, by its exit status.
 */
#include "client/ctl/next-step.h"

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/ctl/catalogue.h"
#include "client/ctl/exit-status.h"
#include "common/text.h"
#include "protocol/limit.h"

static struct {
	const struct request_spec *command;
	const char *noun;
	const char *socket;
} typed;

static struct buffer suggested;
static char last_step[1024];

static bool is_space(const char *noun)
{
	return strcmp(noun, "space") == 0;
}

static bool is_process(const char *noun)
{
	return strcmp(noun, "process") == 0;
}

static bool has_listing(const char *noun)
{
	return catalogue_find((char *[]){(char *)noun, (char[]){"list"}}, 2, &(size_t){0});
}

static bool is_unit_of_time(const char *word)
{
	return text_match("sec*", word) || text_match("min*", word) || text_match("hour*", word);
}

static bool is_day(const char *word)
{
	return typed.command &&
	       options_find(typed.command->options, "since", strlen("since")) >= 0 &&
	       (strcmp(word, "--today") == 0 || strcmp(word, "--yesterday") == 0);
}

static bool follows_words(const char *word)
{
	return typed.noun && strcmp(typed.noun, "text") == 0 && *word != '-';
}

static bool is_path(const char *word)
{
	return access(word, F_OK) == 0;
}

/* clang-format off */
static const struct {
	enum error_id id;
	bool (*applies)(const char *subject); /* NULL if it always does */
	const char *step;
} rules[] = {
{ERROR_UNKNOWN_OPTION, is_unit_of_time, "oozectl {command}--help   # a time is one word, as in 90s, 5m or 1h30m"},
{ERROR_UNKNOWN_OPTION, is_day, "oozectl {command}--since {key}"},
{ERROR_UNKNOWN_OPTION, follows_words, "oozectl {command}--help   # put words that belong together in quotes"},
{ERROR_UNEXPECTED_WORD, is_path, "oozectl {command}--help   # put a pattern in quotes, as in '*', or the shell expands it"},
{ERROR_UNKNOWN_STYLE, NULL, "grep -rh '^\\[style' " SYSCONFDIR "/ooze   # plain and classic are built in"},
{ERROR_NO_OBJECT, is_space, "{oozectl} space list   # 'space set NAME 320x240' makes one"},
{ERROR_NO_OBJECT, is_process, "ps -e"},
{ERROR_NO_OBJECT, has_listing, "{oozectl} {} list"},
{ERROR_NO_ROOM, has_listing, "{oozectl} {} list   # and remove what is not needed"},
{ERROR_PROTECTED, NULL, "{oozectl} timer get {}   # to see the credit that is at stake"},
{ERROR_IN_USE, NULL, "{oozectl} timer list"},
{ERROR_DRAW_SOCKET, NULL, STEP_JOIN("ooze")},
{ERROR_DISK_FULL, NULL, "df -h " LOCALSTATEDIR "/lib/ooze"},
{ERROR_STILL_WAITING, NULL, "{oozectl} timer get {}"},
};
/* clang-format on */

/* The line may be pasted into a shell, and a name or a path can hold anything. */
static void append_quoted(struct buffer *line, const char *word)
{
	static const char plain[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:";

	if (*word && !word[strspn(word, plain)]) {
		buffer_append_text(line, word);
		return;
	}
	buffer_append_text(line, "'");
	for (; *word; word++)
		if (*word == '\'')
			buffer_append_text(line, "'\\''");
		else
			buffer_append(line, (unsigned char)*word < ' ' ? "?" : word, 1);
	buffer_append_text(line, "'");
}

static bool take(const char **step, const char *mark)
{
	bool there = strncmp(*step, mark, strlen(mark)) == 0;

	*step += there ? strlen(mark) : 0;
	return there;
}

static void fill_in(struct buffer *line, const char *step, char *subject)
{
	const char *command = typed.command ? typed.command->name : typed.noun;

	while (*step) {
		if (take(&step, "{}")) {
			append_quoted(line, subject);
		} else if (take(&step, "{key}")) {
			append_quoted(line, subject + strspn(subject, "-"));
		} else if (take(&step, "{folder}")) {
			append_quoted(line, dirname(subject));
		} else if (take(&step, "{command}")) {
			buffer_printf(line, "%s%s", command ? command : "", command ? " " : "");
		} else if (take(&step, "{oozectl}")) {
			buffer_append_text(line, typed.socket ? "oozectl --socket " : "oozectl");
			if (typed.socket)
				append_quoted(line, typed.socket);
		} else {
			buffer_append(line, step++, 1);
		}
	}
}

void next_step_init(const struct request_spec *command, const char *noun, const char *socket)
{
	typed.command = command;
	typed.noun = noun && catalogue_first(noun) ? noun : NULL;
	typed.socket = socket;
}

void next_step_suggest(const char *step, const char *subject)
{
	char copy[PATH_MAX];

	snprintf(copy, sizeof(copy), "%s", subject);
	buffer_finish(&suggested);
	fill_in(&suggested, step, copy);
}

void next_step_for_problem(const struct problem *problem)
{
	for (size_t i = 0; i < ARRAY_LENGTH(rules); i++) {
		if ((int)rules[i].id == problem->id &&
		    (!rules[i].applies || rules[i].applies(problem->subject))) {
			next_step_suggest(rules[i].step, problem->subject);
			return;
		}
	}
	if (problem->error == -E2BIG)
		next_step_suggest("man ooze-protocol   # LIMITS", "");
	if (problem->error == -EIO)
		next_step_suggest("{oozectl} status   # storage= gives the state of the disk", "");
}

void next_step_for_file(const char *path)
{
	struct stat file;

	if (strcmp(path, "-") == 0)
		return;
	if (stat(path, &file) < 0)
		next_step_suggest("ls {folder}", path);
	else if (S_ISDIR(file.st_mode) || access(path, R_OK) < 0)
		next_step_suggest("ls -ld {}", path);
}

void next_step_print(int status)
{
	if (!suggested.length && (status == STATUS_UNREACHABLE || status == STATUS_TIMEOUT))
		next_step_suggest("{oozectl} doctor", "");
	if (!suggested.length)
		next_step_suggest(status == STATUS_REFUSED ? "{oozectl} status"
							   : "oozectl {command}--help",
				  "");
	if (!suggested.failed && strcmp(suggested.data, last_step) != 0) {
		fprintf(stderr, "Try: %s\n", suggested.data);
		snprintf(last_step, sizeof(last_step), "%s", suggested.data);
	}
	buffer_finish(&suggested);
}
