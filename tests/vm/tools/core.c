/* A RetroArch core that needs no game: it fills the screen with one colour. */
#include <libretro-common/libretro.h>
#include <stddef.h>

#define WIDTH 320
#define HEIGHT 240
#define COLOR 0x2060a0
#define SAMPLES_PER_FRAME 800

static retro_environment_t environment;
static retro_video_refresh_t show;
static retro_input_poll_t poll_input;
static uint32_t pixels[WIDTH * HEIGHT];

unsigned retro_api_version(void)
{
	return RETRO_API_VERSION;
}

void retro_get_system_info(struct retro_system_info *info)
{
	*info = (struct retro_system_info){.library_name = "plain", .library_version = "1"};
}

void retro_get_system_av_info(struct retro_system_av_info *info)
{
	*info = (struct retro_system_av_info){
		.geometry = {WIDTH, HEIGHT, WIDTH, HEIGHT, 0},
		.timing = {.fps = 60, .sample_rate = 60 * SAMPLES_PER_FRAME},
	};
}

void retro_set_environment(retro_environment_t callback)
{
	environment = callback;
	environment(RETRO_ENVIRONMENT_SET_SUPPORT_NO_GAME, &(bool){true});
}

void retro_set_video_refresh(retro_video_refresh_t callback)
{
	show = callback;
}

void retro_set_input_poll(retro_input_poll_t callback)
{
	poll_input = callback;
}

bool retro_load_game(const struct retro_game_info *game)
{
	enum retro_pixel_format format = RETRO_PIXEL_FORMAT_XRGB8888;

	(void)game;
	for (size_t i = 0; i < sizeof pixels / sizeof *pixels; i++)
		pixels[i] = COLOR;
	return environment(RETRO_ENVIRONMENT_SET_PIXEL_FORMAT, &format);
}

void retro_run(void)
{
	poll_input();
	show(pixels, WIDTH, HEIGHT, WIDTH * sizeof *pixels);
}

/* RetroArch wants the rest of the interface to exist, and this core has no use for it. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* clang-format off */
/* NOLINTBEGIN(misc-unused-parameters) */
void retro_init(void) {}
void retro_deinit(void) {}
void retro_reset(void) {}
void retro_unload_game(void) {}
void retro_cheat_reset(void) {}
void retro_cheat_set(unsigned index, bool enabled, const char *code) {}
void retro_set_audio_sample(retro_audio_sample_t callback) {}
void retro_set_audio_sample_batch(retro_audio_sample_batch_t callback) {}
void retro_set_input_state(retro_input_state_t callback) {}
void retro_set_controller_port_device(unsigned port, unsigned device) {}
unsigned retro_get_region(void) { return RETRO_REGION_NTSC; }
size_t retro_serialize_size(void) { return 0; }
bool retro_serialize(void *data, size_t size) { return false; }
bool retro_unserialize(const void *data, size_t size) { return false; }
void *retro_get_memory_data(unsigned id) { return NULL; }
size_t retro_get_memory_size(unsigned id) { return 0; }
bool retro_load_game_special(unsigned type, const struct retro_game_info *info, size_t count) { return false; }
/* NOLINTEND(misc-unused-parameters) */
/* clang-format on */
