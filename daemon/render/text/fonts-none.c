/* Without fcft, labels are set in the built-in capitals. */
#include "daemon/render/text/fonts.h"

#include <stddef.h>

struct fonts *fonts_create(void)
{
	return NULL;
}

void fonts_destroy(struct fonts *fonts)
{
}

pixman_image_t *fonts_draw(struct fonts *fonts, const char *text, int size)
{
	return NULL;
}
