#include "client/ctl/doctor/diagnosis.h"

#include <string.h>
#include <xf86drmMode.h>

#include "client/ctl/doctor/devices.h"
#include "common/array.h"

static bool is(const char *text, const char *word)
{
	return strcmp(text, word) == 0;
}

static void describe_daemon(const struct diagnosis *diagnosis, struct buffer *text)
{
	if (diagnosis->status)
		buffer_printf(text, "version %s is running",
			      fields_text(diagnosis->status, "version"));
	else if (is(diagnosis->reason, "denied"))
		buffer_append_text(text, "only group ooze may talk to it");
	else
		buffer_append_text(text, is(diagnosis->reason, "down") ? "not running" : "silent");
	buffer_printf(text, " at %s", diagnosis->socket_path);
}

static void describe_cards(const struct diagnosis *diagnosis, struct buffer *text)
{
	const struct sysfs_cards *sysfs = &diagnosis->findings.sysfs;

	for (size_t i = 0; i < sysfs->count; i++) {
		const struct sysfs_card *card = &sysfs->cards[i];

		buffer_printf(text, "%s%s (%s)%s", i ? "; " : "", card->path, card->driver,
			      card->connector_count ? "" : ", render only");
		for (size_t j = 0; j < card->connector_count; j++)
			buffer_printf(text, ", %s %s", card->connectors[j].name,
				      card->connectors[j].connected ? "connected" : "disconnected");
	}
	if (sysfs->count == 0)
		buffer_append_text(text, "none");
}

static void describe_owner(const struct diagnosis *diagnosis, struct buffer *text)
{
	const struct findings *findings = &diagnosis->findings;

	if (is(fields_text(diagnosis->status, "output"), "primary") &&
	    !is(diagnosis->reason, "occupied"))
		buffer_append_text(text, "oozed itself");
	else if (!findings->card || findings->mastery == MASTER_ABSENT)
		buffer_append_text(text, "no KMS program: the console, or an fbdev program");
	else if (findings->holders.length > 0)
		buffer_append(text, findings->holders.data, findings->holders.length);
	else if (findings->mastery == MASTER_PRESENT)
		buffer_append_text(text,
				   "another user's KMS program; sudo oozectl doctor names it");
	else
		buffer_append_text(text, "none that this user can see; try sudo oozectl doctor");
}

static void describe_session(const struct diagnosis *diagnosis, struct buffer *text)
{
	const char *description = diagnosis->findings.session.description;

	buffer_append_text(text, description ? description : "none that this user can see");
}

static void list_planes(const struct planes *planes, struct buffer *text)
{
	static const char *const types[] = {
		[DRM_PLANE_TYPE_OVERLAY] = "overlay",
		[DRM_PLANE_TYPE_PRIMARY] = "primary",
		[DRM_PLANE_TYPE_CURSOR] = "cursor",
	};

	for (size_t type = 0; type < sizeof types / sizeof *types; type++) {
		size_t count = 0;

		buffer_printf(text, "%s%s", type ? "; " : "", types[type]);
		for (size_t i = 0; i < planes->count; i++) {
			const struct plane *plane = &planes->items[i];
			bool useless = type == DRM_PLANE_TYPE_OVERLAY && !plane->takes_argb;

			if (plane->type == type)
				buffer_printf(text, "%s %u%s", count++ ? "," : "", plane->id,
					      useless ? " (no ARGB)" : "");
		}
		buffer_append_text(text, count ? "" : " none");
	}
}

static void describe_planes(const struct diagnosis *diagnosis, struct buffer *text)
{
	const struct findings *findings = &diagnosis->findings;

	if (findings->has_planes)
		list_planes(&findings->planes, text);
	else if (*fields_text(diagnosis->status, "planes"))
		buffer_printf(text, "%s that can carry the overlay",
			      fields_text(diagnosis->status, "planes"));
	else if (!findings->card)
		buffer_append_text(text, "none");
	else
		buffer_append_text(text, "not examined: opening the card could make a starting "
					 "program fail");
}

static void describe_run(const struct diagnosis *diagnosis, struct buffer *text)
{
	const struct findings *findings = &diagnosis->findings;

	buffer_printf(text, "oozectl run is %s by kernel.yama.ptrace_scope=%d",
		      findings->can_run ? "allowed" : "forbidden", findings->ptrace_scope);
}

static void describe_helper(const struct diagnosis *diagnosis, struct buffer *text)
{
	buffer_printf(text, "ooze-lease is %senabled",
		      diagnosis->findings.has_helper ? "" : "not ");
}

