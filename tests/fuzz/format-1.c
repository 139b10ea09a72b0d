/* A format 1 file is refused with a reason, or gives rows. */
#include <inttypes.h>

#include "common/digest.h"
#include "daemon/store/format-1.h"
#include "tests/fuzz/fuzz.h"

static int read_icon(const char *name, struct buffer *content, void *data)
{
	buffer_append_text(content, "RGBA");
	return 0;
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
		fuzz_check_rows(&rows);
	buffer_finish(&rows);
	buffer_finish(&text);
}

void fuzz_format_1(const uint8_t *data, size_t size)
{
	struct buffer text = {0};

	buffer_append(&text, data, size);
	buffer_append_text(&text, "\n");
	check_reading(&text);
	/* And again with a true checksum, which mutation would never find. */
	buffer_printf(&text, "end %016" PRIx64 "\n", digest_bytes(text.data, text.length));
	check_reading(&text);
	buffer_finish(&text);
}
