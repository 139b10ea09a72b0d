#include "client/ctl/doctor/screens.h"

#include <string.h>

#include "client/ctl/doctor/advice.h"
#include "client/lib/fields.h"

/* RetroArch and SDL take the first connected monitor of the first card that has one. */
static bool comes_first(const struct ooze_fields *screen, const struct ooze_fields *game)
{
	int order = strverscmp(fields_text(screen, "card"), fields_text(game, "card"));

	return *fields_text(screen, "connector") && *fields_text(screen, "card") &&
	       strcmp(fields_text(screen, "reason"), "no-screen") != 0 &&
	       (order < 0 || (order == 0 && ooze_fields_number(screen, "order", 0) <
						    ooze_fields_number(game, "order", 0)));
}

struct screens_diagnosis screens_diagnose(struct ooze *ooze, const struct findings *findings)
{
	struct screens_diagnosis found = {0};
	const struct ooze_fields *screen;

	if (!ooze || ooze_screen_list(ooze, NULL, NULL) < 0)
		return found;
	for (size_t i = 1; (screen = ooze_message_item(ooze_reply(ooze), i)); i++) {
		bool first = comes_first(screen, ooze_message_item(ooze_reply(ooze), 0));
		bool visible = ooze_fields_flag(screen, "visible");

		buffer_printf(&found.text, "%s%s%s%s is ", i > 1 ? "; " : "",
			      fields_text(screen, "name"),
			      *fields_text(screen, "connector") ? " on " : "",
			      fields_text(screen, "connector"));
		if (visible)
			buffer_printf(&found.text, "visible, %sx%s", fields_text(screen, "width"),
				      fields_text(screen, "height"));
		else
			buffer_printf(&found.text, "not visible, because %s",
				      fields_text(screen, "detail"));
		if (first)
			buffer_append_text(&found.text, ", and comes before the game's screen");
		if (!found.advice && (first || !visible))
			found.advice = doctor_advise_screen(fields_text(screen, "reason"), first,
							    findings);
	}
	return found;
}