static const char *predict_route(const struct findings *findings)
{
	if (findings->session.takes_window)
		return "would be ooze-window, in this session";
	if (!findings->card || findings->mastery == MASTER_ABSENT)
		return "would be the framebuffer, if there is one, until a KMS program starts";
	if (findings->overlay_count == 0)
		return "none under a KMS program: the card has no overlay plane";
	return "would be an overlay plane, lent by oozectl run or the program, or leased by "
	       "ooze-lease";
}

static void describe_route(const struct diagnosis *diagnosis, struct buffer *text)
{
	const char *output = fields_text(diagnosis->status, "output");
	const char *authority = fields_text(diagnosis->status, "authority");

	if (!diagnosis->status)
		buffer_append_text(text, predict_route(&diagnosis->findings));
	else if (!is(diagnosis->reason, "none"))
		buffer_append_text(text, "none works now");
	else if (is(output, "wayland") || is(output, "x11"))
		buffer_printf(text, "ooze-window, on %s",
			      fields_text(diagnosis->status, "connector"));
	else if (is(output, "preview"))
		buffer_append_text(text, "ooze-window, as a preview");
	else if (is(output, "fbdev"))
		buffer_printf(text, "the framebuffer, %s",
			      fields_text(diagnosis->status, "framebuffer"));
	else if (is(output, "primary"))
		buffer_printf(text, "alone on %s", fields_text(diagnosis->status, "connector"));
	else
		buffer_printf(
			text, "overlay plane %s on %s%s%s", fields_text(diagnosis->status, "plane"),
			fields_text(diagnosis->status, "connector"),
			is(authority, "none") ? "" : ", ", is(authority, "none") ? "" : authority);
}

static void describe_overlay(const struct diagnosis *diagnosis, struct buffer *text)
{
	if (!diagnosis->status)
		buffer_append_text(text, is(diagnosis->reason, "down") ? "not visible" : "unknown");
	else if (is(diagnosis->reason, "none"))
		buffer_printf(text, "visible, %sx%s", fields_text(diagnosis->status, "width"),
			      fields_text(diagnosis->status, "height"));
	else
		buffer_printf(text, "not visible, because %s",
			      fields_text(diagnosis->status, "detail"));
}

static void describe_input(const struct diagnosis *diagnosis, struct buffer *text)
{
	buffer_append_text(text, diagnosis->devices.length ? diagnosis->devices.data : "unknown");
}

static const struct {
	const char *key;
	void (*describe)(const struct diagnosis *diagnosis, struct buffer *text);
} topics[] = {
	{"daemon", describe_daemon},   {"cards", describe_cards},   {"owner", describe_owner},
	{"session", describe_session}, {"planes", describe_planes}, {"run", describe_run},
	{"helper", describe_helper},   {"route", describe_route},   {"overlay", describe_overlay},
	{"input", describe_input},
};
_Static_assert(ARRAY_LENGTH(topics) == DIAGNOSIS_TOPICS, "each topic needs its place");

static void ask_daemon(struct context *context, struct diagnosis *diagnosis)
{
	int error = context->ooze ? 0 : ooze_connect(context->socket_path, 0, &context->ooze);

	diagnosis->reason = error == -EACCES ? "denied" : error < 0 ? "down" : "silent";
	if (error < 0 || ooze_status(context->ooze) < 0)
		return;
	devices_describe(context->ooze, &diagnosis->devices);
	/* Again, since only the last reply is kept. */
	if (ooze_status(context->ooze) < 0)
		return;
	diagnosis->status = reply_fields(context->ooze);
	diagnosis->reason = fields_text(diagnosis->status, "reason");
}

void diagnosis_init(struct diagnosis *diagnosis, struct context *context)
{
	*diagnosis = (struct diagnosis){.socket_path = context->socket_path};
	ask_daemon(context, diagnosis);
	findings_gather(&diagnosis->findings, ooze_fields_text(diagnosis->status, "card"));
	for (size_t i = 0; i < DIAGNOSIS_TOPICS; i++) {
		struct buffer *text = &diagnosis->texts[i];

		topics[i].describe(diagnosis, text);
		diagnosis->topics[i] = (struct pair){topics[i].key, text->failed ? "" : text->data};
	}
}

void diagnosis_finish(struct diagnosis *diagnosis)
{
	findings_finish(&diagnosis->findings);
	buffer_finish(&diagnosis->devices);
	for (size_t i = 0; i < DIAGNOSIS_TOPICS; i++)
		buffer_finish(&diagnosis->texts[i]);
}

bool diagnosis_is_visible(const struct diagnosis *diagnosis)
{
	return is(diagnosis->reason, "none");
}
