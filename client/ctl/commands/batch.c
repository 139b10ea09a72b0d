/*
 * `batch`. Every line is parsed here first, so that a mistake is reported with its file and line
 * even when no daemon runs. Blank lines are sent too: the daemon's line numbers are the file's.
 */
#include <stdio.h>
#include <string.h>

#include "client/ctl/command.h"
#include "client/ctl/file.h"
#include "client/ctl/request.h"
#include "protocol/limit.h"

struct reader {
	struct ooze *ooze; /* NULL while only checking */
	const char *at;
	const char *end;
	size_t line_number;
	struct buffer line;
	struct buffer copy; /* of the line, split into the words */
	struct words words;
	struct request request;
	struct problem problem;
	char held_wall[LIMIT_NAME_BYTES + 1]; /* the one that `more` holds back, if any */
	size_t held_line_number;
	bool begun;
	bool committed;
	bool any_request;
	bool shows;
	bool asks;
	bool owns;
};

/* Lines end in LF, CRLF or a lone CR. */
static void take_line(struct reader *reader)
{
	const char *stop = reader->at;

	while (stop < reader->end && *stop != '\n' && *stop != '\r')
		stop++;
	buffer_truncate(&reader->line, 0);
	buffer_append(&reader->line, reader->at, (size_t)(stop - reader->at));
	stop += stop + 1 < reader->end && stop[0] == '\r' && stop[1] == '\n';
	reader->at = stop + (stop < reader->end);
	reader->line_number++;
}

/* The library remembers a failure here, and reports it from the commit. */
static int gather(struct reader *reader, const char *line)
{
	if (reader->ooze)
		ooze_request(reader->ooze, line, NULL);
	return 0;
}

static int gather_image(struct reader *reader)
{
	const struct request *request = &reader->request;
	struct dimensions size = request->arguments[1].dimensions;
	size_t bytes = (size_t)size.width * (size_t)size.height * 4;
	struct ooze_option options[OPTIONS_MAX + 1];

	if (bytes > (size_t)(reader->end - reader->at))
		return problem_set(&reader->problem, -EINVAL,
				   "%zu bytes of RGBA must follow the line", bytes);
	options_for_library(&image_option_table, &request->options, options);
	if (reader->ooze)
		ooze_image_set(reader->ooze, request->arguments[0].text, size.width, size.height,
			       (const uint8_t *)reader->at, options);
	reader->at += bytes;
	return 0;
}

static int refuse_held_wall(struct reader *reader)
{
	reader->line_number = reader->held_line_number;
	return problem_set(&reader->problem, -EINVAL,
			   "'more' needs a later 'wall add %s' without it", reader->held_wall);
}

/* Walls that are still held back when oozectl ends would be lost without a word. */
static int follow_held_wall(struct reader *reader)
{
	const struct request *request = &reader->request;
	const char *name = request->arguments[0].text;
	bool same = strcmp(reader->held_wall, name) == 0;

	if (!options_flag(&request->options, WALL_OPTION_MORE)) {
		if (same)
			reader->held_wall[0] = '\0';
		return 0;
	}
	if (*reader->held_wall && !same)
		return refuse_held_wall(reader);
	snprintf(reader->held_wall, sizeof(reader->held_wall), "%s", name);
	reader->held_line_number = reader->line_number;
	return 0;
}

/* A file written for the socket has its own `begin` and `commit`, which may wrap the whole. */
static int take_request(struct reader *reader)
{
	const struct request *request = &reader->request;
	bool first = !reader->any_request;

	reader->any_request = true;
	if (reader->committed)
		return problem_set(&reader->problem, -EINVAL, "a request follows 'commit'");
	if ((request->id == REQUEST_BEGIN && first) ||
	    (request->id == REQUEST_COMMIT && reader->begun)) {
		reader->committed = reader->begun;
		reader->begun = true;
		return gather(reader, "");
	}
	if (request->spec->flags & (FLAG_QUESTION | FLAG_CONTROL))
		return problem_set(&reader->problem, -EINVAL, "'%s' cannot be part of a batch",
				   request->spec->name);

	if (request->spec->options == &wall_option_table && follow_held_wall(reader))
		return reader->problem.error;

	reader->shows |= request_shows(request);
	reader->owns |= request_flag(request, "owned");
	reader->asks |= request_flag(request, "if-ready");
	return request->id == REQUEST_IMAGE_SET ? gather_image(reader)
						: gather(reader, reader->line.data);
}

