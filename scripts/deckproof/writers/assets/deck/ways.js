// A student's ways on: to the next step, to this slide on the reading page, and back to the index.
const ways = document.querySelector("body > .ways");
for (const button of ways.querySelectorAll("[data-turn]")) {
  button.addEventListener("click", ({ detail: clicks }) => {
    Reveal[button.dataset.turn]();
    if (clicks) button.blur(); // or Space would press it again
  });
  button.addEventListener("keydown", (event) => event.key === " " && event.stopPropagation());
}

on("ready slidechanged", () => {
  ways.querySelector(".as-page").hash = Reveal.getCurrentSlide().id;
  ways.querySelector("span").hidden = Reveal.getCurrentSlide() !== Reveal.getSlides()[0];
});
