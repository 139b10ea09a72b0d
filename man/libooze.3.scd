libooze(3)

# NAME

libooze - timers, text, pictures and sight cones above a full-screen program, from C

# SYNOPSIS

```
#include <ooze.h>

cc game.c $(pkg-config --cflags --libs ooze)
```

# DESCRIPTION

*libooze* talks to *oozed*(8), and also has its sight geometry with no daemon. It
needs only libc and libm, and its headers are C99 and C++11. _<ooze.h>_ and
_<ooze-sight.h>_ describe every call; this page is the map.

## Connections

*ooze_connect*(), *ooze_destroy*(), *ooze_default_socket*(),
*ooze_is_connected*(), *ooze_set_timeout*(), *ooze_error*(), *ooze_reply*().

By default a request waits for its reply, until the daemon has been silent for 5
seconds. With *OOZE_NONBLOCK* the same calls never wait, whatever the daemon
does: each returns a ticket above 0, and exactly one reply for it comes to the
handler. With *OOZE_RECONNECT* the daemon need not be running, and may restart.
Watches are then renewed, but no request is ever sent twice.

## Frame loops

*ooze_set_handler*(), *ooze_dispatch*(), *ooze_fd*(), *ooze_sync*(),
*ooze_watch*().

Call *ooze_dispatch*() with a timeout of 0 once a frame, or whenever *ooze_fd*()
polls as readable. It writes, reads and reconnects, and hands the handler
replies, events, *OOZE_CONNECTED* and *OOZE_DISCONNECTED*.

## Messages

*ooze_message_kind*(), *ooze_message_ticket*(), *ooze_message_result*(),
*ooze_message_text*(), *ooze_message_fields*(), *ooze_message_item_count*(),
*ooze_message_item*(), *ooze_message_bytes*().

*ooze_fields_count*(), *ooze_fields_key*(), *ooze_fields_value*(),
*ooze_fields_text*(), *ooze_fields_number*(), *ooze_fields_flag*(),
*ooze_fields_timer*(), *ooze_fields_pointer*(), *ooze_fields_cone*(),
*ooze_fields_widget*(), *ooze_fields_visible*().

## Requests

*ooze_request*() makes any line of *ooze-protocol*(7). Requests between
*ooze_begin*() and *ooze_commit*() are all or nothing; *ooze_discard*() drops
them. Options are an array of *OOZE_TEXT*(), *OOZE_NUMBER*(), *OOZE_SECONDS*(),
*OOZE_POINT*(), *OOZE_BOOLEAN*() and *OOZE_FLAG*() that ends in *OOZE_END*.

Timers
	*ooze_timer_start*(), *ooze_timer_add*(), *ooze_timer_set*(),
	*ooze_timer_pause*(), *ooze_timer_resume*(), *ooze_timer_cancel*(),
	*ooze_timer_hold*(), *ooze_timer_release*(), *ooze_timer_wait*(),
	*ooze_timer_get*(), *ooze_timer_list*(), *ooze_image_set*(),
	*ooze_image_remove*(), *ooze_image_list*().

Charges and paid time
	*ooze_timer_use*(), *ooze_timer_run*(), *ooze_timer_cancel_with*(),
	*ooze_takings_list*(), *ooze_takings_total*(), *ooze_fields_taking*(),
	*ooze_fields_total*(), *ooze_storage_acknowledge*().

Text, pictures, boxes and gauges
	*ooze_text_set*(), *ooze_text_get*(), *ooze_text_list*(),
	*ooze_text_remove*(),
	*ooze_picture_set*(), *ooze_picture_get*(), *ooze_picture_list*(),
	*ooze_picture_remove*(),
	*ooze_box_set*(), *ooze_box_get*(), *ooze_box_list*(),
	*ooze_box_remove*(),
	*ooze_gauge_set*(), *ooze_gauge_get*(), *ooze_gauge_list*(),
	*ooze_gauge_remove*().

Pointers
	*ooze_pointer_move*(), *ooze_pointer_set*(), *ooze_pointer_remove*(),
	*ooze_pointer_get*(), *ooze_pointer_list*(), *ooze_activity*().

Sight
	*ooze_cone_set*(), *ooze_cone_remove*(), *ooze_cone_get*(),
	*ooze_cone_list*(), *ooze_cone_region*(), *ooze_wall_set*(),
	*ooze_wall_add*(), *ooze_wall_remove*(), *ooze_wall_list*(),
	*ooze_target_set*(), *ooze_target_remove*(), *ooze_target_list*(),
	*ooze_sees*(), *ooze_sees_target*(), *ooze_sees_points*().

The rest
	*ooze_space_set*(), *ooze_space_remove*(), *ooze_clear*(), *ooze_status*(),
	*ooze_snapshot*(), *ooze_reload*(), *ooze_lend_display*().

## Sight with no daemon

*ooze_sight_create*(), *ooze_sight_destroy*(), *ooze_sight_wall_set*(),
*ooze_sight_wall_add*(), *ooze_sight_wall_remove*(), *ooze_sight_line_clear*(),
*ooze_sight_sees*(), *ooze_sight_sees_many*(), *ooze_sight_explain*(),
*ooze_sight_region*().

# ERRORS

Calls return a negative errno, and *ooze_error*() has a sentence for it.

*EBUSY*, *EINVAL*, *ENOENT*, *E2BIG*, *EACCES*, *EIO*, *ETIME*
	The protocol's not-ready, invalid, not-found, limit, denied, storage and
	timeout. Nothing was changed.

*ENOTCONN*, *EAGAIN*, *ENOMEM*
	The request was not sent: there is no daemon, too much is waiting for it
	already, or memory ran out.

*ECONNRESET*, *ETIMEDOUT*, *EPROTO*
	The request may or may not take effect: the connection was lost, the daemon
	was silent, or its reply made no sense.

# OWNERSHIP AND THREADS

Arguments are copied. Returned pointers are borrowed: a handler's message until
the handler returns, and *ooze_reply*() until the next request.

There is no global state. One thread at a time may use a connection. The library
starts no thread, prints nothing, installs no signal handler and never raises
SIGPIPE.

# ENVIRONMENT

*OOZE_SOCKET*
	The socket that a NULL path stands for; else _/run/ooze/ooze.sock_. A
	set-user-ID program ignores it.

# EXAMPLE

```
struct ooze_option look[] = {OOZE_TEXT("shape", "ring"), OOZE_END};
struct ooze *ooze = NULL;

if (ooze_connect(NULL, 0, &ooze) == 0)
	ooze_timer_start(ooze, "tea", 180, look);
ooze_destroy(ooze);
```

# SEE ALSO

*ooze-protocol*(7), *oozectl*(1), *oozed*(8)
