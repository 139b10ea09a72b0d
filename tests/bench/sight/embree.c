/* Each wall stands as a quad across the plane z = 0, in which the rays run. */
#include <embree3/rtcore.h>

#include "tests/bench/sight/bench.h"

static void *create(const struct map *map)
{
	RTCDevice device = rtcNewDevice("threads=1");
	RTCScene scene = rtcNewScene(device);
	RTCGeometry quads = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_QUAD);
	float *vertices =
		rtcSetNewGeometryBuffer(quads, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
					3 * sizeof(float), 4 * map->wall_count);
	unsigned *indices =
		rtcSetNewGeometryBuffer(quads, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT4,
					4 * sizeof(unsigned), map->wall_count);

	for (size_t i = 0; i < 4 * map->wall_count; i++) {
		size_t corner = i % 4;
		struct ooze_point end = map->points[i / 4 * 2 + (corner == 1 || corner == 2)];
		vertices[3 * i] = (float)end.x;
		vertices[3 * i + 1] = (float)end.y;
		vertices[3 * i + 2] = corner < 2 ? -0.5F : 0.5F;
		indices[i] = (unsigned)i;
	}
	rtcCommitGeometry(quads);
	rtcAttachGeometry(scene, quads);
	rtcReleaseGeometry(quads);
	rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_HIGH);
	rtcCommitScene(scene);
	rtcReleaseDevice(device);
	return scene;
}

static bool clear(void *scene, const struct line *line)
{
	struct RTCIntersectContext context;
	struct RTCRay ray = {
		.org_x = (float)line->from.x,
		.org_y = (float)line->from.y,
		.dir_x = (float)(line->to.x - line->from.x),
		.dir_y = (float)(line->to.y - line->from.y),
		.tfar = 1,
		.mask = ~0U,
	};

	rtcInitIntersectContext(&context);
	rtcOccluded1(scene, &context, &ray);
	return ray.tfar >= 0;
}

static void destroy(void *scene)
{
	rtcReleaseScene(scene);
}

const struct line_finder embree_finder = {"Embree", false, create, clear, destroy};
