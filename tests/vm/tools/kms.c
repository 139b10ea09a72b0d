#include "kms.h"

#include <err.h>
#include <sys/mman.h>
#include <time.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

struct dumb_buffer dumb_buffer_create(int card, uint32_t width, uint32_t height)
{
	struct dumb_buffer buffer = {.width = width, .height = height};
	uint32_t handle;
	uint64_t size;
	uint64_t offset;

	if (drmModeCreateDumbBuffer(card, width, height, 32, 0, &handle, &buffer.stride, &size) ||
	    drmModeAddFB(card, width, height, 24, 32, buffer.stride, handle, &buffer.framebuffer) ||
	    drmModeMapDumbBuffer(card, handle, &offset))
		err(1, "cannot make a %ux%u framebuffer", width, height);
	buffer.pixels = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, card, (off_t)offset);
	if (buffer.pixels == MAP_FAILED)
		err(1, "cannot map a framebuffer");
	return buffer;
}

long long now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}
