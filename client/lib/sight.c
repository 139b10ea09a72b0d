/* ooze_sight_*: the daemon's geometry behind a checked interface, with walls kept by name. */
#include <errno.h>
#include <limits.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "client/ooze-sight.h"
#include "protocol/limit.h"
#include "sight/index/index.h"
#include "sight/probe.h"
#include "sight/region.h"

_Static_assert((int)OOZE_SIGHT_SEEN == SIGHT_SEEN && (int)OOZE_SIGHT_BLOCKED == SIGHT_BLOCKED &&
		       (int)OOZE_SIGHT_OUT_OF_RANGE == SIGHT_OUT_OF_RANGE &&
		       (int)OOZE_SIGHT_OUTSIDE_ARC == SIGHT_OUTSIDE_ARC,
	       "verdicts are handed out as reasons");
_Static_assert(sizeof(struct ooze_point) == sizeof(struct sight_point) &&
		       offsetof(struct ooze_point, y) == offsetof(struct sight_point, y),
	       "vertices are handed out as they are");

struct named_walls {
	char name[LIMIT_NAME_BYTES + 1]; /* first, so that a bare name is a key too */
	struct sight_run **runs;
	size_t run_count;
	size_t run_capacity;
	size_t segment_count;
};

struct ooze_sight {
	struct sight_index index;
	void *names; /* a tsearch() tree of struct named_walls */
	size_t segment_count;
	struct sight_region region;
	struct sight_point *vertices;
	size_t vertex_capacity;
	union { /* too large for the stack of a small thread */
		struct sight_probe probe;
		struct sight_survey survey;
	};
};

int ooze_sight_create(struct ooze_sight **sight)
{
	if (!sight)
		return -EINVAL;

	struct ooze_sight *created = calloc(1, sizeof(*created));
	if (!created || sight_index_init(&created->index) < 0) {
		free(created);
		return -ENOMEM;
	}
	*sight = created;
	return 0;
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(a, b);
}

static struct named_walls *find_walls(const struct ooze_sight *sight, const char *name)
{
	struct named_walls *const *found = tfind(name, &sight->names, compare_names);

	return found ? *found : NULL;
}

static void empty_walls(struct ooze_sight *sight, struct named_walls *walls)
{
	for (size_t i = 0; i < walls->run_count; i++) {
		sight_index_remove(&sight->index, walls->runs[i]);
		sight_run_release(walls->runs[i]);
	}
	sight->segment_count -= walls->segment_count;
	walls->run_count = 0;
	walls->segment_count = 0;
}

static void destroy_walls(struct ooze_sight *sight, struct named_walls *walls)
{
	empty_walls(sight, walls);
	tdelete(walls, &sight->names, compare_names);
	free(walls->runs);
	free(walls);
}

void ooze_sight_destroy(struct ooze_sight *sight)
{
	if (!sight)
		return;
	while (sight->names)
		destroy_walls(sight, *(struct named_walls **)sight->names);
	sight_index_finish(&sight->index);
	sight_region_finish(&sight->region);
	free(sight->vertices);
	free(sight);
}

static struct named_walls *create_walls(struct ooze_sight *sight, const char *name)
{
	struct named_walls *walls = calloc(1, sizeof(*walls));

	if (!walls)
		return NULL;
	memcpy(walls->name, name, strlen(name) + 1);
	if (tsearch(walls, &sight->names, compare_names))
		return walls;
	free(walls);
	return NULL;
}

/* The walls of a name, made if need be, with room for one more run. */
static struct named_walls *open_walls(struct ooze_sight *sight, const char *name)
{
	struct named_walls *walls = find_walls(sight, name);

	if (!walls)
		walls = create_walls(sight, name);
	if (!walls || walls->run_count < walls->run_capacity)
		return walls;

	size_t capacity = walls->run_capacity * 2 + 1;
	struct sight_run **runs = reallocarray(walls->runs, capacity, sizeof(void *));
	if (runs) {
		walls->runs = runs;
		walls->run_capacity = capacity;
		return walls;
	}
	if (walls->run_count == 0)
		destroy_walls(sight, walls);
	return NULL;
}

static int check_number(double number, double lowest)
{
	if (number >= lowest && number <= LIMIT_COORDINATE)
		return 0;
	return isfinite(number) && (number > 0 || lowest < 0) ? -E2BIG : -EINVAL;
}

