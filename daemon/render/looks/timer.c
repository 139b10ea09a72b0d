/*
 * How a timer looks: a dark plate with a light rim, and the sweep inside it. All of it is inside
 * the timer's box, but for the caption and the pulse.
 *
 * By default the sweep is bright only in a band, which leaves the digits a dark place of their own.
 * A colour that was given, or `style=classic`, fills the whole plate, under outlined digits.
 */
#include <math.h>

#include "daemon/render/figures/face.h"
#include "daemon/render/figures/sweep.h"
#include "daemon/render/looks/look.h"
#include "daemon/render/looks/timer-caption.h"
#include "daemon/render/looks/timer-digits.h"
#include "daemon/render/looks/timer-style.h"

#define RING_THICKNESS 0.16F /* of the unit */
#define ROUNDING_NS 100      /* more than a double loses of the longest duration */
#define FLASH_NS (TIMER_FINISH_NS / 2)

/* A hand is drawn again after three frames at 60 Hz, or 3 px, whichever comes first. */
#define STRIDE_S 0.048
#define STRIDE_STEPS 12

enum part {
	PART_PLATE,
	PART_SWEEP,
	PART_DIGITS,
	PART_FINISH,
	PART_CAPTION
};

/* Where the parts of a timer lie. */
struct parts {
	struct contour plate;
	float bezel; /* the plate shows this far round the sweep */
	struct spot track_center;
	struct contour track;
	float band; /* the thickness of the sweep's bright part, or 0 for all of it */
	struct spot digits_center;
	struct spot digits_room;
	bool digits_on_sweep;
};

static bool is_released_look(const struct placed *placed)
{
	return placed->options->classic || placed->options->plain;
}

static bool fills_plate(const struct placed *placed)
{
	return is_released_look(placed) || timer_given(placed, TIMER_OPTION_COLOR);
}

static struct contour plate_of(const struct placed *placed)
{
	struct spot size = placed->size;
	float unit = placed_unit(placed);
	bool square = is_released_look(placed) || timer_given(placed, TIMER_OPTION_SHAPE) ||
		      placed->placement->size.full;

	switch (placed->options->shape) {
	case SHAPE_ROUNDED:
		return contour_box(size.x, size.y, unit * 0.2F);
	case SHAPE_CIRCLE:
		return contour_ellipse(size.x, size.y);
	case SHAPE_RING:
		return contour_wall(contour_ellipse(size.x, size.y), unit * RING_THICKNESS);
	case SHAPE_BAR:
		if (placed->options->plain)
			return contour_box(size.x, size.y, 0);
		return contour_box(size.x, size.y,
				   unit * (placed->options->classic ? 0.28F : 0.5F));
	default:
		return contour_box(size.x, size.y, square ? 0 : unit * 0.28F);
	}
}

static float rim_width(const struct placed *placed)
{
	return greater(roundf(sqrtf(placed->size.x * placed->size.y) / 140), 1);
}

static float bezel_width(const struct placed *placed)
{
	float unit = placed_unit(placed);

	if (placed->options->plain || unit < 16)
		return 0;
	if (placed->options->shape == SHAPE_RING)
		return greater(roundf(unit * 0.03F), unit < 40 ? 1 : 1.5F);
	return greater(roundf(sqrtf(placed->size.x * placed->size.y) * 0.035F), 2);
}

/* From a bar's base towards its far end. */
static struct spot bar_axis(const struct placed *placed)
{
	float way = placed->options->direction == DIRECTION_CCW ? -1 : 1;

	return placed->size.y > placed->size.x ? (struct spot){0, -way} : (struct spot){way, 0};
}

static struct spot along_bar(const struct placed *placed, float distance)
{
	struct spot axis = bar_axis(placed);

	return (struct spot){placed->center.x + axis.x * distance,
			     placed->center.y + axis.y * distance};
}

