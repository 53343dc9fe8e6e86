// Sliders, tabs and stacks are laid out anew on paper, where ink would miss its mark. So each of their
// views that has ink gets a page of its own, with a picture of the screen.
window.inked = (() => {
  const groups = [...document.querySelectorAll(".ink.apart > g")];
  const isCovered = (group) => // the next one has the same view, and shows this ink too
    group.nextElementSibling?.dataset.view === group.dataset.view && !group.closest(".by-step");
  const views = groups.filter((group) => !isCovered(group));
  const hidden = Object.assign(document.createElement("style"), {
    textContent: "* { transition: none !important } .ways, .reveal > :not(.slides, .backgrounds) { visibility: hidden !important }",
  });

  return {
    count: views.length,

    async show(index) {
      document.body.append(hidden);
      views[index].dispatchEvent(new Event("deckproof-ink", { bubbles: true }));
      await new Promise((resume) => setTimeout(resume, 600)); // code may scroll to its line
      const slide = views[index].closest("section");
      if (slide.matches(".scrollable")) slide.scrollTop = views[index].getBBox().y - 100;
      const { x, y, width, height } = Reveal.getSlidesElement().getBoundingClientRect();
      return { x, y, width, height, scale: 2 };
    },

    add(pictures) {
      hidden.remove();
      for (const [index, src] of [...pictures.entries()].reverse()) {
        const slide = views[index].closest("section");
        const page = Object.assign(document.createElement("section"), { className: "slide level2 board" });
        Object.assign(page.dataset, { visibility: "uncounted" }, slide.dataset.look && { look: slide.dataset.look });
        const blank = page.appendChild(document.createElement("div"));
        blank.className = slide.querySelector(".page") ? "blank page" : "blank";
        blank.style.height = `${Reveal.getComputedSlideSize().height}px`;
        blank.append(Object.assign(new Image(), { src, alt: document.querySelector(".to-ink").textContent }));
        slide.after(page);
      }
      if (pictures.length) Reveal.sync();
    },
  };
})();
