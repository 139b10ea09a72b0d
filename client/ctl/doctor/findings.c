#include "client/ctl/doctor/findings.h"

#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#include "client/ctl/doctor/machine.h"
#include "common/drm/holders.h"
#include "common/io.h"
#include "common/text.h"
#include "protocol/lease.h"

/* A program that is starting opens and closes the card, and is master only now and then. */
#define STEADY_CHECKS 30
#define STEADY_CHECK_US 10000

static int count_lit(const struct sysfs_card *card)
{
	int score = card->connector_count > 0;

	for (size_t i = 0; i < card->connector_count; i++)
		score += card->connectors[i].connected + card->connectors[i].enabled;
	return score;
}

static const struct sysfs_card *choose_card(const struct sysfs_cards *sysfs, const char *path)
{
	const struct sysfs_card *chosen = NULL;

	for (const struct sysfs_card *card = sysfs->cards; card < sysfs->cards + sysfs->count;
	     card++) {
		if (path && strcmp(path, card->path) == 0)
			return card;
		if (count_lit(card) > (chosen ? count_lit(chosen) : 0))
			chosen = card;
	}
	return chosen;
}

struct holder_list {
	struct buffer *text;
	pid_t last;
};

static bool list_holder(pid_t pid, int fd, void *data)
{
	struct holder_list *list = data;
	char path[32];
	char name[32];
	char printable[sizeof name * 4];
	struct stat status;

	snprintf(path, sizeof path, "/proc/%d/comm", pid);
	bool known = io_read_text(path, name, sizeof name) > 0 && stat(path, &status) == 0;
	name[strcspn(name, "\n")] = '\0';
	if (!known || pid == 1 || pid == list->last || strcmp(name, "oozed") == 0)
		return false;

	const struct passwd *user = getpwuid(status.st_uid);
	text_make_printable(printable, sizeof printable, name);
	buffer_printf(list->text, "%s%s (process %d, user %s)", list->last ? ", " : "", printable,
		      pid, user ? user->pw_name : "unknown");
	list->last = pid;
	return false;
}

static bool has_steady_master(int fbdev)
{
	for (int i = 0; i < STEADY_CHECKS && fbdev_card_has_master(fbdev); i++)
		usleep(STEADY_CHECK_US);
	return fbdev_card_has_master(fbdev);
}

int findings_open_card(const struct findings *findings)
{
	int fbdev = findings->card ? open(findings->card->framebuffer, O_RDONLY | O_CLOEXEC) : -1;
	if (fbdev < 0)
		return findings->card ? -errno : -ENODEV;

	bool steady = has_steady_master(fbdev);
	close(fbdev);
	if (!steady)
		return -EAGAIN;

	int card = open(findings->card->path, O_RDWR | O_CLOEXEC);
	if (card < 0)
		return -errno;
	drmDropMaster(card);
	drmSetClientCap(card, DRM_CLIENT_CAP_UNIVERSAL_PLANES, 1);
	return card;
}

static void read_planes(struct findings *findings)
{
	const struct plane *ranked[PLANES_MAX];
	int card = findings_open_card(findings);

	if (card < 0)
		return;
	planes_read(card, &findings->planes);
	close(card);
	findings->has_planes = true;
	findings->overlay_count = (int)planes_rank(&findings->planes, 0, ranked);
}

static void examine_card(struct findings *findings)
{
	int fbdev = open(findings->card->framebuffer, O_RDONLY | O_CLOEXEC);

	holders_visit(findings->card->path, list_holder,
		      &(struct holder_list){&findings->holders, 0});
	if (fbdev < 0)
		return;
	findings->mastery = fbdev_card_has_master(fbdev) ? MASTER_PRESENT : MASTER_ABSENT;
	if (findings->mastery == MASTER_PRESENT)
		read_planes(findings);
	close(fbdev);
}

void findings_gather(struct findings *findings, const char *path)
{
	*findings = (struct findings){.overlay_count = -1};
	sysfs_read_cards(&findings->sysfs);
	findings->card = choose_card(&findings->sysfs, path);
	findings->session = session_find(findings->card ? findings->card->path : NULL);
	findings->has_helper = access(LEASE_SOCKET, F_OK) == 0;
	findings->ptrace_scope = machine_ptrace_scope();
	findings->can_run = findings->ptrace_scope < (geteuid() == 0 ? 3 : 2);
	if (findings->card)
		examine_card(findings);
}

void findings_finish(struct findings *findings)
{
	buffer_finish(&findings->holders);
}