/* A slim track, between the icon at its base and the digits at its end. */
static void arrange_bar(const struct placed *placed, struct parts *parts)
{
	bool upright = placed->size.y > placed->size.x;
	float unit = placed_unit(placed);
	float length = greater(placed->size.x, placed->size.y);
	float inset = roundf(unit * 0.3F);
	float base = placed->options->icon[0] ? roundf(unit * 1.1F) : inset;
	float end = placed->options->digits ? roundf(unit * (upright ? 0.95F : 1.9F)) : inset;
	float track = length - base - end;
	float thickness = unit - 2 * inset;

	if (unit < 12 || track < 1.5F * unit)
		return;
	parts->track_center = along_bar(placed, (base - end) / 2);
	parts->track =
		upright ? contour_box(thickness, track, unit) : contour_box(track, thickness, unit);
	parts->digits_center = along_bar(placed, (length - end) / 2 - unit * 0.04F);
	parts->digits_room =
		upright ? (struct spot){unit * 0.74F, unit * 0.36F}
			: (struct spot){unit * 1.42F, unit * (unit < 24 ? 0.52F : 0.42F)};
	parts->digits_on_sweep = false;
}

/* A small timer gives more of itself to its digits, to keep them legible at 240 lines. */
static void arrange_band(const struct placed *placed, struct parts *parts)
{
	float unit = placed_unit(placed);
	bool small = unit < 64;
	float share =
		(small ? 0.98F : 0.86F) - (placed->options->shape == SHAPE_CIRCLE ? 0.06F : 0);

	parts->band = greater(roundf(unit * (small ? 0.065F : 0.1F)), 2);
	parts->digits_room =
		(struct spot){(placed->size.x - 2 * (parts->bezel + parts->band)) * share,
			      placed->size.y * 0.37F};
	parts->digits_on_sweep = false;
}

static struct parts find_parts(const struct placed *placed)
{
	/* The shares of the box that the digits may take, across and down. */
	static const struct spot shares[] = {
		[SHAPE_RECT] = {0.80F, 0.40F},   [SHAPE_ROUNDED] = {0.80F, 0.40F},
		[SHAPE_CIRCLE] = {0.76F, 0.38F}, [SHAPE_RING] = {0.59F, 0.32F},
		[SHAPE_BAR] = {0.80F, 0.50F},
	};
	int shape = placed->options->shape;
	struct spot size = placed->size;
	struct parts parts = {
		plate_of(placed),
		bezel_width(placed),
		placed->center,
		.digits_center = placed->center,
		.digits_room = {size.x * shares[shape].x, size.y * shares[shape].y},
		.digits_on_sweep = shape != SHAPE_RING || placed->options->classic,
	};

	parts.track = contour_inset(parts.plate, parts.bezel);
	if (fills_plate(placed) || shape == SHAPE_RING || timer_sweeps_icon(placed))
		return parts;
	if (shape == SHAPE_BAR)
		arrange_bar(placed, &parts);
	else if (placed_unit(placed) >= 16)
		arrange_band(placed, &parts);
	return parts;
}

/* An icon is never drawn larger than the screen. */
static struct sprite *icon_within(struct sketch *sketch, const struct placed *placed,
				  const struct contour *contour)
{
	const char *name = placed->options->icon;
	const struct image *image =
		name[0] ? object_table_find(&images_of(sketch->scene)->table, name) : NULL;
	struct spot half = contour_half_size(contour);
	struct spot limit = {between(2 * half.x, 1, (float)sketch->scene->screen.width),
			     between(2 * half.y, 1, (float)sketch->scene->screen.height)};

	if (!image)
		return NULL;

	struct sprite_source source = source_of(image);
	return sprites_icon(sketch->sprites, &source, limit);
}

/* Progress goes in steps too small to see, so that a slow timer is not drawn at every frame. */
static void set_progress(struct sketch *sketch, struct face *face, const struct timer_view *view)
{
	double steps = sweep_steps(face);
	double step = floor(view->progress * steps + 0.5);

	face->progress = step / steps;
	if (view->progress_per_second > 0 && step < steps) {
		double wait_s = ((step + 0.5) / steps - view->progress) / view->progress_per_second;
		double stride_s = STRIDE_STEPS / steps / view->progress_per_second;

		wait_s = fmax(wait_s, fmin(stride_s, STRIDE_S));
		sketch_changes_at(sketch, sketch->scene->now_ns + ROUNDING_NS +
						  (int64_t)(fmin(wait_s, 1e8) * NS_PER_SECOND));
	}
}

/* A ring with something in its hole lies on a whole plate. */
static bool is_dial(const struct placed *placed)
{
	const struct timer_options *options = placed->options;

	return options->shape == SHAPE_RING && !options->plain && !placed->under_goo &&
	       (options->digits || options->icon[0]);
}

static void set_colors(struct face *face, uint32_t start, uint32_t end)
{
	face->sweep_pixel = pixel_from_color(start);
	face->sweep_end_pixel = start == end ? 0 : pixel_from_color(end);
}

