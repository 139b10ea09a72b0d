/* `doctor`: who owns the screen, and what to do next. */
#include "client/ctl/command.h"
#include "client/ctl/doctor/advice.h"
#include "client/ctl/doctor/diagnosis.h"
#include "client/ctl/doctor/screens.h"

int command_doctor(struct context *context, const struct arguments *arguments)
{
	struct diagnosis diagnosis;
	struct pair pairs[DIAGNOSIS_TOPICS + 2];
	size_t count = DIAGNOSIS_TOPICS;

	diagnosis_init(&diagnosis, context);
	memcpy(pairs, diagnosis.topics, sizeof(diagnosis.topics));

	bool visible = diagnosis_is_visible(&diagnosis);
	bool answers = diagnosis.status != NULL;
	const char *advice = doctor_advise(diagnosis.reason, &diagnosis.findings);
	struct screens_diagnosis screens =
		screens_diagnose(answers ? context->ooze : NULL, &diagnosis.findings);

	if (screens.text.length > 0)
		pairs[count++] = (struct pair){"screens", screens.text.data};
	pairs[count++] = (struct pair){"next", visible && screens.advice ? screens.advice : advice};

	int status = print_report(context, pairs, count);
	buffer_finish(&screens.text);
	diagnosis_finish(&diagnosis);
	return status != STATUS_DONE || (visible && !screens.advice) ? status : STATUS_NO;
}
