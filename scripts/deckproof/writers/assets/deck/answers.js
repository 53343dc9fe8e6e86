// Reveal shows every step of the slides behind the open one. An answer that was never opened stays shut.
on("ready fragmentshown fragmenthidden", () => {
  for (const answer of Reveal.getCurrentSlide()?.querySelectorAll(".answer.fragment") ?? []) {
    answer.toggleAttribute("data-opened", answer.matches(".visible"));
  }
});

on("beforeslidechange slidechanged overviewshown", () => {
  for (const answer of document.querySelectorAll(".slides .answer.fragment.visible:not([data-opened])")) {
    const slide = answer.closest("section");
    if (slide === Reveal.getCurrentSlide()) continue;
    for (const step of slide.querySelectorAll(".fragment")) {
      if (stepOf(step) >= stepOf(answer)) step.classList.remove("visible", "current-fragment");
    }
  }
});
