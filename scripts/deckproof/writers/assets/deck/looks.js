// A meeting may cross from one topic's look to another's. The page wears that of the open slide.
Reveal.registerPlugin({
  id: "deckproof-looks",
  init(deck) {
    const looks = JSON.parse(document.getElementById("deckproof-looks").textContent);
    let worn = Object.keys(looks)[0];

    function wear() {
      const name = deck.getCurrentSlide().dataset.look;
      if (name === worn) return;
      worn = name;
      for (const style of document.querySelectorAll("style[data-look]")) {
        style.media = style.dataset.look === name ? "all" : "not all";
      }
      const { footer, logo, sizes } = looks[name];
      const page = deck.getRevealElement();
      page.querySelector(".footer-default").innerHTML = footer;
      page.querySelector(".slide-logo")?.remove();
      page.insertAdjacentHTML("beforeend", logo);
      page.classList.toggle("has-logo", Boolean(logo));
      deck.configure(sizes);
    }
    deck.on("ready", wear);
    deck.on("slidechanged", wear);
  },
});
