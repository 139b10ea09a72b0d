/* Commands that are declared but not built yet. */
#include "client/ctl/commands.h"

int command_doctor(struct context *context, int argc, char **argv)
{
	return complain(STATUS_REFUSED, "not built yet");
}
