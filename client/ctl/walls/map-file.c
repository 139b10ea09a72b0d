#include "client/ctl/walls/map-file.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/ctl/process/child.h"
#include "common/array.h"
#include "common/io.h"
#include "common/text.h"

#define WORDS_MAX 256

bool map_file_is_meant(const char *path, const struct arguments *arguments)
{
	static const char *const endings[] = {".tmx",    ".tmj",  ".xml",   ".json",
					      ".dd2vtt", ".uvtt", ".df2vtt"};
	const char *ending = strrchr(path, '.');

	for (size_t i = 0; ending && i < ARRAY_LENGTH(endings); i++)
		if (text_equal(ending, endings[i]))
			return true;
	return arguments_text(arguments, "layer") || arguments_text(arguments, "solid");
}

/* The words, each ending in a NUL. The options may be repeated, and the parsed ones keep the last.
 */
static void write_command(const char *path, const struct arguments *arguments, struct buffer *text)
{
	buffer_printf(text, "ooze-walls%c", 0);
	for (char **cursor = arguments->words; *cursor && strcmp(*cursor, "--") != 0;) {
		struct argument argument;

		argument_read(&cursor, arguments->table, &argument, NULL);
		if (argument.option && argument.option->type == VALUE_TEXT)
			buffer_printf(text, "--%s=%s%c", argument.option->name, argument.text, 0);
	}
	if (arguments_flag(arguments, "split"))
		buffer_printf(text, "--split%c", 0);
	buffer_printf(text, "--%c%s%c", 0, strcmp(path, "-") == 0 ? "/dev/stdin" : path, 0);
}

/* Returns 0 or an errno. */
static int spawn(const struct buffer *text, int output_fd, pid_t *pid)
{
	char *words[WORDS_MAX + 1] = {text->data};
	size_t count = 0;
	posix_spawn_file_actions_t actions;

	if (text->failed || !text->data)
		return ENOMEM;
	for (char *word = text->data; word < text->data + text->length; word += strlen(word) + 1) {
		if (count == WORDS_MAX)
			return E2BIG;
		words[count++] = word;
	}
	signal(SIGCHLD, SIG_DFL); /* ignored, it would lose the status */
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, output_fd, STDOUT_FILENO);
	int error = posix_spawnp(pid, words[0], &actions, NULL, words, environ);
	posix_spawn_file_actions_destroy(&actions);
	return error;
}

int map_file_read(const char *path, const struct arguments *arguments, struct buffer *rows)
{
	struct buffer command = {0};
	int ends[2];
	int status = 0;
	pid_t pid = 0;

	if (pipe2(ends, O_CLOEXEC) < 0)
		return complain(STATUS_REFUSED, "cannot run ooze-walls: %s", strerror(errno));
	write_command(path, arguments, &command);
	int error = spawn(&command, ends[1], &pid);
	buffer_finish(&command);
	close(ends[1]);
	io_read_all(ends[0], SIZE_MAX, rows);
	close(ends[0]);

	if (error == ENOENT) {
		next_step_suggest("sudo apt install python3-ooze", "");
		return complain(STATUS_REFUSED,
				"%s is a map, which needs ooze-walls: install the package "
				"python3-ooze, or the Python package ooze",
				path);
	}
	if (error)
		return complain(STATUS_REFUSED, "cannot run ooze-walls: %s", strerror(error));
	waitpid(pid, &status, 0);
	status = child_exit_status(status);
	if (status != STATUS_DONE && status != STATUS_INVALID)
		return complain(STATUS_REFUSED, "%s: ooze-walls failed with status %d", path,
				status);
	return rows->failed ? complain_of_memory() : status;
}
