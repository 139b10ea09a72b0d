/* Each wall is an edge of one static body. A ray cast stops at its first hit. */
#include <box2d/box2d.h>

#include "tests/bench/sight/bench.h"

namespace
{

struct first_hit : b2RayCastCallback {
	bool found = false;

	float ReportFixture(b2Fixture *, const b2Vec2 &, const b2Vec2 &, float) override
	{
		found = true;
		return 0;
	}
};

b2Vec2 to_vector(ooze_point point)
{
	return {static_cast<float>(point.x), static_cast<float>(point.y)};
}

void *create(const map *map)
{
	auto *world = new b2World({0, 0});
	const b2BodyDef ground;
	b2Body *body = world->CreateBody(&ground);

	for (size_t i = 0; i < map->wall_count; i++) {
		b2EdgeShape edge;
		edge.SetTwoSided(to_vector(map->points[2 * i]), to_vector(map->points[2 * i + 1]));
		body->CreateFixture(&edge, 0);
	}
	return world;
}

bool clear(void *world, const line *line)
{
	first_hit hit;

	static_cast<b2World *>(world)->RayCast(&hit, to_vector(line->from), to_vector(line->to));
	return !hit.found;
}

void destroy(void *world)
{
	delete static_cast<b2World *>(world);
}

} // namespace

const line_finder box2d_finder = {"Box2D", false, create, clear, destroy};
