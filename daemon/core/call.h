/*
 * One request being answered. A handler reads `request`, acts on the scene, and returns 0 or the
 * error that it gave to problem_set(&call->problem, ...). On an error the scene is rolled back and
 * only the error is sent. On success the closing `ok` is added, unless the handler began it.
 *
 * A handler that is neither a question nor a control runs inside a transaction, which may be rolled
 * back, so it touches nothing but the scene and the reply.
 */
#pragma once

#include "daemon/core/services.h"
#include "daemon/memory/budget.h"
#include "protocol/field.h"

struct call {
	const struct request *request;
	const uint8_t *payload; /* the bytes that followed the line */
	const struct caller *caller;
	struct scene *scene;
	struct services *services;
	struct client *client; /* only a question or a control has one: see client.h */
	struct problem problem;

	/* The rest is the core's. */
	struct buffer *reply;
	bool in_batch;
	bool line_open;
	bool closed;
	int (*step)(struct call *call, void *data); /* these three are call_continue()'s */
	void (*finish)(void *data);
	void *data;
};

/* Each begins a line, and returns the buffer to write its fields to with field.h. */
struct buffer *call_item(struct call *call);
struct buffer *call_ok(struct call *call);

/* The first argument: a name or a pattern. A listing that was given none has `*`. */
const char *call_name(const struct call *call);

/* The screen that the option `screen` names, or the main one. NULL comes with a problem. */
struct screen_loop *call_screen(struct call *call);

static inline enum memory_use call_memory_use(const struct call *call, enum memory_use use)
{
	return memory_use_by(use, call->caller->is_draw_client);
}

typedef void (*object_describer)(struct buffer *fields, const struct scene *scene,
				 const void *object);

/* The whole of a `get`, or of a `list`. */
int call_describe(struct call *call, struct object_table *table, object_describer describe);

enum {
	CALL_AGAIN = 1, /* call the step again once others have had their turn */
	CALL_WAIT = 2,  /* call it again after call_wake(), or at the deadline */
};

/*
 * For a question or a control that takes a while: `return call_continue(...)` from the handler.
 * The step runs at once, and again for as long as it returns CALL_AGAIN or CALL_WAIT; then its
 * result is the handler's. It should yield after about a millisecond. Until then `call` and its
 * request stay valid and the connection's later requests wait, but the scene changes between
 * steps. Nothing is sent before the end. `finish`, which may be NULL, is called exactly once, also
 * if the client goes away.
 */
int call_continue(struct call *call, int (*step)(struct call *call, void *data),
		  void (*finish)(void *data), void *data);

/* What a step that holds memory returns to go on: CALL_AGAIN, unless the budget is used up. */
int call_again(struct call *call);

/* For the core: empties `reply`, and later ends it with `ok`, unless there is an error to return.
 */
void call_init(struct call *call, struct services *services, const struct caller *caller,
	       struct buffer *reply);
int call_conclude(struct call *call, int error);
