/* A function for each request; call.h has the rules that they follow. */
#pragma once

#include "daemon/server/call.h"

/* timers.c */
int handle_timer_start(struct call *call);
int handle_timer_add(struct call *call);
int handle_timer_set(struct call *call);
int handle_timer_pause(struct call *call);
int handle_timer_cancel(struct call *call);
int handle_timer_get(struct call *call);
int handle_timer_list(struct call *call);
int handle_timer_hold(struct call *call);
int handle_timer_release(struct call *call);
int handle_activity(struct call *call);

struct timer;
void write_timer_fields(struct buffer *fields, const struct timer *timer, int64_t now_ns);

/* events.c */
int handle_watch(struct call *call);
int handle_timer_wait(struct call *call);

/* session.c */
int handle_begin(struct call *call);
int handle_commit(struct call *call);

/* scene.c */
int handle_image_set(struct call *call);
int handle_image_remove(struct call *call);
int handle_image_list(struct call *call);
int handle_space_set(struct call *call);
int handle_space_remove(struct call *call);
int handle_space_list(struct call *call);
int handle_clear(struct call *call);
int handle_snapshot(struct call *call);
int handle_clock(struct call *call);

/* pointers.c */
int handle_pointer_move(struct call *call);
int handle_pointer_set(struct call *call);
int handle_pointer_get(struct call *call);
int handle_pointer_list(struct call *call);
int handle_pointer_remove(struct call *call);

/* devices.c */
int handle_device_list(struct call *call);

/* sight*.c */
int handle_cone_set(struct call *call);
int handle_cone_get(struct call *call);
int handle_cone_list(struct call *call);
int handle_cone_remove(struct call *call);
int handle_cone_region(struct call *call);
int handle_wall_set(struct call *call);
int handle_wall_add(struct call *call);
int handle_wall_list(struct call *call);
int handle_wall_remove(struct call *call);
int handle_target_set(struct call *call);
int handle_target_list(struct call *call);
int handle_target_remove(struct call *call);
int handle_sees(struct call *call);

/* display.c */
int handle_status(struct call *call);
int handle_display_objects(struct call *call);
int handle_display_lend(struct call *call);
