/* The handler of each request, which is in the file of its noun. call.h has the rules for them. */
#pragma once

#include "daemon/server/call.h"

/* clang-format off */
#define HANDLERS(ROW) \
	ROW(TIMER_START, handle_timer_start) \
	ROW(TIMER_ADD, handle_timer_add) \
	ROW(TIMER_SET, handle_timer_set) \
	ROW(TIMER_PAUSE, handle_timer_pause) \
	ROW(TIMER_RESUME, handle_timer_resume) \
	ROW(TIMER_CANCEL, handle_timer_cancel) \
	ROW(TIMER_GET, handle_timer_get) \
	ROW(TIMER_LIST, handle_timer_list) \
	ROW(TIMER_HOLD, handle_timer_hold) \
	ROW(TIMER_RELEASE, handle_timer_release) \
	ROW(TIMER_WAIT, handle_timer_wait) \
	ROW(TIMER_USE, handle_timer_use) \
	ROW(TIMER_RUN, handle_timer_run) \
	ROW(TAKINGS_LIST, handle_takings_list) \
	ROW(TAKINGS_TOTAL, handle_takings_total) \
	ROW(STORAGE_ACKNOWLEDGE, handle_storage_acknowledge) \
	ROW(IMAGE_SET, handle_image_set) \
	ROW(IMAGE_REMOVE, handle_image_remove) \
	ROW(IMAGE_LIST, handle_image_list) \
	ROW(TEXT_SET, handle_widget_set) \
	ROW(TEXT_GET, handle_widget_get) \
	ROW(TEXT_LIST, handle_widget_list) \
	ROW(TEXT_REMOVE, handle_widget_remove) \
	ROW(PICTURE_SET, handle_widget_set) \
	ROW(PICTURE_GET, handle_widget_get) \
	ROW(PICTURE_LIST, handle_widget_list) \
	ROW(PICTURE_REMOVE, handle_widget_remove) \
	ROW(BOX_SET, handle_widget_set) \
	ROW(BOX_GET, handle_widget_get) \
	ROW(BOX_LIST, handle_widget_list) \
	ROW(BOX_REMOVE, handle_widget_remove) \
	ROW(GAUGE_SET, handle_widget_set) \
	ROW(GAUGE_GET, handle_widget_get) \
	ROW(GAUGE_LIST, handle_widget_list) \
	ROW(GAUGE_REMOVE, handle_widget_remove) \
	ROW(POINTER_MOVE, handle_pointer_move) \
	ROW(POINTER_SET, handle_pointer_set) \
	ROW(POINTER_GET, handle_pointer_get) \
	ROW(POINTER_LIST, handle_pointer_list) \
	ROW(POINTER_REMOVE, handle_pointer_remove) \
	ROW(DEVICE_LIST, handle_device_list) \
	ROW(ACTIVITY, handle_activity) \
	ROW(CONE_SET, handle_cone_set) \
	ROW(CONE_GET, handle_cone_get) \
	ROW(CONE_LIST, handle_cone_list) \
	ROW(CONE_REMOVE, handle_cone_remove) \
	ROW(CONE_REGION, handle_cone_region) \
	ROW(WALL_SET, handle_wall_set) \
	ROW(WALL_ADD, handle_wall_add) \
	ROW(WALL_LIST, handle_wall_list) \
	ROW(WALL_REMOVE, handle_wall_remove) \
	ROW(TARGET_SET, handle_target_set) \
	ROW(TARGET_LIST, handle_target_list) \
	ROW(TARGET_REMOVE, handle_target_remove) \
	ROW(SEES, handle_sees) \
	ROW(SPACE_SET, handle_space_set) \
	ROW(SPACE_LIST, handle_space_list) \
	ROW(SPACE_REMOVE, handle_space_remove) \
	ROW(WATCH, handle_watch) \
	ROW(BEGIN, handle_begin) \
	ROW(COMMIT, handle_commit) \
	ROW(CLEAR, handle_clear) \
	ROW(RELOAD, handle_reload) \
	ROW(STATUS, handle_status) \
	ROW(SNAPSHOT, handle_snapshot) \
	ROW(CLOCK_ADVANCE, handle_clock_advance) \
	ROW(CLOCK_STEP, handle_clock_step) \
	ROW(WINDOW_ATTACH, handle_window_attach) \
	ROW(DISPLAY_OBJECTS, handle_display_objects) \
	ROW(DISPLAY_LEND, handle_display_lend)
/* clang-format on */

#define DECLARE_HANDLER(id, handler) int handler(struct call *call);
HANDLERS(DECLARE_HANDLER)

/* Runs the request's handler, and returns what it does. */
int handle_request(struct call *call);
