/* Drawing, beside cairo and release 0.2.0, and as scenes and screens grow. run.py has the format of
 * the rows. */
#include <dlfcn.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "daemon/memory.h"
#include "daemon/render/renderer.h"
#include "tests/bench/render-cairo.h"
#include "tests/bench/render-scenes.h"

/* A round is long enough to hold its share of the frames in which digits change. */
#define ROUNDS 9
#define ROUND_FRAMES 120

static const struct workload goo = {1, .goos = 1};
static const struct workload busy = {1, .goos = 4, .timers = 16, .cones = 4, .walls = 200};
static const struct workload cones = {1, .cones = 4, .walls = 200};
static const struct workload glowing_cones = {1, .cones = 4, .walls = 200, .new_looks = true};

struct run {
	const struct engine *engine;
	const struct workload *workload;
	struct scene *scene;
	struct renderer *renderer;
	uint32_t *picture;
	size_t pixel_count;
	struct peer *peer; /* draws in its place, if set */
	int frame;
	double round_us[ROUNDS];
};

static double cpu_us(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

/* The release's scenes are of another layout, so only its own code may look into them. */
static struct dimensions screen_of(const struct workload *workload)
{
	struct scene *scene = engine.start(workload);
	struct dimensions size = {scene->screen.width, scene->screen.height};

	engine.destroy_scene(scene);
	return size;
}

static struct run run_start_with(const struct engine *by, const struct workload *workload)
{
	struct dimensions size = screen_of(workload);
	size_t pixels = (size_t)size.width * (size_t)size.height;

	return (struct run){by,
			    workload,
			    by->start(workload),
			    by->create_renderer(),
			    memory_check(aligned_alloc(64, pixels * sizeof(uint32_t))),
			    .pixel_count = pixels};
}

static struct run run_start(const struct workload *workload, bool by_peer)
{
	struct run run = run_start_with(&engine, workload);

	if (by_peer)
		run.peer = peer_create(run.scene->screen.width, run.scene->screen.height);
	return run;
}

static void run_finish(struct run *run)
{
	if (run->peer)
		peer_destroy(run->peer);
	run->engine->destroy_renderer(run->renderer);
	run->engine->destroy_scene(run->scene);
	free(run->picture);
}

static void run_step(struct run *run)
{
	run->engine->step(run->workload, run->scene, run->frame++);
}

static void run_draw(struct run *run)
{
	run->engine->draw(run->renderer, run->scene, run->picture);
}

/* Moving the scene, and finding the cones' regions, is left out. */
static double run_frame_us(struct run *run)
{
	run_step(run);

	/* Words are laid out on another thread. */
	clockid_t clock = run->workload->text ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_THREAD_CPUTIME_ID;
	double start_us = cpu_us(clock);
	if (run->peer)
		peer_draw(run->peer, run->scene);
	else
		run_draw(run);

	/* The second reading tells how much of the first is the clock's own cost. */
	double end_us = cpu_us(clock);
	return end_us - start_us - (cpu_us(clock) - end_us);
}

/* The mean time to draw a frame of each, in turn. */
static double run_round(struct run *runs, int count)
{
	double total_us = 0;

	for (int i = 0; i < ROUND_FRAMES * count; i++)
		total_us += run_frame_us(&runs[i % count]);
	return total_us / ROUND_FRAMES;
}

static int rising(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

static double median_us(struct run *run)
{
	qsort(run->round_us, ROUNDS, sizeof(double), rising);
	return run->round_us[ROUNDS / 2];
}

/* They take turns, so that both meet the same moods of the machine. */
static void race(struct run *a, struct run *b, int b_count)
{
	for (int round = 0; round < ROUNDS; round++) {
		a->round_us[round] = run_round(a, 1);
		b->round_us[round] = run_round(b, b_count);
	}
}

static int channel_difference(uint32_t a, uint32_t b)
{
	int most = 0;

	for (int shift = 0; shift < 32; shift += 8) {
		int difference = abs((int)(a >> shift & 0xff) - (int)(b >> shift & 0xff));
		most = difference > most ? difference : most;
	}
	return most;
}

/* The two antialias differently, so edges may differ a little, but no pixel by much. */
static void check_equal(const char *work, const struct workload *workload)
{
	struct run run = run_start(workload, true);
	long drawn = 0;
	long total = 0;
	int most = 0;

	for (int i = 0; i < ROUND_FRAMES; i++) {
		run_step(&run);
		run_draw(&run);

		const uint32_t *theirs = peer_draw(run.peer, run.scene);
		for (int at = 0; i % 13 == 0 && at < 1920 * 1080; at++) {
			int difference = channel_difference(run.picture[at], theirs[at]);

			drawn += theirs[at] != 0;
			total += difference;
			most = difference > most ? difference : most;
		}
	}
	run_finish(&run);
	if (drawn == 0 || total > 2 * drawn || most > 128) {
		fprintf(stderr, "%s: the pictures differ by %.2f of 255 on average, and up to %d\n",
			work, (double)total / (double)drawn, most);
		exit(EXIT_FAILURE);
	}
}

struct row {
	const char *work;
	double ours;
	double peer;
	const char *peer_name;
	const char *unit;
};

static void report(struct row row, const char *target, bool met)
{
	printf("{\"work\": \"%s\", \"ours\": %.2f, \"peer\": %.2f, \"peer_name\": \"%s\", "
	       "\"unit\": \"%s\", \"target\": \"%s\", \"met\": %s}\n",
	       row.work, row.ours, row.peer, row.peer_name, row.unit, target,
	       met ? "true" : "false");
	fflush(stdout);
}

static void beside_cairo(const char *work, const struct workload *workload, double speedup)
{
	check_equal(work, workload);

	struct run ours = run_start(workload, false);
	struct run theirs = run_start(workload, true);
	race(&ours, &theirs, 1);

	struct row row = {work, median_us(&ours), median_us(&theirs), "cairo", "µs"};
	char target[32];
	snprintf(target, sizeof(target), "%gx faster", speedup);
	report(row, target, row.ours * speedup <= row.peer);
	run_finish(&ours);
	run_finish(&theirs);
}

/* The race has left both at one frame. Rounding may differ, by as much as the gallery allows. */
static void check_same(const char *work, const struct run *a, const struct run *b)
{
	size_t drawn = 0;
	int most = 0;

	for (size_t at = 0; at < a->pixel_count; at++) {
		int difference = channel_difference(a->picture[at], b->picture[at]);

		drawn += a->picture[at] != 0;
		most = difference > most ? difference : most;
	}
	if (drawn == 0 || most > 6) {
		fprintf(stderr, "%s: the pictures differ by up to %d of 255\n", work, most);
		exit(EXIT_FAILURE);
	}
}

static void beside_release(const struct engine *release, const char *scene,
			   struct workload workload)
{
	for (int glow = 0; glow < 2; glow++) {
		char work[128];

		workload.new_looks = glow;
		snprintf(work, sizeof(work), "%s, %s", scene, glow ? "glowing" : "flat");

		struct run ours = run_start(&workload, false);
		struct run theirs = run_start_with(release, &workload);
		race(&ours, &theirs, 1);
		check_same(work, &ours, &theirs);

		struct row row = {work, median_us(&ours), median_us(&theirs), "ab51ea7", "µs"};
		report(row, "2x faster", row.ours * 2 <= row.peer);
		run_finish(&ours);
		run_finish(&theirs);
	}
}

/* local.mk builds the release as a library. */
static void cones_beside_release(void)
{
	void *library = dlopen("tests/bench/render-release.so", RTLD_NOW);
	const struct engine *release = library ? dlsym(library, "engine") : NULL;

	if (!release) {
		fprintf(stderr, "%s\n", dlerror());
		exit(EXIT_FAILURE);
	}
	beside_release(release, "Four moving cones", cones);
	beside_release(release, "One moving cone, no walls", (struct workload){1, .cones = 1});
	beside_release(release, "Four moving cones at 320x240",
		       (struct workload){0.2, {320, 240}, .cones = 4, .walls = 200});
	beside_release(release, "Four moving cones at 4K",
		       (struct workload){2, .cones = 4, .walls = 200});
	beside_release(release, "Four moving cones under a picture",
		       (struct workload){1, .cones = 4, .walls = 200, .bezel = true});
	beside_release(release, "16 moving cones that overlap",
		       (struct workload){1, .cones = 16, .walls = 200});
	beside_release(
		release, "40 moving cones apart",
		(struct workload){1, {3840, 2160}, .cones = 40, .cones_apart = true, .walls = 800});
	dlclose(library);
}

static void report_growth(struct row row, double limit)
{
	char target[32];

	snprintf(target, sizeof(target), "within %gx", limit);
	report(row, target, row.ours <= row.peer * limit);
}

static void beside_usual(const char *work, struct workload large, const char *usual_name,
			 struct workload usual, double limit)
{
	struct run ours = run_start(&large, false);
	struct run base = run_start(&usual, false);

	race(&ours, &base, 1);
	report_growth((struct row){work, median_us(&ours), median_us(&base), usual_name, "µs"},
		      limit);
	run_finish(&ours);
	run_finish(&base);
}

/* Its tenths, drawn in turn, are the very same work, and leave the processor no better prepared. */
static void beside_ten(const char *work, const struct workload *large, const struct workload *usual)
{
	struct run ours = run_start(large, false);
	struct run ten[10];
	struct workload parts[10];

	for (int i = 0; i < 10; i++) {
		parts[i] = *usual;
		parts[i].part = i;
		ten[i] = run_start(&parts[i], false);
	}
	race(&ours, ten, 10);
	printf("{\"work\": \"%s\", \"ours\": %.2f, \"peer\": %.2f, "
	       "\"peer_name\": \"the same in ten scenes\", \"unit\": \"µs\"}\n",
	       work, median_us(&ours), median_us(ten));
	run_finish(&ours);
	for (int i = 0; i < 10; i++)
		run_finish(&ten[i]);
}

static void tenfold(const char *work, struct workload usual, const char *usual_name)
{
	struct workload large = usual;

	large.timers *= 10;
	large.cones *= 10;
	beside_usual(work, large, usual_name, usual, 13);
	beside_ten(work, &large, &usual);
}

static void changing_text(void)
{
	static const struct workload text = {1, .text = true};
	struct run run = run_start(&text, false);

	for (int round = 0; round < ROUNDS; round++)
		run.round_us[round] = run_round(&run, 1);
	printf("{\"work\": \"Changing a line of text at 1080p\", \"ours\": %.2f, \"unit\": \"µs\", "
	       "\"target\": \"1 ms\", \"met\": %s}\n",
	       median_us(&run), median_us(&run) <= 1000 ? "true" : "false");
	run_finish(&run);
}

static double anonymous_kib(void)
{
	FILE *file = memory_check(fopen("/proc/self/smaps_rollup", "r"));
	char line[256];
	double kib = 0;

	while (fgets(line, sizeof(line), file))
		if (strncmp(line, "Anonymous:", 10) == 0)
			kib = strtod(line + 10, NULL);
	fclose(file);
	return kib;
}

/* What the renderer alone keeps resident, after two seconds of the scene. */
static double resident_mib(const struct workload *workload)
{
	struct run run = run_start(workload, false);

	run_round(&run, 1);
	malloc_trim(0);

	double with_kib = anonymous_kib();
	renderer_destroy(run.renderer);
	run.renderer = NULL;
	malloc_trim(0);

	double mib = (with_kib - anonymous_kib()) / 1024;
	run_finish(&run);
	return mib;
}

/* cabinet.py has valgrind count the instructions within this. */
__attribute__((noinline)) static void counted_draw(struct run *run)
{
	run_draw(run);
}

/* The first frames, which draw everything and stretch the trails, are left out. */
static int draw_for_counting(const char *name, long frames)
{
	static const struct workload credit = {1, .credit = true};
	struct run run = run_start(strcmp(name, "goo") == 0     ? &goo
				   : strcmp(name, "busy") == 0  ? &busy
				   : strcmp(name, "cones") == 0 ? &cones
				   : strcmp(name, "glow") == 0  ? &glowing_cones
								: &credit,
				   false);

	run_round(&run, 1);
	while (frames > 0) {
		run_step(&run);
		if (run.workload == &credit &&
		    renderer_next_change_ns(run.renderer) > run.scene->now_ns)
			continue;
		counted_draw(&run);
		frames--;
	}
	run_finish(&run);
	return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
	if (argc == 3)
		return draw_for_counting(argv[1], strtol(argv[2], NULL, 10));
	cones_beside_release();
	if (argc == 2 && strcmp(argv[1], "release") == 0)
		return EXIT_SUCCESS;

	struct workload busy_4k = busy;
	struct workload busy_new = busy;

	busy_4k.zoom = 2;
	busy_new.new_looks = true;
	beside_cairo("One goo frame, trail stretched", &goo, 25);
	beside_cairo("A 128 px square sweep, redrawn whole", &(struct workload){1, .sweep = "rect"},
		     4);
	beside_cairo("A 128 px round sweep, redrawn whole",
		     &(struct workload){1, .sweep = "circle"}, 4);
	beside_cairo("A busy 1080p frame", &busy, 10);
	beside_cairo("Four moving cones", &cones, 10);
	beside_usual("The same cones, glowing", glowing_cones, "flat", cones, 4);
	beside_cairo("One goo frame, over a full-screen picture",
		     &(struct workload){1, .goos = 1, .bezel = true}, 10);
	changing_text();
	beside_usual("The busy frame in the default looks", busy_new, "classic", busy, 2);
	beside_usual("The same goo on a 4K screen", (struct workload){1, {3840, 2160}, .goos = 1},
		     "1080p", goo, 1.2);
	beside_usual("The busy frame at 4K", busy_4k, "1080p", busy, 4);
	report_growth((struct row){"Renderer's memory, busy frame at 4K", resident_mib(&busy_4k),
				   resident_mib(&busy), "1080p", "MiB"},
		      4);
	tenfold("Drawing 160 timers", (struct workload){1, {3840, 2160}, .timers = 16},
		"16 timers");
	tenfold("Drawing 40 cones",
		(struct workload){1, {3840, 2160}, .cones = 4, .cones_apart = true, .walls = 800},
		"4 cones");
	return EXIT_SUCCESS;
}
