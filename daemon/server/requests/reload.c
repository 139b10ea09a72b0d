#include "daemon/server/requests/handlers.h"

int handle_reload(struct call *call)
{
	const struct services *services = call->services;

	return services->reload(services->reload_data, &call->problem);
}
