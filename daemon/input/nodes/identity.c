#include "daemon/input/nodes/identity.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "common/text.h"
#include "protocol/limit.h"

/* A device chooses its own name, and many pad it with spaces. */
static void copy_tidily(char *out, size_t size, const char *text)
{
	text_make_printable(out, size, text ? text + strspn(text, " ") : "");
	for (size_t length = strlen(out); length && out[length - 1] == ' '; length--)
		out[length - 1] = '\0';
}

static bool has_flag(struct udev_device *device, const char *property)
{
	const char *value = udev_device_get_property_value(device, property);

	return value && strcmp(value, "0") != 0;
}

static const char *attribute(struct udev_device *device, const char *name)
{
	const char *value = device ? udev_device_get_sysattr_value(device, name) : NULL;

	return value ? value : "";
}

static void read_properties(struct identity *identity, struct udev_device *device)
{
	const char *matrix = udev_device_get_property_value(device, "LIBINPUT_CALIBRATION_MATRIX");

	identity->initialized = udev_device_get_is_initialized(device) > 0;
	identity->touchpad = has_flag(device, "ID_INPUT_TOUCHPAD");
	identity->pointer = identity->touchpad || has_flag(device, "ID_INPUT_MOUSE") ||
			    has_flag(device, "ID_INPUT_TOUCHSCREEN") ||
			    has_flag(device, "ID_INPUT_TABLET");
	identity->sensor = has_flag(device, "ID_INPUT_ACCELEROMETER");
	identity->shunned = has_flag(device, "LIBINPUT_IGNORE_DEVICE");
	identity->calibrated =
		matrix && calibration_parse(matrix, &identity->calibration, NULL) == 0;
	copy_tidily(identity->output, sizeof(identity->output),
		    udev_device_get_property_value(device, "WL_OUTPUT"));
	copy_tidily(identity->udev_path, sizeof(identity->udev_path),
		    udev_device_get_property_value(device, "ID_PATH"));
}

bool identity_read(struct identity *identity, struct udev_device *device)
{
	const char *node = udev_device_get_devnode(device);
	struct udev_device *parent = udev_device_get_parent(device);
	const char *port = attribute(parent, "phys");

	if (!node || strncmp(udev_device_get_sysname(device), "event", strlen("event")) != 0)
		return false;
	*identity = (struct identity){0};
	read_properties(identity, device);
	snprintf(identity->syspath, sizeof(identity->syspath), "%s",
		 udev_device_get_syspath(device));
	snprintf(identity->node, sizeof(identity->node), "%s", node);
	snprintf(identity->id, sizeof(identity->id), "%s:%s", attribute(parent, "id/vendor"),
		 attribute(parent, "id/product"));
	copy_tidily(identity->name, sizeof(identity->name), attribute(parent, "name"));
	copy_tidily(identity->port, sizeof(identity->port), *port ? port : identity->udev_path);
	return true;
}

bool identity_is_virtual(const struct identity *identity)
{
	static const char folder[] = "/sys/devices/virtual/input/";

	return strncmp(identity->syspath, folder, strlen(folder)) == 0;
}

bool identity_matches(const struct identity *identity, const char *pattern)
{
	const char *texts[] = {identity->name, identity->id, identity->port, identity->udev_path};
	char tidy[sizeof(identity->name)];

	/* Other tools print a name with its padding. */
	copy_tidily(tidy, sizeof(tidy), pattern);
	if (strcmp(tidy, identity->name) == 0)
		return true;

	/* A name with brackets in it must match itself. */
	for (size_t i = 0; i < ARRAY_LENGTH(texts); i++)
		if (text_equal(pattern, texts[i]) || fnmatch(pattern, texts[i], FNM_CASEFOLD) == 0)
			return true;
	return false;
}
