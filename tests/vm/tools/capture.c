/*
 * capture FILE.ppm [SCREEN]: write the picture that vkms composes, through a writeback connector.
 *
 * The commit needs the master's rights, and a lease will not do, because the daemon holds the
 * only lease that the CRTC can have. So this uses a copy of the master's own descriptor, with
 * its owners stopped, and leaves that descriptor's capabilities as it found them.
 */
#include "kms.h"

#include <err.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/pidfd.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#define DRM_DEVICE_MAJOR 226
#define START_MS 3000
#define FINISH_MS 30000
#define TRIES 10
/* Opening a node of its own tells nobody who watches /dev/dri. */
#define PRIVATE_NODE "/dev/capture-card"

static pid_t stopped[16];
static size_t stopped_count;

static struct {
	int descriptor;
	bool was_atomic;
	bool had_universal_planes;
} master = {.descriptor = -1};

static const char *last_part(const char *text, const char *marker)
{
	return strstr(text, marker) + strlen(marker);
}

static int open_vkms(unsigned *minor)
{
	glob_t found;

	if (glob("/sys/devices/*/vkms*/drm/card*", 0, NULL, &found))
		errx(1, "vkms is not loaded");
	*minor = (unsigned)strtoul(last_part(found.gl_pathv[0], "/card"), NULL, 10);
	globfree(&found);
	unlink(PRIVATE_NODE);
	if (mknod(PRIVATE_NODE, S_IFCHR | 0600, makedev(DRM_DEVICE_MAJOR, *minor)))
		err(1, PRIVATE_NODE);
	int card = open(PRIVATE_NODE, O_RDWR);
	if (card < 0 || drmSetClientCap(card, DRM_CLIENT_CAP_ATOMIC, 1) ||
	    drmSetClientCap(card, DRM_CLIENT_CAP_WRITEBACK_CONNECTORS, 1))
		err(1, "cannot open vkms");
	return card;
}

static bool is_stopped(pid_t pid)
{
	char text[512] = "";

	snprintf(text, sizeof text, "/proc/%d/stat", pid);
	int file = open(text, O_RDONLY);
	ssize_t length = read(file, text, sizeof text - 1);
	close(file);
	return length <= 0 || strchr("TtZX", strrchr(text, ')')[2]);
}

static void stop(pid_t pid)
{
	if (pid == 1 || is_stopped(pid) || stopped_count == sizeof stopped / sizeof *stopped)
		return;
	stopped[stopped_count++] = pid;
	kill(pid, SIGSTOP);
	while (!is_stopped(pid))
		usleep(1000);
}

static uint32_t count_planes(int card)
{
	drmModePlaneRes *planes = drmModeGetPlaneResources(card);
	uint32_t count = planes ? planes->count_planes : 0;

	drmModeFreePlaneResources(planes);
	return count;
}

static void restore(void)
{
	if (master.descriptor >= 0 && !master.was_atomic) {
		drmSetClientCap(master.descriptor, DRM_CLIENT_CAP_ATOMIC, 0);
		drmSetClientCap(master.descriptor, DRM_CLIENT_CAP_UNIVERSAL_PLANES,
				master.had_universal_planes);
	}
	close(master.descriptor);
	while (stopped_count > 0)
		kill(stopped[--stopped_count], SIGCONT);
}

static void adopt(int copy, int card)
{
	struct drm_mode_atomic nothing = {.flags = DRM_MODE_ATOMIC_TEST_ONLY};

	master.descriptor = copy;
	master.was_atomic = drmIoctl(copy, DRM_IOCTL_MODE_ATOMIC, &nothing) == 0;
	master.had_universal_planes = count_planes(copy) == count_planes(card);
	if (!master.was_atomic)
		drmSetClientCap(copy, DRM_CLIENT_CAP_ATOMIC, 1);
}

/* A lessee passes for a master too, but cannot see the writeback connector. */
static bool is_master(int descriptor, uint32_t writeback)
{
	struct drm_mode_obj_get_properties query = {.obj_id = writeback};

	return drmIsMaster(descriptor) &&
	       drmIoctl(descriptor, DRM_IOCTL_MODE_OBJ_GETPROPERTIES, &query) == 0;
}

static void try_descriptor(const char *link, int card, uint32_t writeback)
{
	pid_t pid = (pid_t)strtol(last_part(link, "/proc/"), NULL, 10);
	int process = pidfd_open(pid, 0);
	int copy = pidfd_getfd(process, (int)strtol(last_part(link, "/fd/"), NULL, 10), 0);

	close(process);
	if (copy >= 0 && is_master(copy, writeback)) {
		stop(pid);
		if (master.descriptor < 0) {
			adopt(copy, card);
			return;
		}
	}
	close(copy);
}

