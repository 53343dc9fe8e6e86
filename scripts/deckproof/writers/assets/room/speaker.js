// The speaker view is the same file, with the deck in a corner, the next step, the clocks and the notes.
const panel = document.getElementById("speaker");
const field = (name) => panel.querySelector(`.${name}`);

function asClock(seconds) {
  const whole = Math.floor(Math.abs(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

function showClocks() {
  const slides = allSlides();
  const soFar = slides.slice(0, slides.indexOf(Reveal.getCurrentSlide()) + 1);
  const left = soFar.reduce((sum, slide) => sum + Number(slide.dataset.timing ?? 0), 0) - secondsElapsed();
  field("elapsed").textContent = asClock(secondsElapsed());
  field("left").textContent = asClock(left);
  field("left-label").textContent = left < 0 ? "Behind by" : "Leave this slide in";
  field("left").classList.toggle("late", left < 0);
  field("now").textContent = new Date().toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });
  field("pause").textContent = state.get("run")?.isRunning ? "Pause" : "Resume";
}

function showNotes() {
  const slide = Reveal.getCurrentSlide();
  field("value").innerHTML = slide.querySelector("aside.notes")?.innerHTML ?? "";
  field("speaker-controls-notes").scrollTop = 0;
  field("where").textContent = `Slide ${Reveal.getSlidePastCount() + 1} of ${Reveal.getTotalSlides()}`;
}

function showNext() {
  const hasStep = Reveal.availableFragments().next;
  field("next-label").textContent = hasStep ? "Next step" : Reveal.isLastSlide() ? "This is the last slide" : "Next slide";
}

if (role === "next") HTMLElement.prototype.focus = () => {}; // a tab would take the keyboard with it
if (role !== "deck") document.querySelectorAll("video, audio").forEach((player) => (player.muted = true));
if (role === "speaker") {
  panel.hidden = false;
  document.title = `Speaker view: ${document.title}`;
  on("ready", () => {
    document.getElementById("next-step").src = Object.assign(new URL(location), { search: "receiver=next" });
    setInterval(showClocks, 250);
  });
  on("ready slidechanged", showNotes);
  onEveryMove(showNext);
  onEveryMove(showClocks);
}
