/*
 * How a timer looks. The sweep lies inside a dark plate with a light rim, and the digits are light
 * with a dark outline, so that each stands out from any picture. All of it is inside the timer's
 * box, but for the caption and the pulse.
 */
#include <math.h>

#include "daemon/render/figures/face.h"
#include "daemon/render/figures/glyphs.h"
#include "daemon/render/figures/lettering.h"
#include "daemon/render/figures/sweep.h"
#include "daemon/render/looks/timer-caption.h"

#define RING_THICKNESS 0.16F
#define ROUNDING_NS 100 /* more than a double loses of the longest duration */
#define FLASH_NS (TIMER_FINISH_NS / 2)

enum part {
	PART_PLATE,
	PART_SWEEP,
	PART_DIGITS,
	PART_FINISH,
	PART_CAPTION
};

static struct contour contour_of(const struct placed_timer *placed)
{
	struct spot size = placed->size;
	float unit = placed_unit(placed);

	switch (placed->timer->options.shape) {
	case SHAPE_ROUNDED:
		return contour_box(size.x, size.y, unit * 0.2F);
	case SHAPE_CIRCLE:
		return contour_ellipse(size.x, size.y);
	case SHAPE_RING:
		return contour_wall(contour_ellipse(size.x, size.y), unit * RING_THICKNESS);
	case SHAPE_BAR:
		return contour_box(size.x, size.y, placed->timer->options.plain ? 0 : unit * 0.28F);
	default:
		return contour_box(size.x, size.y, 0);
	}
}

static float rim_width(const struct placed_timer *placed)
{
	return greater(roundf(sqrtf(placed->size.x * placed->size.y) / 140), 1);
}

/* The plate shows this far round the sweep. */
static float bezel_width(const struct placed_timer *placed)
{
	float unit = placed_unit(placed);

	if (placed->timer->options.plain || unit < 16)
		return 0;
	if (placed->timer->options.shape == SHAPE_RING)
		return greater(roundf(unit * 0.03F), unit < 40 ? 1 : 1.5F);
	return greater(roundf(sqrtf(placed->size.x * placed->size.y) * 0.035F), 2);
}

/* An icon is never drawn larger than the screen. */
static struct sprite *icon_within(struct sketch *sketch, const struct placed_timer *placed,
				  const struct contour *contour)
{
	const char *name = placed->timer->options.icon;
	const struct image *image =
		name[0] ? object_table_find(&images_of(sketch->scene)->table, name) : NULL;
	struct spot half = contour_half_size(contour);
	struct spot limit = {between(2 * half.x, 1, (float)sketch->scene->screen.width),
			     between(2 * half.y, 1, (float)sketch->scene->screen.height)};

	return image ? sprites_icon(sketch->sprites, image, limit, sketch->scale) : NULL;
}

/* Progress goes in steps too small to see, so that a slow timer is not drawn at every frame. */
static void set_progress(struct sketch *sketch, struct face *face, const struct timer_view *view)
{
	double steps = sweep_steps(face);
	double step = floor(view->progress * steps + 0.5);

	face->progress = step / steps;
	if (view->progress_per_second > 0 && step < steps) {
		double wait_s = ((step + 0.5) / steps - view->progress) / view->progress_per_second;
		sketch_changes_at(sketch, sketch->scene->now_ns + ROUNDING_NS +
						  (int64_t)(fmin(wait_s, 1e8) * NS_PER_SECOND));
	}
}

/* A ring with something in its hole lies on a whole plate, and has a track of its own. */
static bool is_dial(const struct placed_timer *placed)
{
	const struct timer_options *options = &placed->timer->options;

	return options->shape == SHAPE_RING && !options->plain && !placed->under_goo &&
	       (options->digits || options->icon[0]);
}

static uint32_t sweep_color(const struct placed_timer *placed, bool over_icon)
{
	const struct timer_options *options = &placed->timer->options;

	if (placed->view.warning && !options->plain)
		return over_icon ? COLOR_WARNING_VEIL : COLOR_WARNING;
	return placed_color(placed, TIMER_OPTION_COLOR, options->color,
			    over_icon ? COLOR_VEIL : COLOR_SWEEP);
}

static void add_sweep(struct sketch *sketch, const struct placed_timer *placed,
		      struct contour contour)
{
	const struct timer_options *options = &placed->timer->options;
	struct face face = {
		placed->center,
		contour,
		.path = SWEEP_RADIAL,
		.reversed = options->direction == DIRECTION_CCW,
		.drains = options->fill == FILL_DRAIN,
		.start = (float)(fmod(90 - options->start_angle, 360) / 360),
		.picture_hidden = options->plain,
	};

	if (is_dial(placed) && !timer_options_given(options, TIMER_OPTION_BACKGROUND))
		face.background_pixel = pixel_from_color(COLOR_TRACK);
	if (options->shape == SHAPE_BAR)
		face.path = placed->size.y > placed->size.x ? SWEEP_UPWARD : SWEEP_ACROSS;
	else if (options->shape != SHAPE_RING)
		face.picture = icon_within(sketch, placed, &contour);
	face.sweep_pixel = pixel_from_color(sweep_color(placed, face.picture && !options->plain));
	if (!options->plain && placed->view.progress < 1) {
		face.hand_pixel =
			pixel_from_color(placed_color(placed, TIMER_OPTION_EDGE, options->edge, 0));
		face.hand_width = face.hand_pixel ? greater(bezel_width(placed) * 0.6F, 1.5F) : 0;
	}
	set_progress(sketch, &face, &placed->view);
	face_add(sketch->figures, &face);
}

