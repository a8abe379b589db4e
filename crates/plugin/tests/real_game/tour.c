/* The tour of effects, speech and music, in a skirmish. */
#include "director.h"

/* At the first place from the centre on that the game itself calls shrouded, or not. */
static void play_by_shroud(const char *name, bool is_shrouded) {
    for (double share = 0.5; share < 2; share += 0.02) {
        Coord at = across_the_view(share);
        if (Is_Shrouded(MAP, &at) == is_shrouded) return play_at(name, at);
    }
}

/* Straight to the game's own window procedure, since CnCNet's renderer withholds the message. */
static void set_focus(bool has_focus) {
    CallWindowProcA((WNDPROC)GetClassLongA(WINDOW, GCL_WNDPROC), WINDOW, WM_ACTIVATEAPP, has_focus, 0);
}

static void edit_sound_list(const char *text) {
    FILE *list = fopen("INI/SOUND01.INI", "a");
    fputs(text, list);
    fclose(list);
}

/* Takes a step, and gives the milliseconds until the next. tour/tones.tsv says what must be heard. */
static DWORD take_step(int step) {
    Coord left_edge = across_the_view(0);
#define STEP(ms, ...) \
    if (step-- == 0) return __VA_ARGS__, ms
    STEP(3000, (void)0);
    STEP(1500, stop_music(false), play("GUN18", 1));
    STEP(1500, speak("00-I020"));
    STEP(1500, play_at("LEFT", across_the_view(0)), play_at("RIGHT", across_the_view(1)), play_at("HALFLEFT", across_the_view(0.25)), play_at("FAR", across_the_view(3)));
    STEP(1500, play_by_shroud("SEEN", false), play_by_shroud("HIDDEN", true), play_by_shroud("UNSEEN", true));
    STEP(1300, play_at("SCROLLED", across_the_view(0.25)));
    STEP(4200, Scroll_To(TACTICAL_MAP, &left_edge, 4));
    STEP(1500, play("LIMITED", 3));
    STEP(1000, play("LOW", 4));
    STEP(3000, play("HIGH", 1), play("LOW", 1));
    STEP(1500, play("EDITED", 1), play("ENDLESS", 1));
    STEP(1500, edit_sound_list("[EDITED]\nControl=ALL\n"));
    STEP(2500, play("EDITED", 1));
    STEP(1500, play("RESAVED", 1));
    STEP(1500, CopyFileA("NEWTAKE.WAV", "RESAVED.WAV", FALSE));
    STEP(1500, play("RESAVED", 1));
    STEP(100, Set_Effects_Slider(OPTIONS, 0.5, false), Set_Voice_Slider(OPTIONS, 0.6, false));
    STEP(100, Set_Music_Slider(OPTIONS, 0.8, false));
    STEP(2000, play("SOFT", 1), speak("00-I060"), play_music("SOFTSONG"));
    STEP(100, Set_Effects_Slider(OPTIONS, 1, false), Set_Voice_Slider(OPTIONS, 1, false));
    STEP(100, Set_Music_Slider(OPTIONS, 1, false));
    STEP(1000, play_music("FADED"));
    STEP(2500, stop_music(true));
    STEP(1000, play("PAUSED", 1), play_music("AGAIN"));
    STEP(2000, set_focus(false), play("AWAY", 1));
    STEP(2000, set_focus(true));
    STEP(300, stop_music(false), speak("00-I058"));
    STEP(1500, Prep_Speech_For_Side(1));
    STEP(1500, speak("00-I014"));
    STEP(1000, play("OLDMAP", 1));
    STEP(100, WANTS_RESTART = true);
    STEP(2000, (void)0);
    STEP(1500, stop_music(false), play_at("NEWMAP", across_the_view(1)));
    WANTS_ABORT = true;
    return INFINITE;
}

void tour(bool is_between_frames) {
    static DWORD last, wait;
    static int step;
    if (is_between_frames || FRAME == 0 || GetTickCount() - last < wait) return;
    last = GetTickCount(), wait = INFINITE;
    wait = take_step(step++);
}
