// The page of `ts-sound report`, opened from disk in Chromium. Run it with `tests/suites/report`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const SOUNDS = 30;
const MANY_SOUNDS = 2500;
const MARKUP = `"><img/src/onerror=alert(1)></script>`;
const OWN = ["Siren", "Voice", "Gone", MARKUP];

const desk = mkdtempSync(join(tmpdir(), "ts-sound-"));
let address, foresightAddress, browser, page, mishaps;

/** A square wave, as a mono 16-bit WAV file at 8,000 Hz. */
function wav(seconds, level = 9000) {
  const pcm = Int16Array.from({ length: 8000 * seconds }, (_, frame) => (frame & 8 ? level : -level));
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const format = words(16, 0x1_0001, 8000, 16_000, 0x10_0002);
  const parts = ["RIFF", words(36 + pcm.byteLength), "WAVEfmt ", format, "data", words(pcm.byteLength), pcm.buffer];
  return Buffer.concat(parts.map((part) => Buffer.from(part)));
}

/** The address of a report with `count` sounds. */
function report(count) {
  const shots = Array.from({ length: count - OWN.length }, (_, number) => `Shot${number}`);
  const files = {
    "SOUND.INI": `[SoundList]\n${[...OWN, ...shots].map((name, id) => `${id}=${name}`).join("\n")}
      ${shots.map((name) => `[${name}]\nSounds=blip`).join("\n")}
      [Siren]\nSounds=wail\nControl=LOOP\nLoop=15\nPriority=100
      [Voice]\nSounds=blip wail\nControl=RANDOM\nPriority=9
      [Gone]\nSounds=absent\nContorl=LOOP
      [${MARKUP}]\nSounds=${MARKUP}\n${MARKUP}=1\n`,
    "RULES.INI": `[AudioVisual]\nGravity=6\n[VehicleTypes]\n0=AMBULANCE\n[AMBULANCE]\nVoiceMove=Siren\nVoiceDie=Unlisted\n`,
    "ART.INI": "[AMBULANCE]\nVoxel=yes\n",
    "blip.wav": wav(0.1),
    "wail.wav": wav(1),
  };
  return publish(`mod${count}`, files);
}

/** Writes a mod and its report, and moves the report to a folder whose name an address must escape. */
function publish(name, files) {
  const folder = join(desk, name);
  mkdirSync(folder);
  Object.entries(files).forEach(([file, contents]) => writeFileSync(join(folder, file), contents));
  execFileSync(process.env.TS_SOUND, ["report", folder, "-o", "written"], { cwd: desk });
  renameSync(join(desk, "written"), join(desk, `moved #${name}`));
  return pathToFileURL(join(desk, `moved #${name}`, "index.html")).href;
}

/** A mod with no art file, and with sounds that differ in level and length. */
function foresight() {
  const sounds = {
    Faint: "Sounds=faint",
    Blast: "Sounds=full\nVolume=0.5",
    Drill: "Sounds=oreloop\nControl=LOOP\nLoop=45",
    Siren: "Sounds=wail\nControl=LOOP\nLoop=120",
    Hum: "Sounds=wail\nControl=LOOP",
    Either: "Sounds=blip long\nControl=RANDOM",
    Later: "Sounds=wail\nControl=PREDELAY\nDelay=6000 9000",
    Typo: "Sounds=wail\nContorl=LOOP",
    Stock: "Sounds=expnew01",
    ChronoMinerAttackCommandLongest: "Sounds=wail\nVolume=0",
    OreDump: "Sounds=wail",
  };
  const list = Object.keys(sounds).map((name, id) => `${id}=${name}\n`);
  const sections = Object.entries(sounds).map(([name, keys]) => `[${name}]\n${keys}\n`);
  return publish("Foresight", {
    "SOUND.INI": `[SoundList]\n${list.join("")}${sections.join("")}`,
    "RULES.INI": "[AudioVisual]\nGravity=6\n[VehicleTypes]\n0=VAN\n[VAN]\nVoiceSelect=Blast, Either\nVoiceDie=Boom\nVoiceMove=Boom\nVoiceAttack=Bang\n",
    "THEME.INI": "[Themes]\n0=March\n[March]\nName=Dusk Parade\nSound=long\n",
    "EVA.INI": "[DialogList]\n0=Ready\n[Ready]\nSound=wail\nText=Unit ready\n",
    "faint.wav": wav(1, 328),
    "full.wav": wav(1, 32_000),
    "oreloop.wav": wav(1),
    "wail.wav": wav(1),
    "blip.wav": wav(0.3),
    "long.wav": wav(15),
  });
}

