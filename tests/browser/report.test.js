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
let address, browser, page, mishaps;

/** A square wave, as a mono 16-bit WAV file at 8,000 Hz. */
function wav(seconds) {
  const pcm = Int16Array.from({ length: 8000 * seconds }, (_, frame) => (frame & 8 ? 9000 : -9000));
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const format = words(16, 0x1_0001, 8000, 16_000, 0x10_0002);
  const parts = ["RIFF", words(36 + pcm.byteLength), "WAVEfmt ", format, "data", words(pcm.byteLength), pcm.buffer];
  return Buffer.concat(parts.map((part) => Buffer.from(part)));
}

/** Writes a mod and its report, and moves that to a folder whose name an address must escape. */
function report(count) {
  const folder = join(desk, `mod${count}`);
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
  mkdirSync(folder);
  Object.entries(files).forEach(([name, contents]) => writeFileSync(join(folder, name), contents));
  execFileSync(process.env.TS_SOUND, ["report", folder, "-o", "written"], { cwd: desk });
  renameSync(join(desk, "written"), join(desk, `moved #${count}`));
  return pathToFileURL(join(desk, `moved #${count}`, "index.html")).href;
}

before(async () => {
  address = report(SOUNDS);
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

const names = () => page.$$eval("tbody:not([hidden]) .name", (cells) => cells.map((cell) => cell.textContent));
const row = (name) => page.locator("tbody").nth(OWN.indexOf(name));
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
  const isDrawn = (cell) => cell.checkVisibility({ contentVisibilityAuto: true });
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
  await page.check("[value=silent]");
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
  await page.click("#general summary");
  assert.match(await page.innerText("#general"), /Unlisted.*RULES.INI:7/);
});

test("a mod's text stays text", async () => {
  await row(MARKUP).locator(".name button").click();
  assert.equal((await names())[3], MARKUP);
  assert.ok((await row(MARKUP).locator("pre").innerText()).includes(`Sounds=${MARKUP}`));
  assert.deepEqual([await page.locator("img").count(), await page.locator("script").count()], [0, 1]);
});

test("it fits a narrow window", async () => {
  for (const width of [380, 800, 1100]) {
    await page.setViewportSize({ width, height: 700 });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
  }
});
