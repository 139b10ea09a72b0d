/* A format 1 file is refused, or gives timers that can be stored in format 2, restored and run. */
#include <inttypes.h>

#include "common/digest.h"
#include "daemon/scene/kinds.h"
#include "daemon/scene/timer/timers.h"
#include "daemon/store/format-1.h"
#include "daemon/store/records.h"
#include "tests/fuzz/fuzz.h"

static const struct screen screen = {.width = 640, .height = 480, .columns = 640, .rows = 480};

static int read_icon(const char *name, struct buffer *content, void *data)
{
	buffer_append_text(content, "RGBA");
	return 0;
}

static void check_storing(const struct scene *scene)
{
	struct scene *again = scene_create(&screen, scene_kinds);
	struct buffer rows = {0};

	records_of_timers(scene, &rows);
	records_restore(again, &rows);
	assert(timers_table(again)->count == timers_table(scene)->count);
	buffer_finish(&rows);
	scene_destroy(again);
}

static void check_rows(const struct buffer *rows)
{
	struct scene *scene = scene_create(&screen, scene_kinds);

	records_restore(scene, rows);
	check_storing(scene);
	scene_advance(scene, 60 * NS_PER_SECOND);
	check_storing(scene);
	scene_destroy(scene);
}

static void check_reading(const struct buffer *file)
{
	struct buffer text = {0};
	struct buffer rows = {0};
	struct problem problem = {0};
	bool mended;

	buffer_append(&text, file->data, file->length);
	int result = format_1_identify(&text, &mended, &problem);
	if (result > 0)
		result = format_1_read(&text, read_icon, NULL, &rows, &problem);
	if (result < 0)
		fuzz_check_refusal(result, &problem);
	else
		check_rows(&rows);
	buffer_finish(&rows);
	buffer_finish(&text);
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
