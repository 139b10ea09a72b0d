#include "common/image-file/decoder.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

int decoding_allocate(struct decoding *decoding, uint32_t width, uint32_t height)
{
	if (width > IMAGE_FILE_SIDE_MAX || height > IMAGE_FILE_SIDE_MAX)
		return problem_set(decoding->problem, -E2BIG,
				   "%s is %ux%u, and the limit is %dx%d; shrink it with "
				   "'convert FILE -resize %dx%d smaller.png' (ImageMagick)",
				   decoding->name, width, height, IMAGE_FILE_SIDE_MAX,
				   IMAGE_FILE_SIDE_MAX, IMAGE_FILE_SIDE_MAX, IMAGE_FILE_SIDE_MAX);
	decoding->image =
		(struct image_file){(int)width, (int)height, malloc((size_t)width * height * 4)};
	return decoding->image.rgba ? 0 : problem_set(decoding->problem, -ENOMEM, "out of memory");
}

int decoding_load_library(struct decoding *decoding, const char *soname, const char *const *names,
			  void *functions)
{
	void *library = dlopen(soname, RTLD_LAZY);

	for (size_t i = 0; names[i]; i++) {
		void *function = library ? dlsym(library, names[i]) : NULL;

		if (!function)
			return problem_set(decoding->problem, -EINVAL,
					   "reading %s needs the library %s: %s", decoding->name,
					   soname, dlerror());
		memcpy((void **)functions + i, &function, sizeof(function));
	}
	return 0;
}
