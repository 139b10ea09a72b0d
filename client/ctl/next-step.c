/*
 * A reply has only a code and a sentence, so the step is chosen by the exit status and by words of
 * the message. A message that matches no rule gets a general one, whose words are empty.
 * tests/e2e/test_oozectl_errors.py provokes the messages, and so notices one that is reworded.
 */
#include "client/ctl/next-step.h"

#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "client/ctl/catalogue.h"
#include "client/ctl/exit-status.h"
#include "common/text.h"
#include "protocol/limit.h"

#define ANY_STATUS (-1)
#define JOIN(group) "sudo usermod -aG " group " \"$USER\"   # then log in again"

static struct {
	const struct request_spec *command;
	const char *noun;
	const char *socket;
	char last_step[1024];
} typed;

/*
 * `words` is a part of the message, in which one * may stand for the subject. In a step, {} is that
 * subject, {folder} the folder that holds it, {oozectl} the program with its --socket, and
 * {command} as much of a command's name as was typed, of which {noun} is the first word.
 */
struct rule {
	int status;
	const char *words;
	const char *step;
	bool (*applies)(const char *subject); /* NULL if it always does */
};

static bool is_default_service(const char *socket)
{
	return strcmp(socket, DEFAULT_SOCKET_PATH) == 0 && access("/run/systemd/system", F_OK) == 0;
}

static bool is_other_socket(const char *socket)
{
	return strcmp(socket, DEFAULT_SOCKET_PATH) != 0;
}

static bool is_our_group(const char *group)
{
	return strcmp(group, "ooze") == 0 || strcmp(group, "ooze-draw") == 0;
}

static bool has_listing(const char *noun)
{
	return catalogue_find((char *[]){(char *)noun, (char[]){"list"}}, 2, &(size_t){0});
}

static bool is_file(const char *title)
{
	return strcmp(title, "standard input") != 0 && strcmp(title, "the output") != 0;
}

static bool lists_its_kind(const char *subject)
{
	return typed.noun && has_listing(typed.noun);
}

static bool is_unit_of_time(const char *word)
{
	return text_match("sec*", word) || text_match("min*", word) || text_match("hour*", word);
}

