// Ink from class shows over what it was drawn on: the same view, from the same step on.
const toInk = document.querySelector(".to-ink");
const TAKING_TURNS = ".r-stack, code.fragment, .fragment:is(.fade-out, .fade-in-then-out, .current-visible)";
// On paper these are laid out anew, so ink over them gets pages of its own.
const MOVING = `${TAKING_TURNS}, .slider, .panel-tabset, details, .r-stretch, pre:not(.page *)`;
on("ready", () => {
  for (const ink of document.querySelectorAll(".slides .ink")) {
    ink.classList.toggle("by-step", Boolean(ink.parentElement.querySelector(TAKING_TURNS)));
    ink.classList.toggle("apart", Boolean(ink.parentElement.querySelector(MOVING)));
  }
});

const inkViewOf = (group) => JSON.parse(group.dataset.view);

function showClassInk() {
  const slide = Reveal.getCurrentSlide();
  const isStacked = Boolean(slide.querySelector(".ink.by-step"));
  const elsewhere = [];
  for (const group of slide.querySelectorAll(":scope > .ink > g")) {
    const step = Number(group.dataset.step);
    const isHere = String(inkViewOf(group)) === String(viewOf(slide)) && (!isStacked || step === stepNow());
    group.classList.toggle("shown", isHere && step <= stepNow());
    if (!isHere) elsewhere.push(group);
  }
  toInk.hidden = !elsewhere.length;
}

// The button goes through the views that have ink.
function goToInk(group) {
  goTo(group.closest("section"), Number(group.dataset.step), inkViewOf(group));
  showClassInk();
}

toInk.addEventListener("click", () => {
  const groups = [...Reveal.getCurrentSlide().querySelectorAll(":scope > .ink > g")];
  goToInk(groups[(groups.findLastIndex((group) => group.matches(".shown")) + 1) % groups.length]);
  toInk.blur();
});
addEventListener("deckproof-ink", ({ target }) => goToInk(target)); // for the handout
onEveryMove(showClassInk);
