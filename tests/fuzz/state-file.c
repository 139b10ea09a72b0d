/* A state file is refused and adds nothing, or gives timers that can be saved, read and run. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/digest.h"
#include "daemon/scene/kinds.h"
#include "daemon/scene/timer/timers.h"
#include "daemon/store/state-file.h"
#include "protocol/limit.h"
#include "tests/fuzz/fuzz.h"

static const struct screen screen = {.width = 640, .height = 480, .columns = 640, .rows = 480};

static uint8_t *read_icon(uint64_t digest, size_t size, void *data)
{
	return size <= 4096 ? calloc(size, 1) : NULL;
}

static void check_saving(const struct scene *scene)
{
	struct scene *again = scene_create(&screen, scene_kinds);
	struct buffer text = {0};

	state_file_write(scene, &text);
	int result = state_file_read(again, text.data, text.length, read_icon, NULL, NULL);
	assert(result == 0 && timers_table(again)->count == timers_table(scene)->count);
	buffer_finish(&text);
	scene_destroy(again);
}

static void check_reading(const struct buffer *text)
{
	struct scene *scene = scene_create(&screen, scene_kinds);
	struct problem problem = {0};
	int result = state_file_read(scene, text->data, text->length, read_icon, NULL, &problem);

	if (result < 0) {
		fuzz_check_refusal(result, &problem);
		assert(timers_table(scene)->count + spaces_of(scene)->table.count +
			       images_of(scene)->table.count ==
		       0);
	} else {
		check_saving(scene);
		scene_advance(scene, 60 * NS_PER_SECOND);
		check_saving(scene);
	}
	scene_destroy(scene);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct buffer text = {0};

	buffer_append(&text, data, size);
	buffer_append_text(&text, "\n");
	check_reading(&text);
	/* And again with a true checksum, which mutation would never find. */
	buffer_printf(&text, "end %016" PRIx64 "\n", digest_bytes(text.data, text.length));
	check_reading(&text);
	buffer_finish(&text);
	return 0;
}
