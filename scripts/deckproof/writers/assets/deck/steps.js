// Each of reveal's steps inside a slider goes on to its next key frame, from wherever it stands.
const keysOf = (slider) => [...slider.querySelectorAll(".frame")].flatMap((frame, at) => (frame.matches(".key") ? [at] : []));
const frameOf = (slider) => slider.querySelector(SLIDER_CONTROL).valueAsNumber;
const showByStep = (slider) => showFrame(slider, keysOf(slider)[slider.querySelectorAll(".key-step.visible").length]);
let entered; // the slide whose sliders have been set

// As many steps are left as there are key frames ahead. Other steps, such as answers, stay as they are.
function alignSteps(slider) {
  const steps = [...slider.querySelectorAll(".key-step")].map(stepOf);
  if (!steps.length || Reveal.isScrollView() || stepNow() < steps[0] - 1 || stepNow() > steps.at(-1)) return;
  const passed = keysOf(slider).filter((key) => key <= frameOf(slider)).length;
  directed(() => Reveal.navigateFragment(steps[0] + Math.max(1, passed) - 2));
}

on("ready slidechanged", () => {
  entered = Reveal.getCurrentSlide();
  entered?.querySelectorAll(".slider").forEach(showByStep);
});

on("fragmentshown fragmenthidden", ({ type, fragments }) => {
  if (isDirected || entered?.id !== Reveal.getCurrentSlide()?.id) return;
  for (const slider of Reveal.getCurrentSlide().querySelectorAll(".slider")) {
    const moved = fragments.filter((step) => step.matches(".key-step") && slider.contains(step)).length;
    if (moved > 1) showByStep(slider);
    if (moved !== 1) continue;
    const [keys, frame] = [keysOf(slider), frameOf(slider)];
    showFrame(slider, (type === "fragmentshown" ? keys.find((key) => key > frame) : keys.findLast((key) => key < frame)) ?? frame);
    alignSteps(slider);
  }
});

document.addEventListener("input", ({ target }) => target.matches(SLIDER_CONTROL) && alignSteps(target.closest(".slider")));
