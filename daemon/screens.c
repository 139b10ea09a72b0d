#include "daemon/screens.h"

#include "daemon/memory.h"
#include "protocol/field.h"

static void remove_unconfigured(struct frame_loop *frame_loop, const struct settings *settings)
{
	static const struct output_settings nothing = {
		.kind = OUTPUT_HEADLESS, .width = 1, .height = 1};
	struct scene *scene = frame_loop->scene;

	for (size_t i = 1; i < LIMIT_SCREENS; i++) {
		if (!*scene->screens[i].name ||
		    sections_find(&settings->screens, scene->screens[i].name))
			continue;
		output_configure(frame_loop->screens[i].output, &nothing);
		scene_set_named_screen(scene, i, "", &scene->screens[i].screen);
	}
}

static size_t choose_index(const struct scene *scene, const char *name)
{
	int index = scene_find_screen(scene, name, NULL);

	for (int i = 1; index < 0; i++)
		if (!*scene->screens[i].name)
			index = i;
	return (size_t)index;
}

void screens_configure(struct frame_loop *frame_loop, uv_loop_t *loop,
		       const struct settings *settings, bool starting,
		       const struct output_listener *listener)
{
	if (!starting)
		output_configure(frame_loop->screens[0].output, &settings->display);
	remove_unconfigured(frame_loop, settings);
	for (size_t i = 0; i < settings->screens.count; i++) {
		const struct output_settings *wanted = &settings->screen_outputs[i];
		size_t index = choose_index(frame_loop->scene, wanted->name);
		struct screen_loop *screen = &frame_loop->screens[index];

		/* Opening an idle card can fail a launch, so a start is not over until it is done.
		 */
		if (screen->output) {
			output_configure(screen->output, wanted);
		} else {
			screen->output = output_create(loop, wanted, starting, listener, screen);
			frame_loop_add_screen(frame_loop, index);
		}
		scene_set_named_screen(frame_loop->scene, index, wanted->name,
				       &output_status(screen->output)->layout.screen);
	}
	frame_loop_invalidate(frame_loop);
}

void screens_on_changed(void *data)
{
	struct screen_loop *screen = data;
	struct scene *scene = screen->scene;
	const struct report *status = output_status(screen->output);
	const char *name = scene->screens[screen->index].name;
	struct buffer fields = {0};

	frame_loop_sync(screen->frame_loop);
	scene_set_named_screen(scene, screen->index, name, &status->layout.screen);
	frame_loop_invalidate(screen->frame_loop);
	if (*name == '\0')
		return;

	if (screen->index > 0)
		field_text(&fields, "name", name);
	field_text(&fields, "output", route_name(status->route));
	field_boolean(&fields, "visible", status->reason == REASON_NONE);
	field_text(&fields, "reason", reason_name(status->reason));
	field_integer(&fields, "width", status->layout.screen.width);
	field_integer(&fields, "height", status->layout.screen.height);
	scene_emit(scene, screen->index > 0 ? EVENT_SCREEN_CHANGED : EVENT_OUTPUT_CHANGED,
		   screen->index > 0 ? name : "", memory_check(fields.data));
	buffer_finish(&fields);
}

void screens_on_frame(void *data)
{
	screen_loop_draw(data);
}
