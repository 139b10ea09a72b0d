/*
 * One request being answered. A handler reads `request`, acts on the scene, and returns 0 or the
 * error that it gave to problem_set(&call->problem, ...). On an error the scene is rolled back and
 * only the error is sent. On success the closing `ok` is added, unless the handler began it.
 *
 * A handler that is neither a question nor a control may be run twice for one request,
 * with a rollback between, so it touches nothing but the scene and the reply.
 */
#pragma once

#include "daemon/frame-loop.h"
#include "daemon/memory/budget.h"
#include "daemon/server/caller.h"
#include "daemon/server/subscriptions.h"
#include "daemon/store/store.h"
#include "protocol/field.h"
#include "protocol/request.h"

/* The parts of the daemon that requests act on. */
struct services {
	struct frame_loop *frame_loop;
	struct store *store;
	struct input *input; /* NULL with --no-input */
	int (*reload)(void *data, struct problem *problem);
	void *reload_data;
	struct settings *const *settings;
	struct connections connections;
	struct connections draw_connections;
	uint64_t last_client;

	/* Whether anyone but this client has a request, or with `coins` what may be a coin. */
	bool (*others_wait)(struct services *services, const struct connection *asker, bool coins);
	struct subscriptions subscriptions;
};

struct call {
	const struct request *request;
	const uint8_t *payload; /* the bytes that followed the line */
	uint64_t client;        /* what to record as the owner of something `owned` */
	const struct caller *caller;
	struct scene *scene;
	struct output *output;
	struct services *services;
	struct problem problem;

	/* Only a question or a control has these. */
	struct connection *connection;
	struct subscription *subscription;

	/* The rest is the server's. */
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

static inline enum memory_use call_memory_use(const struct call *call, enum memory_use use)
{
	return memory_use_by(use, call->caller->draws_only);
}

typedef void (*object_describer)(struct buffer *fields, const struct scene *scene,
				 const void *object);

/* The whole of a `get`, and of a `list`. */
int call_get(struct call *call, struct object_table *table, object_describer describe);
int call_list(struct call *call, struct object_table *table, object_describer describe);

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

/* Runs a waiting step soon, from the loop. */
void call_wake(struct call *call);

/* Wakes a waiting step after this much real time at the latest; call_timed_out() then says so. */
void call_set_timeout(struct call *call, int64_t timeout_ns);
bool call_timed_out(const struct call *call);

/* The file descriptor that the client sent last, which the caller must close, or -1. */
int call_take_fd(struct call *call);

/* Adds the fields of `status` that are not the display's. */
void server_status_fields(const struct call *call, struct buffer *fields);

/* For the server: empties `reply`, and later ends it with `ok` or replaces it with the error. */
void call_init(struct call *call, struct services *services, uint64_t client, struct buffer *reply);
void call_conclude(struct call *call, int error);

/* Replaces `reply` with the line that reports a problem. */
void reply_error(struct buffer *reply, const struct problem *problem);
