/* Lines into requests. Most are the daemon's to judge, but a few change what the library expects.
 */
#include <string.h>

#include "client/lib/internal.h"

/* Splits a copy of the line into `ooze->words`. A request that is unknown here is REQUEST_COUNT. */
static enum request_id identify(struct ooze *ooze)
{
	enum request_id id = REQUEST_COUNT;
	struct buffer *copy = &ooze->scratch;

	buffer_truncate(copy, 0);
	buffer_append(copy, ooze->line.data, ooze->line.length);
	if (!copy->failed && words_split(&ooze->words, copy->data, copy->length - 1, NULL) == 0)
		request_find(ooze->words.items, ooze->words.count, &id, NULL);
	return id;
}

static int refuse(struct ooze *ooze, const char *why)
{
	problem_set(&ooze->problem, -EINVAL, "%s", why);
	return batch_refuse(ooze);
}

static void remember_watch(struct ooze *ooze)
{
	struct buffer *watches = &ooze->watches;

	for (const char *at = watches->data; at && *at; at = strchr(at, '\n') + 1)
		if (strncmp(at, ooze->line.data, ooze->line.length) == 0)
			return;
	buffer_append(watches, ooze->line.data, ooze->line.length);
}

static int send_parsed(struct ooze *ooze, const struct request *request)
{
	struct exchange exchange = {.text = &ooze->line, .requests = 1};

	if (request->id == REQUEST_BEGIN)
		return ooze_begin(ooze);
	if (request->id == REQUEST_COMMIT)
		return ooze_commit(ooze);
	if (request->id == REQUEST_WATCH || request->id == REQUEST_RESTRICT)
		remember_watch(ooze);
	if (request->id == REQUEST_TIMER_WAIT) {
		const struct value *timeout = options_get(&request->options, WAIT_OPTION_TIMEOUT);
		exchange.patience_ns = timeout ? timeout->duration_ns : NEVER;
	}
	/* A configuration's pictures can take a slow machine much longer than any other request. */
	if (request->id == REQUEST_RELOAD)
		exchange.patience_ns = 60 * NS_PER_SECOND;
	return exchange_run(ooze, &exchange);
}

static int parse_and_send(struct ooze *ooze)
{
	struct request request = {0};
	int result = request_parse(&request, ooze->words.items, ooze->words.count, &ooze->problem);

	result = result < 0 ? batch_refuse(ooze) : send_parsed(ooze, &request);
	request_finish(&request);
	return result;
}

static int gather(struct ooze *ooze, enum request_id id)
{
	if (id == REQUEST_COUNT || !(request_table[id].flags & (FLAG_QUESTION | FLAG_CONTROL)))
		return batch_add(ooze, &ooze->line, true);
	problem_set(&ooze->problem, -EINVAL, "'%s' cannot be part of a batch",
		    request_table[id].name);
	return batch_refuse(ooze);
}

int line_send(struct ooze *ooze, const struct ooze_option *options)
{
	line_options(ooze, options);
	int error = line_end(ooze);
	if (error)
		return error;
	if (words_line_is_empty(ooze->line.data, ooze->line.length - 1))
		return ooze->batch.open ? batch_add(ooze, &ooze->line, false)
					: refuse(ooze, "the request is empty");

	enum request_id id = identify(ooze);
	if (id == REQUEST_IMAGE_SET)
		return refuse(ooze, "'image set' needs its pixels: use ooze_image_set()");
	if (ooze->batch.open && id != REQUEST_COMMIT)
		return gather(ooze, id);
	if (id == REQUEST_BEGIN || id == REQUEST_COMMIT || id == REQUEST_WATCH ||
	    id == REQUEST_RESTRICT || id == REQUEST_TIMER_WAIT)
		return parse_and_send(ooze);

	enum reply_form form = id == REQUEST_SNAPSHOT ? REPLY_BYTES : REPLY_PLAIN;
	return exchange_run(ooze,
			    &(struct exchange){.text = &ooze->line, .requests = 1, .form = form});
}

/* The line is parsed first: after one that the daemon cannot read, the bytes would be requests. */
static int line_send_with_bytes(struct ooze *ooze, const void *bytes, size_t size)
{
	struct request request = {0};
	int error = line_end(ooze);
	if (error)
		return error;
	if (identify(ooze) == REQUEST_COUNT)
		return refuse(ooze, "the line is not UTF-8 text");
	error = request_parse(&request, ooze->words.items, ooze->words.count, &ooze->problem);
	request_finish(&request);
	if (error)
		return batch_refuse(ooze);

	buffer_append(&ooze->line, bytes, size);
	if (ooze->line.failed) {
		problem_set(&ooze->problem, -ENOMEM, "out of memory");
		return batch_refuse(ooze);
	}
	if (ooze->batch.open)
		return batch_add(ooze, &ooze->line, true);
	return exchange_run(ooze, &(struct exchange){.text = &ooze->line, .requests = 1});
}

int ooze_request(struct ooze *ooze, const char *line, const struct ooze_option *options)
{
	if (!ooze)
		return -EINVAL;
	if (!line)
		return refuse(ooze, "the request is NULL");

	size_t length = strcspn(line, "\n");
	line_begin(ooze, REQUEST_COUNT);
	if (line[length] && line[length + 1])
		line_fault(ooze, -EINVAL, "a request is one line");
	buffer_append(&ooze->line, line, length - (length > 0 && line[length - 1] == '\r'));
	return line_send(ooze, options);
}

int ooze_image_set(struct ooze *ooze, const char *name, int width, int height, const uint8_t *rgba,
		   const struct ooze_option *options)
{
	if (!ooze)
		return -EINVAL;

	line_begin(ooze, REQUEST_IMAGE_SET);
	line_name(ooze, name);
	line_dimensions(ooze, width, height);
	line_options(ooze, options);
	if (!rgba)
		line_fault(ooze, -EINVAL, "the image has no pixels");
	return line_send_with_bytes(ooze, rgba, rgba ? (size_t)width * (size_t)height * 4 : 0);
}

int line_send_with_fd(struct ooze *ooze, const struct ooze_option *options, int fd)
{
	line_options(ooze, options);
	if (fd < 0 || ooze->batch.open)
		line_fault(ooze, -EINVAL,
			   "the request needs a descriptor, and cannot be in a batch");

	int error = line_end(ooze);
	if (error)
		return error;
	buffer_truncate(&ooze->line, ooze->line.length - 1);
	return ooze_request_with_fd(ooze, ooze->line.data, fd);
}

int request_decoded(struct ooze *ooze, int result)
{
	if (result < 0)
		problem_set(&ooze->problem, result, "the daemon's reply lacks the answer");
	return result;
}
