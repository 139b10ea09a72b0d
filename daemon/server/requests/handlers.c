#include "daemon/server/requests/handlers.h"

#include "daemon/server/requests/fonts.h"

#define TABLE_ROW(id, handler) [REQUEST_##id] = (handler),
#define COUNT_ROW(id, handler) 0,

_Static_assert(sizeof((char[]){HANDLERS(COUNT_ROW)}) == REQUEST_COUNT, "a request has no handler");

int handle_request(struct call *call)
{
	static int (*const handlers[])(struct call * call) = {HANDLERS(TABLE_ROW)};

	return fonts_guard(call, handlers[call->request->id]);
}
