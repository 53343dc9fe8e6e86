// Whatever is too wide for the page scrolls by itself: by keyboard too, and with its cut edge faded.
const fade = (box) => box.classList.toggle("at-end", box.scrollLeft + box.clientWidth >= box.scrollWidth - 2);
const mark = (box) => {
  if (!box.clientWidth) return;
  if (box.matches(".katex-display")) { // a formula gives way a little first
    box.style.fontSize = "";
    const share = box.clientWidth / box.scrollWidth;
    if (share < 1 && share > 0.75) box.style.fontSize = `${Math.floor(99 * share)}%`;
  }
  if (box.scrollWidth > box.clientWidth + 1) box.tabIndex = 0;
  else box.removeAttribute("tabindex");
  fade(box);
};
const boxes = document.querySelectorAll(".scrolls, .katex-display, pre, .cell-output-display");
const sizes = new ResizeObserver((changes) => requestAnimationFrame(() => changes.forEach(({ target }) => mark(target))));
for (const box of boxes) {
  sizes.observe(box);
  box.addEventListener("scroll", () => fade(box));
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

// A tap shows a picture at its full size, and another takes it back.
document.addEventListener("click", ({ target }) => {
  if (!target.matches("img:not(a img)")) return;
  const pictures = target.closest(".slider")?.querySelectorAll(".scrolls img") ?? [target];
  const isEnlarged = target.classList.contains("enlarged");
  pictures.forEach((picture) => picture.classList.toggle("enlarged", !isEnlarged));
});
