#include "common/image-file/profile.h"

#include <lcms2.h>
#include <stdlib.h>

#include "common/image-file/library.h"

/* clang-format off */
#define FUNCTIONS(X) \
	X(cmsOpenProfileFromMem) X(cmsCreate_sRGBProfile) X(cmsCloseProfile) \
	X(cmsCreateTransform) X(cmsDoTransform) X(cmsDeleteTransform)
/* clang-format on */

struct profile {
	struct {
		FUNCTIONS(LIBRARY_MEMBER)
	} call;
	cmsHTRANSFORM transform;
	enum profile_pixels pixels;
};

int profile_create(const void *icc, size_t size, enum profile_pixels pixels,
		   struct profile **created, const char *file, struct problem *problem)
{
	static const char *const names[] = {FUNCTIONS(LIBRARY_NAME) NULL};
	static const struct library library = {"liblcms2.so.2", "liblcms2-2", names};
	static const cmsUInt32Number types[] = {
		[PROFILE_RGBA] = TYPE_RGBA_8,
		[PROFILE_GREY_ALPHA] = TYPE_GRAY_8 | EXTRA_SH(3),
		[PROFILE_INVERTED_CMYK] = TYPE_CMYK_8_REV,
	};
	struct profile profile = {.pixels = pixels};
	int error = library_load(&library, &profile.call, file, problem);
	cmsHPROFILE from =
		error ? NULL : profile.call.cmsOpenProfileFromMem(icc, (cmsUInt32Number)size);

	if (!from)
		return error;

	cmsHPROFILE srgb = profile.call.cmsCreate_sRGBProfile();
	profile.transform = profile.call.cmsCreateTransform(from, types[pixels], srgb, TYPE_RGBA_8,
							    INTENT_PERCEPTUAL, 0);
	profile.call.cmsCloseProfile(from);
	profile.call.cmsCloseProfile(srgb);
	if (!profile.transform)
		return 0;
	*created = malloc(sizeof(profile));
	if (!*created) {
		profile.call.cmsDeleteTransform(profile.transform);
		return problem_set(problem, -ENOMEM, "out of memory");
	}
	**created = profile;
	return 0;
}

void profile_destroy(struct profile *profile)
{
	if (profile)
		profile->call.cmsDeleteTransform(profile->transform);
	free(profile);
}

/* Little CMS leaves the fourth byte as it was. */
void profile_apply(const struct profile *profile, uint8_t *row, int width)
{
	profile->call.cmsDoTransform(profile->transform, row, row, (cmsUInt32Number)width);
	for (int x = 0; profile->pixels == PROFILE_INVERTED_CMYK && x < width; x++)
		row[4 * x + 3] = 255;
}
