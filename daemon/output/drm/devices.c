#include "daemon/output/drm/devices.h"

#include <stdio.h>
#include <string.h>

#include "common/array.h"
#include "common/text.h"
#include "daemon/log.h"

#define FIRST_FBDEV "/dev/fb0"

enum score {
	SCORE_UNFIT,
	SCORE_DISCONNECTED,
	SCORE_CONNECTED,
	SCORE_LIT,
	SCORE_PROGRAM,
};

static bool is_named(const struct sysfs_card *card, const char *name)
{
	const struct driver *driver = driver_find(name);

	return text_equal(name, card->driver) ||
	       (driver->name && driver == driver_find(card->driver)) ||
	       text_equal(name, strrchr(card->path, '/') + 1) ||
	       (*name == '/' && sysfs_is_same_device(name, card->path));
}

/* The other screen that names this connector, or NULL. */
static const struct screen_claim *find_claim(const struct output_settings *settings,
					     const char *connector)
{
	for (size_t i = 0; i < ARRAY_LENGTH(settings->claims); i++)
		if (text_equal(settings->claims[i].connector, connector))
			return &settings->claims[i];
	return NULL;
}

static bool allows_connector(const struct output_settings *settings, const char *name)
{
	return *settings->connector ? text_equal(settings->connector, name)
				    : !find_claim(settings, name);
}

/* Whether another screen names the card, or the framebuffer, and no connector of it. */
static bool is_claimed(const struct output_settings *settings, const struct sysfs_card *card,
		       const char *framebuffer)
{
	for (size_t i = 0; i < ARRAY_LENGTH(settings->claims); i++) {
		const struct screen_claim *claim = &settings->claims[i];

		if (!*claim->connector && ((card && *claim->card && is_named(card, claim->card)) ||
					   (*claim->framebuffer &&
					    sysfs_is_same_device(claim->framebuffer, framebuffer))))
			return true;
	}
	return false;
}

int devices_score_card(const struct sysfs_card *card, const struct output_settings *settings)
{
	int best = SCORE_UNFIT;

	if ((*settings->card && !is_named(card, settings->card)) ||
	    (!*settings->connector && is_claimed(settings, card, card->framebuffer)) ||
	    (*settings->framebuffer &&
	     !sysfs_is_same_device(settings->framebuffer, card->framebuffer)))
		return SCORE_UNFIT;
	for (size_t i = 0; i < card->connector_count; i++) {
		const struct sysfs_connector *connector = &card->connectors[i];
		int score = !connector->connected ? SCORE_DISCONNECTED
			    : connector->enabled  ? SCORE_LIT
						  : SCORE_CONNECTED;

		if (allows_connector(settings, connector->name) && score > best)
			best = score;
	}
	return best;
}

static int best_score(const struct sysfs_cards *sysfs, const struct output_settings *settings)
{
	int best = SCORE_UNFIT;

	for (size_t i = 0; i < sysfs->count; i++) {
		int score = devices_score_card(&sysfs->cards[i], settings);

		best = score > best ? score : best;
	}
	return best;
}

static bool card_is_outdated(const struct devices *devices, const struct sysfs_cards *sysfs,
			     const struct output_settings *settings)
{
	for (size_t i = 0; i < sysfs->count; i++) {
		const struct sysfs_card *entry = &sysfs->cards[i];
		int score = devices_score_card(entry, settings);

		/* Between two programs a screen is unlit, and that is no reason to leave it. */
		if (entry->number == devices->card->number)
			return score == SCORE_UNFIT ||
			       (score == SCORE_DISCONNECTED && best_score(sysfs, settings) > score);
	}
	return true;
}

/* Empty if the settings allow none. */
static const char *bare_fbdev_path(const struct output_settings *settings)
{
	const char *path = *settings->framebuffer ? settings->framebuffer : FIRST_FBDEV;

	return *settings->card || *settings->connector || is_claimed(settings, NULL, path) ? ""
											   : path;
}

