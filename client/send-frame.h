/* From the decoder to the daemon, for oozectl and ooze-pngview. */
#pragma once

#include "client/ooze.h"
#include "common/clock.h"
#include "common/image-file/pixels.h"

/* `owned` and `temporary` are those options of `image set`. */
static inline int send_frame(struct ooze *ooze, const char *name, const struct image_frame *frame,
			     bool owned, bool temporary)
{
	struct ooze_option options[] = {
		OOZE_BOOLEAN("owned", owned),
		OOZE_BOOLEAN("temporary", temporary),
		OOZE_NUMBER("frames", frame->count),
		OOZE_NUMBER("frame", frame->index + 1),
		OOZE_NUMBER("plays", frame->plays),
		OOZE_SECONDS("delay", (double)frame->delay_ns / NS_PER_SECOND),
		OOZE_END,
	};

	if (frame->count == 1)
		options[2] = (struct ooze_option)OOZE_END;
	return ooze_image_set(ooze, name, frame->image.width, frame->image.height,
			      frame->image.rgba, options);
}