before(async () => {
  address = report(SOUNDS);
  foresightAddress = foresight();
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
});

after(async () => {
  await browser?.close();
  rmSync(desk, { recursive: true });
});

beforeEach(async () => {
  page = await browser.newPage({ viewport: { width: 1400, height: 800 }, offline: true });
  mishaps = [];
  page.on("pageerror", (error) => mishaps.push(error.message));
  page.on("dialog", (dialog) => mishaps.push("a dialog") && dialog.dismiss());
  page.on("request", (request) => /^(file|data):/.test(request.url()) || mishaps.push(request.url()));
  await page.goto(address);
});

afterEach(async () => {
  await page.close();
  assert.deepEqual(mishaps, []);
});

const names = () => page.$$eval("tbody:not([hidden]) .name", (cells) => cells.map((each) => each.textContent));
const row = (name) => page.locator("tbody").filter({ has: page.getByRole("button", { name: `Play ${name}`, exact: true }) });
const cell = (name, column) => row(name).locator(`.${column}`).textContent();
const focused = () => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
const pressed = () => page.$$eval("[aria-pressed=true]", (buttons) => buttons.map((button) => button.ariaLabel));

/** Waits until the page's audio is under way, and gives its length in tenths of a second. */
async function heard() {
  await page.waitForFunction(() => document.querySelector("audio").currentTime > 0);
  return page.$eval("audio", (audio) => Math.round(audio.duration * 10));
}

test("every sound has a row, and those out of sight are not laid out", async () => {
  await page.goto(report(MANY_SOUNDS), { timeout: 0 });
  assert.equal((await names()).length, MANY_SOUNDS);
  const isDrawn = (element) => element.checkVisibility({ contentVisibilityAuto: true });
  await page.waitForFunction(`(${isDrawn})(document.querySelector("tbody .name"))`);
  assert.equal(await page.locator(".name").last().evaluate(isDrawn), false);
});

test("the search finds names, samples, flags, users and warnings", async () => {
  for (const [words, found] of [
    ["shot25", ["Shot25"]],
    ["WAIL", ["Siren", "Voice"]],
    [" wail  random ", ["Voice"]],
    ["ambulance", ["Siren"]],
    ["contorl", ["Gone"]],
    [".*", []],
  ]) {
    await page.fill("#search", words);
    assert.deepEqual(await names(), found);
    assert.equal(await page.textContent("#status"), `${found.length} of ${SOUNDS}`);
    assert.equal(await page.isVisible("#nothing"), found.length === 0);
  }
});

test("the filters and the search narrow each other", async () => {
  await page.check("[value=stock]");
  assert.deepEqual(await names(), ["Gone", MARKUP]);
  await page.check("[value=warned]");
  await page.fill("#search", "gone");
  assert.deepEqual(await names(), ["Gone"]);
  await page.check("[value=unused]");
  await page.fill("#search", "wail");
  assert.deepEqual(await names(), ["Voice"]);
});

test("columns sort both ways, with numbers as numbers", async () => {
  await page.click("thead .priority button");
  assert.deepEqual([(await names())[0], (await names()).at(-1)], ["Siren", "Voice"]);
  await page.click("thead .priority button");
  assert.deepEqual([(await names())[0], await page.getAttribute("thead .priority", "aria-sort")], ["Voice", "ascending"]);
  await page.click("thead .name button");
  assert.deepEqual((await names()).slice(2, 5), ["Shot0", "Shot1", "Shot2"]);
});

