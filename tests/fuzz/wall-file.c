/* Any file is a list of walls within the limits, or is refused with a reason. */
#include <math.h>
#include <stdlib.h>

#include "client/ctl/walls/wall-file.h"
#include "protocol/limit.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct wall_file file = {0};
	struct problem problem = {0};
	int result = wall_file_parse((const char *)data, size, &file, &problem);

	if (result < 0)
		fuzz_check_refusal(result, &problem);
	assert(file.point_count % 2 == 0 && (result == 0 || file.point_count == 0));
	for (size_t i = 0; i < file.point_count; i++)
		assert(fabs(file.points[i].x) <= LIMIT_COORDINATE &&
		       fabs(file.points[i].y) <= LIMIT_COORDINATE);
	free(file.points);
	return 0;
}
