#include "daemon/scene/reference.h"

#include "protocol/error-code.h"

const struct object_type reference_type = {"reference", sizeof(struct reference),
					   .limit = SIZE_MAX};

void references_change(struct object_table *references, const char *name, int change, bool stored)
{
	if (*name == '\0')
		return;

	struct reference *reference = object_table_find(references, name);
	if (!reference)
		reference = object_table_insert(references, name, NULL);
	object_table_edit(references, reference);
	reference->count += change;
	reference->stored_count += stored ? change : 0;
	if (reference->count == 0)
		object_table_remove(references, reference);
}

bool references_are_stored(const struct object_table *references, const char *name)
{
	const struct reference *reference = object_table_find(references, name);

	return reference && reference->stored_count > 0;
}

int references_allow_removal(const struct object_table *references,
			     const struct object_table *objects, const char *pattern,
			     struct problem *problem)
{
	if (!object_table_find(objects, pattern) || !references_are_stored(references, pattern))
		return 0;
	return problem_raise(problem, ERROR_IN_USE, pattern, "a persistent timer uses the %s '%s'",
			     objects->type->noun, pattern);
}
