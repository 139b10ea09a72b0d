#include "daemon/input/input.h"
#include "daemon/requests/handlers.h"
#include "daemon/scene/pointer/keepers.h"

int handle_device_list(struct call *call)
{
	struct input_report report;

	for (size_t i = 0; input_report(call->services->input, i, &report); i++) {
		struct buffer *fields = call_item(call);

		field_text(fields, "name", report.name);
		field_text(fields, "id", report.id);
		field_text(fields, "port", report.port);
		field_text(fields, "node", report.node);
		field_text(fields, "state", report.state);
		field_text(fields, "kind", report.kind);
		field_text(fields, "section", report.section);
		field_text(fields, "pointer", report.pointer);
		field_text(fields, "buttons", report.buttons);
		field_boolean(fields, "forward", report.forward);
		field_boolean(fields, "grabbed", report.grabbed);
		field_boolean(fields, "blocks-presses", report.blocks_presses);
		field_boolean(fields, "fault", report.fault);
		field_text(fields, "reason", report.reason);
	}
	return 0;
}

int handle_input_keep(struct call *call)
{
	keepers_set(call->scene, call->caller->connection, true);
	return 0;
}

int handle_input_release(struct call *call)
{
	keepers_set(call->scene, call->caller->connection, false);
	return 0;
}