static void color_sweep(const struct placed *placed, struct face *face)
{
	const struct timer_options *options = placed->options;
	const struct palette *palette = timer_palette(placed);
	bool warning = placed->view.warning && !options->plain;
	const uint32_t *colors = warning ? palette->warning : palette->sweep;
	uint32_t veil = warning ? COLOR_WARNING_VEIL : COLOR_VEIL;

	if (timer_given(placed, TIMER_OPTION_COLOR) && !warning)
		set_colors(face, options->color, options->color);
	else if (face->picture && !options->plain)
		set_colors(face, veil, veil);
	else
		set_colors(face, colors[0], colors[1]);
}

static void add_hand(const struct placed *placed, const struct parts *parts, struct face *face)
{
	bool midway = face->progress > 0 && face->progress < 1;
	uint32_t color = midway && !fills_plate(placed) ? COLOR_TEXT : 0;

	if (timer_given(placed, TIMER_OPTION_EDGE))
		color = placed->options->edge;
	if (placed->options->plain || placed->view.progress >= 1)
		return;
	face->hand_pixel = pixel_from_color(color);
	face->hand_width = face->hand_pixel ? greater(parts->bezel * 0.6F, 1.5F) : 0;
}

/* What is over a gauge's maximum goes round again, in another colour. */
static void add_overflow(struct sketch *sketch, const struct placed *placed, struct face face)
{
	const struct gauge_widget *gauge = (const struct gauge_widget *)placed->object;
	const uint32_t *colors = timer_palette(placed)->warning;

	if (placed->value <= gauge->max)
		return;
	face.drains = false;
	face.background_pixel = 0;
	face.picture_hidden = true;
	face.progress = fmin(placed->value / gauge->max - 1, 1);
	if (gauge->overflow_color)
		set_colors(&face, gauge->overflow_color, gauge->overflow_color);
	else
		set_colors(&face, colors[0], colors[1]);
	face_add(sketch->figures, &face);
}

static void add_sweep(struct sketch *sketch, const struct placed *placed, const struct parts *parts)
{
	const struct timer_options *options = placed->options;
	bool has_track =
		options->classic ? is_dial(placed) : !options->plain && !timer_sweeps_icon(placed);
	struct face face = {
		parts->track_center,
		parts->track,
		.path = SWEEP_RADIAL,
		.reversed = options->direction == DIRECTION_CCW,
		.drains = options->fill == FILL_DRAIN,
		.start = (float)(fmod(90 - options->start_angle, 360) / 360),
		.picture_hidden = options->plain,
	};

	if (options->shape == SHAPE_BAR)
		face.path = placed->size.y > placed->size.x ? SWEEP_UPWARD : SWEEP_ACROSS;
	if (timer_sweeps_icon(placed))
		face.picture = icon_within(sketch, placed, &face.contour);
	set_progress(sketch, &face, &placed->view);
	color_sweep(placed, &face);
	if (parts->band > 0) {
		struct face middle = face;

		middle.contour = contour_inset(face.contour, parts->band);
		middle.sweep_pixel = pixel_scale(face.sweep_pixel, options->digits ? 44 : 80);
		middle.sweep_end_pixel = 0;
		face_add(sketch->figures, &middle);
		face.contour = contour_wall(face.contour, parts->band);
	}
	if (has_track && !timer_given(placed, TIMER_OPTION_BACKGROUND))
		face.background_pixel = pixel_from_color(timer_palette(placed)->track);
	add_hand(placed, parts, &face);
	face_add(sketch->figures, &face);
	if (placed->kind == PLACED_GAUGE)
		add_overflow(sketch, placed, face);
}

/* A ring holds its icon in its hole, and a bar at its base. Neither is swept. */
static void add_inlay(struct sketch *sketch, const struct placed *placed, const struct parts *parts)
{
	float unit = placed_unit(placed);
	struct face face = {.center = placed->center};

	if (placed->options->shape == SHAPE_RING) {
		face.contour = contour_inset(contour_ellipse(placed->size.x, placed->size.y),
					     unit * RING_THICKNESS + parts->bezel / 2);
	} else {
		face.contour =
			contour_inset(contour_box(unit, unit, parts->plate.radius), parts->bezel);
		face.center =
			along_bar(placed, (unit - greater(placed->size.x, placed->size.y)) / 2);
	}
	face.picture = icon_within(sketch, placed, &face.contour);
	if (face.picture)
		face_add(sketch->figures, &face);
}

