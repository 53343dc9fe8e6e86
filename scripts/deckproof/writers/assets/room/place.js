// Keeps every window at the same place. Whichever one moves says where to.
let board = 0; // the open one's number among those of the slide, or 0

function placeNow() {
  const slide = Reveal.getCurrentSlide();
  return { slide: slide.id, step: stepNow(), view: viewOf(slide), scroll: Math.round(slide.scrollTop), board, isDark: Reveal.isPaused(), isOverview: Reveal.isOverview() };
}

let placeTold; // where this window last stood
function tellPlace() {
  if (role === "next" || !placeTold || JSON.stringify(placeNow()) === placeTold) return;
  placeTold = JSON.stringify(placeNow());
  state.set("place", placeNow());
}

state.watch("place", (_, { value: place }, source) => {
  const slide = allSlides().find(({ id }) => id === place.slide);
  if (source === window || !slide) return;
  goTo(slide, place.step, place.view);
  slide.scrollTop = place.scroll;
  if (role === "next") return Reveal.next();
  board = place.board;
  Reveal.togglePause(place.isDark);
  if (place.isOverview !== Reveal.isOverview()) Reveal.toggleOverview(place.isOverview);
  placeTold = JSON.stringify(placeNow());
});

on("slidechanged", () => (board = 0));
on("paused resumed overviewshown overviewhidden", () => queueMicrotask(tellPlace));
onEveryMove(tellPlace);
addEventListener("scroll", ({ target }) => target === Reveal.getCurrentSlide() && tellPlace(), true);

// A deck that was only reloaded gives way to its storage and its speaker view, which have the whole place.
on("ready", () => {
  placeTold = JSON.stringify(placeNow());
  if (role === "deck") state.take("place", { value: placeNow(), stamp: isReload ? 0 : Date.now() }, window);
});
