#pragma once

#include "client/ctl/doctor/findings.h"

/* What to do about one of the reasons that `status` gives. */
const char *doctor_advise(const char *reason, const struct findings *findings);
