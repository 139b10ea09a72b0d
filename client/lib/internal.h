/*
 * A connection. Requests are composed (compose.c), queued (exchange.c) and written (link.c); what
 * comes back is parsed (receive.c) into the oldest unanswered reply, or into an event.
 *
 * The socket is never used in a way that can block. All waiting is poll(), in link_wait(), which
 * only blocking requests and calls with a timeout reach.
 */
#pragma once

#include <sys/un.h>

#include "client/lib/message.h"
#include "common/clock.h"
#include "protocol/limit.h"
#include "protocol/request.h"

/* Replies and events that a connection holds for its caller at most. */
#define MESSAGES_MAX 65536

/* A point takes 50 bytes at most. The number is even, so that no pair is parted. */
#define LINE_POINTS_MAX 1024

struct batch {
	bool open;
	struct buffer text;
	size_t lines;           /* blank ones too, as the daemon counts them */
	size_t requests;        /* the lines that get an answer */
	struct problem problem; /* the first failure, if its error is not 0 */
};

/* What ooze_fd() hands out: an epoll of the socket and of a timer that stands for other work. */
struct poller {
	int epoll_fd; /* -1 until it is asked for */
	int timer_fd;
	uint32_t socket_events; /* 0 while the socket is not in the set */
	int64_t wake_ns;
};

struct ooze {
	struct sockaddr_un address;
	unsigned flags;
	int timeout_ms;
	struct problem problem;
	ooze_handler *handler;
	void *handler_data;

	int socket_fd;       /* -1 while there is no connection */
	int64_t retry_ns;    /* when to connect next, or NEVER */
	struct problem loss; /* why there is no connection */
	struct poller poller;

	struct buffer output;
	size_t output_sent;
	int attached_fd; /* goes with the next byte written, or -1 */
	struct buffer input;
	size_t input_scanned; /* holds no LF */

	struct message_queue awaited; /* replies still to come, in order */
	struct message_queue ready;   /* for ooze_dispatch() */
	struct ooze_message *reply;
	int last_ticket;

	struct buffer watches; /* the lines to send on each new connection */
	struct batch batch;

	struct buffer line;          /* the request being composed */
	struct problem line_problem; /* its first fault, if its error is not 0 */
	struct buffer scratch;
	struct words words;
};

/* link.c */

/* Tries once. -EAGAIN means that the daemon is there, but has no room in its backlog. */
int link_open(struct ooze *ooze);

/* Ends the connection, and fails every awaited reply. */
void link_lose(struct ooze *ooze, int error, const char *why);

/* Each does what it can at once, may lose the connection, and says whether any byte moved. */
bool link_write(struct ooze *ooze);
bool link_read(struct ooze *ooze);

size_t link_backlog(const struct ooze *ooze);

/* Returns 0 when there may be work, -ETIMEDOUT at the deadline, or -EINTR. */
int link_wait(struct ooze *ooze, int64_t deadline_ns);

/* poller.c */

void poller_update(struct ooze *ooze);
void poller_forget_socket(struct ooze *ooze);
void poller_finish(struct poller *poller);

/* receive.c */

/* Takes the whole lines and the awaited bytes out of the input. */
int receive_input(struct ooze *ooze, struct problem *problem);

/* Passes the oldest awaited reply on to whoever wants it. */
void receive_complete_reply(struct ooze *ooze);

/* Queues OOZE_CONNECTED or OOZE_DISCONNECTED, whichever holds, for the handler. */
void receive_link_change(struct ooze *ooze);

/* exchange.c */

struct exchange {
	const struct buffer *text;
	size_t requests; /* the closing lines that the text will get */
	enum reply_form form;
	int64_t patience_ns; /* added to the timeout; may be NEVER */
};

/* Connects if need be. It makes one attempt, but waits out a full backlog. */
int exchange_await_link(struct ooze *ooze);

/* Sends the text as one request. Returns as the public calls do. */
int exchange_run(struct ooze *ooze, const struct exchange *exchange);

/*
 * Makes a request, passing `fd` with it unless that is -1, and waits for the reply even on a
 * non-blocking connection; see ooze_reply(). The descriptor stays the caller's.
 */
int ooze_request_with_fd(struct ooze *ooze, const char *line, int fd);

/* batch.c */

/* Adds a line, with its LF and any bytes that follow. */
int batch_add(struct ooze *ooze, const struct buffer *text, bool answered);

/* Sends the lines that were gathered as one request, and closes the batch. */
int batch_send(struct ooze *ooze, enum reply_form form);

/* Ends a request that was never sent: returns `ooze->problem`, which fails an open batch too. */
int batch_refuse(struct ooze *ooze);

/* compose.c: calls that build a line keep its first fault, which the calls that send it report. */

void line_begin(struct ooze *ooze, enum request_id id);
void line_name(struct ooze *ooze, const char *name);
void line_word(struct ooze *ooze, const char *word);
void line_number(struct ooze *ooze, double number);
void line_dimensions(struct ooze *ooze, int width, int height);
void line_seconds(struct ooze *ooze, double seconds);
void line_point(struct ooze *ooze, double x, double y);

/* Appends the points from `first`, up to LINE_POINTS_MAX of them, and returns how many. */
size_t line_points(struct ooze *ooze, const struct ooze_point *points, size_t first, size_t count);

void line_options(struct ooze *ooze, const struct ooze_option *options);
void line_fault(struct ooze *ooze, int error, const char *why);

/* Refuses a place for the answer on a connection that will not wait for one. */
void line_check_answer(struct ooze *ooze, const void *answer);

/* Adds the LF, or returns the line's fault. */
int line_end(struct ooze *ooze);

/* request.c */

/* Appends the options to the line, and makes it a request. Returns as the public calls do. */
int line_send(struct ooze *ooze, const struct ooze_option *options);

/* The same with a descriptor. It waits for the reply, on any connection. */
int line_send_with_fd(struct ooze *ooze, const struct ooze_option *options, int fd);

/* Passes on the result of reading an answer, giving a failure its sentence. */
int request_decoded(struct ooze *ooze, int result);
