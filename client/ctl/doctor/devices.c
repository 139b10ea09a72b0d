#include "client/ctl/doctor/devices.h"

#include <string.h>

#include "client/lib/fields.h"
#include "common/array.h"

static const struct ooze_fields *item_at(const struct ooze *ooze, size_t index)
{
	return ooze_message_item(ooze_reply(ooze), index);
}

static void begin_finding(struct buffer *text)
{
	buffer_append_text(text, text->length ? ". " : "");
}

/* One is enough to show, since all have the same cause. */
static bool describe_hidden_pressable(struct ooze *ooze, struct buffer *text)
{
	static const char *const listings[] = {"box list", "text list", "picture list",
					       "gauge list", "timer list"};
	const struct ooze_fields *item;

	for (size_t kind = 0; kind < ARRAY_LENGTH(listings); kind++) {
		if (ooze_request(ooze, listings[kind], NULL) < 0)
			continue;
		for (size_t i = 0; (item = item_at(ooze, i)); i++) {
			if (!*fields_text(item, "reason"))
				continue;
			buffer_printf(text, "'%s' is not shown: %s", fields_text(item, "name"),
				      fields_text(item, "reason"));
			return true;
		}
	}
	return false;
}

/* A device chooses its own name, so the line to type has only its ID, which is hexadecimal. */
static void advise_forward(const struct ooze_fields *device, struct buffer *text)
{
	const char *id = fields_text(device, "id");

	buffer_printf(text, "%s has no forward; type: printf '", fields_text(device, "name"));
	if (*fields_text(device, "section"))
		buffer_printf(text, "[device %s]", fields_text(device, "section"));
	else
		buffer_printf(text, "[device id-%.4s-%s]\\nmatch = %s", id,
			      strlen(id) > 5 ? id + 5 : "", id);
	buffer_append_text(text, "\\nforward\\n' | sudo tee -a " SYSCONFDIR
				 "/ooze/ooze.conf.d/forward.conf && oozectl reload");
}

void devices_describe(struct ooze *ooze, struct buffer *text)
{
	bool hidden = describe_hidden_pressable(ooze, text);
	const struct ooze_fields *device;
	size_t active = 0;

	if (ooze_request(ooze, "device list", NULL) < 0)
		return;
	for (size_t i = 0; (device = item_at(ooze, i)); i++) {
		bool blocks = hidden && ooze_fields_flag(device, "blocks-presses");

		active += *fields_text(device, "kind") != '\0';
		if (ooze_fields_flag(device, "fault") ||
		    (blocks && *fields_text(device, "reason"))) {
			begin_finding(text);
			buffer_printf(text, "%s: %s", fields_text(device, "name"),
				      fields_text(device, "reason"));
		} else if (blocks) {
			begin_finding(text);
			advise_forward(device, text);
		}
	}
	if (text->length == 0)
		buffer_printf(text, "%zu device%s in use", active, active == 1 ? "" : "s");
}
