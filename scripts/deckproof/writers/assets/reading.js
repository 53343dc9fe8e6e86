// Whatever is too wide for the page scrolls by itself: by keyboard too, and with its cut edge faded.
const mark = (box) => {
  if (box.scrollWidth > box.clientWidth + 1) box.tabIndex = 0;
  else box.removeAttribute("tabindex");
  box.classList.toggle("at-end", box.scrollLeft + box.clientWidth >= box.scrollWidth - 2);
};
const boxes = document.querySelectorAll(".scrolls, .katex-display, pre, .cell-output-display");
const sizes = new ResizeObserver((changes) => changes.forEach(({ target }) => mark(target)));
for (const box of boxes) {
  sizes.observe(box);
  box.addEventListener("scroll", () => mark(box));
}
document.fonts.ready.then(() => boxes.forEach(mark));

// A wide picture stays where it was scrolled to as its slider moves.
for (const slider of document.querySelectorAll("figure.slider")) {
  let left = 0;
  const picture = () => slider.querySelector(".shown .scrolls");
  slider.addEventListener("scroll", () => (left = picture().scrollLeft), true);
  document.addEventListener("input", () => (picture().scrollLeft = left));
  showFrame(slider, slider.querySelector("input").valueAsNumber);
}
