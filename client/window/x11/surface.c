#include "client/window/x11/surface.h"

#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>
#include <xcb/shape.h>
#include <xcb/shm.h>

#include "client/window/x11/shape.h"
#include "common/clock.h"

void x11_surface_init(struct x11_surface *surface, const struct x11_connection *connection,
		      const struct session *session, enum x11_look look, xcb_rectangle_t place,
		      uint32_t events)
{
	xcb_connection_t *xcb = connection->xcb;
	uint8_t depth = look == X11_TRANSLUCENT ? 32 : 24;
	xcb_visualid_t visual = x11_find_visual(connection, depth);

	*surface = (struct x11_surface){
		.window = xcb_generate_id(xcb),
		.look = look,
		.period_ns = NS_PER_SECOND / 60,
		.connection = connection,
		.picture = session->picture,
		.channel = session->channel,
		.depth = depth,
		.colormap = xcb_generate_id(xcb),
		.context = xcb_generate_id(xcb),
	};
	pixman_region32_init(&surface->shape);
	pixman_region32_init(&surface->exposed);

	/* With no background, a pixel that joins the shape keeps the program's until it is drawn.
	 */
	const xcb_create_window_value_list_t values = {
		.override_redirect = look != X11_OPAQUE,
		.event_mask = events | XCB_EVENT_MASK_EXPOSURE,
		.colormap = surface->colormap,
	};
	xcb_create_colormap(xcb, XCB_COLORMAP_ALLOC_NONE, surface->colormap,
			    connection->screen->root, visual);
	xcb_create_window_aux(
		xcb, depth, surface->window, connection->screen->root, place.x, place.y,
		place.width, place.height, 0, XCB_WINDOW_CLASS_INPUT_OUTPUT, visual,
		(look == X11_SHAPED ? 0 : XCB_CW_BACK_PIXEL) | XCB_CW_BORDER_PIXEL |
			XCB_CW_OVERRIDE_REDIRECT | XCB_CW_EVENT_MASK | XCB_CW_COLORMAP,
		&values);
	xcb_create_gc(xcb, surface->context, surface->window, 0, NULL);
	if (look == X11_SHAPED)
		xcb_shape_rectangles(xcb, XCB_SHAPE_SO_SET, XCB_SHAPE_SK_BOUNDING,
				     XCB_CLIP_ORDERING_UNSORTED, surface->window, 0, 0, 0, NULL);
}

static void drop_buffer(struct x11_surface *surface)
{
	if (surface->segment)
		xcb_shm_detach(surface->connection->xcb, surface->segment);
	surface->segment = 0;
	shm_buffer_finish(&surface->buffer);
}

void x11_surface_finish(struct x11_surface *surface)
{
	if (!surface->window)
		return;

	xcb_connection_t *xcb = surface->connection->xcb;
	drop_buffer(surface);
	xcb_free_gc(xcb, surface->context);
	xcb_destroy_window(xcb, surface->window);
	xcb_free_colormap(xcb, surface->colormap);
	pixman_region32_fini(&surface->shape);
	pixman_region32_fini(&surface->exposed);
	*surface = (struct x11_surface){0};
}

void x11_surface_expose(struct x11_surface *surface, const xcb_expose_event_t *event)
{
	if (event->window == surface->window)
		pixman_region32_union_rect(&surface->exposed, &surface->exposed, event->x, event->y,
					   event->width, event->height);
}

static int resize_buffer(struct x11_surface *surface, int width, int height,
			 struct problem *problem)
{
	xcb_connection_t *xcb = surface->connection->xcb;

	drop_buffer(surface);
	int fd = shm_buffer_init(&surface->buffer, width, height, problem);
	if (fd < 0)
		return fd;
	if (surface->connection->shares_memory) {
		surface->segment = xcb_generate_id(xcb);
		xcb_shm_attach_fd(xcb, surface->segment, fd, true); /* closes it */
	} else {
		close(fd);
	}
	picture_add_content(surface->picture, &surface->buffer, &surface->picture->damage);
	return 0;
}

