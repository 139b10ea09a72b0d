/* How a box looks. One that was given no colour and no border is an opaque plate. */
#include <math.h>

#include "daemon/render/figures/face.h"
#include "daemon/render/looks/look.h"
#include "daemon/render/looks/palette.h"
#include "daemon/scene/widget/box.h"

static void measure(struct sketch *sketch, struct placed *placed)
{
	placed->size = place_size(placed, (struct size){.width = {20, true}, .height = {20, true}});
}

struct box_paint {
	uint32_t color;
	uint32_t border_color;
	float border;
	float radius;
};

static struct box_paint paint_of(const struct placed *placed)
{
	const struct box_widget *box = (const struct box_widget *)placed->object;
	const struct widget *widget = &box->widget;
	bool colored = widget_given(widget, BOX_OPTION_COLOR);
	bool bordered = widget_given(widget, BOX_OPTION_BORDER) && box->border.amount > 0;
	bool full = placed->placement->size.full;
	float hairline = greater(place_length(placed, (struct length){0.14, true}), 1);
	struct box_paint paint = {full ? COLOR_VEIL : COLOR_PLATE | 0xff, COLOR_TEXT, 0, 0};

	if (colored || bordered) {
		paint.color = colored ? box->color : 0;
	} else if (!full && !widget->plain) {
		paint.radius = lesser(place_length(placed, (struct length){3, true}),
				      placed_unit(placed) / 4);
		paint.border = hairline;
		paint.border_color = COLOR_RIM;
		if (placed->placement->pressable && placed->parent)
			paint.color = COLOR_BUTTON;
	}
	if (widget_given(widget, BOX_OPTION_BORDER_COLOR)) {
		paint.border = hairline;
		paint.border_color = box->border_color;
	}
	if (widget_given(widget, BOX_OPTION_BORDER))
		paint.border = bordered ? greater(roundf(place_length(placed, box->border)), 1) : 0;
	if (widget_given(widget, BOX_OPTION_RADIUS))
		paint.radius = place_length(placed, box->radius);
	return paint;
}

static struct contour outline(const struct placed *placed)
{
	return contour_box(placed->size.x, placed->size.y, paint_of(placed).radius);
}

static void add_figures(struct sketch *sketch, const struct placed *placed)
{
	if (placed->only_groups)
		return;

	struct box_paint paint = paint_of(placed);
	struct contour contour = outline(placed);

	/* The colour ends beneath an opaque border, so that it leaves neither a seam nor a fringe.
	 */
	float inset = (paint.border_color & 0xff) == 0xff ? paint.border / 2 : 0;

	face_add_flat(sketch->figures, placed->center, contour_inset(contour, inset),
		      pixel_from_color(paint.color));
	if (paint.border > 0)
		face_add_flat(sketch->figures, placed->center,
			      contour_wall(contour, lesser(paint.border, placed_unit(placed))),
			      pixel_from_color(paint.border_color));
}

const struct look box_look = {measure, add_figures, outline};
