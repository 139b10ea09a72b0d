/*
 * libooze: timers, text, pictures, pointers and sight cones, drawn by oozed above a full-screen
 * program.
 *
 * Errors. A call that returns int returns a negative errno when it fails, and ooze_error() then has
 * a sentence that says why. Out-parameters are untouched on failure.
 *
 *   The daemon answered, and changed nothing:
 *     -EBUSY      not ready: a timer has no charge to spend
 *     -EINVAL     a bad request
 *     -ENOENT     no such object
 *     -E2BIG      past one of the limits
 *     -EACCES     denied (also: no permission on the socket)
 *     -EIO        a persistent timer could not be saved
 *     -ETIME      the timeout of a wait passed
 *   The request was not sent:
 *     -ENOTCONN   there is no daemon to talk to
 *     -EAGAIN     1 MiB of requests, or 65,536 tickets, are waiting already
 *     -ENOMEM     out of memory
 *   The request may or may not take effect, and the library never sends it again:
 *     -ECONNRESET the connection was lost before the reply
 *     -ETIMEDOUT  the daemon was silent for too long
 *     -EPROTO     the reply made no sense
 *
 * Blocking. By default each request waits for its reply, and returns 0 or more on success. On a
 * connection made with OOZE_NONBLOCK the same calls never wait, whatever the daemon does: they
 * return a ticket, which is above 0, and the reply comes to the handler from ooze_dispatch(). Every
 * ticket gets exactly one reply, in order. Out-parameters must then be NULL; read the reply with
 * ooze_fields_timer() and its like.
 *
 * NULL for a connection, a message or fields gives -EINVAL or an empty answer, never a crash.
 *
 * Ownership. Arguments are copied before a call returns. Every pointer that the library returns is
 * borrowed, for as long as its description says. Only ooze_connect() gives you something to free.
 *
 * Threads. There is no global state. Any thread may use a connection, but only one at a time. After
 * fork(), only one of the two processes may. The library starts no thread, prints nothing, installs
 * no signal handler and never raises SIGPIPE. Signals do not make a request fail.
 *
 * Text is UTF-8, times are seconds, angles are degrees (0 is right, 90 is up), and nothing depends
 * on the locale. The structs below never change: later releases add options and fields by key.
 */
#ifndef OOZE_H
#define OOZE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "ooze-sight.h"

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* Connections */

struct ooze;
struct ooze_message;
struct ooze_fields;

enum ooze_connect_flag {
	/* No call waits, except those that take a timeout and ooze_lend_display(). */
	OOZE_NONBLOCK = 1,
	/*
	 * The daemon need not be running, now or later: ooze_dispatch() and blocking requests
	 * connect when they can, and renew ooze_watch(). Meanwhile requests fail with -ENOTCONN.
	 * Holds and owned objects end with the connection that made them, so make them again on
	 * OOZE_CONNECTED.
	 */
	OOZE_RECONNECT = 2
};

/* The socket that a NULL path stands for: $OOZE_SOCKET, else /run/ooze/ooze.sock. */
const char *ooze_default_socket(void);

/*
 * Connects to the daemon at `path`, which may be NULL. Free the result with ooze_destroy().
 * Never waits. Fails with -ENOTCONN, -EACCES, -ENAMETOOLONG or another error of connect(2).
 */
int ooze_connect(const char *path, unsigned flags, struct ooze **ooze);

/* Never waits: requests not yet sent are lost, unless ooze_sync() came first. Takes NULL. */
void ooze_destroy(struct ooze *ooze);

/* Whether the connection was up when it was last used. */
bool ooze_is_connected(const struct ooze *ooze);

/* How long a blocking request lets the daemon stay silent: 5000 at first, negative for ever. */
void ooze_set_timeout(struct ooze *ooze, int timeout_ms);

/* Why the last call that failed did so. Never NULL; valid until the next call on `ooze`. */
const char *ooze_error(const struct ooze *ooze);

/*
 * The reply to the last blocking request, or NULL if none came. It holds a listing's items and the
 * fields that no typed call returns. Valid until the next request on `ooze`.
 */
const struct ooze_message *ooze_reply(const struct ooze *ooze);

/* Frame loops and events */

/*
 * `message` is valid until the handler returns. The handler may make any call on the connection
 * but ooze_destroy(). Ignore kinds of message that you don't know.
 */
typedef void ooze_handler(void *data, const struct ooze_message *message);

/* Only ooze_dispatch() and ooze_sync() call the handler. With none, messages are dropped. */
void ooze_set_handler(struct ooze *ooze, ooze_handler *handler, void *data);