/* As in a configuration file, a comment begins at an unquoted # with a blank on both sides. */
static bool cut_comment(struct buffer *line)
{
	bool quoted = false;

	for (size_t i = 0; !line->failed && i + 1 < line->length; i++) {
		const char *at = line->data + i;

		if (quoted && *at == '\\') {
			i++;
		} else if (*at == '"') {
			quoted = !quoted;
		} else if (!quoted && (*at == ' ' || *at == '\t') && at[1] == '#' &&
			   strchr(" \t", at[2])) {
			buffer_truncate(line, i);
			return true;
		}
	}
	return false;
}

static int parse_line(struct reader *reader)
{
	struct words *words = &reader->words;

	buffer_truncate(&reader->copy, 0);
	buffer_append(&reader->copy, reader->line.data, reader->line.length);
	if (reader->line.failed || reader->copy.failed)
		return problem_set(&reader->problem, -ENOMEM, "out of memory");

	int error = words_split(words, reader->copy.data, reader->copy.length, &reader->problem);
	if (error || words->count == 0)
		return error;
	return request_parse(&reader->request, words->items, words->count, &reader->problem);
}

static int read_line(struct reader *reader)
{
	take_line(reader);

	/* A lone # is also a name, so a line that the socket would take is left whole. */
	int error = parse_line(reader);
	if (error && cut_comment(&reader->line))
		error = parse_line(reader);
	if (error)
		return error;
	return reader->words.count == 0 ? gather(reader, "") : take_request(reader);
}

static int read_all(struct reader *reader, const struct buffer *file, const char *title)
{
	int error = 0;

	reader->at = file->data;
	reader->end = file->data + file->length;
	while (!error && reader->at < reader->end)
		error = read_line(reader);
	if (!error && *reader->held_wall)
		error = refuse_held_wall(reader);
	if (!error && reader->begun && !reader->committed)
		error = problem_set(&reader->problem, -EINVAL, "'begin' has no 'commit'");

	buffer_finish(&reader->line);
	buffer_finish(&reader->copy);
	words_finish(&reader->words);
	request_finish(&reader->request);
	if (error)
		return complain(status_for_error(error), "%s: line %zu: %s", title,
				reader->line_number, reader->problem.message);
	return STATUS_DONE;
}

static int commit(struct context *context, const struct buffer *file, const char *title)
{
	struct reader reader = {.ooze = context->ooze};

	ooze_begin(context->ooze);
	int status = read_all(&reader, file, title);
	if (status != STATUS_DONE)
		return status;

	int error = ooze_commit(context->ooze);
	if (status_for_error(error) == STATUS_UNREACHABLE)
		return context_fail(context, error);
	if (error) {
		struct problem problem = context_problem(context, error);

		problem_prefix(&problem, "%s: ", title);
		return complain_of(&problem);
	}

	status = print_reply(context, true);
	if (reader.owns)
		warn_of_owned();
	if (reader.shows)
		context_warn_if_unseen(context, "");
	return status;
}

int command_batch(struct context *context, const struct arguments *arguments)
{
	const char *path = arguments->operands[0] ? arguments->operands[0] : "-";
	struct buffer file = {0};
	struct reader check = {0};
	int status = file_read_text(path, 2 * (size_t)LIMIT_BATCH_BYTES, &file);
	if (status == STATUS_DONE)
		status = read_all(&check, &file, file_title(path));
	if (status == STATUS_DONE && check.asks && context->best_effort)
		status = refuse_best_effort("if-ready");
	if (status == STATUS_DONE)
		status = context_connect(context);
	if (status == STATUS_DONE)
		status = commit(context, &file, file_title(path));
	buffer_finish(&file);
	return status;
}
