// The time on each slide. The deck's window counts it; any window may pause or restart the count.
const ASLEEP_SECONDS = 120; // a longer gap between two ticks was no class time
const OVER_SECONDS = 20 * 60; // and after this one, the class is over
const BROWSING_SECONDS = 10 * 60;

function secondsBySlide() {
  const clock = state.get("clock");
  return clock && clock.start === state.get("run")?.start ? clock.seconds : {};
}

const secondsElapsed = () => Object.values(secondsBySlide()).reduce((sum, each) => sum + each, 0);
const restartClock = (isRunning) => state.set("run", { start: Date.now(), isRunning });
const startClock = () => state.get("run")?.isRunning === undefined && restartClock(true);
const runClock = (isRunning) => state.set("run", { start: state.get("run")?.start ?? Date.now(), isRunning });

function tick() {
  const [run, clock] = [state.get("run"), state.get("clock")];
  const isSame = clock && clock.start === run?.start;
  const gap = isSame ? (Date.now() - clock.at) / 1000 : 0;
  if (role !== "deck" || !run || run.isRunning === undefined || run.isOver) return;
  if (gap > OVER_SECONDS) {
    const isWorthKeeping = secondsElapsed() > BROWSING_SECONDS || strokes().length;
    return isWorthKeeping ? state.set("run", { ...run, isRunning: false, isOver: true }) : restartClock(undefined);
  }
  const seconds = { ...secondsBySlide() };
  if (isSame && run.isRunning && gap < ASLEEP_SECONDS) seconds[clock.slide] = (seconds[clock.slide] ?? 0) + gap;
  state.set("clock", { start: run.start, at: Date.now(), slide: Reveal.getCurrentSlide().dataset.slide, seconds });
}

on("ready", () => {
  tick();
  setInterval(tick, 500);
  if (role === "speaker") startClock();
  state.watch("run", tick);
  state.watch("stroke:", (_, { value }, source) => value && source === window && startClock());
  on("slidechanged", () => {
    if (role === "deck") startClock();
    tick();
  });
});
