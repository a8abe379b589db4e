/* The scripts that run in mission/mission.map. Each step is written to steps.txt with its time, and mission/steps.tsv
 * says what must be heard during it. */
#include "director.h"

/* The game's own driver plays an AUD from memory. */
static void *read_aud(const char *path) {
    enum { LARGEST = 1 << 16 };
    void *image = calloc(1, LARGEST);
    FILE *file = fopen(path, "rb");
    fread(image, 1, LARGEST, file);
    fclose(file);
    return image;
}

/* A tone that never goes through the plug-in. It ties the times in steps.txt to the recording. */
static void play_reference(void) {
    static void *image;
    if (!image) image = read_aud("REF.AUD");
    Play_Sample(DRIVER, image, 255, 255);
}

static void spring(const char *name) {
    for (int i = 0; i < TRIGGER_COUNT; i++) {
        if (strcmp(AT(char *, TRIGGERS[i] + 0x14) + 0x14, name) == 0) Spring_Trigger(TRIGGERS[i], NULL, 0);
    }
}

static void scroll_to_cell(int x, int y) {
    Scroll_To(TACTICAL_MAP, &(Coord){x * 256, y * 256, 0}, 4);
}

/* The menu runs until its result is set. */
static BOOL CALLBACK close_dialog(HWND window, LPARAM unused) {
    char class[16];
    GetClassNameA(window, class, sizeof class);
    if (strcmp(class, "#32770") == 0) AT(int, GetWindowLongA(window, DWL_USER)) = 1;
    EnumChildWindows(window, close_dialog, unused);
    return TRUE;
}

static void close_menu(void) {
    EnumThreadWindows(GetCurrentThreadId(), close_dialog, 0);
}

static void prepare(void) {
    /* A movie's volume is read through this operand. A silent movie hides no tone. */
    static const float silent = 0;
    patch(0x5636DF, (uintptr_t)&silent);
    stop_music(false);
}

static struct {
    int number;
    int end_frame;
    DWORD wait_ms, since;
} step = {.end_frame = 30};

/* A step lasts for its frames and then for its milliseconds. */
static bool step_is_over(void) {
    if (step.since == 0 && FRAME >= step.end_frame) step.since = GetTickCount();
    return step.since != 0 && GetTickCount() - step.since >= step.wait_ms;
}

static void begin_step(const char *name, int frames, DWORD ms) {
    FILE *file = fopen("steps.txt", "ab");
    fprintf(file, "%s %lu\n", name, GetTickCount());
    fclose(file);
    step.number++;
    step.end_frame = frames ? FRAME + frames : 0;
    step.wait_ms = ms;
    step.since = 0;
}

#define STEPS() \
    if (!step_is_over()) return; \
    int number = step.number
/* The step begins before its action, since an action that plays a movie returns only after the next step. */
#define STEP_WHEN(condition, name, frames, ms, ...) \
    if (number-- == 0) return (condition) ? (begin_step(name, frames, ms), (void)(__VA_ARGS__)) : (void)0
#define STEP(...) STEP_WHEN(is_between_frames, __VA_ARGS__)
#define FIRST_STEPS() \
    STEP("prepare", 0, 1500, prepare()); \
    STEP("reference", 0, 1500, play_reference())
#define LAST_STEP() STEP("end", 0, INFINITE, WANTS_ABORT = true)

