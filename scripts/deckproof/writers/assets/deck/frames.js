// Sliders choose among frames that were drawn in Python. Nothing is computed here.
const SLIDER_CONTROL = ".slider .control input";

function showFrame(slider, index) {
  const frames = [...slider.querySelectorAll(".frame")];
  frames.forEach((frame, i) => frame.classList.toggle("shown", i === index));
  const control = slider.querySelector(SLIDER_CONTROL);
  control.value = index;
  control.setAttribute("aria-valuetext", spoken(frames[index].querySelector(".readout")));
}

function followSlider({ target }) {
  if (target.matches(SLIDER_CONTROL)) showFrame(target.closest(".slider"), target.valueAsNumber);
}
document.addEventListener("input", followSlider, true);
