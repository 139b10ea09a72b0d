/* Laying out panels, and the longest that a frame holds the loop. run.py has the rows' format. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "daemon/render/raster/kernels.h"
#include "daemon/render/renderer.h"
#include "tests/unit/play.h"

#define LAYOUTS 1000
#define FRAMES 4
#define TICKER_FRAMES 240
#define SHARE (DRAW_SHARE(LIMIT_WIDGETS) - 1)

static double cpu_us(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

/* Ten rows, each with a timer and eight texts, boxes and gauges. */
static void add_panel(struct scene *scene, int panel)
{
	static const char *const kinds[] = {"text", "box", "gauge"};
	static const char *const looks[] = {"text=Word size=20", "size=20", "size=40x9"};

	play(scene, "box set %d at=%d,540", panel, 500 + panel * 9);
	for (int row = panel * 10; row < panel * 10 + 10; row++) {
		play(scene, "box set row%d in=%d layout=row", row, panel);
		play(scene, "timer start %d 1h size=40 in=row%d", row, row);
		for (int i = 0; i < 8; i++)
			play(scene, "%s set %d/%d %s in=row%d", kinds[i % 3], row, i, looks[i % 3],
			     row);
	}
}

static double layout_us(int panels)
{
	struct scene *scene = play_scene(1920, 1080);
	struct renderer *renderer = renderer_create_with(kernels_available(0));

	for (int panel = 0; panel < panels; panel++)
		add_panel(scene, panel);
	if (renderer_lay_out(renderer, scene, NULL)->placed.count != (size_t)panels * 101)
		exit(EXIT_FAILURE);

	double start_us = cpu_us(CLOCK_THREAD_CPUTIME_ID);
	for (int i = 0; i < LAYOUTS; i++)
		renderer_lay_out(renderer, scene, NULL);

	double mean_us = (cpu_us(CLOCK_THREAD_CPUTIME_ID) - start_us) / LAYOUTS;
	renderer_destroy(renderer);
	scene_destroy(scene);
	return mean_us;
}

static const char *repeated(const char *pair, size_t count)
{
	static char text[1024];

	for (size_t i = 0; i < count; i++)
		memcpy(text + 2 * i, pair, 3);
	return text;
}

static void add_clock(struct scene *scene, int n)
{
	play(scene, "text set %d clock size=4 text=%d%s", n, n, repeated("%c", 300));
}

static void add_crowd(struct scene *scene, int n)
{
	play(scene, "timer start %d 1h at=left size=100000 label=%d%s", n, n, repeated("xx", 120));
	play(scene, "gauge set %d at=left size=900 label=%d%s", n, n, repeated("xx", 120));
}

static void add_conditions(struct scene *scene, int n)
{
	static const char *const requests[] = {"text set", "box set", "gauge set", "timer start"};

	for (int i = 0; i < 4; i++)
		play(scene, "%s %d %s at=1,1 size=4 when=shown timer=%d", requests[i], n,
		     i == 3 ? "1h" : "", (n * 7 + 1) % SHARE);
}

static void add_inner_panel(struct scene *scene, int n)
{
	play(scene, n ? "box set %d layout=row in=%d" : "box set %d fade=1 z=%d", n, n - 1);
	play(scene, "text set %d in=%d text=%d%s", n, n, n, repeated("ww", 450));
}

/* The draw socket's whole share of objects. Painting is on its thread, and does not count. */
static void longest_frame(const char *name, void (*add)(struct scene *scene, int n))
{
	struct scene *scene = play_scene(1920, 1080);
	struct renderer *renderer = renderer_create();
	double longest_ms = 0;

	renderer_start_thread(renderer, NULL, NULL);
	scene->undo_log.by_draw_client = true;
	for (int n = 0; n < SHARE; n++)
		add(scene, n);
	for (int i = 0; i < FRAMES; i++) {
		double start_us = cpu_us(CLOCK_THREAD_CPUTIME_ID);

		renderer_begin(renderer, scene);
		longest_ms = fmax(longest_ms, (cpu_us(CLOCK_THREAD_CPUTIME_ID) - start_us) / 1000);
		renderer_end(renderer, NEVER);
		play_tick(scene);
	}
	printf("{\"work\": \"The loop's share of a frame: %s\", \"ours\": %.1f, \"unit\": \"ms\", "
	       "\"target\": \"50 ms\", \"met\": %s}\n",
	       name, longest_ms, longest_ms < 50 ? "true" : "false");
	renderer_destroy(renderer);
	scene_destroy(scene);
}

/* Of all threads, since words are laid out on a worker. */
static double ticker_frame_us(bool scrolls)
{
	struct scene *scene = play_scene(1920, 1080);
	struct renderer *renderer = renderer_create_with(kernels_available(0));
	double start_us = 0;

	for (int i = 0; i <= TICKER_FRAMES; i++) {
		play(scene, "text set t scroll=240 width=50%% text=%d%s", scrolls ? 0 : i,
		     repeated("Ab", 50));
		play_tick(scene);
		renderer_draw(renderer, scene);
		start_us = i ? start_us : cpu_us(CLOCK_PROCESS_CPUTIME_ID);
	}

	double mean_us = (cpu_us(CLOCK_PROCESS_CPUTIME_ID) - start_us) / TICKER_FRAMES;
	renderer_destroy(renderer);
	scene_destroy(scene);
	return mean_us;
}

static void scrolling(void)
{
	double scrolling_us = ticker_frame_us(true);
	double changing_us = ticker_frame_us(false);

	printf("{\"work\": \"A frame of scrolling words\", \"ours\": %.1f, \"peer\": %.1f, "
	       "\"peer_name\": \"laid out anew\", \"unit\": \"µs\", \"target\": \"5x faster\", "
	       "\"met\": %s}\n",
	       scrolling_us, changing_us, scrolling_us * 5 < changing_us ? "true" : "false");
}

int main(void)
{
	double thousand_us = layout_us(10);

	printf("{\"work\": \"Laying out 1,000 objects in panels\", \"ours\": %.1f, \"peer\": %.1f, "
	       "\"peer_name\": \"100 objects\", \"unit\": \"µs\", \"target\": \"1 ms\", \"met\": "
	       "%s}\n",
	       thousand_us, layout_us(1), thousand_us < 1000 ? "true" : "false");
	scrolling();
	longest_frame("long clocks", add_clock);
	longest_frame("timers that must shrink", add_crowd);
	longest_frame("chains of conditions", add_conditions);
	longest_frame("panels inside panels", add_inner_panel);
	return EXIT_SUCCESS;
}