static inline int check_point(struct ooze_point point)
{
	int error = check_number(point.x, -LIMIT_COORDINATE);

	return error ? error : check_number(point.y, -LIMIT_COORDINATE);
}

static int check_points(const struct ooze_point *points, size_t count)
{
	int error = points || count == 0 ? 0 : -EINVAL;

	for (size_t i = 0; i < count && !error; i++)
		error = check_point(points[i]);
	return error;
}

static struct sight_point point_at(const void *points, size_t index)
{
	const struct ooze_point *point = (const struct ooze_point *)points + index;

	return (struct sight_point){point->x, point->y};
}

static int put_walls(struct ooze_sight *sight, const char *name, const struct ooze_point *points,
		     size_t count, unsigned flags, bool replace)
{
	static const enum sight_joining joinings[] = {
		[0] = SIGHT_JOIN_OPEN,
		[OOZE_WALL_CLOSED] = SIGHT_JOIN_CLOSED,
		[OOZE_WALL_SEGMENTS] = SIGHT_JOIN_PAIRS,
	};

	if (!sight || !name || !*name || strlen(name) > LIMIT_NAME_BYTES || count < 2 ||
	    flags >= ARRAY_LENGTH(joinings) || (flags == OOZE_WALL_SEGMENTS && count % 2))
		return -EINVAL;
	int error = check_points(points, count);
	if (error)
		return error;

	struct named_walls *walls = find_walls(sight, name);
	size_t present = walls ? walls->segment_count : 0;
	size_t staying = sight->segment_count - (replace ? present : 0);
	if (sight_segment_count(count, joinings[flags]) > LIMIT_WALLS - staying)
		return -E2BIG;

	struct sight_run *run = sight_run_create(name, replace ? 0 : present, points, point_at,
						 count, joinings[flags]);
	if (!run)
		return -ENOMEM;
	walls = open_walls(sight, name);
	if (!walls) {
		sight_run_release(run);
		return -ENOMEM;
	}
	if (replace)
		empty_walls(sight, walls);
	walls->runs[walls->run_count++] = run;
	walls->segment_count += run->count;
	sight->segment_count += run->count;
	sight_index_add(&sight->index, run);
	return 0;
}

int ooze_sight_wall_set(struct ooze_sight *sight, const char *name, const struct ooze_point *points,
			size_t count, unsigned flags)
{
	return put_walls(sight, name, points, count, flags, true);
}

int ooze_sight_wall_add(struct ooze_sight *sight, const char *name, const struct ooze_point *points,
			size_t count, unsigned flags)
{
	return put_walls(sight, name, points, count, flags, false);
}

int ooze_sight_wall_remove(struct ooze_sight *sight, const char *name)
{
	if (!sight || !name)
		return -EINVAL;

	struct named_walls *walls = find_walls(sight, name);
	if (!walls)
		return -ENOENT;
	destroy_walls(sight, walls);
	return 0;
}

static inline int update_index(struct ooze_sight *sight)
{
	int64_t budget = SIGHT_BUDGET_UNLIMITED;

	if (!sight)
		return -EINVAL;
	return sight_index_is_current(&sight->index) ? 0
						     : sight_index_update(&sight->index, &budget);
}

static int check_cone(const struct ooze_cone *cone)
{
	if (!cone || !isfinite(cone->facing) || !(cone->fov >= 0 && cone->fov <= 360))
		return -EINVAL;

	int error = check_point(cone->eye);
	return error ? error : check_number(cone->range, 0);
}

static int prepare(struct ooze_sight *sight, const struct ooze_cone *cone, struct sight_cone *shape)
{
	int error = check_cone(cone);

	if (error)
		return error;
	*shape = sight_cone_make(point_at(&cone->eye, 0), cone->facing, cone->fov, cone->range);
	return update_index(sight);
}

int ooze_sight_line_clear(struct ooze_sight *sight, struct ooze_point from, struct ooze_point to)
{
	int64_t budget = SIGHT_BUDGET_UNLIMITED;
	int error = check_point(from);

	if (!error)
		error = check_point(to);
	if (!error)
		error = update_index(sight);
	if (error)
		return error;
	return sight_view_clear(sight->index.view, point_at(&from, 0), point_at(&to, 0), &budget);
}