/*
 * Writes, reads, reconnects if it is time to, and calls the handler. With a timeout of 0 it never
 * waits and does a bounded amount of work: call it once a frame. Otherwise it waits that long, or
 * for ever if negative, for the first message; a signal ends the wait. Returns the number of
 * messages, or -ENOTCONN once a connection without OOZE_RECONNECT is lost and all are delivered.
 */
int ooze_dispatch(struct ooze *ooze, int timeout_ms);

/*
 * A descriptor that polls as readable when ooze_dispatch() has something to do. It stays the same
 * across reconnections, and belongs to the library: only poll it.
 */
int ooze_fd(struct ooze *ooze);

/* Dispatches until every ticket has had its reply, or fails with -ETIMEDOUT. */
int ooze_sync(struct ooze *ooze, int timeout_ms);

/* Messages. Whatever these return is valid for as long as the message is. */

enum ooze_message_kind {
	OOZE_REPLY = 1,
	OOZE_EVENT = 2,
	OOZE_CONNECTED = 3, /* also for a connection that is up when the handler is first set */
	OOZE_DISCONNECTED = 4
};

enum ooze_message_kind ooze_message_kind(const struct ooze_message *message);

/* The ticket that a reply answers; 0 for any other message. */
int ooze_message_ticket(const struct ooze_message *message);

/* 0, or the negative errno of a request that failed or of a connection that was lost. */
int ooze_message_result(const struct ooze_message *message);

/* An event's type, such as "timer.expired"; the sentence of a failure; otherwise "". */
const char *ooze_message_text(const struct ooze_message *message);

/* The fields of an event, or of a reply's closing line. Never NULL. */
const struct ooze_fields *ooze_message_fields(const struct ooze_message *message);

/* The items of a listing or of a batch. ooze_message_item() is NULL past the last. */
size_t ooze_message_item_count(const struct ooze_message *message);
const struct ooze_fields *ooze_message_item(const struct ooze_message *message, size_t index);

/* The pixels of a snapshot, or NULL. `size` may be NULL. */
const uint8_t *ooze_message_bytes(const struct ooze_message *message, size_t *size);

/* The fields in the order that they came. The key and the value are NULL past the last. */
size_t ooze_fields_count(const struct ooze_fields *fields);
const char *ooze_fields_key(const struct ooze_fields *fields, size_t index);
const char *ooze_fields_value(const struct ooze_fields *fields, size_t index);

/* The value of `key`, or NULL. */
const char *ooze_fields_text(const struct ooze_fields *fields, const char *key);

/* The value of `key` as a number, or `fallback` if it is missing or is not one. */
double ooze_fields_number(const struct ooze_fields *fields, const char *key, double fallback);

/* Whether `key` is there and is yes. */
bool ooze_fields_flag(const struct ooze_fields *fields, const char *key);

/*
 * Options: an array that ends in OOZE_END, or NULL for none. The keys are those of
 * ooze-protocol(7), and any value may be given as text.
 *
 *	struct ooze_option look[] = {
 *		OOZE_TEXT("at", "top-right"), OOZE_NUMBER("charges", 2), OOZE_FLAG("if-ready"),
 *		OOZE_END,
 *	};
 */

enum ooze_option_type {
	OOZE_OPTION_TEXT = 1,
	OOZE_OPTION_NUMBER = 2,
	OOZE_OPTION_SECONDS = 3,
	OOZE_OPTION_POINT = 4
};

struct ooze_option {
	const char *key;
	int type; /* enum ooze_option_type */
	const char *text;
	double x;
	double y;
};

/* clang-format off */
#define OOZE_TEXT(key, text) {(key), OOZE_OPTION_TEXT, (text), 0, 0}
#define OOZE_NUMBER(key, number) {(key), OOZE_OPTION_NUMBER, NULL, (double)(number), 0}
#define OOZE_SECONDS(key, seconds) {(key), OOZE_OPTION_SECONDS, NULL, (double)(seconds), 0}
#define OOZE_POINT(key, x, y) {(key), OOZE_OPTION_POINT, NULL, (double)(x), (double)(y)}
#define OOZE_BOOLEAN(key, value) OOZE_TEXT(key, (value) ? "yes" : "no")
#define OOZE_FLAG(key) OOZE_TEXT(key, "yes")
#define OOZE_END {NULL, 0, NULL, 0, 0}
/* clang-format on */

/* Any request */

