#include "client/mqtt/remote.h"

#include <stdlib.h>

#include "client/mqtt/log.h"
#include "common/text.h"
#include "protocol/field.h"
#include "protocol/request.h"

#define ANSWER_BYTES_MAX 262144
#define SHOW_NOTICE                                                                                \
	"text set mqtt/notice at=top size=5% width=90% background=000c z=100 fade=200ms for=15s"

/* A negative value would take money out of the books. */
static bool is_payment(const struct request *request)
{
	return request->id == REQUEST_TIMER_ADD && request->arguments[1].duration_ns > 0 &&
	       *request_text(request, "once") && !strchr(request_text(request, "value"), '-');
}

/* The daemon denies the controls that need full rights, and that is the more useful answer. */
static bool needs_own_connection(const struct request *request)
{
	const struct request_spec *spec = request->spec;

	return spec->flags & (FLAG_PAYLOAD | FLAG_DESCRIPTOR | FLAG_INTERNAL) ||
	       (spec->flags & FLAG_CONTROL && spec->rights == RIGHT_DRAW) ||
	       request->id == REQUEST_WATCH || request->id == REQUEST_TIMER_WAIT ||
	       request->id == REQUEST_SNAPSHOT || request_flag(request, "owned");
}

static int judge_words(const struct words *words, bool allows_credit, struct problem *problem)
{
	if (words->count == 0)
		return problem_set(problem, -EINVAL, "the request is empty");

	struct request request = {0};
	int result = request_parse(&request, words->items, words->count, problem);

	if (result >= 0 && needs_own_connection(&request))
		result = problem_set(problem, -EINVAL,
				     "that '%s' needs a connection of its own, which MQTT is not",
				     request.spec->name);
	else if (result >= 0)
		result = allows_credit && is_payment(&request) ? REMOTE_PAYMENT : REMOTE_RESTRICTED;
	request_finish(&request);
	return result;
}

int remote_judge(const char *line, size_t length, bool allows_credit, struct problem *problem)
{
	length -= length > 0 && line[length - 1] == '\n';
	if (length > LIMIT_LINE_BYTES)
		return problem_set(problem, -E2BIG, "a line may be 64 KiB long");
	if (!text_is_utf8(line, length) || memchr(line, '\n', length))
		return problem_set(problem, -EINVAL, "a request is one line of UTF-8");

	struct words words = {0};
	char *copy = strndup(line, length);
	int result = copy ? words_split(&words, copy, length, problem)
			  : problem_set(problem, -E2BIG, "out of memory");

	if (result >= 0)
		result = judge_words(&words, allows_credit, problem);
	words_finish(&words);
	free(copy);
	return result;
}

static void append_line(struct buffer *answer, const char *word, const struct ooze_fields *fields)
{
	buffer_append_text(answer, word);
	for (size_t i = 0; i < ooze_fields_count(fields); i++)
		field_text(answer, ooze_fields_key(fields, i), ooze_fields_value(fields, i));
}

static int ask(struct ooze *daemon, const char *line, struct buffer *answer,
	       struct problem *problem)
{
	int result = ooze_request(daemon, line, NULL);
	const struct ooze_message *reply = ooze_reply(daemon);

	if (result == -ETIMEDOUT || result == -ECONNRESET || result == -ENOTCONN ||
	    result == -EPROTO)
		return problem_set(problem, -ETIME, "it may or may not have been made: %s",
				   ooze_error(daemon));
	if (result < 0)
		return problem_set(problem, result, "%s", ooze_error(daemon));
	for (size_t i = 0; i < ooze_message_item_count(reply); i++) {
		append_line(answer, "item", ooze_message_item(reply, i));
		buffer_append_text(answer, "\n");
	}
	append_line(answer, "ok", ooze_message_fields(reply));
	if (answer->length > ANSWER_BYTES_MAX)
		return problem_set(problem, -E2BIG, "the answer is longer than 256 KiB");
	return 0;
}

void remote_request(const struct remote *remote, const char *line, size_t length,
		    struct buffer *answer)
{
	struct problem problem;
	int route = remote_judge(line, length, remote->allows_credit, &problem);

	if (route >= 0 && ask(route == REMOTE_PAYMENT ? remote->full : remote->restricted, line,
			      answer, &problem) == 0)
		return;
	buffer_truncate(answer, 0);
	buffer_printf(answer, "error %s ", error_code_name(problem.error));
	if (problem.error == -EACCES)
		buffer_append_text(answer,
				   "MQTT has the draw socket's rights and, with 'credit = yes', a "
				   "positive 'timer add' with 'once': ");
	buffer_append_text(answer, problem.message);
}

void remote_notify(const struct remote *remote, const char *words, size_t length)
{
	bool is_text = text_is_utf8(words, length);

	while (length > 0 && strchr("\r\n", words[length - 1]))
		length--;

	char *text = is_text ? strndup(words, length) : NULL;
	struct ooze_option options[] = {OOZE_TEXT("text", text), OOZE_END};

	if (!text)
		log_line("a notice is not shown: it is not UTF-8 text");
	else if (ooze_request(remote->restricted, SHOW_NOTICE, options) < 0)
		log_line("a notice is not shown: %s", ooze_error(remote->restricted));
	free(text);
}
