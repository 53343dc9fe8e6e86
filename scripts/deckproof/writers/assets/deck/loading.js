// Frames, and video from outside, load only once their slide is open.
Reveal.registerPlugin({
  id: "deckproof-loading",
  init(deck) {
    // A browser will not frame a long data URI, and reveal would split one at its comma.
    const usable = async (address) =>
      address.startsWith("data:") ? URL.createObjectURL(await (await fetch(address)).blob()) : address;

    async function load(element, name, attribute) {
      const address = element.getAttribute(`data-later-${name}`);
      if (!address) return false;
      element.removeAttribute(`data-later-${name}`);
      element.setAttribute(attribute, await usable(address));
      return true;
    }

    async function open() {
      const slide = deck.getCurrentSlide();
      for (const element of slide.querySelectorAll("[data-later-src]")) {
        await load(element, "src", "src");
        if (element.tagName === "IFRAME") element.dataset.src = element.src; // reveal unloads it on leaving
        if (element.tagName === "SOURCE") element.parentElement.load();
      }
      for (const kind of ["background-video", "background-iframe"]) {
        if (await load(slide, kind, `data-${kind}`)) deck.sync();
      }
    }
    deck.on("ready", open);
    deck.on("slidechanged", open);
  },
});
