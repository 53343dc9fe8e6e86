// The keyboard and screen readers keep to the open slide.
const SLIDER_KEYS = /^(Arrow|Home$|End$|Tab$|Shift$)/;
const wakeSlides = () => allSlides().forEach((slide) => (slide.inert = false));

document.addEventListener("keydown", (event) => {
  // Reveal ignores keys while a control has the focus, so it gets the focus back.
  if (event.target.matches?.(SLIDER_CONTROL) && !SLIDER_KEYS.test(event.key)) {
    event.target.blur();
    if (event.key === "Escape") event.stopPropagation();
  }
  if (event.key !== "Tab" || Reveal.isScrollView()) return;
  const open = Reveal.getCurrentSlide();
  allSlides().forEach((slide) => (slide.inert = slide !== open));
  setTimeout(wakeSlides);
  if (document.activeElement === document.body && !event.shiftKey) {
    open.tabIndex = -1;
    open.focus({ preventScroll: true });
  }
}, true);

on("slidechanged", wakeSlides); // a busy browser takes keys before timers
on("slidechanged", ({ previousSlide }) => previousSlide?.contains(document.activeElement) && document.activeElement.blur());

// Reveal's own announcement would run a formula's parts together.
on("ready slidechanged fragmentshown", ({ fragments }) => queueMicrotask(() => {
  const status = document.querySelector(".aria-status");
  const slide = Reveal.getCurrentSlide();
  if (status && slide) status.textContent = (fragments ?? [slide]).map(spoken).join(" ");
}));