int ooze_sight_explain(struct ooze_sight *sight, const struct ooze_cone *cone,
		       struct ooze_point point, double radius, const char **wall, size_t *segment)
{
	int64_t budget = SIGHT_BUDGET_UNLIMITED;
	struct sight_cone shape;
	int error = check_point(point);

	if (!error)
		error = check_number(radius, 0);
	if (!error)
		error = prepare(sight, cone, &shape);
	if (error)
		return error;

	struct sight_disc disc = {{point.x, point.y}, radius};
	enum sight_verdict verdict =
		sight_probe_start(&sight->probe, sight->index.view, &shape, disc, &budget);
	if (verdict == SIGHT_BLOCKED && (wall || segment)) {
		const struct sight_wall *blocker = sight_probe_blocker(&sight->probe, &budget);
		if (wall)
			*wall = blocker->run->name;
		if (segment)
			*segment = blocker->number;
	}
	return (int)verdict;
}

int ooze_sight_sees(struct ooze_sight *sight, const struct ooze_cone *cone, struct ooze_point point,
		    double radius)
{
	int reason = ooze_sight_explain(sight, cone, point, radius, NULL, NULL);

	return reason < 0 ? reason : reason == OOZE_SIGHT_SEEN;
}

int ooze_sight_sees_many(struct ooze_sight *sight, const struct ooze_cone *cone,
			 const struct ooze_point *points, size_t count, unsigned char *seen)
{
	int64_t budget = SIGHT_BUDGET_UNLIMITED;
	struct sight_cone shape;
	int error = count > INT_MAX ? -E2BIG : check_points(points, count);

	if (!error)
		error = seen || count == 0 ? prepare(sight, cone, &shape) : -EINVAL;
	if (error)
		return error;

	int total = 0;
	for (size_t i = 0; i < count; i++) {
		seen[i] = sight_probe_point(sight->index.view, &shape, point_at(points, i),
					    &budget) == SIGHT_SEEN;
		total += seen[i];
	}
	return total;
}

/* Appends to the `count` vertices that there are, and returns how many that makes. */
static int trace_outline(struct ooze_sight *sight, size_t count)
{
	for (size_t i = 0; i < sight->region.count; i++) {
		if (count + SIGHT_PIECE_VERTICES_MAX > sight->vertex_capacity) {
			size_t capacity = 2 * (count + SIGHT_PIECE_VERTICES_MAX);
			if (capacity > INT_MAX)
				return -E2BIG;

			void *grown =
				reallocarray(sight->vertices, capacity, sizeof(*sight->vertices));
			if (!grown)
				return -ENOMEM;
			sight->vertices = grown;
			sight->vertex_capacity = capacity;
		}

		count += sight_region_vertices(&sight->region, i, sight->vertices + count);
	}
	return (int)count;
}

static int append_region(struct ooze_sight *sight, const struct ooze_cone *cone, size_t count)
{
	int64_t budget = SIGHT_BUDGET_UNLIMITED;
	struct sight_cone shape;
	int error = prepare(sight, cone, &shape);
	if (error)
		return error;

	sight_survey_init(&sight->survey, &sight->region, sight->index.view, &shape, 0);
	error = sight_survey_run(&sight->survey, &budget);
	return error ? error : trace_outline(sight, count);
}

int ooze_sight_regions(struct ooze_sight *sight, const struct ooze_cone *cones, size_t count,
		       const struct ooze_point **vertices, size_t *ends, double *areas)
{
	int result = sight && vertices && (count == 0 || (cones && ends)) ? 0 : -EINVAL;

	for (size_t i = 0; i < count && result == 0; i++)
		result = check_cone(&cones[i]);
	for (size_t i = 0; i < count && result >= 0; i++) {
		result = append_region(sight, &cones[i], (size_t)result);
		if (result >= 0)
			ends[i] = (size_t)result;
		if (result >= 0 && areas)
			areas[i] = sight->region.area;
	}
	if (result >= 0)
		*vertices = (const struct ooze_point *)sight->vertices;
	return result;
}

int ooze_sight_region(struct ooze_sight *sight, const struct ooze_cone *cone,
		      const struct ooze_point **vertices, double *area)
{
	return ooze_sight_regions(sight, cone, 1, vertices, &(size_t){0}, area);
}
