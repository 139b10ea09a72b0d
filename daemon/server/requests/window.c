/* The request with which ooze-window begins; protocol/window.h has the rest. */
#include "daemon/output/window/window.h"
#include "daemon/output/output.h"
#include "daemon/server/requests/handlers.h"

int handle_window_attach(struct call *call)
{
	int socket = call_take_fd(call);

	if (socket < 0)
		return problem_set(&call->problem, -EINVAL,
				   "no descriptor came with 'window attach'");
	return window_attach(output_backend(call->output, &window_backend),
			     (enum window_kind)call->request->arguments[0].choice, socket,
			     !call->caller->draws_only, &call->problem);
}
