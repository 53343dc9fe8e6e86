// Where a deck stands: a slide, a step, and a view, which has a number for each slider, set of tabs
// and fold. Elements are looked up when they are needed, since reveal's scroll view makes them anew.
const stepNow = () => Reveal.getIndices().f ?? -1;
const stepOf = (fragment) => Number(fragment.dataset.fragmentIndex);
// Reveal's own list leaves out those that have no number.
const allSlides = () => [...document.querySelectorAll(".slides section:not(.stack)")];
const on = (events, react) => events.split(" ").forEach((event) => Reveal.on(event, react));

function switchesOf(slide) {
  const all = slide.querySelectorAll(`${SLIDER_CONTROL}, .panel-tabset-tabby, details`);
  return [...all].filter((each) => !each.closest(".notes"));
}

function viewOf(slide) {
  return switchesOf(slide).map((each) => {
    if (each.matches("input")) return each.valueAsNumber;
    if (each.matches("details")) return Number(each.open);
    return Math.max(0, [...each.querySelectorAll("a")].findIndex((tab) => tab.ariaSelected === "true"));
  });
}

// While the deck is being put somewhere, nothing reacts as it would to a key.
let isDirected = false;
function directed(move) {
  const was = isDirected;
  isDirected = true;
  try {
    move();
  } finally {
    isDirected = was;
  }
}

function goTo(slide, step, view) {
  directed(() => {
    const { h, v } = Reveal.getIndices(slide);
    if (slide !== Reveal.getCurrentSlide()) Reveal.slide(h, v ?? 0, step);
    else if (step !== stepNow()) Reveal.navigateFragment(step);
    const now = viewOf(slide);
    switchesOf(slide).forEach((each, at) => {
      if (view[at] === undefined || view[at] === now[at]) return;
      if (each.matches("input")) showFrame(each.closest(".slider"), Math.min(view[at], Number(each.max)));
      else if (each.matches("details")) each.open = Boolean(view[at]);
      else each.querySelectorAll("a")[view[at]]?.click();
    });
  });
}

function onEveryMove(react) {
  on("ready slidechanged fragmentshown fragmenthidden", () => queueMicrotask(react));
  for (const event of ["input", "tabby"]) addEventListener(event, react);
  addEventListener("toggle", react, true);
}