static int borrow_master(int card, unsigned minor, uint32_t writeback)
{
	char node[32];
	glob_t links;

	if (drmIsMaster(card))
		return card;
	snprintf(node, sizeof node, "/dev/dri/card%u", minor);
	glob("/proc/[0-9]*/fd/*", 0, NULL, &links);
	for (size_t i = 0; i < links.gl_pathc; i++) {
		char target[sizeof node] = "";

		if (readlink(links.gl_pathv[i], target, sizeof target - 1) > 0 &&
		    strcmp(target, node) == 0)
			try_descriptor(links.gl_pathv[i], card, writeback);
	}
	globfree(&links);
	if (master.descriptor < 0 && drmSetMaster(card))
		err(1, "cannot find the display's owner");
	return master.descriptor < 0 ? card : master.descriptor;
}

static void add_property(drmModeAtomicReq *request, int card, uint32_t connector, const char *name,
			 uint64_t value)
{
	drmModeObjectProperties *list =
		drmModeObjectGetProperties(card, connector, DRM_MODE_OBJECT_CONNECTOR);

	for (uint32_t i = 0; list && i < list->count_props; i++) {
		drmModePropertyRes *property = drmModeGetProperty(card, list->props[i]);

		if (property && strcmp(property->name, name) == 0)
			drmModeAtomicAddProperty(request, connector, property->prop_id, value);
		drmModeFreeProperty(property);
	}
	drmModeFreeObjectProperties(list);
}

static void commit(int authority, drmModeAtomicReq *request)
{
	if (drmModeAtomicCommit(authority, request, DRM_MODE_ATOMIC_ALLOW_MODESET, NULL))
		err(1, "the writeback commit failed");
	drmModeAtomicSetCursor(request, 0);
}

/* vkms sets the unused byte of each pixel that it writes, from the top down. */
static bool wait_until_written(const struct dumb_buffer *buffer, size_t x, size_t y, int most_ms)
{
	const volatile uint8_t *unused = &buffer->pixels[y * buffer->stride + x * 4 + 3];

	for (long long end_ns = now_ns() + most_ms * 1000000LL; !*unused && now_ns() < end_ns;)
		usleep(10000);
	return *unused;
}

/*
 * vkms drops the job if the daemon commits just after it, and from then on signals each job's fence
 * one job late. So this watches the pixels, and asks again.
 */
static struct dumb_buffer write_back(int card, int authority, uint32_t crtc_id, uint32_t writeback)
{
	drmModeCrtc *crtc = drmModeGetCrtc(card, crtc_id);

	if (!crtc || !crtc->mode_valid)
		errx(1, "the screen is off");
	struct dumb_buffer buffer =
		dumb_buffer_create(card, crtc->mode.hdisplay, crtc->mode.vdisplay);
	drmModeFreeCrtc(crtc);

	drmModeAtomicReq *request = drmModeAtomicAlloc();
	bool started = false;
	for (int i = 0; i < TRIES && !started; i++) {
		add_property(request, card, writeback, "CRTC_ID", crtc_id);
		add_property(request, card, writeback, "WRITEBACK_FB_ID", buffer.framebuffer);
		commit(authority, request);
		started = wait_until_written(&buffer, 0, 0, START_MS);
	}
	bool written = started &&
		       wait_until_written(&buffer, buffer.width - 1, buffer.height - 1, FINISH_MS);
	add_property(request, card, writeback, "CRTC_ID", 0);
	commit(authority, request);
	drmModeAtomicFree(request);
	if (!written)
		errx(1, "the picture was never written");
	return buffer;
}

static void save(const struct dumb_buffer *buffer, const char *path)
{
	FILE *file = fopen(path, "w");

	if (!file)
		err(1, "%s", path);
	fprintf(file, "P6\n%u %u\n255\n", buffer->width, buffer->height);
	for (size_t y = 0; y < buffer->height; y++)
		for (size_t x = 0; x < buffer->width; x++)
			for (size_t channel = 3; channel-- > 0;)
				putc_unlocked(buffer->pixels[y * buffer->stride + x * 4 + channel],
					      file);
	if (fclose(file))
		err(1, "%s", path);
}

static uint32_t find_writeback(int card, const drmModeRes *resources, long screen)
{
	for (int i = 0; resources && i < resources->count_connectors; i++) {
		drmModeConnector *connector =
			drmModeGetConnectorCurrent(card, resources->connectors[i]);
		bool found = connector &&
			     connector->connector_type == DRM_MODE_CONNECTOR_WRITEBACK &&
			     drmModeConnectorGetPossibleCrtcs(card, connector) >> screen & 1;

		drmModeFreeConnector(connector);
		if (found)
			return resources->connectors[i];
	}
	errx(1, "vkms has no writeback connector");
}

int main(int argc, char **argv)
{
	unsigned minor;

	if (argc != 2 && argc != 3)
		errx(2, "usage: capture FILE.ppm [SCREEN]");
	atexit(restore);
	int card = open_vkms(&minor);
	drmModeRes *resources = drmModeGetResources(card);
	long screen = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
	uint32_t writeback = find_writeback(card, resources, screen);
	int authority = borrow_master(card, minor, writeback);
	struct dumb_buffer buffer =
		write_back(card, authority, resources->crtcs[screen], writeback);
	drmModeFreeResources(resources);
	save(&buffer, argv[1]);
	return 0;
}
