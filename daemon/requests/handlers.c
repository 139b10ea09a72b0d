#include "daemon/requests/handlers.h"

#include "daemon/requests/fonts.h"

#define TABLE_ROW(id, handler) [REQUEST_##id] = (handler),

int handle_request(struct call *call)
{
	static int (*const handlers[])(struct call * call) = {REQUEST_HANDLERS(TABLE_ROW)};

	if (!call_screen(call))
		return -ENOENT;
	return fonts_guard(call, handlers[call->request->id]);
}