static void add_plate(struct sketch *sketch, const struct placed *placed, const struct parts *parts)
{
	const struct palette *palette = timer_palette(placed);
	struct contour contour = parts->plate;
	uint32_t pixel = pixel_from_color(timer_given(placed, TIMER_OPTION_BACKGROUND)
						  ? placed->options->background
						  : palette->plate);

	if (is_dial(placed))
		contour.thickness = 0;
	face_add_flat(sketch->figures, placed->center, contour, pixel);
	if (pixel && parts->bezel > rim_width(placed))
		face_add_flat(sketch->figures, placed->center,
			      contour_wall(contour, rim_width(placed)),
			      pixel_from_color(palette->rim));
}

static void add_digits(struct sketch *sketch, const struct placed *placed,
		       const struct parts *parts)
{
	bool outlined = parts->digits_on_sweep || timer_given(placed, TIMER_OPTION_BACKGROUND);
	struct spot most = {parts->digits_on_sweep ? placed->size.x - 3
						   : parts->digits_room.x * 1.05F,
			    placed->size.y - 4};

	if (timer_shows_digits(placed) && !timer_digits_stand_apart(placed))
		digits_add(sketch, placed, parts->digits_center, parts->digits_room, most, outlined,
			   placed->view.text);
}

static uint32_t faded(uint32_t color, float strength)
{
	return pixel_scale(pixel_from_color(color), (uint32_t)lroundf(strength * 255));
}

static void add_ripple(struct sketch *sketch, const struct placed *placed,
		       const struct parts *parts, float age, float spread)
{
	float left = 1 - between(age, 0, 1);
	float reach = sqrtf(placed->size.x * placed->size.y) * spread * (1 - left * left);
	float width = rim_width(placed) + parts->bezel * left * 1.5F;

	if (age > 0)
		face_add_flat(sketch->figures, placed->center,
			      contour_wall(contour_inset(parts->plate, -reach), width),
			      faded(timer_accent(placed), sqrtf(left)));
}

/* A flash is one rise and fall of brightness, and so is a pulse: its ripples set out together. */
static void add_finish(struct sketch *sketch, const struct placed *placed,
		       const struct parts *parts)
{
	int64_t age_ns = placed->view.finish_age_ns;

	if (age_ns < 0)
		return;
	if (placed->options->finish == FINISH_PULSE) {
		float age = (float)age_ns / (float)TIMER_FINISH_NS;

		add_ripple(sketch, placed, parts, age / 0.75F, 0.24F);
		add_ripple(sketch, placed, parts, age, 0.14F);
		sketch_changes_at(sketch, sketch->scene->now_ns);
	} else if (placed->options->finish == FINISH_FLASH && age_ns < FLASH_NS) {
		float left = 1 - (float)age_ns / (float)(int64_t)FLASH_NS;

		face_add_flat(sketch->figures, placed->center, parts->plate,
			      faded(0xffffffe6, left * left));
		sketch_changes_at(sketch, sketch->scene->now_ns);
	}
}

static void add_figures(struct sketch *sketch, const struct placed *placed)
{
	const struct timer_options *options = placed->options;
	struct parts parts = find_parts(placed);

	figures_begin_part(sketch->figures, PART_PLATE);
	if (!options->plain)
		add_plate(sketch, placed, &parts);
	figures_begin_part(sketch->figures, PART_SWEEP);
	add_sweep(sketch, placed, &parts);
	if (options->plain)
		return;
	if (options->shape == SHAPE_RING || options->shape == SHAPE_BAR)
		add_inlay(sketch, placed, &parts);
	figures_begin_part(sketch->figures, PART_DIGITS);
	add_digits(sketch, placed, &parts);
	figures_begin_part(sketch->figures, PART_FINISH);
	add_finish(sketch, placed, &parts);
	figures_begin_part(sketch->figures, PART_CAPTION);
	caption_add(sketch, placed);
}

static void measure(struct sketch *sketch, struct placed *placed)
{
	static const struct size square = {.width = {20, true}, .height = {20, true}};
	static const struct size bar = {.width = {48, true}, .height = {7, true}};

	placed->size = place_size(placed, placed->options->shape == SHAPE_BAR ? bar : square);
	caption_measure(sketch, placed);
}

const struct look timer_look = {measure, add_figures, plate_of};
