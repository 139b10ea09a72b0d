#include "daemon/render/looks/sketch.h"

#include <stdlib.h>

#include "daemon/memory.h"

/* So many bytes of figures are drawn however short memory is. */
#define USUAL_BYTES ((size_t)256 << 10)

void sketch_finish(struct sketch *sketch)
{
	figures_finish(sketch->figures);
	sprite_list_finish(&sketch->used);
	free(sketch->placed);
}

/* The list's arrays double when they grow. */
bool sketch_has_room(struct sketch *sketch)
{
	size_t bytes = figures_bytes(sketch->figures);
	bool room = bytes < USUAL_BYTES || memory_has_room(bytes);

	sketch->used.incomplete |= !room;
	return room;
}
