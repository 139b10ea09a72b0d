#include "daemon/render/looks/sketch.h"

#include <stdlib.h>

void sketch_finish(struct sketch *sketch)
{
	figures_finish(sketch->figures);
	sprite_list_finish(&sketch->used);
	free(sketch->placed);
}
