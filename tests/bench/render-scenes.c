#include "tests/bench/render-scenes.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/memory.h"
#include "daemon/render/raster/kernels.h"
#include "daemon/scene/image.h"
#include "tests/bench/render-cairo.h"
#include "tests/unit/play.h"

/* The n-th of a sequence of points that fills a 1080p screen evenly, however many are taken. */
static void scatter(int n, double zoom, double margin, double *x, double *y)
{
	*x = round(margin + fmod(0.5 + n * 0.7548776662, 1) * (1920 - 2 * margin)) * zoom;
	*y = round(margin + fmod(0.5 + n * 0.5698402910, 1) * (1080 - 2 * margin)) * zoom;
}

/* The n-th of some places, all over the screen, at which things do not overlap. */
static void lattice(int n, const struct screen *screen, int pitch, double *x, double *y)
{
	int across = screen->width / pitch;
	int cell = n * 37 % (across * (screen->height / pitch));
	int row = cell / across;

	*x = (cell % across + 0.5) * pitch + 3;
	*y = (row + 0.5) * pitch + 3;
}

/* The worst case: it has no hole, and is translucent, so every tile beneath the goo is blended. */
static void set_bezel(struct scene *scene)
{
	struct dimensions size = {scene->screen.width, scene->screen.height};
	uint8_t *rgba = memory_new(image_bytes(size));

	for (size_t i = 0; i < image_bytes(size); i++)
		rgba[i] = (uint8_t)(i % 4 == 3 ? 200 : i % 251);
	images_set(scene, "bezel", size, rgba, NULL);
	free(rgba);
	play(scene, "picture set bezel image=bezel");
}

static struct scene *workload_start(const struct workload *workload)
{
	double zoom = workload->zoom;
	struct scene *scene = workload->screen[0]
				      ? play_scene(workload->screen[0], workload->screen[1])
				      : play_scene((int)(1920 * zoom), (int)(1080 * zoom));
	double x;
	double y;

	for (int i = 0; i < workload->walls; i++) {
		scatter(i + 1000, scene->screen.width / 1920.0, 0, &x, &y);
		play(scene, "wall set w%d %f,%f %f,%f", i, x, y, x + 40 * zoom * cos(i),
		     y + 40 * zoom * sin(i));
	}
	for (int i = workload->cones * workload->part, end = i + workload->cones; i < end; i++)
		play(scene, "cone set c%d at=0,0 facing=0 fov=70 range=%g show glow=%s", i,
		     workload->cones_apart ? 180 : 400 * zoom, workload->new_looks ? "yes" : "no");
	for (int i = workload->timers * workload->part, end = i + workload->timers; i < end; i++) {
		lattice(i, &scene->screen, (int)(144 * zoom), &x, &y);
		play(scene, "timer start t%d %dms at=%f,%f size=%g shape=%s repeat %s", i,
		     8000 + i % 16 * 1370, x, y, PEER_TIMER_SIZE * zoom, i % 2 ? "circle" : "rect",
		     workload->new_looks ? "" : "style=classic");
	}
	for (int i = 0; i < workload->goos; i++)
		play(scene, "pointer set p%d radius=%g outline=%g", i, 18 * zoom, 3 * zoom);
	if (workload->bezel)
		set_bezel(scene);
	if (workload->credit)
		play(scene, "timer start credit 3m at=top-right size=14%% shape=ring label=Credit");
	if (workload->sweep)
		play(scene, "timer start s 2s repeat at=501,403 size=%d shape=%s style=plain %s",
		     PEER_TIMER_SIZE, workload->sweep, "color=#000000b0");
	return scene;
}

static void workload_step(const struct workload *workload, struct scene *scene, int frame)
{
	double zoom = workload->zoom;
	double x;
	double y;

	/* At 15 pixels a tick, the whole trail is stretched. */
	for (int i = 0; i < workload->goos; i++) {
		scatter(i + 100, zoom, 200, &x, &y);
		play(scene, "pointer move p%d %f,%f", i, x + 150 * zoom * cos(frame * 0.1 + i),
		     y + 150 * zoom * sin(frame * 0.1 + i));
	}
	for (int i = workload->cones * workload->part, end = i + workload->cones; i < end; i++) {
		double stroll = workload->cones_apart ? 20 : 100 * zoom;

		if (workload->cones_apart)
			lattice(i, &scene->screen, 420, &x, &y);
		else
			scatter(i + 500, zoom, 300, &x, &y);
		play(scene, "cone set c%d at=%f,%f facing=%d", i, x + stroll * cos(frame * 0.02),
		     y + stroll * sin(frame * 0.02), i * 100 + frame);
	}
	if (workload->sweep)
		play(scene, "timer set s fill=%s", frame % 2 ? "grow" : "drain");
	if (workload->text)
		play(scene, "text set t at=bottom text=\"Starting again in %d seconds\"",
		     1000 + frame);
	play_tick(scene);
}

static struct renderer *create_renderer(void)
{
	return renderer_create_with(kernels_available(0));
}

static void draw(struct renderer *renderer, const struct scene *scene, uint32_t *picture)
{
	const struct frame *frame = renderer_draw(renderer, scene);

	play_show(frame, frame->damage, picture);
}

const struct engine engine = {workload_start,  workload_step,    scene_destroy,
			      create_renderer, renderer_destroy, draw};
