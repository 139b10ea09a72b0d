/* The requests on the scene as a whole. */
#include "daemon/requests/handlers.h"

int handle_clear(struct call *call)
{
	scene_clear(call->scene, call->request->arguments[0].text);
	return 0;
}

int handle_signal(struct call *call)
{
	scene_emit_named(call->scene, EVENT_SIGNAL, call_name(call));
	return 0;
}
