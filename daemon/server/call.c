#include "daemon/server/call.h"

#include "daemon/memory.h"
#include "daemon/scene/timer/timers.h"
#include "daemon/server/server-private.h"
#include "protocol/error-code.h"

void call_init(struct call *call, struct server *server, uint64_t client, struct buffer *reply)
{
	*call = (struct call){
		.client = client,
		.scene = server->scene,
		.output = server->frame_loop->output,
		.input = server->input,
		.server = server,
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

const char *call_filter(const struct call *call)
{
	return call->request->argument_count > 0 ? call->request->arguments[0].text : "*";
}

void reply_error(struct buffer *reply, const struct problem *problem)
{
	buffer_truncate(reply, 0);
	buffer_printf(reply, "error %s %s\n", error_code_name(problem->error), problem->message);
	if (reply->failed)
		memory_check(NULL);
}

void call_conclude(struct call *call, int error)
{
	if (!error) {
		call_ok(call);
		if (call->line_open)
			buffer_append_text(call->reply, "\n");
		if (call->reply->failed)
			error = problem_set(&call->problem, -ENOMEM,
					    "there is no memory for the reply");
	}
	if (error) {
		call->problem.error = error;
		reply_error(call->reply, &call->problem);
	}
}

int call_continue(struct call *call, int (*step)(struct call *call, void *data),
		  void (*finish)(void *data), void *data)
{
	call->connection->task = (struct task){.step = step, .finish = finish, .data = data};
	return step(call, data);
}

void call_wake(struct call *call)
{
	call->connection->task.waiting = false;
	connection_set_ready(call->connection);
}

static void on_timeout(uv_timer_t *timer)
{
	struct connection *connection = timer->data;

	connection->task.timed_out = true;
	call_wake(&connection->call);
}

void call_set_timeout(struct call *call, int64_t timeout_ns)
{
	uv_update_time(call->server->loop);
	uv_timer_start(&call->connection->timeout, on_timeout,
		       (uint64_t)(timeout_ns / NS_PER_MS) + 1, 0);
}

bool call_timed_out(const struct call *call)
{
	return call->connection->task.timed_out;
}

int call_take_fd(struct call *call)
{
	int fd = call->connection->received_fd;

	call->connection->received_fd = -1;
	return fd;
}

void server_status_fields(const struct call *call, struct buffer *fields)
{
	const struct server *server = call->server;

	frame_loop_flush(server->frame_loop);
	field_text(fields, "version", PACKAGE_VERSION);
	field_integer(fields, "frames", (int64_t)server->frame_loop->frames);
	field_text(fields, "clock", server->frame_loop->manual ? "manual" : "real");
	field_duration(fields, "uptime", server->scene->now_ns);
	field_text(fields, "storage", store_status(server->store));
	field_integer(fields, "timers", (int64_t)timers_table(server->scene)->count);
	field_integer(fields, "clients", (int64_t)server->all.count);
}
