/* The request with which ooze-window begins; protocol/window.h has the rest. */
#include "daemon/output/window/window.h"
#include "daemon/output/output.h"
#include "daemon/requests/handlers.h"

int handle_window_attach(struct call *call)
{
	int socket = call_take_fd(call);

	if (socket < 0)
		return socket;
	return window_attach(output_backend(call_screen(call)->output, &window_backend),
			     (enum window_kind)call->request->arguments[0].choice, socket,
			     !call->caller->is_draw_client, &call->problem);
}
