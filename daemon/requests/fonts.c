#include "daemon/requests/fonts.h"

#include <string.h>

static bool needs_fonts(const struct command *command)
{
	FOR_EACH_OPTION(index, command->given) {
		const char *key = request_table[command->id].options->fields[index].name;

		if (strcmp(key, "font") == 0 || strcmp(key, "text") == 0)
			return true;
	}
	return false;
}

bool batch_awaits_fonts(struct services *services, const struct batch *batch)
{
	FOR_EACH_COMMAND(command, batch)
		if (needs_fonts(command))
			return !renderer_load_fonts(services->frame_loop->screens[0].renderer);
	return false;
}

int fonts_guard(struct call *call, int (*handler)(struct call *call))
{
	static const char *const keys[] = {"text", "label", "expired-label"};
	const struct request *request = call->request;

	if (option_set_is_empty(request->options.given))
		return handler(call);

	const char *font = request_text(request, "font");
	struct problem warning;
	int error = 0;

	warning.message[0] = '\0';
	if (font[0])
		error = renderer_check_words(font, "", &call->problem, &warning);
	for (size_t i = 0; i < ARRAY_LENGTH(keys) && !error && !warning.message[0]; i++) {
		const char *words = request_text(request, keys[i]);

		if (words[0])
			error = renderer_check_words("", words, &call->problem, &warning);
	}
	if (!error)
		error = handler(call);
	if (!error && warning.message[0])
		field_text(call_ok(call), "warning", warning.message);
	return error;
}
