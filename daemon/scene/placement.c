#include "daemon/scene/placement.h"

#include <math.h>

struct space_point placement_point(const struct scene *scene, const struct placement *placement)
{
	struct space_transform whole = spaces_transform(scene, placement->space);
	double x = length_resolve(placement->at.point.x, whole.width);
	double y = length_resolve(placement->at.point.y, whole.height);
	double inset = scene->screen.safe_area;

	if (placement->at.anchor == ANCHOR_NONE || *placement->space)
		return (struct space_point){x, y};
	return (struct space_point){x + (whole.width - 2 * x) * inset,
				    y + (whole.height - 2 * y) * inset};
}

double placement_distance(const struct scene *scene, const struct placement *placement,
			  struct length length)
{
	struct space_transform whole = spaces_transform(scene, placement->space);

	return length_resolve(length, fmin(whole.width, whole.height));
}
