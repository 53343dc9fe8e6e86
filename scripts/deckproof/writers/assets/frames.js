// Sliders choose among frames that were drawn in Python. Nothing is computed here.
function showFrame(slider, index) {
  const frames = [...slider.querySelectorAll(".frame")];
  frames.forEach((frame, i) => frame.classList.toggle("shown", i === index));
  const readout = frames[index].querySelector(".readout").cloneNode(true);
  readout.querySelectorAll(".katex-html").forEach((drawn) => drawn.remove());
  const control = slider.querySelector("input");
  control.value = index;
  control.setAttribute("aria-valuetext", readout.textContent.replace(/\s+/g, " ").trim());
}

document.addEventListener("input", ({ target }) => {
  if (target.matches(".slider .control input")) showFrame(target.closest(".slider"), target.valueAsNumber);
}, true);