void objects(bool is_between_frames) {
    STEPS();
    FIRST_STEPS();
    STEP("drive", 30, 1200, spring("DRIVE"));
    STEP("arrive", 300, 1500, 0);
    STEP("ignite", 5, 1000, spring("IGNITE"));
    STEP("burn-out", 150, 1500, 0);
    STEP("debris", 220, 1500, spring("DEBRIS"));
    STEP("play-at", 5, 1800, spring("PLAYAT"));
    STEP("attach", 5, 1000, spring("ATTACH"));
    STEP("scroll-away", 60, 1500, scroll_to_cell(38, 82));
    STEP("scroll-back", 60, 1500, scroll_to_cell(60, 60));
    STEP("menu", 0, 2000, OPEN_DIALOG = 1);
    STEP_WHEN(OPEN_DIALOG, "menu-click", 0, 1800, play("CLICK", 1));
    STEP_WHEN(OPEN_DIALOG, "resume", 5, 1500, close_menu());
    STEP("save", 5, 1500, Save_Game("WITH.SAV", "With the plug-in", false));
    STEP("stop-at", 5, 1800, spring("STOPAT"));
    STEP("detach", 5, 1200, spring("DETACH"));
    STEP("load", 0, 0, Load_Game(NULL, "WITH.SAV"));
    STEP("loaded", 5, 1500, 0);
    STEP("blackout", 60, 1500, spring("BLACKOUT"));
    STEP("announce", 0, 2000, Speak(13, false));
    STEP("three-lines", 0, 4000, spring("LINES"));
    STEP("destroy", 60, 1500, spring("DESTROY"));
    STEP("movie", 0, 3000, spring("MOVIE"));
    STEP_WHEN(true, "in-movie", 0, 1000, 0);
    STEP_WHEN(true, "rest-of-movie", 0, 0, 0);
    STEP("after-movie", 5, 1500, 0);
    STEP("drone", 5, 2500, spring("DRONE"));
    STEP("win", 0, 0, spring("WIN"));
    STEP_WHEN(MOVIE, "victory-movie", 0, 2000, 0);
    STEP_WHEN(true, "end", 0, INFINITE, 0);
}

/* Without the plug-in. */
void resave(bool is_between_frames) {
    STEPS();
    STEP("load", 0, 0, Load_Game(NULL, "WITH.SAV"));
    STEP("loaded", 30, 0, 0);
    STEP("save", 5, 0, Save_Game("WITHOUT.SAV", "Without the plug-in", false));
    LAST_STEP();
}

void plain_save(bool is_between_frames) {
    STEPS();
    FIRST_STEPS();
    STEP("load", 0, 0, Load_Game(NULL, "WITHOUT.SAV"));
    STEP("loaded", 5, 2000, stop_music(false));
    LAST_STEP();
}

static void shoot_at(double x, double y) {
    /* The driver finds effects only in archives. */
    AT(void *, SOUNDS[Sound_From_Name("GUN18")] + 0x108) = read_aud("GUN18.AUD");
    play_at("GUN18", at_pixel(x, y));
}

/* With and without the plug-in. */
void comparison(bool is_between_frames) {
    double centre = VIEW_WIDTH / 2, middle = VIEW_HEIGHT / 2;
    STEPS();
    FIRST_STEPS();
    STEP("centre", 0, 1000, shoot_at(centre, middle));
    STEP("400-below", 0, 1000, shoot_at(centre, VIEW_HEIGHT + 400));
    STEP("660-below", 0, 1000, shoot_at(centre, VIEW_HEIGHT + 660));
    STEP("900-below", 0, 1000, shoot_at(centre, VIEW_HEIGHT + 900));
    STEP("left-edge", 0, 1000, shoot_at(0, middle));
    STEP("beyond-right-edge", 0, 1000, shoot_at(VIEW_WIDTH + 200, middle));
    for (int i = 0; i < 15; i++) {
        STEP("race", 0, 900, shoot_at(centre, middle), play_reference());
    }
    STEP("speech-and-music", 0, 900, speak("00-I020"), play_music("AGAIN"));
    STEP("movie", 0, 1200, spring("MOVIE"));
    STEP_WHEN(true, "in-movie", 0, 2000, 0);
    STEP_WHEN(true, "rest-of-movie", 0, 0, 0);
    STEP("after-movie", 5, 2000, 0);
    LAST_STEP();
}

/* It goes by frames, so that the runs with and without the plug-in stay in step. */
void crowd(bool is_between_frames) {
    static const char *const triggers[] = {"PLAYAT", "ATTACH", "IGNITE", "DEBRIS", "STOPAT", "DETACH", "BLACKOUT"};
    if (is_between_frames && FRAME % 50 == 0) spring(triggers[FRAME / 50 % (sizeof triggers / sizeof *triggers)]);
}
