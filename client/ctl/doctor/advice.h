#pragma once

#include "client/ctl/doctor/findings.h"

/* What to do about one of the reasons that `status` gives. */
const char *doctor_advise(const char *reason, const struct findings *findings);

/* The same for another screen. It is `first` if programs would choose it over the game's. */
const char *doctor_advise_screen(const char *reason, bool first, const struct findings *findings);