bool devices_are_outdated(const struct devices *devices, const struct output_settings *settings)
{
	struct sysfs_cards sysfs;

	if (!output_settings_use_devices(settings) || (!devices->card && !devices->fbdev))
		return true;
	sysfs_read_cards(&sysfs);
	if (devices->card)
		return card_is_gone(devices->card) || card_is_outdated(devices, &sysfs, settings);
	return best_score(&sysfs, settings) > SCORE_UNFIT ||
	       strcmp(devices->fbdev->path, bare_fbdev_path(settings)) != 0;
}

static void note_failure(struct devices *devices, const char *path, int error)
{
	if (error == -EACCES || error == -EPERM)
		devices->obstacle = REASON_NO_PERMISSION;
	if (error != -ENOENT && error != devices->logged_error)
		log_warning("display: cannot open %s: %s", path, strerror(-error));
	devices->logged_error = error;
}

static void open_fbdev(struct devices *devices, const char *path)
{
	int error = fbdev_open(path, &devices->fbdev);

	if (error < 0)
		note_failure(devices, path, error);
	else /* Without it, the console passed for a program. */
		devices->head_had_program = false;
}

/* Of equally suitable cards, the first with an overlay plane; else simply the first. */
static void open_card(struct devices *devices, const struct sysfs_cards *sysfs,
		      const struct output_settings *settings)
{
	int best = best_score(sysfs, settings);

	for (size_t i = 0; i < sysfs->count; i++) {
		const struct sysfs_card *entry = &sysfs->cards[i];
		struct card *card;

		if (devices_score_card(entry, settings) != best)
			continue;
		int error = card_open(entry, &card);
		if (error < 0) {
			note_failure(devices, entry->path, error);
			continue;
		}
		if (!devices->card || card_has_overlay(card)) {
			card_close(devices->card);
			devices->card = card;
		} else {
			card_close(card);
		}
		if (card_has_overlay(devices->card))
			return;
	}
}

/* An fbdev that belongs to a card is of no use without it: nothing would tell when it is hidden. */
static bool is_bare(const struct sysfs_cards *sysfs, const char *path)
{
	for (size_t i = 0; i < sysfs->count; i++)
		if (sysfs_is_same_device(path, sysfs->cards[i].framebuffer))
			return false;
	return true;
}

static void list_connectors(const struct sysfs_cards *sysfs, char list[CONNECTOR_LIST_BYTES])
{
	for (const struct sysfs_card *card = sysfs->cards; card < sysfs->cards + sysfs->count;
	     card++)
		for (size_t i = 0; i < card->connector_count; i++)
			snprintf(list + strlen(list), CONNECTOR_LIST_BYTES - strlen(list), "%s%s",
				 *list ? ", " : "", card->connectors[i].name);
}

void devices_open(struct devices *devices, const struct output_settings *settings)
{
	struct sysfs_cards sysfs;

	devices->obstacle =
		output_settings_use_devices(settings) ? REASON_NO_DEVICE : REASON_HEADLESS;
	if (devices->obstacle == REASON_HEADLESS || (devices->card && devices->fbdev))
		return;
	sysfs_read_cards(&sysfs);
	devices->connectors[0] = '\0';
	if (*settings->connector && best_score(&sysfs, settings) == SCORE_UNFIT)
		list_connectors(&sysfs, devices->connectors);
	if (!devices->card && best_score(&sysfs, settings) > SCORE_UNFIT)
		open_card(devices, &sysfs, settings);
	else if (!devices->card && !devices->fbdev && *bare_fbdev_path(settings) &&
		 is_bare(&sysfs, bare_fbdev_path(settings)))
		open_fbdev(devices, bare_fbdev_path(settings));
	/* A card's fbdev appears only once a monitor has. */
	for (size_t i = 0; devices->card && i < sysfs.count; i++)
		if (sysfs.cards[i].number == devices->card->number && *sysfs.cards[i].framebuffer)
			open_fbdev(devices, sysfs.cards[i].framebuffer);
}

void devices_close(struct devices *devices)
{
	fbdev_close(devices->fbdev);
	card_close(devices->card);
	*devices = (struct devices){0};
}

