#include "daemon/output/fbdev/fbdev.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "daemon/log.h"
#include "daemon/memory.h"

int fbdev_open(const char *path, struct fbdev **opened)
{
	int fd = open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK);

	if (fd < 0)
		return -errno;
	struct fbdev *fbdev = memory_new(sizeof *fbdev);
	fbdev->fd = fd;
	snprintf(fbdev->path, sizeof fbdev->path, "%s", path);
	int error = fbdev_refresh(fbdev);
	if (error < 0)
		fbdev_close(fbdev);
	else
		*opened = fbdev;
	return error;
}

void fbdev_close(struct fbdev *fbdev)
{
	if (fbdev)
		close(fbdev->fd);
	free(fbdev);
}

int fbdev_refresh(struct fbdev *fbdev)
{
	struct fb_var_screeninfo variable;
	struct fb_fix_screeninfo fixed;

	if (ioctl(fbdev->fd, FBIOGET_VSCREENINFO, &variable) < 0 ||
	    ioctl(fbdev->fd, FBIOGET_FSCREENINFO, &fixed) < 0)
		return -errno;
	/* What comes before `activate` is the size, the page and the format. */
	if (memcmp(&variable, &fbdev->variable, offsetof(struct fb_var_screeninfo, activate)) !=
		    0 ||
	    fixed.line_length != fbdev->fixed.line_length)
		fbdev->revision++;
	fbdev->variable = variable;
	fbdev->fixed = fixed;
	return 0;
}

static struct pixel_format read_format(const struct fb_var_screeninfo *variable)
{
	return (struct pixel_format){
		.bytes = variable->bits_per_pixel / 8,
		.channels = {{variable->blue.offset, variable->blue.length},
			     {variable->green.offset, variable->green.length},
			     {variable->red.offset, variable->red.length}},
	};
}

static uint64_t offset_of(const struct fbdev *fbdev, uint32_t x, uint32_t y)
{
	const struct fb_var_screeninfo *variable = &fbdev->variable;

	return ((uint64_t)variable->yoffset + y) * fbdev->fixed.line_length +
	       ((uint64_t)variable->xoffset + x) * (variable->bits_per_pixel / 8);
}

bool fbdev_is_usable(const struct fbdev *fbdev)
{
	const struct fb_var_screeninfo *variable = &fbdev->variable;
	struct pixel_format format = read_format(variable);
	uint32_t bits = variable->bits_per_pixel;

	for (int i = 0; i < 3; i++)
		if (format.channels[i].bits == 0 || format.channels[i].bits > 16 ||
		    format.channels[i].shift + format.channels[i].bits > bits)
			return false;
	return (bits == 16 || bits == 24 || bits == 32) &&
	       fbdev->fixed.type == FB_TYPE_PACKED_PIXELS &&
	       (fbdev->fixed.visual == FB_VISUAL_TRUECOLOR ||
		fbdev->fixed.visual == FB_VISUAL_DIRECTCOLOR) &&
	       variable->xres > 0 && variable->yres > 0 &&
	       offset_of(fbdev, variable->xres, variable->yres - 1) <= fbdev->fixed.smem_len;
}

int fbdev_make_surface(const struct fbdev *fbdev, const struct layout *layout, int card,
		       uint32_t crtc_id, struct surface **surface)
{
	struct pixel_format format = read_format(&fbdev->variable);
	uint8_t byte;

	if (pread(fbdev->fd, &byte, 1, (off_t)offset_of(fbdev, 0, 0)) != 1)
		return -EIO;

	int fd = fcntl(fbdev->fd, F_DUPFD_CLOEXEC, 0);
	if (fd < 0)
		return -errno;
	*surface = surface_create(layout, NULL, 0, card, crtc_id);
	(*surface)->save_under =
		save_under_create(fd, (off_t)offset_of(fbdev, 0, 0), fbdev->fixed.line_length,
				  layout->width, layout->height, &format);
	return 0;
}

int fbdev_restore_console(const struct fbdev *fbdev)
{
	struct fb_var_screeninfo variable = fbdev->variable;

	variable.activate = FB_ACTIVATE_NOW | FB_ACTIVATE_FORCE;
	return ioctl(fbdev->fd, FBIOPUT_VSCREENINFO, &variable) < 0 ? -errno : 0;
}

void fbdev_clear_console(const struct fbdev *fbdev)
{
	struct fb_con2fbmap map = {.console = 1};
	struct stat status;

	if (ioctl(fbdev->fd, FBIOGET_CON2FBMAP, &map) < 0 || fstat(fbdev->fd, &status) < 0 ||
	    map.framebuffer != minor(status.st_rdev))
		return;

	size_t length = (size_t)fbdev->fixed.line_length * fbdev->variable.yres;
	void *black = memory_new(length);

	if (pwrite(fbdev->fd, black, length, (off_t)offset_of(fbdev, 0, 0)) < 0)
		log_warning("kernel: cannot clear %s: %s", fbdev->path, strerror(errno));
	free(black);
}
