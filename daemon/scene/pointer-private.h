/* What pointer.c shares with pointer-device.c. */
#pragma once

#include "daemon/scene/pointer/pointer.h"

struct pointers {
	struct object_table table;
	struct object_table sections;
	struct screen screen; /* the one that positions were worked out for */
	uint64_t spaces_revision;
};

/* Finds or makes a pointer, ready to be changed. NULL comes with a limit problem. */
struct pointer *pointers_edit(struct scene *scene, const char *name, struct problem *problem);

/* Moves its head. A pointer that was not on show starts with its trail gathered. */
void pointer_go(struct pointer *pointer, struct goo_point point, int64_t now_ns);

void pointer_set_present(struct pointer *pointer, bool present);