test("a button plays its sound, stops it, and stops any other", async () => {
  await row("Siren").locator(".play button").click();
  assert.deepEqual([await heard(), await pressed()], [150, ["Play Siren"]]);
  await row("Siren").locator(".play button").click();
  assert.deepEqual([await page.$eval("audio", (audio) => audio.paused), await pressed()], [true, []]);

  await row("Siren").locator(".play button").click();
  for (const tenths of [1, 10, 1]) {
    await row("Voice").locator(".play button").click();
    assert.equal(await heard(), tenths);
    await page.waitForSelector("[aria-pressed=true]", { state: "detached" });
  }
});

test("the keyboard does it all", async () => {
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("/", "w", "a", "i", "l", "ArrowDown", "Space");
  assert.deepEqual([await focused(), await heard()], ["Play Siren", 150]);
  await press("Escape", "ArrowRight");
  assert.deepEqual(await pressed(), []);
  assert.match(await row("Siren").innerText(), /It plays wail 15 times[^]*Priority=100[^]*\[AMBULANCE\] VoiceMove .*RULES.INI:6/);
  await press("ArrowLeft", "Tab", "End");
  assert.deepEqual([await focused(), await row("Siren").locator(".details").isVisible()], ["Voice", false]);
  await press("Enter");
  assert.ok(await row("Voice").locator(".details").isVisible());
  await press("Home", "ArrowUp", "ControlOrMeta+a", "Backspace", "Enter", "End");
  assert.equal(await focused(), "Play Shot25");
});

test("what concerns no listed sound is shown above the table", async () => {
  await page.click("#general > summary");
  await page.click("#general details summary");
  assert.match(await page.innerText("#general"), /Unlisted.*RULES.INI:7/);
});

test("a mod's text stays text", async () => {
  await row(MARKUP).locator(".name button").click();
  assert.equal((await names())[3], MARKUP);
  assert.ok((await row(MARKUP).locator("pre").innerText()).includes(`Sounds=${MARKUP}`));
  assert.deepEqual([await page.locator("img").count(), await page.locator("script").count()], [0, 1]);
});

test("the level column finds the loudest sound, whatever its Volume", async () => {
  await page.goto(foresightAddress);
  await page.click("thead .level button");
  const order = await names();
  assert.deepEqual([order[0], ...order.slice(-3)], ["Blast", "Faint", "Stock", "ChronoMinerAttackCommandLongest"]);
  const apart = parseFloat(await cell("Blast", "level")) - parseFloat(await cell("Faint", "level"));
  assert.ok(Math.abs(apart - (20 * Math.log10(32_000 / 328) - 10)) < 0.15, `${apart} dB`);
});

test("the length is that of the longest play, and an endless loop is marked", async () => {
  await page.goto(foresightAddress);
  await page.click("thead .length button");
  const first = (await names()).slice(0, 4);
  assert.deepEqual(first, ["Hum", "Siren", "Drill", "Either"]);
  assert.deepEqual(await Promise.all(first.map((name) => cell(name, "length"))), ["∞ loop", "120.00 s", "45.00 s", "15.00 s"]);
});

test("the search puts names first, and leaves out paths and the page's own wording", async () => {
  await page.goto(foresightAddress);
  await page.fill("#search", "ore");
  assert.deepEqual(await names(), ["OreDump", "Drill"]);
  await page.fill("#search", "");
  assert.equal((await names())[0], "Faint");
});

test("a reload keeps the search, the filters and the order", async () => {
  await page.goto(foresightAddress);
  await page.fill("#search", "wail & #");
  await page.reload();
  assert.equal(await page.inputValue("#search"), "wail & #");
  await page.fill("#search", "wail");
  await page.check("[value=plays]");
  await page.selectOption("select", "sounds");
  await page.click("thead .name button");
  await page.reload();
  assert.deepEqual(await names(), ["Hum", "Later", "OreDump", "Siren", "Typo"]);
});

