/* cc timer.c $(pkg-config --cflags --libs ooze) */
#include <ooze.h>

int main(void)
{
	struct ooze_option look[] = {OOZE_TEXT("shape", "ring"), OOZE_TEXT("label", "Tea"),
				     OOZE_END};
	struct ooze *ooze = NULL;
	bool failed = ooze_connect(NULL, 0, &ooze) || ooze_timer_start(ooze, "tea", 180, look);

	ooze_destroy(ooze);
	return failed;
}
