/* Stands in for GAME.EXE under the injector. It has functions and data at the game's addresses, written out here apart
 * from the injector's table, and calls the functions register by register as the game's compiler would. */
#include <stdbool.h>

#include "support.h"

enum {
    SOUND_EFFECT = 0x00664BA0,
    VOICE_SOUND_EFFECT = 0x00664C60,
    PLACED_SOUND_EFFECT = 0x00664D10,
    COORD_TO_PIXEL = 0x0060F4B0,
    TACTICAL_MAP = 0x0074C5F4,
    VIEW = 0x0074C250,
    HAS_FOCUS = 0x007E4920,
};

/* Stretches the executable, which starts at 0x400000, over those addresses. */
static char image[0x400000];

enum { HUM, SHOT, BEEP };
enum { HUM_LEVEL = 4000, SHOT_LEVEL = 8000, BEEP_LEVEL = 16000, OWN_DRIVER = 3 };

static void place(uintptr_t address, const void *bytes, size_t size) {
    REQUIRE(address >= (uintptr_t)image && address + size <= (uintptr_t)image + sizeof image);
    memcpy((void *)address, bytes, size);
}

/* A method: its object is in ECX, and the rest is on the stack. */
static bool __fastcall coord_to_pixel(const int32_t *scroll, int edx, const int32_t *coord, int32_t *pixel) {
    (void)edx;
    pixel[0] = (coord[0] - coord[1]) * 24 / 256 - scroll[0];
    pixel[1] = (coord[0] + coord[1]) * 12 / 256 - scroll[1];
    return true;
}

static void lay_out_the_game(void) {
    const unsigned char popping_a_float[] = {0xB8, OWN_DRIVER, 0, 0, 0, 0xC2, 4, 0}; /* mov eax, 3; ret 4 */
    const unsigned char popping_nothing[] = {0xB8, OWN_DRIVER, 0, 0, 0, 0xC3};       /* mov eax, 3; ret */
    place(SOUND_EFFECT, popping_a_float, sizeof popping_a_float);
    place(VOICE_SOUND_EFFECT, popping_a_float, sizeof popping_a_float);
    place(PLACED_SOUND_EFFECT, popping_nothing, sizeof popping_nothing);
    place(COORD_TO_PIXEL, "\x68....\xC3", 6); /* push address; ret */
    place(COORD_TO_PIXEL + 1, &(uintptr_t){(uintptr_t)coord_to_pixel}, 4);
    DWORD old;
    REQUIRE(VirtualProtect((void *)COORD_TO_PIXEL, PLACED_SOUND_EFFECT + 8 - COORD_TO_PIXEL, PAGE_EXECUTE_READ, &old));

    static const int32_t scroll[] = {480, 1000};
    place(TACTICAL_MAP, &(const int32_t *){scroll}, 4);
    place(VIEW, (int32_t[]){0, 16, 640, 400}, 16);
    place(HAS_FOCUS, &(bool){true}, 1);
}

/* ECX and EDX hold the first two whole numbers. A float is pushed, and the function called must pop it. */
static int call(uintptr_t function, int ecx, uintptr_t edx, const float *on_stack) {
    int result = (int)function, unpopped;
    __asm__ volatile("mov %%esp, %%edi; test %%esi, %%esi; jz 1f; pushl (%%esi); 1: call *%%eax; sub %%esp, %%edi"
                     : "+a"(result), "+c"(ecx), "+d"(edx), "=&D"(unpopped)
                     : "S"(on_stack)
                     : "memory", "cc");
    REQUIRE(unpopped == 0);
    return result;
}

static void write_sounds(void) {
    static const char base[] = "[SoundList]\r\n1=HUM\r\n2=SHOT\r\n[HUM]\r\nControl=LOOP\r\n";
    static const char expansion[] = "[SoundList]\r\n3=BEEP\r\n";
    write_file("Sound.ini", base, sizeof base - 1);
    write_file("Sound01.ini", expansion, sizeof expansion - 1);
    write_file("hum.wav", steady_wav(GAME_RATE, HUM_LEVEL), sizeof(Wav));
    write_file("shot.wav", steady_wav(GAME_RATE, SHOT_LEVEL), sizeof(Wav));
    write_file("beep.wav", steady_wav(GAME_RATE, BEEP_LEVEL), sizeof(Wav));
}

static IDirectSoundBuffer *mixer_clock;

static void hear_over_the_hum(double left, double right) {
    expect(HUM_LEVEL + left, HUM_LEVEL + right);
    expect(HUM_LEVEL, HUM_LEVEL);
    idle(mixer_clock, 1000);
}

int main(void) {
    const float full = 1, half = 0.5f;
    lay_out_the_game();
    write_sounds();
    IDirectSound *device = open_device(); /* the game's own driver keeps running beside ours */
    REQUIRE(call(SOUND_EFFECT, HUM, 0, &full) == OWN_DRIVER);
    write_file("running", "\n", 1);
    while (call(SOUND_EFFECT, HUM, 0xDEAD, &full) == OWN_DRIVER) Sleep(20);

    /* This thread never services the sound, so the hum lasts only if the injector's timer feeds it. */
    mixer_clock = start_clock(device, SILENT);
    expect(HUM_LEVEL, HUM_LEVEL);
    idle(mixer_clock, 2000);
    REQUIRE(call(SOUND_EFFECT, SHOT, 0xDEAD, &half) == -1);
    hear_over_the_hum(SHOT_LEVEL * HALF_LEVEL, SHOT_LEVEL * HALF_LEVEL);
    REQUIRE(call(VOICE_SOUND_EFFECT, BEEP, 0xDEAD, &full) == -1);
    hear_over_the_hum(BEEP_LEVEL, BEEP_LEVEL);
    /* Pixel 480, 200: half way from the centre of the view to its right edge. */
    REQUIRE(call(PLACED_SOUND_EFFECT, SHOT, (uintptr_t)(int32_t[]){17920, 7680, 0}, NULL) == -1);
    hear_over_the_hum(SHOT_LEVEL / 2, SHOT_LEVEL);

    /* Without the focus nothing is heard, so this beep adds no level. */
    place(HAS_FOCUS, &(bool){false}, 1);
    idle(mixer_clock, 1000);
    REQUIRE(call(VOICE_SOUND_EFFECT, BEEP, 0, &full) == -1);
    idle(mixer_clock, 1000);
    return 0;
}
