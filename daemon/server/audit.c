#include "daemon/server/audit.h"

#include <stdio.h>

#include "daemon/log.h"

/* Far more than a cabinet takes. The takings have every row, whatever the log leaves out. */
enum {
	LINES_PER_MINUTE = 120
};

static void log_taking(const struct taking *taking, const char *source)
{
	static const char *const deeds[] = {[TAKING_START] = "started",
					    [TAKING_CANCEL] = "cancelled",
					    [TAKING_SET] = "changed"};
	double change = (double)taking->change_ns / 1e9;
	double remaining = (double)taking->remaining_ns / 1e9;

	if (taking->kind == TAKING_ADD)
		log_up_to(LINES_PER_MINUTE, LEVEL_INFO,
			  "%s: added %.3f s to '%s'%s%s%s%s%s; %.3f s remain", source, change,
			  taking->timer, *taking->value ? " for " : "", taking->value,
			  *taking->once ? " (ID '" : "", taking->once, *taking->once ? "')" : "",
			  remaining);
	else if (change < 0)
		log_up_to(LINES_PER_MINUTE, LEVEL_WARNING,
			  "%s: %s '%s', which wiped %.3f s of credit", source, deeds[taking->kind],
			  taking->timer, -change);
	else
		log_info("%s: %s '%s'; %.3f s remain", source, deeds[taking->kind], taking->timer,
			 remaining);
}

void audit_takings(const struct journal *journal, const char *source)
{
	struct taking taking;

	for (size_t offset = 0; journal_next(journal, &offset, &taking);)
		log_taking(&taking, source);
}

/* The request that stands for a batch: its first add, or else its first line. */
struct subject {
	char text[256];
	bool is_add;
};

static void note_subject(struct parsed_line *line, void *data)
{
	struct subject *subject = data;
	bool is_add = line->request.id == REQUEST_TIMER_ADD;
	size_t length = 0;

	if (subject->is_add || (*subject->text && !is_add))
		return;
	subject->is_add = is_add;
	for (size_t i = 0; i < line->words.count && length < sizeof(subject->text); i++)
		length += (size_t)snprintf(subject->text + length, sizeof(subject->text) - length,
					   i ? " %s" : "%s", line->words.items[i]);
}

static struct subject subject_of(const struct batch *batch, struct parsed_line *scratch)
{
	struct subject subject = {0};

	batch_each_line(batch, scratch, note_subject, &subject);
	return subject;
}

static bool begins(const char *text, const char *start)
{
	return strncmp(text, start, strlen(start)) == 0;
}

void audit_reply(const struct batch *batch, struct parsed_line *scratch, const struct buffer *reply,
		 bool heard)
{
	if (!begins(reply->data, "error "))
		return;

	const char *error = reply->data + strlen("error ");
	struct subject subject = subject_of(batch, scratch);
	int length = (int)strcspn(error, "\n");

	if (subject.is_add)
		log_up_to(LINES_PER_MINUTE, LEVEL_WARNING, "%s: '%s' is refused: %.*s",
			  batch->caller.source, subject.text, length, error);
	else if (!heard || begins(error, "denied ") || begins(error, "storage "))
		log_warning("%s: '%s' is refused: %.*s", batch->caller.source, subject.text, length,
			    error);
}

void audit_kept(const struct batch *batch, struct parsed_line *scratch,
		const struct problem *failure)
{
	struct subject subject = subject_of(batch, scratch);

	log_up_to(LINES_PER_MINUTE, LEVEL_WARNING, "%s: '%s' is kept until it can be stored: %s",
		  batch->caller.source, subject.text, failure->message);
}

void audit_lost(const struct batch *batch, struct parsed_line *scratch)
{
	struct subject subject = subject_of(batch, scratch);

	log_up_to(LINES_PER_MINUTE, LEVEL_ERROR, "%s: '%s' is lost: the disk never took it",
		  batch->caller.source, subject.text);
}
