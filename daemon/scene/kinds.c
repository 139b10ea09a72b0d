#include "daemon/scene/kinds.h"

#include "daemon/scene/image.h"
#include "daemon/scene/pointer/keepers.h"
#include "daemon/scene/pointer/pointer.h"
#include "daemon/scene/schedule/periods.h"
#include "daemon/scene/schedule/schedules.h"
#include "daemon/scene/sight/cone.h"
#include "daemon/scene/timer/timers.h"
#include "daemon/scene/widget/playback.h"
#include "daemon/scene/widget/widget.h"

/* The order is that of their events. A kind may use those below it as it is made and destroyed. */
/* clang-format off */
const struct scene_kind *const scene_kinds[] = {
	&schedule_kind,
	&periods_kind,
	&timer_kind,
	&playback_kind,
	&widgets_kind,
	&pointer_kind,
	&keeper_kind,
	&cone_kind,
	&target_kind,
	&wall_kind,
	&image_kind,
	&space_kind,
	NULL,
};
/* clang-format on */
