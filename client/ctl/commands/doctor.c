/* `doctor`: who owns the screen, and what to do next. */
#include "client/ctl/command.h"
#include "client/ctl/doctor/advice.h"
#include "client/ctl/doctor/diagnosis.h"
#include "common/array.h"

int command_doctor(struct context *context, const struct arguments *arguments)
{
	struct diagnosis diagnosis;
	struct pair pairs[DIAGNOSIS_TOPICS + 1];

	diagnosis_init(&diagnosis, context);
	memcpy(pairs, diagnosis.topics, sizeof(diagnosis.topics));
	pairs[DIAGNOSIS_TOPICS] =
		(struct pair){"next", doctor_advise(diagnosis.reason, &diagnosis.findings)};

	int status = print_report(context, pairs, ARRAY_LENGTH(pairs));
	bool visible = diagnosis_is_visible(&diagnosis);
	diagnosis_finish(&diagnosis);
	return status != STATUS_DONE || visible ? status : STATUS_NO;
}
