#include "tests/bench/render-cairo.h"

#include <cairo/cairo.h>
#include <endian.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"
#include "daemon/render/looks/palette.h"
#include "daemon/render/text/glyphs.h"
#include "daemon/scene/image.h"
#include "daemon/scene/pointer/pointer.h"
#include "daemon/scene/sight/cone.h"
#include "daemon/scene/timer/timers.h"

#define OBJECTS_MAX 64
#define BEZEL 4

struct peer {
	cairo_surface_t *surface;
	cairo_t *cairo;
	struct box boxes[OBJECTS_MAX]; /* of the last frame */
	size_t box_count;
	cairo_surface_t *bezel; /* or NULL */
	struct {
		char text[TIMER_TEXT_SIZE];
		cairo_surface_t *surface;
	} digits[OBJECTS_MAX]; /* drawn only when they change, as a careful program would */
};

struct peer *peer_create(int width, int height)
{
	struct peer *peer = memory_new(sizeof(*peer));

	peer->surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
	peer->cairo = cairo_create(peer->surface);
	return peer;
}

void peer_destroy(struct peer *peer)
{
	for (size_t i = 0; i < OBJECTS_MAX; i++)
		cairo_surface_destroy(peer->digits[i].surface);
	cairo_surface_destroy(peer->bezel);
	cairo_destroy(peer->cairo);
	cairo_surface_destroy(peer->surface);
	free(peer);
}

static void use_color(cairo_t *cairo, uint32_t color)
{
	cairo_set_source_rgba(cairo, (color >> 24) / 255.0, (color >> 16 & 0xff) / 255.0,
			      (color >> 8 & 0xff) / 255.0, (color & 0xff) / 255.0);
}

static void fill(cairo_t *cairo, uint32_t color)
{
	use_color(cairo, color);
	cairo_fill(cairo);
}

static struct box around(double x, double y, double reach)
{
	return box_around((struct spot){(float)x, (float)y}, (float)reach, (float)reach);
}

static struct box draw_goo(cairo_t *cairo, const struct pointer *pointer)
{
	const struct pointer_look *look = &pointer->look;
	struct goo_point discs[GOO_TRAIL_MAX];
	int count = goo_picture(&pointer->goo, &look->shape, discs);
	struct box box = around(discs[0].x, discs[0].y, 0);

	for (int body = 0; body < 2; body++) {
		for (int i = 0; i < count; i++) {
			double radius =
				goo_disc_radius(&look->shape, i) + (body ? 0 : look->outline);

			cairo_new_sub_path(cairo);
			cairo_arc(cairo, discs[i].x, discs[i].y, radius, 0, 2 * M_PI);
			box = box_union(box, around(discs[i].x, discs[i].y, radius));
		}
		fill(cairo, body ? look->color : look->outline_color);
	}
	return box;
}

static struct box draw_cone(cairo_t *cairo, const struct shown_cone *cone)
{
	struct sight_point eye = cone->eye;
	double box[4];

	cairo_move_to(cairo, eye.x, eye.y);
	for (size_t i = 0; i < cone->piece_count; i++) {
		struct sight_point from = cone->pieces[i].from;
		struct sight_point to = cone->pieces[i].to;

		cairo_line_to(cairo, from.x, from.y);
		if (cone->pieces[i].arc)
			cairo_arc_negative(cairo, eye.x, eye.y, cone->range,
					   atan2(from.y - eye.y, from.x - eye.x),
					   atan2(to.y - eye.y, to.x - eye.x));
		cairo_line_to(cairo, to.x, to.y);
	}
	cairo_path_extents(cairo, &box[0], &box[1], &box[2], &box[3]);
	fill(cairo, cone->color);
	return (struct box){(float)box[0], (float)box[1], (float)box[2], (float)box[3]};
}

static void trace_shape(cairo_t *cairo, int shape, double half)
{
	if (shape == SHAPE_CIRCLE)
		cairo_arc(cairo, 0, 0, half, 0, 2 * M_PI);
	else
		cairo_rectangle(cairo, -half, -half, 2 * half, 2 * half);
}

static void line_to_square(cairo_t *cairo, double turns, double half)
{
	double x = sin(2 * M_PI * turns);
	double y = -cos(2 * M_PI * turns);
	double reach = half / fmax(fabs(x), fabs(y));

	cairo_line_to(cairo, x * reach, y * reach);
}

/* One path, with no clip, which is cairo's quickest way. */
static void trace_sweep(cairo_t *cairo, const struct timer *timer, double progress, double half)
{
	double from = timer->options.fill == FILL_DRAIN ? progress : 0;
	double to = timer->options.fill == FILL_DRAIN ? 1 : progress;

	cairo_move_to(cairo, 0, 0);
	if (timer->options.shape == SHAPE_CIRCLE) {
		cairo_arc(cairo, 0, 0, half, 2 * M_PI * (from - 0.25), 2 * M_PI * (to - 0.25));
		return;
	}
	line_to_square(cairo, from, half);
	for (int eighth = 1; eighth < 8; eighth += 2)
		if (eighth / 8.0 > from && eighth / 8.0 < to)
			line_to_square(cairo, eighth / 8.0, half);
	line_to_square(cairo, to, half);
}