static bool is_day_of_takings(const char *word)
{
	return typed.noun && strcmp(typed.noun, "takings") == 0 &&
	       (strcmp(word, "today") == 0 || strcmp(word, "yesterday") == 0);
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
static const struct rule rules[] = {
{STATUS_INVALID, "unknown style '", .step = "grep -rh '^\\[style' " SYSCONFDIR "/ooze   # plain and classic are built in"},
{STATUS_INVALID, "cannot read *: No such file", .step = "ls {folder}"},
{STATUS_INVALID, "cannot read *: ", .step = "ls -ld {}", is_file},
{STATUS_INVALID, "needs a lasting connection", .step = "oozectl relay --help"},
{STATUS_INVALID, "is not persistent", .step = "oozectl meter --help"},
{STATUS_INVALID, "unknown option '*'", .step = "oozectl {command}--help   # a time is one word, as in 90s, 5m or 1h30m", is_unit_of_time},
{STATUS_INVALID, "unknown option '--*'", .step = "oozectl {command}--since {}", is_day_of_takings},
{STATUS_INVALID, "unknown option '*'", .step = "oozectl {command}--help   # put words that belong together in quotes", follows_words},
{STATUS_INVALID, "unexpected '*'", .step = "oozectl {command}--help   # put a pattern in quotes, as in '*', or the shell expands it", is_path},
{STATUS_INVALID, "", .step = "oozectl {command}--help"},

{STATUS_NOT_FOUND, "there is no process", .step = "ps -e"},
{STATUS_NOT_FOUND, "there is no target or", .step = "{oozectl} target list"},
{STATUS_NOT_FOUND, "there is no space '", .step = "{oozectl} space list   # 'space set NAME 320x240' makes one"},
{STATUS_NOT_FOUND, "there is no * '", .step = "{oozectl} {} list", has_listing},
{STATUS_NOT_FOUND, "was cancelled", .step = "{oozectl} timer list"},
{STATUS_NOT_FOUND, "--while: '*': ", .step = "ls {folder}"},

{STATUS_UNREACHABLE, "listening at *; ", .step = "sudo systemctl enable --now oozed", is_default_service},
{STATUS_UNREACHABLE, "listening at *; ", .step = "unset OOZE_SOCKET; oozectl status   # asks at the usual socket", is_other_socket},
{STATUS_UNREACHABLE, "", .step = "{oozectl} doctor"},

{STATUS_REFUSED, "join the group '*', then", .step = JOIN("{}"), is_our_group},
{STATUS_REFUSED, "no permission on *: join", .step = "ls -l {}"},
{STATUS_REFUSED, "join the group 'ooze'", .step = JOIN("ooze")},
{STATUS_REFUSED, "that takes the group ooze", .step = JOIN("ooze")},
{STATUS_REFUSED, "no permission to read the devices", .step = "sudo oozectl device watch"},
{STATUS_REFUSED, "the timer '*' is protected", .step = "{oozectl} timer get {}   # to see the credit that is at stake"},
{STATUS_REFUSED, "a persistent timer uses", .step = "{oozectl} timer list"},
{STATUS_REFUSED, "there is no room for", .step = "{oozectl} {noun} list   # and remove what is not needed", lists_its_kind},
{STATUS_REFUSED, "needs ooze-walls", .step = "sudo apt install python3-ooze"},
{STATUS_REFUSED, "the disk is full", .step = "df -h " LOCALSTATEDIR "/lib/ooze"},
{STATUS_REFUSED, "cannot write to ", .step = "{oozectl} status   # storage= gives the state of the disk"},
{STATUS_REFUSED, "cannot write *: ", .step = "ls -ld {folder}", is_file},
{STATUS_REFUSED, " than ", .step = "man ooze-protocol   # LIMITS"},
{STATUS_REFUSED, "limit", .step = "man ooze-protocol   # LIMITS"},
{STATUS_REFUSED, "lies beyond", .step = "man ooze-protocol   # LIMITS"},
{STATUS_REFUSED, "", .step = "{oozectl} status"},

{STATUS_TIMEOUT, "the timer '*' is still", .step = "{oozectl} timer get {}"},
{STATUS_TIMEOUT, "", .step = "{oozectl} doctor"},

{ANY_STATUS, "cannot run '*': ", .step = "command -v {}"},
{ANY_STATUS, "", .step = "oozectl {command}--help"},
};
/* clang-format on */

static bool matches(const char *words, const char *message, char *subject, size_t size)
{
	const char *star = strchrnul(words, '*');
	size_t before = (size_t)(star - words);
	const char *start = memmem(message, strlen(message), words, before);
	const char *end = start ? strstr(start + before, *star ? star + 1 : "") : NULL;

	if (end)
		snprintf(subject, size, "%.*s", (int)(end - start - (ptrdiff_t)before),
			 start + before);
	return end;
}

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
		} else if (take(&step, "{folder}")) {
			append_quoted(line, dirname(subject));
		} else if (take(&step, "{noun}")) {
			buffer_append_text(line, typed.noun ? typed.noun : "");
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
	typed.noun = noun;
	typed.socket = socket;
}

void next_step_print(int status, const char *message)
{
	const struct rule *rule = rules;
	struct buffer line = {0};
	char subject[1024];

	if (typed.noun && !catalogue_first(typed.noun))
		typed.noun = NULL;
	while ((rule->status != status && rule->status != ANY_STATUS) ||
	       !matches(rule->words, message, subject, sizeof(subject)) ||
	       (rule->applies && !rule->applies(subject)))
		rule++;
	fill_in(&line, rule->step, subject);
	if (line.data && !line.failed && strcmp(line.data, typed.last_step) != 0) {
		fprintf(stderr, "Try: %s\n", line.data);
		snprintf(typed.last_step, sizeof(typed.last_step), "%s", line.data);
	}
	buffer_finish(&line);
}