test("a sound with a long first wait plays at once", async () => {
  await page.goto(foresightAddress);
  await row("Later").locator(".play button").click();
  assert.equal(await heard(), 10);
});

test("a warning is on each row that it harms", async () => {
  await page.goto(foresightAddress);
  assert.deepEqual([await cell("Either", "warnings"), await cell("Blast", "warnings")], ["1", ""]);
  const list = "[Defaults]\nVolume=1.5\n[SoundList]\n0=A\n1=B\n2=C\n[B]\nVolume=1\n";
  await page.goto(publish("defaults", { "SOUND.INI": list }));
  await page.check("[value=warned]");
  assert.deepEqual(await names(), ["A", "C"]);
});

test("without the art file, the page says why unused sounds cannot be told", async () => {
  await page.goto(foresightAddress);
  assert.match(await page.innerText("#unused-reason"), /the art file was not found/);
  assert.deepEqual([await page.isDisabled("[value=unused]"), await cell("Hum", "users")], [true, "unknown"]);
});

test("absent stock files are not called silent, and a filter shows what plays", async () => {
  await page.goto(foresightAddress);
  await page.check("[value=silent]");
  assert.deepEqual(await names(), ["ChronoMinerAttackCommandLongest"]);
  await page.check("[value=stock]");
  assert.deepEqual(await names(), ["Stock"]);
  await page.check("[value=plays]");
  assert.deepEqual([(await names()).length, await page.innerText("label:has(:checked) b")], [11, "11"]);
});

test("the general warnings are folded by kind, and the search finds them", async () => {
  await page.goto(foresightAddress);
  await page.click("#general > summary");
  assert.match(await page.locator("#general details summary").first().innerText(), /unlisted-sound \d warnings/);
  assert.equal(await page.locator("#general li:visible").count(), 0);
  await page.fill("#search", "boom");
  assert.deepEqual([await page.locator("#general li:visible").count(), await page.innerText("mark")], [2, "2 match the search"]);
});

test("themes and speech have rows that play", async () => {
  await page.goto(foresightAddress);
  await page.fill("#search", "parade");
  await row("March").locator(".play button").click();
  assert.equal(await heard(), 150);
  await page.fill("#search", "");
  await page.selectOption("select", "speech");
  assert.deepEqual([await names(), await cell("Ready", "length")], [["Ready"], "1.00 s"]);
});

test("no backtick shows", async () => {
  await page.goto(publish("backticks", { "SOUNDMD.INI": "[SoundList]\n0=Dummy\n1=Typo\n[Typo]\nContorl=LOOP\n", "RULESMD.INI": "" }));
  assert.match(await page.textContent("main"), /it has no Sounds=/);
  assert.ok(!(await page.textContent("main")).includes("`"));
});

test("at every width it shows waveforms, whole names, each filter, and why a button is grey", async () => {
  await page.goto(foresightAddress);
  const name = "ChronoMinerAttackCommandLongest";
  for (const width of [390, 600, 930, 1045, 1205, 1330, 1490, 1605]) {
    await page.setViewportSize({ width, height: 1600 });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    assert.ok((await row("Blast").locator("svg").boundingBox()).width >= 100, `a waveform at ${width}`);
    assert.ok(await row(name).getByText("Volume is 0", { exact: true }).isVisible());
    const heightOf = async (sound) => (await row(sound).locator(".name button").boundingBox()).height;
    assert.equal(await heightOf(name), await heightOf("Hum"), `one line at ${width}`);
    const ends = await page.$$eval("label, tbody .warnings", (all) => all.map((each) => each.getBoundingClientRect().right));
    assert.ok(Math.max(...ends) <= width, `nothing is cut off at ${width}`);
  }
});