static cairo_surface_t *draw_digits(const char *text, int shape)
{
	double width = glyphs_width(text);
	double height = round(PEER_TIMER_SIZE * (shape == SHAPE_CIRCLE ? fmin(0.38, 0.76 / width)
								       : fmin(0.40, 0.80 / width)));
	cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, PEER_TIMER_SIZE,
							      PEER_TIMER_SIZE / 2);
	cairo_t *cairo = cairo_create(surface);

	cairo_translate(cairo, (PEER_TIMER_SIZE - width * height) / 2,
			round(PEER_TIMER_SIZE / 4.0 - height / 2));
	cairo_scale(cairo, height, height);
	for (; *text; cairo_translate(cairo, glyph_of(*text++)->advance, 0)) {
		struct spot at = {-1, -1};

		for (size_t i = 0; i < glyph_of(*text)->count; i++) {
			struct stroke stroke = glyph_of(*text)->strokes[i];

			if (hypotf(stroke.from.x - at.x, stroke.from.y - at.y) > 1e-4F)
				cairo_move_to(cairo, stroke.from.x, stroke.from.y);
			at = (struct spot){stroke.from.x + stroke.direction.x * stroke.length,
					   stroke.from.y + stroke.direction.y * stroke.length};
			cairo_line_to(cairo, at.x, at.y);
		}
	}
	cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
	cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
	for (int body = 0; body < 2; body++) {
		cairo_set_line_width(cairo, 2 * (GLYPH_PEN_RADIUS + (body ? 0 : 0.055)));
		use_color(cairo, body ? COLOR_TEXT : COLOR_TEXT_OUTLINE);
		cairo_stroke_preserve(cairo);
	}
	cairo_destroy(cairo);
	return surface;
}

static void draw_dressed_timer(struct peer *peer, const struct timer *timer,
			       const struct timer_view *view, size_t index)
{
	cairo_t *cairo = peer->cairo;
	double half = PEER_TIMER_SIZE / 2.0;

	trace_shape(cairo, timer->options.shape, half);
	fill(cairo, palette_classic.plate);
	trace_shape(cairo, timer->options.shape, half - 0.5);
	use_color(cairo, palette_classic.rim);
	cairo_set_line_width(cairo, 1);
	cairo_stroke(cairo);
	trace_sweep(cairo, timer, view->progress, half - BEZEL);
	fill(cairo, palette_classic.sweep[0]);
	if (strcmp(peer->digits[index].text, view->text) != 0) {
		cairo_surface_destroy(peer->digits[index].surface);
		peer->digits[index].surface = draw_digits(view->text, timer->options.shape);
		memcpy(peer->digits[index].text, view->text, sizeof(view->text));
	}
	cairo_set_source_surface(cairo, peer->digits[index].surface, -half, -half / 2);
	cairo_paint(cairo);
}

static struct box draw_timer(struct peer *peer, const struct scene *scene,
			     const struct timer *timer)
{
	struct timer_view view = timer_view(timer, scene->now_ns);
	struct point at = timer->options.placement.at.point;

	cairo_translate(peer->cairo, at.x.amount, at.y.amount);
	if (timer->options.plain) {
		trace_sweep(peer->cairo, timer, view.progress, PEER_TIMER_SIZE / 2.0);
		fill(peer->cairo, timer->options.color);
	} else {
		draw_dressed_timer(peer, timer, &view, peer->box_count);
	}
	cairo_identity_matrix(peer->cairo);
	return around(at.x.amount, at.y.amount, PEER_TIMER_SIZE / 2.0);
}

/* Premultiplies it once, and shows it. From then on it is what a box is cleared to. */
static void take_bezel(struct peer *peer, const struct image *image)
{
	peer->bezel = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, image->width, image->height);

	uint32_t *pixels = (void *)cairo_image_surface_get_data(peer->bezel);
	for (int i = 0; i < image->width * image->height; i++)
		pixels[i] = pixel_from_color(be32toh(((const uint32_t *)(void *)image->rgba)[i]));
	cairo_surface_mark_dirty(peer->bezel);
	peer->boxes[peer->box_count++] =
		(struct box){0, 0, (float)image->width, (float)image->height};
}

const uint32_t *peer_draw(struct peer *peer, const struct scene *scene)
{
	size_t cone_count = 0;
	const struct shown_cone *cones = sight_shown_cones(scene, &cone_count);
	const struct image *bezel = object_table_find(&images_of(scene)->table, "bezel");

	if (bezel && !peer->bezel)
		take_bezel(peer, bezel);
	if (bezel)
		cairo_set_source_surface(peer->cairo, peer->bezel, 0, 0);
	cairo_set_operator(peer->cairo, bezel ? CAIRO_OPERATOR_SOURCE : CAIRO_OPERATOR_CLEAR);
	for (; peer->box_count > 0; peer->box_count--) {
		struct box box = peer->boxes[peer->box_count - 1];

		cairo_rectangle(peer->cairo, floorf(box.left), floorf(box.top),
				ceilf(box.right) - floorf(box.left),
				ceilf(box.bottom) - floorf(box.top));
		cairo_fill(peer->cairo);
	}
	cairo_set_operator(peer->cairo, CAIRO_OPERATOR_OVER);
	for (size_t i = 0; i < cone_count; i++)
		peer->boxes[peer->box_count++] = draw_cone(peer->cairo, &cones[i]);
	FOR_EACH_OBJECT(const struct timer, timer, timers_table(scene)) {
		peer->boxes[peer->box_count] = draw_timer(peer, scene, timer);
		peer->box_count++;
	}
	FOR_EACH_OBJECT(const struct pointer, pointer, pointers_table(scene))
		peer->boxes[peer->box_count++] = draw_goo(peer->cairo, pointer);
	cairo_surface_flush(peer->surface);
	return (const void *)cairo_image_surface_get_data(peer->surface);
}