static void put_box(const struct x11_surface *surface, const pixman_box32_t *box)
{
	xcb_connection_t *xcb = surface->connection->xcb;
	const struct shm_buffer *buffer = &surface->buffer;
	uint16_t width = (uint16_t)(box->x2 - box->x1);

	if (surface->segment) {
		xcb_shm_put_image(xcb, surface->window, surface->context, (uint16_t)buffer->width,
				  (uint16_t)buffer->height, (uint16_t)box->x1, (uint16_t)box->y1,
				  width, (uint16_t)(box->y2 - box->y1), (int16_t)box->x1,
				  (int16_t)box->y1, surface->depth, XCB_IMAGE_FORMAT_Z_PIXMAP,
				  false, surface->segment, 0);
		return;
	}
	for (int y = box->y1; y < box->y2; y++)
		xcb_put_image(xcb, XCB_IMAGE_FORMAT_Z_PIXMAP, surface->window, surface->context,
			      width, 1, (int16_t)box->x1, (int16_t)y, 0, surface->depth, width * 4U,
			      (const void *)&buffer->pixels[y * buffer->width + box->x1]);
}

static void put(const struct x11_surface *surface, pixman_region32_t *region)
{
	int count;
	const pixman_box32_t *boxes = pixman_region32_rectangles(region, &count);

	for (int i = 0; i < count; i++)
		put_box(surface, &boxes[i]);
}

/* Only the difference is sent, so a still part of the picture costs the server nothing. */
static int reshape(struct x11_surface *surface, pixman_region32_t *damage, struct problem *problem)
{
	xcb_connection_t *xcb = surface->connection->xcb;
	pixman_region32_t opaque;
	pixman_region32_t change;
	int error = shape_harden(&surface->buffer, damage, &opaque);

	pixman_region32_init(&change);
	pixman_region32_intersect(&change, &surface->shape, damage);
	pixman_region32_subtract(&change, &change, &opaque);
	shape_send(xcb, surface->window, XCB_SHAPE_SO_SUBTRACT, &change);
	pixman_region32_subtract(&surface->shape, &surface->shape, &change);

	pixman_region32_subtract(&change, &opaque, &surface->shape);
	shape_send(xcb, surface->window, XCB_SHAPE_SO_UNION, &change);
	pixman_region32_union(&surface->shape, &surface->shape, &change);

	pixman_region32_fini(&change);
	pixman_region32_fini(&opaque);
	return error ? problem_set(problem, -E2BIG, "out of memory") : 0;
}

/* Returns once the server has read the buffer, so that it may be painted again. */
static int draw(struct x11_surface *surface, struct problem *problem)
{
	pixman_region32_t *damage = &surface->picture->damage;

	picture_paint(surface->picture, &surface->buffer, damage);
	int error = surface->look == X11_SHAPED ? reshape(surface, damage, problem) : 0;
	pixman_region32_intersect_rect(&surface->exposed, &surface->exposed, 0, 0,
				       (unsigned)surface->buffer.width,
				       (unsigned)surface->buffer.height);
	pixman_region32_union(damage, damage, &surface->exposed);
	put(surface, damage);
	pixman_region32_clear(damage);
	pixman_region32_clear(&surface->exposed);
	x11_round_trip(surface->connection);
	return error;
}

int x11_surface_present(struct x11_surface *surface, int width, int height, int64_t *wake_ns,
			struct problem *problem)
{
	bool new_frame = surface->channel->frame_waiting && !surface->answers_frame;
	int64_t now_ns = clock_now_ns();
	int error = 0;

	if (width != surface->buffer.width || height != surface->buffer.height)
		error = resize_buffer(surface, width, height, problem);
	if (!error && (new_frame || pixman_region32_not_empty(&surface->picture->damage) ||
		       pixman_region32_not_empty(&surface->exposed)))
		error = draw(surface, problem);

	/* Frames keep to the period on average, though each comes a little after its time. */
	if (new_frame) {
		bool running = now_ns - surface->next_frame_ns < surface->period_ns;

		surface->next_frame_ns =
			(running ? surface->next_frame_ns : now_ns) + surface->period_ns;
		surface->answers_frame = true;
	}
	if (surface->answers_frame && now_ns < surface->next_frame_ns) {
		*wake_ns = MIN(*wake_ns, surface->next_frame_ns);
	} else if (surface->answers_frame) {
		channel_frame_done(surface->channel);
		surface->answers_frame = false;
	}
	return error;
}
