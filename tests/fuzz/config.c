/* Any file is a configuration, or is refused with a reason. */
#include <stdlib.h>

#include "daemon/config/load.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = fuzz_text(data, size);
	struct settings *settings = NULL;
	struct problem problem = {0};
	int result = settings_parse(text, size, &settings, &problem);

	if (result < 0)
		fuzz_check_refusal(result, &problem);
	assert((result < 0) == !settings);
	settings_destroy(settings);
	free(text);
	return 0;
}
