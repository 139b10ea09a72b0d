#include "client/window/wayland/surface.h"

#include "client/window/wayland/presentation-time-protocol.h"
#include "common/array.h"

/* libwayland ends a connection that cannot take 4 KiB more at once. */
#define DAMAGE_BOXES_MAX 128

#define FOR_EACH_BUFFER(buffer, surface)                                                           \
	for (struct wayland_buffer *buffer = (surface)->buffers;                                   \
	     buffer < (surface)->buffers + ARRAY_LENGTH((surface)->buffers); buffer++)

void wayland_surface_init(struct wayland_surface *surface, struct wayland_display *display,
			  const struct session *session)
{
	*surface = (struct wayland_surface){
		.proxy = wl_compositor_create_surface(display->compositor),
		.display = display,
		.picture = session->picture,
		.channel = session->channel,
	};
}

static void drop_buffers(struct wayland_surface *surface)
{
	FOR_EACH_BUFFER(buffer, surface) {
		if (!buffer->proxy)
			continue;
		wl_buffer_destroy(buffer->proxy);
		shm_buffer_finish(&buffer->memory);
		pixman_region32_fini(&buffer->stale);
		*buffer = (struct wayland_buffer){0};
	}
}

void wayland_surface_finish(struct wayland_surface *surface)
{
	if (surface->callback)
		wl_callback_destroy(surface->callback);
	if (surface->feedback)
		wp_presentation_feedback_destroy(surface->feedback);
	if (surface->proxy)
		wl_surface_destroy(surface->proxy);
	drop_buffers(surface);
	*surface = (struct wayland_surface){0};
}

static void on_release(void *data, struct wl_buffer *proxy)
{
	struct wayland_buffer *buffer = data;

	buffer->held = false;
}

static int create_buffer(struct wayland_surface *surface, struct wayland_buffer *buffer,
			 struct problem *problem)
{
	static const struct wl_buffer_listener listener = {on_release};
	int fd = shm_buffer_init(&buffer->memory, surface->width, surface->height, problem);

	if (fd < 0)
		return fd;

	buffer->proxy = wayland_display_share(surface->display, &buffer->memory, fd,
					      surface->picture->backdrop ? WL_SHM_FORMAT_XRGB8888
									 : WL_SHM_FORMAT_ARGB8888);
	wl_buffer_add_listener(buffer->proxy, &listener, buffer);
	pixman_region32_init(&buffer->stale);
	picture_add_content(surface->picture, &buffer->memory, &buffer->stale);
	return 0;
}

static struct wayland_buffer *find_free_buffer(struct wayland_surface *surface)
{
	FOR_EACH_BUFFER(buffer, surface) {
		if (!buffer->held)
			return buffer;
	}
	return NULL;
}

static void on_drawn(void *data, struct wl_callback *callback, uint32_t time_ms)
{
	struct wayland_surface *surface = data;

	wl_callback_destroy(callback);
	surface->callback = NULL;
	surface->drawn = true;
	surface->presented |= !surface->wants_proof;
	if (surface->answers_frame)
		channel_frame_done(surface->channel);
}

static void on_sync_output(void *data, struct wp_presentation_feedback *feedback,
			   struct wl_output *output)
{
}

static void on_discarded(void *data, struct wp_presentation_feedback *feedback)
{
	struct wayland_surface *surface = data;

	wp_presentation_feedback_destroy(feedback);
	surface->feedback = NULL;
	surface->commit_wanted |= !surface->presented;
}

static void on_presented(void *data, struct wp_presentation_feedback *feedback,
			 uint32_t seconds_high, uint32_t seconds_low, uint32_t nanoseconds,
			 uint32_t refresh_ns, uint32_t count_high, uint32_t count_low,
			 uint32_t flags)
{
	struct wayland_surface *surface = data;

	surface->presented = true;
	on_discarded(surface, feedback);
}

/* sway answers frame callbacks even on another VT. Only this tells of a real page flip. */
static void ask_for_proof(struct wayland_surface *surface)
{
	static const struct wp_presentation_feedback_listener listener = {
		on_sync_output, on_presented, on_discarded};

	if (!surface->wants_proof || surface->presented || surface->feedback)
		return;
	surface->feedback =
		wp_presentation_feedback(surface->display->presentation, surface->proxy);
	wp_presentation_feedback_add_listener(surface->feedback, &listener, surface);
}

/* A compositor need not draw a commit without damage, so there is always a pixel of it. */
static void send_damage(struct wl_surface *proxy, pixman_region32_t *damage)
{
	int count;
	const pixman_box32_t *boxes = pixman_region32_rectangles(damage, &count);

	if (count == 0)
		wl_surface_damage_buffer(proxy, 0, 0, 1, 1);
	if (count > DAMAGE_BOXES_MAX) {
		boxes = pixman_region32_extents(damage);
		count = 1;
	}
	for (const pixman_box32_t *box = boxes; box < boxes + count; box++)
		wl_surface_damage_buffer(proxy, box->x1, box->y1, box->x2 - box->x1,
					 box->y2 - box->y1);
}

static void commit(struct wayland_surface *surface, struct wayland_buffer *buffer, bool resized)
{
	static const struct wl_callback_listener listener = {on_drawn};

	wl_surface_attach(surface->proxy, buffer->proxy, 0, 0);
	if (resized)
		wl_surface_damage_buffer(surface->proxy, 0, 0, surface->width, surface->height);
	else
		send_damage(surface->proxy, &surface->picture->damage);
	surface->callback = wl_surface_frame(surface->proxy);
	wl_callback_add_listener(surface->callback, &listener, surface);
	ask_for_proof(surface);
	wl_surface_commit(surface->proxy);

	pixman_region32_clear(&surface->picture->damage);
	buffer->held = true;
	surface->commit_wanted = false;
	surface->answers_frame = surface->channel->frame_waiting;
}

int wayland_surface_present(struct wayland_surface *surface, int width, int height,
			    struct problem *problem)
{
	pixman_region32_t *damage = &surface->picture->damage;
	bool resized = width != surface->width || height != surface->height;

	if (surface->callback ||
	    !(resized || surface->commit_wanted || surface->channel->frame_waiting ||
	      pixman_region32_not_empty(damage)))
		return 0;
	if (resized)
		drop_buffers(surface);
	surface->width = width;
	surface->height = height;

	struct wayland_buffer *chosen = find_free_buffer(surface);
	int error = chosen && !chosen->proxy ? create_buffer(surface, chosen, problem) : 0;
	if (!chosen || error)
		return error;
	FOR_EACH_BUFFER(buffer, surface) {
		if (buffer->proxy)
			pixman_region32_union(&buffer->stale, &buffer->stale, damage);
	}
	picture_paint(surface->picture, &chosen->memory, &chosen->stale);
	pixman_region32_clear(&chosen->stale);
	commit(surface, chosen, resized);
	return 0;
}
