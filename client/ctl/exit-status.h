/* What oozectl exits with, unless it passes on the status of a program that it ran. */
#pragma once

enum exit_status {
	STATUS_DONE = 0,
	STATUS_NO = 1,
	STATUS_INVALID = 2,
	STATUS_NOT_FOUND = 3,
	STATUS_UNREACHABLE = 4,
	STATUS_REFUSED = 5,
	STATUS_TIMEOUT = 6,
};
