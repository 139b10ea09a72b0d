/* A cone as it was when a question was asked, which stays so for as long as the answer takes. */
#pragma once

#include "daemon/scene/sight/cone.h"
#include "daemon/scene/sight/wall.h"

struct witness {
	char name[LIMIT_NAME_BYTES + 1];
	struct cone_state state;
	uint64_t edition;        /* of the index: the first that has every wall declared by then */
	struct sight_view *view; /* once it is ready */
};

void witness_init(struct witness *witness, const struct cone *cone);
void witness_finish(struct witness *witness);

/* Helps the index along if need be, and returns whether the witness has its view. */
bool witness_prepare(struct witness *witness, int64_t *budget);