/* A ring holds its icon in its hole, and a bar at its base. Neither is swept. */
static void add_inlay(struct sketch *sketch, const struct placed_timer *placed)
{
	const struct timer_options *options = &placed->timer->options;
	float unit = placed_unit(placed);
	struct face face = {.center = placed->center};

	if (options->shape == SHAPE_RING) {
		face.contour = contour_inset(contour_ellipse(placed->size.x, placed->size.y),
					     unit * RING_THICKNESS + bezel_width(placed) / 2);
	} else {
		float way = options->direction == DIRECTION_CCW ? -0.5F : 0.5F;

		face.contour =
			contour_inset(contour_box(unit, unit, unit * 0.28F), bezel_width(placed));
		face.center.x -= (placed->size.x - unit) * way;
		face.center.y += (placed->size.y - unit) * way;
	}
	face.picture = icon_within(sketch, placed, &face.contour);
	if (face.picture)
		face_add(sketch->figures, &face);
}

static void add_plate(struct sketch *sketch, const struct placed_timer *placed,
		      struct contour contour)
{
	uint32_t pixel = pixel_from_color(placed_color(
		placed, TIMER_OPTION_BACKGROUND, placed->timer->options.background, COLOR_PLATE));

	if (is_dial(placed))
		contour.thickness = 0;
	face_add_flat(sketch->figures, placed->center, contour, pixel);
	if (pixel && bezel_width(placed) > rim_width(placed))
		face_add_flat(sketch->figures, placed->center,
			      contour_wall(contour, rim_width(placed)),
			      pixel_from_color(COLOR_RIM));
}

static void add_digits(struct sketch *sketch, const struct placed_timer *placed)
{
	/* The shares of the box that the digits may take, across and down. */
	static const struct spot shares[] = {
		[SHAPE_RECT] = {0.80F, 0.40F},   [SHAPE_ROUNDED] = {0.80F, 0.40F},
		[SHAPE_CIRCLE] = {0.76F, 0.38F}, [SHAPE_RING] = {0.59F, 0.32F},
		[SHAPE_BAR] = {0.80F, 0.50F},
	};
	struct spot share = shares[placed->timer->options.shape];
	float height =
		lesser(placed->size.y * share.y,
		       placed->size.x * share.x / greater(glyphs_width(placed->view.text), 1));
	struct spot center = placed->center;

	if (height < 3)
		return;

	/* Small digits are legible only if their tops and feet lie on whole pixels. */
	height = greater(roundf(height), 7);
	center.y = roundf(center.y - height / 2) + height / 2;
	lettering_add(sketch->figures,
		      (struct lettering_look){center, height, greater(height * 0.055F, 1.1F),
					      pixel_from_color(COLOR_TEXT),
					      pixel_from_color(COLOR_TEXT_OUTLINE)},
		      placed->view.text);
}

static uint32_t faded(uint32_t color, float strength)
{
	return pixel_scale(pixel_from_color(color), (uint32_t)lroundf(strength * 255));
}

static void add_ripple(struct sketch *sketch, const struct placed_timer *placed, float age,
		       float spread)
{
	float left = 1 - between(age, 0, 1);
	float reach = sqrtf(placed->size.x * placed->size.y) * spread * (1 - left * left);
	float width = rim_width(placed) + bezel_width(placed) * left * 1.5F;

	if (age > 0)
		face_add_flat(sketch->figures, placed->center,
			      contour_wall(contour_inset(contour_of(placed), -reach), width),
			      faded(placed_accent(placed), sqrtf(left)));
}

/* A flash is one rise and fall of brightness, and so is a pulse: its ripples set out together. */
static void add_finish(struct sketch *sketch, const struct placed_timer *placed)
{
	int64_t age_ns = placed->view.finish_age_ns;

	if (age_ns < 0)
		return;
	if (placed->timer->options.finish == FINISH_PULSE) {
		float age = (float)age_ns / (float)TIMER_FINISH_NS;

		add_ripple(sketch, placed, age / 0.75F, 0.24F);
		add_ripple(sketch, placed, age, 0.14F);
		sketch_changes_at(sketch, sketch->scene->now_ns);
	} else if (placed->timer->options.finish == FINISH_FLASH && age_ns < FLASH_NS) {
		float left = 1 - (float)age_ns / (float)(int64_t)FLASH_NS;

		face_add_flat(sketch->figures, placed->center, contour_of(placed),
			      faded(0xffffffe6, left * left));
		sketch_changes_at(sketch, sketch->scene->now_ns);
	}
}

static void begin(struct sketch *sketch, const struct placed_timer *placed, enum part part)
{
	figures_begin(sketch->figures, LAYER_TIMERS, placed->timer->object.serial, part);
}

void timer_add_figures(struct sketch *sketch, const struct placed_timer *placed)
{
	const struct timer_options *options = &placed->timer->options;
	struct contour contour = contour_of(placed);

	begin(sketch, placed, PART_PLATE);
	if (!options->plain)
		add_plate(sketch, placed, contour);
	begin(sketch, placed, PART_SWEEP);
	add_sweep(sketch, placed, contour_inset(contour, bezel_width(placed)));
	if (options->plain)
		return;
	if (options->shape == SHAPE_RING || options->shape == SHAPE_BAR)
		add_inlay(sketch, placed);
	begin(sketch, placed, PART_DIGITS);
	/* An icon that is ready for use says so better than a 0 on top of it. */
	if (options->digits && !placed->under_goo &&
	    (placed->view.remaining_ns > 0 || !options->icon[0]))
		add_digits(sketch, placed);
	begin(sketch, placed, PART_FINISH);
	add_finish(sketch, placed);
	begin(sketch, placed, PART_CAPTION);
	caption_add(sketch, placed);
}
