#include "daemon/config/load.h"

#include <string.h>

#include "daemon/config/builder.h"
#include "daemon/config/completion.h"

/* A name may hold dots, so the kind ends at the first and the key begins at the last. */
static int apply_override(struct builder *builder, const char *override, struct problem *problem)
{
	struct reader_sink sink = builder_sink(builder);
	char *value = settings_keep(builder->settings, override);
	char *heading = strsep(&value, "=");
	char *key = strrchr(heading, '.');
	struct problem cause;

	if (!key)
		return problem_set(problem, -EINVAL,
				   "--set %.64s: the form is SECTION.KEY=VALUE, as in "
				   "display.rotate=90 or pointer.main.trail=1",
				   override);
	*key++ = '\0';
	char *gap = strpbrk(heading, " .:");
	if (gap)
		*gap = ' ';

	int error = sink.section(builder, heading, "--set", &cause);
	if (!error)
		error = sink.key(builder, key, value, true, &cause);
	return error ? problem_set(problem, error, "--set %.64s: %s", override, cause.message) : 0;
}

static int conclude(struct builder *builder, int error, struct settings **settings,
		    struct problem *problem)
{
	if (!error)
		error = settings_complete(builder->settings, problem);
	if (error)
		settings_destroy(builder->settings);
	else
		*settings = builder->settings;
	return error;
}

int settings_load(const char *path, const char *const *overrides, size_t count,
		  struct settings **settings, struct problem *problem)
{
	struct builder builder;
	struct reader_sink sink = builder_sink(&builder);

	builder_init(&builder);
	int error = reader_read_files(path ? path : SETTINGS_DEFAULT_PATH, path != NULL, &sink,
				      problem);
	for (size_t i = 0; !error && i < count; i++)
		error = apply_override(&builder, overrides[i], problem);
	return conclude(&builder, error, settings, problem);
}

int settings_parse(const char *text, size_t length, struct settings **settings,
		   struct problem *problem)
{
	struct builder builder;
	struct reader_sink sink = builder_sink(&builder);

	builder_init(&builder);
	int error = reader_read_text("ooze.conf", text, length, &sink, problem);
	return conclude(&builder, error, settings, problem);
}
