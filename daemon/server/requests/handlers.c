#include "daemon/server/requests/handlers.h"

#include "daemon/server/server-private.h"

static int (*const handlers[REQUEST_COUNT])(struct call *call) = {
	[REQUEST_TIMER_START] = handle_timer_start,
	[REQUEST_TIMER_ADD] = handle_timer_add,
	[REQUEST_TIMER_SET] = handle_timer_set,
	[REQUEST_TIMER_PAUSE] = handle_timer_pause,
	[REQUEST_TIMER_RESUME] = handle_timer_pause,
	[REQUEST_TIMER_CANCEL] = handle_timer_cancel,
	[REQUEST_TIMER_GET] = handle_timer_get,
	[REQUEST_TIMER_LIST] = handle_timer_list,
	[REQUEST_TIMER_HOLD] = handle_timer_hold,
	[REQUEST_TIMER_RELEASE] = handle_timer_release,
	[REQUEST_TIMER_WAIT] = handle_timer_wait,
	[REQUEST_IMAGE_SET] = handle_image_set,
	[REQUEST_IMAGE_REMOVE] = handle_image_remove,
	[REQUEST_IMAGE_LIST] = handle_image_list,
	[REQUEST_POINTER_MOVE] = handle_pointer_move,
	[REQUEST_POINTER_SET] = handle_pointer_set,
	[REQUEST_POINTER_GET] = handle_pointer_get,
	[REQUEST_POINTER_LIST] = handle_pointer_list,
	[REQUEST_POINTER_REMOVE] = handle_pointer_remove,
	[REQUEST_DEVICE_LIST] = handle_device_list,
	[REQUEST_ACTIVITY] = handle_activity,
	[REQUEST_CONE_SET] = handle_cone_set,
	[REQUEST_CONE_GET] = handle_cone_get,
	[REQUEST_CONE_LIST] = handle_cone_list,
	[REQUEST_CONE_REMOVE] = handle_cone_remove,
	[REQUEST_CONE_REGION] = handle_cone_region,
	[REQUEST_WALL_SET] = handle_wall_set,
	[REQUEST_WALL_ADD] = handle_wall_add,
	[REQUEST_WALL_LIST] = handle_wall_list,
	[REQUEST_WALL_REMOVE] = handle_wall_remove,
	[REQUEST_TARGET_SET] = handle_target_set,
	[REQUEST_TARGET_LIST] = handle_target_list,
	[REQUEST_TARGET_REMOVE] = handle_target_remove,
	[REQUEST_SEES] = handle_sees,
	[REQUEST_SPACE_SET] = handle_space_set,
	[REQUEST_SPACE_LIST] = handle_space_list,
	[REQUEST_SPACE_REMOVE] = handle_space_remove,
	[REQUEST_WATCH] = handle_watch,
	[REQUEST_BEGIN] = handle_begin,
	[REQUEST_COMMIT] = handle_commit,
	[REQUEST_CLEAR] = handle_clear,
	[REQUEST_STATUS] = handle_status,
	[REQUEST_SNAPSHOT] = handle_snapshot,
	[REQUEST_CLOCK_ADVANCE] = handle_clock,
	[REQUEST_CLOCK_STEP] = handle_clock,
	[REQUEST_DISPLAY_OBJECTS] = handle_display_objects,
	[REQUEST_DISPLAY_LEND] = handle_display_lend,
};

int server_handle(struct call *call)
{
	return handlers[call->request->id](call);
}
