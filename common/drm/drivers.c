#include "common/drm/drivers.h"

#include <strings.h>

#include "common/array.h"

static const struct driver drivers[] = {
	{"amdgpu", .needs_dirtyfb = DRIVER_ON_PANELS,
	 .self_refresh_parameter = "/sys/module/amdgpu/parameters/dcdebugmask",
	 .self_refresh_off_bits = 0x600, .needs_origin = DRIVER_ALWAYS, .has_costly_tests = true},
	{"i915", .takes_dirtyfb = true, .needs_dirtyfb = DRIVER_ON_PANELS},
	{"meson", .sysfs_name = "meson-drm"},
	{"rockchip", .sysfs_name = "rockchip-drm", .underlay_board = "rockchip,rv1126"},
	{"simpledrm", .sysfs_name = "simple-framebuffer"},
	{"vc4", .sysfs_name = "vc4-drm", .needs_origin = DRIVER_WITH_MARGINS, .crops = true},
	{"virtio_gpu", .sysfs_name = "virtio-pci"},
	{"xe", .takes_dirtyfb = true, .needs_dirtyfb = DRIVER_ALWAYS},
};

const struct driver *driver_find(const char *name)
{
	static const struct driver unknown;

	for (const struct driver *driver = drivers; driver < drivers + ARRAY_LENGTH(drivers);
	     driver++)
		if (strcasecmp(name, driver->name) == 0 ||
		    (driver->sysfs_name && strcasecmp(name, driver->sysfs_name) == 0))
			return driver;
	return &unknown;
}
