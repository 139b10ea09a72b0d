// A museum exhibit: a button with a cooldown, and a film that holds the idle timer while it plays.
import { connect, OozeError } from "../ooze.js";

const film = /** @type {HTMLVideoElement} */ (document.getElementById("film"));
const play = /** @type {HTMLButtonElement} */ (document.getElementById("play"));
const horn = /** @type {HTMLButtonElement} */ (document.getElementById("horn"));
const news = /** @type {HTMLElement} */ (document.getElementById("news"));

/** The film is stopped after so many seconds, so that a visitor who walks away is not waited for. */
const FILM_SECONDS = 45;

/** Stands in for a file of your own, which would be the video's `src`. */
function drawWaves() {
  const canvas = Object.assign(document.createElement("canvas"), { width: 640, height: 360 });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const draw = () => {
    pen.clearRect(0, 0, 640, 360);
    pen.fillStyle = "#2b8cf255";
    for (let wave = 1; wave <= 4; wave++) {
      for (let x = 0; x < 640; x += 2) {
        const height = 14 * Math.sin(x / (40 + 9 * wave) + (wave * performance.now()) / 3000);
        pen.fillRect(x, 110 + 42 * wave + height, 2, 360);
      }
    }
  };
  draw();
  setInterval(() => film.paused || draw(), 40);
  return canvas.captureStream();
}

/**
 * Makes a refusal with this code no error.
 * @param {string} code
 */
function unless(code) {
  return (/** @type {unknown} */ error) => {
    if (!(error instanceof OozeError) || error.code !== code) throw error;
  };
}

async function main() {
  film.srcObject = drawWaves();
  play.onclick = () => (film.paused ? film.play() : film.pause());

  // ooze-web.service serves this page too, so its address is the page's own.
  const ooze = await connect({ url: `ws://${location.host}/` });

  const limitTheFilm = () => ooze.timerStart("film", FILM_SECONDS, { hidden: true, owned: true });

  // The touch that ends the warning is kept from the page, since the dimming box is modal.
  const makeWarning = async () => {
    const shown = { timer: "idle", when: "shown", fade: 0.3 };
    await ooze.boxSet("idle/dim", { ...shown, size: "full", color: "05080fb3", modal: true });
    await ooze.boxSet("idle/panel", { ...shown, gap: "4%", padding: "6%" });
    await ooze.textSet("idle/title", "Are you still there?", { in: "idle/panel", order: 1 });
    const label = { in: "idle/panel", order: 3, size: "4%" };
    await ooze.textSet("idle/label", "Touch the screen to carry on.", label);
    await ooze.timerSet("idle", { in: "idle/panel", order: 2 });
  };

  // The daemon forgets what a page drew when it restarts, so this runs at each connection.
  const begin = async () => {
    const idle = { ifMissing: true, armOnInput: true, resetOnInput: true, showLast: 10 };
    const look = { shape: "ring", size: "26%", format: "whole" };
    // This comes first, since a hold needs it. The configuration's own timer or warning counts.
    await ooze.timerStart("idle", 60, { ...idle, ...look }).catch(unless("denied"));
    await makeWarning().catch(unless("denied"));
    if (!film.paused) await limitTheFilm();
    horn.disabled = false;
    news.textContent = "Touch a button.";
  };
  ooze.addEventListener("connected", begin);
  ooze.addEventListener("disconnected", () => {
    horn.disabled = true;
    news.textContent = "Waiting for the overlay…";
  });

  await ooze.watch("horn", ({ type }) => {
    horn.disabled = type === "timer.started";
    news.textContent = horn.disabled ? "Hooooonk!" : "The foghorn is ready again.";
  });
  await ooze.watch("idle", ({ type }) => type === "timer.expired" && location.reload());
  await ooze.watch("film", ({ type }) => type === "timer.expired" && film.pause());
  addEventListener("pointerdown", () => ooze.activity().catch(unless("disconnected")));

  horn.onclick = () => {
    const box = horn.getBoundingClientRect();
    const x = (100 * (box.right + box.height)) / innerWidth;
    const y = (100 * (box.top + box.height / 2)) / innerHeight;
    const look = { at: `${x}%,${y}%`, size: "8%", shape: "circle" };
    ooze.timerStart("horn", 5, { ...look, ifReady: true, owned: true }).catch(unless("not-ready"));
  };

  film.onplay = () => {
    const held = ooze.hold("idle");
    limitTheFilm().catch(unless("disconnected"));
    play.textContent = "Stop the film";
    film.onpause = async () => {
      play.textContent = "Play the film";
      const release = await held;
      await release();
    };
  };
  await begin();
}

main();