/*
 * Makes one line of ooze-protocol(7) a request. Text from users belongs in `options`, which are
 * quoted and appended to it. `begin` and `commit` act as the calls below. `image set` is refused,
 * since bytes must follow it: use ooze_image_set().
 */
int ooze_request(struct ooze *ooze, const char *line, const struct ooze_option *options);

/*
 * Batches: all or nothing, in one rendered frame. Between ooze_begin() and ooze_commit() requests
 * are only gathered, and return 0. If one fails, as a question does, so does the commit. The commit
 * is one request, whose reply has an item for each. Whatever it returns, the batch is over.
 */
int ooze_begin(struct ooze *ooze);
int ooze_commit(struct ooze *ooze);
void ooze_discard(struct ooze *ooze);

/* Typed calls. A `pattern` is a name in which * may stand for anything; a listing's may be NULL. */

enum ooze_timer_state {
	OOZE_TIMER_UNKNOWN = 0, /* a state that a later daemon added */
	OOZE_TIMER_RUNNING = 1,
	OOZE_TIMER_PAUSED = 2,
	OOZE_TIMER_ARMED = 3,
	OOZE_TIMER_EXPIRED = 4
};

struct ooze_timer {
	enum ooze_timer_state state;
	int charges;
	double remaining;
	double duration;
	double progress; /* from 0 to 1 */
	char text[24];   /* what the digits show */
};

/* Stores an image for a picture or "icon": `width` * `height` * 4 bytes of straight RGBA. */
int ooze_image_set(struct ooze *ooze, const char *name, int width, int height, const uint8_t *rgba,
		   const struct ooze_option *options);

/* One change to a persistent timer. Its texts are valid for as long as the message is. */
struct ooze_taking {
	int64_t id;
	double seconds;
	const char *time; /* ISO 8601, with its offset */
	const char *timer;
	const char *kind;   /* "add", "start", "cancel" or "set" */
	const char *source; /* "button:NAME", "user:NAME" or "config" */
	const char *value;  /* these two are NULL if it has none */
	const char *once;
};

/* The takings of the adds. Money is text, such as "0.50", so that it stays exact. */
struct ooze_total {
	int64_t count;
	double seconds;
	char value[48];
};

/* Where a text, picture, box or gauge lies, or would if it were shown, in its space. */
struct ooze_widget {
	double x; /* of its top left */
	double y;
	double width;
	double height;
	bool shown;
};

struct ooze_pointer {
	double x;
	double y;
	bool visible;
};

/* Sight, as the daemon answers and draws it. <ooze-sight.h> has the same with no daemon. */

/* Creates or changes a cone. With `cone` NULL, only the options change. */
int ooze_cone_set(struct ooze *ooze, const char *pattern, const struct ooze_cone *cone,
		  const struct ooze_option *options);

/*
 * Set replaces a name's walls, add appends; `flags` are of enum ooze_wall_flag. Either is all or
 * nothing, however many the points, up to 16 MiB of text.
 */
int ooze_wall_set(struct ooze *ooze, const char *name, const struct ooze_point *points,
		  size_t count, unsigned flags, const struct ooze_option *options);
int ooze_wall_add(struct ooze *ooze, const char *name, const struct ooze_point *points,
		  size_t count, unsigned flags, const struct ooze_option *options);

/* Whether one cone, not a pattern, sees a point; or a target or pointer, by its name. */
int ooze_sees(struct ooze *ooze, const char *cone, double x, double y, bool *visible);
int ooze_sees_target(struct ooze *ooze, const char *cone, const char *target, bool *visible);

/*
 * The same for `count` points, at least one, in one reply; `visible` has room for as many. Points
 * go 1,024 to a line, and a sweeping cone may turn between lines.
 */
int ooze_sees_points(struct ooze *ooze, const char *cone, const struct ooze_point *points,
		     size_t count, bool *visible);

/* Reads the reply to any of the three. -EPROTO unless it holds exactly `count` answers. */
int ooze_fields_visible(const struct ooze_fields *fields, bool *visible, size_t count);

/* Every other request has a call of its name, such as ooze_timer_start(): see libooze(3). */
#include "ooze-calls.h"

/*
 * Lets the daemon show its overlay above the caller, which is DRM master on `card_fd` and has set
 * its mode. The daemon gets a lease on one overlay plane, never `card_fd`, which stays the
 * caller's. It also gets any [screen] of that card which the caller does not use. This waits for
 * the daemon, on any connection, as long as ooze_set_timeout() allows.
 */
int ooze_lend_display(struct ooze *ooze, int card_fd);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
