/* A function for each request; call.h has the rules that they follow. */
#pragma once

#include "daemon/server/call.h"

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
