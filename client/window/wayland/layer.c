/*
 * Layer-shell leaves the order within a layer to the compositor: the newest surface is on top in
 * labwc and sway 1.10, and the oldest in sway 1.7. So two things are done.
 *
 * - The picture is a popup of a layer surface that is one transparent pixel. sway draws popups
 *   above all layer surfaces.
 * - labwc draws a popup with its parent, so the parent is raised, by leaving the layer and coming
 *   back. No event tells of another surface, but when one maps, every one is configured again.
 */
#include "client/window/wayland/layer.h"

#include <sys/param.h>
#include <unistd.h>

#include "client/window/wake.h"
#include "client/window/wayland/layer-shell-protocol.h"
#include "client/window/wayland/viewporter-protocol.h"
#include "client/window/wayland/xdg-shell-protocol.h"

static void on_popup_configure(void *data, struct xdg_surface *xdg_surface, uint32_t serial)
{
	struct wayland_layer *layer = data;

	xdg_surface_ack_configure(xdg_surface, serial);
	layer->configured = layer->needs_commit = true;
}

static void on_popup_placed(void *data, struct xdg_popup *popup, int32_t x, int32_t y,
			    int32_t width, int32_t height)
{
}

static void on_popup_done(void *data, struct xdg_popup *popup)
{
	((struct wayland_layer *)data)->closed = true;
}

/* A compositor may centre the parent, so the popup is allowed to slide back onto the output. */
static void open_popup(struct wayland_layer *layer, int32_t width, int32_t height)
{
	static const struct xdg_surface_listener surface_listener = {on_popup_configure};
	static const struct xdg_popup_listener popup_listener = {.configure = on_popup_placed,
								 .popup_done = on_popup_done};
	struct xdg_wm_base *shell = layer->display->xdg_shell;
	struct xdg_positioner *place = xdg_wm_base_create_positioner(shell);

	wl_surface_attach(layer->parent, layer->pixel, 0, 0);
	wl_surface_commit(layer->parent);

	xdg_positioner_set_size(place, width, height);
	xdg_positioner_set_anchor_rect(place, 0, 0, 1, 1);
	xdg_positioner_set_anchor(place, XDG_POSITIONER_ANCHOR_TOP_LEFT);
	xdg_positioner_set_gravity(place, XDG_POSITIONER_GRAVITY_BOTTOM_RIGHT);
	xdg_positioner_set_constraint_adjustment(
		place, XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_SLIDE_X |
			       XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_SLIDE_Y);
	layer->xdg_surface = xdg_wm_base_get_xdg_surface(shell, layer->surface);
	xdg_surface_add_listener(layer->xdg_surface, &surface_listener, layer);
	layer->popup = xdg_surface_get_popup(layer->xdg_surface, NULL, place);
	xdg_popup_add_listener(layer->popup, &popup_listener, layer);
	xdg_positioner_destroy(place);
	zwlr_layer_surface_v1_get_popup(layer->role, layer->popup);

	layer->viewport = wp_viewporter_get_viewport(layer->display->viewporter, layer->surface);
	wp_viewport_set_destination(layer->viewport, width, height);
	wl_surface_commit(layer->surface);
}

static void on_configure(void *data, struct zwlr_layer_surface_v1 *role, uint32_t serial,
			 uint32_t width, uint32_t height)
{
	struct wayland_layer *layer = data;

	zwlr_layer_surface_v1_ack_configure(role, serial);
	if (layer->popup) {
		layer->resized |= width != layer->width || height != layer->height;
		layer->covered |= !layer->raising;
	} else if (width > 0 && height > 0) {
		layer->width = width;
		layer->height = height;
		open_popup(layer, (int32_t)width, (int32_t)height);
	}
}

static void on_closed(void *data, struct zwlr_layer_surface_v1 *role)
{
	((struct wayland_layer *)data)->closed = true;
}

