#include "daemon/server/requests/cone-snapshot.h"

#include <string.h>

static bool take_view(struct witness *witness)
{
	struct sight_view *view = witness->state.realm->index.view;

	if (!witness->view && view->edition >= witness->edition)
		witness->view = sight_view_hold(view);
	return witness->view != NULL;
}

void witness_init(struct witness *witness, const struct cone *cone)
{
	*witness = (struct witness){.state = cone_state(cone)};
	memcpy(witness->name, cone->object.name, sizeof(witness->name));
	witness->edition = realm_hold(witness->state.realm)->index.edition_due;
	take_view(witness);
}

void witness_finish(struct witness *witness)
{
	sight_view_release(witness->view);
	realm_release(witness->state.realm);
}

bool witness_prepare(struct witness *witness, int64_t *budget)
{
	if (!take_view(witness))
		realms_work(witness->state.realm->sight, budget);
	return take_view(witness);
}
