#include "daemon/core/command.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/log.h"
#include "daemon/memory.h"
#include "daemon/scene/image.h"
#include "protocol/error-code.h"

/* The parser's own arrays are given back after a longer line. */
#define USUAL_LINE_BYTES 1024

/* A payload is never read as requests, so its size is found even in a line that is refused. */
static size_t payload_size(const struct request *request, const struct words *words)
{
	static const struct field any = {.name = "WxH", .type = VALUE_DIMENSIONS, .max = 32767};
	struct value size;

	if (!request->spec || !(request->spec->flags & FLAG_PAYLOAD))
		return 0;
	for (size_t i = request->name_words + 1; i < words->count; i++)
		if (value_parse(&any, words->items[i], &size, NULL) == 0)
			return (size_t)size.dimensions.width * (size_t)size.dimensions.height * 4;
	return 0;
}

/* A `struct request` has room for every option, which is too much for each line of a batch. */
static void pack(struct command *command, const struct request *request)
{
	size_t count = request->argument_count;

	command->id = request->id;
	command->argument_count = count;
	command->given = request->options.given;
	command->values = memory_resize(NULL, count + option_set_count(command->given) + 1,
					sizeof(struct value));
	if (count > 0)
		memcpy(command->values, request->arguments, count * sizeof(struct value));
	FOR_EACH_OPTION(index, command->given)
		command->values[count++] = request->options.values[index];
	command->bytes += count * sizeof(struct value);
}

void command_unpack(const struct command *command, struct request *request)
{
	const struct value *value = command->values + command->argument_count;

	request->id = command->id;
	request->spec = &request_table[command->id];
	request->arguments = command->values;
	request->argument_count = command->argument_count;
	request->options.given = command->given;
	FOR_EACH_OPTION(index, command->given)
		request->options.values[index] = *value++;
}

int command_parse(const char *line, size_t length, struct parsed_line *parsed,
		  struct problem *problem)
{
	static struct words words;
	static struct request request;
	struct command *command = memory_new(sizeof(*command) + length + 1);

	memcpy(command->words, line, length);
	request.spec = NULL;

	int error = words_split(&words, command->words, length, problem);
	if (!error)
		error = request_parse(&request, words.items, words.count, problem);
	*parsed = (struct parsed_line){NULL, request.spec, payload_size(&request, &words)};
	if (error) {
		free(command);
	} else {
		STAILQ_INIT(&command->changes);
		command->bytes = sizeof(*command) + length;
		pack(command, &request);
		memory_charge(command->bytes);
		parsed->command = command;
	}
	if (length > USUAL_LINE_BYTES) {
		words_finish(&words);
		request_finish(&request);
	}
	return error;
}

int command_reserve_payload(struct command *command, size_t size, struct problem *problem)
{
	command->payload = image_create_rgba(size);
	if (!command->payload)
		return memory_refuse(problem);
	command->payload_size = size;
	return 0;
}

void command_destroy(struct command *command)
{
	if (!command)
		return;
	memory_refund(command->bytes);
	journal_clear(&command->changes);
	free(command->values);
	image_release_rgba(command->payload);
	free(command);
}

struct batch *batch_create(const struct caller *caller)
{
	struct batch *batch = memory_new(sizeof(*batch));

	STAILQ_INIT(&batch->commands);
	batch->caller = *caller;
	return batch;
}

static void drop_commands(struct batch *batch)
{
	for (struct command *command; (command = STAILQ_FIRST(&batch->commands));) {
		STAILQ_REMOVE_HEAD(&batch->commands, link);
		command_destroy(command);
	}
}

void batch_destroy(struct batch *batch)
{
	if (!batch)
		return;
	drop_commands(batch);
	buffer_finish(&batch->reply);
	buffer_finish(&batch->rows);
	free(batch);
}

void batch_add(struct batch *batch, struct command *command)
{
	STAILQ_INSERT_TAIL(&batch->commands, command, link);
	if (batch->problem.error)
		drop_commands(batch);
}

void batch_add_line(struct batch *batch, const char *line)
{
	struct parsed_line parsed;
	struct problem problem;
	int error = command_parse(line, strlen(line), &parsed, &problem);

	if (!error) {
		batch_add(batch, parsed.command);
		if (!request_is_change(parsed.spec))
			error = problem_set(&problem, -EINVAL, "'%s' needs a connection",
					    parsed.spec->name);
	}
	if (error)
		batch_fail(batch, 0, &problem);
}

void batch_fail(struct batch *batch, size_t line_number, const struct problem *problem)
{
	if (batch->problem.error)
		return;
	batch->problem = *problem;
	if (line_number > 0)
		problem_prefix(&batch->problem, "line %zu: ", line_number);
}

static void format_command(const struct command *command, struct buffer *text)
{
	struct request request;

	command_unpack(command, &request);
	buffer_append_text(text, request.spec->name);
	for (size_t i = 0; i < request.argument_count && i < REQUEST_ARGUMENTS_MAX; i++)
		buffer_printf(text, " %s", request.arguments[i].text);
	FOR_EACH_OPTION(index, command->given)
		buffer_printf(text, " %s=%.256s", request.spec->options->fields[index].name,
			      request.options.values[index].text);
}

/* Its first add stands for a batch, or else its first command. */
void batch_log_failure(const struct batch *batch, const char *fate)
{
	const struct command *subject = STAILQ_FIRST(&batch->commands);
	const struct problem *problem = &batch->problem;
	const char *code = error_code_name(problem->error);
	struct buffer text = {0};

	FOR_EACH_COMMAND(command, batch)
		if (command->id == REQUEST_TIMER_ADD && subject->id != REQUEST_TIMER_ADD)
			subject = command;

	bool is_add = subject && subject->id == REQUEST_TIMER_ADD;
	if (!is_add && batch->caller.connection && problem->error != -EACCES &&
	    problem->error != -EIO)
		return;
	buffer_printf(&text, "%s: '", batch->caller.source);
	if (subject)
		format_command(subject, &text);
	buffer_printf(&text, "' is %s: %s %s", fate, code, problem->message);
	if (is_add && !batch->caller.is_draw_client)
		log_up_to(LOG_COINS_PER_MINUTE, LEVEL_WARNING, "%s",
			  (char *)memory_check(text.data));
	else
		log_warning("%s", (char *)memory_check(text.data));
	buffer_finish(&text);
}

void batch_answer(struct batch *batch)
{
	if (!batch->answered)
		return;
	if (batch->problem.error) {
		buffer_finish(&batch->reply);
		reply_append_error(&batch->reply, &batch->problem);
	}
	batch->answered(batch->data, batch);
	batch->answered = NULL;
}

void reply_append_error(struct buffer *reply, const struct problem *problem)
{
	buffer_printf(reply, "error %s %s\n", error_code_name(problem->error), problem->message);
}
