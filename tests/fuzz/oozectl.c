/* Any file is walls within the limits, a batch, or wob's lines, or oozectl says why not. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "client/ctl/catalogue.h"
#include "client/ctl/command.h"
#include "client/ctl/walls/wall-file.h"
#include "protocol/limit.h"
#include "tests/fuzz/fuzz.h"

static void check_walls(const uint8_t *data, size_t size)
{
	struct wall_file file = {0};
	struct problem problem = {0};
	int result = wall_file_parse((const char *)data, size, size % 2, &file, &problem);

	if (result < 0)
		fuzz_check_refusal(result, &problem);
	assert(file.plain.count % 2 == 0 && (result == 0 || file.plain.count == 0));
	for (size_t i = 0; i < file.plain.count; i++)
		assert(fabs(file.plain.points[i].x) <= LIMIT_COORDINATE &&
		       fabs(file.plain.points[i].y) <= LIMIT_COORDINATE);
	wall_file_finish(&file);
}

/* There is no daemon, so the best that a file can do is to fail to reach one. */
static int run(command_function *function, const char *name, const char *operand)
{
	struct context context = {.socket_path = FUZZ_NO_SOCKET};

	for (size_t i = 0; !context.command; i++)
		if (strcmp(catalogue[i]->name, name) == 0)
			context.command = catalogue[i];

	struct arguments arguments = {.words = (char *[]){(char *)operand, NULL},
				      .operands = {operand},
				      .table = context.command->options};
	int status = function(&context, &arguments);
	context_disconnect(&context);
	return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *path = fuzz_file(data, size);

	fuzz_command_line(data, size);
	check_walls(data, size);

	int status = run(command_batch, "batch", path);
	assert(status == STATUS_UNREACHABLE || status == STATUS_INVALID ||
	       status == STATUS_REFUSED);

	if (!freopen(path, "r", stdin))
		abort();
	status = run(command_gauge_feed, "gauge feed", "volume");
	assert(status == STATUS_UNREACHABLE || status == STATUS_INVALID || status == STATUS_DONE);
	assert(feof(stdin)); /* no line ends a feed */
	return 0;
}
