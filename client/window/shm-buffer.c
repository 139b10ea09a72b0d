#include "client/window/shm-buffer.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int shm_buffer_init(struct shm_buffer *buffer, int width, int height, struct problem *problem)
{
	size_t size = (size_t)width * (size_t)height * 4;
	int fd = memfd_create("ooze-window", MFD_CLOEXEC);
	void *pixels = fd < 0 || ftruncate(fd, (off_t)size) < 0
			       ? MAP_FAILED
			       : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	pixman_image_t *image = pixels == MAP_FAILED
					? NULL
					: pixman_image_create_bits(PIXMAN_a8r8g8b8, width, height,
								   pixels, width * 4);

	if (!image) {
		problem_set(problem, -E2BIG, "there is no memory for a window of %dx%d: %s", width,
			    height, strerror(errno));
		if (pixels != MAP_FAILED)
			munmap(pixels, size);
		if (fd >= 0)
			close(fd);
		return -E2BIG;
	}
	*buffer = (struct shm_buffer){width, height, pixels, size, image};
	return fd;
}

void shm_buffer_finish(struct shm_buffer *buffer)
{
	if (buffer->image) {
		pixman_image_unref(buffer->image);
		munmap(buffer->pixels, buffer->size);
	}
	*buffer = (struct shm_buffer){0};
}
