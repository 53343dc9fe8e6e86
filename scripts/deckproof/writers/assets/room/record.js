// Saves the class as a file for deck/classes/, or discards it. course/classes.py reads the file.
function classRecord(stop) {
  const sheets = new Map();
  const inOrder = strokes().map(([, stroke]) => stroke).filter(({ erased }) => !erased).sort((a, b) => a.made - b.made);
  for (const { slide, print, board, size, colour, step, view, points } of inOrder) {
    const name = `${slide} ${board || print}`;
    if (!sheets.has(name)) sheets.set(name, { slide, print, board, size, strokes: [] });
    sheets.get(name).strokes.push({ colour, step, view, points });
  }
  const seconds = Object.entries(secondsBySlide()).map(([slide, time]) => [slide, Math.round(10 * time) / 10]);
  return { format: room.format, deck: room.deck, stopped_at: stop, seconds: Object.fromEntries(seconds), ink: [...sheets.values()] };
}

function saveClass(stop = Reveal.getCurrentSlide().dataset.slide) {
  tick();
  // One line for each list of numbers keeps the file short.
  const text = JSON.stringify(classRecord(stop), null, 1).replace(/\[[-\d.,\s]*\]/g, (list) => list.replace(/\s/g, ""));
  const href = URL.createObjectURL(new Blob([text, "\n"], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: `${room.deck}.json` }).click();
  state.set("saved", true);
  notify(`Saved ${room.deck}.json${room.isMeeting ? `, stopping at ${stop}` : ""}. Move it into deck/classes/, and build.`);
}

function discardClass() {
  strokes().forEach(([key]) => state.set(key, null));
  restartClock(undefined);
  if (role === "speaker") startClock();
}

const askToDiscard = () => notify("Discard this deck's ink and times?", { Discard: discardClass, Keep() {} });

// What is left of a rehearsal, or of a class that was not saved, is neither dropped nor added to.
state.watch("run", (_, { value: run }) => {
  if (role === "next") return;
  if (!run.isOver) return dismiss("over");
  const clock = () => state.get("clock");
  queueMicrotask(() => {
    const when = new Date(clock().at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const what = `${Math.round(secondsElapsed() / 60)} min${strokes().length ? " and ink" : ""}`;
    const choices = { Save: () => saveClass(clock().slide), Discard: discardClass, "Go on with it": resumeClass };
    if (strokes().length) choices["Keep only the ink"] = () => restartClock(undefined);
    notify(`This deck has a class from ${when}: ${what}${state.get("saved") ? ", already saved" : ""}.`, choices, "over");
  });
});

function resumeClass() {
  state.set("clock", { ...state.get("clock"), at: Date.now() });
  runClock(true);
}
