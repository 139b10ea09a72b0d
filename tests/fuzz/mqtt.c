/* Any bytes are ooze-mqtt's settings, a request from the network, or a cabinet's message. */
#include <stdlib.h>

#include "client/mqtt/remote.h"
#include "client/mqtt/settings.h"
#include "client/mqtt/table.h"
#include "common/text.h"
#include "tests/fuzz/fuzz.h"

static void check_settings(const char *text, size_t size)
{
	static struct mqtt_settings settings;
	struct problem problem = {0};
	int result = mqtt_settings_parse(&settings, "mqtt.conf", text, size, &problem);

	if (result < 0) {
		fuzz_check_refusal(result, &problem);
		return;
	}
	assert(*settings.name && !strpbrk(settings.name, "/+#"));
	assert(*settings.ca_file || strncmp(settings.host, "127.", 4) == 0 ||
	       text_equal(settings.host, "localhost") || strcmp(settings.host, "::1") == 0);
}

static void check_request(const char *text, size_t size)
{
	struct problem problem = {0};

	assert(remote_judge(text, size, false, &problem) != REMOTE_PAYMENT);

	int route = remote_judge(text, size, true, &problem);
	if (route < 0)
		fuzz_check_refusal(route, &problem);
	else
		assert(strlen(text) == size && strcspn(text, "\n") + 1 >= size);
}

/* Whatever a cabinet says, it has one row, and cannot steer the terminal. */
static void check_table(const char *text)
{
	struct table table = {0};
	char *page = NULL;
	size_t size = 0;
	size_t lines = 0;
	FILE *file = open_memstream(&page, &size);

	table_take(&table, text, "online");
	table_take(&table, "ooze/a/status", text);
	table_take(&table, "ooze/a/summary", text);
	table_print(&table, file);
	fclose(file);
	for (size_t i = 0; i < size; i++) {
		assert(page[i] == '\n' || (unsigned char)page[i] >= ' ');
		lines += page[i] == '\n';
	}
	assert(lines == table.count + 1);
	table_finish(&table);
	free(page);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = fuzz_text(data, size);

	check_settings(text, size);
	check_request(text, size);
	check_table(text);
	free(text);
	return 0;
}
