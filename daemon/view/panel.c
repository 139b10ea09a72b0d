#include "daemon/view/panel.h"

#include <math.h>

#include "daemon/view/rows.h"

#define DEFAULT_GAP ((struct length){2, true})
#define DEFAULT_PADDING ((struct length){3.5, true})

/* A row wraps rather than squeeze its words into less than this share of its width. */
#define NARROWEST_SHARE 0.3F

/* Lengths are rounded to pixels, so contents that must shrink do so a little further. */
#define ZOOM_MARGIN 0.96F

static const struct box_widget *box_of(const struct placed *panel)
{
	return (const struct box_widget *)panel->object;
}

static bool given(const struct placed *panel, int option)
{
	return widget_given(&box_of(panel)->widget, option);
}

static bool is_row(const struct placed *panel)
{
	return box_of(panel)->layout == LAYOUT_ROW;
}

static struct box inset(struct box box, float distance)
{
	struct spot size = box_size(box);

	return box_around(box_center(box), greater(size.x / 2 - distance, 0.5F),
			  greater(size.y / 2 - distance, 0.5F));
}

/* The most that its contents may take, if it may be `room` wide. */
static struct spot inner_size(const struct placed *panel, float room)
{
	struct spot size = panel->fits_contents ? box_size(panel->area) : panel->size;

	/* Near an edge of the screen, it rather moves than gets narrower than half of that. */
	if (panel->fits_contents)
		size.x = between(room, panel->parent ? 0 : size.x / 2, size.x);
	return box_size(inset((struct box){0, 0, size.x, size.y}, panel->padding));
}

static struct rows rows_of(const struct placed *panel, float width)
{
	return (struct rows){panel->contents, panel->content_count, is_row(panel) ? SIZE_MAX : 1,
			     width, panel->gap};
}

static void begin_panel(struct placed *panel, float zoom, const struct measurer *measurer)
{
	const struct box_widget *box = box_of(panel);

	panel->fits_contents = !placement_given(panel->placement, PLACEMENT_OPTION_SIZE);
	panel->only_groups = panel->parent && !panel->placement->pressable &&
			     !given(panel, BOX_OPTION_COLOR) && !given(panel, BOX_OPTION_BORDER) &&
			     !given(panel, BOX_OPTION_BORDER_COLOR);
	panel->gap = place_length(panel, given(panel, BOX_OPTION_GAP) ? box->gap : DEFAULT_GAP) *
		     zoom / panel->zoom;
	panel->padding = place_length(panel, given(panel, BOX_OPTION_PADDING) || panel->only_groups
						     ? box->padding
						     : DEFAULT_PADDING);
	if (!panel->fits_contents)
		place_measure(panel, measurer);
	for (size_t i = 0; i < panel->content_count; i++)
		place_begin_inside(panel->contents[i], inner_size(panel, INFINITY), zoom);
}

/* From the inside out. Returns the size of the outermost panel's contents. */
static struct spot fit_all(struct placed **tree, size_t count, bool wrap)
{
	struct spot size = {0, 0};

	for (size_t i = count; i-- > 0;) {
		struct placed *panel = tree[i];

		if (!panel->is_panel)
			continue;

		struct rows rows =
			rows_of(panel, wrap ? inner_size(panel, panel->room).x : INFINITY);
		size = rows_size(&rows);
		panel->is_empty = panel->fits_contents && size.x == 0;
		if (panel->fits_contents)
			panel->size = (struct spot){ceilf(size.x + 2 * panel->padding),
						    ceilf(size.y + 2 * panel->padding)};
	}
	return size;
}

static bool can_narrow(const struct placed *placed)
{
	return placed->kind == PLACED_TEXT || placed->fits_contents;
}

/* The width for each object that can narrow. Those that need less leave it to the others. */
static float fair_share(const struct placed *panel, float width)
{
	float share = 0;

	for (int round = 0; round < 4; round++) {
		float left = width + panel->gap;
		int wider = 0;

		for (size_t i = 0; i < panel->content_count; i++) {
			const struct placed *placed = panel->contents[i];
			float cell = placed_cell_width(placed);
			bool narrows = can_narrow(placed) && cell > share;

			wider += narrows;
			left -= cell > 0 ? panel->gap + (narrows ? 0 : cell) : 0;
		}
		if (wider == 0)
			break;
		share = greater(left / (float)wider, 0);
	}
	return greater(share, width * NARROWEST_SHARE);
}

static void narrow_contents(struct placed *panel, const struct measurer *measurer)
{
	float width = inner_size(panel, panel->room).x;
	float room = floorf(is_row(panel) ? fair_share(panel, width) : width);

	for (size_t i = 0; i < panel->content_count; i++) {
		struct placed *placed = panel->contents[i];

		placed->room = room;
		if (placed->kind == PLACED_TEXT && placed->size.x > room)
			place_measure(placed, measurer);
	}
}

/* Returns the size of the contents: first at their own widths, and then within the room. */
static struct spot measure_at(struct placed **tree, size_t count, float zoom,
			      const struct measurer *measurer)
{
	for (size_t i = 0; i < count; i++) {
		if (tree[i]->is_panel)
			begin_panel(tree[i], zoom, measurer);
		else
			place_measure(tree[i], measurer);
	}
	fit_all(tree, count, false);
	for (size_t i = 0; i < count; i++)
		if (tree[i]->is_panel)
			narrow_contents(tree[i], measurer);
	return fit_all(tree, count, true);
}

void panel_measure(struct placed **tree, size_t count, const struct measurer *measurer)
{
	struct spot size = measure_at(tree, count, 1, measurer);
	struct spot room = inner_size(tree[0], tree[0]->room);

	if (size.x > room.x || size.y > room.y)
		measure_at(tree, count, ZOOM_MARGIN * lesser(room.x / size.x, room.y / size.y),
			   measurer);
	for (size_t i = 0; i < count; i++)
		tree[0]->late |= tree[i]->late;
}

void panel_arrange(struct placed *panel)
{
	struct rows rows = rows_of(panel, inner_size(panel, panel->room).x);
	bool holds_any = false;

	rows_place(&rows, inset(placed_box(panel), panel->padding),
		   (struct spot){place_justify(box_of(panel)->justify), 0.5F});
	for (size_t i = 0; i < panel->content_count; i++)
		holds_any |= panel->contents[i]->takes_room;

	/* A column for messages shows nothing while there are none. */
	panel->shown &= holds_any || !panel->fits_contents;
	if (panel->is_empty)
		panel->opacity = 0;
}
