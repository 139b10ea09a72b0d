#include "daemon/server/reader.h"

#include <string.h>
#include <sys/param.h>

#include "daemon/memory.h"

/* A line or a batch of up to this size is never refused for lack of memory. */
#define SMALL_BYTES 8192

void reader_finish(struct reader *reader)
{
	batch_destroy(reader->open);
	command_destroy(reader->incoming);
}

static int require_memory(const struct reader *reader, size_t bytes, struct problem *problem)
{
	return memory_require(memory_use_by(MEMORY_BULK, reader->caller->is_draw_client), bytes,
			      problem);
}

static void refuse(struct reader *reader, const struct problem *problem)
{
	if (reader->open)
		batch_fail(reader->open, reader->line_number, problem);
	reply_append_error(reader->replies, problem);
	*reader->last_error = *problem;
}

static struct batch *take_command(struct reader *reader, struct command *command)
{
	struct batch *batch = reader->open;

	if (command->id == REQUEST_BEGIN) {
		reader->open = batch_create(reader->caller);
		reader->open->is_begun = true;
		reader->line_number = reader->batch_bytes = 0;
		command_destroy(command);
		buffer_append_text(reader->replies, "ok\n");
		return NULL;
	}
	if (batch) {
		command->line_number = reader->line_number;
		batch_add(batch, command);
		buffer_append_text(reader->replies, "ok queued\n");
		return NULL;
	}
	batch = batch_create(reader->caller);
	batch_add(batch, command);
	return batch;
}

/* Fails for what must be refused before its payload is waited for, or before it joins a batch. */
static int admit(struct reader *reader, const struct parsed_line *parsed, size_t length,
		 struct problem *problem)
{
	size_t size = length + 1 + parsed->payload_size + (reader->open ? reader->batch_bytes : 0);

	if (reader->open && !request_is_change(parsed->spec))
		return problem_set(problem, -EINVAL, "'%s' cannot be part of a batch",
				   parsed->spec->name);
	if (reader->open && size > LIMIT_BATCH_BYTES)
		return problem_set(problem, -E2BIG, "a batch may hold 16 MiB");
	if (size > SMALL_BYTES && require_memory(reader, parsed->payload_size, problem))
		return -E2BIG;
	reader->batch_bytes = size;
	return parsed->payload_size
		       ? command_reserve_payload(parsed->command, parsed->payload_size, problem)
		       : 0;
}

static struct batch *take_line(struct reader *reader, const char *line, size_t length)
{
	struct batch *open = reader->open;
	struct parsed_line parsed;
	struct problem problem;
	int error = command_parse(line, length, &parsed, &problem);

	/* In a batch, it is the commit that reports a bad line. */
	if (open && error && parsed.payload_size == 0 &&
	    (!parsed.spec || request_is_change(parsed.spec))) {
		batch_fail(open, reader->line_number, &problem);
		buffer_append_text(reader->replies, "ok queued\n");
		return NULL;
	}
	if (open && parsed.spec == &request_table[REQUEST_COMMIT]) {
		if (error)
			batch_fail(open, reader->line_number, &problem);
		command_destroy(parsed.command);
		reader->open = NULL;
		return open;
	}

	reader->payload_left = parsed.payload_size;
	if (error || admit(reader, &parsed, length, &problem)) {
		command_destroy(parsed.command);
		refuse(reader, &problem);
	} else if (parsed.payload_size > 0) {
		reader->incoming = parsed.command;
	} else {
		return take_command(reader, parsed.command);
	}
	return NULL;
}

static size_t take_payload(struct reader *reader, const char *bytes, size_t size, bool has_ended,
			   struct batch **batch)
{
	struct command *command = reader->incoming;
	size_t used = MIN(size, reader->payload_left);

	if (command && used > 0)
		memcpy(command->payload + command->payload_size - reader->payload_left, bytes,
		       used);
	reader->payload_left -= used;
	if (!command || (reader->payload_left > 0 && !has_ended))
		return used;

	reader->incoming = NULL;
	if (reader->payload_left == 0) {
		*batch = take_command(reader, command);
	} else {
		command_destroy(command);
		refuse(reader,
		       &(struct problem){-EINVAL, .message = "the image's bytes stop short"});
	}
	return used;
}

static int check_length(const struct reader *reader, const char *line, size_t length,
			struct problem *problem)
{
	if (length > LIMIT_LINE_BYTES && length - (line[length - 1] == '\r') > LIMIT_LINE_BYTES)
		return problem_set(problem, -E2BIG, "a line may be 64 KiB long");
	return length > SMALL_BYTES ? require_memory(reader, 0, problem) : 0;
}

size_t reader_take(struct reader *reader, const char *bytes, size_t size, bool has_ended,
		   struct batch **batch)
{
	*batch = NULL;
	if (reader->payload_left > 0)
		return take_payload(reader, bytes, size, has_ended, batch);
	if (size == 0)
		return 0;

	const char *end = memchr(bytes, '\n', size);
	size_t length = end ? (size_t)(end - bytes) : size;
	size_t used = length + (end != NULL);
	if (reader->skips_line) {
		reader->skips_line = !end;
		return used;
	}

	struct problem problem;
	int error = check_length(reader, bytes, length, &problem);
	if (!error && !end && !has_ended)
		return 0;
	reader->line_number++;
	if (error) {
		refuse(reader, &problem);
		reader->skips_line = !end;
	} else if (!words_line_is_empty(bytes, length)) {
		*batch = take_line(reader, bytes, length);
	}
	return used;
}
