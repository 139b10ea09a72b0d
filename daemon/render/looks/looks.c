#include "daemon/render/looks/looks.h"

void sketch_scene(struct sketch *sketch, const struct scene *scene, const struct screen *screen,
		  int64_t patience_ns)
{
	figures_clear(sketch->figures);
	sketch->scene = scene;
	sketch->scale = (struct spot){(float)screen->columns / (float)screen->width,
				      (float)screen->rows / (float)screen->height};
	sketch->next_change_ns = NEVER;
	sketch->truncated = false;
	sprites_begin(sketch->sprites, &sketch->used, screen, patience_ns);
#define CALL_LOOK(look) look(sketch);
	LOOKS(CALL_LOOK)
}