int wayland_layer_init(struct wayland_layer *layer, struct wayland_display *display,
		       struct wl_surface *surface, struct wl_output *output,
		       struct problem *problem)
{
	static const struct zwlr_layer_surface_v1_listener listener = {on_configure, on_closed};
	struct shm_buffer memory;
	int fd = shm_buffer_init(&memory, 1, 1, problem);

	if (fd < 0)
		return fd;
	*layer = (struct wayland_layer){
		.surface = surface,
		.display = display,
		.parent = wl_compositor_create_surface(display->compositor),
		.pixel = wayland_display_share(display, &memory, fd, WL_SHM_FORMAT_ARGB8888),
	};
	shm_buffer_finish(&memory);

	struct wl_region *nowhere = wl_compositor_create_region(display->compositor);
	wl_surface_set_input_region(layer->parent, nowhere);
	wl_surface_set_input_region(surface, nowhere);
	wl_region_destroy(nowhere);
	layer->role =
		zwlr_layer_shell_v1_get_layer_surface(display->layer_shell, layer->parent, output,
						      ZWLR_LAYER_SHELL_V1_LAYER_OVERLAY, "ooze");
	zwlr_layer_surface_v1_add_listener(layer->role, &listener, layer);
	zwlr_layer_surface_v1_set_anchor(layer->role, ZWLR_LAYER_SURFACE_V1_ANCHOR_ALL);
	zwlr_layer_surface_v1_set_exclusive_zone(layer->role, -1);
	wl_surface_commit(layer->parent);
	return 0;
}

void wayland_layer_finish(struct wayland_layer *layer)
{
	if (layer->raising)
		wl_callback_destroy(layer->raising);
	if (layer->popup) {
		wp_viewport_destroy(layer->viewport);
		xdg_popup_destroy(layer->popup);
		xdg_surface_destroy(layer->xdg_surface);
	}
	if (layer->surface) {
		zwlr_layer_surface_v1_destroy(layer->role);
		wl_surface_destroy(layer->parent);
		wl_buffer_destroy(layer->pixel);
	}
	*layer = (struct wayland_layer){0};
}

void wayland_layer_set_input_region(struct wayland_layer *layer, pixman_region32_t *region,
				    int width, int height)
{
	struct wl_region *scaled = wl_compositor_create_region(layer->display->compositor);
	int count = 0;
	const pixman_box32_t *box = region ? pixman_region32_rectangles(region, &count) : NULL;

	for (; count-- > 0; box++) {
		int left = box->x1 * (int)layer->width / width;
		int top = box->y1 * (int)layer->height / height;

		wl_region_add(scaled, left, top, howmany(box->x2 * (int)layer->width, width) - left,
			      howmany(box->y2 * (int)layer->height, height) - top);
	}
	wl_surface_set_input_region(layer->surface, region ? scaled : NULL);
	wl_region_destroy(scaled);
	wl_surface_commit(layer->surface);
}

static void on_raised(void *data, struct wl_callback *callback, uint32_t serial)
{
	wl_callback_destroy(callback);
	((struct wayland_layer *)data)->raising = NULL;
}

/* Both commits go in one write, so no frame is drawn between them. */
void wayland_layer_stay_on_top(struct wayland_layer *layer, int64_t *wake_ns)
{
	static const struct wl_callback_listener listener = {on_raised};

	if (!layer->covered || !may_raise(&layer->next_raise_ns, wake_ns))
		return;
	zwlr_layer_surface_v1_set_layer(layer->role, ZWLR_LAYER_SHELL_V1_LAYER_TOP);
	wl_surface_commit(layer->parent);
	zwlr_layer_surface_v1_set_layer(layer->role, ZWLR_LAYER_SHELL_V1_LAYER_OVERLAY);
	wl_surface_commit(layer->parent);
	layer->raising = wl_display_sync(layer->display->connection);
	wl_callback_add_listener(layer->raising, &listener, layer);
	layer->covered = false;
}