static enum content read_primary_content(struct devices *devices, const struct head *head)
{
	if (!head->framebuffer_id)
		return CONTENT_NOTHING;
	return devices->fbdev && console_is_shown(&devices->console, devices->card, devices->fbdev,
						  head->framebuffer_id, devices->has_master)
		       ? CONTENT_CONSOLE
		       : CONTENT_PROGRAM;
}

static int score_head(struct devices *devices, const struct head *head, uint32_t own_framebuffer_id)
{
	struct plane_stack stack;

	if (!head->connected)
		return SCORE_DISCONNECTED;
	if (!head->width)
		return SCORE_CONNECTED;
	if (read_primary_content(devices, head) == CONTENT_PROGRAM)
		return SCORE_PROGRAM;
	card_read_stack(devices->card, head, own_framebuffer_id, &stack);
	return stack.has_overlays ? SCORE_PROGRAM : SCORE_LIT;
}

static void note_other_head(struct other_heads *others, const struct head *head, int score,
			    const struct screen_claim *claim)
{
	others->connected |= head->connected;
	others->crtcs |= head->crtc_id ? UINT32_C(1) << head->crtc_index : 0;
	if (score == SCORE_PROGRAM)
		*(claim && claim->secondary ? &others->spare_lit : &others->program) = true;
}

/* Once a screen has shown a program, the overlay stays on it for as long as it is connected. */
static void choose_head(struct devices *devices, const struct output_settings *settings,
			uint32_t own_framebuffer_id)
{
	struct head heads[SYSFS_CONNECTORS_MAX];
	size_t count = card_list_heads(devices->card, heads);
	int scores[SYSFS_CONNECTORS_MAX];
	struct head chosen = {0};
	int best = SCORE_UNFIT;

	for (size_t i = 0; i < count; i++) {
		bool current = heads[i].connector_id == devices->head.connector_id;
		int score = scores[i] = score_head(devices, &heads[i], own_framebuffer_id);

		if (current && devices->head_had_program && heads[i].connected)
			score = SCORE_PROGRAM;
		if (allows_connector(settings, heads[i].name) &&
		    (score > best || (score == best && current))) {
			best = score;
			chosen = heads[i];
		}
	}
	devices->head = chosen;
	devices->head_had_program = best == SCORE_PROGRAM;
	devices->others = (struct other_heads){0};
	for (size_t i = 0; i < count; i++)
		if (heads[i].connector_id != chosen.connector_id)
			note_other_head(&devices->others, &heads[i], scores[i],
					find_claim(settings, heads[i].name));
}

static void survey_bare_fbdev(struct devices *devices)
{
	devices->head = (struct head){
		.connected = true,
		.width = (int)devices->fbdev->variable.xres,
		.height = (int)devices->fbdev->variable.yres,
	};
	devices->content = CONTENT_CONSOLE;
}

void devices_survey(struct devices *devices, const struct output_settings *settings,
		    uint32_t own_framebuffer_id, bool thorough)
{
	struct head *head = &devices->head;
	struct head before = *head;

	if (devices->fbdev && fbdev_refresh(devices->fbdev) < 0) {
		fbdev_close(devices->fbdev);
		devices->fbdev = NULL;
	}
	if (!devices->card) {
		if (devices->fbdev)
			survey_bare_fbdev(devices);
		return;
	}
	devices->has_master = devices->fbdev && fbdev_card_has_master(devices->fbdev->fd);
	card_read_crtc(devices->card, head);
	thorough |= !head->width || head->asleep || head->width != before.width ||
		    head->height != before.height;
	if (thorough) {
		choose_head(devices, settings, own_framebuffer_id);
		devices->stack.zpos_known = 0;
	}
	enum content primary = read_primary_content(devices, head);
	if (thorough || primary != CONTENT_PROGRAM || devices->content != CONTENT_PROGRAM)
		card_read_stack(devices->card, head, own_framebuffer_id, &devices->stack);
	devices->content = devices->stack.has_overlays ? CONTENT_PROGRAM : primary;
	/* A program's buffers go when it does, so a picture is the next best sign of a master. */
	if (!devices->fbdev)
		devices->has_master = devices->content != CONTENT_NOTHING;
}
