/* What a state directory holds is refused, or gives timers that can be run, stored and restored. */
#include "daemon/scene/kinds.h"
#include "daemon/scene/timer/timers.h"
#include "daemon/store/records.h"
#include "tests/fuzz/fuzz.h"

static const struct screen screen = {.width = 640, .height = 480, .columns = 640, .rows = 480};

static void check_storing(const struct scene *scene)
{
	struct scene *again = scene_create(&screen, scene_kinds);
	struct buffer rows = {0};

	records_of_timers(scene, &rows);
	records_load(again, &rows);
	assert(timers_table(again)->count == timers_table(scene)->count);
	buffer_finish(&rows);
	scene_destroy(again);
}

void fuzz_check_rows(const struct buffer *rows)
{
	struct scene *scene = scene_create(&screen, scene_kinds);

	records_load(scene, rows);
	check_storing(scene);
	scene_advance(scene, 60 * NS_PER_SECOND);
	check_storing(scene);
	scene_destroy(scene);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	fuzz_format_1(data, size);
	fuzz_format_2(data, size);
	return 0;
}
