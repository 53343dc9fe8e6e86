// Ink from class shows over what it was drawn on: the same view, from the same step on.
const toInk = document.querySelector(".to-ink");
const inkViewOf = (group) => JSON.parse(group.dataset.view);

function showClassInk() {
  const slide = Reveal.getCurrentSlide();
  const isStacked = Boolean(slide.querySelector(".r-stack"));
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
