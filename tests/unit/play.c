#include "tests/unit/play.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"
#include "daemon/scene/kinds.h"
#include "daemon/scene/pointer/pointer.h"
#include "daemon/scene/sight/cone.h"
#include "daemon/scene/sight/wall.h"
#include "daemon/scene/timer/commands.h"
#include "daemon/scene/widget/widget.h"
#include "protocol/request.h"

struct scene *play_scene(int width, int height)
{
	return scene_create(&(struct screen){width, height, width, height, 0}, scene_kinds);
}

static int act(struct scene *scene, const struct request *request, struct problem *problem)
{
	const struct value *values = request->arguments;
	const struct options *options = &request->options;
	const char *name = values[0].text;

	switch (request->id) {
	case REQUEST_TIMER_START:
		return timers_start(scene, name, values[1].duration_ns, (struct until){0}, options,
				    1, problem);
	case REQUEST_TIMER_SET:
		return timers_set(scene, name, options, 1, problem);
	case REQUEST_POINTER_MOVE:
		return pointers_move(scene, name, values[1].point, options, 1, problem);
	case REQUEST_POINTER_SET:
		return pointers_set(scene, name, options, 1, problem);
	case REQUEST_CONE_SET:
		return cones_set(scene, name, options, 1, problem);
	case REQUEST_WALL_SET:
		return walls_put(scene,
				 &(struct wall_request){name, true, values + 1,
							request->argument_count - 1, options, 1},
				 problem);
	case REQUEST_SPACE_SET:
		if (spaces_set(scene, name, values[1].dimensions,
			       options_get(options, SPACE_OPTION_FIT) ? FIT_STRETCH : FIT_CONTAIN,
			       "", problem))
			return -EINVAL;
		spaces_set_camera(scene, name, options);
		return 0;
	case REQUEST_TEXT_SET:
		return widgets_set(scene, WIDGET_TEXT, name, options, 1, problem);
	case REQUEST_PICTURE_SET:
		return widgets_set(scene, WIDGET_PICTURE, name, options, 1, problem);
	case REQUEST_BOX_SET:
		return widgets_set(scene, WIDGET_BOX, name, options, 1, problem);
	case REQUEST_GAUGE_SET:
		return widgets_set(scene, WIDGET_GAUGE, name, options, 1, problem);
	case REQUEST_CLEAR:
		scene_clear(scene, name);
		return 0;
	default:
		return problem_set(problem, -EINVAL, "only a server can answer this");
	}
}

static void catch_up(struct scene *scene)
{
	while (!sight_catch_up(scene))
		continue;
}

void play(struct scene *scene, const char *format, ...)
{
	static struct words words;
	static struct request request;
	struct problem problem;
	char line[1024];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(line, sizeof(line), format, arguments);
	va_end(arguments);
	scene_begin(scene);
	if (words_split(&words, line, strlen(line), &problem) ||
	    request_parse(&request, words.items, words.count, &problem) ||
	    act(scene, &request, &problem)) {
		fprintf(stderr, "%s: %s\n", format, problem.message);
		abort();
	}
	scene_commit(scene);
	scene_advance(scene, scene->now_ns);
	catch_up(scene);
}

void play_tick(struct scene *scene)
{
	int64_t tick = goo_ticks_until(scene->now_ns) + 1;

	scene_advance(scene,
		      (tick * NS_PER_SECOND + GOO_TICKS_PER_SECOND - 1) / GOO_TICKS_PER_SECOND);
	catch_up(scene);
}

void play_show(const struct frame *frame, const pixman_region32_t *region, uint32_t *picture)
{
	int count = 0;
	const pixman_box32_t *box = pixman_region32_rectangles(region, &count);

	for (; count > 0; count--, box++)
		frame->read(frame, *box, &picture[box->y1 * frame->columns + box->x1],
			    frame->columns);
}

const uint32_t *play_pixels(const struct frame *frame)
{
	static uint32_t *pixels;
	static size_t capacity;

	pixels = memory_reserve(pixels, &capacity, (size_t)frame->columns * (size_t)frame->rows,
				sizeof(*pixels));
	frame->read(frame, (pixman_box32_t){0, 0, frame->columns, frame->rows}, pixels,
		    frame->columns);
	return pixels;
}
