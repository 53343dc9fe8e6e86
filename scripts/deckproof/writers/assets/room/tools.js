// The buttons on the screen, and the keys that do the same.
const AWAKE_MILLISECONDS = 2500;
const ACTIONS = {
  back: () => turn(-1),
  next: () => turn(1),
  pen: () => toggleTool("pen"),
  eraser: () => toggleTool("eraser"),
  pointer: () => toggleTool("pointer"),
  undo,
  board: toggleBoard,
  "new-board": addBoard,
  speaker: () => (role === "deck" ? openSpeakerView() : null),
  save: () => saveClass(),
  discard: askToDiscard,
  keys: () => Reveal.toggleHelp(),
  pause: () => (state.get("run")?.isOver ? resumeClass() : runClock(!state.get("run")?.isRunning)),
  restart: () => notify("Set the clock, and the time on each slide, back to zero?", { Restart: () => restartClock(true), Keep() {} }),
};
const toolbar = document.getElementById("tools");

function showTools() {
  for (const button of toolbar.querySelectorAll("[aria-pressed]")) {
    const { action, colour } = button.dataset;
    const isOn = colour ? pen.tool === "pen" && pen.colour === colour : action === "board" ? board > 0 : action === pen.tool;
    button.setAttribute("aria-pressed", isOn);
  }
}

const act = ({ action, colour }) => (colour ? chooseColour(colour) : ACTIONS[action]());

for (const button of document.querySelectorAll(":is(#tools, #speaker) button")) {
  button.addEventListener("click", ({ detail: clicks }) => {
    if (clicks) button.blur(); // or Space would press it again
    act(button.dataset);
  });
}

on("ready", () => {
  for (const { dataset, ariaLabel: description } of toolbar.querySelectorAll("[data-key]")) {
    Reveal.addKeyBinding({ keyCode: dataset.key.charCodeAt(0), key: dataset.key, description }, () => act(dataset));
  }
  if (role !== "deck") Reveal.removeKeyBinding("R".charCodeAt(0)); // the scroll view would drag the projector along
});

document.addEventListener("keydown", (event) => {
  if (event.key === " " && event.target.matches?.("button")) event.stopPropagation();
  if (event.key === "?" && !event.target.matches?.("input, textarea")) { // reveal knows only one keyboard's
    Reveal.toggleHelp();
    event.stopPropagation();
  }
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && !event.target.matches?.("input, textarea")) undo();
}, true);

state.watch("place", showTools);

// They are out of sight until a hand moves.
let dozing;
for (const event of ["pointermove", "pointerdown"]) {
  addEventListener(event, () => {
    toolbar.classList.add("awake");
    clearTimeout(dozing);
    dozing = setTimeout(() => toolbar.classList.remove("awake"), AWAKE_MILLISECONDS);
  }, true);
}
