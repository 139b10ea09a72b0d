#include "daemon/core/call.h"

#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "daemon/memory.h"

void call_init(struct call *call, struct services *services, const struct caller *caller,
	       struct buffer *reply)
{
	*call = (struct call){
		.caller = caller,
		.scene = services->scene,
		.services = services,
		.reply = reply,
	};
	buffer_truncate(reply, 0);
}

static struct buffer *begin_line(struct call *call, const char *word)
{
	if (call->line_open)
		buffer_append_text(call->reply, "\n");
	buffer_append_text(call->reply, word);
	call->line_open = true;
	return call->reply;
}

struct buffer *call_item(struct call *call)
{
	return begin_line(call, "item");
}

struct buffer *call_ok(struct call *call)
{
	if (call->in_batch || call->closed)
		return call->reply;
	call->closed = true;
	return begin_line(call, "ok");
}

const char *call_name(const struct call *call)
{
	return call->request->argument_count > 0 ? call->request->arguments[0].text : "*";
}

/* A listing of the usual size takes one step, and so is of one moment. */
enum {
	STEP_ITEMS = 4096,
	STEP_BYTES = 2 << 20,
};

struct listing {
	struct call *call;
	struct object_table *table;
	object_describer describe;
	char next_name[LIMIT_NAME_BYTES + 1];
	size_t items_left; /* these two are of the present step */
	size_t end_bytes;
};

static int list_one(void *object, void *data)
{
	struct listing *listing = data;

	if (listing->items_left-- == 0 || listing->call->reply->length > listing->end_bytes) {
		memcpy(listing->next_name, ((struct object *)object)->name,
		       sizeof(listing->next_name));
		return CALL_AGAIN;
	}
	if (text_match(call_name(listing->call), ((struct object *)object)->name))
		listing->describe(call_item(listing->call), listing->call->scene, object);
	return 0;
}

/* Names that only begin as the pattern does take time too, so they count towards a step. */
static int step_listing(struct call *call, void *data)
{
	struct listing *listing = data;
	const char *tried = strndupa(call_name(call), strcspn(call_name(call), "*") + 1);

	listing->items_left = STEP_ITEMS;
	listing->end_bytes = call->reply->length + STEP_BYTES;
	return object_table_each_from(listing->table, tried, listing->next_name, list_one, listing)
		       ? call_again(call)
		       : 0;
}

int call_describe(struct call *call, struct object_table *table, object_describer describe)
{
	if (call->request->spec->flags & FLAG_LISTING) {
		struct listing listing = {call, table, describe, .items_left = 0};

		return call_continue(call, step_listing, free,
				     memory_copy(&listing, sizeof(listing)));
	}

	const void *object = object_table_require(table, call_name(call), &call->problem);
	if (!object)
		return -ENOENT;
	describe(call_ok(call), call->scene, object);
	return 0;
}

int call_conclude(struct call *call, int error)
{
	call->problem.error = error;
	if (error)
		return error;
	call_ok(call);
	if (call->line_open)
		buffer_append_text(call->reply, "\n");
	return call->reply->failed
		       ? problem_set(&call->problem, -ENOMEM, "there is no memory for the reply")
		       : 0;
}

int call_continue(struct call *call, int (*step)(struct call *call, void *data),
		  void (*finish)(void *data), void *data)
{
	call->step = step;
	call->finish = finish;
	call->data = data;
	return step(call, data);
}

/* The reply's buffer may double in the next step. */
int call_again(struct call *call)
{
	int error = memory_require(call_memory_use(call, MEMORY_BULK), call->reply->capacity,
				   &call->problem);

	return error ? error : CALL_AGAIN;
}

struct screen_loop *call_screen(struct call *call)
{
	int index = scene_find_screen(call->scene, request_text(call->request, "screen"),
				      &call->problem);

	return index < 0 ? NULL : &call->services->frame_loop->screens[index];
}
