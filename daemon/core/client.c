#include "daemon/core/client.h"

#include <stdlib.h>

#include "daemon/core/core.h"
#include "daemon/core/rights.h"
#include "daemon/handle.h"

/* A reply of up to this size is never refused for lack of memory. */
#define SMALL_REPLY_BYTES 8192

static void on_fonts(void *client)
{
	client_wake(client);
}

void client_init(struct client *client)
{
	struct queue *queue = &client->services->queue;

	client->worker.lane = client->caller.is_draw_client ? &queue->draw : &queue->full;
	client->watcher = (struct watcher){&client->worker, client->output,
					   .is_draw_client = client->caller.is_draw_client};
	client->fonts_waiter = (struct frame_waiter){.wake = on_fonts, .data = client};
	client->services->client_count++;
}

void client_restrict(struct client *client)
{
	client->caller.is_draw_client = client->watcher.is_draw_client = true;
	worker_cancel(&client->worker);
	client->worker.lane = &client->services->queue.draw;
}

static void end_request(struct client *client)
{
	if (client->call.finish)
		client->call.finish(client->call.data);
	client->call.finish = NULL;
	client->call.step = NULL;
	if (client->timeout)
		uv_timer_stop(client->timeout);
	client->timed_out = false;
	frame_loop_stop_waiting(&client->fonts_waiter);
	batch_destroy(client->batch);
	client->batch = NULL;
}

void client_finish(struct client *client)
{
	struct services *services = client->services;

	end_request(client);
	free(client->request);
	handle_destroy(client->timeout);
	buffer_finish(&client->reply);
	memory_recharge(&client->charged, 0);
	events_unwatch(&services->events, &client->watcher);
	worker_cancel(&client->worker);
	services->client_count--;

	frame_loop_sync(services->frame_loop);

	struct cause outer = scene_set_cause(services->scene, caller_cause(&client->caller));
	scene_drop_owner(services->scene, client->caller.connection);
	scene_set_cause(services->scene, outer);
	frame_loop_invalidate(services->frame_loop);
}

/* A large reply is moved, and not copied, if nothing is before it. */
static void send_reply(struct client *client)
{
	struct buffer *reply = &client->reply;

	if (events_wait_for(&client->services->events, &client->watcher)) {
		client->state = CLIENT_ANSWERED;
		return;
	}
	if (client->output->length == 0)
		buffer_swap(client->output, reply);
	else
		buffer_append(client->output, reply->data, reply->length);
	if (reply->capacity > SMALL_REPLY_BYTES)
		buffer_finish(reply);
	buffer_truncate(reply, 0);
	memory_recharge(&client->charged, 0);
	client->state = CLIENT_IDLE;
}

static void on_answered(void *data, struct batch *batch)
{
	struct client *client = data;
	bool was_durable = client->state == CLIENT_DURABLE;

	if (batch->problem.error)
		client->last_error = batch->problem;
	buffer_swap(&client->reply, &batch->reply);
	send_reply(client);
	if (was_durable)
		client->stored(client->worker.data);
}

void client_submit(struct client *client, struct batch *batch)
{
	batch->answered = on_answered;
	batch->data = client;
	if (!client->services->awaits_fonts(client->services, batch) &&
	    core_submit(client->services, batch)) {
		client->state = CLIENT_DURABLE;
	} else {
		client->state = CLIENT_QUEUED;
		client->batch = batch;
	}
}

void client_cancel(struct client *client)
{
	end_request(client);
	client->state = CLIENT_IDLE;
}

/* Acts on what a question's handler or step returned. */
static void proceed(struct client *client, int result)
{
	struct call *call = &client->call;

	memory_recharge(&client->charged, client->reply.capacity);
	if (result == CALL_AGAIN && client->is_gone && call->request->spec->flags & FLAG_QUESTION)
		result = problem_set(&call->problem, -ETIME, "the client has gone");
	if (result > 0) {
		client->state = result == CALL_WAIT ? CLIENT_SLEEPING : CLIENT_STEPPING;
		return;
	}
	end_request(client);
	if (result == 0 && client->reply.length > SMALL_REPLY_BYTES)
		result = memory_require(call_memory_use(call, MEMORY_BULK), 0, &call->problem);
	if (call_conclude(call, result)) {
		buffer_finish(&client->reply);
		reply_append_error(&client->reply, &call->problem);
		client->last_error = call->problem;
	}
	send_reply(client);
}

static void ask(struct client *client, const struct command *command)
{
	struct call *call = &client->call;

	if (!client->request)
		client->request = memory_resize(NULL, 1, sizeof(*client->request));
	command_unpack(command, client->request);
	call_init(call, client->services, &client->caller, &client->reply);
	call->client = client;
	call->request = client->request;
	proceed(client, rights_handle(call));
}

/* What it names may have become persistent while it waited for its turn. */
static void begin(struct client *client)
{
	struct services *services = client->services;
	struct batch *batch = client->batch;
	const struct command *first = STAILQ_FIRST(&batch->commands);

	if (first && !request_is_change(&request_table[first->id])) {
		ask(client, first);
	} else if (services->awaits_fonts(services, batch)) {
		client->state = CLIENT_SLEEPING;
		frame_loop_wait(services->frame_loop, &client->fonts_waiter);
	} else {
		client->batch = NULL;
		if (core_submit(services, batch))
			client->state = CLIENT_DURABLE;
		else
			core_make(services, batch);
	}
}

bool client_has_work(const struct client *client)
{
	return client->state == CLIENT_QUEUED || client->state == CLIENT_STEPPING ||
	       client->state == CLIENT_ANSWERED ||
	       events_wait_for(&client->services->events, &client->watcher);
}

void client_work(struct client *client)
{
	struct events *events = &client->services->events;

	if (client->state != CLIENT_STEPPING && events_wait_for(events, &client->watcher)) {
		events_read(events, &client->watcher);
	} else if (client->state == CLIENT_ANSWERED) {
		send_reply(client);
	} else {
		frame_loop_sync(client->services->frame_loop);
		if (client->call.step)
			proceed(client, client->call.step(&client->call, client->call.data));
		else
			begin(client);
	}
}

void client_wake(struct client *client)
{
	if (client->state != CLIENT_SLEEPING)
		return;
	client->state = CLIENT_STEPPING;
	worker_wake(&client->worker);
}

void call_wake(void *call)
{
	client_wake(((struct call *)call)->client);
}

static void on_timeout(uv_timer_t *timer)
{
	struct client *client = timer->data;

	client->timed_out = true;
	client_wake(client);
}

void call_set_timeout(struct call *call, int64_t timeout_ns)
{
	struct client *client = call->client;
	uv_loop_t *loop = client->services->queue.idle->loop;

	if (!client->timeout)
		client->timeout = handle_new_timer(loop, client);
	uv_update_time(loop);
	uv_timer_start(client->timeout, on_timeout, (uint64_t)(timeout_ns / NS_PER_MS) + 1, 0);
}

bool call_timed_out(const struct call *call)
{
	return call->client->timed_out;
}

int call_take_fd(struct call *call)
{
	int fd = *call->client->received_fd;

	*call->client->received_fd = -1;
	return fd >= 0 ? fd
		       : problem_set(&call->problem, -EINVAL, "no descriptor came with '%s'",
				     call->request->spec->name);
}
