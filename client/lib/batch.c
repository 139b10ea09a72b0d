/*
 * A batch is gathered here and sent whole. Sent line by line, a full queue or a reconnection in the
 * middle would let its second half run with no `begin` before it.
 */
#include "client/lib/internal.h"

int ooze_begin(struct ooze *ooze)
{
	if (!ooze)
		return -EINVAL;
	if (ooze->batch.open) {
		problem_set(&ooze->problem, -EINVAL, "a batch is open already");
		return batch_refuse(ooze);
	}
	ooze->batch.open = true;
	buffer_append_text(&ooze->batch.text, "begin\n");
	return 0;
}

void ooze_discard(struct ooze *ooze)
{
	if (!ooze)
		return;
	buffer_finish(&ooze->batch.text);
	ooze->batch = (struct batch){0};
}

int batch_refuse(struct ooze *ooze)
{
	struct batch *batch = &ooze->batch;

	message_destroy(ooze->reply);
	ooze->reply = NULL;
	if (batch->open && !batch->problem.error)
		problem_set(&batch->problem, ooze->problem.error, "line %zu: %s", batch->lines + 1,
			    ooze->problem.message);
	return ooze->problem.error;
}

int batch_add(struct ooze *ooze, const struct buffer *text, bool answered)
{
	struct batch *batch = &ooze->batch;

	if (batch->text.length + text->length > LIMIT_BATCH_BYTES + sizeof("begin")) {
		problem_set(&ooze->problem, -E2BIG, "the batch is larger than 16 MiB");
		return batch_refuse(ooze);
	}
	buffer_append(&batch->text, text->data, text->length);
	batch->lines++;
	batch->requests += answered;
	return 0;
}

int batch_send(struct ooze *ooze, enum reply_form form)
{
	struct batch *batch = &ooze->batch;
	int result = batch->problem.error;

	if (result)
		ooze->problem = batch->problem;
	else if (batch->text.failed)
		result = problem_set(&ooze->problem, -ENOMEM, "out of memory");
	else
		result = exchange_run(ooze, &(struct exchange){.text = &batch->text,
							       .requests = batch->requests,
							       .form = form});
	ooze_discard(ooze);
	return result;
}

int ooze_commit(struct ooze *ooze)
{
	if (!ooze)
		return -EINVAL;
	if (!ooze->batch.open)
		return problem_set(&ooze->problem, -EINVAL, "there is no batch to commit");
	buffer_append_text(&ooze->batch.text, "commit\n");
	ooze->batch.requests += 2;
	return batch_send(ooze, REPLY_PLAIN);
}
